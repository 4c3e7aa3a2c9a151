//! How to open a level, and where its files come from.

use std::ffi::{CStr, c_char, c_void};
use std::io;
use std::path::Path;
use std::ptr::{null, null_mut};

use surefoot_scene::import::{Levels, Options, SpeedUnit};
use surefoot_scene::{Level, Players};

use crate::memory::{self, Definition, required};
use crate::status::{Failure, Result, SfStatus};
use crate::values::{Choices, SfBool, SfVec2, too_high};

/// Sets `*bytes` and `*size` to the contents of the file `path`, or returns 0 if it has none. The
/// bytes must last until it is called again, or `sf_level_open` returns. A path is that of the
/// level, joined with the name that the level gives, with each `.` and `..` resolved.
///
/// It must not throw or `longjmp`.
pub type SfReadFile = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        path: *const c_char,
        bytes: *mut *const c_void,
        size: *mut usize,
    ) -> SfBool,
>;

/// What to take a layer as.
#[repr(C)]
pub enum SfLayerRole {
    /// Solid. Nothing else is then solid.
    Solid = 0,
    /// One-way.
    OneWay = 1,
    /// Ladders.
    Ladder = 2,
    /// Sensors.
    Sensor = 3,
    /// Nothing. Its objects are still things.
    Skip = 4,
}

/// What a flag such as `--one-way Clouds=4-7` says to the command.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SfLayerChoice {
    /// An `SfLayerRole`.
    pub role: u32,
    /// Such as `"Clouds"`, `"Clouds=4-7"` or `"Things=door,#12"`.
    pub layer: *const c_char,
}

/// The unit of the `speed` of a level's platforms.
#[repr(C)]
pub enum SfSpeedUnit {
    /// Pixels a tick, or a second if it is above 16.
    Guess = 0,
    /// Pixels a tick.
    Tick = 1,
    /// Pixels a second of 60 ticks.
    Second = 2,
}

const SPEED_UNITS: Choices<Option<SpeedUnit>> =
    Choices("speed_unit", &[None, Some(SpeedUnit::Tick), Some(SpeedUnit::Second)]);

/// How to open a level. For a scene file, set only `players`, `read_file` and `user_data`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SfLevelDef {
    /// Set by `sf_level_def_init`.
    pub struct_size: u32,
    /// Whether the world starts with the level's players. Default true.
    pub players: SfBool,
    /// Whether to take every room of the project, each in its place.
    pub all_rooms: SfBool,
    /// An `SfSpeedUnit`.
    pub speed_unit: u32,
    /// The size of every player; or 0 x 0 for the one that suits the level.
    pub player_size: SfVec2,
    /// The LDtk level, or the map of a Tiled world, to take; or NULL for the first with a spawn point.
    pub room: *const c_char,
    /// The Tiled project that gives classes their properties. NULL is the nearest on disk, and with
    /// `read_file` none.
    pub project: *const c_char,
    /// Layers that are not to go by their names.
    pub layers: *const SfLayerChoice,
    /// How many `layers` there are.
    pub layer_count: usize,
    /// Gives every file, the level's own too; or NULL to read them from disk.
    pub read_file: SfReadFile,
    /// Passed to `read_file`.
    pub user_data: *mut c_void,
}

// SAFETY: it starts with its size, is numbers and nullable pointers, and ends in its widest.
unsafe impl Definition for SfLevelDef {}

impl Default for SfLevelDef {
    fn default() -> Self {
        Self {
            struct_size: 0,
            players: 1,
            all_rooms: 0,
            speed_unit: SfSpeedUnit::Guess as u32,
            player_size: SfVec2::default(),
            room: null(),
            project: null(),
            layers: null(),
            layer_count: 0,
            read_file: None,
            user_data: null_mut(),
        }
    }
}

/// The defaults: from disk, with its players, and everything by its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_level_def_init(out: *mut SfLevelDef, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

impl From<surefoot_scene::Error> for Failure {
    fn from(error: surefoot_scene::Error) -> Self {
        Self::new(SfStatus::BadLevel, error)
    }
}

/// A string from the host.
pub(super) unsafe fn text<'a>(name: &str, string: *const c_char) -> Result<&'a str> {
    required(name, (!string.is_null()).then_some(()))?;
    // SAFETY: it is not null, and the host vouches for its terminator.
    let string = unsafe { CStr::from_ptr(string) };
    let invalid = || format!("{name} is {string:?}, which is not UTF-8");
    string.to_str().map_err(|_| Failure::new(SfStatus::OutOfRange, invalid()))
}

impl SfLevelDef {
    pub(super) unsafe fn open(&self, path: &str) -> Result<Level> {
        // SAFETY: the same contract.
        let options = unsafe { self.options() }?;
        let players = if self.players == 0 { Players::Omitted } else { Players::Included };
        let Some(read_file) = self.read_file else {
            return Ok(Level::open(path, &options, players)?);
        };
        let files = |path: &Path| {
            let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let (path, mut bytes, mut size) = (std::ffi::CString::new(path)?, null(), 0);
            // SAFETY: the host's function keeps the contract of `SfReadFile`.
            let bytes = unsafe {
                if read_file(self.user_data, path.as_ptr(), &mut bytes, &mut size) == 0 {
                    return Err(io::Error::new(io::ErrorKind::NotFound, "read_file lacks it"));
                }
                memory::slice::<u8>("bytes", bytes.cast(), size)
            };
            bytes.map(<[u8]>::to_vec).map_err(|_| io::Error::other("read_file gave no valid bytes"))
        };
        Ok(Level::open_from(path, &options, players, files)?)
    }

    unsafe fn options(&self) -> Result<Options> {
        // SAFETY: the host vouches for each string.
        let text = |name, string| unsafe { text(name, string) };
        let optional =
            |name, it: *const c_char| (!it.is_null()).then(|| text(name, it)).transpose();
        let mut options = Options::default();
        options.levels = match (optional("room", self.room)?, self.all_rooms != 0) {
            (None, false) => Levels::Start,
            (None, true) => Levels::All,
            (Some(name), false) => Levels::Named(name.to_owned()),
            (Some(_), true) => {
                return Err(Failure::new(SfStatus::OutOfRange, "room and all_rooms are both set"));
            }
        };
        options.project = optional("project", self.project)?.map(Into::into);
        options.speed_unit = SPEED_UNITS.value(self.speed_unit)?;
        options.player_size =
            (self.player_size != SfVec2::default()).then(|| self.player_size.into());
        let Options { solid, one_way, ladder, sensor, skip, .. } = &mut options;
        let mut by_role = [solid, one_way, ladder, sensor, skip];
        // SAFETY: the same contract.
        for choice in unsafe { memory::slice("layers", self.layers, self.layer_count) }? {
            let role = choice.role as usize;
            let unknown = || too_high("role", role, SfLayerRole::Skip as usize);
            by_role.get_mut(role).ok_or_else(unknown)?.push(text("layer", choice.layer)?.parse()?);
        }
        Ok(options)
    }
}
