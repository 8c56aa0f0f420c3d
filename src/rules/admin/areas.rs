//! Deciding the admin commands that are about parts of the canvas.

use super::decision::{Decided, decide};
use super::{Change, State};
use crate::model::text::count;
use crate::model::{Area, Board, ColorIndex, Conditions, Name, Size, Template, WallTime, limits};
use crate::rules::history::Repaint;
use crate::rules::players::Player;

pub fn roll_back(
    state: &State,
    name: &Name,
    since: Option<WallTime>,
    area: Option<Area>,
) -> Decided {
    let (player, Player { name, .. }) = state.players.find(name)?;
    let mut summary = format!("rolled back {name}");
    if let Some(area) = area {
        check_area(&state.board, area)?;
        summary += &format!(" in {area}");
    }
    if let Some(since) = since {
        summary += &format!(" since {since}");
    }
    let since = since.unwrap_or(WallTime::EARLIEST);
    Ok(decide([], summary)?.painting(Repaint::Rollback { player, since, area }))
}

pub fn restore(board: &Board, area: Area, to: WallTime) -> Decided {
    check_area(board, area)?;
    Ok(decide([], "")?.painting(Repaint::Restore { area, to }))
}

pub fn fill(board: &Board, area: Area, color: ColorIndex) -> Decided {
    check_area(board, area)?;
    if !board.palette.contains(color) {
        return Err(format!("this canvas has no colour number {}", color.0));
    }
    Ok(decide([], &board.palette.swatch(color).name)?.painting(Repaint::Fill { area, color }))
}

pub fn protect(board: &Board, area: Area, protects: bool) -> Decided {
    check_area(board, area)?;
    let (mut conditions, parts) =
        (board.conditions.clone(), Vec::from_iter(protects.then_some(area)));
    let was_protected = conditions.unprotect(area);
    conditions.set_protection(area, &parts);
    let change = set_protection(area, conditions, &board.conditions.protected)?;
    let summary = match protects {
        true => format!("protected {} in {area}", count(area.size.area() as u64, "pixel")),
        false => format!("unprotected {} in {area}", count(was_protected, "pixel")),
    };
    decide([change], summary)
}

pub fn grow(board: &Board, size: Size) -> Decided {
    match board.size {
        old if old == size => decide([], format!("the canvas was {size} already")),
        old if Area::from(old).fits(size) => {
            decide([Change::Size(size)], format!("grew the canvas from {old} to {size}"))
        }
        old => Err(format!("the canvas is {old} and can only grow; {size} would cut it")),
    }
}

pub fn share_template(board: &Board, template: Option<Template>) -> Decided {
    let summary = match &template {
        Some(template) => format!("shared {}", check_template(board, template)?),
        None => "took away the shared template".to_owned(),
    };
    decide([Change::Template(None, template)], summary)
}

pub fn give_template(board: &Board, team: &Name, template: Option<Template>) -> Decided {
    let (team, most) = (board.find_team(team)?, limits::TEAM_TEMPLATE_PIXELS);
    let summary = match &template {
        Some(template) if template.area().size.area() > most => {
            let most = count(most as u64, "pixel");
            return Err(format!("a team's template has at most {most}; --fit WxH scales it down"));
        }
        Some(template) => format!("gave {team} {}", check_template(board, template)?),
        None => format!("took away the template of {team}"),
    };
    decide([Change::Template(Some(team.clone()), template)], summary)
}

pub fn check_area(Board { size, .. }: &Board, area: Area) -> Result<(), String> {
    area.fits(*size)
        .then_some(())
        .ok_or_else(|| format!("the area {area} runs off the {size} canvas"))
}

/// Returns a few words that describe it.
pub fn check_template(board: &Board, template: &Template) -> Result<String, String> {
    let area = template.area();
    check_area(board, area)?;
    if !template.image().suits(&board.palette) {
        return Err("the template has a colour that this canvas has not".to_owned());
    }
    Ok(format!("a {} template at {}", area.size, area.corner))
}

/// Protects the same pixels as `wanted`. If `earlier` does too, its rectangles are kept.
pub fn set_protection(area: Area, wanted: Conditions, earlier: &[Area]) -> Result<Change, String> {
    match wanted.protected.len() {
        _ if wanted.protects_exactly(earlier) => Ok(Change::Protect(area, earlier.to_vec())),
        ..=limits::PROTECTED_AREAS => Ok(Change::Protect(area, wanted.protected)),
        _ => Err(format!(
            "protection is in at most {} rectangles; lift some, or cover several with one",
            limits::PROTECTED_AREAS
        )),
    }
}
