//! The colours: a mountainside at dusk.

use crate::Color;

pub(crate) const SKY: [Color; 2] = [Color::rgb(0x27_3469), Color::rgb(0xC9_8A8C)];
pub(crate) const RIDGES: [Color; 2] = [Color::rgb(0x6C_6190), Color::rgb(0x50_4E7E)];
pub(crate) const ROCK: Color = Color::rgb(0x25_2540);
pub(crate) const ROCK_FLECK: Color = Color::rgb(0x2D_2D4C);
pub(crate) const ROCK_EDGE: Color = Color::rgb(0x43_4168);
pub(crate) const GRASS: [Color; 2] = [Color::rgb(0x9B_E58B), Color::rgb(0x3F_A075)];
pub(crate) const WOOD: [Color; 3] =
    [Color::rgb(0xF0_C080), Color::rgb(0xC4_8549), Color::rgb(0x6E_4330)];
pub(crate) const STEEL: [Color; 3] =
    [Color::rgb(0xD5_EEFF), Color::rgb(0x5F_A8E0), Color::rgb(0x2A_5590)];
pub(crate) const ICE: Color = Color::rgb(0xB5_F1FF);
pub(crate) const FUR: [Color; 2] = [Color::rgb(0xFF_F6E5), Color::rgb(0xC9_BCB5)];

/// Panels, and the darkest details.
pub const INK: Color = Color::rgb(0x14_1427);
/// Text.
pub const PAPER: Color = Color::rgb(0xF2_EEF7);
/// Text that matters less.
pub const FAINT: Color = Color::rgb(0xB4_B0D0);
/// Whatever asks for attention.
pub const GOLD: Color = Color::rgb(0xFF_D45E);
/// Deaths and errors.
pub const DANGER: Color = Color::rgb(0xFF_4560);

/// The colour of the player with this index.
pub fn player(index: usize) -> Color {
    const COLORS: [u32; 8] =
        [0xFF_7A45, 0x4F_E0D0, 0xFF_D45E, 0xF5_8FE0, 0xA8_E85C, 0x7F_B5FF, 0xC2_9BFF, 0xFF_A8A0];
    Color::rgb(COLORS[index % COLORS.len()])
}
