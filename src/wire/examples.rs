//! An example of every message with its bytes, and the layout of all types as serde sees it.

use serde_reflection::{Registry, Samples, Tracer, TracerConfig};

use super::frame::Message;
use super::{ClientMessage, ServerMessage};

/// Each line has a frame in hex, and its message as JSON.
pub const CLIENT: &str = include_str!("../../tests/fixtures/protocol/client.txt");
pub const SERVER: &str = include_str!("../../tests/fixtures/protocol/server.txt");

pub fn read<M: Message>(lines: &str) -> impl Iterator<Item = (&str, M)> {
    lines.lines().map(|line| {
        let (frame, json) = line.split_once(' ').expect(line);
        (frame, serde_json::from_str(json).expect(line))
    })
}

/// The types as far as the examples show them.
pub fn registry() -> Registry {
    trace().0.registry().expect("some field is empty in every example")
}

pub fn trace() -> (Tracer, Samples) {
    let mut tracer = Tracer::new(TracerConfig::default().record_samples_for_structs(true));
    let mut samples = Samples::new();
    for (_, message) in read::<ClientMessage>(CLIENT) {
        tracer.trace_value(&mut samples, &message).unwrap();
    }
    for (_, message) in read::<ServerMessage>(SERVER) {
        tracer.trace_value(&mut samples, &message).unwrap();
    }
    (tracer, samples)
}
