//! Extracts the traces and the verdict from TLC's console output, with a line-based state machine.

use tla_syntax::error::Result;

use super::ImportedTraces;
use super::log_lines::normalize_lines;
use super::tlc_error::ErrorMessage;
use super::tlc_listing::{Assignment, ListedState, Listing, add_line_context};
use crate::itf::{Trace, create_trace_error};

/// The maximum number of traces imported from one log. With `-continue`, TLC can print millions of
/// traces.
const MAX_TRACES: usize = 100;

const DISTRIBUTED_TRACE_WARNING: &str = "TLC's distributed mode found a fault, but does not say which. \
    It lists only the run's last step, so state 1 may be no initial state.";

#[derive(Default)]
struct LogReader {
    checker: Option<String>,
    is_distributed: bool,
    source: String,
    /// The latest error message that is not yet associated with a trace.
    error_message: Option<ErrorMessage>,
    first_error: Option<ErrorMessage>,
    listing: Option<Listing>,
    line_context: LineContext,
    traces: Vec<Trace>,
    trace_count: usize,
    value_count: usize,
    is_complete: bool,
    counts: Option<String>,
    depth: Option<String>,
    /// The sentence that lists the properties which `--safety-only` skipped.
    liveness_warning: String,
}

/// The parser state: the kind of log entry that the previous line belongs to.
#[derive(Clone, Copy, Default, PartialEq)]
enum LineContext {
    #[default]
    Other,
    ErrorMessage,
    State,
}

pub fn read_log(text: &str) -> Result<ImportedTraces> {
    let mut reader = LogReader::default();
    let mut lines = normalize_lines(text).peekable();
    while let Some((line_number, mut line)) = lines.next() {
        // TLC wraps a long variable value or action argument across lines, so join the continuation
        // lines.
        let is_wrapped =
            |line: &str| [",", "@@", ":>", "|->"].iter().any(|suffix| line.ends_with(suffix));
        let has_values = reader.listing.is_some()
            && (parse_heading(&line).is_some() || parse_assignment(&line).is_some());
        while let Some((_, continuation)) = lines.next_if(|_| has_values && is_wrapped(&line)) {
            line.to_mut().extend(
                [" ", continuation.trim()].into_iter().filter(|_| !continuation.is_empty()),
            );
        }
        reader.read_line(line_number, &line)?;
    }
    reader.finish()
}

impl LogReader {
    fn read_line(&mut self, line_number: usize, line: &str) -> Result<()> {
        let line_context = std::mem::take(&mut self.line_context);
        if let Some(message) = line.strip_prefix("Error: ") {
            self.close_listing()?;
            return self.read_error(line_number, message);
        }
        if let Some((state, heading_text)) = parse_heading(line) {
            return self.read_heading(line_number, state, heading_text);
        }
        if self.read_progress(line)? || line.is_empty() {
            return Ok(());
        }
        if let Some(error_message) =
            self.error_message.as_mut().filter(|_| line_context == LineContext::ErrorMessage)
        {
            error_message.add_line(line);
            self.line_context = line_context;
            return self.open_initial_state(line_number, line);
        }
        let Some(state) = self.listing.as_mut().and_then(|listing| listing.states.last_mut())
        else {
            return Ok(());
        };
        match (parse_assignment(line), state.variables.last_mut()) {
            // TLC omits the `/\` bullet only if the state has a single variable.
            (Some((name, value)), last_assignment)
                if last_assignment.is_none() || line.starts_with(r"/\") =>
            {
                let (name, value) = (name.to_owned(), value.to_owned());
                state.variables.push(Assignment { line: line_number, name, value });
            }
            (_, Some(last_assignment))
                if line_context == LineContext::State && line.starts_with(char::is_whitespace) =>
            {
                last_assignment.value.push_str(line);
            }
            _ if line.trim_start().starts_with(r"/\") => {
                return Err(add_line_context(
                    line_number,
                    create_trace_error(format!(
                        r"Invalid TLC log: expected `/\ name = value`, found `{line:.80}`."
                    )),
                ));
            }
            _ => return Ok(()),
        }
        self.line_context = LineContext::State;
        Ok(())
    }

    fn read_error(&mut self, line_number: usize, message: &str) -> Result<()> {
        if message.starts_with("The behavior up to")
            || message.starts_with("The following behavior")
        {
            return Ok(());
        }
        self.save_first_error();
        self.error_message = Some(ErrorMessage::new(message));
        self.line_context = LineContext::ErrorMessage;
        self.open_initial_state(line_number, message)
    }

    fn save_first_error(&mut self) {
        self.first_error = self.first_error.take().or(self.error_message.take());
    }

    /// Starts a listing if `line` announces a failing initial state, which TLC prints without a
    /// `State 1:` heading.
    fn open_initial_state(&mut self, line_number: usize, line: &str) -> Result<()> {
        if line.ends_with(" the initial state:") {
            self.read_heading(line_number, 1, "")
        } else {
            Ok(())
        }
    }

    fn read_heading(&mut self, line: usize, state_number: usize, heading_text: &str) -> Result<()> {
        let is_back_edge = heading_text.starts_with("Back to state");
        if state_number == 1 && !is_back_edge {
            self.close_listing()?;
            let mut trace_template = Trace::new(self.source.clone(), Vec::new());
            trace_template.metadata.diverge.checker = self.checker.clone();
            self.listing = Some(Listing {
                error_message: self.error_message.take(),
                states: Vec::new(),
                trace_template,
            });
        }
        let state_count = self.listing.as_ref().map_or(0, |listing| listing.states.len());
        let is_in_order = if is_back_edge {
            (1..=state_count).contains(&state_number)
        } else {
            state_number == state_count + 1
        };
        let Some(listing) = self.listing.as_mut().filter(|_| is_in_order) else {
            let message = format!(
                "State {state_number} is out of place: state {} is missing.",
                state_count + 1
            );
            return Err(add_line_context(line, create_trace_error(message)));
        };
        let (action, module) = parse_action_label(heading_text).unzip();
        let trace_template = &mut listing.trace_template;
        if let Some(module) = module.filter(|_| trace_template.metadata.source.is_empty()) {
            trace_template.metadata.source = format!("{module}.tla");
        }
        if is_back_edge {
            trace_template.loop_index = Some(state_number - 1);
            trace_template.metadata.diverge.loop_action = action;
        } else if heading_text == "Stuttering" {
            trace_template.metadata.diverge.is_stuttering = true;
        } else {
            listing.states.push(ListedState { line, action, variables: Vec::new() });
            self.line_context = LineContext::State;
            return Ok(());
        }
        self.close_listing()
    }

    /// Updates the reader from `line` and returns `true` if `line` is a TLC status line.
    fn read_progress(&mut self, line: &str) -> Result<bool> {
        if line.starts_with("TLC2 ") {
            self.close_listing()?;
            self.save_first_error();
            self.checker = Some("TLC".to_owned());
            self.is_distributed = line.contains("TLC Server");
            (self.source, self.is_complete, self.counts, self.depth) = Default::default();
        } else if let Some(path) = line.strip_prefix("Parsing file ") {
            if self.source.is_empty() {
                path.rsplit(['/', '\\']).next().unwrap_or(path).clone_into(&mut self.source);
            }
        } else if line.starts_with("Model checking completed. No error") {
            self.is_complete = true;
        } else if let Some(depth) =
            line.strip_prefix("The depth of the complete state graph search is ")
        {
            self.depth = Some(depth.trim_end_matches('.').to_owned());
        } else if let Some(counts) = parse_state_counts(line) {
            self.counts = Some(counts.to_owned());
            if !line.starts_with("Progress") {
                self.close_listing()?;
            }
        } else if let Some(count) = line.strip_prefix("The number of states generated: ") {
            self.counts = Some(format!("a simulation of {count} states"));
        } else if let Some(names) = line.strip_prefix("Warning: Liveness was not checked: ") {
            self.liveness_warning = format!(" Liveness was not checked: {names}");
        } else if line.starts_with("Finished in ") {
            self.close_listing()?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn close_listing(&mut self) -> Result<()> {
        let Some(listing) = self.listing.take().filter(|listing| !listing.states.is_empty()) else {
            return Ok(());
        };
        self.trace_count += 1;
        if self.traces.len() < MAX_TRACES {
            self.traces.push(listing.parse_trace(&mut self.value_count)?);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<ImportedTraces> {
        if let Some(listing) = &self.listing
            && let Some(last_state) = listing.states.last()
            && self.line_context == LineContext::State
            && last_state.variables.len() < listing.states[0].variables.len().max(1)
        {
            return Err(add_line_context(
                last_state.line,
                create_trace_error("The log is cut off in this state."),
            ));
        }
        let may_be_truncated = self.listing.is_some();
        self.close_listing()?;
        self.save_first_error();
        let summary = match self.trace_count {
            0 => Some(self.format_summary()?),
            trace_count if trace_count > MAX_TRACES => Some(format!(
                "The log holds {trace_count} traces. These are the first {MAX_TRACES}."
            )),
            _ if self.is_distributed && self.traces.iter().all(|trace| trace.states.len() <= 2) => {
                Some(DISTRIBUTED_TRACE_WARNING.to_owned())
            }
            _ => may_be_truncated.then(|| {
                "The log stops before the run's last lines, so its trace may be cut off.".to_owned()
            }),
        };
        Ok(ImportedTraces { traces: self.traces, summary })
    }

    fn format_summary(&self) -> Result<String> {
        if self.checker.is_none() && self.counts.is_none() && !self.is_complete {
            return Err(create_trace_error(
                "This is not a log of TLC's, a JSON dump of TLC's, or ITF.",
            ));
        }
        let checker = self.checker.as_deref().unwrap_or("The checker");
        let counts = self.counts.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
        let depth = self.depth.as_ref().map(|text| format!(", depth {text}")).unwrap_or_default();
        Ok(match &self.first_error {
            Some(error) => {
                format!("{checker} reported an error, with no trace: {}", error.to_truncated_text())
            }
            None if self.is_complete => {
                format!("{checker} found no error{counts}{depth}.{}", self.liveness_warning)
            }
            None => format!("The log has no verdict and no trace{counts}."),
        })
    }
}

/// Parses a `line` such as `State 2: <Up ...>` or `Back to state 2: <Up ...>`, and returns the
/// state number and the heading text.
fn parse_heading(line: &str) -> Option<(usize, &str)> {
    if let Some(heading_text) = line.strip_prefix("Back to state ") {
        return Some((heading_text.split([':', '.']).next()?.parse().ok()?, line));
    }
    let (state_number, heading_text) = line.strip_prefix("State ")?.split_once(':')?;
    Some((state_number.parse().ok()?, heading_text.trim_start()))
}

/// Returns the action label and module name of a `heading` such as
/// `<Up line 6, col 7 to line 6, col 25 of module Lamp>`.
fn parse_action_label(heading: &str) -> Option<(String, &str)> {
    let (range, module) =
        heading.split_once('<')?.1.strip_suffix('>')?.rsplit_once(" of module ")?;
    let (action, _) = range.rsplit_once(" to line ")?.0.rsplit_once(" line ")?;
    Some((action.to_owned(), module))
}

fn parse_assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(r"/\").unwrap_or(line).split_once('=')?;
    let name = name.trim();
    let is_name = !name.is_empty()
        && name.chars().all(|character| character.is_alphanumeric() || character == '_');
    is_name.then_some((name, value.trim()))
}

/// Extracts text such as `5 states generated, 4 distinct states found` from `line`, a TLC progress
/// or final statistics line.
fn parse_state_counts(line: &str) -> Option<&str> {
    let counts = line.strip_suffix(" states left on queue.")?.rsplit(": ").next()?;
    Some(counts.rsplit_once(", ")?.0)
}
