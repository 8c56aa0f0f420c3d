//! The published canvas, and how each follower starts on it: where it left off, or from a snapshot.
//! It knows committed pixels and nothing else.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::backlog::{Backlog, Offset};
use super::connection::Connection;
use super::connections::Connections;
use super::outbox::Outbox;
use super::pieces::Picture;
use super::table::ConnectionId;
use crate::model::{Canvas, Pixel, Size, Snapshot, Template};
use crate::wire::{self, ServerMessage};

/// A snapshot is reused until the deltas since it outweigh half of it, within these bounds. The
/// upper one leaves a joiner most of the backlog as time for the download.
const SNAPSHOT_LAG_BYTES: (u64, u64) = (1 << 10, 256 << 10);

/// A canvas to be made into a snapshot, which is too slow for the server's thread.
pub struct CompressJob {
    canvas: Canvas,
    position: u64,
}

impl CompressJob {
    pub fn run(self) -> Arc<[u8]> {
        snapshot_frame(&self.canvas, self.position)
    }
}

pub fn snapshot_frame(canvas: &Canvas, position: u64) -> Arc<[u8]> {
    wire::encode(&ServerMessage::Snapshot(Snapshot::pack(canvas, position))).into()
}

pub fn template_frame(template: Option<&Template>) -> Arc<[u8]> {
    wire::encode(&ServerMessage::Template(template.cloned())).into()
}

/// A snapshot's frame, shared by all who join while it is fresh, and where its deltas begin.
struct SharedSnapshot {
    frame: Arc<[u8]>,
    offset: Offset,
}

impl SharedSnapshot {
    /// One that a follower has begun to download suits it for as long as its deltas are kept.
    fn suits(&self, id: ConnectionId, connections: &Connections) -> bool {
        let backlog = &connections.backlog;
        let pieces = connections.get(id).and_then(|it| it.pieces.as_ref());
        let is_begun = pieces.is_some_and(|it| it.held_of(Picture::Canvas, &self.frame) > 0);
        let (least, most) = SNAPSHOT_LAG_BYTES;
        let allowed_lag = (self.frame.len() as u64 / 2).clamp(least, most);
        backlog.holds(self.offset)
            && (is_begun || backlog.head().offset - self.offset <= allowed_lag)
    }

    fn send(&self, id: ConnectionId, connections: &mut Connections) {
        connections.share(id, Picture::Canvas, &self.frame);
        connections.follow_from(id, self.offset);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Compression {
    Idle,
    /// With where the backlog ended when it began.
    Running(Offset),
    /// It is running on a canvas that has since been replaced.
    Outdated,
}

pub struct Feed {
    canvas: Canvas,
    snapshot: Option<SharedSnapshot>,
    compression: Compression,
    /// Followers that wait for the next snapshot.
    waiting: Vec<ConnectionId>,
    /// The shared template's frame.
    template: Option<Arc<[u8]>>,
    /// The frames that some connections get in its place.
    own_templates: BTreeMap<ConnectionId, Arc<[u8]>>,
}

impl Feed {
    pub fn new(canvas: Canvas, template: Option<&Template>) -> Self {
        Self {
            canvas,
            snapshot: None,
            compression: Compression::Idle,
            waiting: Vec::new(),
            template: template.map(|template| template_frame(Some(template))),
            own_templates: BTreeMap::new(),
        }
    }

    pub fn size(&self) -> Size {
        self.canvas.size()
    }

    /// `position` is how many pixels the follower has had from this run of the server, if any.
    pub fn follow(&mut self, id: ConnectionId, position: Option<u64>, out: &mut Connections) {
        out.start_following(id);
        if let Some(frame) = self.own_templates.get(&id).or(self.template.as_ref()) {
            out.share(id, Picture::Template, frame);
        }
        if let Some(offset) = position.and_then(|position| out.backlog.find(position)) {
            Outbox(out).reply(id, &ServerMessage::Resumed);
            out.follow_from(id, offset);
        } else if let Some(fresh) = self.snapshot.as_ref().filter(|it| it.suits(id, out)) {
            fresh.send(id, out);
        } else {
            self.waiting.push(id);
        }
    }

    pub fn publish(&mut self, pixels: &[Pixel], out: &mut Connections) {
        self.canvas.paint(pixels);
        out.append_deltas(pixels);
    }

    /// Takes a whole new canvas, `pixels` further on in history, with its snapshot. Each follower
    /// gets that after the deltas that it has yet to get.
    pub fn replace(
        &mut self,
        canvas: Canvas,
        pixels: u64,
        frame: Arc<[u8]>,
        out: &mut Connections,
    ) {
        self.canvas = canvas;
        if self.compression != Compression::Idle {
            self.compression = Compression::Outdated;
        }
        self.waiting.clear();
        out.skip_deltas(pixels);
        let offset = out.backlog.head().offset;
        let snapshot = self.snapshot.insert(SharedSnapshot { frame, offset });
        for id in out.ids(Connection::follows) {
            snapshot.send(id, out);
        }
    }

    pub fn set_template(&mut self, frame: Arc<[u8]>, out: &mut Connections) {
        for id in out.ids(Connection::follows) {
            if !self.own_templates.contains_key(&id) {
                out.share(id, Picture::Template, &frame);
            }
        }
        self.template = Some(frame);
    }

    /// An ssh guest gets its own template too, though it does not follow, and has the shared one from the mirror.
    pub fn set_own_template(
        &mut self,
        id: ConnectionId,
        frame: Option<&Arc<[u8]>>,
        out: &mut Connections,
    ) {
        let old = match frame {
            Some(frame) => self.own_templates.insert(id, Arc::clone(frame)),
            None => self.own_templates.remove(&id),
        };
        let Some(connection) = out.get(id) else { return };
        if old.as_ref().map(Arc::as_ptr) != frame.map(Arc::as_ptr)
            && (connection.follows() || connection.peer().sees_mirror())
        {
            let shared = self.template.as_ref().filter(|_| connection.follows());
            out.share(
                id,
                Picture::Template,
                &frame.or(shared).cloned().unwrap_or_else(|| template_frame(None)),
            );
        }
    }

    /// The job that makes a new snapshot, if somebody waits for one and none is under way.
    pub fn poll_job(&mut self, backlog: &Backlog) -> Option<CompressJob> {
        if self.waiting.is_empty() || self.compression != Compression::Idle {
            return None;
        }
        let head = backlog.head();
        self.compression = Compression::Running(head.offset);
        Some(CompressJob { canvas: self.canvas.clone(), position: head.position })
    }

    /// A snapshot is dropped if the backlog has outrun it or the canvas has been replaced. Those who
    /// wait then cause another.
    pub fn handle_compressed(&mut self, frame: Arc<[u8]>, out: &mut Connections) {
        let ended = std::mem::replace(&mut self.compression, Compression::Idle);
        if let Compression::Running(offset) = ended
            && out.backlog.holds(offset)
        {
            let snapshot = self.snapshot.insert(SharedSnapshot { frame, offset });
            for id in std::mem::take(&mut self.waiting) {
                snapshot.send(id, out);
            }
        }
    }
}
