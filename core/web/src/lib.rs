//! The WebAssembly in surefoot's JavaScript package.
//!
//! Values cross through the engine's `serde` feature, so no definition's fields are listed here.
//! Each call is one row of a [`methods!`] table, which also gives its TypeScript signature.

#[macro_use]
mod methods;

mod arguments;
mod arrays;
mod deserializer;
mod level;
mod results;
mod scene;
mod snapshot;
mod states;
mod things;
mod tunings;
mod world;

/// What a call gives. An error is thrown as an `Error` with its message.
type Result<T> = std::result::Result<T, wasm_bindgen::JsError>;

/// The error for the use of an object after its `free()`.
fn freed(what: &str) -> wasm_bindgen::JsError {
    wasm_bindgen::JsError::new(&format!("this {what} has been freed"))
}
