//! How `termplace admin` spells each command.

use std::time::Duration;

use super::{AdminCommand, Name, Palette, QuizConfig, QuizMode, QuizStep, Template, span};

impl AdminCommand {
    /// The words after `termplace admin`, quoted for a shell. A file's name is not known, and stands as `FILE`.
    pub fn spelling(&self, palette: &Palette) -> String {
        let name = |name: &Name| quoted(name.as_str());
        let time = |length: &Duration| span(*length).replace(' ', "");
        let color = |color| quoted(&palette.swatch(color).name);
        let flag = |flag: &str, value: Option<String>| {
            value.map(|it| format!(" --{flag} {it}")).unwrap_or_default()
        };
        let template = |template: &Option<Template>| match template.as_ref().map(Template::area) {
            Some(area) => format!("template FILE --at {} --fit {}", area.corner, area.size),
            None => "template --clear".to_owned(),
        };
        match self {
            Self::Kick(player) => format!("kick {}", name(player)),
            Self::Ban { name: player, rollback: true } => {
                format!("ban {} --rollback", name(player))
            }
            Self::Ban { name: player, .. } => format!("ban {}", name(player)),
            Self::Unban(player) => format!("unban {}", name(player)),
            Self::Rollback { name: player, since, area } => {
                let (since, area) = (since.map(|it| it.rfc3339()), area.map(|it| it.to_string()));
                format!("rollback {}{}{}", name(player), flag("since", since), flag("area", area))
            }
            Self::Restore { area, to } => format!("restore {area} --to {}", to.rfc3339()),
            Self::Rewind { area, by } => format!("restore {area} --to {}", time(by)),
            Self::Fill { area, color: index } => format!("fill {area} {}", color(*index)),
            Self::Protect(area) => format!("protect {area}"),
            Self::Unprotect(area) => format!("unprotect {area}"),
            Self::Pause => "pause".to_owned(),
            Self::Resume => "resume".to_owned(),
            Self::Cooldown(length) => format!("cooldown {}", time(length)),
            Self::Grow(size) => format!("grow {size}"),
            Self::Say(text) => format!("say {}", quoted(text)),
            Self::Doors { closed } => format!("doors {}", if *closed { "closed" } else { "open" }),
            Self::Admit(code) => format!("admit {}", quoted(code)),
            Self::FinishIn(length) => format!("finish-in {}", time(length)),
            Self::Template(new) => template(new),
            Self::TeamTemplate { team, template: new } => {
                format!("{} --team {}", template(new), name(team))
            }
            Self::Quiz(Some(QuizConfig { questions, options, .. })) => format!(
                "quiz --questions {}{}{}{}",
                questions.len(),
                flag("mode", (options.mode != QuizMode::Buzzer).then(|| options.mode.to_string())),
                flag("time", (!options.time.is_zero()).then(|| time(&options.time))),
                if options.is_manual { " --manual" } else { "" },
            ),
            Self::QuizStep(QuizStep::Start) => "quiz --start".to_owned(),
            Self::QuizStep(QuizStep::Next) => "quiz --next".to_owned(),
            Self::QuizStep(QuizStep::Pause) => "quiz --pause".to_owned(),
            Self::QuizStep(QuizStep::Resume) => "quiz --resume".to_owned(),
            Self::QuizStep(QuizStep::Extend(more)) => format!("quiz --extend {}", time(more)),
            Self::Quiz(None) => "quiz --stop".to_owned(),
            Self::Undo(Some(number)) => format!("undo {number}"),
            Self::Undo(None) => "undo".to_owned(),
            Self::PlayersPerAddress(most) => format!("players-per-address {most}"),
            Self::Rename { name: player, new_name } => {
                format!("rename {} {}", name(player), name(new_name))
            }
            Self::Merge { from, into } => format!("merge {} {}", name(from), name(into)),
            Self::Moderator { name: player, is_moderator: true } => {
                format!("moderator {}", name(player))
            }
            Self::Moderator { name: player, .. } => format!("moderator {} --remove", name(player)),
            Self::Title(title) => format!("title {}", quoted(title)),
            Self::AddTeam(team) => format!("team add {}", name(team)),
            Self::RemoveTeam(team) => format!("team remove {}", name(team)),
            Self::Assign { name: player, team } => {
                format!("team assign {} {}", name(player), name(team))
            }
            Self::Deal => "team deal".to_owned(),
            Self::Shuffle { .. } => "team shuffle".to_owned(),
            Self::TeamColor { team, color: index } => {
                format!("team color {} {}", name(team), color(*index))
            }
            Self::NewRound => "new-round".to_owned(),
            Self::Accept { name: player, question } => {
                let question = flag("question", question.map(|it| it.to_string()));
                format!("quiz --accept {}{question}", name(player))
            }
            Self::Revoke { name: player, device } => format!("revoke {} {device}", name(player)),
            Self::Confirm(claims) => {
                claims.iter().fold("confirm".to_owned(), |all, it| all + " " + &name(&it.1))
            }
            Self::Invitation(_) => "invitation --replace".to_owned(),
            Self::Scoring(scoring) => format!("scoring {}", scoring.word()),
            Self::Agenda(agenda) => {
                let length = Some(agenda.length).filter(|it| !it.is_zero()).map(|it| time(&it));
                let pack = agenda.quiz.as_ref().and_then(|it| it.pack.as_deref()).map(quoted);
                format!("plan{}{}", flag("length", length), flag("pack", pack))
            }
        }
    }
}

fn quoted(text: &str) -> String {
    shell_words::quote(text).into_owned()
}
