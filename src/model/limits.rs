//! Every limit that a user or a peer can run into. docs/reference/limits.md states the same for people.

use std::ops::RangeInclusive;
use std::time::Duration;

pub const CANVAS_SIDE: u16 = 4096;
pub const PALETTE_COLORS: std::ops::RangeInclusive<usize> = 2..=255;
pub const READ_IMAGE_SIDE: u32 = 8192;
pub const WRITTEN_IMAGE_SIDE: u16 = 32_768;
/// Unlike an image, a frame of an animation is held in memory whole.
pub const ANIMATION_SIDE: u16 = 16_384;
/// How much of a dataset is read in search of its next usable row.
pub const DATASET_GAP_BYTES: usize = 16 << 20;
pub const ANIMATION: Duration = Duration::from_secs(10 * 60);
pub const COOLDOWN: Duration = Duration::from_secs(24 * 60 * 60);

pub const NAME_COLUMNS: usize = 24;
pub const TITLE_COLUMNS: usize = 60;
pub const BANNER_COLUMNS: usize = 200;
pub const MESSAGE_COLUMNS: usize = 300;
pub const ADMIT_CODE_COLUMNS: usize = 32;

pub const CLIENT_FRAME_BYTES: usize = 4 << 10;
/// Once the host's key is checked: room for the largest shared template.
pub const HOST_FRAME_BYTES: usize = 2 << 20;
/// The largest canvas of pure noise, with room for the compressor's overhead.
pub const SERVER_FRAME_BYTES: usize = 17 << 20;
/// Any message from the server but a snapshot or a template.
pub const MESSAGE_BYTES: usize = 128 << 10;

/// From connecting to the first message.
pub const HANDSHAKE: Duration = Duration::from_secs(10);
/// What a client may send before its connection is encrypted.
pub const HANDSHAKE_BYTES: usize = 8 << 10;
/// A connection is written to at least once in every two of these.
pub const PING_INTERVAL: Duration = Duration::from_secs(2);
pub const SERVER_SILENCE: Duration = Duration::from_secs(8);
/// A server that works is never silent for this long.
pub const LONGEST_PING_GAP: Duration = Duration::from_secs(5);
pub const CLIENT_SILENCE: Duration = Duration::from_secs(30);
/// A join that was refused is tried again this often, since the cause may pass.
pub const JOIN_RETRY: Duration = Duration::from_secs(3);

pub const PLAYERS: usize = 100_000;
/// Revoked ones count. Past this, only the host gives a player another.
pub const DEVICES_PER_PLAYER: usize = 64;
pub const LINK_CODE_LIFE: Duration = Duration::from_secs(5 * 60);
/// Past either, the oldest ends early.
pub const LINK_CODES: usize = 1024;
pub const LINK_CODES_PER_PLAYER: usize = 4;
/// How many wrong codes are heard at once, and then how far apart: from one address, and from all.
pub const WRONG_CODES_PER_ADDRESS: (u32, Duration) = (20, Duration::from_secs(6));
pub const WRONG_CODES_IN_ALL: (u32, Duration) = (200, Duration::from_millis(100));
/// How many keys and tokens of a `Knock` are looked at.
pub const KNOCK_KEYS: usize = 3;
pub const KNOCK_TOKENS: usize = 64;
/// A claim to a name is forgotten this long after it was last made.
pub const CLAIM_LIFE: Duration = Duration::from_secs(60 * 60);
/// Between two changes that a player makes to their own name.
pub const RENAME_INTERVAL: Duration = Duration::from_secs(60);
/// For this long an address counts towards its limit of players, and a ban can still reach it.
pub const ADDRESS_KEPT: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// A large class behind one router, each with a spare terminal.
pub const DEFAULT_PLAYERS_PER_ADDRESS: u32 = 64;
/// Room for each player's projector view, script and not yet noticed dead connection.
pub const CONNECTIONS_PER_PLAYER: usize = 4;
/// Descriptors kept back from connections, for the store and the like.
pub const RESERVED_DESCRIPTORS: usize = 32;

/// Messages that place no pixel are read this far apart, after a burst.
pub const IDLE_MESSAGE: Duration = Duration::from_millis(20);
pub const IDLE_MESSAGE_BURST: u32 = 100;
/// A connection with this many unanswered requests is not read until some are answered.
pub const REQUESTS_IN_FLIGHT: usize = 4096;
/// Replies that wait for a commit, over all connections.
pub const HELD_REPLIES: usize = 65_536;
/// A connection that leaves this many bytes of replies unread is closed.
pub const UNREAD_REPLY_BYTES: usize = 256 << 10;
/// Likewise for the snapshots and templates that it shares with others.
pub const UNREAD_SHARED_BYTES: usize = 3 * SERVER_FRAME_BYTES;
/// The deltas kept for slow and returning readers. At either bound the older half goes.
pub const BACKLOG_BYTES: usize = 8 << 20;
pub const BACKLOG_FRAMES: usize = 128 << 10;
/// How many of a player's clients can each have a retry recognised.
pub const RECEIPTS_PER_PLAYER: usize = 16;
/// Events that the public client keeps for a program that does not collect them.
pub const UNCOLLECTED_EVENTS: usize = 65_536;

/// The second Enter has to come within this time of the first.
pub const ARMED: Duration = Duration::from_secs(3);
pub const UNDO_WINDOW: Duration = Duration::from_secs(5);
pub const UNDOS_PER_MINUTE: usize = 3;

/// A chosen pixel stops showing to others this long after it could have been placed.
pub const INTENT_SHOWN: Duration = Duration::from_secs(20);
/// An intent that is not stated again is gone after this long.
pub const INTENT_LIFE: Duration = Duration::from_secs(10);
pub const INTENTS_PER_VIEWER: usize = 64;
pub const AREAS_PER_VIEWER: usize = 4;
/// A view of up to this many pixels gets those that land in it first.
pub const VIEW_PIXELS: usize = 32 << 10;
/// While others wait for pixels in their views, a connection with a view may go this long without a write.
pub const OUT_OF_VIEW_WAIT: Duration = Duration::from_millis(700);
/// Or this long, if it has aims, a count or an answer about a pixel to come.
pub const UNHURRIED_WAIT: Duration = Duration::from_millis(250);

pub const LISTED_ONLINE: usize = 60;
pub const LISTED_RECENT: usize = 9;
pub const LISTED_LEADERS: usize = 10;
/// The heat map knows this many of the latest pixels, for this long.
pub const HEAT_PIXELS: usize = 8192;
pub const HEAT_SPAN: Duration = Duration::from_secs(15 * 60);

/// A larger repaint goes out as a snapshot, which is smaller and is encoded off the loop.
pub const REPAINT_DELTAS: usize = 16_384;
/// One step of a repaint reads or writes this many rows of history, and other work waits for it.
pub const REPAINT_STEP_ROWS: usize = 32_768;
pub const PROTECTED_AREAS: usize = 256;
pub const SHARED_TEMPLATE_PIXELS: usize = 1 << 20;
pub const TEAMS: usize = 16;
/// Each is compared with the canvas whenever the leaders are.
pub const TEAM_TEMPLATE_PIXELS: usize = 1 << 18;
pub const COUNTDOWN: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// Newcomers who wait to be admitted. Past this, the one who asked longest ago is forgotten.
pub const WAITING: usize = 1024;
/// The host's list of players, and the standings, come in pages of this many.
pub const ROSTER_PAGE: usize = 200;

pub const PACK_BYTES: u64 = 32 << 20;
pub const PACK_QUESTIONS: usize = 250_000;
/// A spreadsheet may save all of its million rows, so these two count empty ones too.
pub const PACK_LINES: usize = 2_000_000;
pub const SHEET_CELLS: usize = 8_000_000;
pub const SHEET_COLUMNS: usize = 256;
/// Room for the longest text that Excel allows in one.
pub const CELL_BYTES: usize = 128 << 10;
pub const WORKBOOK_UNPACKED_BYTES: u64 = 64 << 20;
pub const QUESTION_COLUMNS: usize = 1000;
/// An answer that is typed.
pub const ANSWER_COLUMNS: usize = 200;
pub const CHOICE_COLUMNS: usize = 500;
pub const QUESTION_TIME: RangeInclusive<Duration> =
    Duration::from_secs(1)..=Duration::from_secs(3600);
/// The host is given this many groups of wrong answers to judge, from the latest question back.
pub const LISTED_MISSES: usize = 150;
pub const ALTERNATIVES: usize = 32;
pub const CHOICES: usize = 9;
pub const QUESTIONS_PER_GAME: u16 = 1000;
pub const RIVAL_WORDS: usize = 10_000;
/// Also how many of a larger round's players are listed, and can try one question.
pub const SEATS: u8 = 32;

/// Connections to the gateways: in all, without pages' WebSockets, and for each player that an
/// address may have. A browser opens several.
pub const GATEWAY_CONNECTIONS: usize = 8192;
pub const GATEWAY_CONNECTIONS_PER_PLAYER: usize = 8;
/// What a guest's pipe to the server holds in each direction.
pub const PIPE_BYTES: usize = 64 << 10;
/// Time for a person to accept the host's key and type a passphrase.
pub const SSH_LOGIN: Duration = Duration::from_secs(120);
/// Long, because ssh cannot come back by itself after a laptop has slept.
pub const SSH_SILENCE: Duration = Duration::from_secs(5 * 60);
pub const SSH_WINDOW: (u16, u16) = (320, 100);
pub const HTTP_HEADER_BYTES: usize = 16 << 10;
/// From an HTTP request to the next, unless its answer is a WebSocket or an event stream. A request
/// that crosses the close is lost, so this is no length that a cooldown would have.
pub const HTTP_ANSWER: Duration = Duration::from_secs(137);
pub const API_BODY_BYTES: usize = 1 << 10;
/// Requests to the API are held back to these rates, after a second's worth at once.
pub const API_REQUESTS_PER_ADDRESS: u32 = 200;
pub const API_REQUESTS_IN_ALL: u32 = 500;
/// A request that would be held back for longer is refused.
pub const API_DELAY: Duration = Duration::from_secs(2);
/// A player is online for this long after their bot's last request.
pub const API_PRESENCE: Duration = Duration::from_secs(60);
/// An event stream can resume from this many pixels ago.
pub const RESUMABLE_PIXELS: usize = 1 << 18;
pub const SERVED_IMAGE_SIDE: u16 = 4096;
pub const PUBLIC_URL_BYTES: usize = 200;
/// A picture's pieces have this size, and this many may be on their way.
pub const PIECE_BYTES: usize = 8 << 10;
pub const PIECES_IN_FLIGHT: usize = 8;
/// How long pages can still load a standalone game's ranking after it has ended.
pub const RANKING_SERVED_FOR: Duration = Duration::from_secs(20);

/// The score that a player is told may be this old.
pub const SCORE_LIFE: Duration = Duration::from_millis(400);
/// How many of a player's pixels may wait in their client for a turn.
pub const QUEUED_PIXELS: usize = 100;
/// With no cooldown, they wait only for each other.
pub const QUEUED_WITHOUT_COOLDOWN: usize = 2000;

/// The console's log has this many commands, and as many other lines.
pub const LOG_ENTRIES: usize = 100;
pub const PREVIEWED_PIXELS: usize = 16_000;
/// A player who has had a turn for this long is listed as idle.
pub const IDLE_AFTER: Duration = Duration::from_secs(60);

/// An answer about the history is cut into parts of this size, and is refused past the second.
pub const PART_BYTES: usize = 48 << 10;
const _: () = assert!(PART_BYTES < UNREAD_REPLY_BYTES / 4, "a part would pause its connection");
pub const ANSWER_BYTES: usize = 32 << 20;
/// The parts that wait to be fetched, over all connections. Past this, the oldest answer is dropped.
pub const HELD_PART_BYTES: usize = 2 * ANSWER_BYTES;
pub const STORY_LAYERS: usize = 6;
/// Key frames are at least this many placements apart, so a shorter round has none.
pub const KEY_FRAME_STEPS: u64 = 1 << 16;
/// A picture of the past is asked for again this often, so that new placements and names show.
pub const PAST_REFRESH: Duration = Duration::from_secs(2);
/// At normal speed a round takes this long to play: on a timeline, and on the projector at the finish.
pub const PLAYBACK: Duration = Duration::from_secs(20);
pub const FINALE: Duration = Duration::from_secs(15);
