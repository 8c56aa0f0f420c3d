//! What a real room brings: a closed lid, a crowd, a flood, and answers that race their pixels.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};

use rustix::process::Signal;
use socket2::{Domain, Socket, Type};

use crate::ssh::{guest, port};
use crate::support::guest::Trusting;
use crate::support::http::get;
use crate::support::page::Page;
use crate::support::raw::{self, Raw};
use crate::support::{BINARY, Home, PATIENCE, Process, Server, eventually};
use crate::web::site;

fn dial_from(source: Ipv4Addr, server: &Server) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from((source, 0)).into()).unwrap();
    socket.connect(&site(server).parse::<SocketAddr>().unwrap().into()).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.into()
}

fn loopback(number: u32) -> Ipv4Addr {
    Ipv4Addr::from_bits(Ipv4Addr::new(127, 1, 0, 1).to_bits() + number)
}

#[test]
fn scripts_say_that_a_stopped_server_is_silent_and_guests_outlast_it() {
    let home = Home::new();
    let server = home.serve("--memory --ssh-port 0");
    let ana = guest(&server, "ana", 1);
    ana.expect("ready");
    let mut watch = home.command(&format!("watch --server {}", server.address));
    watch.stdout(File::create(home.path("out")).unwrap());
    let _watch = Process(watch.stderr(File::create(home.path("err")).unwrap()).spawn().unwrap());
    eventually(|| {
        let status = home.ask(&server, "status --json").json();
        (status["watchers"] == 1).then_some(()).ok_or(status.to_string())
    });

    server.process.signal(Signal::STOP);
    // This takes as long as a client waits for a silent server.
    let status = home.ask(&server, "status");
    server.process.signal(Signal::CONT);

    let about = format!("termplace: the server at {}", server.address);
    let waiting = format!("{about} is not answering; still waiting\n");
    assert!(status.code == 1 && status.stdout.is_empty(), "{status:?}");
    assert!(status.stderr.starts_with(&waiting), "{status:?}");
    ana.send("\r\r");
    ana.expect("is red, by ana");
    let expected = [format!("{waiting}{about} is back\n"), "32 20 red\n".to_owned()];
    eventually(|| {
        let printed = ["err", "out"].map(|name| fs::read_to_string(home.path(name)).unwrap());
        (printed == expected).then_some(()).ok_or(format!("{printed:?}"))
    });
}

#[test]
fn seven_hundred_browsers_all_get_in() {
    rlimit::increase_nofile_limit(1 << 16).unwrap();
    // With 1,024 descriptors there is room for the WebSockets only if idle connections give way.
    for (setup, addresses) in [("true", 700), ("true", 1), ("ulimit -n 1024", 700)] {
        let home = Home::new();
        let flags = "--memory --json --bind 127.0.0.1 --port 0 --players-per-address 700";
        let script = format!("{setup} && exec \"$0\" serve {flags}");
        let server = Server::start(home.program("sh", ["-c", &script, BINARY]));
        let source = |browser| loopback(browser % addresses);
        let kept_alive = Vec::from_iter((0..700 * 6).map(|index| {
            let mut stream = dial_from(source(index / 6), &server);
            stream.write_all(b"GET /port HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
            stream
        }));
        for stream in &kept_alive {
            let status = BufReader::new(stream).lines().next().unwrap().unwrap();
            assert_eq!(status, "HTTP/1.1 200 OK");
        }
        let mut pages = Vec::from_iter((0..700).map(|browser| {
            let mut page = Page::open(dial_from(source(browser), &server), None).unwrap();
            page.send(&raw::join(&format!("p{browser}"), browser)).unwrap();
            page
        }));
        for page in &mut pages {
            assert_eq!(page.until(raw::PLAYER).unwrap()[0], 0);
        }
        assert_eq!(home.ask(&server, "status --json").json()["online"], 700);
        assert!(!server.log().contains("turned away"), "{}", server.log());
    }
}

#[test]
fn a_gateways_limit_is_named_to_the_guest_and_in_the_log() {
    let home = Home::new();
    let server = home.serve("--memory --ssh-port 0 --players-per-address 1");
    let dial_ssh = || {
        let mut stream = BufReader::new(TcpStream::connect(("127.0.0.1", port(&server))).unwrap());
        stream.get_mut().write_all(b"SSH-2.0-test\r\n").unwrap();
        stream.read_line(&mut String::new()).unwrap();
        stream
    };
    let _logins = [(); 8].map(|()| dial_ssh());
    let why = "127.0.0.1 has its limit of 8 connections; \
        the host can raise it with `termplace admin players-per-address N`";
    let (answer, mut packet) = (get(&server, "/"), Vec::new());
    dial_ssh().read_to_end(&mut packet).unwrap();
    assert!(answer.status == 503 && packet.len() % 8 == 0);
    for (bytes, way) in [(answer.bytes(), "browser"), (packet, "ssh")] {
        assert!(String::from_utf8_lossy(&bytes).contains(why));
        server.expect_log(&format!("turned away 127.0.0.1 by {way}, who was told: {why}"));
    }
    home.ask(&server, "admin players-per-address 2").ok();
    assert_eq!(get(&server, "/").status, 200);
}

#[test]
fn a_loop_of_joins_is_summarised_and_counted_to_the_end() {
    let home = Home::new();
    let mut server = home.serve("--memory");
    for secret in 0..500 {
        Raw::player(&server.address, &format!("eve{secret}"), secret).unwrap();
    }
    home.ask(&server, "admin doors closed").ok();
    let late = home.ask(&server, "put 0 0 red --name late");
    server.process.signal(Signal::TERM);
    assert_eq!(server.process.exit_code(), Some(0));
    let (log, code) = (server.log(), late.stderr.split_whitespace().last().unwrap());
    let joins = log.lines().filter(|line| line.contains(" eve"));
    let count = |line: &str| line.split(' ').nth(1).unwrap().parse().unwrap_or(1);
    assert_eq!(joins.map(count).sum::<u32>(), 2 * 500, "{log}");
    assert!(log.lines().count() < 150 && log.contains(&format!("the code {code}")), "{log}");
}

#[tokio::test]
async fn a_password_and_a_flood_of_requests_before_the_shell_get_in() {
    let home = Home::new();
    let server = home.serve("--memory --ssh-port 0");
    let login = async {
        let address = ("127.0.0.1", port(&server));
        let mut client = russh::client::connect(Default::default(), address, Trusting).await?;
        assert!(client.authenticate_password("ben", "anything").await?.success());
        let mut channel = client.channel_open_session().await?;
        channel.request_pty(false, "xterm", 80, 24, 0, 0, &[]).await?;
        for number in 0..500 {
            channel.set_env(false, format!("LC_{number}"), "x").await?;
            channel.window_change(80, 24, 0, 0).await?;
            channel.signal(russh::Sig::INT).await?;
            channel.data_bytes("d").await?;
        }
        channel.request_shell(false).await?;
        let mut shown = String::new();
        while !shown.contains("ready") {
            if let russh::ChannelMsg::Data { data } = channel.wait().await.unwrap() {
                shown += &String::from_utf8_lossy(&data);
            }
        }
        Ok::<_, russh::Error>(())
    };
    tokio::time::timeout(PATIENCE, login).await.unwrap().unwrap();
    server.expect_log("ben joined");
}

#[test]
fn a_guests_answer_never_overtakes_its_pixel() {
    let home = Home::new();
    let server = home.serve("--memory --ssh-port 0 --cooldown 0");
    // With this many guests the mirror pauses after each pixel, and so lags behind the next one.
    let crowd = Vec::from_iter((10..50).map(|key| guest(&server, "ben", key)));
    crowd.iter().for_each(|guest| guest.expect("ready"));
    let ana = guest(&server, "ana", 1);
    let mut stranger = Raw::player(&server.address, "eve", 2).unwrap();
    let mut number = 0;
    let mut make_mirror_pause = || {
        number += 1;
        stranger.send(&raw::place(number, number as u16, 0, 5)).unwrap();
        stranger.until(raw::ANSWER).unwrap();
    };
    ana.expect("ready");
    for x in 1..=8 {
        ana.send(&format!("g{x},5\r"));
        ana.expect(&format!("{x},5 is white"));
        make_mirror_pause();
        ana.send("\r\r");
        ana.expect(&format!("Placed red at {x},5"));
        let shown = ana.shown();
        assert!(shown.contains(&format!("{x},5 is red")), "{shown}");
    }
}
