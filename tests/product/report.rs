//! What people take home: the report, and one team's part of the picture and the timelapse.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::{Home, Server, read_frames, read_image};

const RED: [u8; 3] = [0xE5, 0, 0];
const WHITE: [u8; 3] = [255; 3];

/// Two teams have finished, one with a template, and a vandal has been rolled back.
fn finished_event(home: &Home) -> Server {
    image::RgbImage::from_pixel(2, 1, image::Rgb(RED)).save(home.path("flag.png")).unwrap();
    let server = home.serve("art --size 8x4 --cooldown 0 --private --title <b>7a");
    home.ask_all(
        &server,
        "admin team add north, admin team add south, admin template flag.png --at 4,2 --team north, \
         put 4 2 red --name <i>&amp, put 0 0 blue --name ben, put 1 0 blue --name ben, \
         admin team assign <i>&amp north, admin team assign ben south, \
         put 5 2 green --name vandal, admin ban vandal --rollback, put 5 2 red --name <i>&amp, admin finish-in 0",
    );
    server
}

/// The first embedded file of a kind, saved under `name`.
fn extract(page: &str, kind: &str, name: &str, home: &Home) -> std::path::PathBuf {
    let data = page.split(&format!("data:image/{kind};base64,")).nth(1).unwrap().split('"').next();
    fs::write(home.path(name), BASE64_STANDARD.decode(data.unwrap()).unwrap()).unwrap();
    home.path(name)
}

#[test]
fn the_report_agrees_with_the_standings_and_has_no_address_secret_markup_or_vandal() {
    let home = Home::new();
    let server = finished_event(&home);
    assert_eq!(home.ask(&server, "report out.html --json").json()["file"], "out.html");
    let page = fs::read_to_string(home.path("out.html")).unwrap();
    for wanted in
        ["<bdi>north</bdi> wins", "100% of its template", "2. <bdi>south</bdi>", "&lt;b&gt;7a"]
    {
        assert!(page.contains(wanted), "no {wanted}");
    }
    let rows = home
        .ask(&server, "standings --json")
        .columns(&["place", "player", "team", "standing", "placed"]);
    for row in rows.as_array().unwrap() {
        let [name, team] = [1, 2].map(|it| html_escape::encode_safe(row[it].as_str().unwrap()));
        let figures = format!(r#"<td class="figure">{}<td class="figure">{}"#, row[3], row[4]);
        assert!(page.contains(&format!(
            "<tr><td>{}<td><bdi>{name}</bdi><td><bdi>{team}</bdi>{figures}\n",
            row[0]
        )));
    }
    let key = server.banner["invitation"].as_str().unwrap().rsplit('=').next().unwrap();
    for unwanted in ["vandal", "127.0.0.1", "http:", "<i>", "<b>", "<script", key] {
        assert!(!page.contains(unwanted), "it has {unwanted}");
    }
    let frames = read_frames(&extract(&page, "gif", "in.gif", &home));
    let at_flag = Vec::from_iter(frames.iter().map(|it| it.get_pixel(5 * 80, 2 * 80).0));
    assert_eq!(at_flag, [WHITE, WHITE, WHITE, WHITE, RED]);
    home.ask(&server, "export out.png --scale 175").ok();
    assert!(
        read_image(&extract(&page, "png", "in.png", &home)) == read_image(&home.path("out.png"))
    );

    home.ask(&server, "admin new-round").ok();
    assert!(home.run("report next.html --file art").ok().stderr.contains("--round 1"));
    assert!(!fs::read_to_string(home.path("next.html")).unwrap().contains("wins"));
    home.run("report again.html --file art --round 1").ok();
    assert!(fs::read_to_string(home.path("again.html")).unwrap() == page);
    home.run("report out.html --file art --round 3").fails(2, "there is no round 3");
    home.run("report out.png --file art").fails(2, "must end in .html");
}

#[test]
fn an_area_has_only_its_own_pixels_and_takes_no_time_for_others() {
    let home = Home::new();
    let server = finished_event(&home);
    home.ask(&server, "export part.png --area 3,2,2x1").ok();
    assert_eq!(read_image(&home.path("part.png")).into_raw(), [WHITE, RED].concat());
    home.ask(&server, "timelapse part.gif --area 4,2,2x1 --scale 1 --clean").ok();
    let frames =
        Vec::from_iter(read_frames(&home.path("part.gif")).into_iter().map(|it| it.into_raw()));
    assert_eq!(frames, [[WHITE, WHITE], [RED, WHITE], [RED, RED]].map(|it| it.concat()));
    for command in ["export a.png", "timelapse a.gif"] {
        home.run(&format!("{command} --file art --area 7,0,2x1"))
            .fails(2, "overhangs the 8x4 canvas");
    }
}
