//! Writes the JavaScript and the TypeScript types that go with surefoot's WebAssembly.
//!
//! `surefoot-bindgen FILE.wasm FOLDER/NAME [SOURCE.rs ...]` writes `NAME.js`, `NAME.d.ts` and
//! `NAME_bg.wasm`, as the command `wasm-bindgen --target web` would. It builds in a fraction of that
//! command's time, and is always the right release. The types also get those of every value that
//! serde knows in the sources.

mod declarations;
mod typescript;

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [wasm, output, sources @ ..] = &arguments[..] else {
        return Err("usage: surefoot-bindgen FILE.wasm FOLDER/NAME [SOURCE.rs ...]".into());
    };
    let (folder, name) =
        output.parent().zip(output.file_name()).ok_or("the output needs a name")?;
    Bindgen::new()
        .input_path(wasm)
        .out_name(&name.to_string_lossy())
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .demangle(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?;

    let mut found = declarations::Declarations::default();
    for source in sources {
        let in_file = |error: &dyn Error| format!("{}: {error}", source.display());
        let text = fs::read_to_string(source).map_err(|error| in_file(&error))?;
        found.read(&text).map_err(|error| in_file(&error))?;
    }
    if !sources.is_empty() {
        let mut types = fs::File::options().append(true).open(output.with_extension("d.ts"))?;
        types.write_all(typescript::write(&found)?.as_bytes())?;
    }
    Ok(())
}
