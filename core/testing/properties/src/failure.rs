//! What a property says when it does not hold.

use std::fmt::{self, Display};

/// Whether a property held.
pub type Outcome = Result<(), Failure>;

/// A property that did not hold.
#[derive(Clone, Debug)]
pub struct Failure {
    /// A few words that stay the same while a case is shrunk.
    pub kind: String,
    /// What was seen.
    pub detail: String,
    /// How to see it again: a scene file, or the calls that were made.
    pub case: String,
}

impl Failure {
    /// The kind of a failure that is an error from the engine or the scene reader.
    pub const REFUSED: &str = "refused";

    /// A failure of this kind.
    pub fn new(kind: impl Display, detail: impl Display) -> Self {
        Self { kind: kind.to_string(), detail: detail.to_string(), case: String::new() }
    }

    /// The same with the case that shows it.
    #[must_use]
    pub fn given(self, case: String) -> Self {
        Self { case, ..self }
    }
}

/// With a scene as its case, this is a scene file.
impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in format!("{}: {}", self.kind, self.detail).lines() {
            writeln!(f, "# {line}")?;
        }
        f.write_str(&self.case)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(Self::REFUSED, error)
    }
}

/// Returns a [`Failure`] of `$kind`, with a formatted detail, unless `$holds`.
#[macro_export]
macro_rules! ensure {
    ($holds:expr, $kind:expr, $($detail:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::Failure::new($kind, format_args!($($detail)+)));
        }
    };
}
