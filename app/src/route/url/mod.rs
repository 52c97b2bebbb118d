//! Converts between a [`Route`] and the URL fragment.
//!
//! The names, values and order of the parameters are a released format, because the storage key of
//! a trace's notes is the CRC-32 of the URL. A parameter with its default value is omitted.

#[cfg(test)]
mod tests;

use std::fmt;

use explorer_schema::share_link::{SharePayload, URL_FORMAT_VERSION};
use explorer_schema::trace::TraceBranch;

use super::{EncodedPayload, LAST_STEP, PageMode, PanelTab, Route, ScenarioSelection, Zoom};

/// The maximum URL length in Firefox, in bytes.
pub const MAX_URL_LENGTH: usize = 1 << 20;

impl PanelTab {
    fn as_url_value(self) -> &'static str {
        match self {
            PanelTab::Graph => "graph",
            PanelTab::Explanation => "why",
            PanelTab::Steps => "steps",
            PanelTab::State => "state",
            PanelTab::Spec => "spec",
            PanelTab::Config => "config",
            PanelTab::About => "about",
        }
    }
}

impl Zoom {
    fn as_url_value(self) -> &'static str {
        match self {
            Zoom::Quotient => "groups",
            Zoom::Neighborhood => "around",
            Zoom::Full => "every",
        }
    }
}

impl Route {
    /// Parses the URL fragment `hash`, ignoring unknown parameters. The first invalid value ends
    /// parsing and sets `parse_error`.
    pub fn parse(hash: &str) -> Route {
        let hash = hash.trim_start_matches(['#', '/']);
        let (path, query) = hash.split_once('?').unwrap_or((hash, ""));
        let (model, config) = path.split_once('/').unwrap_or((path, ""));
        let mut route = Route::from_selection(ScenarioSelection::new(
            &decode_segment(model),
            &decode_segment(config.trim_end_matches('/')),
        ));
        if hash.len() > MAX_URL_LENGTH {
            route.parse_error = Some("This link is too long: the limit is 1 MiB.".into());
            return route;
        }
        route.parse_error = form_urlencoded::parse(query.as_bytes())
            .find_map(|(key, value)| route.set_parameter(&key, &value).err());
        route.branch.take_if(|branch| branch.steps.is_empty());
        route
    }

    fn set_parameter(&mut self, key: &str, value: &str) -> Result<(), String> {
        let format_error =
            || format!("This link is damaged: its “{key}” cannot be read. Ask for it again.");
        let parse_number = |text: &str| text.parse::<usize>().map_err(|_| format_error());
        let (selection, text) = (&mut self.selection, value.to_owned());
        match key {
            "v" if parse_number(value)? > URL_FORMAT_VERSION as usize => {
                return Err("This link comes from a newer Diverge.".into());
            }
            "design" => selection.design = Some(text),
            "invariant" => selection.overrides.invariant = Some(text),
            "set" => {
                let (name, constant) = value.split_once(':').ok_or_else(format_error)?;
                selection.overrides.constants.insert(name.to_owned(), constant.to_owned());
            }
            "run" => selection.tour_script = Some(text),
            "phones" => selection.phone_set = Some(text),
            "check" => selection.is_safety_only = value == "safety",
            "fair" => selection.added_fairness.push(text),
            "from" => selection.urls.push(text),
            "after" => {
                let prefix_length = parse_number(value)?;
                self.branch = Some(TraceBranch { prefix_length, steps: Vec::new() });
            }
            "then" => self.branch.as_mut().ok_or_else(format_error)?.steps.push(text),
            "step" if value == "last" => self.step = Some(LAST_STEP),
            "step" => self.step = Some(parse_number(value)?),
            "note" => {
                let (step, note) = value.split_once(':').ok_or_else(format_error)?;
                self.notes.insert(parse_number(step)?, note.to_owned());
            }
            "show" if value == "present" => self.mode = PageMode::Presentation,
            "show" if value == "results" => self.mode = PageMode::ResultsMatrix,
            "bounds" => _ = self.matrix_bounds.design_bounds_ids.insert(text),
            "full" => _ = self.matrix_bounds.unreduced_design_ids.insert(text),
            "taps" => self.mode = PageMode::DesignComparison(text),
            "panel" => {
                let panel = PanelTab::ALL.into_iter().find(|panel| panel.as_url_value() == value);
                self.panel = panel.unwrap_or_default();
            }
            "zoom" => {
                let zoom = Zoom::ALL.into_iter().find(|zoom| zoom.as_url_value() == value);
                self.zoom = zoom.unwrap_or_default();
            }
            "pin" => self.pinned_expressions.push(text),
            "tour" => self.tour_step = Some(parse_number(value)?),
            "answer" => self.tour_answer = Some(parse_number(value)?),
            "with" => {
                let content = SharePayload::decode_payload(value)?.into();
                selection.payload = EncodedPayload { content, encoded_text: value.into() };
            }
            _ => {}
        }
        Ok(())
    }

    fn format_query(&self) -> String {
        let selection = &self.selection;
        let payload =
            Some(&*selection.payload.encoded_text).filter(|encoded_text| !encoded_text.is_empty());
        let mut query = form_urlencoded::Serializer::new(String::new());
        let mut append_parameter = |key: &str, value: Option<&str>| {
            if let Some(value) = value {
                query.append_pair(key, value);
            }
        };
        let format_number = |number: Option<usize>| number.as_ref().map(usize::to_string);
        if payload.is_some() || self.has_annotations() {
            append_parameter("v", Some(&URL_FORMAT_VERSION.to_string()));
        }
        append_parameter("design", selection.design.as_deref());
        append_parameter("invariant", selection.overrides.invariant.as_deref());
        for (name, value) in &selection.overrides.constants {
            append_parameter("set", Some(&format!("{name}:{value}")));
        }
        append_parameter("run", selection.tour_script.as_deref());
        append_parameter("phones", selection.phone_set.as_deref());
        append_parameter("check", selection.is_safety_only.then_some("safety"));
        selection.urls.iter().for_each(|url| append_parameter("from", Some(url)));
        if let Some(branch) = &self.branch {
            append_parameter("after", Some(&branch.prefix_length.to_string()));
            branch.steps.iter().for_each(|step_name| append_parameter("then", Some(step_name)));
        }
        match self.step {
            Some(LAST_STEP) => append_parameter("step", Some("last")),
            step => append_parameter("step", format_number(step).as_deref()),
        }
        for (step, note) in &self.notes {
            append_parameter("note", Some(&format!("{step}:{note}")));
        }
        match &self.mode {
            PageMode::Trace => {}
            PageMode::Presentation => append_parameter("show", Some("present")),
            PageMode::ResultsMatrix => append_parameter("show", Some("results")),
            PageMode::DesignComparison(design) => append_parameter("taps", Some(design)),
        }
        self.matrix_bounds
            .design_bounds_ids
            .iter()
            .for_each(|design| append_parameter("bounds", Some(design)));
        self.matrix_bounds
            .unreduced_design_ids
            .iter()
            .for_each(|design| append_parameter("full", Some(design)));
        append_parameter(
            "panel",
            (self.panel != PanelTab::default()).then_some(self.panel.as_url_value()),
        );
        append_parameter(
            "zoom",
            (self.zoom != Zoom::default()).then_some(self.zoom.as_url_value()),
        );
        self.pinned_expressions
            .iter()
            .for_each(|expression| append_parameter("pin", Some(expression)));
        append_parameter("tour", format_number(self.tour_step).as_deref());
        append_parameter("answer", format_number(self.tour_answer).as_deref());
        selection
            .added_fairness
            .iter()
            .for_each(|condition| append_parameter("fair", Some(condition)));
        // `payload` is the last parameter, so that its checksum detects a truncated URL.
        append_parameter("with", payload);
        query.finish()
    }
}

impl fmt::Display for Route {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let segments = [&self.selection.model, &self.selection.config]
            .map(|name| form_urlencoded::byte_serialize(name.as_bytes()).collect::<String>());
        write!(formatter, "#/{}", segments.join("/").trim_end_matches('/'))?;
        let query = self.format_query();
        if query.is_empty() { Ok(()) } else { write!(formatter, "?{query}") }
    }
}

fn decode_segment(segment: &str) -> String {
    form_urlencoded::parse(segment.as_bytes()).map(|(key, _)| key).collect()
}
