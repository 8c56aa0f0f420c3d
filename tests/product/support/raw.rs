//! A client written from docs/reference/protocol.md alone, which can also misbehave.

use std::io::{self, BufReader, Read, Write};
use std::net::TcpStream;

use rustls::{ClientConnection, StreamOwned};

use super::{PATIENCE, assert_is_close};

pub const PREAMBLE: &[u8] = b"TERMPLACE\n\x02\x00";
pub const FOLLOW: &[u8] = &[2, 1, 0];

pub const GOODBYE: u8 = 0;
pub const WELCOME: u8 = 1;
pub const PING: u8 = 2;
pub const SNAPSHOT: u8 = 3;
pub const ANSWER: u8 = 7;
pub const TEMPLATE: u8 = 12;
pub const PLAYER: u8 = 13;

pub fn frame(fields: impl serde::Serialize) -> Vec<u8> {
    postcard::to_stdvec(&postcard::to_stdvec(&fields).unwrap()).unwrap()
}

pub fn join(name: &str, secret: u32) -> Vec<u8> {
    frame((0_u8, name, [secret.to_le_bytes(); 8], 0_u8))
}

pub fn place(number: u64, x: u16, y: u16, color: u8) -> Vec<u8> {
    frame((2_u8, 1_u64, number, None::<u32>, 0_u8, x, y, color))
}

pub type Encrypted = StreamOwned<ClientConnection, TcpStream>;

pub struct Raw<S = Encrypted>(pub BufReader<S>);

impl Raw<TcpStream> {
    /// Connects, and says nothing.
    pub fn in_clear(address: &str) -> io::Result<Self> {
        let stream = TcpStream::connect(address)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_nodelay(true)?;
        Ok(Self(BufReader::new(stream)))
    }
}

impl Raw {
    /// The handshake comes with the first bytes that are sent.
    pub fn dial(address: &str) -> io::Result<Self> {
        let (socket, tls) =
            (Raw::in_clear(address)?.0.into_inner(), termplace::internal::tls_client());
        Ok(Self(BufReader::new(StreamOwned::new(tls.unwrap(), socket))))
    }

    /// Exchanges preambles.
    pub fn greet(address: &str) -> io::Result<Self> {
        let mut raw = Self::dial(address)?;
        raw.send(PREAMBLE)?;
        raw.read_preamble().map(|()| raw)
    }

    pub fn player(address: &str, name: &str, secret: u32) -> io::Result<Self> {
        let mut raw = Self::greet(address)?;
        raw.send(&join(name, secret))?;
        assert_eq!(raw.until(PLAYER)?[0], 0, "the join was refused");
        Ok(raw)
    }
}

impl<S: Read + Write> Raw<S> {
    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.get_mut().write_all(bytes).and_then(|()| self.0.get_mut().flush())
    }

    pub fn read_preamble(&mut self) -> io::Result<()> {
        let mut preamble = [0; PREAMBLE.len()];
        self.0.read_exact(&mut preamble)?;
        assert_eq!(preamble, PREAMBLE);
        Ok(())
    }

    /// The next message's variant, and the rest of its bytes. Pings are answered.
    pub fn next(&mut self) -> io::Result<(u8, Vec<u8>)> {
        let mut length = 0;
        for (shift, byte) in (0..).step_by(7).zip(self.0.by_ref().bytes()) {
            let byte = byte?;
            length |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        let mut body = vec![0; length.max(1)];
        self.0.read_exact(&mut body)?;
        if body[0] == PING {
            self.send(&[&[body.len() as u8, 3], &body[1..]].concat())?;
        }
        Ok((body.remove(0), body))
    }

    pub fn until(&mut self, variant: u8) -> io::Result<Vec<u8>> {
        loop {
            if let (found, body) = self.next()?
                && found == variant
            {
                return Ok(body);
            }
        }
    }

    /// Reads the goodbye's message, and sees the connection close.
    pub fn goodbye(mut self) -> String {
        let (_code, message): (u16, String) =
            postcard::from_bytes(&self.until(GOODBYE).unwrap()).unwrap();
        self.expect_close();
        message
    }

    /// Sees the connection close, with nothing more sent on it.
    #[track_caller]
    pub fn expect_close(mut self) {
        assert_is_close(&self.next().expect_err("a message came in place of the close"));
    }
}
