//! Files with flipped bits, and files of older formats.

use super::*;

/// Two rounds with teams, and a history of more than one page.
fn played_canvas(home: &Home) {
    let mut session = Session::start(home, "a");
    session.paint(300);
    home.ask_all(
        &session.server,
        "admin team add north, put 1 1 blue, admin team shuffle, admin title Art, admin new-round, put 2 2 blue",
    );
    session.stop();
    // A backup has no free space, in which a bit could flip unnoticed and do no harm.
    home.run("backup packed --file a").ok();
    shell(home, "mv packed a");
}

fn flip(home: &Home, file: &str, bit: usize) {
    let mut bytes = fs::read(home.path(file)).unwrap();
    bytes[bit / 8] ^= 1 << (bit % 8);
    fs::write(home.path(file), bytes).unwrap();
}

fn find(home: &Home, file: &str, wanted: &[u8]) -> usize {
    let bytes = fs::read(home.path(file)).unwrap();
    8 * bytes.windows(wanted.len()).rposition(|window| window == wanted).unwrap()
}

#[test]
fn a_damaged_file_is_refused_by_each_command_and_the_advice_saves_the_rest() {
    let home = Home::new();
    played_canvas(&home);
    let results = |file: &str| home.run(&format!("standings --round 1 --file {file}")).ok().stdout;
    let (stored, before) = (placements(&home, "a"), results("a"));
    let select = "SELECT at_ms FROM placements WHERE id = 150";
    let at_ms: i64 =
        Connection::open(home.path("a")).unwrap().query_row(select, [], |row| row.get(0)).unwrap();
    let cases = [
        (find(&home, "a", &at_ms.to_be_bytes()[2..]) + 40, stored - 1, "lost: 1 placement"),
        (find(&home, "a", b"Art") + 1, stored, "in doubt: the table"),
        (find(&home, "a", b"joined_ms") + 1, stored, ""),
        (3, stored, ""),
        (8 * 16 + 1, stored, ""),
        (8 * 47 + 5, stored, ""),
        (find(&home, "a", b"#E50000") + 14, stored, "1 colour of the palette"),
    ];
    for (bit, saved, loss) in cases {
        shell(&home, "cp a b; rm -f saved* copy");
        flip(&home, "b", bit);
        shell(&home, "cp b damaged");
        for command in ["export x.png --file b", "backup copy --file b", &format!("{SERVE} b")] {
            home.run(command).fails(2, "termplace salvage NEW --file b");
        }
        let salvaged = home.run("salvage saved --file b --json");
        assert!(
            salvaged.stderr.contains(loss) && salvaged.stderr.is_empty() == loss.is_empty(),
            "{salvaged:?}"
        );
        assert_eq!(
            (&salvaged.json()["placements"], results("saved")),
            (&saved.into(), before.clone())
        );
        home.ask(&home.serve("saved"), "put 3 3 blue").ok();
        shell(&home, "cmp b damaged");
    }
}

#[test]
fn damage_in_the_wal_of_a_crashed_canvas_is_noticed_and_costs_no_later_pixel() {
    for bit in [8 * 17, 8 * 10_000] {
        let home = Home::new();
        paint_and_crash(&home, "a", 20);
        flip(&home, "a-wal", bit);
        home.run("history --file a").fails(2, "-wal file fails its checksum");
        home.run(&format!("{SERVE} a")).fails(2, "salvage");
        assert_eq!(home.run("salvage saved --file a --json").json()["placements"], 20);
    }
}

#[test]
fn a_migration_says_so_and_keeps_the_old_file_unless_the_start_is_refused() {
    let home = Home::new();
    home.copy_fixture("event-2/canvas.termplace", "d/art.termplace");
    shell(&home, "cp d/art.termplace original");
    home.run(&format!("{SERVE} d/art.termplace --size 3x3")).fails(2, "--size");
    shell(&home, "cmp d/art.termplace original");
    assert_eq!(names(&home.path("d")), ["art.termplace", "art.termplace-lock"]);
    home.serve("d/art.termplace").expect_log("art.format-2.termplace is a copy of it as it was");
    shell(&home, "cmp d/art.format-2.termplace original");
    assert!(!home.serve("d/art.termplace").log().contains("format"));
}
