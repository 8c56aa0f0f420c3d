//! The floor: a mio broadcaster with no rules, no disk, no framing and no heartbeats.
//!
//! A peer's first byte says whether it watches or places. A watcher gets a made-up snapshot, and
//! then every byte that has ever been placed.

use std::io::{ErrorKind, Read, Write};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use mio::net::{TcpListener, TcpStream};
use mio::{Events, Interest, Poll, Token};

use crate::Result;

const LISTENER: Token = Token(usize::MAX);
/// Reading again in the middle of a sweep halves the latency.
const WRITES_PER_READ: usize = 64;

struct Peer {
    socket: TcpStream,
    is_greeted: bool,
    /// How much of the stream a watcher has been sent.
    offset: Option<usize>,
    is_blocked: bool,
}

pub fn serve(port: u16, tick_ms: u64, snapshot_bytes: usize) -> Result<()> {
    let (mut poll, mut events, mut buffer) =
        (Poll::new()?, Events::with_capacity(1024), vec![0; 64 << 10]);
    let mut listener = TcpListener::bind(SocketAddr::from(([127, 0, 0, 1], port)))?;
    socket2::SockRef::from(&listener).listen(8192)?;
    poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;
    let mut stream = postcard::to_stdvec(&vec![0_u8; snapshot_bytes])?;
    let (mut peers, mut cursor, mut is_behind, mut next_sweep) =
        (Vec::<Peer>::new(), 0, false, Instant::now());
    loop {
        let rest = is_behind.then(|| next_sweep.saturating_duration_since(Instant::now()));
        poll.poll(&mut events, if cursor > 0 { Some(Duration::ZERO) } else { rest })?;
        for event in &events {
            let Some(peer) = peers.get_mut(event.token().0) else {
                while let Ok((mut socket, _)) = listener.accept() {
                    socket.set_nodelay(true)?;
                    poll.registry().register(
                        &mut socket,
                        Token(peers.len()),
                        Interest::READABLE | Interest::WRITABLE,
                    )?;
                    peers.push(Peer { socket, is_greeted: false, offset: None, is_blocked: false });
                }
                continue;
            };
            peer.is_blocked = false;
            is_behind |= event.is_readable() && peer.read(&mut buffer, &mut stream);
            peer.write(&stream);
        }
        if cursor == 0 {
            if !is_behind || Instant::now() < next_sweep {
                continue;
            }
            (is_behind, next_sweep) = (false, Instant::now() + Duration::from_millis(tick_ms));
        }
        let end = peers.len().min(cursor + WRITES_PER_READ);
        peers[cursor..end].iter_mut().for_each(|peer| peer.write(&stream));
        cursor = if end == peers.len() { 0 } else { end };
    }
}

impl Peer {
    /// Returns whether it placed anything.
    fn read(&mut self, buffer: &mut [u8], stream: &mut Vec<u8>) -> bool {
        let before = stream.len();
        while let Ok(count @ 1..) = self.socket.read(buffer) {
            match std::mem::replace(&mut self.is_greeted, true) {
                true => stream.extend(&buffer[..count]),
                false if buffer[0] == b'W' => self.offset = Some(0),
                false => _ = self.socket.write(&[0]),
            }
            if count < buffer.len() {
                break;
            }
        }
        stream.len() > before
    }

    fn write(&mut self, stream: &[u8]) {
        let Some(offset) = self.offset.filter(|&offset| offset < stream.len() && !self.is_blocked)
        else {
            return;
        };
        self.offset = match self.socket.write(&stream[offset..]) {
            Ok(count) => Some(offset + count),
            Err(error) => (error.kind() == ErrorKind::WouldBlock).then_some(offset),
        };
        self.is_blocked = self.offset != Some(stream.len());
    }
}
