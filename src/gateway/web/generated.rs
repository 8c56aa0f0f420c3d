//! Writes the page's constants, and its messages' layout and types, and fails if those files were out of date.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use serde_reflection::{
    ContainerFormat, Format, Named, Registry, Tracer, TracerConfig, VariantFormat,
};

use crate::model::{DEFAULT_PORT, IndexedImage, Overruling, QuizState, Reason, Refusal, limits};
use crate::wire::{self, ClientMessage, ServerMessage};

const NOTICE: &str = "// `cargo test` writes this file from src/gateway/web/generated.rs.\n\n";

#[track_caller]
fn check(name: &str, lines: impl IntoIterator<Item = String>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/web/generated").join(name);
    let wanted = NOTICE.to_owned() + &String::from_iter(lines.into_iter().map(|line| line + "\n"));
    if fs::read_to_string(&path).ok().as_ref() != Some(&wanted) {
        fs::write(&path, wanted).unwrap();
        panic!("{name} was out of date, and has been written again; check the page against it");
    }
}

#[test]
fn the_pages_constants_are_the_servers() {
    let reasons = [Reason::Full, Reason::BadName, Reason::Locked, Reason::Waiting, Reason::Kicked];
    let with_code = |it| (format!("{it:?}"), wire::Refusal::from(Refusal::new(it, "")).code);
    let constants = [
        ("Reason", Value::from_iter(reasons.map(with_code))),
        ("PREAMBLE", json!(wire::PREAMBLE)),
        ("CLEAR", json!(IndexedImage::CLEAR)),
        ("DEFAULT_PORT", json!(DEFAULT_PORT)),
        ("RIGHT_SCORE", json!(QuizState::RIGHT)),
        ("WRONG_SCORE", json!(QuizState::WRONG)),
        ("NAME_COLUMNS", json!(limits::NAME_COLUMNS)),
        ("ANSWER_COLUMNS", json!(limits::ANSWER_COLUMNS)),
        ("TEMPLATE_PIXELS", json!(limits::SHARED_TEMPLATE_PIXELS)),
        ("SERVER_SILENCE_MS", json!(limits::SERVER_SILENCE.as_millis())),
        ("UNDO_WINDOW_MS", json!(limits::UNDO_WINDOW.as_millis())),
        ("OVERRULING_SHOWN_MS", json!(Overruling::SHOWN_FOR.as_millis())),
        ("INTENT_LIFE_MS", json!(limits::INTENT_LIFE.as_millis())),
    ];
    check("constants.js", constants.map(|(name, value)| format!("export const {name} = {value};")));
}

fn registry() -> Registry {
    let mut tracer = Tracer::new(TracerConfig::default());
    // Each enum has to be traced by itself, for all of its variants to be found.
    tracer.trace_simple_type::<wire::Outcome>().unwrap();
    tracer.trace_simple_type::<wire::quiz::Phase>().unwrap();
    tracer.trace_simple_type::<wire::AdminCommand>().unwrap();
    tracer.trace_simple_type::<ClientMessage>().unwrap();
    tracer.trace_simple_type::<ServerMessage>().unwrap();
    tracer.registry().unwrap()
}

#[test]
fn the_pages_schema_is_that_of_the_messages() {
    let define = |(name, format)| {
        let format = match format {
            ContainerFormat::Struct(fields) => fields_schema(&fields),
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
