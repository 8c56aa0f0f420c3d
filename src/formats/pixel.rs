//! One pixel as JSON, which the commands and the HTTP API give alike.

use serde_json::{Value, json};

use crate::model::{Palette, Pixel};

pub fn json(Pixel { position, color }: Pixel, palette: &Palette) -> Value {
    json!({ "x": position.x, "y": position.y, "color": palette.swatch(color).rgb.to_string() })
}

/// `player` is `None` for a pixel that was never painted.
pub fn json_with_player(pixel: Pixel, palette: &Palette, player: Option<&str>) -> Value {
    let mut object = json(pixel, palette);
    object["player"] = player.into();
    object
}
