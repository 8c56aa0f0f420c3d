//! How a gateway's guests connect: by a pipe in memory, which the loop treats like a socket.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::stream::Stream;
use crate::model::limits;

#[derive(Default)]
struct Queues {
    /// What each end has yet to read.
    unread: [VecDeque<u8>; 2],
    is_closed: bool,
}

/// One end of a bounded stream of bytes. It never blocks, and dropping it closes both ways.
pub struct Pipe {
    queues: Arc<Mutex<Queues>>,
    end: usize,
    wake_other: Box<dyn Fn() + Send + Sync>,
}

impl Pipe {
    pub(super) fn pair(
        wake_first: impl Fn() + Send + Sync + 'static,
        wake_second: impl Fn() + Send + Sync + 'static,
    ) -> (Self, Self) {
        let queues = Arc::default();
        (
            Self { queues: Arc::clone(&queues), end: 0, wake_other: Box::new(wake_second) },
            Self { queues, end: 1, wake_other: Box::new(wake_first) },
        )
    }

    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Queues { unread, is_closed } = &mut *self.queues();
        match unread[self.end].len() {
            0 if !*is_closed => return Err(ErrorKind::WouldBlock.into()),
            limits::PIPE_BYTES => (self.wake_other)(),
            _ => {}
        }
        unread[self.end].read(buffer)
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Queues { unread, is_closed } = &mut *self.queues();
        let queue = &mut unread[1 - self.end];
        match queue.len() {
            _ if *is_closed => return Err(ErrorKind::BrokenPipe.into()),
            limits::PIPE_BYTES => return Err(ErrorKind::WouldBlock.into()),
            0 => (self.wake_other)(),
            _ => {}
        }
        queue.write(&bytes[..bytes.len().min(limits::PIPE_BYTES - queue.len())])
    }

    fn write_vectored(&mut self, slices: &[io::IoSlice<'_>]) -> io::Result<usize> {
        self.write(&Vec::from_iter(
            slices.iter().flat_map(|slice| slice.iter().copied()).take(limits::PIPE_BYTES),
        ))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Pipe {
    fn socket(&mut self) -> Option<&mut mio::net::TcpStream> {
        None
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        self.queues().is_closed = true;
        (self.wake_other)();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use super::*;

    #[test]
    fn a_pipe_is_bounded_wakes_only_on_a_change_and_is_read_out_after_closing() {
        static WAKES: [AtomicU32; 2] = [const { AtomicU32::new(0) }; 2];
        let wake = |end: usize| move || _ = WAKES[end].fetch_add(1, Ordering::Relaxed);
        let wakes = || [0, 1].map(|end| WAKES[end].load(Ordering::Relaxed));
        let (mut first, mut second) = Pipe::pair(wake(0), wake(1));
        assert_eq!(second.read(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
        first.write_all(b"a").unwrap();
        assert_eq!(first.write(&vec![0; 1 << 20]).unwrap(), limits::PIPE_BYTES - 1);
        assert_eq!(first.write(b"b").unwrap_err().kind(), ErrorKind::WouldBlock);
        assert_eq!(wakes(), [0, 1]);
        second.read_exact(&mut [0; 2]).unwrap();
        drop(first);
        assert_eq!(wakes(), [1, 2]);
        assert_eq!(second.read_to_end(&mut Vec::new()).unwrap(), limits::PIPE_BYTES - 2);
        assert!(second.write(b"c").is_err());
    }
}
