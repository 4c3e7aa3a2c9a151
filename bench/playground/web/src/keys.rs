//! The browser's names for keys.

use surefoot_playground::Key;

/// The key with this `KeyboardEvent.code`, which names a place on the keyboard whatever its layout.
pub fn from_code(code: &str) -> Option<Key> {
    Some(match code {
        "ArrowLeft" => Key::Left,
        "ArrowRight" => Key::Right,
        "ArrowUp" => Key::Up,
        "ArrowDown" => Key::Down,
        "ShiftLeft" | "ShiftRight" => Key::Shift,
        "Enter" | "NumpadEnter" => Key::Enter,
        "Escape" => Key::Escape,
        "Tab" => Key::Tab,
        "Backspace" => Key::Backspace,
        "F2" => Key::F2,
        "Space" => Key::Char(' '),
        "Period" => Key::Char('.'),
        "Equal" | "NumpadAdd" => Key::Char('+'),
        "Minus" | "NumpadSubtract" => Key::Char('-'),
        _ => {
            let name = code.strip_prefix("Key").or(code.strip_prefix("Digit"))?;
            Key::Char(name.parse::<char>().ok()?.to_ascii_lowercase())
        }
    })
}
