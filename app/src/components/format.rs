//! Formats numbers and durations.

use thousands::Separable;

pub fn format_number(number: u64) -> String {
    number.separate_with_commas()
}

pub fn format_state_count(number: u64) -> String {
    format_count(number, "state")
}

pub fn format_count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", format_number(number), if number == 1 { "" } else { "s" })
}

pub fn format_duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.0} ms", seconds * 1000.0) } else { format!("{seconds:.1} s") }
}
