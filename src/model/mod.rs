//! The nouns that every other module shares. Nothing here does I/O.

mod board;
mod canvas;
mod color;
mod company;
mod conditions;
mod geometry;
mod ids;
pub mod limits;
mod order;
mod palette;
mod quiz;
mod refusal;
mod stencil;
pub mod text;
mod time;
mod turns;

pub use board::{Authorship, Board, Online, Settings};
pub use canvas::{Canvas, Pixel};
pub use color::{Oklab, Rgb};
pub use company::{Activity, Heat, Intent, Leader, Recent};
pub use conditions::{Conditions, Ending};
pub use geometry::{Area, Position, Size};
pub use ids::{CanvasId, HostKey, PlayerId, RequestId, RunId, Token, TokenHash};
pub use order::{Obeyed, Order, Record};
pub use palette::{ColorIndex, Palette, Swatch, spelling};
pub use quiz::{Attempt, Move, Phase, Programme, Question, Rank, Round, Show};
pub use refusal::{Reason, Refusal};
pub use stencil::{Stencil, Template};
pub use text::Name;
pub use time::{Moment, Now, WallTime, ago, countdown, earliest, parse_span, span};
pub use turns::{Pace, Turns};
