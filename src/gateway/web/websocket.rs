//! A server's WebSocket as a plain stream of bytes, which are the payloads of its binary messages.
//!
//! tungstenite's own socket keeps a buffer as large as its largest write. This one keeps none, so a
//! page costs little more than any other connection.

use std::io::{self, Cursor, ErrorKind, IoSlice, Read, Write};

use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};

/// A browser hands over only whole messages, so on a slow link a long one would look like silence.
const MESSAGE_BYTES: usize = 16 << 10;
const CONTROL_BYTES: u64 = 125;
/// Frames with no data pass the server's rate limit, so only this many may come between two writes.
const EMPTY_FRAMES: u8 = 16;

pub struct WebSocket<S> {
    pub socket: S,
    incoming: Incoming,
    /// What has to be written before any more payload.
    unsent_header: Vec<u8>,
    /// How much payload the last header has promised that is not written yet.
    unsent_payload: usize,
}

#[derive(Default)]
struct Incoming {
    /// What has come of the next frame's header.
    header: Vec<u8>,
    frame: Option<Frame>,
    /// The payload of the last ping, until it is answered.
    ping: Option<Vec<u8>>,
    empty_frames: u8,
    is_closed: bool,
}

struct Frame {
    opcode: OpCode,
    /// Turned so that its first byte is for the payload's next.
    mask: [u8; 4],
    bytes_left: u64,
}

impl<S> WebSocket<S> {
    pub fn new(socket: S) -> Self {
        Self { socket, incoming: Incoming::default(), unsent_header: Vec::new(), unsent_payload: 0 }
    }
}

impl<S: Read> Read for WebSocket<S> {
    /// It reads the socket once, and is `Interrupted` if that brings no payload.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = if self.incoming.is_closed { 0 } else { self.socket.read(buffer)? };
        let mut payload_bytes = 0;
        for index in 0..count {
            if let Some(byte) = self.incoming.handle_byte(buffer[index])? {
                buffer[payload_bytes] = byte;
                payload_bytes += 1;
            }
        }
        if count > 0 && payload_bytes == 0 {
            Err(ErrorKind::Interrupted.into())
        } else {
            Ok(payload_bytes)
        }
    }
}

impl Incoming {
    /// Returns the byte unmasked, if it is part of a binary message.
    fn handle_byte(&mut self, byte: u8) -> io::Result<Option<u8>> {
        let Some(frame) = &mut self.frame else {
            return self.handle_header_byte(byte).map(|()| None);
        };
        let (opcode, byte) = (frame.opcode, byte ^ frame.mask[0]);
        frame.mask.rotate_left(1);
        frame.bytes_left -= 1;
        self.frame.take_if(|frame| frame.bytes_left == 0);
        if opcode == OpCode::Control(Control::Ping) {
            self.ping.get_or_insert_default().push(byte);
        }
        Ok((matches!(opcode, OpCode::Data(_)) && !self.is_closed).then_some(byte))
    }

    fn handle_header_byte(&mut self, byte: u8) -> io::Result<()> {
        self.header.push(byte);
        let parsed =
            FrameHeader::parse(&mut Cursor::new(&self.header)).map_err(io::Error::other)?;
        let Some((FrameHeader { opcode, mask, .. }, length)) = parsed else { return Ok(()) };
        self.header.clear();
        let is_control = matches!(opcode, OpCode::Control(_));
        self.empty_frames += u8::from(is_control || length == 0);
        let mask = mask.ok_or(ErrorKind::InvalidData)?;
        if opcode == OpCode::Data(Data::Text)
            || is_control && length > CONTROL_BYTES
            || self.empty_frames > EMPTY_FRAMES
        {
            return Err(ErrorKind::InvalidData.into());
        }
        match opcode {
            OpCode::Control(Control::Close) => self.is_closed = true,
            OpCode::Control(Control::Ping) => self.ping = Some(Vec::new()),
            _ => {}
        }
        self.frame = (length > 0).then_some(Frame { opcode, mask, bytes_left: length });
        Ok(())
    }

    /// The payload of a ping that has come whole.
    fn take_ping(&mut self) -> Option<Vec<u8>> {
        let is_arriving = |frame: &Frame| frame.opcode == OpCode::Control(Control::Ping);
        self.ping.take_if(|_| !self.frame.as_ref().is_some_and(is_arriving))
    }
}

impl<S: Write> WebSocket<S> {
    /// Makes one write, and returns how many of `bytes` it took.
    fn write_part(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsent_payload == 0 {
            self.incoming.empty_frames = 0;
            if let Some(ping) = self.incoming.take_ping() {
                self.queue_header(OpCode::Control(Control::Pong), ping.len())?;
                self.unsent_header.extend(ping);
            }
            self.unsent_payload = bytes.len().min(MESSAGE_BYTES);
            self.queue_header(OpCode::Data(Data::Binary), self.unsent_payload)?;
        }
        let payload = &bytes[..bytes.len().min(self.unsent_payload)];
        let written = self.socket.write(&[&self.unsent_header, payload].concat())?;
        if written == 0 {
            return Err(ErrorKind::WriteZero.into());
        }
        let of_payload =
            written - self.unsent_header.drain(..written.min(self.unsent_header.len())).len();
        self.unsent_payload -= of_payload;
        Ok(of_payload)
    }

    fn queue_header(&mut self, opcode: OpCode, length: usize) -> io::Result<()> {
        let header = FrameHeader { opcode, ..FrameHeader::default() };
        header.format(length as u64, &mut self.unsent_header).map_err(io::Error::other)
    }
}

/// Bytes that were not taken have to be given again, since a header may have promised them.
impl<S: Write> Write for WebSocket<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut taken = 0;
        while taken < bytes.len() {
            match self.write_part(&bytes[taken..]) {
                Ok(count) => taken += count,
                Err(error) if taken == 0 => return Err(error),
                Err(_) => break,
            }
        }
        Ok(taken)
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.write(&Vec::from_iter(slices.iter().map(|slice| &**slice)).concat())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use tungstenite::Message;
    use tungstenite::protocol::{Role, WebSocketContext};

    use super::*;

    /// What is written to it can be read back, a few bytes at a time, and now and then it blocks.
    struct Choppy(VecDeque<u8>, fastrand::Rng);

    impl Choppy {
        fn new(seed: u64) -> Self {
            Self(VecDeque::new(), fastrand::Rng::with_seed(seed))
        }

        fn chop(&mut self, length: usize) -> io::Result<usize> {
            let most = 1 << self.1.u8(..16);
            match self.1.usize(..=most).min(length) {
                0 => Err(ErrorKind::WouldBlock.into()),
                count => Ok(count),
            }
        }
    }

    impl Read for Choppy {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let count = self.chop(buffer.len().min(self.0.len()))?;
            self.0.read(&mut buffer[..count])
        }
    }

    impl Write for Choppy {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let count = self.chop(bytes.len())?;
            self.0.write(&bytes[..count])
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    fn sent_by_client(messages: Vec<Message>) -> VecDeque<u8> {
        let (mut client, mut bytes) = (WebSocketContext::new(Role::Client, None), VecDeque::new());
        for message in messages {
            client.write(&mut bytes, message).unwrap();
            client.flush(&mut bytes).unwrap();
        }
        bytes
    }

    /// Reads until the socket is empty.
    fn read_all(server: &mut WebSocket<Choppy>) -> io::Result<Vec<u8>> {
        let (mut all, mut buffer) = (Vec::new(), [0; 999]);
        while !server.socket.0.is_empty() && !server.incoming.is_closed {
            match server.read(&mut buffer) {
                Ok(count) => all.extend(&buffer[..count]),
                Err(it) if matches!(it.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(all)
    }

    #[test]
    fn bytes_pass_both_ways_however_the_socket_cuts_them() {
        for seed in 0..30 {
            let mut server = WebSocket::new(Choppy::new(seed));
            let bytes = Vec::from_iter((0..70_000).map(|_| server.socket.1.u8(..)));
            let part = |range: std::ops::Range<usize>| Message::binary(bytes[range].to_vec());
            let ping = Message::Ping("hello".into());
            server.socket.0 =
                sent_by_client(vec![part(0..5), ping, part(5..5), part(5..300), part(300..70_000)]);
            assert!(read_all(&mut server).unwrap() == bytes, "seed {seed}");

            let mut unsent = &bytes[..];
            while !unsent.is_empty() {
                unsent = &unsent[server.write(unsent).unwrap_or(0)..];
            }
            let mut client = WebSocketContext::new(Role::Client, None);
            let mut wire = Cursor::new(Vec::from(server.socket.0));
            let heard = Vec::from_iter(std::iter::from_fn(|| client.read(&mut wire).ok()));
            assert_eq!(heard[0], Message::Pong("hello".into()));
            assert!(heard.iter().all(|message| message.len() <= MESSAGE_BYTES));
            assert!(
                heard.into_iter().skip(1).flat_map(Message::into_data).eq(bytes),
                "seed {seed}"
            );
        }
    }

    #[test]
    fn a_close_ends_the_stream_and_other_frames_are_errors() {
        let mut server = WebSocket::new(Choppy::new(0));
        server.socket.0 = sent_by_client(vec![Message::binary("last"), Message::Close(None)]);
        assert_eq!(read_all(&mut server).unwrap(), b"last");
        assert_eq!(server.read(&mut [0]).unwrap(), 0);

        let offences = [
            sent_by_client(vec![Message::text("{}")]),
            sent_by_client(vec![Message::Ping("".into()); 17]),
            sent_by_client(vec![Message::binary(""); 17]),
            sent_by_client(vec![Message::Ping(vec![0; 126].into())]),
            [0x82, 1, 7].into(),
            [0x83, 0x80, 0, 0, 0, 0].into(),
        ];
        for offence in offences {
            let mut server = WebSocket::new(Choppy(offence.clone(), fastrand::Rng::with_seed(0)));
            assert!(read_all(&mut server).is_err(), "{offence:?}");
        }
    }
}
