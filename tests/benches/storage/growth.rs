//! A term's use: many players, and many rounds with new players in each.

use std::io::{self, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustls::{ClientConnection, StreamOwned};

use crate::binary::{serve, termplace};

const PLAYERS: u32 = 20_000;
const ROUNDS: u32 = 500;
const CLASS: u32 = 30;
const PIXELS_EACH: u32 = 20;

/// The numbers of the server's messages.
const ANSWER: u8 = 7;
const REPLY: u8 = 8;

pub fn measure(folder: &Path) -> io::Result<()> {
    many_players(&Served::start(&folder.join("players"))?)?;
    many_rounds(&Served::start(&folder.join("rounds"))?)
}

fn many_players(served: &Served) -> io::Result<()> {
    (0..PLAYERS).try_for_each(|number| Guest::play(&served.address, number, 1).map(drop))?;
    let file = format!("standings --file {}", served.canvas.display());
    let (asked, read) = (median(|| served.run("standings"))?, median(|| served.run(&file))?);
    let fetched = median(|| served.fetch("/api/standings"))?;
    println!(
        "\n{PLAYERS} players: `standings` takes {asked:.0?} from the server and {read:.0?} from the file, and calls to the API in a row {fetched:.0?} each"
    );
    Ok(())
}

fn many_rounds(served: &Served) -> io::Result<()> {
    println!(
        "\nRounds of {CLASS} new players in 4 teams, who place {PIXELS_EACH} pixels each; one of them is rolled back"
    );
    (0..4).try_for_each(|team| served.run(&format!("admin team add t{team}")))?;
    for round in 1..=ROUNDS {
        let first = round * CLASS;
        (first..first + CLASS)
            .try_for_each(|number| Guest::play(&served.address, number, PIXELS_EACH).map(drop))?;
        served.run(&format!("admin rollback p{first}"))?;
        if round == 1 || round == ROUNDS {
            let (mut watcher, mut times) = (Guest::play(&served.address, first, 0)?, Vec::new());
            for _ in 0..5 {
                // The server answers from memory for 400 ms.
                std::thread::sleep(Duration::from_millis(450));
                times.push(time(|| {
                    watcher.send((4_u8, 0_u32, 1_u8)).and_then(|()| watcher.until(REPLY))
                })?);
            }
            times.sort();
            println!("    a refresh of the panel in round {round}: {:.2?}", times[2]);
        }
        served.run("admin new-round")?;
    }
    let timelapse =
        |flag| median(|| served.run(&format!("timelapse {}.gif {flag}", served.canvas.display())));
    println!(
        "    `timelapse` takes {:.2?}, and with --clean {:.2?}",
        timelapse("")?,
        timelapse("--clean")?
    );
    let db = rusqlite::Connection::open(&served.canvas).map_err(io::Error::other)?;
    let rows: u32 = db
        .query_row("SELECT count(*) FROM result_players", [], |row| row.get(0))
        .map_err(io::Error::other)?;
    println!("    the results have {rows} rows");
    Ok(())
}

struct Served {
    server: Child,
    address: String,
    canvas: std::path::PathBuf,
}

impl Served {
    fn start(canvas: &Path) -> io::Result<Self> {
        let (server, address) = serve(canvas, "--size 200x120 --cooldown 0")?;
        Ok(Self { server, address, canvas: canvas.to_owned() })
    }

    fn run(&self, line: &str) -> io::Result<()> {
        let mut command = termplace(&self.canvas, &format!("{line} --server {}", self.address));
        let output = command.stderr(Stdio::piped()).output()?;
        output
            .status
            .success()
            .then_some(())
            .ok_or_else(|| io::Error::other(format!("{line}: {output:?}")))
    }

    fn fetch(&self, path: &str) -> io::Result<()> {
        let game: std::net::SocketAddr = self.address.parse().map_err(io::Error::other)?;
        let mut stream = TcpStream::connect((game.ip(), game.port() + 1))?;
        stream.write_all(format!("GET {path} HTTP/1.0\r\nHost: localhost\r\n\r\n").as_bytes())?;
        io::copy(&mut stream, &mut io::sink()).map(drop)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}

/// A player who keeps no identity file, since there are so many.
struct Guest(BufReader<StreamOwned<ClientConnection, TcpStream>>);

impl Guest {
    /// Joins, picks a team if there is one, and places some pixels.
    fn play(address: &str, number: u32, pixels: u32) -> io::Result<Self> {
        let socket = TcpStream::connect(address)?;
        socket.set_nodelay(true)?;
        let mut stream =
            StreamOwned::new(termplace::internal::tls_client().map_err(io::Error::other)?, socket);
        stream.write_all(b"TERMPLACE\n\x02\x00")?;
        stream.read_exact(&mut [0; 12])?;
        let (mut guest, mut random) =
            (Self(BufReader::new(stream)), fastrand::Rng::with_seed(number.into()));
        guest.send((0_u8, format!("p{number}"), [number.to_le_bytes(); 8], 0_u8))?;
        guest.send((2_u8, 1_u64, 0_u64, None::<u32>, 2_u8, format!("t{}", number % 4)))?;
        for request in 1..=pixels {
            guest.send((
                2_u8,
                1_u64,
                request,
                None::<u32>,
                0_u8,
                random.u16(..200),
                random.u16(..120),
                random.u8(1..16),
            ))?;
        }
        (0..=pixels).try_for_each(|_| guest.until(ANSWER)).map(|()| guest)
    }

    fn send(&mut self, fields: impl serde::Serialize) -> io::Result<()> {
        let frame = postcard::to_stdvec(&fields).and_then(|body| postcard::to_stdvec(&body));
        self.0.get_mut().write_all(&frame.map_err(io::Error::other)?)
    }

    fn until(&mut self, variant: u8) -> io::Result<()> {
        let mut buffer = vec![0; 1 << 12];
        while postcard::from_io::<&[u8], _>((&mut self.0, &mut buffer[..]))
            .map_err(io::Error::other)?
            .0[0]
            != variant
        {}
        Ok(())
    }
}

fn time(work: impl FnOnce() -> io::Result<()>) -> io::Result<Duration> {
    let start = Instant::now();
    work().map(|()| start.elapsed())
}

fn median(work: impl Fn() -> io::Result<()>) -> io::Result<Duration> {
    let mut times = (0..5).map(|_| time(&work)).collect::<io::Result<Vec<_>>>()?;
    times.sort();
    Ok(times[2])
}
