//! The page's WebSocket, as the stream of bytes that it carries.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::net::TcpStream;

use tungstenite::client::IntoClientRequest;
use tungstenite::error::ProtocolError;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use super::raw::{PREAMBLE, Raw};

pub type Page = Raw<PageStream>;

pub struct PageStream {
    pub socket: WebSocket<TcpStream>,
    unread: VecDeque<u8>,
}

impl Page {
    /// Exchanges preambles. `None` if the server answers with an HTTP error.
    pub fn open(stream: TcpStream, origin: Option<&str>) -> Option<Self> {
        let url = format!("ws://{}/play", stream.peer_addr().unwrap());
        let mut request = url.into_client_request().unwrap();
        if let Some(origin) = origin {
            request.headers_mut().insert("Origin", origin.parse().unwrap());
        }
        let socket = match tungstenite::client(request, stream) {
            Ok((socket, _)) => socket,
            Err(HandshakeError::Failure(Error::Http(_))) => return None,
            Err(error) => panic!("the server neither took nor refused the socket: {error}"),
        };
        let mut page = Self(BufReader::new(PageStream { socket, unread: VecDeque::new() }));
        page.send(PREAMBLE).unwrap();
        page.read_preamble().unwrap();
        Some(page)
    }
}

fn to_io(error: Error) -> io::Error {
    match error {
        Error::Io(error) => error,
        Error::ConnectionClosed | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => {
            io::ErrorKind::UnexpectedEof.into()
        }
        other => io::Error::other(other),
    }
}

impl Read for PageStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            match self.socket.read().map_err(to_io)? {
                Message::Close(_) => return Ok(0),
                message => self.unread.extend(message.into_data()),
            }
        }
        self.unread.read(buffer)
    }
}

impl Write for PageStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.socket.send(Message::binary(bytes.to_vec())).map_err(to_io).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
