//! A player's input entries, added up into what holds from one tick to the next change.

use surefoot::{Buttons, Input, Vec2, limits};

use crate::{Error, InputSpan};

/// What a player is given before a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TickInput {
    pub input: Input,
    pub impulse: Option<Vec2>,
    pub set_velocity: Option<Vec2>,
}

/// Inputs in order, each with the tick from which it holds.
#[derive(Clone, Debug)]
pub(super) struct Script(Box<[(u64, TickInput)]>);

impl Script {
    /// One sweep over the ends of the entries, so that overlaps cost nothing extra.
    pub fn new(spans: &[InputSpan]) -> Result<Self, Error> {
        let entry = |index: usize| move |error: Error| error.under(format_args!("input[{index}]"));
        let mut edges = Vec::with_capacity(2 * spans.len());
        for (index, span) in spans.iter().enumerate() {
            check(span).map_err(entry(index))?;
            edges.extend([(span.from, 1, index), (span.to.saturating_add(1), -1, index)]);
        }
        edges.sort_unstable();

        let mut active = Active::default();
        let inputs = edges.chunk_by(|a, b| a.0 == b.0).map(|edges| {
            edges.iter().for_each(|&(_, sign, index)| active.add(&spans[index], sign));
            let (tick, _, last) = edges[edges.len() - 1];
            active.at(tick).map(|input| (tick, input)).map_err(entry(last))
        });
        inputs.collect::<Result<_, _>>().map(Self)
    }

    pub fn at(&self, tick: u64) -> TickInput {
        let begun = self.0.partition_point(|&(from, _)| from <= tick);
        begun.checked_sub(1).map_or_else(TickInput::default, |index| self.0[index].1)
    }
}

fn check(span: &InputSpan) -> Result<(), Error> {
    if span.from == 0 {
        return Err(
            Error::new("input starts at tick 1; tick 0 is the state as loaded").under("from")
        );
    }
    super::check_span(span.from, span.to)?;
    if let Some(Vec2 { x, y }) = span.stick.filter(|it| !(it.x.abs() <= 1.0 && it.y.abs() <= 1.0)) {
        return Err(Error::new(format_args!("it is [{x}, {y}], but each part is from -1 to 1"))
            .under("stick"));
    }
    for (key, vector) in [
        ("velocity", span.velocity),
        ("impulse", span.impulse),
        ("set_velocity", span.set_velocity),
    ] {
        if let Some(fault) = vector.and_then(over_the_limit) {
            return Err(Error::new(format_args!("it is {fault}")).under(key));
        }
    }
    Ok(())
}

fn over_the_limit(Vec2 { x, y }: Vec2) -> Option<String> {
    let limit = limits::SPEED;
    let is_legal = x.abs() <= limit && y.abs() <= limit;
    (!is_legal).then(|| format!("[{x}, {y}], but the speed limit is {limit} px a tick"))
}

/// The entries that cover a tick.
#[derive(Default)]
struct Active {
    /// For each bit of [`Buttons`], how many entries hold it.
    holders: [i64; u8::BITS as usize],
    velocity: Sum,
    impulse: Sum,
    stick: Sum,
    set_velocity: Sum,
}

impl Active {
    fn add(&mut self, span: &InputSpan, sign: i8) {
        for (bit, holders) in self.holders.iter_mut().enumerate() {
            *holders += i64::from(sign) * i64::from(span.hold.bits() >> bit & 1);
        }
        self.velocity.add(span.velocity, sign);
        self.impulse.add(span.impulse, sign);
        self.stick.add(span.stick, sign);
        self.set_velocity.add(span.set_velocity, sign);
    }

    fn at(&self, tick: u64) -> Result<TickInput, Error> {
        let bits = self.holders.iter().rfold(0, |bits, &count| bits << 1 | u8::from(count > 0));
        let velocity = self.velocity.total(tick).map_err(|error| error.under("velocity"))?;
        let (buttons, stick) = (Buttons::from_bits(bits), self.stick.total(tick)?);
        let stick = stick.map(|it| Vec2::new(it.x.clamp(-1.0, 1.0), it.y.clamp(-1.0, 1.0)));
        let held = stick.map_or(Input::Buttons(buttons), |stick| Input::Stick(stick, buttons));
        Ok(TickInput {
            input: velocity.map_or(held, Input::Velocity),
            set_velocity: self
                .set_velocity
                .total(tick)
                .map_err(|error| error.under("set_velocity"))?,
            impulse: self.impulse.total(tick).map_err(|error| error.under("impulse"))?,
        })
    }
}

/// A sum of vectors in fixed point, so that one taken out leaves no rounding behind.
#[derive(Default)]
struct Sum {
    terms: i64,
    parts: [i128; 2],
}

impl Sum {
    /// Steps in a pixel: enough to hold every `f32` that the engine would not snap to 0.
    const SCALE: f64 = (1u64 << 40) as f64;

    fn add(&mut self, vector: Option<Vec2>, sign: i8) {
        let Some(Vec2 { x, y }) = vector else { return };
        self.terms += i64::from(sign);
        for (sum, part) in self.parts.iter_mut().zip([x, y]) {
            *sum += i128::from(sign) * (f64::from(part) * Self::SCALE) as i128;
        }
    }

    fn total(&self, tick: u64) -> Result<Option<Vec2>, Error> {
        let total = Vec2::from(self.parts.map(|part| (part as f64 / Self::SCALE) as f32));
        match over_the_limit(total) {
            Some(fault) => Err(Error::new(format!("on tick {tick} the entries add up to {fault}"))),
            None => Ok((self.terms > 0).then_some(total)),
        }
    }
}
