//! Teams.

use super::*;
use crate::model::{IndexedImage, Name, Size};

fn name(text: &str) -> Name {
    Name::lossy(text)
}

fn room_with_teams() -> Room {
    let mut room = Room::new(&setup("64x40", 0));
    for team in ["red", "blue"] {
        room.admin(AdminCommand::AddTeam(name(team))).unwrap();
    }
    room
}

fn row_of(harness: &mut Harness, text: &str) -> (u16, u16) {
    (40, harness.text().lines().position(|line| line.contains(text)).unwrap() as u16)
}

#[test]
fn a_newcomer_picks_a_team_and_may_change_it_until_they_place_a_pixel() {
    let mut room = room_with_teams();
    let client = room.player("ana");
    let mut ana = Harness::at(room, client, Options::default());
    ana.type_text("\n\n");
    ana.expect("Pick your team");
    assert_eq!(ana.placed(), []);
    let blue = row_of(&mut ana, "2 blue");
    ana.click(blue);
    ana.expect("You are in the team blue");
    ana.type_text("T1");
    ana.expect(" team red ");
    ana.type_text("\n\nT2");
    ana.expect("Not moved: you have placed a pixel for red");
    ana.room.admin(AdminCommand::RemoveTeam(name("red"))).unwrap();
    ana.expect("Your team has been removed");
    ana.room.pass_ms(3000);
    ana.expect("T pick a team");
}

#[test]
fn a_member_has_the_teams_template_in_place_of_everybodys() {
    let mut room = room_with_teams();
    let client = room.player("ana");
    let dots = |count: usize, y| {
        let image = IndexedImage::new(Size::new(count as u32, 1).unwrap(), vec![5; count]).unwrap();
        Template::new(image, Position::new(3, y), Size::LARGEST).ok()
    };
    room.admin(AdminCommand::TeamTemplate { team: name("RED"), template: dots(2, 7) }).unwrap();
    room.admin(AdminCommand::Assign { name: name("ana"), team: name("red") }).unwrap();
    room.admin(AdminCommand::Template(dots(9, 0))).unwrap();
    let mut ana = Harness::at(room, client, Options::default());
    ana.type_text("N");
    assert_eq!(ana.placed()[0].position.y, 7);
    ana.keys(&[Key::Tab]);
    ana.room.pass_ms(1000);
    assert!(ana.text().lines().any(|line| line.contains(" 1  red") && line.ends_with("1  50% ")));
    ana.type_text("T2");
    ana.expect("Not moved: the host has put you in red");
    ana.room.admin(AdminCommand::Assign { name: name("ana"), team: name("blue") }).unwrap();
    ana.expect("template 0/9");
}

#[test]
fn the_menu_fits_any_size() {
    let mut room = room_with_teams();
    let client = room.player("ana");
    let mut ana = Harness::at(room, client, Options::default());
    for (width, height) in [(0, 0), (36, 12), (37, 13), (200, 12), (80, 24)] {
        ana.resize(width, height);
        ana.mouse(Mouse::Press, (width / 2, height / 2));
        assert_eq!(ana.screen().area.width, width);
    }
    ana.expect("Esc");
}

#[test]
fn no_team_can_be_picked_once_the_event_has_finished() {
    let mut room = room_with_teams();
    room.admin(AdminCommand::FinishIn(std::time::Duration::ZERO)).unwrap();
    let client = room.player("ana");
    let mut ana = Harness::at(room, client, Options::default());
    assert!(!ana.text().contains("Pick your team"));
    ana.room.session_mut(client).request(crate::model::Request::PickTeam(name("red")));
    ana.room.pass_ms(100);
    assert_eq!(ana.room.session_mut(client).team(), None);
    ana.room.admin(AdminCommand::Resume).unwrap();
    ana.type_text("T1");
    ana.expect("You are in the team red");
}

#[test]
fn the_menu_of_teams_closes_when_the_host_picks_one() {
    let mut room = room_with_teams();
    let client = room.player("ana");
    let mut ana = Harness::at(room, client, Options::default());
    ana.expect("Pick your team");
    ana.room.admin(AdminCommand::Assign { name: name("ana"), team: name("blue") }).unwrap();
    ana.expect_no("Pick your team");
    ana.type_text("\n\n");
    assert_eq!(ana.placed().len(), 1);
}
