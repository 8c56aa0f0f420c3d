//! The page's files, which are compiled into the program.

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
    "index.html",
    "main.js",
    "manual.js",
    "generated/constants.js",
    "generated/schema.js",
    "session/board.js",
    "session/contestant.js",
    "session/devices.js",
    "session/download.js",
    "session/frames.js",
    "session/gate.js",
    "session/geometry.js",
    "session/link.js",
    "session/own-part.js",
    "session/past.js",
    "session/picture.js",
    "session/placer.js",
    "session/playback.js",
    "session/player.js",
    "session/postcard.js",
    "session/session.js",
    "session/subscriptions.js",
    "session/templates.js",
    "session/text.js",
    "style/base.css",
    "style/dock.css",
    "style/layout.css",
    "style/manual.css",
    "style/past.css",
    "style/people.css",
    "style/quiz.css",
    "ui/bitmap.js",
    "ui/cursor.js",
    "ui/dialog.js",
    "ui/dock.js",
    "ui/dom.js",
    "ui/finale.js",
    "ui/gestures.js",
    "ui/greeting.js",
    "ui/image.js",
    "ui/keys.js",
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

pub fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
