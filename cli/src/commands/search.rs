//! The flags and the main loop of the exhaustive search, shared by `check` and `verify`.

use std::num::NonZeroUsize;
use std::time::Instant;

use bytesize::ByteSize;
use checker_core::state_space::CacheMode;
use checker_core::{Check, CheckOptions, CheckResult};
use sysinfo::System;

use crate::console::print_line;
use crate::progress::{clear_bar, show_search};
use crate::watchdog::is_interrupted;

const MAX_WORKERS: usize = 256;

#[derive(clap::Args)]
#[group(skip)]
pub struct SearchArguments {
    /// The number of threads, or auto for one on each core. The result is the same
    #[arg(long = "workers", value_name = "N", default_value = "1", value_parser = parse_worker_count)]
    worker_count: usize,
    /// Stop without a verdict at this much memory, such as 8GiB [default: 3/4 of the machine's]
    #[arg(long = "memory", value_name = "SIZE")]
    memory_budget: Option<ByteSize>,
    /// Whether transitions are cached. `verify` re-evaluates each cache hit and compares
    #[arg(long = "cache", value_name = "CACHE", value_enum, default_value = "on")]
    cache_mode: CacheFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CacheFlag {
    #[value(name = "on")]
    On,
    #[value(name = "off")]
    Off,
    #[value(name = "verify")]
    Verify,
}

impl SearchArguments {
    pub fn create_options(&self) -> CheckOptions {
        let cache_mode = match self.cache_mode {
            CacheFlag::On => CacheMode::On,
            CacheFlag::Off => CacheMode::Off,
            CacheFlag::Verify => CacheMode::Verify,
        };
        let memory_budget =
            self.memory_budget.map_or_else(|| get_total_memory() / 4 * 3, |size| size.0);
        CheckOptions {
            worker_count: self.worker_count,
            memory_budget,
            cache_mode,
            ..CheckOptions::default()
        }
    }
}

fn parse_worker_count(text: &str) -> Result<usize, String> {
    match text {
        "auto" => Ok(std::thread::available_parallelism().map_or(1, NonZeroUsize::get)),
        _ => (text.parse().ok().filter(|count| (1..=MAX_WORKERS).contains(count)))
            .ok_or_else(|| format!("expected auto, or a number from 1 to {MAX_WORKERS}")),
    }
}

/// Returns the cgroup memory limit in bytes, or the physical memory size if there is no limit.
fn get_total_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
}

/// Runs `check` to completion, or returns `None` on Ctrl-C. Calls `on_batch` after each batch.
pub fn run_with_progress(
    check: &mut Check,
    mut on_batch: impl FnMut(&mut Check),
) -> Option<CheckResult> {
    let start_time = Instant::now();
    loop {
        let check_result = check.advance();
        print_spec_output(&check.take_printed_lines());
        on_batch(check);
        if check_result.is_some() || is_interrupted() {
            clear_bar();
            return check_result;
        }
        show_search(&check.get_statistics(), start_time.elapsed());
    }
}

/// Prints `lines`, the output of the spec's `Print` and `PrintT` calls.
pub fn print_spec_output(lines: &[String]) {
    if !lines.is_empty() {
        clear_bar();
        lines.iter().for_each(print_line);
    }
}
