//! A player's devices, and what each may do.

use serde_json::json;

#[cfg(feature = "web")]
use crate::support::http::{Answer, bearer, send};
use crate::support::{Home, Ran, Server};

fn code_from(home: &Home, server: &Server, line: &str) -> String {
    home.ask(server, &format!("{line} --json")).json()["code"].as_str().unwrap().to_owned()
}

fn with_token(home: &Home, server: &Server, token: &str, line: &str) -> Ran {
    let mut command = home.command(&format!("{line} --server {}", server.address));
    command.env("TERMPLACE_TOKEN", token);
    Ran::of(command)
}

#[test]
fn a_code_links_one_device_which_shares_the_lock_until_it_is_revoked() {
    let (host, laptop, third) = (Home::new(), Home::new(), Home::new());
    let mut server = host.serve("art --cooldown 1h");
    laptop.ask(&server, "link").fails(3, "ana has not played from here");
    host.ask_all(&server, "put 0 0 red --name Zoë, admin doors closed");
    let code = code_from(&host, &server, "link --name Zoë");
    for wrong in ["AAAA-AAAA", "x", "../x"] {
        laptop.ask(&server, &format!("link {wrong}")).fails(3, "that code is wrong");
    }
    let linked = laptop.ask(&server, &format!("link {} --json", code.to_lowercase())).json();
    assert_eq!(linked, json!({ "player": "Zoë" }));
    third.ask(&server, &format!("link {code}")).fails(3, "used");
    laptop.ask(&server, "put 1 0 red --name Zoë").fails(3, "locked");
    laptop.ask(&server, "put 1 0 red").fails(3, "locked");

    host.ask(&server, "admin revoke Zoë 9").fails(3, "Zoë has no device 9");
    host.ask(&server, "admin devices nobody").fails(3, "no player is called nobody");
    let unused = code_from(&laptop, &server, "link --name Zoë");
    host.ask(&server, "admin revoke Zoë 2").ok();
    third.ask(&server, &format!("link {unused}")).fails(3, "that code is wrong");
    for _ in 0..2 {
        laptop.ask(&server, "put 1 0 red --name Zoë").fails(3, "the host has revoked this device");
        let devices = host.ask(&server, "admin devices Zoë --json").columns(&["id", "kind"]);
        assert_eq!(devices, json!([[1, "terminal"]]));
        drop(server);
        server = host.serve("art --cooldown 1h");
    }
    host.ask(&server, "admin undo").ok();
    laptop.ask(&server, "put 1 0 red --name Zoë").fails(3, "locked");
    assert_eq!(host.ask(&server, "admin players --json").columns(&["name"]), json!([["Zoë"]]));
}

#[test]
fn linking_keeps_the_identity_that_had_the_name_and_lifts_no_ban() {
    let (host, laptop) = (Home::new(), Home::new());
    let server = host.serve("--memory --cooldown 0");
    host.ask(&server, "put 0 0 red").ok();
    assert_eq!(laptop.ask(&server, "put 1 0 red --json").json()["player"], "ana-2");
    let code = code_from(&host, &server, "link");
    host.ask(&server, "admin ban ana").ok();
    laptop.ask(&server, &format!("link {code}")).fails(3, "that code is wrong");
    host.ask(&server, "admin link ana").fails(3, "ana is banned");
    host.ask(&server, "admin undo").ok();
    let linked = laptop.ask(&server, &format!("link {code}")).ok();
    let kept = linked.stderr.trim().rsplit(" is now ").next().unwrap();
    let old_token = std::fs::read_to_string(kept).unwrap()[..64].to_owned();
    assert_eq!(
        with_token(&laptop, &server, &old_token, "put 2 0 red --json").json()["player"],
        "ana-2"
    );
    assert_eq!(laptop.ask(&server, "put 3 0 red --json").json()["player"], "ana");
}

#[test]
fn a_bots_token_only_plays_and_is_replaced_once_it_is_revoked() {
    let (host, ana) = (Home::new(), Home::new());
    let server = host.serve("--memory --cooldown 0");
    let token = || ana.ask(&server, "token").ok().stdout.trim().to_owned();
    let bot = token();
    assert_eq!(token(), bot);
    host.ask(&server, "admin moderator ana").ok();
    ana.ask(&server, "admin players").ok();
    with_token(&ana, &server, &bot, "put 0 0 red").ok();
    with_token(&ana, &server, &bot, "admin players").fails(3, "this device only plays");
    for line in ["link", "devices --revoke 1"] {
        with_token(&ana, &server, &bot, line).fails(3, "a bot's token only plays");
    }
    ana.ask(&server, "devices --revoke 2").ok();
    with_token(&ana, &server, &bot, "put 1 0 red").fails(3, "its player has revoked this device");
    with_token(&ana, &server, &token(), "put 1 0 red").ok();
}

#[test]
fn a_moderator_does_nothing_to_another_not_even_by_an_undo() {
    let (host, pupils) = (Home::new(), Home::new());
    let server = host.serve("--memory --cooldown 0");
    pupils.ask_all(&server, "put 0 0 red, put 1 0 red --name ben");
    host.ask(&server, "admin moderator ana").ok();
    pupils.ask(&server, "admin rename ben bo").ok();
    host.ask(&server, "admin moderator bo").ok();
    for verb in ["ban bo", "kick bo", "rollback bo", "rename bo x", "undo"] {
        pupils.ask(&server, &format!("admin {verb}")).fails(3, "bo is a moderator");
    }
    pupils.ask(&server, "admin devices bo").fails(3, "host");
    pupils.ask(&server, "admin link bo").fails(3, "host");
    pupils.ask(&server, "admin revoke bo 2").fails(3, "only the host");
}

#[cfg(feature = "web")]
#[test]
fn a_secret_that_has_come_by_plain_http_never_moderates_nor_leads_to_one_that_does() {
    let (host, ana, thief) = (Home::new(), Home::new(), Home::new());
    let server = host.serve("--memory --public --trusted-proxy 127.0.0.1");
    ana.ask(&server, "put 0 0 red").ok();
    host.ask(&server, "admin moderator ana").ok();
    let folder = std::fs::read_dir(ana.path("identities")).unwrap().next().unwrap().unwrap().path();
    let mut files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let file = files.find(|path| path.extension().is_some_and(|it| it == "token")).unwrap();
    let token = std::fs::read_to_string(file).unwrap()[..64].to_owned();
    let by = |scheme: &str| -> Answer {
        let headers = [bearer(&json!({ "token": token })), format!("X-Forwarded-Proto: {scheme}")];
        send(&server, "GET /api/me", &[&headers[0], &headers[1], "X-Forwarded-For: 192.0.2.1"], "")
    };
    by("https").json(200);
    ana.ask(&server, "admin players").ok();
    let safe = Home::new();
    safe.ask(&server, &format!("link {}", code_from(&ana, &server, "link"))).ok();
    by("http").json(200);

    with_token(&thief, &server, &token, "admin players").fails(3, "this device only plays");
    with_token(&thief, &server, &token, "devices --revoke 2").fails(3, "safer than this one");
    let code = with_token(&thief, &server, &token, "link --json").json()["code"].clone();
    thief.ask(&server, &format!("link {}", code.as_str().unwrap())).ok();
    thief.ask(&server, "admin players").fails(3, "this device only plays");
    safe.ask_all(&server, "admin players, devices --revoke 1");
    by("https").fails(401, "revoked", "revoked this device");
}

#[test]
fn every_released_identity_is_a_device_also_a_merged_one() {
    let home = Home::new();
    home.copy_fixture("event-2/canvas.termplace", "art");
    let server = home.serve("art");
    let devices = home.ask(&server, "admin devices ana --json").columns(&["kind", "trusted"]);
    assert_eq!(devices, json!([["unknown", true], ["unknown", true]]));
}
