//! Writes the page's constants, and its messages' layout and types, and fails if those files were out of date.

use serde_json::{Value, json};
use serde_reflection::{ContainerFormat, Format, Named, Registry, VariantFormat};

use crate::model::{DEFAULT_PORT, IndexedImage, Overruling, OwnPixels, QuizState, limits};
use crate::testing::check_generated;
use crate::wire;

/// The page has the fields of these in their place, so that a pixel is also a position.
const FLATTENED: [&str; 3] = ["Pixel.position", "Area.size", "Settings.pace"];
const NOTICE: &str = "// `cargo test` writes this file from src/gateway/web/generated.rs.\n\n";

#[track_caller]
fn check(name: &str, lines: impl IntoIterator<Item = String>) {
    let lines = String::from_iter(lines.into_iter().map(|line| line + "\n"));
    check_generated(&format!("assets/web/generated/{name}"), |_| NOTICE.to_owned() + &lines);
}

#[test]
fn the_pages_constants_are_the_servers() {
    let constants = [
        ("PREAMBLE", json!(wire::PREAMBLE)),
        ("CLEAR", json!(IndexedImage::CLEAR)),
        ("DEFAULT_PORT", json!(DEFAULT_PORT)),
        ("RIGHT_SCORE", json!(QuizState::RIGHT)),
        ("WRONG_SCORE", json!(QuizState::WRONG)),
        ("KNOWING_SCORE", json!(QuizState::KNOWING)),
        ("SPEED_SCORE", json!(QuizState::SPEED)),
        ("NAME_COLUMNS", json!(limits::NAME_COLUMNS)),
        ("ANSWER_COLUMNS", json!(limits::ANSWER_COLUMNS)),
        ("TEMPLATE_PIXELS", json!(limits::SHARED_TEMPLATE_PIXELS)),
        ("SERVER_SILENCE_MS", json!(limits::SERVER_SILENCE.as_millis())),
        ("UNDO_WINDOW_MS", json!(limits::UNDO_WINDOW.as_millis())),
        ("OVERRULING_SHOWN_MS", json!(Overruling::SHOWN_FOR.as_millis())),
        ("JOIN_RETRY_MS", json!(limits::JOIN_RETRY.as_millis())),
        ("LINK_CODE_LIFE_MS", json!(limits::LINK_CODE_LIFE.as_millis())),
        ("PAST_REFRESH_MS", json!(limits::PAST_REFRESH.as_millis())),
        ("PLAYBACK_MS", json!(limits::PLAYBACK.as_millis())),
        ("FINALE_MS", json!(limits::FINALE.as_millis())),
        ("STORY_LAYERS", json!(limits::STORY_LAYERS)),
        ("OWN_PIXEL", json!(OwnPixels::OWN)),
        ("TEAM_PIXEL", json!(OwnPixels::TEAM)),
        ("SCORE_LIFE_MS", json!(limits::SCORE_LIFE.as_millis())),
        ("QUEUED_PIXELS", json!(limits::QUEUED_PIXELS)),
        ("QUEUED_WITHOUT_COOLDOWN", json!(limits::QUEUED_WITHOUT_COOLDOWN)),
        ("ARMED_MS", json!(limits::ARMED.as_millis())),
        ("INTENT_MS", json!(limits::INTENT_SHOWN.as_millis())),
        ("INTENT_LIFE_MS", json!(limits::INTENT_LIFE.as_millis())),
    ];
    check("constants.js", constants.map(|(name, value)| format!("export const {name} = {value};")));
}

fn registry() -> Registry {
    let (plain, mut registry) = (wire::examples::registry(), wire::examples::registry());
    for (name, format) in &mut registry {
        let ContainerFormat::Struct(fields) = format else { continue };
        let flatten = |field: Named<Format>| match (&field.value, format!("{name}.{}", field.name))
        {
            (Format::TypeName(inner), path) if FLATTENED.contains(&&*path) => match &plain[inner] {
                ContainerFormat::Struct(fields) => fields.clone(),
                other => panic!("{path} has no fields: {other:?}"),
            },
            _ => vec![field],
        };
        *fields = std::mem::take(fields).into_iter().flat_map(flatten).collect();
    }
    registry
}

#[test]
fn the_pages_schema_is_that_of_the_messages() {
    let define = |(name, format)| {
        let format = match format {
            ContainerFormat::Struct(fields) => fields_schema(&fields),
            ContainerFormat::NewTypeStruct(content) => schema(&content),
            ContainerFormat::Enum(variants) => {
                let variant =
                    |it: &Named<VariantFormat>| json!([it.name, variant_schema(&it.value)]);
                json!({ "variants": Value::from_iter(variants.values().map(variant)) })
            }
            other => panic!("{name} is a kind of type that no message has had: {other:?}"),
        };
        format!("  {name}: {format},")
    };
    let head = "/** @type {Record<string, import(\"../session/types\").Format>} */\nexport const SCHEMA = {";
    let lines = registry().into_iter().map(define);
    check("schema.js", [head.to_owned()].into_iter().chain(lines).chain(["};".to_owned()]));
}

fn variant_schema(variant: &VariantFormat) -> Value {
    match variant {
        VariantFormat::NewType(format) => schema(format),
        VariantFormat::Tuple(formats) => schema(&Format::Tuple(formats.clone())),
        VariantFormat::Struct(fields) => fields_schema(fields),
        VariantFormat::Unit | VariantFormat::Variable(_) => Value::Null,
    }
}

fn fields_schema(fields: &[Named<Format>]) -> Value {
    json!({ "fields": Value::from_iter(fields.iter().map(|it| json!([it.name, schema(&it.value)]))) })
}

/// A `Format` of the page's.
fn schema(format: &Format) -> Value {
    match format {
        Format::TypeName(name) => json!({ "type": name }),
        Format::Bool => json!("bool"),
        Format::U8 => json!("byte"),
        Format::U16 | Format::U32 | Format::U64 => json!("unsigned"),
        Format::I32 | Format::I64 => json!("signed"),
        Format::Str => json!("string"),
        Format::Bytes => json!("bytes"),
        Format::Option(content) => json!({ "option": schema(content) }),
        Format::Seq(content) => json!({ "list": schema(content) }),
        Format::TupleArray { content, size } => json!({ "tuple": vec![schema(content); *size] }),
        Format::Tuple(parts) => json!({ "tuple": Value::from_iter(parts.iter().map(schema)) }),
        other => panic!("no message has had a field of this kind: {other:?}"),
    }
}

#[test]
fn the_pages_types_are_those_of_the_messages() {
    let declare = |(name, format)| match format {
        ContainerFormat::Struct(fields) => format!("export type {name} = {};", object(&fields)),
        ContainerFormat::NewTypeStruct(content) => {
            format!("export type {name} = {};", typescript(&content))
        }
        ContainerFormat::Enum(variants) => {
            let variants = variants.values().map(|it| format!("\n  | {}", variant(it)));
            format!("export type {name} ={};", String::from_iter(variants))
        }
        other => panic!("{name} is a kind of type that no message has had: {other:?}"),
    };
    check("messages.d.ts", registry().into_iter().map(declare));
}

/// The TypeScript for a variant, which the page gives the shape of serde's JSON.
fn variant(Named { name, value }: &Named<VariantFormat>) -> String {
    let content = match value {
        VariantFormat::NewType(format) => typescript(format),
        VariantFormat::Tuple(formats) => typescript(&Format::Tuple(formats.clone())),
        VariantFormat::Struct(fields) => object(fields),
        VariantFormat::Unit | VariantFormat::Variable(_) => return format!("\"{name}\""),
    };
    format!("{{ {name}: {content} }}")
}

fn object(fields: &[Named<Format>]) -> String {
    let fields = fields.iter().map(|it| format!("{}: {}", it.name, typescript(&it.value)));
    format!("{{ {} }}", Vec::from_iter(fields).join("; "))
}

fn typescript(format: &Format) -> String {
    match format {
        Format::TypeName(name) => name.clone(),
        Format::Bool => "boolean".to_owned(),
        Format::Str => "string".to_owned(),
        Format::U8 | Format::U16 | Format::U32 | Format::U64 | Format::I32 | Format::I64 => {
            "number".to_owned()
        }
        Format::Bytes => "Uint8Array<ArrayBuffer>".to_owned(),
        Format::Option(content) => format!("{} | null", typescript(content)),
        Format::Seq(content) | Format::TupleArray { content, .. } => {
            format!("Array<{}>", typescript(content))
        }
        Format::Tuple(parts) => {
            format!("[{}]", Vec::from_iter(parts.iter().map(typescript)).join(", "))
        }
        other => panic!("no message has had a field of this kind: {other:?}"),
    }
}
