//! Choosing between values lane by lane, and ordering them.

use bytemuck::{Pod, cast};

use super::{Column, Compiled, Isa, Lanes, Mask, Words};

/// What a [`Mask`] can choose between, lane by lane.
pub(crate) trait Select<I: Isa = Compiled>: Copy {
    fn select(mask: Mask<I>, if_true: Self, if_false: Self) -> Self;

    /// Takes `value` where `mask` holds.
    #[inline(always)]
    fn update(&mut self, mask: Mask<I>, value: Self) {
        *self = Self::select(mask, value, *self);
    }
}

macro_rules! select_bits {
    ($($type:ident),*) => {$(
        impl<I: Isa> Select<I> for $type<I> {
            #[inline(always)]
            fn select(mask: Mask<I>, if_true: Self, if_false: Self) -> Self {
                cast(I::select(mask.0, cast(if_true), cast(if_false)))
            }

            #[inline(always)]
            fn update(&mut self, mask: Mask<I>, value: Self) {
                *self = cast(I::opaque(cast(mask.select(value, *self))));
            }
        }
    )*};
}
select_bits!(Lanes, Mask, Words);

/// Lets a mask choose between two structs, field by field.
macro_rules! select_fields {
    ($type:ident<I>: $($field:ident),*) => {
        $crate::lanes::select_fields!([I: $crate::lanes::Isa] I, $type<I>: $($field),*);
    };
    ($type:ident: $($field:ident),*) => {
        $crate::lanes::select_fields!([] $crate::lanes::Compiled, $type: $($field),*);
    };
    ([$($generics:tt)*] $isa:ty, $type:ty: $($field:ident),*) => {
        impl<$($generics)*> $crate::lanes::Select<$isa> for $type {
            #[inline(always)]
            fn select(mask: $crate::lanes::Mask<$isa>, if_true: Self, if_false: Self) -> Self {
                Self { $($field: mask.select(if_true.$field, if_false.$field)),* }
            }

            #[inline(always)]
            fn update(&mut self, mask: $crate::lanes::Mask<$isa>, value: Self) {
                $($crate::lanes::Select::update(&mut self.$field, mask, value.$field);)*
            }
        }
    };
}
pub(crate) use select_fields;

/// A comparison by several keys in turn. Kernels break every tie this way, so that the order in
/// which they meet obstacles never shows.
#[derive(Clone, Copy)]
pub(crate) struct Order {
    pub less: Mask,
    pub tied: Mask,
}

impl Order {
    #[inline(always)]
    pub fn by(ours: Lanes, theirs: Lanes) -> Self {
        Self { less: ours.lt(theirs), tied: ours.eq(theirs) }
    }

    #[inline(always)]
    pub fn then(self, ours: Lanes, theirs: Lanes) -> Self {
        Self { less: self.less | self.tied & ours.lt(theirs), tied: self.tied & ours.eq(theirs) }
    }

    #[inline(always)]
    pub fn then_key<T: Pod>(self, ours: Column<T>, theirs: Column<T>) -> Self {
        let (ours, theirs) = (ours.words(), theirs.words());
        Self { less: self.less | self.tied & ours.lt(theirs), tied: self.tied & ours.eq(theirs) }
    }

    /// The one for which the mask holds comes first.
    #[inline(always)]
    pub fn then_prefer(self, ours: Mask, theirs: Mask) -> Self {
        Self { less: self.less | self.tied & ours & !theirs, tied: self.tied & !(ours ^ theirs) }
    }
}
