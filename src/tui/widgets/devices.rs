//! A device as a row of a list.

use ratatui::text::Line;

use crate::model::DeviceInfo;
use crate::tui::theme;

pub fn row(device: &DeviceInfo) -> (Line<'static>, Line<'static>) {
    let powers = if device.is_trusted { "" } else { device.powers() };
    let left = Line::styled(format!("{:>3}  {}", device.id, device.kind.word()), theme::STRONG);
    (left, Line::styled(format!("{powers}  {:>9}", device.state()), theme::QUIET))
}
