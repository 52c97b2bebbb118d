//! The progress bar, which is drawn only if standard error is a terminal.

use std::sync::LazyLock;
use std::time::Duration;

use bytesize::ByteSize;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use trace_format::SearchStatistics;

/// The progress bar, stored in a static so that the watchdog thread can clear the bar.
static PROGRESS_BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{bar:20} {wide_msg}");
    ProgressBar::new(1).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
});

/// Updates the bar from `statistics`. The total state count is unknown, so the bar shows the ratio
/// of expanded states to distinct states.
pub fn show_search(statistics: &SearchStatistics, elapsed_time: Duration) {
    if !prepare_bar() {
        return;
    }
    let SearchStatistics { distinct_count, queued_count, depth, memory_bytes, .. } = *statistics;
    let rate = HumanCount((distinct_count as f64 / elapsed_time.as_secs_f64()) as u64);
    PROGRESS_BAR.set_length(distinct_count);
    PROGRESS_BAR.set_position(distinct_count - queued_count);
    let (state_count, memory) = (HumanCount(distinct_count), ByteSize(memory_bytes));
    PROGRESS_BAR.set_message(format!("{state_count} states, depth {depth}, {rate}/s, {memory}"));
}

pub fn show_simulation(trace_count: u64) {
    if prepare_bar() {
        PROGRESS_BAR.set_message(format!("{} runs", HumanCount(trace_count)));
    }
}

/// Resets `PROGRESS_BAR` if `clear_bar` has finished the bar. Returns whether the bar is visible.
fn prepare_bar() -> bool {
    if PROGRESS_BAR.is_finished() {
        PROGRESS_BAR.reset();
    }
    !PROGRESS_BAR.is_hidden()
}

/// Clears `PROGRESS_BAR` until the next update. Must be called before printing other output.
pub fn clear_bar() {
    PROGRESS_BAR.finish_and_clear();
}
