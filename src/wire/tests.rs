use std::fmt::Debug;

use proptest::collection::vec;
use proptest::prelude::*;
use serde_reflection::ContainerFormat;

use super::frame::Message;
use super::*;
use crate::model::{self, Canvas, Pixel, Request, RequestId, Size, Snapshot, Token};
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

/// The JSON of each example whose bytes are wrong, after the right bytes.
fn corrections<M: Message + PartialEq + Debug>(lines: &str) -> Vec<String> {
    let correction = |(golden, message): (_, M)| {
        let (encoded, json) = (encode(&message), serde_json::to_string(&message).unwrap());
        // Another zlib packs a template into other bytes.
        let is_same = encoded == bytes(golden) || format!("{message:?}").contains("IndexedImage");
        let is_right = is_same && inbox::<M>(&bytes(golden)).pop() == Ok(Some(message));
        (!is_right).then(|| format!("{} {json}", hex::encode(encoded)))
    };
    examples::read::<M>(lines).filter_map(correction).collect()
}

#[test]
fn messages_keep_their_bytes() {
    let lines = [
        corrections::<ClientMessage>(examples::CLIENT),
        corrections::<ServerMessage>(examples::SERVER),
    ]
    .concat();
    assert!(lines.is_empty(), "these examples now have other bytes:\n{}", lines.join("\n"));
}

/// An enum that is missing from the list fails it too.
#[test]
fn every_variant_has_an_example() {
    let (mut tracer, mut samples) = examples::trace();
    tracer.trace_value(&mut samples, &ClientMessage::Unknown).unwrap();
    tracer.trace_value(&mut samples, &ServerMessage::Unknown).unwrap();
    macro_rules! add_all_variants {
        ($($type:ty),*) => { $(tracer.trace_type::<$type>(&samples).unwrap();)* };
    }
    use model::{AdminCommand, Ending, JoinAnswer, Move, Outcome, Phase, Query, Reason, Report};
    add_all_variants!(model::Arrival, model::Privacy, model::DeviceKind, model::Edit);
    add_all_variants!(Reason, Ending, Phase, Move, Query, Report, Request, Outcome, JoinAnswer);
    add_all_variants!(model::Cause, AdminCommand, ClientMessage, ServerMessage);
    let shown = examples::registry();
    for (name, all) in tracer.registry().unwrap() {
        if let (ContainerFormat::Enum(all), ContainerFormat::Enum(shown)) = (all, &shown[&name]) {
            for (number, variant) in all.iter().filter(|(_, it)| it.name != "Unknown") {
                let advice = "add a line to tests/fixtures/protocol/";
                assert!(shown.contains_key(number), "{name}::{} has none; {advice}", variant.name);
            }
        }
    }
}

/// A message as a hostile peer sends it: one of the examples, with `from` replaced in its bytes.
fn forged(name: &str, from: &[u8], to: &[u8]) -> Result<String, Malformed> {
    let line = examples::SERVER.lines().find(|line| line.contains(name)).unwrap();
    let body = &line.split_once(' ').unwrap().0[2..];
    let body = bytes(&body.replacen(&hex::encode(from), &hex::encode(to), 1));
    let message = inbox::<ServerMessage>(&postcard::to_stdvec(&body).unwrap()).pop()?;
    Ok(serde_json::to_string(&message).unwrap())
}

#[test]
fn what_is_read_is_cleaned_or_refused() {
    let cleaned: [(_, &[u8], &[u8], _); 5] = [
        ("Goodbye", b"\x02no", b"\x06\x1b[2Jno", r#""message":"[2Jno""#),
        (r#"{"Joined"#, b"\x01a", b"\x02\x1ba", r#""name":"a""#),
        ("Welcome", b"\x03Art", b"\x03A\nt", r#""title":"A t""#),
        ("Invitation", b"\x08http://h", b"\x0cjavascript:x", r#""web_url":null"#),
        ("Invitation", b"\x08http://h", b"\x0ahttp://a b", r#""web_url":null"#),
    ];
    for (name, from, to, wanted) in cleaned {
        assert!(forged(name, from, to).unwrap().contains(wanted), "{wanted}");
    }
    let refused: [(_, &[u8], &[u8]); 4] = [
        ("Invitation", b"\x01h", b"\x09a; reboot"),
        ("Welcome", b"\x40\x28", b"\xff\x7f\x28"),
        ("Welcome", b"\x02\xff\xff\xff\x05white", b"\x01"),
        (r#"{"Template"#, b"\x01\x02\x01\x01", b"\x01\x02\x02\x01"),
    ];
    for (name, from, to) in refused {
        assert!(forged(name, from, to).is_err(), "{name} with {to:?}");
    }
}

/// A new field of text that is not cleaned fails here. Paths have to stay as they are.
#[test]
fn no_text_in_any_message_from_a_server_can_hold_an_escape() {
    for line in
        examples::SERVER.lines().filter(|line| !line.contains("File") && !line.contains("SetUp"))
    {
        let json = line.split_once(' ').unwrap().1;
        for (end, _) in json.match_indices('"') {
            let hostile = format!("{}\\u001b{}", &json[..end], &json[end..]);
            if let Ok(message) = serde_json::from_str::<ServerMessage>(&hostile) {
                assert!(!format!("{message:?}").contains("\\u{1b}"), "{message:?}");
            }
        }
    }
}

#[test]
fn a_snapshot_from_another_zlib_keeps_its_meaning() {
    // A stored block that holds 0x12 0x30.
    let zlib = bytes("7801 01 0200 fdff 1230 00560043");
    let snapshot = Snapshot { position: 0, size: Size::new(3, 1).unwrap(), depth: 4, zlib };
    assert_eq!(snapshot.unpack(4).unwrap().cells(), [1, 2, 3]);
}

#[test]
fn a_message_from_a_newer_peer_is_skipped() {
    let mut inbox = inbox(&bytes("04 63 010203 02 03 07"));
    assert_eq!(inbox.pop(), Ok(Some(ClientMessage::Unknown)));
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
    assert_eq!(greet(b"TERMPLACE\n\x01\x00"), Err(Malformed::Version(1)));
    let oversize = inbox::<ClientMessage>(&bytes("8120")).pop();
    assert_eq!(oversize, Err(Malformed::Oversize { limit: 4096 }));
    assert!(inbox::<ClientMessage>(&[0]).pop().is_err());
    assert!(inbox::<ServerMessage>(&[0xff; 6]).pop().is_err());
    let endless_list = bytes("0a 06 ffffffffffffffff7f");
    assert!(inbox::<ServerMessage>(&endless_list).pop().is_err());
    let long_list = encode(&ServerMessage::Pixels(vec![Pixel::new(300, 2, 5); 40_000]));
    assert!(matches!(inbox::<ServerMessage>(&long_list).pop(), Err(Malformed::Oversize { .. })));
}

#[test]
fn a_snapshot_must_match_its_size_and_palette() {
    let canvas = Canvas::filled(Size::new(1000, 1000).unwrap(), model::ColorIndex(3));
    let good = Snapshot::pack(&canvas, 0);
    assert!(good.unpack(3).is_err());
    for (width, height, depth) in [(1, 1, 4), (1001, 1000, 4), (1, 1, 3)] {
        let bad = Snapshot { size: Size::new(width, height).unwrap(), depth, ..good.clone() };
        assert!(bad.unpack(16).is_err(), "{width}x{height}");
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
        any::<(String, [u8; 32])>().prop_map(|(name, token)| ClientMessage::Join {
            name,
            token: Token(token),
            arrival: Default::default()
        }),
        any::<(u64, u64, u16, u16, u8)>().prop_map(|(sender, number, x, y, color)| {
            ClientMessage::Request {
                id: RequestId { sender, number },
                round: Some(1),
                request: Request::Place(Pixel::new(x, y, color)),
            }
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
        variant in 0..24_u8,
        noise in vec(prop_oneof![0..4_u8, any::<u8>()], 0..100),
    ) {
        check_noise::<ClientMessage>(variant, &noise);
        check_noise::<ServerMessage>(variant, &noise);
    }

    #[test]
    fn snapshots_round_trip((canvas, colors) in any_canvas()) {
        let unpacked = Snapshot::pack(&canvas, 1).unpack(colors.into());
        prop_assert_eq!(unpacked, Ok(canvas));
    }

    #[test]
    fn a_damaged_snapshot_never_gives_another_picture(
        (canvas, colors) in any_canvas(),
        at in any::<prop::sample::Index>(),
        flip in 1..=255_u8,
    ) {
        let mut packed = Snapshot::pack(&canvas, 1);
        *at.get_mut(&mut packed.zlib) ^= flip;
        if let Ok(unpacked) = packed.unpack(colors.into()) {
            prop_assert_eq!(unpacked, canvas);
        }
    }
}
