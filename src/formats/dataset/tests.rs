use super::*;

/// Each pixel as `x,y=color`, and each bad row as `line: problem`.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let mut reader = Reader::new(bytes.as_ref()).unwrap().expect("a header");
    let (size, palette) = (reader.edition().size(), reader.edition().palette());
    let describe = |row: Result<Row, BadRow>| match row {
        Ok(row) => {
            let pixel = |it: Record| {
                format!("{}={}", it.pixel.position, palette.swatch(it.pixel.color).name)
            };
            row.records().map(pixel).collect::<Vec<_>>().join(" ")
        }
        Err(BadRow { line, problem }) => format!("{line}: {problem}"),
    };
    std::iter::from_fn(|| reader.next_row(size, &palette).unwrap()).map(describe).collect()
}

#[test]
fn the_2017_dataset_has_indices_and_a_few_broken_rows() {
    let rows = "ts,user_hash,x_coordinate,y_coordinate,color
2017-04-03 17:38:22.331 UTC,a,999,0,5
1491241102331,b,0,999,15
2017-04-01 00:00:00 UTC,c,1000,5,1
2017-04-01 00:00:00 UTC,d,,,
1.49124E+12,e,1,1,1
1491241102331,f,1,1,16";
    let expected = [
        "999,0=red",
        "0,999=purple",
        "4: 1000,5 is off the 1000x1000 canvas",
        "5: the coordinate is missing",
        "6: '1.49124E+12' is not a time of the 2017 dataset",
        "7: '16' is not a colour of the 2017 dataset",
    ];
    assert_eq!(read(rows), expected);
}

#[test]
fn the_2022_dataset_has_rectangles_and_a_stray_quote_costs_one_row() {
    let rows = "timestamp,user_id,pixel_color,coordinate
2022-04-04 00:53:51.5 UTC,a,#000000,\"7,1,8,2\"
2022-04-04 00:53:51 UTC,\"b,#000000,\"1,1\"
2022-04-04 00:53:51 UTC,c,#123456,\"1,1\"
2022-04-04 00:53:51.57 UTC,d,#ff4500,\"1999,1999\"";
    let rows = read(rows);
    assert_eq!(rows[0], "7,1=black 8,1=black 7,2=black 8,2=black");
    assert!(rows[1].starts_with("3: ") && rows[2].starts_with("4: '#123456'"), "{rows:?}");
    assert_eq!(rows[3], "1999,1999=red");
}

#[test]
fn the_2023_dataset_has_its_origin_in_the_middle_and_circles() {
    let rows = "timestamp,user,coordinate,pixel_color
2023-07-20 13:00:26.088 UTC,a,\"-1500,-1000\",#FFFFFF
2023-07-20 13:00:26.088 UTC,a,\"{X: 1499, Y: 0, R: 1}\",#000000
2023-07-20 13:00:26.088 UTC,a,\"1500,0\",#FFFFFF";
    let circle = "2999,999=black 2998,1000=black 2999,1000=black 2999,1001=black";
    assert_eq!(read(rows), ["0,0=white", circle, "4: 1500,0 is off the 3000x2000 canvas"]);
}

#[test]
fn a_spreadsheets_copy_reads_the_same_and_counts_its_own_lines() {
    let saved = "\u{FEFF}My export\r\n\r\nTimestamp;User ID;Pixel Color;Coordinate;\r\n;;;;\r\n\
                 2022-04-04T00:53:51Z;a; #FF4500 ;12,30;\r\n\r\noops;b;#FF4500;1,1;\r\n";
    let expected = ["12,30=red", "7: 'oops' is not a time of the 2022 dataset"];
    assert_eq!(read(saved), expected);
    assert_eq!(read(saved.replace("\r\n", "\r").replace(';', "\t")), expected);
    assert_eq!(read(Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes))), expected);
    assert!(Reader::new(&b"name,age\nana,9\n"[..]).unwrap().is_none());
}

#[test]
fn fractions_of_a_second_count_by_their_place() {
    let ms = |text: &str| parse_time(text).unwrap().unix_ms() - 1_649_033_631_000;
    let times =
        ["51", "51.5", "51.57", "51.577"].map(|it| ms(&format!("2022-04-04 00:53:{it} UTC")));
    assert_eq!(times, [0, 500, 570, 577]);
    assert_eq!(ms("2022-04-04T02:53:51+02:00"), 0);
    assert_eq!(ms("2022-04-04\u{A0}00:53:51\u{A0}UTC"), 0);
}

#[test]
fn sorting_is_by_time_and_stable_across_runs() {
    let mut random = fastrand::Rng::with_seed(1);
    let record = |author| Record {
        at: WallTime::from_unix_ms(random.i64(-5..20)),
        author,
        pixel: Pixel::new(random.u16(..), random.u16(..), random.u8(..)),
    };
    let mut records: Vec<Record> = (0..1000).map(record).collect();
    let mut sorter = Sorter::new(std::env::temp_dir());
    sorter.run_records = 100;
    records.iter().for_each(|&record| sorter.push(record).unwrap());
    records.sort_by_key(|record| record.at);
    assert_eq!(Vec::from_iter(sorter.sorted().unwrap().map(Result::unwrap)), records);
}
