//! Opening an encrypted connection, and saying what is wrong if that fails. It blocks.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use super::address::Address;
use crate::client::session::Disconnect;
use crate::model::{Reason, limits};
use crate::tls::{self, TlsStream};
use crate::wire::{Inbox, Malformed, ServerMessage};

/// Nobody has checked the server's certificate yet.
pub fn dial(address: &Address) -> Result<TlsStream<TcpStream>, Disconnect> {
    let socket = address.connect().map_err(Disconnect::Broken)?;
    let tls = tls::client().map_err(|error| Disconnect::Broken(error.to_string()))?.into();
    let mut stream = TlsStream { socket, tls };
    match shake_hands(&mut stream) {
        Ok(None) => Ok(stream),
        Ok(Some(answer)) => Err(explain(&answer, address)),
        Err(error) => Err(Disconnect::Broken(match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => "the server has gone silent".to_owned(),
            ErrorKind::Other => format!("that is not termplace's encryption: {error}"),
            _ => "the connection was cut".to_owned(),
        })),
    }
}

/// Returns the server's answer if that is in clear.
fn shake_hands(stream: &mut TlsStream<TcpStream>) -> io::Result<Option<Vec<u8>>> {
    let (start, mut answer) = (Instant::now(), vec![0; limits::CLIENT_FRAME_BYTES]);
    stream.socket.set_nodelay(true)?;
    stream.socket.set_read_timeout(Some(limits::SERVER_SILENCE))?;
    // A server that is full has said so and closed already.
    stream.flush().ok();
    if retried(|| stream.socket.peek(&mut answer))? > 0 && !tls::starts_record(answer[0]) {
        let count = stream.socket.read(&mut answer)?;
        return Ok(Some(answer[..count].to_vec()));
    }
    while stream.tls.is_handshaking() {
        match retried(|| stream.receive())? {
            0 => return Err(ErrorKind::UnexpectedEof.into()),
            _ if start.elapsed() > 2 * limits::HANDSHAKE => return Err(ErrorKind::TimedOut.into()),
            _ => {}
        }
    }
    Ok(None)
}

fn retried(mut read: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match read() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}

/// Anybody on the way can forge such an answer, so it can only say why there is no connection.
fn explain(answer: &[u8], address: &Address) -> Disconnect {
    let mut inbox = Inbox::default();
    inbox.push(answer);
    match inbox.pop() {
        Ok(Some(ServerMessage::Goodbye(why)))
            if matches!(why.reason, Reason::Full | Reason::Stopping) =>
        {
            Disconnect::Goodbye(why)
        }
        Err(version @ Malformed::Version(_)) => version.into(),
        _ if answer.starts_with(b"HTTP/") => Disconnect::Broken(format!(
            "that is the port of a web page; if it is termplace's, give it as http://{}",
            address.without_page()
        )),
        _ if answer.starts_with(b"SSH-") => {
            "that is a port for ssh; connect to it with ssh, or give the game's port".into()
        }
        _ => Malformed::NotTermplace.into(),
    }
}
