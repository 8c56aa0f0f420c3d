//! Deciding what an admin command does, or why it cannot be done.

use super::decision::{Decided, Decision, decide};
use super::{
    AdminPlan, Change, CommandLog, Effect, State, areas, people, quiz, rounds, teams, undo,
};
use crate::model::text::count;
use crate::model::{AdminCommand, Now, PlayerId, Reason, Refusal, limits, text};
use crate::rules::history::Repaint;

/// What the rules have to be told about a command.
#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    /// Who gives it, unless the host does.
    pub moderator: Option<PlayerId>,
    /// Whether the server gives it by itself.
    pub is_automatic: bool,
    pub is_online: &'a dyn Fn(PlayerId) -> bool,
    pub find_miss: quiz::FindMiss<'a>,
    pub now: Now,
}

pub fn plan(
    command: AdminCommand,
    state: &State,
    log: &CommandLog,
    circumstances: Circumstances,
) -> Result<AdminPlan, Refusal> {
    let (number, now) = (log.next_number(), circumstances.now);
    let moderator = circumstances.moderator.map(|id| state.players.resolve(id));
    if let Some(moderator) = moderator {
        people::check_moderator(moderator, &command, &state.players)?;
    }
    let spelling = text::clean(&command.spelling(&state.board.palette), limits::MESSAGE_COLUMNS);
    let decision = decide_verb(command, state, log, Circumstances { moderator, ..circumstances })
        .map_err(|why| Refusal::new(Reason::BadCommand, why))?;
    if let Some(moderator) = moderator {
        people::check_targets(moderator, &decision, state)?;
    }
    let unpainted_effect = match decision.undoes {
        Some(undone) => Effect::Undid(undone),
        None if circumstances.is_automatic => Effect::Automatic,
        None => unpainted_effect(&decision, state, log, moderator, now),
    };
    let remark = match (&unpainted_effect, decision.repaint) {
        (Effect::Confirmed(_), None) => Some("nothing has changed".to_owned()),
        _ => decision.remark.clone().or_else(|| rounds::remark(&decision, state, moderator)),
    };
    let Decision { mut changes, repaint, summary, .. } = decision;
    changes.extend(rounds::follow_pause(&changes, &state.board, now));
    Ok(AdminPlan {
        number,
        changes,
        repaint,
        summary,
        spelling: if circumstances.is_automatic { String::new() } else { spelling },
        unpainted_effect,
        moderator,
        at: now,
        remark,
    })
}

fn decide_verb(
    command: AdminCommand,
    state: &State,
    log: &CommandLog,
    Circumstances { moderator, is_online, find_miss, now, .. }: Circumstances,
) -> Decided {
    use AdminCommand as C;
    let (State { board, players, .. }, number) = (state, log.next_number());
    match command {
        C::Undo(number) => undo::take_back(number, moderator, state, log, now),
        C::Kick(name) => people::kick(players, &name),
        C::Ban { name, rollback } => {
            people::ban(players, &name, rollback, moderator.map_or(0, |_| number))
        }
        C::Unban(name) => people::unban(players, &name),
        C::Admit(code) => people::admit(state, &code, now),
        C::Confirm(claims) => people::confirm(state, &claims, now),
        C::Revoke { name, device } => people::revoke(state, &name, device),
        C::Rename { name, new_name } => people::rename(players, &name, new_name),
        C::Merge { from, into } => people::merge(state, [&from, &into], now.moment),
        C::Moderator { name, is_moderator } => people::set_moderator(state, &name, is_moderator),
        C::Accept { name, question } => quiz::accept(players, &name, question, find_miss),
        C::AddTeam(team) => teams::add(board, team),
        C::RemoveTeam(team) => teams::remove(state, &team),
        C::Assign { name, team } => teams::assign(state, &name, &team),
        C::Scoring(scoring) => teams::set_scoring(scoring),
        C::TeamColor { team, color } => teams::set_color(board, &team, color),
        C::Agenda(agenda) => rounds::set_agenda(agenda),
        C::Deal => teams::deal(state, is_online),
        C::Shuffle { seed } => teams::shuffle(state, is_online, seed),
        C::Rollback { name, since, area } => areas::roll_back(state, &name, since, area),
        C::Restore { area, to } => areas::restore(board, area, to),
        C::Rewind { area, by } => areas::restore(board, area, now.wall - by),
        C::Fill { area, color } => areas::fill(board, area, color),
        C::Protect(area) => areas::protect(board, area, true),
        C::Unprotect(area) => areas::protect(board, area, false),
        C::Grow(size) => areas::grow(board, size),
        C::Template(template) => areas::share_template(board, template),
        C::TeamTemplate { team, template } => areas::give_template(board, &team, template),
        C::Invitation(key) => decide([Change::Invitation(key)], "replaced the invitation"),
        C::Pause => decide([Change::Paused(true)], "paused the canvas"),
        C::Resume => rounds::resume(board, now),
        C::FinishIn(length) => rounds::finish_in(state, length, number, now),
        C::NewRound => rounds::start(board),
        C::Cooldown(cooldown) => rounds::set_cooldown(state, cooldown, now),
        C::Say(banner) => rounds::say(&banner),
        C::Title(title) => rounds::set_title(&title),
        C::Doors { closed: true } => {
            decide([Change::DoorsClosed(true)], "closed the doors to newcomers")
        }
        C::Doors { closed: false } => decide([Change::DoorsClosed(false)], "opened the doors"),
        C::PlayersPerAddress(0) => Err("at least 1 player must be allowed".to_owned()),
        C::PlayersPerAddress(most) => decide(
            [Change::PlayersPerAddress(most)],
            format!("allowed {} from one address", count(most.into(), "player")),
        ),
        C::Quiz(None) => decide([Change::StopQuiz], "called off the quiz"),
        C::Quiz(Some(config)) => quiz::start(config),
        C::QuizStep(step) => quiz::step(step),
    }
}

fn unpainted_effect(
    decision: &Decision,
    state: &State,
    log: &CommandLog,
    moderator: Option<PlayerId>,
    now: Now,
) -> Effect {
    let (mut inverse, mut has_changed) = (Vec::new(), false);
    for change in &decision.changes {
        let Some(own) = state.inverse(change, log.next_number(), now) else { return Effect::Final };
        has_changed |= !matches!(change, Change::Turns(..)) && own != std::slice::from_ref(change);
        inverse.extend(own);
    }
    // A rollback that paints nothing may still cancel what is buried, or in an earlier round.
    let rolled_back = |repaint| match repaint {
        Some(Repaint::Rollback { player, .. }) => Some(player),
        _ => None,
    };
    let latest = log.latest_before(log.next_number(), moderator);
    match (rolled_back(decision.repaint), latest) {
        _ if has_changed => Effect::Changed(inverse),
        (None, _) => Effect::Confirmed(inverse),
        (player, Some(latest)) if player == rolled_back(latest.repaint) => {
            Effect::Repeated { number: latest.number, inverse }
        }
        _ => Effect::Changed(inverse),
    }
}
