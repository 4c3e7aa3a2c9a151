//! A message, in place of an illegal instruction, on a CPU older than the build asks for.

#![allow(unsafe_code)]

const MESSAGE: &str = "\
surefoot: this build needs a CPU with AVX2 (x86-64-v3), and this one has none.
Build it for any x86-64 CPU: RUSTFLAGS=\"-C target-cpu=x86-64\" cargo build --release
";

/// mimalloc is built for the same CPU, and starts before `main`, at priority 101.
#[cfg(target_os = "linux")]
#[used]
// SAFETY: the entry is a C function that needs nothing of Rust's runtime.
#[unsafe(link_section = ".init_array.00100")]
static BEFORE_THE_ALLOCATOR: extern "C" fn() = require_avx2;

/// Exits unless the CPU has all of x86-64-v3.
#[inline(never)]
pub extern "C" fn require_avx2() {
    if missing_features() != 0 {
        // SAFETY: the pointer and length are those of a constant. The standard library's own
        // printing and exit could enter the allocator.
        unsafe {
            libc::write(2, MESSAGE.as_ptr().cast(), MESSAGE.len() as _);
            libc::_exit(2);
        }
    }
}

/// `is_x86_feature_detected!` is always true of a feature that the build turns on, and even the
/// test of a bit may compile to an instruction that is in question; hence the assembly.
fn missing_features() -> u32 {
    /// Leaf 1, `ecx`: FMA, MOVBE, OSXSAVE, AVX and F16C.
    const LEAF_1: u32 = 1 << 12 | 1 << 22 | 1 << 27 | 1 << 28 | 1 << 29;
    /// `xcr0`: the system saves the SSE and AVX registers.
    const SAVED: u32 = 1 << 1 | 1 << 2;
    /// Leaf 7, `ebx`: BMI1, AVX2 and BMI2. Any CPU that passes the other two tests has this leaf.
    const LEAF_7: u32 = 1 << 3 | 1 << 5 | 1 << 8;

    let missing: u32;
    // SAFETY: every x86-64 CPU has `cpuid`, and `xgetbv` is reached only with OSXSAVE. No memory is
    // touched. `rbx` cannot be an operand, so it is kept in `r8` and put back.
    unsafe {
        std::arch::asm!(
            "mov r8, rbx",
            "mov eax, 1", "cpuid", "mov eax, ecx", "not eax", "and eax, {leaf_1}", "jnz 2f",
            "xor ecx, ecx", "xgetbv", "not eax", "and eax, {saved}", "jnz 2f",
            "mov eax, 7", "xor ecx, ecx", "cpuid", "mov eax, ebx", "not eax", "and eax, {leaf_7}",
            "2:",
            "mov rbx, r8",
            leaf_1 = const LEAF_1, saved = const SAVED, leaf_7 = const LEAF_7,
            out("eax") missing, out("ecx") _, out("edx") _, out("r8") _,
            options(nomem, nostack),
        );
    }
    missing
}
