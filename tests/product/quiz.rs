//! The quiz, with real bots and terminals.

use std::io::{BufRead, BufReader, Lines};
use std::process::{ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{Home, Process, eventually};

const PACK: &str = "Where is Basra?*Iraq\n";

struct Game {
    process: Process,
    lines: Lines<BufReader<ChildStdout>>,
    address: String,
}

impl Game {
    fn host(home: &Home, flags: &str) -> Self {
        std::fs::write(home.path("pack.txt"), PACK).unwrap();
        let mut command = home.command(&format!(
            "quiz host pack.txt --questions 1 --json --bind 127.0.0.1 --port 0 {flags}"
        ));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut game = Self { process: Process(child), lines, address: String::new() };
        game.address = game.until("listening")["address"].as_str().unwrap().to_owned();
        game
    }

    fn until(&mut self, event: &str) -> Value {
        let mut events =
            self.lines.by_ref().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        events.find(|found| found["event"] == event).unwrap()
    }

    fn bot(&mut self, home: &Home, flags: &str) -> Process {
        let bot = start_bot(home, &self.address, flags);
        self.until("seated");
        bot
    }
}

fn start_bot(home: &Home, address: &str, flags: &str) -> Process {
    let mut command = home.command(&format!("quiz bot --server {address} {flags}"));
    Process(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
}

#[cfg(unix)]
#[test]
fn a_person_and_two_bots_finish_a_game_and_a_fourth_is_refused() {
    use crate::support::terminal::Terminal;

    let home = Home::new();
    std::fs::write(home.path("one.txt"), "Iran\n").unwrap();
    let mut game = Game::host(&home, "");
    let mut bots = [(); 2].map(|()| game.bot(&home, "--knowledge one.txt --think 200ms..400ms"));
    home.run(&format!("put 0 0 red --name script --server {}", game.address))
        .fails(3, "hosts a quiz");
    let join = format!("join {}", game.address);
    let mut ana = Terminal::open(&home, &join);
    assert_eq!(game.until("seated")["player"], "ana");
    home.run(&format!("quiz bot --server {}", game.address)).fails(3, "game is full");
    let mut late = Terminal::open(&home, &join);
    assert_eq!(late.process.exit_code(), 3);
    late.expect("game is full");
    let watcher = Terminal::open(&home, &format!("{join} --watch"));

    let miss = game.until("verdict");
    assert_eq!(
        (&miss["answer"], &miss["correct"], &miss["score"]),
        (&json!("Iran"), &json!(false), &json!(-1))
    );
    assert!(miss["thinking_ms"].as_u64().unwrap() >= 50);
    drop(ana);
    ana = Terminal::open(&home, &join);
    ana.expect_that("a second opening", |screen| {
        ["SPACE to BUZZ", "✗ Iran"].iter().all(|it| screen.contents().contains(it))
    });
    ana.send(" IRAQ!\r");
    let ranking = game.until("end")["ranking"].clone();
    assert_eq!(ranking[0], json!({ "player": "ana", "score": 5, "place": 1 }));
    assert_eq!((&ranking[1]["score"], &ranking[2]["player"]), (&json!(0), &miss["player"]));
    for process in bots.iter_mut().chain([&mut game.process]) {
        assert_eq!(process.exit_code(), Some(0));
    }
    for terminal in [&ana, &watcher] {
        terminal.expect("ana wins!");
        assert!(!terminal.screen().contents().contains("lost"));
    }
    ana.send("q");
    assert_eq!(ana.process.exit_code(), 0);
}

#[test]
fn the_hosts_bots_take_their_seats_first() {
    let home = Home::new();
    let mut game = Game::host(&home, "--bots 2");
    assert_eq!([(); 2].map(|()| game.until("seated")["player"].clone()), ["bot-1", "bot-2"]);
    let _expert = game.bot(&home, "--knowledge pack.txt --skill 1 --think 0 --name expert");
    assert_eq!(
        game.until("end")["ranking"][0],
        json!({ "player": "expert", "score": 5, "place": 1 })
    );
}

#[test]
fn a_pixel_won_on_a_canvas_survives_a_crash() {
    let home = Home::new();
    std::fs::write(home.path("pack.txt"), PACK).unwrap();
    let server = home.serve("--cooldown 1h");
    home.ask(&server, "put 0 0 red").ok();
    let _bot =
        start_bot(&home, &server.address, "--knowledge pack.txt --skill 1 --think 0 --name ana");
    eventually(|| {
        (home.ask(&server, "status --json").json()["online"] == 1)
            .then_some(())
            .ok_or("no bot".to_owned())
    });
    home.ask(&server, "admin quiz pack.txt").ok();
    server.expect_log("Final ranking: 1. ana (5)");
    drop(server);
    let server = home.serve("--cooldown 1h");
    home.ask(&server, "put 1 0 red").ok();
    home.ask(&server, "put 2 0 red").fails(3, "locked");
}

#[test]
fn a_pack_is_checked_and_bad_arguments_are_explained() {
    let home = Home::new();
    std::fs::write(home.path("pack.csv"), "A?;a;b\nB?\n").unwrap();
    std::fs::write(home.path("empty"), "").unwrap();
    let ran = home.run("quiz check pack.csv --json");
    assert_eq!(
        ran.stderr,
        "termplace: pack.csv: took no header, and the columns question=A,answer=B,alternatives=C; \
         ignored none\ntermplace: pack.csv: line 2: there is no answer\n"
    );
    assert_eq!(ran.json(), json!({ "question": "A?", "answers": ["a", "b"], "choices": [] }));
    for (line, complaint) in [
        ("check empty", "OpenTriviaQA"),
        ("check missing", "cannot read missing"),
        ("host --bots 4 --bind 127.0.0.1 --port 0", "more than --seats 3"),
        ("host --seats 0 --bind 127.0.0.1 --port 0", "--seats"),
        ("bot --skill 2", "from 0 to 1"),
        ("bot --think 5s..1s", "shorter time first"),
        ("bot --knowledge empty", "no answers"),
    ] {
        home.run(&format!("quiz {line}")).fails(2, complaint);
    }
}

#[test]
fn the_host_of_a_game_accepts_an_answer_once() {
    let home = Home::new();
    std::fs::write(home.path("one.txt"), "Mesopotamia\n").unwrap();
    let mut game = Game::host(&home, "--seats 2 --in-order");
    let _bots = ["quick --think 100ms", "slow --think 1h"]
        .map(|flags| game.bot(&home, &format!("--knowledge one.txt --name {flags}")));
    assert_eq!(game.until("verdict")["score"], -1);
    let admin = |verb: &str| home.run(&format!("admin {verb} --server {}", game.address));
    admin("quiz --accept slow").fails(3, "slow has no wrong answer");
    admin("quiz --stop").fails(3, "a game of its own takes only");
    home.run(&format!("standings --server {}", game.address)).fails(3, "hosts a quiz");
    admin("quiz --accept quick").ok();
    assert_eq!(game.until("accept")["answer"], "Mesopotamia");
    assert_eq!(
        game.until("end")["ranking"][0],
        json!({ "player": "quick", "score": 5, "place": 1 })
    );
}

#[test]
fn a_game_for_everyone_starts_with_whoever_is_there_and_waits_for_the_host() {
    let home = Home::new();
    std::fs::write(home.path("one.txt"), "Iran\n").unwrap();
    let mut game = Game::host(&home, "--mode everyone --seats 40 --manual --results out.csv");
    let address = game.address.clone();
    let admin = |flags: &str| home.run(&format!("admin quiz {flags} --server {address}"));
    admin("--start").fails(3, "nobody has joined");
    let _bots = ["pack.txt --skill 1 --name ana", "one.txt --name ben", "one.txt --name cy"]
        .map(|flags| game.bot(&home, &format!("--think 0 --knowledge {flags}")));
    admin("--start").ok();
    let verdicts = [(); 3].map(|()| game.until("verdict")["correct"].clone());
    assert_eq!(verdicts, [true, false, false]);
    assert_eq!(admin("--answers --json").columns(&["answer", "count"]), json!([["Iran", 2]]));
    admin("--accept cy --question 1").ok();
    admin("--next").ok();
    assert!(game.until("end")["ranking"][2]["score"].as_i64() >= Some(100));
    assert_eq!(game.process.exit_code(), Some(0));
    let csv = std::fs::read_to_string(home.path("out.csv")).unwrap();
    assert!(csv.contains("Where is Basra?,ben,Iran,true,true,"), "{csv}");
}

#[test]
fn a_round_goes_on_after_a_crash_and_its_results_are_kept() {
    let home = Home::new();
    std::fs::write(home.path("pack.txt"), "One?*=uno\nTwo?*due\n").unwrap();
    std::fs::write(home.path("one.txt"), "=uno\n").unwrap();
    let play = |server: &crate::support::Server| {
        let bot = start_bot(&home, &server.address, "--knowledge one.txt --think 0 --name ana");
        server.expect_log("ana joined");
        bot
    };
    let expect_rows = |server: &crate::support::Server, rows: Value| {
        eventually(|| {
            let found =
                home.ask(server, "quiz results --by answer --json").columns(&["number", "correct"]);
            (found == rows).then_some(()).ok_or(found.to_string())
        })
    };
    let server = home.serve("art.termplace");
    let bot = play(&server);
    home.ask_all(
        &server,
        "admin quiz pack.txt --mode everyone --in-order --manual, admin quiz --next",
    );
    expect_rows(&server, json!([[1, true]]));
    home.ask(&server, "admin quiz --accept ana --question 2")
        .fails(3, "no wrong answer to question 2");
    drop((bot, server));

    let server = home.serve("art.termplace");
    let _bot = play(&server);
    home.ask(&server, "admin quiz --next").ok();
    server.expect_log("Question 2 of 2");
    expect_rows(&server, json!([[1, true], [2, false]]));
    home.run("report out.html --file art.termplace").ok();
    let report = std::fs::read_to_string(home.path("out.html")).unwrap();
    // It is there as the right answer to the first question, and not as a wrong one to the second.
    assert!(report.contains("2 ✗") && report.matches("=uno").count() == 1);
    home.ask_all(&server, "admin quiz --accept ana, admin quiz --next");
    drop(server);

    let server = home.serve("art.termplace");
    expect_rows(&server, json!([[1, true], [2, true]]));
    let [score, standing] =
        ["quiz results", "standings"].map(|it| home.ask(&server, &format!("{it} --json")).json());
    assert_eq!(score["score"], standing["quiz_score"]);
    let csv = home.run("quiz results --by answer --csv --file art.termplace").ok().stdout;
    assert!(csv.contains("Two?,ana,'=uno,true,true"), "{csv}");
    home.run("report out.html --file art.termplace").ok();
    assert!(std::fs::read_to_string(home.path("out.html")).unwrap().contains("Who answered what"));
}
