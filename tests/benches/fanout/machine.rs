//! Cores, and what /proc says of a process.

use std::fs;
use std::time::Instant;

use crate::Result;

/// One core for the load, and one for all of a server's threads.
pub struct Cores {
    load: usize,
    server: usize,
}

impl Cores {
    pub fn divide() -> Result<Self> {
        let status = fs::read_to_string("/proc/self/status")?;
        let allowed = Vec::from_iter(
            field(&status, "Cpus_allowed_list:")?.split([',', '-']).flat_map(str::parse),
        );
        let cores = Self { load: allowed[0], server: allowed[allowed.len() - 1] };
        pin(cores.load).map(|()| cores)
    }

    /// A process that `spawn` starts stays there.
    pub fn on_server_core<T>(&self, spawn: impl FnOnce() -> T) -> Result<T> {
        pin(self.server)?;
        let child = spawn();
        pin(self.load).map(|()| child)
    }
}

#[cfg(target_os = "linux")]
fn pin(core: usize) -> Result<()> {
    let mut set = rustix::thread::CpuSet::new();
    set.set(core);
    Ok(rustix::thread::sched_setaffinity(None, &set)?)
}

#[cfg(not(target_os = "linux"))]
fn pin(_: usize) -> Result<()> {
    Err("this benchmark needs Linux".into())
}

pub struct Stopwatch {
    process: u32,
    start: Instant,
    busy_ns: f64,
    ticks: Vec<f64>,
}

impl Stopwatch {
    pub fn start(process: u32) -> Result<Self> {
        let mut busy_ns = 0.0;
        for thread in fs::read_dir(format!("/proc/{process}/task"))? {
            busy_ns += numbers(&fs::read_to_string(thread?.path().join("schedstat"))?)[0];
        }
        let ticks = numbers(field(&fs::read_to_string("/proc/stat")?, "cpu ")?);
        Ok(Self { process, start: Instant::now(), busy_ns, ticks })
    }

    /// The percentage of one core that the process has used, and of all that the hypervisor took.
    pub fn read(&self) -> Result<(f64, f64)> {
        const STEAL: usize = 7;
        let now = Self::start(self.process)?;
        let ticks =
            Vec::from_iter(now.ticks.iter().zip(&self.ticks).map(|(after, before)| after - before));
        let cpu = (now.busy_ns - self.busy_ns) / (now.start - self.start).as_nanos() as f64;
        Ok((100.0 * cpu, 100.0 * ticks[STEAL] / ticks[..=STEAL].iter().sum::<f64>()))
    }
}

pub fn peak_mb(process: u32) -> Result<f64> {
    memory_mb(process, "VmHWM:")
}

pub fn resident_mb(process: u32) -> Result<f64> {
    memory_mb(process, "VmRSS:")
}

fn memory_mb(process: u32, name: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    Ok(numbers(field(&status, name)?)[0] * 1024.0 / 1e6)
}

fn field<'a>(text: &'a str, name: &str) -> Result<&'a str> {
    Ok(text
        .lines()
        .find_map(|line| line.strip_prefix(name))
        .ok_or(format!("/proc has no {name}"))?
        .trim())
}

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().flat_map(str::parse).collect()
}
