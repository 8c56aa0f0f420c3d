//! The JSON keys, metrics and exit codes of each release, which today's output must all still have.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Lines};
use std::process::{ChildStdout, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Home, Process, Ran, Server, eventually};

/// Each is run with `--json`, in this order, against one server.
const COMMANDS: &str = "
    status
    get 1 1
    put 1 1 red
    put 1 1 red --wait --name ben
    get 1 1
    put 2 2 red
    put 99 0 red --name ben
    put 0 0 nonsense --name ben
    put 0
    export out.png
    export missing/out.png
    admin cooldown 0
    draw logo.png --at 4,4
    draw missing.png
    admin players
    admin protect 0,0,2x2
    put 0 0 blue
    admin finish-in 1h
    admin say hello
    admin pause
    put 3 3 blue
    status
    admin resume
    admin unprotect 0,0,2x2
    admin fill 0,0,2x2 blue
    admin restore 0,0,2x2 --to 1h
    admin rollback ana --since 1h
    admin rollback nobody
    admin ban ben --rollback
    put 3 3 blue --name ben
    admin unban ben
    admin grow 12x12
    admin grow 2x2
    admin template logo.png
    admin template --clear
    admin quiz pack.json
    admin quiz --stop
    admin doors closed
    put 3 3 blue --name cat
    admin admit nobody
    admin kick nobody
    history --file art
    history --file art --orders
    history --file missing
    export then.png --file art --at 0
    timelapse out.gif --file art --length 1s
    import logo.png --file imported
    import logo.png --file imported
    quiz check pack.json
    quiz check logo.png
    nonsense";

/// Likewise for what came with canvas format 2.
const EVENT_COMMANDS: &str = "
    token
    put 1 1 red
    put 2 2 red --name twin
    put 3 3 red --name ben
    admin team add north
    admin team assign ana north
    admin team assign ana south
    admin team shuffle
    admin template logo.png --team north
    admin rename ben cy
    admin rename ana cy
    admin merge twin ana
    admin merge ana ana
    admin moderator cy
    admin moderator cy --remove
    admin title Art
    admin players-per-address 9
    admin rollback cy --area 0,0,5x5
    admin undo
    admin quiz --accept ana
    admin finish-in 0
    admin new-round
    admin doors closed
    put 3 3 blue --name late
    admin players
    admin admit late
    admin team remove north
    admin team remove north
    standings
    standings --round 1
    standings --round 1 --teams
    standings --round 9
    standings --round 1 --file art
    standings --round 9 --file art
    standings --csv
    history --file art --round 1
    history --file art --orders
    export first.png --file art --round 1
    timelapse first.gif --file art --round 1 --clean --length 1s
    backup copy --file art
    backup copy --file art";

/// What was seen, in lines of the form `source | fact`.
#[derive(Default)]
struct Facts(BTreeSet<String>);

impl Facts {
    fn add(&mut self, source: &str, fact: impl std::fmt::Display) {
        self.0.insert(format!("{source} | {fact}"));
    }

    /// Adds the type of the value at `path`, and of every value inside it.
    fn add_types(&mut self, source: &str, path: &str, value: &Value) {
        let kind = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(number) if number.is_f64() => "float",
            Value::Number(_) => "integer",
            Value::String(_) => "string",
            Value::Array(items) => {
                for item in items {
                    self.add_types(source, &format!("{path}[]"), item);
                }
                "array"
            }
            Value::Object(members) => {
                for (key, member) in members {
                    self.add_types(source, &format!("{path}.{key}"), member);
                }
                "object"
            }
        };
        if !path.is_empty() {
            self.add(source, format_args!("{path} {kind}"));
        }
    }

    fn add_line(&mut self, source: &str, line: &str) -> Value {
        let value: Value =
            serde_json::from_str(line).unwrap_or_else(|_| panic!("{source}: {line}"));
        match value["event"].as_str() {
            Some(event) => self.add_types(&format!("{source}, event {event}"), "", &value),
            None => self.add_types(source, "", &value),
        }
        value
    }

    fn add_run(&mut self, source: &str, ran: &Ran) {
        self.add(source, format_args!("exit {}", ran.code));
        for line in ran.stdout.lines() {
            self.add_line(source, line);
        }
    }

    fn add_commands(&mut self, home: &Home, server: &Server, commands: &str) {
        for (number, line) in (1..).zip(commands.trim().lines().map(str::trim)) {
            let ran = home.ask(server, &format!("{line} --json"));
            self.add_run(&format!("{number:02} {line}"), &ran);
        }
    }

    fn add_exit(&mut self, source: &str, process: &mut Process) {
        self.add(source, format_args!("exit {}", process.exit_code().unwrap()));
    }

    /// Today's output may have more than the release's, and nothing less.
    fn assert_has_section(&self, section: &str) {
        let fixture = ["output-0.1.0.txt", "output-2.txt"].map(super::fixture).concat();
        let heading = format!("[{section}]");
        let lines = super::entries(&fixture).map(|(_, line)| line);
        let lines = lines.skip_while(|line| *line != heading).skip(1);
        let released = Vec::from_iter(lines.take_while(|line| !line.starts_with('[')));
        let missing = Vec::from_iter(released.iter().filter(|line| !self.0.contains(**line)));
        let today = Vec::from_iter(self.0.iter().map(String::as_str)).join("\n");
        assert!(
            !released.is_empty() && missing.is_empty(),
            "missing: {missing:#?}\nToday's output has:\n{heading}\n{today}\n"
        );
    }
}

/// A folder with the files that the commands read.
fn furnished_home() -> Home {
    let home = Home::new();
    let question = json!({
        "type": "multiple",
        "question": "Where is Basra?",
        "correct_answer": "Iraq",
        "incorrect_answers": ["Iran", "Oman"],
    });
    std::fs::write(home.path("pack.json"), json!({ "results": [question] }).to_string()).unwrap();
    image::RgbImage::from_pixel(2, 1, image::Rgb([0xE5, 0, 0]))
        .save(home.path("logo.png"))
        .unwrap();
    home
}

fn spawn(home: &Home, line: &str) -> (Process, Lines<BufReader<ChildStdout>>) {
    let mut command = home.command(&format!("{line} --json"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    (Process(child), lines)
}

/// `watch` does not say when it has connected, so pixels are painted until it prints one.
fn first_watched_line(home: &Home, server: &Server) -> String {
    let (_watcher, mut lines) = spawn(home, &format!("watch --server {}", server.address));
    let (printed, has_printed) = mpsc::channel();
    std::thread::spawn(move || printed.send(lines.next().unwrap().unwrap()));
    let mut colors = ["red", "blue"].into_iter().cycle();
    eventually(|| {
        home.ask(server, &format!("admin fill 0,0,1x1 {}", colors.next().unwrap())).ok();
        has_printed.recv_timeout(Duration::from_millis(100)).map_err(|error| error.to_string())
    })
}

#[test]
fn commands_keep_their_keys_and_exit_codes() {
    let (home, mut facts) = (furnished_home(), Facts::default());
    let server = home.serve("art --no-web --size 10x10 --cooldown 1h");
    facts.add_types("serve", "", &server.banner);
    facts.add_types("serve --memory", "", &home.serve("--memory --no-web").banner);
    facts.add_commands(&home, &server, COMMANDS);
    facts.add_line("watch", &first_watched_line(&home, &server));
    let port_is_taken = format!("serve --memory --json --bind 127.0.0.1 --port {}", server.port());
    facts.add_run("serve on a port that is taken", &home.run(&port_is_taken));
    facts.assert_has_section("commands");
}

#[test]
fn a_quiz_keeps_its_events() {
    let (home, mut facts) = (furnished_home(), Facts::default());
    let flags = "--questions 1 --seats 2 --no-web --bind 127.0.0.1 --port 0";
    let (mut host, mut lines) = spawn(&home, &format!("quiz host pack.json {flags}"));
    let mut until = |event: &str| {
        let mut events = lines.by_ref().map(|line| facts.add_line("quiz host", &line.unwrap()));
        events.find(|found| found["event"] == event).unwrap()
    };
    let address = until("listening")["address"].as_str().unwrap().to_owned();
    let start_bot = |name: &str| {
        let flags = format!("--knowledge pack.json --skill 1 --think 100ms --name {name}");
        spawn(&home, &format!("quiz bot {flags} --server {address}"))
    };
    let leaver = start_bot("leaver");
    until("seated");
    drop(leaver);
    until("unseated");
    let [(mut bot, mut bot_lines), _other] = ["ana", "ben"].map(start_bot);
    until("end");
    facts.add_line("quiz bot", &bot_lines.next().unwrap().unwrap());
    facts.add_exit("quiz bot", &mut bot);
    facts.add_exit("quiz host", &mut host);
    facts.assert_has_section("quiz");
}

#[cfg(all(feature = "ssh", feature = "web"))]
#[test]
fn the_gateways_keep_their_keys_and_metrics() {
    let (home, mut facts) = (Home::new(), Facts::default());
    let server = home.serve("--memory --ssh-port 0");
    let get = |path| crate::support::http::get(&server, path).text();
    facts.add_types("serve --ssh-port 0", "", &server.banner);
    facts.add_line("/status", &get("/status"));
    home.ask(&server, "admin protect 0,0,2x2").ok();
    home.ask(&server, "admin finish-in 1h").ok();
    eventually(|| match facts.add_line("/status in a countdown", &get("/status")) {
        status if status["finish_in_ms"].is_null() => Err(status.to_string()),
        _ => Ok(()),
    });
    for line in get("/metrics").lines() {
        match line.strip_prefix("# ") {
            Some(comment) if comment.starts_with("TYPE") => facts.add("/metrics", comment),
            Some(_) => {}
            None => facts.add("/metrics", line.rsplit_once(' ').unwrap().0),
        }
    }
    facts.assert_has_section("gateways");
}

#[test]
fn the_commands_of_an_event_keep_their_keys_and_exit_codes() {
    let (home, mut facts) = (furnished_home(), Facts::default());
    let server = home.serve("art --no-web --size 10x10 --cooldown 0");
    facts.add_types("serve", "", &server.banner);
    facts.add_commands(&home, &server, EVENT_COMMANDS);
    facts.assert_has_section("event");
}

#[cfg(feature = "web")]
#[test]
fn the_routes_keep_their_keys_and_statuses() {
    use crate::support::http::{bearer, send};
    let (home, mut facts) = (Home::new(), Facts::default());
    let server = home.serve("--memory --size 10x10 --cooldown 1h");
    facts.add_types("serve", "", &server.banner);
    let token = bearer(&home.ask(&server, "token --json").json());
    let red = r#"{"color": "red"}"#;
    let requests = [
        ("POST /api/players", false, r#"{"name": "robot"}"#),
        ("POST /api/players", false, "{}"),
        ("GET /api/me", true, ""),
        ("GET /api/me", false, ""),
        ("PUT /api/pixels/1/1", true, r#"{"color": "nonsense"}"#),
        ("PUT /api/pixels/99/1", true, red),
        ("PUT /api/pixels/1/1", true, red),
        ("PUT /api/pixels/2/2", true, red),
        ("GET /api/pixels/1/1", false, ""),
        ("GET /api/pixels/0/0", false, ""),
        ("GET /api/pixels", false, ""),
        ("GET /api/standings", false, ""),
        ("GET /api/events", false, ""),
        ("GET /api/openapi.json", false, ""),
        ("GET /api", false, ""),
        ("GET /api/nonsense", false, ""),
        ("DELETE /api/me", true, ""),
        ("GET /canvas.png?scale=2", false, ""),
        ("GET /", false, ""),
    ];
    for (number, (line, has_token, body)) in (1..).zip(requests) {
        let answer = send(&server, line, has_token.then_some(&*token).as_slice(), body);
        let (source, kind) = (format!("{number:02} {line}"), answer.header("content-type"));
        facts.add(&source, format_args!("{} {}", answer.status, kind.unwrap()));
        if kind == Some("application/json") && !line.contains("openapi") {
            let value = facts.add_line(&source, &answer.text());
            value["error"].as_str().inspect(|code| facts.add(&source, format_args!("is {code}")));
        }
    }
    facts.assert_has_section("routes");
}
