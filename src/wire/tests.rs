use std::fmt::Debug;

use proptest::collection::vec;
use proptest::prelude::*;

use super::frame::Message;
use super::*;
use crate::model::{self, Canvas, Palette, Reason, Size};
use crate::testing::seeded;

fn inbox<M: Message>(frames: &[u8]) -> Inbox<M> {
    let mut inbox = Inbox::default();
    inbox.push(PREAMBLE);
    inbox.push(frames);
    inbox
}

fn bytes(spaced_hex: &str) -> Vec<u8> {
    hex::decode(spaced_hex.replace(' ', "")).unwrap()
}

/// Checks each message against its bytes, both ways, and that no variant is left out.
fn check_golden<M: Message + PartialEq + Debug>(cases: &[(M, &str)]) {
    for (message, golden) in cases {
        assert_eq!(hex::encode(encode(message)), golden.replace(' ', ""), "{message:?}");
        assert_eq!(inbox::<M>(&bytes(golden)).pop().unwrap().as_ref(), Some(message));
    }
    let mut variants: Vec<u32> = cases.iter().map(|(_, golden)| bytes(golden)[1].into()).collect();
    variants.dedup();
    assert_eq!(variants, Vec::from_iter(0..M::KNOWN_VARIANTS));
    let next_variant = [&[M::KNOWN_VARIANTS as u8][..], &[0; 64]].concat();
    assert!(postcard::from_bytes::<M>(&next_variant).is_err(), "KNOWN_VARIANTS is out of date");
}

const POINT: Point = Point { x: 1, y: 2 };
const AREA: Area = Area { corner: POINT, width: 3, height: 4 };
const DELTA: Delta = Delta { x: 300, y: 2, color: 5 };

#[test]
fn client_messages_keep_their_bytes() {
    use ClientMessage::*;
    let join = format!("25 00 03616e61 {}", "09".repeat(32));
    check_golden(&[
        (Join { name: "ana".into(), token: [9; 32] }, &join),
        (Follow { resume: None }, "02 01 00"),
        (Follow { resume: Some(Resume { run: 7, position: 128 }) }, "05 01 01 07 8001"),
        (Place { sender: 9, number: 1, pixel: DELTA }, "07 02 09 01 ac02 02 05"),
        (Pong(3), "02 03 03"),
        (Inspect { x: 300, y: 2 }, "04 04 ac02 02"),
        (Undo { sender: 9, number: 2 }, "03 05 09 02"),
        (Intend(Some(POINT)), "04 06 01 0102"),
        (Look(vec![AREA]), "06 07 01 0102 03 04"),
        (AskActivity, "01 08"),
        (AskHeat, "01 09"),
        (Unlock([9; 32]), &format!("21 0a {}", "09".repeat(32))),
        (Admin(super::AdminCommand::Pause), "02 0b 08"),
        (AskRoster(3), "02 0c 03"),
        (Compete(true), "02 0d 01"),
        (Buzz { round: 3 }, "02 0e 03"),
        (Guess { round: 3, text: "a".into() }, "04 0f 03 0161"),
        (CancelAdmin, "01 10"),
        (PickTeam("a".into()), "03 11 0161"),
        (AskStandings { round: Some(2), page: 3 }, "04 12 0102 03"),
        (AskPeople(3), "02 13 03"),
        (UsePieces, "01 14"),
        (GotPiece, "01 15"),
        (
            PlaceIn { round: 2, sender: 9, number: 1, pixel: Delta { x: 3, y: 4, color: 5 } },
            "07 16 02 09 01 03 04 05",
        ),
        (AskFile, "01 17"),
    ]);
}

#[test]
fn server_messages_keep_their_bytes() {
    use ServerMessage as M;
    let no = || Refusal { code: 8, message: "no".into() };
    let settings = Settings { title: "t".into(), cooldown_ms: 10_000, bank: 1 };
    let online = Online { players: 2, watchers: 1 };
    let turns = Turns { banked: 0, next_in_ms: 1000, bonus: 2 };
    let welcome = Welcome {
        canvas: [1; 16],
        run: 7,
        width: 64,
        height: 40,
        palette: vec![Swatch { rgb: [229, 0, 0], name: "red".into() }],
        settings: settings.clone(),
        online,
        position: 9,
        conditions: Conditions::default(),
    };
    let welcome_bytes = format!(
        "29 01 {} 07 40 28 01e5000003726564 0174904e01 0201 09 0000000000",
        "01".repeat(16)
    );
    let snapshot = Snapshot { position: 9, width: 2, height: 1, depth: 4, zlib: vec![0x78, 0x9c] };
    let activity = Activity {
        online: vec!["a".into()],
        recent: vec![(DELTA, Author { name: "b".into(), age_ms: 5 })],
        leaders: vec![Leader { name: "c".into(), placed: 4, standing: 3 }],
        invitations: vec!["d".into()],
    };
    let conditions = Conditions {
        paused: true,
        finish_in_ms: Some(5),
        doors_closed: false,
        banner: "b".into(),
        protected: vec![AREA],
    };
    let player = PlayerInfo {
        name: "a".into(),
        online: true,
        banned: false,
        address: Some("b".into()),
        placed: 2,
        seen_ms: 3,
    };
    let rank = quiz::Rank { name: "n".into(), score: -1, place: 2, blocked: true, present: false };
    let state = quiz::QuizState {
        seats: Some(3),
        phase: quiz::Phase::Revealed("a".into()),
        round: 4,
        left_ms: 5,
        length_ms: 6,
        number: 7,
        total: 8,
        question: "q".into(),
        choices: vec!["c".into()],
        attempts: vec![quiz::Attempt {
            name: "n".into(),
            answer: "b".into(),
            correct: false,
            thinking_ms: 9,
        }],
        ranking: vec![rank.clone()],
        own: Some(rank),
    };
    let profile = Profile { team: Some("t".into()), is_moderator: true };
    let person =
        Person { info: player.clone(), profile: profile.clone(), admit_code: Some("K".into()) };
    let score = Score { standing: 3, placed: 4, quiz: -1 };
    let team = TeamStanding { name: "t".into(), members: 2, score, template_percent: Some(40) };
    let page = StandingsPage {
        round: 2,
        players: vec![PlayerStanding { name: "a".into(), team: None, score }],
        teams: vec![team.clone()],
        is_last: true,
    };
    let author = Some(Author { name: "ana".into(), age_ms: 5 });
    check_golden(&[
        (M::Goodbye(no()), "05 00 08 026e6f"),
        (M::Welcome(Box::new(welcome)), &welcome_bytes),
        (M::Settings(settings), "06 02 0174 904e 01"),
        (M::Online(online), "03 03 02 01"),
        (M::Joined { name: "ana".into(), turns }, "09 04 03616e61 00 e807 02"),
        (M::JoinRefused(no()), "05 05 08 026e6f"),
        (M::Snapshot(snapshot.clone()), "08 06 09 02 01 04 02789c"),
        (M::Resumed, "01 07"),
        (M::Pixel(DELTA), "05 08 ac02 02 05"),
        (M::Pixels(vec![DELTA; 2]), "0a 09 02 ac020205 ac020205"),
        (M::Turns(turns), "05 0a 00 e807 02"),
        (M::Answer { number: 1, outcome: Outcome::Placed }, "03 0b 01 00"),
        (M::Answer { number: 1, outcome: Outcome::Unchanged }, "03 0b 01 01"),
        (M::Answer { number: 1, outcome: Outcome::Refused(no()) }, "07 0b 01 02 08 026e6f"),
        (M::Ping(3), "02 0c 03"),
        (M::Inspected { pixel: DELTA, author }, "0b 0d ac020205 01 03616e61 05"),
        (M::InspectRefused(no()), "05 0e 08 026e6f"),
        (M::Intents(vec![Intent { name: "a".into(), at: POINT }]), "06 0f 01 0161 0102"),
        (M::Activity(Box::new(activity)), "14 10 010161 01ac020205016205 0101630403 010164"),
        (M::Heat(vec![HeatSample { at: POINT, age_s: 9 }]), "05 11 01 0102 09"),
        (M::Conditions(conditions), "0c 12 01 0105 00 0162 01 01020304"),
        (
            M::Template(Some(Template { corner: POINT, picture: snapshot })),
            "0b 13 01 0102 0902010402789c",
        ),
        (M::Unlocked, "01 14"),
        (
            M::AdminDone(AdminResult {
                report: "r".into(),
                pixels: 2,
                at_ms: 3,
                number: 7,
                can_undo: true,
            }),
            "07 15 0172 02 06 07 01",
        ),
        (M::AdminRefused(no()), "05 16 08 026e6f"),
        (M::Roster(vec![player.clone()]), "0b 17 01 0161 01 00 010162 02 06"),
        (
            M::Quiz(Some(Box::new(state))),
            "26 18 01 0103 050161 0405060708 0171 010163 01016e01620009 01016e01020100 01016e01020100",
        ),
        (M::AdmitCode("K7".into()), "04 19 024b37"),
        (M::Invitation(Box::new(invitation("h", "u"))), "0a 1a 0168 e23a 010175 0116"),
        (M::KnownCommands(19), "02 1b 13"),
        (
            M::AdminProgress(Some(AdminProgress {
                doing: "d".into(),
                percent: 40,
                holds_placing: true,
            })),
            "06 1c 01 0164 28 01",
        ),
        (M::Teams(vec!["t".into()]), "04 1d 01 0174"),
        (M::Round(2), "02 1e 02"),
        (M::Profile { name: "a".into(), profile }, "07 1f 0161 010174 01"),
        (M::TeamRefused(no()), "05 20 08 026e6f"),
        (M::TeamStandings(vec![team]), "0a 21 01 0174 02 030401 0128"),
        (M::Standings(page), "13 22 02 01 0161 00 030401 01 0174 02 030401 0128 01"),
        (M::StandingsRefused(no()), "05 23 08 026e6f"),
        (M::People(vec![person]), "12 24 01 0161 01 00 010162 02 06 010174 01 01014b"),
        (M::Renamed, "01 25"),
        (M::Overruled { name: "a".into(), answer: "b".into() }, "05 26 0161 0162"),
        (M::Download { bytes: 300, is_template: true }, "04 27 ac02 01"),
        (M::Piece { bytes: vec![7, 8], is_template: false }, "05 28 020708 00"),
        (M::File(Some("a".into())), "04 29 01 0161"),
        (M::Unaccepted, "01 2a"),
    ]);
}

#[test]
fn admin_commands_keep_their_bytes_and_their_meaning() {
    let name = || "a".to_owned();
    let question = quiz::Question { text: "q".into(), answers: vec![name()], choices: Vec::new() };
    let quiz_config =
        quiz::QuizConfig { questions: vec![question], rivals: vec![name()], secret: 7 };
    let cases = [
        (AdminCommand::Kick(name()), "00 0161"),
        (AdminCommand::Ban { name: name(), rollback: true }, "01 0161 01"),
        (AdminCommand::Unban(name()), "02 0161"),
        (AdminCommand::Rollback { name: name(), since_ms: Some(3) }, "03 0161 0106"),
        (AdminCommand::Restore { area: AREA, to_ms: -1 }, "04 01020304 01"),
        (AdminCommand::Fill { area: AREA, color: 5 }, "05 01020304 05"),
        (AdminCommand::Protect(AREA), "06 01020304"),
        (AdminCommand::Unprotect(AREA), "07 01020304"),
        (AdminCommand::Pause, "08"),
        (AdminCommand::Resume, "09"),
        (AdminCommand::Cooldown { ms: 1000 }, "0a e807"),
        (AdminCommand::Grow { width: 3, height: 4 }, "0b 03 04"),
        (AdminCommand::Say(name()), "0c 0161"),
        (AdminCommand::Doors { closed: true }, "0d 01"),
        (AdminCommand::Admit(name()), "0e 0161"),
        (AdminCommand::FinishIn { ms: 1000 }, "0f e807"),
        (AdminCommand::Template(None), "10 00"),
        (AdminCommand::Rewind { area: AREA, ms: 1000 }, "11 01020304 e807"),
        (AdminCommand::Quiz(Some(quiz_config)), "12 01 01 0171 010161 00 010161 07"),
        (AdminCommand::Undo, "13"),
        (
            AdminCommand::RollbackArea { name: name(), since_ms: Some(3), area: AREA },
            "14 0161 0106 01020304",
        ),
        (AdminCommand::PlayersPerAddress(300), "15 ac02"),
        (AdminCommand::RewindFar { area: AREA, ms: 1 << 35 }, "16 01020304 808080808001"),
        (AdminCommand::Rename { name: name(), new_name: "b".into() }, "17 0161 0162"),
        (AdminCommand::Merge { from: name(), into: "b".into() }, "18 0161 0162"),
        (AdminCommand::Moderator { name: name(), is_moderator: true }, "19 0161 01"),
        (AdminCommand::Title(name()), "1a 0161"),
        (AdminCommand::AddTeam(name()), "1b 0161"),
        (AdminCommand::RemoveTeam(name()), "1c 0161"),
        (AdminCommand::Assign { name: name(), team: "b".into() }, "1d 0161 0162"),
        (AdminCommand::Shuffle { seed: 7 }, "1e 07"),
        (AdminCommand::TeamTemplate { team: name(), template: None }, "1f 0161 00"),
        (AdminCommand::NewRound, "20"),
        (AdminCommand::Accept(name()), "21 0161"),
        (AdminCommand::UndoNumber(7), "22 07"),
    ];
    let variants = cases.iter().map(|(_, golden)| u32::from(bytes(golden)[0]));
    assert!(variants.eq(0..AdminCommand::KNOWN_VARIANTS));
    let unknown = postcard::to_stdvec(&AdminCommand::Unknown).unwrap();
    assert_eq!(unknown, [AdminCommand::KNOWN_VARIANTS as u8], "KNOWN_VARIANTS is out of date");
    for (command, golden) in cases {
        assert_eq!(postcard::to_stdvec(&command).unwrap(), bytes(golden));
        assert_eq!(
            AdminCommand::from(model::AdminCommand::try_from(command.clone()).unwrap()),
            command
        );
    }
}

#[test]
fn a_command_from_a_newer_client_is_read_and_then_refused() {
    let mut inbox = inbox(&bytes("05 0b 63 010203 02 03 07"));
    assert_eq!(inbox.pop(), Ok(Some(ClientMessage::Admin(AdminCommand::Unknown))));
    assert_eq!(inbox.pop(), Ok(Some(ClientMessage::Pong(7))));
    let refusal = model::AdminCommand::try_from(AdminCommand::Unknown).unwrap_err();
    assert!(refusal.starts_with("the server is older than this command; "));
}

#[test]
fn a_server_that_names_no_count_knows_the_commands_of_the_first_release() {
    assert!(AdminCommand::Quiz(None).is_known_to(None));
    assert!(!AdminCommand::Undo.is_known_to(None));
    assert!(!AdminCommand::Unknown.is_known_to(None));
}

fn invitation(host: &str, web_url: &str) -> Invitation {
    let (host, web_url) = (host.to_owned(), Some(web_url.to_owned()));
    Invitation { host, game_port: 7522, web_url, ssh_port: Some(22) }
}

#[test]
fn an_invitation_holds_only_plain_addresses() {
    let good = invitation("fd00::7", "http://[fd00::7]:7523");
    assert_eq!(good.clone().received().map(Invitation::from), Some(good));
    for host in ["", "a; reboot", "a\x1b[2J", &"a".repeat(999)] {
        assert_eq!(invitation(host, "http://a").received(), None);
    }
    for url in ["", "javascript:x", "http://a\x1b[2J", "http://a b"] {
        assert_eq!(invitation("a", url).received().unwrap().page(), None);
    }
}

#[test]
fn reasons_keep_their_codes_and_unknown_ones_keep_their_message() {
    use Reason::*;
    let reasons = [
        Other, Version, Protocol, Stopping, TooSlow, Full, BadName, NotJoined, Locked, OffCanvas,
        BadColor, Storage, Superseded, NoUndo, Paused, Protected, Banned, Waiting, Kicked, NotHost,
        BadCommand, Cancelled,
    ];
    for (code, reason) in (0..).zip(reasons) {
        assert_eq!(Refusal::from(model::Refusal::new(reason, "")).code, code);
    }
    let newer = model::Refusal::from(Refusal { code: 999, message: "\x1b[2Jno".into() });
    assert_eq!(newer, model::Refusal::new(Other, "[2Jno"));
}

#[test]
fn a_snapshot_from_another_zlib_keeps_its_meaning() {
    // A stored block that holds 0x12 0x30.
    let zlib = bytes("7801 01 0200 fdff 1230 00560043");
    let snapshot = Snapshot { position: 0, width: 3, height: 1, depth: 4, zlib };
    assert_eq!(snapshot::unpack(&snapshot, &Palette::greys(4)).unwrap().cells(), [1, 2, 3]);
}

#[test]
fn a_message_from_a_newer_peer_is_skipped() {
    let mut inbox = inbox(&bytes("04 63 010203 02 03 07"));
    assert_eq!(inbox.pop(), Ok(Some(ClientMessage::Pong(7))));
}

#[test]
fn bad_streams_fail_as_soon_as_they_show() {
    let greet = |bytes: &[u8]| {
        let mut inbox = Inbox::<ClientMessage>::default();
        inbox.push(bytes);
        inbox.greet()
    };
    assert_eq!(greet(b"TERM"), Ok(false));
    assert_eq!(greet(b"G"), Err(Malformed::NotTermplace));
    assert_eq!(greet(b"TERMPLACE\n\x02\x00"), Err(Malformed::Version(2)));
    let oversize = inbox::<ClientMessage>(&bytes("8120")).pop();
    assert_eq!(oversize, Err(Malformed::Oversize { limit: 4096 }));
    assert!(inbox::<ClientMessage>(&[0]).pop().is_err());
    assert!(inbox::<ServerMessage>(&[0xff; 6]).pop().is_err());
    let endless_list = bytes("0a 09 ffffffffffffffff7f");
    assert!(inbox::<ServerMessage>(&endless_list).pop().is_err());
    let long_list = encode(&ServerMessage::Pixels(vec![DELTA; 40_000]));
    assert!(matches!(inbox::<ServerMessage>(&long_list).pop(), Err(Malformed::Oversize { .. })));
}

#[test]
fn a_snapshot_must_match_its_size_and_palette() {
    let canvas = Canvas::filled(Size::new(1000, 1000).unwrap(), model::ColorIndex(3));
    let good = snapshot::pack(&canvas, 0);
    assert!(snapshot::unpack(&good, &Palette::greys(3)).is_err());
    for (width, height, depth) in [(1, 1, 4), (1001, 1000, 4), (0, 0, 4), (9999, 1, 4), (1, 1, 3)] {
        let bad = Snapshot { width, height, depth, ..good.clone() };
        assert!(snapshot::unpack(&bad, &Palette::greys(16)).is_err(), "{width}x{height}");
    }
}

fn any_canvas() -> impl Strategy<Value = (Canvas, u8)> {
    (1..20_u32, 1..20_u32, prop_oneof![2..=17_u8, 2..=255_u8]).prop_flat_map(|(w, h, colors)| {
        let size = Size::new(w, h).unwrap();
        vec(0..colors, size.area())
            .prop_map(move |cells| (Canvas::from_cells(size, cells).unwrap(), colors))
    })
}

fn any_client_message() -> impl Strategy<Value = ClientMessage> {
    prop_oneof![
        any::<(String, [u8; 32])>().prop_map(|(name, token)| ClientMessage::Join { name, token }),
        any::<(u64, u64, u16, u16, u8)>().prop_map(|(sender, number, x, y, color)| {
            ClientMessage::Place { sender, number, pixel: Delta { x, y, color } }
        }),
        any::<u32>().prop_map(ClientMessage::Pong),
    ]
}

/// Re-encodes whatever a frame of noise decodes to, and expects to read the same back.
fn check_noise<M: Message + PartialEq + Debug>(variant: u8, noise: &[u8]) {
    let frame = [&[noise.len() as u8 + 1, variant], noise].concat();
    if let Ok(Some(message)) = inbox::<M>(&frame).pop() {
        assert_eq!(inbox(&encode(&message)).pop(), Ok(Some(message)));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn messages_survive_any_splitting(sent in vec(any_client_message(), 0..20), cut in 1..40_usize) {
        let mut stream = PREAMBLE.to_vec();
        sent.iter().for_each(|message| encode_into(message, &mut stream));
        let (mut inbox, mut received) = (Inbox::<ClientMessage>::default(), Vec::new());
        for piece in stream.chunks(cut) {
            inbox.push(piece);
            received.extend(std::iter::from_fn(|| inbox.pop().unwrap()));
        }
        prop_assert_eq!(received, sent);
    }

    #[test]
    fn noise_is_refused_or_read_consistently(
        variant in 0..42_u8,
        noise in vec(prop_oneof![0..4_u8, any::<u8>()], 0..100),
    ) {
        check_noise::<ClientMessage>(variant, &noise);
        check_noise::<ServerMessage>(variant, &noise);
    }

    #[test]
    fn snapshots_round_trip((canvas, colors) in any_canvas()) {
        let unpacked = snapshot::unpack(&snapshot::pack(&canvas, 1), &Palette::greys(colors));
        prop_assert_eq!(unpacked, Ok(canvas));
    }

    #[test]
    fn a_damaged_snapshot_never_gives_another_picture(
        (canvas, colors) in any_canvas(),
        at in any::<prop::sample::Index>(),
        flip in 1..=255_u8,
    ) {
        let mut packed = snapshot::pack(&canvas, 1);
        *at.get_mut(&mut packed.zlib) ^= flip;
        if let Ok(unpacked) = snapshot::unpack(&packed, &Palette::greys(colors)) {
            prop_assert_eq!(unpacked, canvas);
        }
    }
}
