use proptest::prelude::*;

use super::entry::shuffle_choices;
use super::*;
use crate::testing::seeded;

/// Each question as `text = answers [choices]`, with the choices sorted, and then the warnings.
fn summary(bytes: &[u8]) -> Vec<String> {
    let (pack, warnings) = read(bytes).unwrap_or_else(|problem| (Vec::new(), vec![problem]));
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
        format!("sep=,\nWho knows most?\nSaved,today\n\n Question ,answer\n{csv}question,answer\n"),
        "Round 1\nIn 1789, which city?;Orléans;\"Orleans;Cenabum\"\n2*3?;6;".to_owned(),
        ";Quiz\n;question;answer\n;In 1789, which city?;Orléans;Orleans;Cenabum\n;2*3?;6".to_owned(),
        "question|category|answer|also|notes\nIn 1789, which city?|France|Orléans|Orleans;Cenabum|hard\n2*3?|Sums|6".to_owned(),
        "id,Answer,Question,Alternatives\n1,Orléans,\"In 1789, which city?\",Orleans|Cenabum\n2,6,2*3?".to_owned(),
        format!("Pub quiz,December\n,\n{csv}"),
        format!("Questions,Answers\n{csv}"),
        "1;In 1789, which city?;Orléans;Orleans|Cenabum\n2;2*3?;6".to_owned(),
        "# Two, for a start\nIn 1789, which city?*Orléans*Orleans*Cenabum\n\n2*3?*6".to_owned(),
    ];
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(order));
    let encoded = [
        utf16(&format!("\u{FEFF}{tsv}"), u16::to_le_bytes),
        utf16(&format!("\u{FEFF}{csv}"), u16::to_be_bytes),
        utf16(tsv, u16::to_le_bytes),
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
fn an_unusable_file_says_which_formats_are_read() {
    let prose = b"Dear all,\nthe quiz is off.\nSorry, everyone.\nSee you\nsoon";
    for bytes in
        [&b""[..], b"question,answer\n", b"PK\x03\x04\0\0", b"{\"results\":[", b"{}", prose]
    {
        assert!(read(bytes).unwrap_err().ends_with(FORMATS));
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
    let (pack, warnings) = parse(QUESTIONS).unwrap();
    assert!(pack.len() >= 100 && warnings.is_empty());
    assert_eq!(crate::quiz::draw(&pack, 999, 0, 0).questions.len(), pack.len());
    assert_eq!(read_knowledge(KNOWLEDGE.as_bytes()), Ok((built_in_knowledge(), Vec::new())));
    assert_eq!(std::collections::BTreeSet::from_iter(KNOWLEDGE.lines()).len(), 100);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_gives_clean_questions_or_an_error(text in r#"(#Q |\^|A |question|[,;*?"\n\t{\[é\x1b a]){0,40}"#) {
        for question in read(text.as_bytes()).map(|(pack, _)| pack).unwrap_or_default() {
            prop_assert!(!question.answer().is_empty() && !question.text().contains(char::is_control));
        }
    }
}
