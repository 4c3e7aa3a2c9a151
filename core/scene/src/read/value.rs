//! Typed access to parsed TOML. A refusal carries the line, and gains its key on the way out.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use surefoot::{Rect, Vec2};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::homes;
use crate::Error;

/// A message quotes at most this many characters of the file.
const QUOTE_LENGTH: usize = 60;
/// Up to this many choices are all listed in a message.
const SHORT_LIST: usize = 10;

/// The line that holds the byte at `offset`, counting from 1.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The start of `text`, fit to stand in a message of one line.
pub(super) fn quote(text: &str) -> String {
    let printable = text.chars().take_while(|c| !c.is_control() || *c == '\t');
    let start: String = printable.take(QUOTE_LENGTH).collect();
    if start.len() < text.len() { start + "…" } else { start }
}

/// Helps someone who wrote `word` where one of `known` belongs.
fn advice(word: &str, known: &[&str]) -> String {
    let word = quote(word).to_lowercase();
    let likeness = |known: &str| {
        let spelling = strsim::normalized_damerau_levenshtein(&word, known);
        spelling + strsim::jaro_winkler(&word, known)
    };
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let suggestion = format!("did you mean `{}`?", nearest.unwrap_or(&""));
    if known.len() > SHORT_LIST {
        return suggestion;
    }
    format!("{suggestion} (one of {})", known.join(", "))
}

/// A value, with the text that it stands in.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    text: &'a str,
    node: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn new(text: &'a str, node: &'a Spanned<DeValue<'a>>) -> Self {
        Self { text, node }
    }

    pub fn offset(self) -> usize {
        self.node.span().start
    }

    /// As it is written.
    pub fn source(self) -> &'a str {
        self.text.get(self.node.span()).unwrap_or_default()
    }

    pub fn refuse(self, cause: impl Display) -> Error {
        self.refuse_at(0, cause)
    }

    /// Blames the byte at `offset` in [`source`](Self::source).
    pub fn refuse_at(self, offset: usize, cause: impl Display) -> Error {
        Error::new(cause).on_line(line_at(self.text, self.offset() + offset))
    }

    fn expected(self, wanted: impl Display) -> Error {
        self.refuse(format_args!("expected {wanted}, found {}", quote(self.source())))
    }

    /// The entry of a table or list that `step` names.
    pub fn child(self, step: &str) -> Option<Self> {
        let node = match self.node.get_ref() {
            DeValue::Array(items) => items.get(step.parse::<usize>().ok()?),
            other => other.get(step),
        };
        Some(Self { node: node?, ..self })
    }

    pub fn parsed(self) -> &'a DeValue<'a> {
        self.node.get_ref()
    }

    /// The keys and values of a table whose keys are the author's own.
    pub fn entries(self) -> Result<impl Iterator<Item = (&'a str, Self)>, Error> {
        let entries = self.node.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(entries.iter().map(move |(key, node)| (&**key.get_ref(), Self { node, ..self })))
    }

    pub fn is_list(self) -> bool {
        self.node.get_ref().is_array()
    }

    pub fn flag(self) -> Result<bool, Error> {
        self.node.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn string(self) -> Result<&'a str, Error> {
        self.node.get_ref().as_str().ok_or_else(|| self.expected("a string"))
    }

    pub fn text(self) -> Result<String, Error> {
        self.string().map(str::to_owned)
    }

    /// The nearest `T`, rounded once from the digits.
    fn parse<T: FromStr>(self) -> Option<T> {
        match self.node.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::Integer(integer) if integer.radix() == 10 => integer.as_str().parse().ok(),
            DeValue::Integer(_) => self.integer()?.to_string().parse().ok(),
            _ => None,
        }
    }

    fn integer(self) -> Option<i128> {
        match self.node.get_ref() {
            DeValue::Integer(digits) => i128::from_str_radix(digits.as_str(), digits.radix()).ok(),
            _ => {
                self.parse::<f64>().filter(|float| float.fract() == 0.0).map(|float| float as i128)
            }
        }
    }

    pub fn number(self) -> Result<f32, Error> {
        let number: f32 = self.parse().ok_or_else(|| self.expected("a number"))?;
        if number.is_finite() { Ok(number) } else { Err(self.expected("a finite number")) }
    }

    pub fn finite(self) -> Result<f64, Error> {
        let number = self.parse().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.expected("a finite number"))
    }

    /// Any 64 bits, signed as TOML has them or not.
    pub fn bits(self) -> Result<u64, Error> {
        self.whole(i128::from(i64::MIN)..=i128::from(u64::MAX)).map(|bits| bits as u64)
    }

    /// A number to compare with, which may be infinite.
    pub fn bound(self) -> Result<f64, Error> {
        self.parse().filter(|bound: &f64| !bound.is_nan()).ok_or_else(|| self.expected("a number"))
    }

    /// A whole number in `range`; `20.0` will do.
    pub fn whole<T>(self, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let whole = self.integer().and_then(|integer| T::try_from(integer).ok());
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
            self.expected(format_args!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn count(self) -> Result<u32, Error> {
        self.whole(0..=u32::MAX)
    }

    /// `None` for `false`.
    pub fn unless_off<T>(self, read: fn(Self) -> Result<T, Error>) -> Result<Option<T>, Error> {
        if self.node.get_ref().as_bool() == Some(false) { Ok(None) } else { read(self).map(Some) }
    }

    /// A list of exactly `N`; `form` shows the reader how it looks.
    pub fn tuple<T: Copy + Default, const N: usize>(
        self,
        form: &str,
        read: fn(Self) -> Result<T, Error>,
    ) -> Result<[T; N], Error> {
        let items = self.node.get_ref().as_array().filter(|items| items.len() == N);
        let items = items.ok_or_else(|| self.expected(form))?;
        let mut tuple = [T::default(); N];
        for (part, node) in tuple.iter_mut().zip(items.iter()) {
            *part = read(Self { node, ..self })?;
        }
        Ok(tuple)
    }

    pub fn pair(self) -> Result<Vec2, Error> {
        self.tuple("two numbers, [x, y]", Self::number).map(Vec2::from)
    }

    pub fn rect(self) -> Result<Rect, Error> {
        self.tuple("four numbers, [x, y, width, height]", Self::number).map(Rect::from)
    }

    pub fn points(self) -> Result<Vec<Vec2>, Error> {
        self.list(Self::pair)
    }

    /// What the word stands for among `words`.
    pub fn choice<T>(
        self,
        words: impl IntoIterator<Item = (&'static str, T)> + Clone,
    ) -> Result<T, Error> {
        let word = self.string()?;
        let found = words.clone().into_iter().find(|(known, _)| *known == word);
        found.map(|(_, meaning)| meaning).ok_or_else(|| {
            let known: Vec<_> = words.into_iter().map(|(known, _)| known).collect();
            self.refuse(format_args!("unknown word `{}`; {}", quote(word), advice(word, &known)))
        })
    }

    pub fn word<T: Copy>(self, words: &[(&'static str, T)]) -> Result<T, Error> {
        self.choice(words.iter().copied())
    }

    pub fn list<T>(self, mut read: impl FnMut(Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        let items = match self.node.get_ref() {
            DeValue::Array(items) => items,
            DeValue::Table(_) => return Err(self.expected("a list, or [[double brackets]]")),
            _ => return Err(self.expected("a list")),
        };
        let read = |(index, node)| {
            read(Self { node, ..self }).map_err(|error| error.under(format_args!("[{index}]")))
        };
        items.iter().enumerate().map(read).collect()
    }

    /// A table whose keys are all among the groups in `keys`.
    pub fn table(self, keys: &[&[&str]]) -> Result<Table<'a>, Error> {
        let entries = self.node.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let is_known = |key: &str| keys.iter().any(|group| group.contains(&key));
        let unknown = entries.keys().filter(|key| !is_known(key.get_ref()));
        match unknown.min_by_key(|key| key.span().start) {
            None => Ok(Table { value: self, entries }),
            Some(key) => {
                let advice = advice(key.get_ref(), &keys.concat());
                let cause = match homes(key.get_ref()) {
                    Some(homes) => format!("unknown key here; it belongs {homes}. Or {advice}"),
                    None => format!("unknown key; {advice}"),
                };
                let line = line_at(self.text, key.span().start);
                Err(Error::new(cause).on_line(line).under(quote(key.get_ref())))
            }
        }
    }
}

/// A table with no unknown keys.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    value: Value<'a>,
    entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    pub fn has(self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// Blames `key`, or the whole table if it has none such.
    pub fn refuse(self, key: &str, cause: impl Display) -> Error {
        self.value.child(key).unwrap_or(self.value).refuse(cause).under(key)
    }

    pub fn get<T>(
        self,
        key: &str,
        read: impl FnOnce(Value<'a>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.value.child(key).map(read).transpose().map_err(|error| error.under(key))
    }

    pub fn require<T>(
        self,
        key: &str,
        read: impl FnOnce(Value<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.get(key, read)?.ok_or_else(|| self.refuse(key, "this key is missing"))
    }

    /// Overwrites `field` if the key is there.
    pub fn set<T>(
        self,
        key: &str,
        field: &mut T,
        read: impl FnOnce(Value<'a>) -> Result<T, Error>,
    ) -> Result<(), Error> {
        if let Some(value) = self.get(key, read)? {
            *field = value;
        }
        Ok(())
    }

    /// The entries of a list; none if the key is absent.
    pub fn list<T>(
        self,
        key: &str,
        read: impl FnMut(Value<'a>) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        Ok(self.get(key, |value| value.list(read))?.unwrap_or_default())
    }

    /// Its `tag`, or else 0.
    pub fn tag(self) -> Result<u64, Error> {
        Ok(self.get("tag", Value::bits)?.unwrap_or(0))
    }

    pub fn at_most_one_of(self, keys: &[&str]) -> Result<(), Error> {
        let mut present = keys.iter().filter(|key| self.has(key));
        match (present.next(), present.next()) {
            (Some(first), Some(second)) => {
                Err(self.refuse(second, format_args!("give `{first}` or `{second}`, not both")))
            }
            _ => Ok(()),
        }
    }
}
