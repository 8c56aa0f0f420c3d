//! A canvas of format 2 with a whole event in it. tests/fixtures/README.md tells its story.

use serde_json::Value;

use crate::support::{Home, Ran, fixture_path, read_image};

const IDENTITY: &str = "identities/6e29102140886859c031d27dde7f6e84/24d4b96f58da6d4a8512313b.token";

/// Runs each command of a transcript. Today's objects may have more keys than the recorded ones.
fn check_transcript(name: &str, run: impl Fn(&str) -> Ran) {
    let parse = |line: &str| serde_json::from_str::<Value>(line).unwrap();
    for recorded in super::fixture(name).split("$ ").skip(1) {
        let (command, then) = recorded.split_once('\n').unwrap();
        let today = run(command).ok().stdout;
        assert_eq!(today.lines().count(), then.lines().count(), "{command}: {today}");
        for (today, then) in today.lines().map(parse).zip(then.lines().map(parse)) {
            // The players came once more after the recording.
            let mut values = then.as_object().unwrap().iter().filter(|it| it.0 != "last_seen");
            let is_kept = values.all(|(key, value)| today[key] == *value);
            assert!(is_kept, "{command}: {today} was {then}");
        }
    }
}

fn check_file(home: &Home) {
    check_transcript("event-2/read.txt", |line| home.run(&format!("{line} --file art")));
    for round in 1..=3 {
        home.run(&format!("export out.png --round {round} --file art")).ok();
        let recorded = read_image(&fixture_path(&format!("event-2/round-{round}.png")));
        assert!(read_image(&home.path("out.png")) == recorded, "round {round}");
    }
}

#[test]
fn an_event_in_format_2_is_read_and_served_whole() {
    let home = Home::new();
    home.copy_fixture("event-2/canvas.termplace", "art");
    check_file(&home);
    let untouched = std::fs::read(fixture_path("event-2/canvas.termplace")).unwrap();
    assert!(std::fs::read(home.path("art")).unwrap() == untouched);

    let server = home.serve("art");
    check_transcript("event-2/served.txt", |line| home.ask(&server, line));
    check_file(&home);
    let phone = Home::new();
    phone.copy_fixture(&format!("event-2/{IDENTITY}"), IDENTITY);
    assert_eq!(phone.ask(&server, "put 7 3 red --json").json()["player"], "ana");
}
