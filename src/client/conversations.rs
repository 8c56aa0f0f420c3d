//! Records conversations of the session with the real server. tests/guests plays the page's session against
//! the same files, so the two cannot drift apart.
//!
//! Each line has the time, what the player did, the bytes that then came, the changes and moves that the
//! session sent, and its state after that.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Identity, JoinState, Session};
use crate::formats::palette;
use crate::model::{
    AdminCommand, IndexedImage, Moment, Move, Name, Pixel, QuizConfig, Request, Size, Template,
    Token,
};
use crate::store::CanvasOptions;
use crate::testing::{Room, check_generated, numbered_questions};
use crate::wire::{self, ClientMessage, Inbox};

const TICK_MS: u64 = 250;

struct Recorder {
    room: Room,
    lines: String,
}

impl Recorder {
    fn new() -> Self {
        let (size, cooldown) = (Size::new(4, 2).ok(), Some(Duration::from_secs(1)));
        let mut room =
            Room::new(&CanvasOptions { size, cooldown, ..CanvasOptions::new(palette::default()) });
        let mut session = Session::new(0);
        session.follow();
        session.compete(true);
        session.join(Identity::of_person(Name::lossy("ana"), Token([9; 32])));
        room.add(session);
        let mut recorder = Self { room, lines: String::new() };
        recorder.record(Value::Null);
        recorder
    }

    fn act(&mut self, action: Value, act: impl FnOnce(&mut Session)) {
        act(self.room.session_mut(0));
        self.room.settle();
        self.record(action);
    }

    fn request(&mut self, request: Request) {
        self.act(json!(request), |session| assert!(session.request(request.clone())));
    }

    fn cut(&mut self) {
        let now = self.room.now().moment;
        self.act(json!("Cut"), |session| session.handle_closed("cut", now));
    }

    fn admin(&mut self, command: AdminCommand) {
        self.room.admin(command).unwrap();
        self.record(Value::Null);
    }

    fn wait_ms(&mut self, ms: u64) {
        for _ in 0..ms / TICK_MS {
            self.room.pass_ms(TICK_MS);
            if self.room.tapped.iter().any(|bytes| !bytes.is_empty()) {
                self.record(Value::Null);
            }
        }
    }

    fn record(&mut self, action: Value) {
        let ([heard, said], mut inbox) = (std::mem::take(&mut self.room.tapped), Inbox::default());
        inbox.push(&[wire::PREAMBLE, said.strip_prefix(wire::PREAMBLE).unwrap_or(&said)].concat());
        let is_shared = |message: &ClientMessage| {
            use ClientMessage as M;
            matches!(message, M::Join { .. } | M::Request { .. } | M::Move(_) | M::Pong(1..))
        };
        let sent = std::iter::from_fn(|| inbox.pop().unwrap()).filter(is_shared);
        // The page joins again under its latest name, which counts only for a new player.
        let sent = sent.map(|message| match message {
            ClientMessage::Join { token, arrival, .. } => {
                ClientMessage::Join { name: String::new(), token, arrival }
            }
            other => other,
        });
        let now = self.room.now().moment;
        let line = json!({
            "at_ms": now.since(Moment::START).as_millis(),
            "action": action,
            "heard": hex::encode(heard),
            "sent": Vec::from_iter(sent.map(|message| hex::encode(wire::encode(&message)))),
            "state": state(self.room.session(0), now),
        });
        self.lines += &format!("{line}\n");
    }

    fn save(self, name: &str) {
        check_generated(&format!("tests/guests/conversations/{name}.jsonl"), |_| self.lines);
    }
}

fn state(session: &Session, now: Moment) -> Value {
    let (player, board) = (session.player().unwrap(), session.feed.board().unwrap());
    let refusal = match player.join_state() {
        JoinState::Refused { why, .. } => Some(why.reason),
        _ => None,
    };
    json!({
        "name": player.name(),
        "team": session.team(),
        "is_joined": session.is_joined(),
        "refusal": refusal,
        "lock_ms": session.lock(now).unwrap_or_default().as_millis(),
        "is_sending": player.pending().and_then(Request::pixel).is_some(),
        "round": board.round,
        "teams": board.teams,
        "is_over": board.conditions.is_over(now),
        "cells": hex::encode(session.feed.canvas().unwrap().cells()),
        "template": session.feed.template().map(|it| hex::encode(it.image().cells())),
        "phase": session.quiz.state().map(|it| &it.phase),
        "is_overruled": session.quiz.overruling(now).is_some(),
    })
}

fn name(text: &str) -> Name {
    Name::lossy(text)
}

#[test]
fn placing_over_a_link_that_breaks() {
    let mut talk = Recorder::new();
    talk.request(Request::Place(Pixel::new(0, 0, 5)));
    talk.request(Request::Undo);
    talk.room.disk_stalled = true;
    talk.request(Request::Place(Pixel::new(1, 0, 3)));
    talk.cut();
    talk.room.disk_stalled = false;
    talk.wait_ms(1500);
    talk.admin(AdminCommand::Grow(Size::new(5, 2).unwrap()));
    talk.request(Request::Place(Pixel::new(4, 1, 7)));
    talk.admin(AdminCommand::FinishIn(Duration::from_secs(1)));
    talk.wait_ms(1250);
    talk.admin(AdminCommand::NewRound);
    talk.request(Request::Place(Pixel::new(2, 0, 5)));
    talk.save("placing");
}

#[test]
fn teams_a_new_name_and_a_ban() {
    let mut talk = Recorder::new();
    let image = IndexedImage::new(Size::new(2, 1).unwrap(), vec![5, IndexedImage::CLEAR]).unwrap();
    let template = Template::new(image, Default::default(), Size::LARGEST).ok();
    talk.admin(AdminCommand::AddTeam(name("north")));
    talk.admin(AdminCommand::AddTeam(name("south")));
    talk.admin(AdminCommand::TeamTemplate { team: name("north"), template });
    talk.request(Request::PickTeam(name("north")));
    talk.request(Request::Place(Pixel::new(0, 0, 5)));
    talk.request(Request::PickTeam(name("south")));
    talk.admin(AdminCommand::Rename { name: name("ana"), new_name: name("Zoë") });
    talk.admin(AdminCommand::Ban { name: name("Zoë"), rollback: true });
    talk.wait_ms(3500);
    talk.admin(AdminCommand::Undo(None));
    talk.admin(AdminCommand::RemoveTeam(name("north")));
    talk.save("people");
}

#[test]
fn a_wrong_answer_that_is_accepted_and_taken_back() {
    let mut talk = Recorder::new();
    let config =
        QuizConfig { questions: numbered_questions(1), secret: 1, ..QuizConfig::default() };
    talk.admin(AdminCommand::Quiz(Some(config)));
    let quiz = |talk: &Recorder| talk.room.session(0).quiz.state().cloned();
    while !quiz(&talk).is_some_and(|it| it.may_buzz()) {
        talk.wait_ms(TICK_MS);
    }
    let round = quiz(&talk).unwrap().round;
    talk.act(json!("Buzz"), |session| session.make_move(Move::Buzz(round)));
    talk.wait_ms(500);
    talk.act(json!({ "Guess": "no" }), |session| {
        session.make_move(Move::Guess(round, "no".into()))
    });
    talk.admin(AdminCommand::Accept { name: name("ana"), question: None });
    talk.admin(AdminCommand::Undo(None));
    talk.wait_ms(15_000);
    talk.save("quiz");
}
