//! Writes the list of types in docs/reference/protocol.md, and fails if it was out of date.

use serde_reflection::{ContainerFormat, Format, Named, VariantFormat};

use super::examples;
use crate::testing::check_generated;

const HEADING: &str = "`cargo test` writes this part from the Rust types.\n";

#[test]
fn the_manual_has_every_type() {
    let mut types = Vec::from_iter(examples::registry());
    types.sort_by_key(|(name, _)| !name.ends_with("Message"));
    let types = String::from_iter(types.iter().map(|(name, format)| definition(name, format)));
    check_generated("docs/reference/protocol.md", |page| {
        format!("{}{HEADING}\n```text\n{types}```\n", page.split_once(HEADING).unwrap().0)
    });
}

fn definition(name: &str, format: &ContainerFormat) -> String {
    match format {
        ContainerFormat::NewTypeStruct(content) => format!("{name} = {}\n", spelled(content)),
        ContainerFormat::Struct(all) => format!("{name} = {}\n", fields(all)),
        ContainerFormat::Enum(variants) => {
            let line = |(number, Named { name, value }): (_, &Named<_>)| {
                let content = match value {
                    VariantFormat::NewType(content) => spelled(content),
                    VariantFormat::Tuple(parts) => {
                        Vec::from_iter(parts.iter().map(spelled)).join(", ")
                    }
                    VariantFormat::Struct(all) => fields(all),
                    VariantFormat::Unit | VariantFormat::Variable(_) => String::new(),
                };
                format!("{number:>4} {name:<17} {content}").trim_end().to_owned() + "\n"
            };
            format!("{name} is one of\n{}", String::from_iter(variants.iter().map(line)))
        }
        other => panic!("{name} is a kind of type that no message has had: {other:?}"),
    }
}

fn fields(all: &[Named<Format>]) -> String {
    Vec::from_iter(all.iter().map(|it| format!("{}: {}", it.name, spelled(&it.value)))).join(", ")
}

fn spelled(format: &Format) -> String {
    match format {
        Format::TypeName(name) => name.clone(),
        Format::Str => "string".to_owned(),
        Format::Option(content) => spelled(content) + "?",
        Format::Seq(content) => format!("[{}]", spelled(content)),
        Format::TupleArray { content, size } => format!("[{}; {size}]", spelled(content)),
        Format::Tuple(parts) => {
            format!("({})", Vec::from_iter(parts.iter().map(spelled)).join(", "))
        }
        plain => format!("{plain:?}").to_lowercase(),
    }
}
