//! Finds the public structs and enums that serde knows, in Rust source.

use std::collections::HashMap;

use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Expr, Field, FnArg, Ident, ImplItem, Item, Lit, Meta, Pat, Token, Type};

pub struct Declaration {
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub body: Body,
}

pub enum Body {
    Struct(Vec<Field>),
    /// Each variant's name and fields.
    Enum(Vec<(Ident, Vec<Field>)>),
}

#[derive(Default)]
pub struct Declarations {
    pub types: Vec<Declaration>,
    /// For each type that has a public `new`, the names of its parameters.
    pub constructors: HashMap<String, Vec<String>>,
}

impl Declarations {
    pub fn read(&mut self, source: &str) -> syn::Result<()> {
        for item in syn::parse_file(source)?.items {
            match item {
                Item::Struct(it) => {
                    self.add(&it.ident, it.attrs, Body::Struct(it.fields.into_iter().collect()));
                }
                Item::Enum(it) => {
                    let variants = it.variants.into_iter();
                    let variants = variants.map(|it| (it.ident, it.fields.into_iter().collect()));
                    self.add(&it.ident, it.attrs, Body::Enum(variants.collect()));
                }
                Item::Impl(it) => self.add_constructor(&it),
                Item::Macro(it) if it.mac.path.is_ident("tuning_table") => {
                    self.types.push(it.mac.parse_body_with(tuning_table)?);
                }
                Item::Macro(it) if it.mac.path.is_ident("event_kinds") => {
                    self.types.push(it.mac.parse_body_with(event_kinds)?);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &Ident, attributes: Vec<Attribute>, body: Body) {
        if mentions(&attributes, "Serialize") || mentions(&attributes, "Deserialize") {
            self.types.push(Declaration { name: name.to_string(), attributes, body });
        }
    }

    fn add_constructor(&mut self, block: &syn::ItemImpl) {
        let Type::Path(own) = &*block.self_ty else { return };
        for item in &block.items {
            if let (ImplItem::Fn(new), Some(name)) = (item, own.path.get_ident())
                && new.sig.ident == "new"
            {
                let parameters = new.sig.inputs.iter().filter_map(|input| {
                    let FnArg::Typed(typed) = input else { return None };
                    let Pat::Ident(parameter) = &*typed.pat else { return None };
                    Some(parameter.ident.to_string())
                });
                self.constructors.insert(name.to_string(), parameters.collect());
            }
        }
    }
}

/// Whether one of the attributes, other than a comment, has this word in it.
pub fn mentions(attributes: &[Attribute], word: &str) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.map(|list| list.tokens.to_string()).any(|text| {
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|it| it == word)
    })
}

/// The doc comment among the attributes, on one line.
pub fn comment(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| {
        let Meta::NameValue(doc) = &attribute.meta else { return None };
        let Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) = &doc.value else { return None };
        Some(line.value())
    });
    lines.collect()
}

/// A struct whose rows are `name: Type = ...;`.
fn tuning_table(input: ParseStream) -> syn::Result<Declaration> {
    let attributes = input.call(Attribute::parse_outer)?;
    input.parse::<Token![pub]>()?;
    input.parse::<Token![struct]>()?;
    let name = input.parse::<Ident>()?.to_string();
    let rows;
    syn::braced!(rows in input);
    let mut fields = Vec::new();
    while !rows.is_empty() {
        fields.push(rows.call(Field::parse_named)?);
        while rows.parse::<Option<Token![;]>>()?.is_none() {
            rows.parse::<proc_macro2::TokenTree>()?;
        }
    }
    Ok(Declaration { name, attributes, body: Body::Struct(fields) })
}

/// The variants of `EventKind`, each with its name as its value.
fn event_kinds(input: ParseStream) -> syn::Result<Declaration> {
    let variants = input.parse_terminated(syn::Variant::parse, Token![,])?;
    let variants = variants.into_iter().map(|variant| (variant.ident, Vec::new())).collect();
    let attributes =
        Attribute::parse_outer.parse_str("#[derive(Serialize)] #[serde(rename_all)]")?;
    Ok(Declaration { name: "EventKind".into(), attributes, body: Body::Enum(variants) })
}
