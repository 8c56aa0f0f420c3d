//! Importing, and the commands that read a canvas file.

use std::fs;
use std::io::Write;

use image::AnimationDecoder;

use crate::support::{Home, read_image};

const ROWS: &str = "timestamp,user_id,pixel_color,coordinate
2022-04-02 10:00:00.25 UTC,second,#000000,\"3,1\"
2022-04-01 10:00:00 UTC,first,#FF4500,\"3,1,4,1\"
2022-04-03 10:00:00 UTC,broken,#FF4500,\"2000,1\"
";
const RED: [u8; 3] = [0xFF, 0x45, 0];

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn imported(flags: &str) -> Home {
    let home = Home::new();
    fs::write(home.path("rows"), gzip(ROWS)).unwrap();
    let ran = home.run(&format!("import rows --file art {flags}")).ok();
    assert!(
        ran.stderr.contains("line 4: 2000,1 is off") && ran.stdout.contains("skipped 1 row"),
        "{ran:?}"
    );
    home
}

#[test]
fn a_dataset_is_applied_in_time_order_and_can_be_seen_at_any_time() {
    let home = imported("");
    let pixels_at = |when: &str| {
        home.run(&format!("export out.png --file art {when}")).ok();
        let image = read_image(&home.path("out.png"));
        assert_eq!(image.dimensions(), (2000, 2000));
        [image.get_pixel(3, 1).0, image.get_pixel(4, 1).0]
    };
    assert_eq!(pixels_at(""), [[0; 3], RED]);
    assert_eq!(pixels_at("--at 5m"), [[0; 3], RED]);
    assert_eq!(pixels_at("--at 2022-04-02T12:00:00+02:00"), [RED, RED]);
    assert_eq!(pixels_at("--at 2022-04-01T09:59:59Z"), [[255; 3]; 2]);

    let csv = home.run("history --file art").ok().stdout;
    assert_eq!(
        csv.lines().last(),
        Some("2022-04-02 10:00:00.250 UTC,#0b1b3d565b3d,#000000,\"3,1\"")
    );
    fs::write(home.path("again.csv"), csv).unwrap();
    assert_eq!(home.run("import again.csv --file again --json").json()["placements"], 3);
    assert_eq!(home.ask(&home.serve("art"), "get 3 1 --json").json()["player"], "#0b1b3d565b3d");
}

#[test]
fn a_timelapse_runs_from_blank_to_the_finished_picture() {
    let home = imported("--size 6x3");
    home.run("timelapse out.gif --file art --length 3s --scale 2").ok();
    let file = std::io::BufReader::new(fs::File::open(home.path("out.gif")).unwrap());
    let frames =
        image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    let shown: Vec<_> =
        frames.iter().map(|it| [7, 8].map(|x| it.buffer().get_pixel(x, 3).0[1])).collect();
    assert_eq!(shown, [[255, 255], [0x45, 255], [0x45, 0x45], [0, 0x45]]);
    assert_eq!(frames.iter().map(|it| it.delay().numer_denom_ms().0).sum::<u32>(), 3000);
}

#[test]
fn an_image_becomes_a_canvas_in_the_nearest_colours() {
    let home = Home::new();
    let image =
        image::RgbaImage::from_fn(2, 1, |x, _| image::Rgba([[250, 9, 9, 255], [0; 4]][x as usize]));
    image.save(home.path("logo.png")).unwrap();
    home.run("import logo.png --file art").ok();
    home.run("export out.png --file art").ok();
    assert_eq!(read_image(&home.path("out.png")).into_raw(), [0xE5, 0, 0, 255, 255, 255]);
}

#[test]
fn a_failed_import_leaves_nothing_and_no_canvas_is_overwritten() {
    let home = imported("");
    let canvas = fs::read(home.path("art")).unwrap();
    home.run("import rows --file art").fails(2, "never overwrites");
    home.run("export art --file art").fails(2, "it is a canvas file");
    assert!(fs::read(home.path("art")).unwrap() == canvas);

    let whole = gzip(&ROWS.replace("2000,1", "1,1"));
    for (bytes, complaint) in [
        (&whole[..whole.len() - 9], "cannot import bad"),
        (b"name,age\nana,9\n", "none of the headers"),
        (b"timestamp,user_id,pixel_color,coordinate\n", "no usable rows"),
        (b"\x89PNG\r\n\x1a\n", "damaged"),
        (b"", "none of the headers"),
    ] {
        fs::write(home.path("bad"), bytes).unwrap();
        home.run("import bad --file new").fails(2, complaint);
    }
    home.run("history --file rows").fails(2, "not a termplace canvas");
    home.run("timelapse out.gif --file absent").fails(2, "no canvas file");
    assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 3);
}

#[test]
fn history_is_read_beside_a_server_and_no_name_is_a_formula() {
    let home = Home::new();
    let server = home.serve("");
    home.ask(&server, "put 1 2 red --name =1+1").ok();
    assert!(home.run("history").ok().stdout.ends_with(" UTC,'=1+1,#E50000,\"1,2\"\n"));
    assert_eq!(home.run("history --json").json()["player"], "=1+1");
    home.run("timelapse out.gif").ok();
}
