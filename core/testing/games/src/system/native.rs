//! The program's argument, input and output, from the operating system.

use std::io::{self, Read, Write};

pub fn argument() -> String {
    std::env::args().nth(1).unwrap_or_default()
}

pub fn input() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}

pub fn finish(output: Result<Vec<u8>, String>) {
    let print = |bytes: Vec<u8>| io::stdout().write_all(&bytes).and(io::stdout().flush());
    if let Err(error) = output.and_then(|bytes| print(bytes).map_err(|error| error.to_string())) {
        eprintln!("{error}");
        std::process::exit(1);
    }
}
