//! The targets as processes, and the canvas that they start from.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use tempfile::TempDir;

use crate::dialect::{Frame, Role};
use crate::script::SIDE;
use crate::{Result, machine};

const BUN_SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/benches/fanout/bun.js");

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Target {
    Termplace,
    Floor,
    Redis,
    RedisBatched,
    Nats,
    Bun,
    BunBatched,
}

impl Target {
    /// The program that has to be on the PATH.
    pub fn peer_program(self) -> Option<&'static str> {
        match self {
            Self::Termplace | Self::Floor => None,
            Self::Redis | Self::RedisBatched => Some("redis-server"),
            Self::Nats => Some("nats-server"),
            Self::Bun | Self::BunBatched => Some("bun"),
        }
    }

    pub fn is_batched(self) -> bool {
        matches!(self, Self::RedisBatched | Self::BunBatched)
    }

    pub fn is_bun(self) -> bool {
        matches!(self, Self::Bun | Self::BunBatched)
    }
}

/// It is killed when this is dropped.
pub struct Server {
    process: Child,
    pub target: Target,
    pub address: SocketAddr,
    /// Where termplace serves its page.
    pub web_address: SocketAddr,
    pub folder: TempDir,
}

impl Server {
    pub fn start(target: Target, tick_ms: u64, stage: &Stage) -> Result<Self> {
        let folder = TempDir::new_in(&stage.folder)?;
        let (address, web_address) = free_neighboring_ports()?;
        let port = address.port();
        let (program, line) = match target {
            Target::Termplace => {
                fs::copy(stage.folder.path().join("canvas"), folder.path().join("canvas"))?;
                File::open(folder.path().join("canvas"))?.sync_all()?;
                let line = format!("serve canvas --bind 127.0.0.1 --port {port} --cooldown 0");
                (stage.binary.clone(), line)
            }
            Target::Floor => (
                std::env::current_exe()?,
                format!("--floor {port} {tick_ms} {}", stage.snapshot_bytes),
            ),
            Target::Nats => ("nats-server".into(), format!("--addr 127.0.0.1 --port {port}")),
            Target::Redis | Target::RedisBatched => (
                "redis-server".into(),
                format!(
                    "--bind 127.0.0.1 --port {port} --maxclients 30000 --tcp-backlog 4096 \
                     --client-output-buffer-limit pubsub 0 0 0 --latency-tracking no"
                ),
            ),
            Target::Bun | Target::BunBatched => {
                fs::copy(BUN_SCRIPT, folder.path().join("bun.js"))?;
                ("bun".into(), format!("bun.js {port}"))
            }
        };
        let mut command = Command::new(program);
        command.args(line.split(' ')).current_dir(&folder).env("TERMPLACE_HOME", folder.path());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let process = stage.cores.on_server_core(|| command.spawn())??;
        let mut server = Self { process, target, address, web_address, folder };
        while TcpStream::connect(address).is_err() {
            if let Some(status) = server.process.try_wait()? {
                return Err(format!("{command:?} ended with {status}").into());
            }
            sleep(Duration::from_millis(10));
        }
        Ok(server)
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }
}

fn free_neighboring_ports() -> Result<(SocketAddr, SocketAddr)> {
    loop {
        let first = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let next = SocketAddr::new(first.ip(), first.port() + 1);
        if TcpListener::bind(next).is_ok() {
            return Ok((first, next));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

/// What all runs share: a canvas file with every pixel painted, on a real disk.
pub struct Stage {
    folder: TempDir,
    pub cores: machine::Cores,
    pub binary: PathBuf,
    pub cells: Vec<u8>,
    pub position: u64,
    pub snapshot_bytes: usize,
}

impl Stage {
    pub fn set(binary: &Path, picture: Option<&Path>) -> Result<Self> {
        let (folder, cores) =
            (TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?, machine::Cores::divide()?);
        let image = folder.path().join("picture.png");
        picture
            .map_or_else(
                || Ok(generate_picture()),
                |path| image::open(path).map(|it| it.into_rgb8()),
            )?
            .save(&image)?;
        let binary = std::path::absolute(binary)?;
        Command::new(&binary)
            .args(["import", "picture.png", "--file", "canvas"])
            .current_dir(&folder)
            .output()?;
        let mut stage =
            Self { folder, cores, binary, cells: Vec::new(), position: 0, snapshot_bytes: 0 };
        let zlib;
        (stage.position, zlib) = download(Server::start(Target::Termplace, 0, &stage)?)?;
        (stage.cells, stage.snapshot_bytes) = (inflate(&zlib)?, zlib.len());
        Ok(stage)
    }

    /// A snapshot has to be the starting picture with `deltas` on it.
    pub fn check_snapshot(&self, zlib: &[u8], mut deltas: &[u8]) -> Result<()> {
        let mut expected = self.cells.clone();
        while let Ok(((x, y, color), rest)) =
            postcard::take_from_bytes::<(usize, usize, u8)>(deltas)
        {
            (expected[y * usize::from(SIDE) + x], deltas) = (color, rest);
        }
        if inflate(zlib)? == expected { Ok(()) } else { Err("a snapshot is wrong".into()) }
    }

    /// The median time of a durable one-row commit on this disk, at this pace, with no server.
    pub fn commit_ms(&self, per_s: f64) -> Result<f64> {
        let folder = TempDir::new_in(&self.folder)?;
        let db = rusqlite::Connection::open(folder.path().join("db"))?;
        db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (cell)",
        )?;
        let commit = |_| {
            sleep(Duration::from_secs_f64(1.0 / per_s));
            let start = Instant::now();
            db.execute("INSERT INTO rows VALUES (1)", [])
                .map(|_| start.elapsed().as_secs_f64() * 1000.0)
        };
        Ok(crate::report::median((0..15).map(commit).collect::<rusqlite::Result<_>>()?))
    }
}

/// Patches of colour with specks in them, which compress about as well as reddit's 2017 canvas.
fn generate_picture() -> image::RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    image::RgbImage::from_fn(SIDE.into(), SIDE.into(), |x, y| {
        let seed = if random.u8(..100) < 11 {
            random.u64(..)
        } else {
            u64::from((x / 16) << 16 | (y / 16))
        };
        let mut patch = fastrand::Rng::with_seed(seed);
        [(); 3].map(|()| patch.u8(..)).into()
    })
}

/// The position and the zlib of a server's snapshot.
fn download(server: Server) -> Result<(u64, Vec<u8>)> {
    let tls = termplace::internal::tls_client()?;
    let (mut socket, mut bytes) =
        (rustls::StreamOwned::new(tls, TcpStream::connect(server.address)?), Vec::new());
    socket.write_all(&Target::Termplace.greeting(Role::Watcher, 0))?;
    loop {
        match Target::Termplace.parse(&bytes, false) {
            Some((Frame::Snapshot { position, bytes: length }, _)) => {
                let mut zlib = vec![0; length];
                return Ok(socket.read_exact(&mut zlib).map(|()| (position, zlib))?);
            }
            Some(_) => bytes.clear(),
            None => {
                let mut byte = [0];
                socket.read_exact(&mut byte).map(|()| bytes.extend(byte))?;
            }
        }
    }
}

fn inflate(zlib: &[u8]) -> Result<Vec<u8>> {
    let mut pairs = Vec::new();
    match 2 * flate2::read::ZlibDecoder::new(zlib).read_to_end(&mut pairs)?
        == usize::from(SIDE).pow(2)
    {
        true => Ok(pairs.into_iter().flat_map(|pair| [pair >> 4, pair & 15]).collect()),
        false => Err("the picture is not 1000x1000".into()),
    }
}
