//! Reads a recorded conversation, and compares its frames with live ones. It knows the encoding of
//! varints and strings, and nothing about any message.

use std::collections::HashMap;
use std::io::Read;

pub struct Recording {
    /// The flags that the recorded server was started with.
    pub flags: String,
    pub steps: Vec<Step>,
}

pub struct Step {
    /// The line and its number, for a failure to show.
    pub source: String,
    pub connection: String,
    pub action: Action,
}

pub enum Action {
    Connects,
    Sends(Frame),
    Receives(Frame),
    IsClosed,
}

pub struct Frame(Vec<Field>);

/// Each variant holds the field's bytes as they were recorded.
enum Field {
    Exact(Vec<u8>),
    /// A varint that is a time.
    Time(Vec<u8>),
    /// A string that holds a time, an address or a library's wording.
    Text(Vec<u8>),
    /// A value that differs between runs, but is the same wherever it appears in one.
    Id(IdKind, Vec<u8>),
    /// Compressed bytes, which may differ as long as they inflate to the same.
    Zlib(Vec<u8>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum IdKind {
    Canvas,
    Run,
    Round,
    Pass,
}

/// The live bytes that stand for each recorded id.
pub type Ids = HashMap<(IdKind, Vec<u8>), Vec<u8>>;

impl Recording {
    pub fn parse(text: &str) -> Self {
        let mut lines = super::entries(text);
        let flags = lines.next().unwrap().1.strip_prefix("serve ").unwrap().to_owned();
        Self { flags, steps: lines.map(|(number, line)| Step::parse(number, line)).collect() }
    }
}

impl Step {
    fn parse(number: usize, line: &str) -> Self {
        let words = Vec::from_iter(line.splitn(4, ' '));
        let action = match words[1..] {
            ["connects"] => Action::Connects,
            ["closed"] => Action::IsClosed,
            [">", _name, fields] => Action::Sends(Frame::parse(fields)),
            ["<", _name, fields] => Action::Receives(Frame::parse(fields)),
            _ => panic!("cannot read line {number}: {line}"),
        };
        Self { source: format!("line {number}: {line}"), connection: words[0].to_owned(), action }
    }
}

impl Frame {
    fn parse(text: &str) -> Self {
        let (mut fields, mut pieces) = (Vec::new(), text.split('"'));
        while let Some(unquoted) = pieces.next() {
            fields.extend(unquoted.trim_end_matches('~').split_whitespace().map(Field::parse));
            if let Some(quoted) = pieces.next() {
                let bytes = with_length(quoted.as_bytes());
                let varies = unquoted.ends_with('~');
                fields.push(if varies { Field::Text(bytes) } else { Field::Exact(bytes) });
            }
        }
        Self(fields)
    }

    pub fn kind(&self) -> u8 {
        self.body(&Ids::new())[0]
    }

    /// The recorded bytes of the frame's host pass, if it has one.
    pub fn pass(&self) -> Option<Vec<u8>> {
        self.0.iter().find_map(|field| match field {
            Field::Id(IdKind::Pass, bytes) => Some(bytes.clone()),
            _ => None,
        })
    }

    /// The recorded bytes without their length, with live ids in place of those that `ids` has.
    pub fn body(&self, ids: &Ids) -> Vec<u8> {
        let bytes = |field: &Field| match field {
            Field::Id(kind, bytes) => ids.get(&(*kind, bytes.clone())).unwrap_or(bytes).clone(),
            Field::Zlib(bytes) => with_length(bytes),
            Field::Exact(bytes) | Field::Time(bytes) | Field::Text(bytes) => bytes.clone(),
        };
        self.0.iter().flat_map(bytes).collect()
    }

    /// Whether a live body starts with the recorded fields. If it does, its ids are remembered.
    pub fn matches(&self, mut live: &[u8], ids: &mut Ids) -> bool {
        let mut learned = ids.clone();
        let matches = self.0.iter().all(|field| field.take(&mut live, &mut learned).is_some());
        if matches {
            *ids = learned;
        }
        matches
    }
}

impl Field {
    fn parse(word: &str) -> Self {
        let (label, digits) = word.split_once('=').unwrap_or(("", word));
        let bytes = hex::decode(digits).unwrap();
        match label {
            "" => Self::Exact(bytes),
            "time" => Self::Time(bytes),
            "zlib" => Self::Zlib(bytes),
            "canvas" => Self::Id(IdKind::Canvas, bytes),
            "run" => Self::Id(IdKind::Run, bytes),
            "round" => Self::Id(IdKind::Round, bytes),
            "pass" => Self::Id(IdKind::Pass, bytes),
            _ => panic!("cannot read {word}"),
        }
    }

    /// Takes this field off the front of `live`, or returns `None` if something else is there.
    fn take(&self, live: &mut &[u8], ids: &mut Ids) -> Option<()> {
        let matches = match self {
            Self::Exact(bytes) => live.split_off(..bytes.len())? == bytes,
            Self::Time(_) => take_varint(live).is_some(),
            Self::Text(_) => std::str::from_utf8(take_counted(live)?).is_ok(),
            Self::Zlib(bytes) => inflate(take_counted(live)?)? == inflate(bytes)?,
            Self::Id(kind, bytes) => {
                let value = match kind {
                    IdKind::Canvas | IdKind::Pass => live.split_off(..bytes.len())?,
                    IdKind::Run | IdKind::Round => take_varint(live)?,
                };
                ids.entry((*kind, bytes.clone())).or_insert_with(|| value.to_vec()) == value
            }
        };
        matches.then_some(())
    }
}

/// Puts a count in front, as a string, a list of bytes and a frame all have.
pub fn with_length(bytes: &[u8]) -> Vec<u8> {
    postcard::to_stdvec(bytes).unwrap()
}

fn take_varint<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    bytes.split_off(..=bytes.iter().position(|&byte| byte < 0x80)?)
}

fn take_counted<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length: usize = postcard::from_bytes(take_varint(bytes)?).ok()?;
    bytes.split_off(..length)
}

fn inflate(zlib: &[u8]) -> Option<Vec<u8>> {
    let mut inflated = Vec::new();
    flate2::read::ZlibDecoder::new(zlib).read_to_end(&mut inflated).ok()?;
    Some(inflated)
}
