//! The canvas's settings, and its plan.

use super::{Action, action, for_host, results, teams};
use crate::formats::plan;
use crate::model::{AdminCommand, InviteKey, Scoring, parse_span, span};
use crate::system;
use crate::tui::console::prompt::Prompt;
use crate::tui::console::state::Context;
use crate::tui::errand::Errand;

pub const ACTIONS: &[Action] = &[
    action("P", "", "Save this set-up as a plan, for next time", for_host, save_plan),
    action("M", "", "Say something: show everyone a message, or take it down", for_host, |cx| {
        cx.open(Prompt::command("Say; nothing takes the banner down", "Text", |it| {
            Ok(AdminCommand::Say(it.to_owned()))
        }))
    }),
    action(
        "D",
        "",
        "Close the doors, so that newcomers wait to be admitted",
        |cx| cx.is_host() && !are_doors_closed(cx),
        toggle_doors,
    ),
    action("D", "", "Open the doors", |cx| cx.is_host() && are_doors_closed(cx), toggle_doors),
    action("", "", "Change the title", for_host, |cx| {
        cx.open(Prompt::command("Title", "Text", |it| Ok(AdminCommand::Title(it.to_owned()))))
    }),
    action("", "", "Change the cooldown", for_host, |cx| {
        cx.open(Prompt::command(
            format!("The cooldown is {}", span(cx.view.board.settings.pace.cooldown)),
            "New (5s, 1m)",
            |it| parse_span(it).map(AdminCommand::Cooldown),
        ))
    }),
    action("", "", "Grow the canvas to a larger size", for_host, |cx| {
        cx.open(Prompt::command(format!("Grow from {}", cx.view.board.size), "WxH", |it| {
            it.parse().map(AdminCommand::Grow)
        }))
    }),
    action("", "", "Give everybody a picture to copy (template)", for_host, |cx| {
        teams::pick_template(None, cx)
    }),
    action("", "", "Move or size everybody's picture", has_shared_template, |cx| {
        teams::move_template(None, cx)
    }),
    action("", "", "Take everybody's picture away", has_shared_template, |cx| {
        cx.send(AdminCommand::Template(None))
    }),
    action(
        "",
        "",
        "Scoring: rank the teams by pixels",
        |cx| cx.is_host() && cx.state.set_up.scoring != Scoring::Pixels,
        |cx| cx.send(AdminCommand::Scoring(Scoring::Pixels)),
    ),
    action(
        "",
        "",
        "Scoring: rank the teams by their templates",
        |cx| cx.is_host() && cx.state.set_up.scoring == Scoring::Pixels,
        |cx| cx.send(AdminCommand::Scoring(Scoring::Template)),
    ),
    action("", "", "Limit the players per address", for_host, |cx| {
        cx.open(Prompt::command("Players from one address", "At most", |it| {
            it.parse().map(AdminCommand::PlayersPerAddress).map_err(|_| "write a number".to_owned())
        }));
    }),
    action("", "", "Replace the invitation", for_host, replace_invitation),
];

fn are_doors_closed(cx: &Context) -> bool {
    cx.view.board.conditions.doors_closed
}

fn toggle_doors(cx: &mut Context) {
    cx.send(AdminCommand::Doors { closed: !are_doors_closed(cx) });
}

fn has_shared_template(cx: &Context) -> bool {
    cx.state.set_up.template(None).is_some()
}

fn replace_invitation(cx: &mut Context) {
    match system::random() {
        Ok(key) => cx.open(Prompt::confirm(
            "Replace the invitation? The old QR code stops working for strangers.",
            vec![AdminCommand::Invitation(InviteKey(key))],
        )),
        Err(error) => cx.complain(&error.to_string()),
    }
}

fn save_plan(cx: &mut Context) {
    cx.open(Prompt::text(
        "Save the plan, for termplace host --plan FILE",
        "File",
        "plan.toml",
        |typed, cx| {
            let text = plan::write(cx.view.board, &cx.state.set_up);
            cx.state
                .requests
                .run(Errand::SaveFile(typed.to_owned(), text.into_bytes()), |found, cx| {
                    _ = results::report_saved("the plan is", found, cx)
                });
            Ok(())
        },
    ));
}
