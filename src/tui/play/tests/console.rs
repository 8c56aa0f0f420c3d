//! The console, as `x` opens it over the game.

use super::*;
use crate::model::{ColorIndex, IndexedImage, Name, Size};

fn name(text: &str) -> Name {
    Name::lossy(text)
}

/// The host's console, with these players in the room.
fn console(players: &[&str]) -> (Harness, Vec<usize>) {
    let mut host = Harness::with(&setup("40x20", 0), Options::default());
    host.room.make_host(host.client);
    let players = players.iter().map(|it| host.room.player(it)).collect();
    host.press("x");
    (host, players)
}

fn place_of(host: &mut Harness, text: &str) -> (u16, u16) {
    let screen = host.text();
    let found = (0..)
        .zip(screen.lines())
        .find_map(|(y, line)| Some((line[..line.find(text)?].chars().count() as u16, y)));
    found.unwrap_or_else(|| panic!("no {text:?} in\n{screen}"))
}

fn click_on(host: &mut Harness, text: &str) {
    let place = place_of(host, text);
    host.click(place);
    (0..3).for_each(|_| _ = host.screen());
}

fn color_at(host: &Harness, x: u16, y: u16) -> Option<ColorIndex> {
    host.room.store.canvas().get(Position::new(x, y))
}

#[test]
fn a_dragged_area_is_filled_after_a_preview_and_the_log_takes_that_back() {
    let (mut host, _) = console(&[]);
    let screen = host.screen();
    let corner = screen.area.positions().find(|&it| screen[it].bg == WHITE).unwrap();
    host.mouse(Mouse::Press, (corner.x + 2, corner.y + 1));
    host.mouse(Mouse::Release, corner.into());
    host.press("fred\n");
    host.expect("Fill 3x4 at 0,0 with red, as shown?");
    assert_eq!((host.screen()[corner].bg, color_at(&host, 2, 3)), (RED, Some(ColorIndex(0))));
    click_on(&mut host, "y yes");
    assert_eq!(color_at(&host, 2, 3), Some(ColorIndex(5)));
    host.press("l4↑");
    host.expect("admin fill 0,0,3x4 red");
    host.press("u");
    host.expect("Take back command 1");
    host.press("y\t");
    assert_eq!(color_at(&host, 2, 3), Some(ColorIndex(0)));
    host.press("x");
    host.expect("Enter Enter");
}

#[test]
fn a_pixel_leads_to_its_author_whose_ban_shows_what_it_restores() {
    let (mut host, players) = console(&["ben", "mal"]);
    host.room.place(players[0], Pixel::new(20, 10, 9));
    (19..22).for_each(|x| host.room.place(players[1], Pixel::new(x, 10, 6)));
    host.press("3a");
    host.expect("Lit: 3 pixels by mal");
    host.press("b");
    host.expect("Ban mal, and take back all of their pixels? That changes 3 pixels");
    host.press("\n");
    assert!(host.room.session(players[1]).is_joined());
    host.press("y");
    host.expect("Banned mal: restored 3 pixels");
    assert_eq!(color_at(&host, 20, 10), Some(ColorIndex(9)));
}

#[test]
fn a_restore_does_what_its_preview_has_shown_however_long_the_host_thinks() {
    let (mut host, players) = console(&["ben"]);
    host.room.place(players[0], Pixel::new(1, 1, 9));
    host.room.pass_ms(60_000);
    host.room.place(players[0], Pixel::new(2, 1, 9));
    host.press("3*r30s\n");
    host.expect("That changes 1 pixel");
    host.room.pass_ms(60_000);
    host.press("y");
    assert_eq!([1, 2].map(|x| color_at(&host, x, 1).unwrap().0), [9, 0]);
    host.press("l");
    host.expect("Protected 800 pixels");
}

#[test]
fn people_are_admitted_found_renamed_and_assigned_together() {
    let (mut host, _) = console(&["bea", "ben", "cy"]);
    host.press("1ared, blue\nD");
    let newcomer = host.room.player("quux");
    host.press("2222");
    host.expect("1 waiting");
    click_on(&mut host, "a who waits");
    click_on(&mut host, "a let in");
    host.press("/qu\nrben\n");
    host.expect("is taken");
    host.press("rquinn\n");
    assert_eq!(host.room.session(newcomer).player().unwrap().name(), &name("quinn"));
    host.press("/be\n*tblue\n\x1b4");
    for command in ["admin team assign bea blue", "admin team assign ben blue", "quux joined"] {
        host.expect(command);
    }
}

#[test]
fn only_those_with_no_team_are_dealt() {
    let (mut host, _) = console(&["ben", "cy", "dee"]);
    host.press("1ared, blue\n");
    host.room.admin(AdminCommand::Assign { name: name("ben"), team: name("red") }).unwrap();
    assert_eq!(host.room.admin(AdminCommand::Deal).unwrap().report, "dealt 3 players into teams");
    assert!(host.room.admin(AdminCommand::Deal).unwrap().report.ends_with("nothing has changed"));
}

#[test]
fn one_key_leads_through_an_event() {
    let (mut host, players) = console(&["ben"]);
    host.press("nred, blue\n");
    for team in ["red", "blue"] {
        host.expect(&format!("Next: pick a picture for {team}"));
        host.press("n");
        assert!(matches!(host.play_screen.poll_errand(), Some(Errand::List(..))));
        host.call(|screen, view| {
            screen.handle_found(Ok(Found::Entries("art".into(), Vec::new())), view)
        });
        host.press("sweden\n-→\n");
    }
    for (next, keys) in
        [("let people in", "n"), ("deal 2 players", "n"), ("start the round", "n2\n")]
    {
        host.expect(&format!("Next: {next}"));
        host.press(keys);
    }
    let wanted =
        host.room.session(players[0]).feed.template().unwrap().pixels().collect::<Vec<_>>();
    wanted.iter().take(20).for_each(|&pixel| host.room.place(players[0], pixel));
    let wrong = Pixel { color: ColorIndex(5), ..wanted[20] };
    host.room.place(players[0], wrong);
    assert!(host.screen().content.iter().any(|cell| [cell.fg, cell.bg].contains(&RED)));
    host.room.player("cy");
    host.room.pass_ms(1000);
    host.screen();
    host.expect("Next: deal 1 player");
    host.press("np");
    host.room.pass_ms(600_000);
    host.expect("paused, 1m 59s left");
    host.press("nNny");
    host.expect("finished");
    host.expect("by template");
    host.press("n");
    let Some(Errand::SaveFolder(_, files)) = host.play_screen.poll_errand() else {
        panic!("nothing is saved")
    };
    assert_eq!(
        Vec::from_iter(files.iter().map(|it| it.0)),
        ["players.csv", "teams.csv", "picture.png", "report.html"]
    );
    host.call(|screen, view| screen.handle_found(Ok(Found::Saved("results".into())), view));
    host.press("ny\t");
    host.expect("round 2");
    host.expect("Next: start the round of 2m");
}

#[test]
fn a_moderator_is_offered_only_what_will_work_until_the_host_takes_it_away() {
    let mut ana = Harness::new();
    ana.room.player("ben");
    let set_role = |ana: &mut Harness, player, is_moderator| {
        ana.room.admin(AdminCommand::Moderator { name: name(player), is_moderator }).unwrap();
    };
    ["ana", "ben"].into_iter().for_each(|player| set_role(&mut ana, player, true));
    ana.press("x↓?");
    ["Rename", "Ban", "Kick", "Fill", "Pause", "Next:", "joined"]
        .iter()
        .for_each(|it| ana.expect_no(it));
    ana.press("\x1b3luy");
    ana.expect("Took back command 3");
    ana.press("u");
    ana.expect("There is no command to take back");
    set_role(&mut ana, "ana", false);
    ana.expect_no("People");
}

#[test]
fn no_input_at_any_size_breaks_it() {
    let keys = Vec::from_iter("nNuvpcwsTQPMDatSdrbkioAflL*/ 1234+-0?y5\n\n\n\t\x1b\x1b↑↓→".chars());
    let (mut host, players) = console(&["ben", "小明"]);
    let (image, mut random) = (
        IndexedImage::new(Size::new(9, 1).unwrap(), vec![5; 9]).unwrap(),
        fastrand::Rng::with_seed(1),
    );
    for _ in 0..1500 {
        let area = host.play_screen.state.surface.area;
        let actions = [
            Mouse::Press,
            Mouse::Drag,
            Mouse::Release,
            Mouse::RightPress,
            Mouse::Wheel(Direction::Up),
        ];
        match random.u8(..20) {
            0 => host.resize(random.u16(..130), random.u16(..40)),
            1 => {
                _ = host
                    .room
                    .session_mut(players[0])
                    .request(crate::model::Request::Place(Pixel::new(20, 10, random.u8(..9))))
            }
            2..6 => host.mouse(
                actions[random.usize(..5)],
                (random.u16(..=area.width), random.u16(..=area.height)),
            ),
            _ if host.play_screen.console.is_none() => host.press("\x1bx"),
            _ => host.press(&keys[random.usize(..keys.len())].to_string()),
        }
        let found = match host.play_screen.poll_errand() {
            Some(Errand::List(..)) => {
                Ok(Found::Entries("art".into(), vec![("a.png".into(), false)]))
            }
            Some(Errand::ReadImage(_)) => Ok(Found::Image(image.clone())),
            Some(_) => Err("that has failed".to_owned()),
            None => continue,
        };
        host.call(|screen, view| screen.handle_found(found, view));
    }
    assert!(host.room.admin(AdminCommand::Pause).unwrap().number > 10);
}

#[test]
fn the_preview_of_several_bans_is_what_they_do_together() {
    let (mut host, players) = console(&["mal", "max"]);
    host.room.place(players[0], Pixel::new(20, 10, 5));
    host.room.place(players[1], Pixel::new(20, 10, 6));
    host.press("2/ma\n*b");
    host.expect("That changes 1 pixel");
    let screen = host.screen();
    assert!(screen.content().iter().all(|cell| cell.fg != RED && cell.bg != RED));
    host.press("y");
    assert_eq!(color_at(&host, 20, 10), Some(ColorIndex(0)));
}
