//! The projector.

use super::*;
use crate::model::Name;
use crate::tui::projector::Projector;
use crate::tui::widgets::large_text::Font;

struct Wall {
    room: Room,
    client: usize,
    projector: Projector,
}

impl Wall {
    fn new() -> Self {
        let mut room =
            Room::new(&CanvasOptions { title: Some("Room 12".into()), ..setup("64x40", 0) });
        let client = room.watcher();
        let view = ViewContext::of(room.session(client), room.now().moment).unwrap();
        let mut projector = Projector::new(None, ColorDepth::True, Rect::ZERO.into(), view);
        projector.send_queued(room.session_mut(client), Moment::START);
        Self { room, client, projector }
    }

    fn with_page() -> Self {
        let (mut wall, web_url) = (Self::new(), Some("http://192.0.2.7:7523".to_owned()));
        wall.room.set_invitation(Invitation {
            host: "192.0.2.7".into(),
            game_port: 7522,
            web_url,
            ..Invitation::default()
        });
        wall
    }

    fn screen(&mut self, width: u16, height: u16) -> Buffer {
        self.room.pass_ms(1000);
        let (now, mut buffer) =
            (self.room.now().moment, Buffer::empty(Rect::new(0, 0, width, height)));
        let session = self.room.session_mut(self.client);
        while let Some(event) = session.poll_event() {
            self.projector.handle_event(&event, ViewContext::of(session, now).unwrap());
        }
        let view = ViewContext::of(session, now).unwrap();
        self.projector.handle_resize(buffer.area.into(), view);
        self.projector.draw(view, &mut buffer);
        self.projector.send_queued(session, now);
        buffer
    }

    fn press_space(&mut self) {
        let view = ViewContext::of(self.room.session(self.client), self.room.now().moment).unwrap();
        self.projector.handle_input(Input::Key(Key::Char(' ')), view);
    }

    /// Returns how many seconds that has taken.
    fn wait_for_finale(&mut self) -> usize {
        (0..99).take_while(|_| !self.text().contains("Final standings")).count()
    }

    fn text(&mut self) -> String {
        text_of(&self.screen(160, 45))
    }

    #[track_caller]
    fn expect_headline(&mut self, words: &str) {
        let text = self.text();
        let is_shown = |font: Font| font.rows(words, 999).iter().all(|row| text.contains(row));
        assert!(Font::LARGEST_FIRST.into_iter().any(is_shown), "no {words:?} in\n{text}");
    }
}

#[test]
fn it_shows_all_of_the_canvas_how_to_join_and_what_is_going_on() {
    let mut wall = Wall::new();
    let ben = wall.room.player("ben");
    wall.room.place(ben, Pixel::new(63, 39, 5));
    let mut draw = |width, height| {
        let buffer = wall.screen(width, height);
        let is_blank = |cell: &&ratatui::buffer::Cell| cell.bg == WHITE && cell.symbol() == " ";
        (text_of(&buffer), buffer.content.iter().filter(is_blank).count())
    };
    for ((width, height), activity, white_cells) in
        [((80, 24), "ben at 63,39", 64 * 20 - 1), ((200, 50), "Leaders", 128 * 40 - 2)]
    {
        let (text, white) = draw(width, height);
        let wanted = ["Room 12", "1 online", "termplace join 192.0.2.7", activity];
        assert!(wanted.iter().all(|it| text.contains(it)), "{text}");
        assert_eq!(white, white_cells);
    }
    assert!((0..40).all(|side| draw(side * 2, side / 3).1 < 64 * 20));
}

#[test]
fn names_are_whole() {
    let mut wall = Wall::with_page();
    let names = ["Amelia", "Benno", "Carl", "Dana", "Freya", "Wolfgang Amadeus"];
    for (x, name) in (0..).zip(names) {
        let player = wall.room.player(name);
        wall.room.place(player, Pixel::new(x, 39, 5));
    }
    for width in 120..200 {
        let text = text_of(&wall.screen(width, 70));
        assert!(names.iter().all(|name| text.matches(name).count() == 3), "{text}");
    }
}

#[test]
fn each_phase_has_its_headline_and_nothing_from_another() {
    let mut wall = Wall::with_page();
    let name = |text: &str| Name::lossy(text);
    for team in ["north", "south"] {
        wall.room.admin(AdminCommand::AddTeam(name(team))).unwrap();
    }
    wall.room.admin(AdminCommand::Say("Draw a cat".into())).unwrap();
    wall.expect_headline("192.0.2.7:7523");
    assert!(wall.screen(160, 45).content.iter().all(|cell| cell.bg != crate::tui::theme::WARNING));

    let ana = wall.room.player("ana");
    wall.room.admin(AdminCommand::Assign { name: name("ana"), team: name("south") }).unwrap();
    wall.room.place(ana, Pixel::new(1, 1, 5));
    wall.room.admin(AdminCommand::Pause).unwrap();
    wall.expect_headline("Paused");
    wall.room.admin(AdminCommand::Resume).unwrap();
    wall.room.admin(AdminCommand::FinishIn(Duration::from_secs(272))).unwrap();
    wall.expect_headline("4:31");
    assert!(wall.text().contains("c hides the code"));

    wall.room.admin(AdminCommand::Doors { closed: true }).unwrap();
    let text = wall.text();
    assert!(text.contains("The doors are closed") && !text.contains("c hides the code"), "{text}");

    wall.room.pass_ms(272_000);
    wall.wait_for_finale();
    wall.expect_headline("south");
    wall.expect_headline("wins");
    let text = wall.text();
    assert!(!text.contains("Draw a cat") && !text.contains("To play"), "{text}");
    wall.room.admin(AdminCommand::Say("Thank you".into())).unwrap();
    assert!(wall.text().contains("Thank you"));
}

#[test]
fn the_finale_plays_the_round_before_it_names_the_winner_and_can_be_skipped_and_played_again() {
    let mut wall = Wall::new();
    let ben = wall.room.player("ben");
    (0..600).for_each(|index| wall.room.place(ben, Pixel::new(index % 64, index / 64, 5)));
    wall.room.admin(AdminCommand::FinishIn(Duration::ZERO)).unwrap();
    let red = Vec::from_iter(
        (0..5).map(|_| wall.screen(160, 45).content.iter().filter(|it| it.bg == RED).count()),
    );
    assert!(red[0] == 0 && red[2..].is_sorted_by(|a, b| a < b), "{red:?}");
    assert!(!wall.text().contains("ben"));
    assert!((9..=11).contains(&wall.wait_for_finale()));
    wall.expect_headline("ben");
    wall.expect_headline("wins");
    wall.press_space();
    assert!(wall.text().contains("Space skips"));
    wall.press_space();
    assert_eq!(wall.wait_for_finale(), 0);
}
