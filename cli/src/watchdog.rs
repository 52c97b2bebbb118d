//! Enforces Ctrl-C and the memory budget during work that has no cancellation points.
//!
//! A search tests the interrupt flag and the memory budget between batches. Loading, a long
//! evaluation and trace output test neither, so the watchdog thread polls the interrupt flag and
//! the resident set size, and terminates the process.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::exit_code::NO_VERDICT;
use crate::output_file::remove_partial_file;
use crate::progress::clear_bar;
use crate::summary::StopReason;

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// The timeout for a graceful stop after Ctrl-C. A graceful stop reports exact statistics.
const INTERRUPT_TIMEOUT: Duration = Duration::from_secs(1);
/// The watchdog thread's stack size. The abort handler formats nested values recursively.
const STACK_BYTES: usize = 64 << 20;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Returns whether the process has received Ctrl-C.
pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}

/// Monitors the interrupt flag and the resident set size until this value is dropped.
pub struct Watchdog {
    /// Whether the watchdog may abort the process. The mutex is held during an abort, so that the
    /// command cannot print a second report.
    is_armed: Arc<Mutex<bool>>,
}

impl Watchdog {
    /// Starts the watchdog thread. The memory limit is the current resident set size plus
    /// `memory_budget`. `report_abort` prints the result, while no other thread can print, and
    /// returns the exit code.
    pub fn start(
        memory_budget: u64,
        report_abort: impl FnOnce(StopReason) -> u8 + Send + 'static,
    ) -> Result<Watchdog, String> {
        // A second Ctrl-C terminates the process even if the report is blocked on a full pipe.
        let handle_interrupt = || {
            if IS_INTERRUPTED.swap(true, Relaxed) {
                thread::sleep(2 * INTERRUPT_TIMEOUT);
                std::process::exit(NO_VERDICT.into());
            }
        };
        ctrlc::set_handler(handle_interrupt).ok();
        let watchdog = Watchdog { is_armed: Arc::new(Mutex::new(true)) };
        let (is_armed, mut system) = (watchdog.is_armed.clone(), System::new());
        let memory_limit = measure_resident_bytes(&mut system).saturating_add(memory_budget);
        let run_watchdog = move || {
            let reason = wait_for_stop_reason(&mut system, memory_limit);
            let is_armed = is_armed.lock().unwrap_or_else(PoisonError::into_inner);
            if *is_armed {
                clear_bar();
                let _stream_locks = (io::stdout().lock(), io::stderr().lock());
                remove_partial_file();
                std::process::exit(report_abort(reason).into());
            }
        };
        let spawn_result = thread::Builder::new().stack_size(STACK_BYTES).spawn(run_watchdog);
        spawn_result.map(|_| watchdog).map_err(|error| format!("Cannot start a thread: {error}"))
    }
}

impl Drop for Watchdog {
    /// Disarms the watchdog. Blocks until the process exits if an abort is in progress.
    fn drop(&mut self) {
        *self.is_armed.lock().unwrap_or_else(PoisonError::into_inner) = false;
    }
}

fn wait_for_stop_reason(system: &mut System, memory_limit: u64) -> StopReason {
    let mut interrupt_time = None;
    loop {
        thread::sleep(POLL_INTERVAL);
        if measure_resident_bytes(system) > memory_limit {
            return StopReason::MemoryBudget;
        }
        if is_interrupted()
            && interrupt_time.get_or_insert_with(Instant::now).elapsed() > INTERRUPT_TIMEOUT
        {
            return StopReason::Interrupted;
        }
    }
}

/// Returns the resident set size in bytes, or 0 if the platform does not report it.
fn measure_resident_bytes(system: &mut System) -> u64 {
    let Ok(process_id) = sysinfo::get_current_pid() else { return 0 };
    let fields = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process_id]), false, fields);
    system.process(process_id).map_or(0, |process| process.memory())
}
