//! All reads and writes of the host's memory.
//!
//! # Safety
//!
//! Each unsafe function here takes pointers that are null or follow the header's rules: aligned,
//! valid for the size or count that goes with them, and not overlapping.

use std::mem::MaybeUninit;

use crate::status::{Failure, Result, SfStatus, guard};

/// No struct will grow past this many bytes, so a larger size is an uninitialised one.
const MAX_STRUCT_SIZE: usize = 4096;

/// A struct that carries its size.
///
/// # Safety
///
/// It is `repr(C)`, starts with `struct_size: u32`, and is valid with any bits. It has no padding
/// at its end, where a later release's field could hide.
pub(crate) unsafe trait Definition: Copy + Default {}

pub(crate) fn required<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| Failure::new(SfStatus::NullPointer, format_args!("{name} is NULL")))
}

fn not_null<T>(name: &str, pointer: *const T) -> Result {
    required(name, (!pointer.is_null()).then_some(()))
}

fn check_size(name: &str, size: usize) -> Result {
    if size.is_multiple_of(4) && (4..=MAX_STRUCT_SIZE).contains(&size) {
        return Ok(());
    }
    let message = format_args!("the size of {name} is {size}, which is not that of a struct");
    Err(Failure::new(SfStatus::BadStruct, message))
}

/// Refuses fields that only a later release knows, unless they are unset.
pub(crate) fn check_unset<T: Default + PartialEq>(name: &str, unknown: &[T]) -> Result {
    if unknown.iter().all(|part| *part == T::default()) {
        return Ok(());
    }
    let message = format_args!("{name} sets a field that this release does not know");
    Err(Failure::new(SfStatus::BadStruct, message))
}

/// Checks an array's pointer and length. Returns whether it has any items.
fn check_array<T>(name: &str, items: *const T, size: usize, count: usize) -> Result<bool> {
    if count > isize::MAX as usize / size {
        let message = format_args!("{name} cannot be {count} long");
        return Err(Failure::new(SfStatus::OutOfRange, message));
    }
    if count == 0 { Ok(false) } else { not_null(name, items).map(|()| true) }
}

pub(crate) unsafe fn slice<'a, T>(name: &str, items: *const T, count: usize) -> Result<&'a [T]> {
    let any = check_array(name, items, size_of::<T>(), count)?;
    // SAFETY: `items` is not null, and the caller vouches for the rest.
    Ok(if any { unsafe { std::slice::from_raw_parts(items, count) } } else { &[] })
}

unsafe fn struct_size<T: Definition>(name: &str, def: *const T) -> Result<usize> {
    not_null(name, def)?;
    // SAFETY: a definition of any release starts with this word.
    let size = unsafe { def.cast::<u32>().read() } as usize;
    check_size(name, size).map(|()| size)
}

/// Reads a definition of any release.
pub(crate) unsafe fn read<T: Definition>(name: &str, def: *const T) -> Result<T> {
    let mut value = T::default();
    // SAFETY: the host's struct is `size` bytes long, and any of its bits make a valid `T`.
    unsafe {
        let size = struct_size(name, def)?;
        let (bytes, known) = (def.cast::<u8>(), size.min(size_of::<T>()));
        check_unset(name, slice(name, bytes.add(known), size - known)?)?;
        bytes.copy_to_nonoverlapping((&raw mut value).cast(), known);
    }
    Ok(value)
}

/// Reads an array of definitions, which are as far apart as the first one says.
pub(crate) unsafe fn read_all<T: Definition>(
    name: &str,
    defs: *const T,
    count: usize,
) -> Result<Vec<T>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    // SAFETY: the array has `count` structs of one size, and no more of each is read.
    unsafe {
        let size = struct_size(name, defs)?;
        let each = |def| match struct_size(name, def)? {
            other if other == size => read(name, def),
            other => {
                let message = format_args!("{name} mixes the sizes {size} and {other}");
                Err(Failure::new(SfStatus::BadStruct, message))
            }
        };
        (0..count).map(|index| each(defs.byte_add(index * size))).collect()
    }
}

pub(crate) fn put<T>(name: &str, out: Option<&mut MaybeUninit<T>>, value: impl Into<T>) -> Result {
    required(name, out)?.write(value.into());
    Ok(())
}

/// Like [`put`], but `out` is checked first, so that nothing is made whose handle would be lost.
pub(crate) fn answer<T, V: Into<T>>(
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> Result<V>,
) -> Result {
    required("out", out)?.write(make()?.into());
    Ok(())
}

/// The host's room for results, each of the size that the host's header gives them.
pub(crate) struct Room<T> {
    first: *mut T,
    size: usize,
    capacity: usize,
    /// Whether each starts with its size.
    carries_size: bool,
}

impl<T: Copy> Room<T> {
    /// For structs that may grow.
    pub unsafe fn new(first: *mut T, size: usize, capacity: usize) -> Result<Self> {
        check_size("out", size)?;
        check_array("out", first, size, capacity)?;
        Ok(Self { first, size, capacity, carries_size: false })
    }

    /// For values that never grow.
    pub unsafe fn fixed(first: *mut T, capacity: usize) -> Result<Self> {
        check_array("out", first, size_of::<T>(), capacity)?;
        Ok(Self { first, size: size_of::<T>(), capacity, carries_size: false })
    }

    /// Writes `value` at `index`, if there is room.
    #[inline]
    pub fn put(&mut self, index: usize, value: T) {
        if index >= self.capacity {
            return;
        }
        let known = self.size.min(size_of::<T>());
        // SAFETY: the constructor's caller vouched for `capacity` places of `size` bytes.
        unsafe {
            let place = self.first.cast::<u8>().add(index * self.size);
            place.copy_from_nonoverlapping((&raw const value).cast(), known);
            place.add(known).write_bytes(0, self.size - known);
            if self.carries_size {
                place.cast::<u32>().write(self.size as u32);
            }
        }
    }

    /// Writes a list, by the header's rules.
    pub fn list(
        mut self,
        items: impl IntoIterator<Item = impl Into<T>>,
        count: Option<&mut MaybeUninit<usize>>,
    ) -> Result {
        let count = required("count", count)?.write(0);
        for item in items {
            self.put(*count, item.into());
            *count += 1;
        }
        if *count <= self.capacity || self.first.is_null() {
            return Ok(());
        }
        let message = format_args!("capacity is {}, but the list is {count} long", self.capacity);
        Err(Failure::new(SfStatus::TooSmall, message))
    }
}

impl<T: Definition> Room<T> {
    /// For definitions, which the host may pass back.
    pub unsafe fn definitions(first: *mut T, size: usize, capacity: usize) -> Result<Self> {
        // SAFETY: the same contract.
        Ok(Self { carries_size: true, ..unsafe { Self::new(first, size, capacity) }? })
    }
}

/// Writes one result.
pub(crate) unsafe fn write<T: Copy>(value: impl Into<T>, out: *mut T, size: usize) -> Result {
    // SAFETY: the same contract.
    unsafe { Room::new(out, size, 1) }.map(|mut room| room.put(0, value.into()))
}

/// Writes one definition.
pub(crate) unsafe fn define<T: Definition>(value: T, out: *mut T, size: usize) -> Result {
    // SAFETY: the same contract.
    unsafe { Room::definitions(out, size, 1) }.map(|mut room| room.put(0, value))
}

/// The body of an `_init` function.
pub(crate) unsafe fn init<T: Definition>(out: *mut T, size: usize) -> SfStatus {
    // SAFETY: the same contract.
    guard(|| unsafe { define(T::default(), out, size) })
}

/// A name as a C string, built at compile time. One that is too long fails the build.
pub(crate) const fn c_name(name: &str) -> [u8; 24] {
    let mut bytes = [0; 24];
    assert!(name.len() < bytes.len());
    bytes.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
    bytes
}

/// The body of a function that gives the `name` of each value of an enum, and "" for any other.
macro_rules! name_of {
    ($type:ty, $number:expr) => {{
        static NAMES: [[u8; 24]; <$type>::ALL.len()] = {
            let (mut names, mut index) = ([[0; 24]; <$type>::ALL.len()], 0);
            while index < names.len() {
                names[index] = $crate::memory::c_name(<$type>::ALL[index].name());
                index += 1;
            }
            names
        };
        NAMES.get($number as usize).map_or(c"".as_ptr(), |name| name.as_ptr().cast())
    }};
}
pub(crate) use name_of;
