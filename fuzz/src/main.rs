//! One libFuzzer binary for every target, since linking takes longer than compiling a target. `scripts/fuzz` runs it
//! in a temporary folder, which is the only place that a target reads or writes.

#![no_main]
#![expect(clippy::unwrap_used, reason = "a panic is how a target reports")]

mod input;
mod mutate;
mod targets;

// Their crates do not export these, so the files are compiled here too.
#[expect(dead_code)]
#[path = "../../crates/workflows/src/writing/names.rs"]
mod names;
#[path = "../../crates/cloudformation/stack/src/rename.rs"]
mod rename;

use std::env;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| env::var("TARGET").ok().as_deref().and_then(targets::named).expect("TARGET must name a target"));

/// Without a sanitizer, a stack overflow ends the process before libFuzzer can save the input.
static LAST_INPUT: LazyLock<File> = LazyLock::new(|| File::create("last-input").unwrap());

fuzz_target!(|bytes: &[u8]| {
    LAST_INPUT.write_all_at(bytes, 0).and_then(|()| LAST_INPUT.set_len(bytes.len() as u64)).unwrap();
    TARGET(bytes);
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, limit: usize, seed: u32| { mutate::mutate(bytes, size, limit, seed) });
