//! Running the binary, each test in a data folder of its own.

#[cfg(feature = "ssh")]
pub mod guest;
#[cfg(feature = "web")]
pub mod http;
#[cfg(feature = "web")]
pub mod page;
pub mod raw;
#[cfg(unix)]
pub mod terminal;

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_termplace");
/// Only a test that is going to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Under `nohup`, children would inherit that SIGHUP is ignored. They inherit no handler.
#[cfg(unix)]
fn let_children_hang_up() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let unread = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
        signal_hook::flag::register(signal_hook::consts::SIGHUP, unread).unwrap();
    });
}

/// Polls until `check` has no complaint.
#[track_caller]
pub fn eventually<T>(mut check: impl FnMut() -> Result<T, String>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match check() {
            Ok(value) => return value,
            Err(complaint) => assert!(Instant::now() < deadline, "{complaint}"),
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Panics unless an error means that the peer has closed the connection. A time-out means that the
/// connection is still open, and so must never pass for a close.
#[track_caller]
pub fn assert_is_close(error: &io::Error) {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    let is_close =
        matches!(error.kind(), UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe);
    assert!(is_close, "the connection was not closed: {error}");
}

/// One person's machine: a data folder that is also the working directory.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        #[cfg(unix)]
        let_children_hang_up();
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Copies a fixture into the folder under another name.
    pub fn copy_fixture(&self, fixture: &str, name: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), std::fs::read(fixture_path(fixture)).unwrap()).unwrap();
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        self.program(BINARY, line.split_whitespace())
    }

    pub fn program<'a>(
        &self,
        program: &str,
        arguments: impl IntoIterator<Item = &'a str>,
    ) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path()).stdin(Stdio::null());
        command
            .env("TERMPLACE_HOME", self.0.path())
            .env("USER", "ana")
            .env_remove("TERMPLACE_SERVER")
            .env_remove("TERMPLACE_TOKEN");
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(self.command(line))
    }

    /// On a free port, unless `flags` name one.
    pub fn serve(&self, flags: &str) -> Server {
        let port = if flags.contains("--port") { "" } else { "--port 0" };
        Server::start(self.command(&format!("serve --json --bind 127.0.0.1 {port} {flags}")))
    }

    /// Runs commands that have commas and spaces between them, each of which has to succeed.
    #[track_caller]
    pub fn ask_all(&self, server: &Server, lines: &str) {
        for line in lines.split(", ") {
            self.ask(server, line).ok();
        }
    }

    /// Runs a command against a server.
    pub fn ask(&self, server: &Server, line: &str) -> Ran {
        self.run(&format!("{line} --server {}", server.address))
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, 0, "{self:?}");
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok().stdout).unwrap()
    }

    /// Each JSON line's values for some keys.
    #[track_caller]
    pub fn columns(self, keys: &[&str]) -> Value {
        let row = |line: &str| {
            let object: Value = serde_json::from_str(line).unwrap();
            Value::from_iter(keys.iter().map(|&key| object[key].clone()))
        };
        self.ok().stdout.lines().map(row).collect()
    }

    /// A failure is one line on stderr, and nothing on stdout.
    #[track_caller]
    pub fn fails(self, code: i32, complaint: &str) {
        let shape = (self.code, &*self.stdout, self.stderr.lines().count());
        assert!(shape == (code, "", 1) && self.stderr.contains(complaint), "{complaint}: {self:?}");
    }
}

/// A child process that ends with the test.
pub struct Process(pub Child);

impl Process {
    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }

    /// Sets a soft limit; `None` raises it to the hard one.
    #[cfg(target_os = "linux")]
    pub fn limit(&self, resource: rustix::process::Resource, limit: Option<u64>) {
        use rustix::process::{Pid, Rlimit, getrlimit, prlimit};
        let maximum = getrlimit(resource).maximum;
        prlimit(
            Some(Pid::from_child(&self.0)),
            resource,
            Rlimit { current: limit.or(maximum), maximum },
        )
        .unwrap();
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> Option<i32> {
        eventually(|| self.0.try_wait().unwrap().ok_or("still running".to_owned())).code()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Dropping it is a `kill -9`.
pub struct Server {
    #[cfg_attr(not(unix), allow(dead_code))]
    pub process: Process,
    pub address: String,
    pub banner: Value,
    log: tempfile::NamedTempFile,
}

impl Server {
    pub fn start(mut command: Command) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut child =
            command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut banner = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut banner).unwrap();
        let mut server =
            Self { process: Process(child), address: String::new(), banner: Value::Null, log };
        server.banner =
            serde_json::from_str(&banner).unwrap_or_else(|_| panic!("{}", server.log()));
        server.address = server.banner["address"].as_str().unwrap().to_owned();
        server
    }

    pub fn port(&self) -> &str {
        self.address.rsplit(':').next().unwrap()
    }

    #[cfg(unix)]
    pub fn log_path(&self) -> &Path {
        self.log.path()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    #[track_caller]
    pub fn expect_log(&self, wanted: &str) {
        eventually(|| {
            Some(self.log()).filter(|log| log.contains(wanted)).ok_or_else(|| self.log())
        });
    }
}

pub fn read_image(path: &Path) -> image::RgbImage {
    image::open(path).unwrap().into_rgb8()
}

pub fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn read_frames(path: &Path) -> Vec<image::RgbImage> {
    use image::AnimationDecoder;
    let decoder =
        image::codecs::gif::GifDecoder::new(BufReader::new(std::fs::File::open(path).unwrap()));
    let frames = decoder.unwrap().into_frames();
    frames
        .map(|frame| image::DynamicImage::from(frame.unwrap().into_buffer()).into_rgb8())
        .collect()
}
