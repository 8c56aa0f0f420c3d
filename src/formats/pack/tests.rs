use proptest::prelude::*;

use super::entry::shuffle_choices;
use super::*;
use crate::testing::seeded;

/// Each question as `text = answers [choices]`, with the choices sorted, and then the warnings.
fn summary(bytes: &[u8]) -> Vec<String> {
    summary_with(bytes, None)
}

/// Leaves out the notes on how the file was read.
fn summary_with(bytes: &[u8], columns: Option<&str>) -> Vec<String> {
    let columns = columns.map(|spec| spec.parse().unwrap());
    let (pack, mut warnings) =
        read(bytes, columns.as_ref()).unwrap_or_else(|problem| (Vec::new(), vec![problem.message]));
    warnings.retain(|it| !it.starts_with("took ") && !it.contains("was read as "));
    let line = |question: &Question| {
        let mut choices = question.choices().to_vec();
        choices.sort();
        format!("{} = {} [{}]", question.text(), question.answers().join("|"), choices.join("|"))
            .replace(" []", "")
    };
    pack.iter().map(line).chain(warnings).collect()
}

#[test]
fn a_sheet_is_the_same_however_it_is_saved() {
    let csv = "\"In 1789, which city?\",Orléans,Orleans|Cenabum\n2*3?,6\n";
    let tsv = "In 1789, which city?\tOrléans\tOrleans\tCenabum\r\n2*3?\t6\t\t\r\n";
    let texts = [
        csv.to_owned(),
        tsv.to_owned(),
        csv.replace('\n', "\r"),
        format!("\u{FEFF}QUESTION,Answer,Alternatives\n{csv}"),
        format!("Pub quiz,,\n,,\n{csv},,\n"),
        format!("sep=,\nWho knows most?\nSaved,today\n\n Question ,answer,also\n{csv}question,answer,also\n"),
        "Round 1\nIn 1789, which city?;Orléans;\"Orleans;Cenabum\"\n2*3?;6;".to_owned(),
        ";Quiz\n;question;answer;alternatives\n;In 1789, which city?;Orléans;Orleans;Cenabum\n;2*3?;6".to_owned(),
        "question|category|answer|also|notes\nIn 1789, which city?|France|Orléans|Orleans;Cenabum|hard\n2*3?|Sums|6".to_owned(),
        "id,Answer,Question,Alternatives\n1,Orléans,\"In 1789, which city?\",Orleans|Cenabum\n2,6,2*3?".to_owned(),
        format!("Pub quiz,December\n,\n{csv}"),
        format!("Questions,Answers,Synonyms\n{csv}"),
        "1;In 1789, which city?;Orléans;Orleans|Cenabum\n2;2*3?;6".to_owned(),
        "# Two, for a start\nIn 1789, which city?*Orléans*Orleans*Cenabum\n\n2*3?*6".to_owned(),
    ];
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(order));
    let encoded = [
        utf16(&format!("\u{FEFF}{tsv}"), u16::to_le_bytes),
        utf16(&format!("\u{FEFF}{csv}"), u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(csv).0.into_owned(),
    ];
    for bytes in texts.into_iter().map(String::into_bytes).chain(encoded) {
        let expected = ["In 1789, which city? = Orléans|Orleans|Cenabum", "2*3? = 6"];
        assert_eq!(summary(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn each_format_keeps_what_it_can_and_names_the_lines_of_the_rest() {
    let cases: &[(&[u8], &[&str])] = &[
        (b"Alone?\nA?,a\n\n\nB?,\n,c\n\"D\nd?\",d\nE?", &["A? = a", "D d? = d", "line 1: there is no answer", "line 5: there is no answer", "line 6: there is no question", "line 9: there is no answer"]),
        (b"A?,a\n\"B?,b\nC?,c\n", &["A? = a", "line 2: a quote is never closed, so the rest of the file is one cell"]),
        (b"Question,Answer,Wrong 1,Wrong 2\nA?,a,b,c\nB?,b,,", &["A? = a [a|b|c]", "B? = b"]),
        (b"Question,A,B,Answer\nQ?,x,y,y\nR?,x,y,A", &["Q? = y [x|y]", "R? = x [x|y]"]),
        (b"Question,Option A,Option B,Correct option\nQ?,x,y,b", &["Q? = y [x|y]"]),
        (b"Red planet*Mars\nno star\n\x1b[2JX*\x07y", &["Red planet = Mars", "[2JX = y", "line 2: there is no answer"]),
        (
            br#"{"response_code":0,"results":[
              {"question":"&quot;Caf&eacute;&quot; &amp;amp;?","correct_answer":"It&#039;s","incorrect_answers":["b",3]},
              {"question":"B?"}]}"#,
            &["\"Café\" &amp;? = It's [3|It's|b]", "line 3: missing field `correct_answer`"],
        ),
        (br#"[{"question":"A?","correct_answer":true,"incorrect_answers":["False"]}]"#, &["A? = True [False|True]"]),
        (
            b"\n#Q Finish it:\nA caf\xe9\n\nor not?\n^ yes\nA no\nB yes\n\n#Q B?\nA b\n\n#Q C?\n^ c\nA x\nB y\n\n#Q D?\n^ d\n\nThe end",
            &["Finish it: A café or not? = yes [no|yes]", "D? = d", "line 10: there is no answer", "line 13: the answer is not one of the choices"],
        ),
    ];
    for (bytes, expected) in cases {
        assert_eq!(summary(bytes), *expected);
    }
}

#[test]
fn headings_and_evidence_give_the_columns_their_roles() {
    let cases: &[(&str, &[&str])] = &[
        ("Question,Answer,Teacher\nQ?,a,Kim", &["Q? = a"]),
        ("Q,A\nQ?,a", &["Q? = a"]),
        (
            "question,op1,op2,op3,answer\nQ?,x,y,z,0\nR?,x,y,z,2",
            &["Q? = x [x|y|z]", "R? = z [x|y|z]"],
        ),
        ("question,A,B,C,answer\nQ?,3,1,2,1\nR?,7,8,9,8", &["Q? = 1 [1|2|3]", "R? = 8 [7|8|9]"]),
        ("Question,Answer 1,Answer 2,Answer 3,Correct\nQ?,3,1,2,1", &["Q? = 3 [1|2|3]"]),
        ("Question,Answer 1,Answer 2,Answer 3,Correct\nQ?,x,y,z,\"1,3\"", &["Q? = x|z [x|y|z]"]),
        (
            "question,option_a,option_b,correct\nQ?,A) x,B) y,option_b\nR?,A. x,B. y,A. x",
            &["Q? = y [x|y]", "R? = x [x|y]"],
        ),
        (
            "question,option 1,option 2,answer\nQ?,x,y,z\nR?,u,v,w",
            &["Q? = z [x|y|z]", "R? = w [u|v|w]"],
        ),
        (
            "question,option 1,option 2,answer\nQ?,x,y,Y\nR?,u,v,w",
            &["Q? = y [x|y]", "line 3: the answer 'w' is not one of the choices"],
        ),
        ("question,options,answer\nQ?,\"['x, y', 'z']\",z", &["Q? = z [x, y|z]"]),
        (
            "question,A,B,answer\nBold?,<b>x</b>,<i>x</i>,A",
            &["Bold? = <b>x</b> [<b>x</b>|<i>x</i>]"],
        ),
        (
            "round\tclue_value\tanswer\tquestion\n1\t200\tIt has rings\tSaturn",
            &["It has rings = Saturn"],
        ),
        ("| Question | Answer |\n|---|:--|\n| Q? | a |", &["Q? = a"]),
        (
            "Question,Option 2,Option 1,Correct\nQ?,y,x,1\nOne and one?,,,2\nTotal,,,3",
            &[
                "Q? = x [x|y]",
                "One and one? = 2",
                "line 4: it has no choices, and looks like a total",
            ],
        ),
        ("MCQ,Choices,Correct\nQ?,a-> x || b-> y || c-> z,c", &["Q? = z [x|y|z]"]),
        ("Q?;x;y;z;A;Space\nR?;x;y;z;C;Sport", &["Q? = x [x|y|z]", "R? = z [x|y|z]"]),
        (
            "\"Who said, \"\"Hi\"\"?\", \"Ana, twice\"\nHow tall, 6'2\"",
            &["Who said, \"Hi\"? = Ana, twice", "How tall = 6'2\""],
        ),
        ("Вопрос;Вариант А;Вариант Б;Ответ\nQ?;x;y;Б", &["Q? = y [x|y]"]),
        ("問題,ア,イ,正解\nQ?,x,y,イ", &["Q? = y [x|y]"]),
        ("Question,Choices,Answer\nQ?,A) x B) y,B", &["Q? = y [x|y]"]),
        ("Statement,True/False\nThe sun is a star,T", &["The sun is a star = T"]),
        (
            "Q?,x\nR?,y\nIn 1969, who?,z\nMetres?,1,000",
            &[
                "Q? = x",
                "R? = y",
                "line 3: a comma seems to have split a cell; put that cell in quotes",
                "line 4: a comma seems to have split a cell; put that cell in quotes",
            ],
        ),
        ("Question,Answer\nQ?,a,easy\nR?,b,hard", &["Q? = a", "R? = b"]),
        ("Space,Q?,a\nSport,R?,b", &["Q? = a", "R? = b"]),
        ("Q?,x,y,z,B\nR?,x,y,z,c", &["Q? = y [x|y|z]", "R? = z [x|y|z]"]),
        (
            r#"question;options;answer
Q?;{"A":"x, y","B":"z"};A"#,
            &["Q? = x, y [x, y|z]"],
        ),
        ("question,options,answer\nQ?,x$y,2", &["Q? = y [x|y]"]),
        ("Question,Answer\n1066,Hastings\nCO2,gas", &["1066 = Hastings", "CO2 = gas"]),
        ("Question,Answer\nPointer?,int*", &["Pointer? = int*"]),
        ("Frage,Antwort,Lektion,Seite\nQ?,x,1,12\nR?,y,2,30", &["Q? = x", "R? = y"]),
        ("Q?,x,y,y\nR?,,,z", &["Q? = y [x|y]", "R? = z"]),
        ("Q?,x|y,y\nR?,u|v,u", &["Q? = y [x|y]", "R? = u [u|v]"]),
        ("Use of `x`,none\nUse of `y`,some", &["Use of `x` = none", "Use of `y` = some"]),
        (
            "#separator:tab\n#html:true\n#deck column:1\n#tags column:4\nDeck\t<b>Hund</b>\tdog\tpets",
            &["Hund = dog"],
        ),
        (
            r#"[{"question":"Is+1%2B1+two%3F","correct_answer":"It%20is"}]"#,
            &["Is 1+1 two? = It is"],
        ),
        (r#"[{"question":"1+1","correct_answer":"2"}]"#, &["1+1 = 2"]),
    ];
    for (text, expected) in cases {
        assert_eq!(summary(text.as_bytes()), *expected, "{text}");
    }
}

#[test]
fn a_sheet_in_doubt_is_refused_with_columns_that_then_read_it() {
    let cases = [
        ("Swali,Jibu\nQ?,a\nR?,b", "row 1 looks like a header", "Q? = a"),
        ("Swali,Jibu,Kosa 1,Kosa 2\nQ?,x,y,z\nR?,w", "row 1 looks like a header", "Q? = x [x|y|z]"),
        ("Country,Capital\nPeru,Lima", "row 1 looks like a header", "Peru = Lima"),
        ("Question,Teacher's key\nQ?,a", "row 1 looks like a header", "Q? = a"),
        (
            "Question,Answer 1,Answer 2\nQ?,a,b",
            "no heading says which of columns B-C",
            "Q? = a [a|b]",
        ),
        ("Q?,x,y,z,2\nR?,x,y,z,3", "column E may give the right choice's number", "Q? = y [x|y|z]"),
        ("Q?,a,b,x\nR?,d,y,z", "columns B-D may be right answers, or choices", "Q? = a [a|b|x]"),
        ("Question,Mmoja,Mbili,Answer\nQ?,x,y,B", "columns B-C may be the choices", "Q? = y [x|y]"),
        ("Q?,x,1\nR?,y,2\nS?,z,1", "column C does not look like answers", "Q? = x"),
        ("Q?,x,easy\nR?,y,easy", "column C does not look like answers", "Q? = x"),
    ];
    for (text, reason, first) in cases {
        let Unreadable { message, sample } = read(text.as_bytes(), None).unwrap_err();
        assert!(
            message.starts_with(reason) && sample.unwrap().table()[0].contains("| B"),
            "{text}: {message}"
        );
        let (_, columns) = message.split_once("--columns ").unwrap();
        assert_eq!(summary_with(text.as_bytes(), Some(columns))[0], first, "{text}");
    }
}

#[test]
fn older_encodings_are_read() {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1252};
    for (encoding, question, answer) in [
        (SHIFT_JIS, "日本で一番高い山は何ですか", "富士山"),
        (WINDOWS_1250, "Które miasto leży nad Wisłą i było stolicą?", "Kraków"),
        (WINDOWS_1252, "Which café did Zoë’s friend open?", "São Tomé"),
    ] {
        let line = format!("{question},{answer}\n");
        assert_eq!(summary(&encoding.encode(&line).0), [format!("{question} = {answer}")]);
    }
}

#[test]
fn a_workbook_gives_numbers_and_dates_as_it_shows_them() {
    let workbooks: [&[u8]; 2] = [
        include_bytes!("../../../tests/fixtures/inputs/formats.xlsx"),
        include_bytes!("../../../tests/fixtures/inputs/formats.ods"),
    ];
    for bytes in workbooks {
        let mut lines = summary(bytes);
        lines.retain(|line| !line.contains("took "));
        let expected = [
            "Year? = 1969",
            "Share? = 25%",
            "Price? = 3.50",
            "Agent? = 007",
            "Day? = 20 July 1969",
            "R&D? = a < b",
            "Round two? = yes",
            "sheet 'Notes', which has no header, was left out",
        ];
        assert_eq!(lines, expected);
    }
}

#[test]
fn local_dates_early_dates_and_huge_numbers_are_as_a_workbook_shows_them() {
    let row = |(number, (style, value))| {
        format!(
            r#"<row r="{number}"><c r="A{number}" t="inlineStr"><is><t>Q?</t></is></c><c r="B{number}" s="{style}"><v>{value}</v></c></row>"#
        )
    };
    let cells = [(1, "25404"), (2, "25404"), (3, "6.022E+23"), (4, "-40345")];
    let rows = String::from_iter((1..).zip(cells).map(row));
    let styles =
        String::from_iter([0, 31, 57, 3, 14].map(|id| format!(r#"<xf numFmtId="{id}"/>"#)));
    let link = |kind, target| {
        format!(
            r#"<Relationships><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let mut workbook = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, xml) in [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="s" sheetId="1" r:id="r1"/></sheets></workbook>"#
                .to_owned(),
        ),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/1.xml")),
        ("xl/styles.xml", format!("<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>")),
        ("xl/worksheets/1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ] {
        workbook.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut workbook, xml.as_bytes()).unwrap();
    }
    let expected = ["1969-07-20", "1969-07-20", "602,200,000,000,000,000,000,000", "1789-07-14"];
    assert_eq!(
        summary(&workbook.finish().unwrap().into_inner()),
        expected.map(|it| format!("Q? = {it}"))
    );
}

#[test]
fn a_file_past_a_limit_is_refused_with_it() {
    let mut bomb = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    bomb.start_file("xl/styles.xml", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::copy(&mut std::io::repeat(b' ').take(9 << 20), &mut bomb).unwrap();
    let cases = [
        (bomb.finish().unwrap().into_inner(), "8 MiB of styles"),
        ("x,".repeat(300).into_bytes(), "256 columns"),
        ("\n".repeat(limits::PACK_LINES + 1).into_bytes(), "2,000,000 lines"),
        (
            format!("[{}{{}}]", "{},".repeat(limits::PACK_QUESTIONS)).into_bytes(),
            "250,000 questions",
        ),
    ];
    for (bytes, limit) in cases {
        assert!(summary(&bytes)[0].contains(limit), "{limit}");
    }
}

#[test]
fn an_unusable_file_says_which_formats_are_read() {
    let prose = b"Dear all,\nthe quiz is off.\nSorry, everyone.\nSee you\nsoon";
    for bytes in [
        &b""[..],
        b"question,answer\n",
        b"PK\x03\x04\0\0",
        b"{\"results\":[",
        b"{}",
        prose,
        b"::Q1:: Red?, roughly {=Mars ~Io}",
    ] {
        assert!(read(bytes, None).unwrap_err().message.ends_with(FORMATS));
    }
}

#[test]
fn a_choice_is_not_right_for_its_place() {
    let place = |number: u32| {
        let choices =
            shuffle_choices(&number.to_string(), "a", ["b", "c", "d"].map(str::to_owned).into());
        choices.iter().position(|choice| choice == "a").unwrap()
    };
    assert!((0..4).all(|wanted| (0..400).filter(|&number| place(number) == wanted).count() > 60));
}

#[test]
fn choices_that_speak_of_each_other_keep_their_order() {
    let sheet = "Question,A,B,C,D,Answer\nQ?,z,y,x,All of the above,D";
    let (pack, _) = read(sheet.as_bytes(), None).unwrap();
    assert_eq!(pack[0].choices(), ["z", "y", "x", "All of the above"]);
    let sheet = "Question,Answer,Wrong 1,Wrong 2\nQ?,None of the above,y,x";
    assert_eq!(read(sheet.as_bytes(), None).unwrap().0[0].choices()[2], "None of the above");
}

#[test]
fn knowledge_is_a_pack_or_a_list() {
    let list =
        |entries: &[&str]| Knowledge::Entries(entries.iter().map(|&it| it.to_owned()).collect());
    let known = |text: &str| read_knowledge(text.as_bytes()).map(|(knowledge, _)| knowledge);
    assert_eq!(
        known("Washington, D.C.\r\n\r\nJuly 14, 1789\r\n"),
        Ok(list(&["Washington, D.C.", "July 14, 1789"]))
    );
    assert!(matches!(known("A?*a"), Ok(Knowledge::Pack(_))));
    assert!(known(" \n").is_err() && known("{\"results\":").is_err());
}

#[test]
fn the_built_in_files_are_whole() {
    let (pack, warnings) = read(QUESTIONS.as_bytes(), None).unwrap();
    assert!(pack.len() >= 100 && warnings.is_empty());
    assert_eq!(crate::quiz::draw(&pack, Some(999), Some(0), 0).questions.len(), pack.len());
    assert_eq!(read_knowledge(KNOWLEDGE.as_bytes()), Ok((built_in_knowledge(), Vec::new())));
    assert_eq!(std::collections::BTreeSet::from_iter(KNOWLEDGE.lines()).len(), 100);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_gives_clean_questions_or_an_error(text in r#"(#Q |\^|A |question|[,;*?"\n\t{\[é\x1b a]){0,40}"#) {
        for question in read(text.as_bytes(), None).map(|(pack, _)| pack).unwrap_or_default() {
            prop_assert!(!question.answer().is_empty() && !question.text().contains(char::is_control));
        }
    }
}
