//! What the fuzz targets share.

/// A fuzz target whose body gets `Dice` and gives an `Outcome`. A failure is printed, as a small
/// scene file where it is a world's.
#[macro_export]
macro_rules! target {
    (|$dice:ident| $body:expr) => {
        libfuzzer_sys::fuzz_target!(
            // libFuzzer's hook aborts at the first panic, before the case can be shrunk.
            init: drop(std::panic::take_hook()),
            |bytes: &[u8]| {
                let property = |$dice: &mut surefoot_properties::Dice| -> surefoot_properties::Outcome { $body };
                if let Err(failure) = property(&mut surefoot_properties::Dice::new(bytes)) {
                    eprintln!("\n{failure}");
                    std::process::abort();
                }
            }
        );
    };
}
