//! A server's state for other programs: JSON, and Prometheus's text.

use serde_json::{Value, json};

use crate::model::{Board, Moment, Online, Settings};

pub fn json(board: &Board, online: Online, placements: u64, now: Moment) -> Value {
    let Board { size, palette, settings: Settings { title, pace }, conditions, .. } = board;
    let (colors, names): (Vec<String>, Vec<&str>) =
        palette.iter().map(|(_, swatch)| (swatch.rgb.to_string(), &*swatch.name)).unzip();
    let protected = Vec::from_iter(conditions.protected.iter().map(ToString::to_string));
    let (left, doors) =
        (conditions.time_left(now), if conditions.doors_closed { "closed" } else { "open" });
    json!({
        "title": title,
        "width": size.width(),
        "height": size.height(),
        "palette": colors,
        "color_names": names,
        "cooldown_ms": pace.cooldown.as_millis() as u64,
        "bank": pace.bank,
        "online": online.players,
        "watchers": online.watchers,
        "placements": placements,
        "paused": conditions.paused,
        "finish_in_ms": left.map(|left| left.as_millis() as u64),
        "doors": doors,
        "protected": protected,
        "banner": conditions.banner,
    })
}

pub fn metrics(board: &Board, online: Online, placements: u64, now: Moment) -> String {
    let is_open = board.conditions.check_open(now).is_ok();
    let rows = [
        ("placements_total", "Pixels in the canvas's history.", placements as f64),
        ("players_online", "Players who are connected.", online.players.into()),
        ("watchers_online", "Connections that only watch.", online.watchers.into()),
        ("canvas_width_pixels", "The canvas's width.", board.size.width().into()),
        ("canvas_height_pixels", "The canvas's height.", board.size.height().into()),
        (
            "cooldown_seconds",
            "The time in which a player earns a turn.",
            board.settings.pace.cooldown.as_secs_f64(),
        ),
        ("placing_open", "1, or 0 while paused or finished.", is_open.into()),
    ];
    let row = |(name, help, value): (&str, &str, f64)| {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        format!(
            "# HELP termplace_{name} {help}\n# TYPE termplace_{name} {kind}\ntermplace_{name} {value}\n"
        )
    };
    rows.map(row).concat()
}
