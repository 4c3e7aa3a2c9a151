//! The TypeScript for what serde makes of Rust's types.
//!
//! A type is written as it comes out of a call. One that can go in is written again, in the
//! namespace `Init`: there, fields with defaults are optional, and vectors may be arrays.

use heck::ToSnakeCase;
use syn::{Attribute, Field, GenericArgument, PathArguments, Type};

use crate::declarations::{Body, Declaration, Declarations, comment, mentions};

/// The types that no struct or enum declares, under the names that they have in Rust.
const PRELUDE: &str = include_str!("prelude.d.ts");

type Result<T> = std::result::Result<T, String>;

pub fn write(found: &Declarations) -> Result<String> {
    let (mut results, mut arguments) = (String::new(), String::new());
    for declaration in &found.types {
        let Declaration { name, attributes, .. } = declaration;
        let in_type = |error| format!("{name}: {error}");
        if mentions(attributes, "Serialize") {
            results += &declare(declaration, None).map_err(in_type)?;
        }
        if mentions(attributes, "Deserialize") {
            arguments += &declare(declaration, Some(found)).map_err(in_type)?;
        }
    }
    Ok(format!("{PRELUDE}\n{results}\nexport namespace Init {{\n{arguments}}}\n"))
}

/// With `init`, it is written as an argument.
fn declare(declaration: &Declaration, init: Option<&Declarations>) -> Result<String> {
    let Declaration { name, attributes, body } = declaration;
    let text = match body {
        Body::Struct(fields) => {
            let required = init.and_then(|found| found.constructors.get(name));
            let required = required.filter(|_| name.ends_with("Def"));
            let has_default = |field: &str| {
                mentions(attributes, "default")
                    || required.is_some_and(|required| !required.iter().any(|it| it == field))
            };
            let text = object(fields, init.is_some(), has_default)?;
            let is_vector = init.is_some() && ["Vec2", "Rect"].contains(&name.as_str());
            if is_vector { text + " | readonly number[] | Float32Array" } else { text }
        }
        Body::Enum(variants) => {
            let variant = |(name, fields): &(syn::Ident, Vec<Field>)| {
                let is_renamed = mentions(attributes, "rename_all");
                let name =
                    if is_renamed { name.to_string().to_snake_case() } else { name.to_string() };
                let types: Vec<_> = fields
                    .iter()
                    .map(|it| translate(&it.ty, init.is_some()))
                    .collect::<Result<_>>()?;
                let value = match &fields[..] {
                    [] => return Ok(format!("{name:?}")),
                    [Field { ident: Some(_), .. }, ..] => {
                        object(fields, init.is_some(), |_| false)?
                    }
                    [_] => types.concat(),
                    _ => format!("[{}]", types.join(", ")),
                };
                let is_tagged = !mentions(attributes, "untagged");
                Ok(if is_tagged { format!("{{ {name}: {value} }}") } else { value })
            };
            variants.iter().map(variant).collect::<Result<Vec<_>>>()?.join(" | ")
        }
    };
    Ok(format!("{}export type {name} = {text};\n", js_doc(attributes, "")))
}

fn object(fields: &[Field], is_init: bool, has_default: impl Fn(&str) -> bool) -> Result<String> {
    let line = |field: &Field| {
        let name = field.ident.as_ref().ok_or("a field has no name")?.to_string();
        let kind = translate(&field.ty, is_init)?;
        let may_lack =
            has_default(&name) || mentions(&field.attrs, "default") || kind.ends_with(" | null");
        let mark = if is_init && may_lack { "?" } else { "" };
        Ok(format!("{}    {name}{mark}: {kind};\n", js_doc(&field.attrs, "    ")))
    };
    Ok(format!("{{\n{}}}", fields.iter().map(line).collect::<Result<String>>()?))
}

fn translate(rust: &Type, is_init: bool) -> Result<String> {
    let list = |item| if is_init { format!("ArrayLike<{item}>") } else { format!("Array<{item}>") };
    let last = match rust {
        Type::Reference(it) => return translate(&it.elem, is_init),
        Type::Slice(it) => return translate(&it.elem, is_init).map(list),
        Type::Array(it) => return translate(&it.elem, is_init).map(list),
        Type::Path(it) => it.path.segments.last(),
        _ => None,
    };
    let last = last.ok_or("a field's type has no form in TypeScript")?;
    let mut inner = String::new();
    if let PathArguments::AngleBracketed(list) = &last.arguments
        && let Some(GenericArgument::Type(argument)) = list.args.last()
    {
        inner = translate(argument, is_init)?;
    }
    Ok(match last.ident.to_string().as_str() {
        "Option" => format!("{inner} | null"),
        "Vec" => list(inner),
        "BTreeMap" => format!("{{ [name: string]: {inner} }}"),
        name => name.into(),
    })
}

/// The comment, less the targets of its links, which are paths in Rust.
fn js_doc(attributes: &[Attribute], indent: &str) -> String {
    let comment = comment(attributes);
    let mut parts = comment.split("`](");
    let first = parts.next().unwrap_or_default().to_owned();
    let text =
        parts.fold(first, |text, part| text + "`" + part.split_once(')').map_or(part, |it| it.1));
    let text = text.replace("[`", "`").replace("`]", "`");
    if text.is_empty() { text } else { format!("{indent}/**{text} */\n") }
}
