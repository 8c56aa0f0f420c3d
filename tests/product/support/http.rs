//! Requests to the web gateway. They are HTTP/1.0, so that an answer is never in chunks.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::Value;

use super::{PATIENCE, Server};

pub fn dial(server: &Server) -> TcpStream {
    let stream = TcpStream::connect(format!("127.0.0.1:{}", server.banner["web_port"])).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).map(|()| stream).unwrap()
}

pub struct Answer {
    pub status: u16,
    head: String,
    pub body: BufReader<TcpStream>,
}

/// `line` is a method and a path.
pub fn send(server: &Server, line: &str, headers: &[&str], body: &str) -> Answer {
    let host =
        if headers.iter().any(|it| it.starts_with("Host:")) { "" } else { "Host: localhost\r\n" };
    let headers = String::from_iter(headers.iter().map(|header| format!("{header}\r\n")));
    let (mut stream, length) = (dial(server), body.len());
    let request =
        format!("{line} HTTP/1.0\r\n{host}Content-Length: {length}\r\n{headers}\r\n{body}");
    stream.write_all(request.as_bytes()).unwrap();
    let (mut body, mut head) = (BufReader::new(stream), String::new());
    while body.read_line(&mut head).unwrap() > 2 {}
    Answer { status: head[9..12].parse().unwrap(), head, body }
}

pub fn get(server: &Server, path: &str) -> Answer {
    send(server, &format!("GET {path}"), &[], "")
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn bytes(mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.body.read_to_end(&mut bytes).map(|_| bytes).unwrap()
    }

    pub fn text(self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    #[track_caller]
    pub fn json(self, status: u16) -> Value {
        let (got, text) = (self.status, self.text());
        assert_eq!(got, status, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    #[track_caller]
    pub fn fails(self, status: u16, code: &str, advice: &str) -> Value {
        let error = self.json(status);
        let message = error["message"].as_str().unwrap();
        assert!(error["error"] == code && message.contains(advice), "{error}");
        error
    }
}

/// The header that makes a request that of the player in an answer.
pub fn bearer(player: &Value) -> String {
    format!("Authorization: Bearer {}", player["token"].as_str().unwrap())
}
