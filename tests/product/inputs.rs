//! Users' files, in the layouts in which people really save them.

use std::collections::BTreeSet;
use std::io::Write;

use serde_json::Value;

use crate::support::{Home, read_image};

const RED: [u8; 3] = [0xE5, 0, 0];

fn home_with(name: &str) -> Home {
    let home = Home::new();
    let inputs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/inputs");
    std::fs::copy(inputs.join(name), home.path(name)).unwrap();
    home
}

/// The canvas that `import` makes of a file.
fn imported(name: &str, flags: &str) -> image::RgbImage {
    let home = home_with(name);
    home.run(&format!("import {name} --file art {flags}")).ok();
    home.run("export art.png --file art").ok();
    read_image(&home.path("art.png"))
}

#[test]
fn packs_give_their_first_question_its_one_answer_and_its_choices() {
    let rings = "Which planet has rings?";
    let cases = [
        ("header-german.csv", 1, "Welcher Planet hat Ringe?", "Saturn", 3),
        ("header-french.csv", 1, "Capitale de l'Italie ?", "Rome", 3),
        ("numbered-header.csv", 1, "Which memory is volatile?", "RAM", 0),
        ("marks-column.csv", 1, "How many bits are in a byte?", "8", 0),
        ("blooket.csv", 1, rings, "Saturn", 4),
        ("kahoot.csv", 1, rings, "Saturn", 3),
        ("pack.xlsx", 1, rings, "Saturn", 0),
        ("answer-is-number.csv", 1, rings, "Saturn", 3),
        ("choices-one-cell.csv", 1, rings, "Saturn", 3),
        ("no-header-choices.csv", 2, rings, "Saturn", 3),
        ("numbered-japanese.csv", 2, "日本の首都", "東京", 0),
        ("ragged-row.csv", 1, rings, "Saturn", 0),
        ("backtick.txt", 2, "Space: In 1969, who walked on the Moon first", "Armstrong", 0),
        ("otdb-base64.json", 1, rings, "Saturn", 4),
        ("ru-cp1251.csv", 2, "Столица Франции?", "Париж", 0),
        ("html-in-cell.csv", 2, "Which ship is seen here?", "Titanic", 0),
        ("brackets.csv", 2, "Who painted Guernica?", "(Pablo) Picasso", 0),
        ("code-first.csv", 6, "My sister ___ to school by bus.", "goes", 4),
        ("one-row.csv", 1, "Which animal is a marsupial?", "Wombat", 4),
        ("br-after-space.csv", 2, "Set x to 2. Add 3. What is x?", "5", 0),
        ("side-by-side.csv", 6, "What is the capital of Peru?", "Lima", 0),
        (
            "long-wrong-choice.csv",
            2,
            "Why do we have seasons?",
            "The axis of the Earth is tilted",
            2,
        ),
        ("answer-article.csv", 1, "Welke rivier stroomt door Maastricht?", "De Maas", 0),
    ];
    // These are asked about, and then read with the columns that are suggested.
    let in_doubt = [
        ("letters-as-answers.csv", 4, "Quantas patas tem uma aranha?", "oito", 4),
        ("choices-heading-lost.csv", 3, "Which instrument has 88 keys?", "Piano", 4),
        ("suggest-time-column.csv", 4, "A shape with three sides", "Triangle", 4),
        ("suggest-all-right.csv", 4, "哪一種動物會飛？", "麻雀", 4),
        ("suggest-header-asked.csv", 3, "Con vật nào có vòi?", "Voi", 3),
        ("title-no-header.csv", 3, "A shape with three sides", "Triangle", 4),
    ];
    for case @ (name, count, question, answer, choices) in cases.into_iter().chain(in_doubt) {
        let (home, line) = (home_with(name), format!("quiz check {name} --json"));
        let mut ran = home.run(&line);
        if in_doubt.contains(&case) {
            assert_eq!(ran.code, 2, "{name}");
            ran =
                home.run(&format!("{line} {}", ran.stderr.split_once("starting from ").unwrap().1));
        }
        let stdout = ran.ok().stdout;
        let first: Value = serde_json::from_str(stdout.lines().next().unwrap()).unwrap();
        assert_eq!(
            (stdout.lines().count(), &first["question"]),
            (count, &question.into()),
            "{name}"
        );
        assert_eq!(first["answers"], Value::from([answer]), "{name}");
        assert_eq!(first["choices"].as_array().unwrap().len(), choices, "{name}");
    }
}

#[test]
fn what_was_taken_ignored_or_refused_is_said() {
    let cases = [
        ("marks-column.csv", 0, "question=A,answer=B,explanation=D; ignored C (Marks)"),
        ("answer-or.csv", 0, "only the whole of 'Kilimanjaro or Kibo' is right"),
        (
            "blocks-with-tabs.txt",
            2,
            "the questions look like codes; say what the columns hold, by their letters",
        ),
        (
            "marked-choice.csv",
            2,
            "marks that tell which is right; say what the columns hold, by their letters",
        ),
        ("kahoot.csv", 0, "took a number in column G for the choice's position, from 1"),
        ("ragged-row.csv", 0, "line 3: it has more cells than the header"),
        ("comment-first.json", 2, "a comment"),
        ("aiken.txt", 2, "OpenTriviaQA"),
        ("floats-2017.csv", 2, "   1 | ts "),
    ];
    for (name, code, words) in cases {
        let ran = home_with(name).run(&format!("quiz check {name}"));
        assert!(ran.code == code && ran.stderr.contains(words), "{name}: {}", ran.stderr);
    }
    let line = "quiz check marks-column.csv --json --columns question=D,answer=C";
    assert_eq!(home_with("marks-column.csv").run(line).json()["question"], "See page 4");
}

#[test]
fn images_and_datasets_give_the_pixels_that_they_mean() {
    for (name, flags) in [("dots-3x.png", "--fit 4x4"), ("dots-3x.png", ""), ("logo.webp", "")] {
        assert_eq!(
            Vec::from_iter(imported(name, flags).pixels().map(|it| it.0)),
            [RED; 16],
            "{name}"
        );
    }
    let flag = imported("disc-flag.png", "--fit 30x20");
    assert_eq!(BTreeSet::from_iter(flag.pixels().map(|it| it.0)), [RED, [255; 3]].into());
    assert_eq!(imported("floats-2017.csv", "--size 30x30")[(10, 20)].0, RED);
}

#[test]
fn palettes_give_their_colours_or_a_refusal_in_words() {
    let colors = |name| {
        let home = home_with(name);
        let server = home.serve(&format!("--memory --palette {name}"));
        let status = home.ask(&server, "status --json").json();
        let palette = status["palette"].as_array().unwrap();
        Vec::from_iter(palette.iter().map(|it| it.as_str().unwrap().to_owned()))
    };
    assert_eq!(colors("rgba.hex"), ["#FF0000", "#00FF00", "#0000FF", "#FFFF00"]);
    assert_eq!(colors("palette.png").len(), 3);
    let line = "serve --memory --bind 127.0.0.1 --port 0 --palette riff.pal";
    home_with("riff.pal").run(line).fails(2, "neither text nor an image; a palette is GIMP's");
}

#[test]
fn an_empty_template_and_a_huge_animation_are_refused() {
    let home = Home::new();
    image::RgbaImage::new(2, 2).save(home.path("clear.png")).unwrap();
    let server = home.serve("art --size 2000x2");
    for command in ["draw", "admin template"] {
        home.ask(&server, &format!("{command} clear.png")).fails(2, "nothing to paint");
    }
    home.run("timelapse art.gif --file art --scale 16").fails(2, "at most 16384 pixels across");
}

#[test]
fn a_dataset_lists_a_few_bad_rows_and_is_refused_if_they_go_on_for_ever() {
    let home = home_with("floats-2017.csv");
    let mut file =
        std::fs::File::options().append(true).open(home.path("floats-2017.csv")).unwrap();
    file.write_all("\x01\x02,x\n".repeat(30).as_bytes()).unwrap();
    let stderr = home.run("import floats-2017.csv --file few").ok().stderr;
    assert_eq!(stderr.matches("binary data is not a time").count(), 10, "{stderr}");
    assert!(stderr.contains("skipped 20 more rows"), "{stderr}");

    file.write_all(&vec![b'x'; 17 << 20]).unwrap();
    let ran = home.run("import floats-2017.csv --file endless");
    assert!(ran.code == 2 && ran.stderr.contains("limit of 16 MiB"), "{}", ran.stderr);
    assert!(!home.path("endless").exists());
}

#[test]
fn choices_that_speak_of_each_other_keep_the_sheets_order() {
    let home = home_with("cross-reference.csv");
    let sheet = std::fs::read_to_string(home.path("cross-reference.csv")).unwrap();
    let written = sheet.lines().skip(1).map(|row| [Vec::from_iter(row.split(',').skip(1).take(4))]);
    let read = home.run("quiz check cross-reference.csv --json").columns(&["choices"]);
    assert_eq!(read, serde_json::json!(Vec::from_iter(written)));
}

#[test]
fn dots_in_a_corner_and_a_mostly_empty_overlay_give_their_few_pixels() {
    for flags in ["", "--fit 20x10"] {
        let image = imported("dots-corner.png", flags);
        let painted = image.pixels().filter(|it| it.0 != [255; 3]).count();
        assert_eq!((image.dimensions(), painted), ((20, 10), 16));
    }
    let home = home_with("overlay-mostly-empty.png");
    let server = home.serve("--memory --size 2000x1000");
    let report = home.ask(&server, "admin template overlay-mostly-empty.png --at 0,0").ok().stdout;
    assert!(report.contains("5x5") && report.contains("1200,640"), "{report}");
}

#[cfg(unix)]
#[test]
fn columns_are_picked_with_the_arrows_once() {
    use crate::support::terminal::Terminal;

    let home = Home::new();
    std::fs::write(home.path("a.csv"), "Swali,Jibu,Maelezo\nQ?,a,Since\nR?,b,Because\n").unwrap();
    assert_eq!(home.run("quiz check a.csv").code, 2);
    let mut terminal = Terminal::open(&home, "quiz check a.csv");
    terminal.expect("✗ Since");
    terminal.send("\x1b[C\x1b[C\x1b[B\x1b[B");
    terminal.expect("✓ a  Since");
    terminal.send("\r");
    assert_eq!(terminal.process.exit_code(), 0);
    for name in ["a.csv", "b.csv"] {
        std::fs::write(home.path(name), "Swali,Jibu,Maelezo\nS?,c,Thus\n").unwrap();
    }
    assert_eq!(home.run("quiz check a.csv --json").json()["explanation"], "Thus");
    assert_eq!(home.run("quiz check b.csv").code, 2);
}

#[cfg(unix)]
#[test]
fn a_templates_grey_is_named_and_picked() {
    let home = home_with("greys.png");
    let server = home.serve("--memory --palette place2022");
    home.ask(&server, "admin template greys.png --at 12,5").ok();
    let mut terminal =
        crate::support::terminal::Terminal::open(&home, &format!("join {}", server.address));
    terminal.expect("32,20");
    terminal.send("g17,6\r");
    terminal.expect("dark grey");
    terminal.send("e");
    terminal.expect("Picked dark grey");
}
