//! The layout of a scene file, on top of `toml_writer`, which spells the keys and values.

use std::fmt;

use surefoot::{Rect, Vec2};
use toml_writer::{ToTomlValue, TomlKeyBuilder, TomlStringBuilder, TomlWrite, WriteTomlValue};

/// Starts the table `[name]`.
pub fn table(f: &mut String, name: &str) -> fmt::Result {
    f.newline()?;
    f.open_table_header()?;
    f.key(name)?;
    f.close_table_header()?;
    f.newline()
}

/// Writes a table `[[name]]` for each of `entries`, filled by `keys`.
pub fn entries<T>(
    f: &mut String,
    name: &str,
    entries: &[T],
    keys: impl Fn(&mut String, &T) -> fmt::Result,
) -> fmt::Result {
    entries.iter().try_for_each(|entry| {
        f.newline()?;
        f.open_array_of_tables_header()?;
        f.key(name)?;
        f.close_array_of_tables_header()?;
        f.newline()?;
        keys(f, entry)
    })
}

/// Writes the line `name = value`.
pub fn key(f: &mut String, name: &str, value: impl WriteTomlValue) -> fmt::Result {
    key_value(f, name, value)?;
    f.newline()
}

pub fn key_if(f: &mut String, wanted: bool, name: &str, value: impl WriteTomlValue) -> fmt::Result {
    if wanted { key(f, name, value) } else { Ok(()) }
}

fn key_value<W: TomlWrite + ?Sized>(
    f: &mut W,
    name: &str,
    value: impl WriteTomlValue,
) -> fmt::Result {
    match TomlKeyBuilder::new(name).as_unquoted() {
        Some(bare) => f.key(bare)?,
        None => f.value(Text(name))?,
    }
    f.space()?;
    f.keyval_sep()?;
    f.space()?;
    f.value(value)
}

/// An author's text, on one line. The reader tidies no-break spaces and byte-order marks away, so
/// those are escaped.
pub struct Text<'a>(pub &'a str);

impl WriteTomlValue for Text<'_> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        let quoted = TomlStringBuilder::new(self.0).as_basic().to_toml_value();
        f.write_str(&quoted.replace('\u{A0}', "\\u00A0").replace('\u{FEFF}', "\\uFEFF"))
    }
}

/// A value that is already TOML, so that values of different types can share a list.
#[derive(Clone)]
pub struct Encoded(String);

impl WriteTomlValue for Encoded {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A key and its value.
pub type Pair = (String, Encoded);

pub fn pair(key: &str, value: impl WriteTomlValue) -> Pair {
    (key.to_owned(), Encoded(value.to_toml_value()))
}

/// `{ key = value, … }`, with the keys in the order given.
pub struct InlineTable(pub Vec<Pair>);

impl WriteTomlValue for InlineTable {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        f.open_inline_table()?;
        for (index, (name, value)) in self.0.iter().enumerate() {
            if index > 0 {
                f.val_sep()?;
            }
            f.space()?;
            key_value(f, name, value)?;
        }
        f.space()?;
        f.close_inline_table()
    }
}

/// A list that puts each item on a line of its own, if there are several.
pub struct Lines<'a, T>(pub &'a [T]);

impl<T: WriteTomlValue> WriteTomlValue for Lines<'_, T> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        if self.0.len() < 2 {
            return f.value(self.0);
        }
        f.open_array()?;
        f.newline()?;
        for item in self.0 {
            f.write_str("  ")?;
            f.value(item)?;
            f.val_sep()?;
            f.newline()?;
        }
        f.close_array()
    }
}

/// A number, or a shape made of numbers, as people write it: `20` and not `20.0`.
pub struct Toml<T>(pub T);

impl WriteTomlValue for Toml<f64> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        let whole = self.0 as i32;
        // By their bits, so that −0 keeps its sign.
        if f64::from(whole).to_bits() == self.0.to_bits() {
            f.value(whole)
        } else {
            f.value(self.0)
        }
    }
}

impl WriteTomlValue for Toml<f32> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        // A subpixel count prints in full, as in the trace; 0.1 stays 0.1.
        let is_on_grid = (self.0 * 256.0).fract() == 0.0;
        if is_on_grid { f.value(Toml(f64::from(self.0))) } else { f.value(self.0) }
    }
}

impl WriteTomlValue for Toml<Vec2> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        f.value([self.0.x, self.0.y].map(Toml))
    }
}

impl WriteTomlValue for Toml<Rect> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        f.value([self.0.x, self.0.y, self.0.w, self.0.h].map(Toml))
    }
}

impl WriteTomlValue for Toml<&[Vec2]> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        f.value(self.0.iter().copied().map(Toml).collect::<Vec<_>>())
    }
}
