//! An encrypted socket for a loop that must not wait.
//!
//! rustls's own stream reads when it is told to write, and goes on reading for as long as a peer sends
//! records with nothing in them.

use std::io::{self, ErrorKind, IoSlice, Read, Write};

use rustls::Connection;

/// The most that one record holds, and so the most that waits here for a full socket.
const RECORD_BYTES: usize = 16 << 10;

/// Whether a peer's first byte is that of a handshake or of an alert.
pub fn starts_record(first_byte: u8) -> bool {
    matches!(first_byte, 21 | 22)
}

/// It may hold up to one record that the socket has had no room for.
pub struct TlsStream<S> {
    /// It carries the ciphertext.
    pub socket: S,
    /// Either side's.
    pub tls: Connection,
}

impl<S: Read> TlsStream<S> {
    /// Reads the socket once, and returns how many bytes came.
    pub fn receive(&mut self) -> io::Result<usize> {
        let count = self.tls.read_tls(&mut self.socket)?;
        self.tls.process_new_packets().map_err(io::Error::other)?;
        Ok(count)
    }
}

/// A read is `Interrupted` if the socket had bytes, and none of them is for the caller yet.
impl<S: Read> Read for TlsStream<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.tls.reader().read(buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => self.receive()?,
            decrypted => return decrypted,
        };
        self.tls.reader().read(buffer).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => ErrorKind::Interrupted.into(),
            _ => error,
        })
    }
}

/// What a write has taken may still wait for room in the socket. Until it is out, `flush` would block.
impl<S: Write> Write for TlsStream<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        let mut taken = 0;
        for record in bytes.chunks(RECORD_BYTES) {
            self.tls.writer().write_all(record)?;
            taken += record.len();
            if self.flush().is_err() {
                break;
            }
        }
        Ok(taken)
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.write(&Vec::from_iter(slices.iter().map(|slice| &**slice)).concat())
    }

    fn flush(&mut self) -> io::Result<()> {
        while self.tls.wants_write() {
            match self.tls.write_tls(&mut Records(&mut self.socket)) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Writes a single record plainly, which costs the kernel less than rustls's vectored write.
struct Records<'a, S>(&'a mut S);

impl<S: Write> Write for Records<'_, S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn write_vectored(&mut self, records: &[IoSlice<'_>]) -> io::Result<usize> {
        if let [only] = records { self.0.write(only) } else { self.0.write_vectored(records) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;
    use crate::tls;

    /// It takes `room` more bytes, and then blocks.
    #[derive(Default)]
    struct Socket {
        incoming: VecDeque<u8>,
        outgoing: Vec<u8>,
        room: usize,
    }

    impl Read for Socket {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if self.incoming.is_empty() {
                Err(ErrorKind::WouldBlock.into())
            } else {
                self.incoming.read(buffer)
            }
        }
    }

    impl Write for Socket {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let count = bytes.len().min(self.room);
            self.room -= count;
            if count == 0 {
                Err(ErrorKind::WouldBlock.into())
            } else {
                self.outgoing.write(&bytes[..count])
            }
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    /// Lets `room` bytes pass, and returns what can be read of them.
    fn pass(from: &mut TlsStream<Socket>, to: &mut TlsStream<Socket>, room: usize) -> Vec<u8> {
        from.socket.room = room;
        from.flush().ok();
        to.socket.incoming.extend(from.socket.outgoing.drain(..));
        let mut read = Vec::new();
        assert_eq!(to.read_to_end(&mut read).unwrap_err().kind(), ErrorKind::WouldBlock);
        read
    }

    #[test]
    fn a_full_socket_leaves_one_record_behind_and_a_flush_says_so() {
        let config = tls::server_config(tls::generate_key().unwrap()).unwrap();
        let ends =
            [tls::client().unwrap().into(), rustls::ServerConnection::new(config).unwrap().into()];
        let [client, server] = &mut ends.map(|tls| TlsStream { socket: Socket::default(), tls });
        for _ in 0..2 {
            pass(client, server, usize::MAX);
            pass(server, client, usize::MAX);
        }
        let bytes = Vec::from_iter((0..50_000).map(|index| index as u8));
        server.socket.room = 20_000;
        assert_eq!(server.write(&bytes).unwrap(), 2 * RECORD_BYTES);
        assert_eq!(server.write(&bytes).unwrap_err().kind(), ErrorKind::WouldBlock);
        assert_eq!(pass(server, client, 0), bytes[..RECORD_BYTES]);
        assert_eq!(server.flush().unwrap_err().kind(), ErrorKind::WouldBlock);
        assert_eq!(pass(server, client, usize::MAX), bytes[RECORD_BYTES..2 * RECORD_BYTES]);
    }
}
