//! The brush.

use super::*;

fn drag(ana: &mut Harness, path: &[(u16, u16)]) {
    let cells = Vec::from_iter(path.iter().map(|&(x, y)| ana.cell_of(x, y)));
    ana.mouse(Mouse::Press, cells[0]);
    cells[1..].iter().for_each(|&cell| ana.mouse(Mouse::Drag, cell));
    ana.mouse(Mouse::Release, cells[cells.len() - 1]);
}

/// The places of all that is placed once the queue has run out, in order.
fn drawn(ana: &mut Harness) -> Vec<(u16, u16)> {
    while ana.text().contains(" queued") {
        ana.room.pass_ms(1000);
    }
    ana.placed().iter().map(|it| (it.position.x, it.position.y)).collect()
}

#[test]
fn each_tool_draws_the_same_by_a_drag_by_clicks_and_by_keys() {
    let ring = vec![(33, 20), (34, 20), (34, 21), (34, 22), (33, 22), (32, 22), (32, 21), (32, 20)];
    let filled = Vec::from_iter((20..23).flat_map(|y| (32..35).map(move |x| (x, y))));
    for (tool, wanted) in [
        ("o", vec![(32, 20), (33, 20), (34, 20), (34, 21), (34, 22)]),
        ("oo", vec![(32, 20), (33, 21), (34, 22)]),
        ("ooo", ring),
        ("oooo", filled),
    ] {
        let ways: [fn(&mut Harness); 3] = [
            |ana| drag(ana, &[(32, 20), (34, 20), (34, 22)]),
            |ana| ana.type_text(" ddss dd"),
            |ana| [(32, 20), (34, 22)].into_iter().for_each(|(x, y)| ana.click(ana.cell_of(x, y))),
        ];
        for draw in &ways[..if tool == "o" { 2 } else { 3 }] {
            let mut ana = Harness::with(&setup("64x40", 0), Options::default());
            ana.type_text(tool);
            draw(&mut ana);
            assert_eq!(drawn(&mut ana), wanted, "{tool}");
        }
    }
}

#[test]
fn a_drawing_gains_no_turn_and_one_that_is_too_large_is_refused_whole() {
    let mut ana = Harness::new();
    ana.type_text("oooo");
    drag(&mut ana, &[(20, 12), (30, 21)]);
    ana.expect("the queue has room for 101 more pixels");
    drag(&mut ana, &[(20, 12), (29, 21)]);
    ana.expect("99 queued, 16m 30s");
    assert_eq!((ana.look_at(21, 12), ana.placed().len()), (("{}".into(), RED), 1));
    let start = ana.room.now().moment;
    assert_eq!(drawn(&mut ana).len(), 100);
    assert!(ana.room.now().moment.since(start) >= Duration::from_secs(990));
}

#[test]
fn a_stroke_over_queued_pixels_recolours_them_and_blank_erases_them() {
    let mut ana = Harness::new();
    ana.type_text("o");
    drag(&mut ana, &[(20, 12), (23, 12)]);
    ana.keys(&[Key::Arrow(Direction::Right)]);
    drag(&mut ana, &[(21, 12)]);
    ana.keys(&[Key::Arrow(Direction::Left); 6]);
    drag(&mut ana, &[(22, 12)]);
    drawn(&mut ana);
    assert_eq!(ana.placed(), [Pixel::new(20, 12, 5), Pixel::new(23, 12, 5), Pixel::new(21, 12, 6)]);
}

#[test]
fn escape_backs_out_one_step_at_a_time() {
    let mut ana = Harness::new();
    ana.type_text("oo dd ss d");
    for left in ["line (o)", "2 queued", "Cancel all 2 queued pixels?"] {
        ana.keys(&[Key::Escape]);
        ana.expect(left);
    }
    ana.type_text("y");
    assert_eq!(drawn(&mut ana).len(), 1);
}

#[test]
fn undo_takes_back_what_is_queued_of_the_latest_stroke() {
    let mut ana = Harness::new();
    ana.type_text("o ddd s aaa u");
    ana.expect("4 pixels are no longer queued");
    ana.expect("3 queued");
    assert_eq!(ana.placed().len(), 1);
}

#[test]
fn a_click_on_a_colour_does_not_end_a_line() {
    let mut ana = Harness::new();
    ana.type_text("oo");
    ana.click(ana.cell_of(30, 20));
    ana.click((2, 22));
    assert_eq!(drawn(&mut ana), []);
}

#[test]
fn a_drawing_outlasts_a_failing_disk() {
    let mut ana = Harness::with(&setup("64x40", 0), Options::default());
    ana.room.store.set_failing(true);
    ana.type_text("oo ddd ");
    ana.room.pass_ms(5000);
    ana.expect("4 queued");
    ana.room.store.set_failing(false);
    assert_eq!(drawn(&mut ana).len(), 4);
}
