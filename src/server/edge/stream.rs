//! A connection's bytes, whether they come by a socket or by a guest's pipe.

use std::io::{Read, Write};

use mio::net::TcpStream;

/// It never blocks. A read is `Interrupted` if it has made progress and has no bytes for the caller. A read or
/// a write may leave output of the stream's own behind, and `flush` would block until that is out.
pub trait Stream: Read + Write + Send {
    /// A pipe has none, and wakes the loop by itself.
    fn socket(&mut self) -> Option<&mut TcpStream>;

    /// Whether a read may take long, for its cryptography.
    fn is_handshaking(&self) -> bool {
        false
    }

    /// Makes one attempt to tell the peer that nothing more comes.
    fn close(&mut self) {}
}
