//! The program's argument, input and output, from `run-wasm.mjs`, a byte at a time.

#[allow(unsafe_code, reason = "imports that take and give only numbers")]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// The next byte of the argument (0) or of the input (1), or -1.
    safe fn read(source: u32) -> i32;
    /// Adds a byte to the output (0) or to the error (1).
    safe fn write(sink: u32, byte: u32);
}

fn read_all(source: u32) -> Vec<u8> {
    std::iter::from_fn(|| u8::try_from(read(source)).ok()).collect()
}

pub fn argument() -> String {
    String::from_utf8_lossy(&read_all(0)).into()
}

pub fn input() -> std::io::Result<Vec<u8>> {
    Ok(read_all(1))
}

pub fn finish(output: Result<Vec<u8>, String>) {
    let (sink, bytes) = output.map_or_else(|error| (1, error.into()), |bytes| (0, bytes));
    bytes.into_iter().for_each(|byte| write(sink, byte.into()));
}
