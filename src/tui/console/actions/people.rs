//! What can be done with the people who are marked, or with the one who is chosen.

use super::areas::{self, confirm, confirm_with_preview};
use super::{Action, action};
use crate::model::{AdminCommand, Name, PlayerInfo, Preview, Query, Report, limits, span, text};
use crate::tui::console::prompt::{Choice, Prompt};
use crate::tui::console::state::Context;
use crate::tui::widgets::devices;

pub const ACTIONS: &[Action] = &[
    action(
        "a",
        "let in",
        "Let in: admit this newcomer, or confirm their claim",
        |cx| any(cx, may_let_in),
        let_in,
    ),
    action(
        "a",
        "who waits",
        "Go to those who wait to be let in",
        |cx| !any(cx, may_let_in) && cx.state.people.all().iter().any(|it| may_let_in(it, cx)),
        |cx| cx.state.people.choose_first(),
    ),
    action(
        "C",
        "confirm all",
        "Confirm all claims that are not in doubt",
        |cx| !plain_claims(cx).is_empty(),
        |cx| cx.send(AdminCommand::Confirm(plain_claims(cx))),
    ),
    action(
        "r",
        "rename",
        "Rename",
        |cx| one(cx).is_some_and(|it| may_touch(it, cx) || is_self(it, cx)),
        rename,
    ),
    action("b", "ban", "Ban, and take back all of their pixels", |cx| any(cx, may_ban), ban),
    action(
        "b",
        "unban",
        "Unban",
        |cx| any(cx, may_unban),
        |cx| send_each(may_unban, AdminCommand::Unban, cx),
    ),
    action(
        "t",
        "team",
        "Put in a team",
        |cx| cx.is_host() && !cx.view.board.teams.is_empty() && any(cx, may_touch),
        assign,
    ),
    action("k", "kick", "Kick: disconnect, and let come back", |cx| any(cx, may_kick), kick),
    action(
        "i",
        "pixels",
        "Show their pixels, and their details",
        |cx| one(cx).is_some(),
        show_pixels,
    ),
    action(
        "o",
        "",
        "Roll back their pixels, within the selected area if there is one",
        |cx| any(cx, may_touch),
        roll_back,
    ),
    action(
        "d",
        "",
        "List their devices, to link or revoke one",
        |cx| cx.is_host() && one(cx).is_some(),
        list_devices,
    ),
    action(
        "A",
        "",
        "Accept their latest wrong answer in the quiz",
        |cx| cx.is_host() && any(cx, may_touch),
        |cx| send_each(may_touch, |name| AdminCommand::Accept { name, question: None }, cx),
    ),
    action(
        "",
        "",
        "Ban, and leave their pixels",
        |cx| any(cx, may_ban),
        |cx| send_each(may_ban, |name| AdminCommand::Ban { name, rollback: false }, cx),
    ),
    action(
        "",
        "",
        "Make a moderator",
        |cx| any(cx, may_promote),
        |cx| {
            send_each(may_promote, |name| AdminCommand::Moderator { name, is_moderator: true }, cx)
        },
    ),
    action(
        "",
        "",
        "Make a moderator an ordinary player again",
        |cx| any(cx, may_demote),
        |cx| {
            send_each(may_demote, |name| AdminCommand::Moderator { name, is_moderator: false }, cx)
        },
    ),
    action("", "", "Merge into another player", |cx| cx.is_host() && one(cx).is_some(), merge),
];

type Test = fn(&PlayerInfo, &Context) -> bool;

fn is_self(person: &PlayerInfo, cx: &Context) -> bool {
    cx.view.session.player().is_some_and(|own| *own.name() == person.name)
}

/// A moderator can do nothing to another.
fn may_touch(person: &PlayerInfo, cx: &Context) -> bool {
    person.is_player() && (cx.is_host() || !person.profile.is_moderator)
}

fn may_let_in(person: &PlayerInfo, cx: &Context) -> bool {
    !person.is_player() && (cx.is_host() || !person.claim.as_ref().is_some_and(|it| it.is_for_host))
}

fn may_ban(person: &PlayerInfo, cx: &Context) -> bool {
    may_touch(person, cx) && !person.banned
}

fn may_unban(person: &PlayerInfo, cx: &Context) -> bool {
    cx.is_host() && person.banned
}

fn may_kick(person: &PlayerInfo, cx: &Context) -> bool {
    may_touch(person, cx) && person.online
}

fn may_promote(person: &PlayerInfo, cx: &Context) -> bool {
    cx.is_host() && may_ban(person, cx) && !person.profile.is_moderator
}

fn may_demote(person: &PlayerInfo, cx: &Context) -> bool {
    cx.is_host() && person.profile.is_moderator
}

fn any(cx: &Context, test: Test) -> bool {
    cx.state.people.targets().into_iter().any(|it| test(it, cx))
}

/// The player, if just one is meant.
fn one<'a>(cx: &'a Context) -> Option<&'a PlayerInfo> {
    if let [person] = cx.state.people.targets()[..] {
        Some(person).filter(|it| it.is_player())
    } else {
        None
    }
}

fn names(test: Test, cx: &Context) -> Vec<Name> {
    cx.state
        .people
        .targets()
        .into_iter()
        .filter(|it| test(it, cx))
        .map(|it| it.name.clone())
        .collect()
}

/// Some names for a question.
fn listed(names: &[Name]) -> String {
    match names.len() {
        ..=4 => Vec::from_iter(names.iter().map(Name::as_str)).join(", "),
        count => text::count(count as u64, "player"),
    }
}

fn send_each(test: Test, command: fn(Name) -> AdminCommand, cx: &mut Context) {
    let commands = names(test, cx).into_iter().map(command);
    cx.state.requests.commands.extend(commands);
    cx.state.people.unmark();
}

fn plain_claims(cx: &Context) -> Vec<(String, Name)> {
    cx.state
        .people
        .all()
        .iter()
        .filter(|it| it.is_plain_claim())
        .filter_map(PlayerInfo::to_confirm)
        .collect()
}

/// A claim that is in doubt is asked about first.
fn let_in(cx: &mut Context) {
    let people =
        Vec::from_iter(cx.state.people.targets().into_iter().filter(|it| may_let_in(it, cx)));
    let command = |it: &&PlayerInfo| {
        it.to_confirm()
            .map(|claim| AdminCommand::Confirm(vec![claim]))
            .or(it.admit_code.clone().map(AdminCommand::Admit))
    };
    let commands = Vec::from_iter(people.iter().filter_map(command));
    match people.iter().find(|it| it.claim.is_some() && !it.is_plain_claim()) {
        Some(doubtful) => confirm(
            format!("Is that really {}? Mind: {}.", doubtful.name, doubtful.note()),
            commands,
            cx,
        ),
        None => cx.state.requests.commands.extend(commands),
    }
}

fn rename(cx: &mut Context) {
    let Some(name) = one(cx).map(|it| it.name.clone()) else { return };
    cx.open(Prompt::text(format!("Rename {name}"), "New name", "", move |typed, cx| {
        let new_name: Name = typed.parse()?;
        cx.state.people.expect_rename(new_name.clone());
        cx.send(AdminCommand::Rename { name: name.clone(), new_name });
        Ok(())
    }));
}

fn ban(cx: &mut Context) {
    let names = names(may_ban, cx);
    let commands =
        names.iter().map(|it| AdminCommand::Ban { name: it.clone(), rollback: true }).collect();
    let preview = Preview::Rollback { names: names.clone(), since: None, area: None };
    confirm_with_preview(
        format!("Ban {}, and take back all of their pixels?", listed(&names)),
        commands,
        preview,
        cx,
    );
}

fn roll_back(cx: &mut Context) {
    let (names, area) = (names(may_touch, cx), cx.state.canvas.selection());
    cx.open(Prompt::text(
        format!("Roll back {}", listed(&names)),
        "How far back? (90s, 5m)",
        "all",
        move |typed, cx| {
            let (ago, since) =
                (typed != "all").then(|| areas::time_ago(typed, cx)).transpose()?.unzip();
            let commands = names
                .iter()
                .map(|it| AdminCommand::Rollback { name: it.clone(), since, area })
                .collect();
            let preview = Preview::Rollback { names: names.clone(), since, area };
            let (when, place) =
                (ago.map(|it| format!(" of the last {it}")), area.map(|it| format!(" in {it}")));
            let question = format!(
                "Take back {}'s pixels{}{}?",
                listed(&names),
                when.unwrap_or_default(),
                place.unwrap_or_default()
            );
            confirm_with_preview(question, commands, preview, cx);
            Ok(())
        },
    ));
}

fn kick(cx: &mut Context) {
    let names = names(may_kick, cx);
    confirm(
        format!("Disconnect {}, who may come back?", listed(&names)),
        names.into_iter().map(AdminCommand::Kick).collect(),
        cx,
    );
}

fn assign(cx: &mut Context) {
    let names = names(may_touch, cx);
    let members = |team: &Name| {
        cx.state.people.all().iter().filter(|it| it.profile.team.as_ref() == Some(team)).count()
    };
    let choice = |team: &Name| {
        let commands = Vec::from_iter(
            names.iter().map(|it| AdminCommand::Assign { name: it.clone(), team: team.clone() }),
        );
        Choice::new(team.to_string(), text::count(members(team) as u64, "member"), |cx| {
            cx.state.requests.commands.extend(commands);
            cx.state.people.unmark();
        })
    };
    let mut teams = cx.view.board.teams.clone();
    teams.sort_by_cached_key(members);
    let choices = teams.iter().map(choice).collect();
    cx.open(Prompt::pick(format!("A team for {}", listed(&names)), choices));
}

fn merge(cx: &mut Context) {
    let Some(from) = one(cx).map(|it| it.name.clone()) else { return };
    let choice = |person: &PlayerInfo| {
        let (from, into) = (from.clone(), person.name.clone());
        Choice::new(into.to_string(), "", move |cx| {
            confirm(
                format!("Make {from}'s devices and pixels {into}'s?"),
                vec![AdminCommand::Merge { from, into }],
                cx,
            )
        })
    };
    let choices = cx
        .state
        .people
        .all()
        .iter()
        .filter(|it| it.is_player() && it.name != from)
        .map(choice)
        .collect();
    cx.open(Prompt::pick(format!("Merge {from} into"), choices));
}

pub(super) fn show_pixels(cx: &mut Context) {
    let Some(PlayerInfo { name, placed, address, profile, .. }) = one(cx).cloned() else { return };
    let all = Preview::Rollback { names: vec![name.clone()], since: None, area: None };
    cx.state.requests.ask(Query::Preview(all), move |report, cx| {
        let Report::Preview { count, pixels } = report else { return };
        cx.state.canvas.spotlight(pixels.iter().map(|it| it.position).collect());
        let details = [
            profile.team.map(|it| format!(" of {it}")),
            address.filter(|it| !it.is_empty()).map(|it| format!(" at {it}")),
        ];
        let (details, count) =
            (String::from_iter(details.into_iter().flatten()), text::count(count, "pixel"));
        cx.hint(&format!(
            "Lit: {count} by {name}{details}, who has placed {placed} · Esc shows all"
        ));
    });
}

fn list_devices(cx: &mut Context) {
    let Some(name) = one(cx).map(|it| it.name.clone()) else { return };
    cx.state.requests.ask(Query::Devices(Some(name.clone())), move |report, cx| {
        let Report::Devices(list) = report else { return };
        let owner = name.clone();
        let mut choices =
            vec![Choice::new("Link a new device", "", |cx| show_link_code(owner, cx))];
        for device in list {
            let question =
                format!("Shut out {name}'s device {} ({})?", device.id, device.kind.word());
            let command = AdminCommand::Revoke { name: name.clone(), device: device.id };
            choices.push(Choice {
                row: devices::row(&device),
                then: Box::new(|cx| confirm(question, vec![command], cx)),
            });
        }
        cx.open(Prompt::pick(format!("{name}'s devices; choose one to revoke it"), choices));
    });
}

fn show_link_code(name: Name, cx: &mut Context) {
    cx.state.requests.ask(Query::LinkCode(Some(name)), |report, cx| {
        let (Report::LinkCode { player, code }, Some(invitation)) =
            (report, cx.view.session.feed.invitation())
        else {
            return;
        };
        let title =
            format!("{code} links one device to {player}, within {}", span(limits::LINK_CODE_LIFE));
        cx.open(Prompt::Code {
            title,
            link: invitation.page_for_code(&code),
            lines: invitation.lines_for_code(&code),
        });
    });
}
