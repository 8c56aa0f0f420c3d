//! A whole set-up from one file.

use serde_json::json;

use crate::support::{Home, Server};

const PLAN: &str = r#"title = "Klasse 7ü"
size = "40x20"
cooldown = "0s"
length = "30m"

[[teams]]
name = "north"
color = "red"
template = "north.png"

[[teams]]
name = "south"
template = "north.png"
at = "30,10"
fit = "8x4"

[quiz]
pack = "plants.csv"
"#;

/// A home with a folder `7a`, in which are this plan and what [`PLAN`] names.
fn home_with(plan: impl AsRef<[u8]>) -> Home {
    let home = Home::new();
    std::fs::create_dir(home.path("7a")).unwrap();
    let flag = image::RgbImage::from_pixel(16, 8, image::Rgb([0xE5, 0, 0]));
    flag.save(home.path("7a/north.png")).unwrap();
    std::fs::write(home.path("7a/plants.csv"), "question,answer\nWhat grows from an acorn?,oak\n")
        .unwrap();
    std::fs::write(home.path("7a/plan.toml"), plan).unwrap();
    home
}

fn written_plan(home: &Home, server: &Server) -> String {
    home.ask(server, "admin plan").ok().stdout
}

#[test]
fn starting_again_repeats_nothing_and_keeps_what_has_happened_since() {
    let home = home_with(PLAN);
    let server = home.serve("art --plan 7a/plan.toml");
    let status = home.ask(&server, "status --json").json();
    assert_eq!([&status["title"], &status["width"]], [&json!("Klasse 7ü"), &json!(40)]);
    home.ask_all(
        &server,
        "put 0 0 blue, admin title later, admin team remove south, admin grow 50x20",
    );
    let number = |server: &Server| home.ask(server, "admin pause --json").json()["number"].as_u64();
    let (last_number, set_up) = (number(&server).unwrap(), written_plan(&home, &server));
    drop(server);

    let server = home.serve("art --plan 7a/plan.toml");
    assert_eq!(written_plan(&home, &server), set_up);
    assert_eq!(home.ask(&server, "get 0 0 --json").json()["player"], "ana");
    assert_eq!(number(&server), Some(last_number + 1));
    drop(server);

    std::fs::write(home.path("7a/plan.toml"), PLAN.replace("0s", "7s")).unwrap();
    let status = home.ask(&home.serve("art --plan 7a/plan.toml"), "status --json").json();
    assert_eq!([&status["title"], &status["cooldown_ms"]], [&json!("later"), &json!(7000)]);
    std::fs::write(home.path("7a/plan.toml"), PLAN.replace("\"north\"", "\"east\"")).unwrap();
    let run = home.ask(&home.serve("art"), "admin plan 7a/plan.toml").ok();
    assert!(run.stderr.contains("the plan has no team north"), "{}", run.stderr);
}

#[test]
fn a_written_plan_sets_up_the_same_event() {
    let home = home_with(PLAN);
    for plan in ["7a/plan.toml", "class", "party"] {
        let written = written_plan(&home, &home.serve(&format!("--memory --plan {plan}")));
        assert!(written.contains("[[teams]]") && written.contains("length = "), "{written}");
        std::fs::write(home.path("again.toml"), &written).unwrap();
        assert_eq!(written_plan(&home, &home.serve("--memory --plan again.toml")), written);
    }
}

#[test]
fn a_plan_as_notepad_saves_it_is_the_same_plan() {
    let windows = format!("\u{FEFF}{}", PLAN.replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    let [clean, utf8, utf16] = [PLAN.as_bytes(), windows.as_bytes(), &utf16].map(|bytes| {
        let home = home_with(bytes);
        let written = written_plan(&home, &home.serve("--memory --plan 7a/plan.toml"));
        written.replace(home.path("").to_str().unwrap(), "")
    });
    assert_eq!([&utf8, &utf16], [&clean; 2]);
}

#[test]
fn a_mistake_is_named_with_its_line_before_anything_changes() {
    for (right, wrong, complaints) in [
        ("cooldown", "cooldwon", ["line 3", "cooldwon", "cooldown"]),
        ("color", "colour", ["line 8", "colour", "color"]),
        ("\"red\"", "\"rde\"", ["line 8", "`color`", "`red`?"]),
        ("north.png\"\n\n", "nroth.png\"\n\n", ["line 9", "nroth.png", "north.png"]),
        ("30,10", "39,10", ["line 14", "`at`", "40x20"]),
        ("\"south\"", "\"North\"", ["line 12", "name", "North"]),
        ("\"30m\"", "30", ["line 4", "length", "30"]),
        ("plants.csv", "plant.csv", ["line 18", "plant.csv", "plants.csv"]),
    ] {
        let home = home_with(PLAN.replace(right, wrong));
        for complaint in complaints {
            home.run("serve art --bind 127.0.0.1 --port 0 --plan 7a/plan.toml").fails(2, complaint);
        }
        assert!(!home.path("art").exists(), "{wrong}");
    }
}

#[test]
fn neither_a_flag_nor_an_undo_makes_a_plan_repeat_itself() {
    for plan in [PLAN, "title = 'a'\ncooldown = '5s'"] {
        let home = home_with(plan);
        let server = home.serve("art --plan 7a/plan.toml --cooldown 2s");
        assert_eq!(home.ask(&server, "status --json").json()["cooldown_ms"], 2000);
        home.ask_all(&server, "admin undo, admin cooldown 9s, admin title later");
        drop(server);
        let status = home.ask(&home.serve("art --plan 7a/plan.toml"), "status --json").json();
        assert_eq!([&status["title"], &status["cooldown_ms"]], [&json!("later"), &json!(9000)]);
    }
}

#[test]
fn a_team_that_is_added_to_a_plan_moves_no_other_teams_picture() {
    let home = home_with(PLAN);
    let server = home.serve("art --plan 7a/plan.toml");
    home.ask_all(&server, "admin template 7a/north.png --team north --at 3,1");
    let longer = format!("{PLAN}[[teams]]\nname = 'east'\ntemplate = 'north.png'");
    std::fs::write(home.path("7a/plan.toml"), longer).unwrap();
    home.ask_all(&server, "admin plan 7a/plan.toml");
    let written = written_plan(&home, &server);
    let corners = Vec::from_iter(written.lines().filter_map(|line| line.strip_prefix("at = ")));
    assert_eq!((&corners[..2], corners.len()), (&["\"3,1\"", "\"30,10\""][..], 3));
}
