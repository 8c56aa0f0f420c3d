//! The page's files, which are compiled into the program.
//!
//! They are served from a folder that is named after their contents, so a browser keeps them until they change.

use std::io::Read;
use std::sync::LazyLock;

use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::read::GzEncoder;

pub const INDEX: &str = include_str!("../../../assets/web/index.html");
/// What the HTML has in place of the folder's name.
const PLACEHOLDER: &str = "\"files/";
const KEPT_FOR_GOOD: &str = "public, max-age=31536000, immutable";

pub static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let mut checksum = crc32fast::Hasher::new();
    ASSETS.iter().for_each(|(_, text)| checksum.update(text.as_bytes()));
    format!("files-{:08x}", checksum.finalize())
});

macro_rules! assets {
    ($($name:literal,)*) => {
        [$((concat!("/", $name), include_str!(concat!("../../../assets/web/", $name)))),*]
    };
}

/// Each file's path and text.
pub const ASSETS: &[(&str, &str)] = &assets![
    "browser.js",
    "check.js",
    "icon.svg",
    "icons.svg",
    "main.js",
    "manual.js",
    "tick.js",
    "generated/constants.js",
    "generated/schema.js",
    "session/board.js",
    "session/contestant.js",
    "session/devices.js",
    "session/download.js",
    "session/feed.js",
    "session/frames.js",
    "session/gate.js",
    "session/geometry.js",
    "session/link.js",
    "session/own-part.js",
    "session/own-score.js",
    "session/past.js",
    "session/picture.js",
    "session/placer.js",
    "session/playback.js",
    "session/player.js",
    "session/postcard.js",
    "session/queue.js",
    "session/session.js",
    "session/subscriptions.js",
    "session/templates.js",
    "session/text.js",
    "style/base.css",
    "style/dialogs.css",
    "style/dock.css",
    "style/layout.css",
    "style/manual.css",
    "style/notices.css",
    "style/past.css",
    "style/people.css",
    "style/quiz.css",
    "style/sheet.css",
    "text/de.js",
    "text/en.js",
    "text/es.js",
    "text/fr.js",
    "text/pt.js",
    "ui/alarm.js",
    "ui/back.js",
    "ui/background.js",
    "ui/bitmap.js",
    "ui/brush.js",
    "ui/camera.js",
    "ui/copy-field.js",
    "ui/cursor.js",
    "ui/dialog.js",
    "ui/dock.js",
    "ui/dom.js",
    "ui/finale.js",
    "ui/gestures.js",
    "ui/greeting.js",
    "ui/grid.js",
    "ui/image.js",
    "ui/invitation.js",
    "ui/keys.js",
    "ui/landings.js",
    "ui/language.js",
    "ui/layout.js",
    "ui/menu.js",
    "ui/navigation.js",
    "ui/notices.js",
    "ui/page.js",
    "ui/paint.js",
    "ui/people.js",
    "ui/quiz.js",
    "ui/ranking.js",
    "ui/save.js",
    "ui/share.js",
    "ui/sheet.js",
    "ui/stage.js",
    "ui/taps.js",
    "ui/team-menu.js",
    "ui/template-tools.js",
    "ui/timeline.js",
    "ui/token.js",
    "ui/toolbar.js",
    "ui/verdict.js",
    "ui/view.js",
    "ui/you.js",
];

/// With its links leading into [`FOLDER`].
pub fn linked(html: &str) -> String {
    html.replace(PLACEHOLDER, &format!("\"{}/", *FOLDER))
}

/// A file as it is sent.
pub struct Asset {
    path: &'static str,
    text: String,
    gzipped: Vec<u8>,
}

impl Asset {
    pub fn new(path: &'static str, text: String) -> Self {
        let mut gzipped = Vec::new();
        GzEncoder::new(text.as_bytes(), Compression::best())
            .read_to_end(&mut gzipped)
            .expect("a Vec takes any length");
        Self { path, text, gzipped }
    }

    pub fn respond(&self, request: &HeaderMap) -> Response {
        let accepted = request.get(header::ACCEPT_ENCODING).and_then(|it| it.to_str().ok());
        let body = match accepted.is_some_and(|it| it.contains("gzip")) {
            true => ([(header::CONTENT_ENCODING, "gzip")], self.gzipped.clone()).into_response(),
            false => self.text.clone().into_response(),
        };
        let caching = if self.path == "/" { "no-cache" } else { KEPT_FOR_GOOD };
        let headers = [
            (header::CONTENT_TYPE, media_type(self.path)),
            (header::CACHE_CONTROL, caching),
            (header::VARY, "Accept-Encoding"),
        ];
        (headers, body).into_response()
    }
}

pub fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    }
}
