//! The optional outputs of `diverge check`: trace files, the state graph and the share URL.

use std::io;
use std::path::{Path, PathBuf};

use checker_core::CheckResult;
use checker_core::dot::{DotExporter, DotStyle};
use explorer_schema::share_link::SharePayload;
use tla_syntax::source::SourceFile;

use super::create_itf;
use crate::console::{print_error, print_line, print_warning, write_json_line};
use crate::exit_code::OTHER_ERROR;
use crate::file_host::InputFile;
use crate::output_file;
use crate::output_file::{OutputPath, remove_stale_output, write_file};
use crate::summary::CheckSummary;

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct ArtifactArguments {
    /// Write the counterexample as ITF
    #[arg(long = "itf", value_name = "FILE")]
    itf_path: Option<PathBuf>,
    /// Write the counterexample as TLC's JSON. The word json comes before FILE
    #[arg(long = "dumpTrace", value_name = "FILE")]
    tlc_json_path: Option<PathBuf>,
    /// Write the state graph. FORMAT is dot, optionally followed by ,actionlabels and ,colorize
    #[arg(id = "dump", long = "dump", num_args = 2, value_names = ["FORMAT", "FILE"])]
    graph_format_and_path: Option<Vec<String>>,
    /// Print a link that opens the spec and its counterexample in the explorer at URL
    #[arg(long = "link", value_name = "URL")]
    explorer_url: Option<String>,
}

impl ArtifactArguments {
    /// Fails if an output would overwrite one of `input_paths` or another output.
    pub fn validate_paths(&self, input_paths: &[PathBuf]) -> Result<(), String> {
        let graph_path = self.get_graph_path();
        let outputs = [
            ("--itf", &self.itf_path),
            ("-dumpTrace json", &self.tlc_json_path),
            ("-dump dot", &graph_path),
        ];
        let outputs =
            outputs.map(|(flag, path)| path.as_deref().map(|path| OutputPath { flag, path }));
        output_file::validate_paths(&Vec::from_iter(outputs.into_iter().flatten()), input_paths)
    }

    /// Removes the output files of an earlier check. Must be called before the check starts, so
    /// that no exit path leaves a stale file.
    pub fn remove_stale_outputs(&self) -> Result<(), String> {
        let paths = [&self.itf_path, &self.tlc_json_path, &self.get_graph_path()];
        paths.into_iter().flatten().try_for_each(|path| remove_stale_output(path))
    }

    /// Returns the `-dump` path with the extension `.dot`, as in TLC.
    fn get_graph_path(&self) -> Option<PathBuf> {
        let path = self.graph_format_and_path.as_ref()?.get(1)?;
        Some(if path.ends_with(".dot") { path.into() } else { format!("{path}.dot").into() })
    }

    /// Parses the FORMAT value of `-dump`. Returns `None` if the flag is absent.
    pub fn parse_graph_style(&self) -> Result<Option<DotStyle>, String> {
        let Some([format, ..]) = self.graph_format_and_path.as_deref() else { return Ok(None) };
        let mut style = DotStyle::default();
        for option in format.to_lowercase().split(',').skip(1) {
            match option {
                "actionlabels" => style.has_action_labels = true,
                "colorize" => style.is_colorized = true,
                _ => return Err(format!("Diverge does not support -dump dot,{option}.")),
            }
        }
        Ok(Some(style))
    }

    pub fn write_graph(&self, graph_exporter: DotExporter, summary: &mut CheckSummary) {
        let Some(path) = self.get_graph_path() else { return };
        let result = write_file(&path, |writer| {
            graph_exporter.write(&summary.statistics, writer).map_err(io::Error::other)
        });
        report_result(result, summary);
    }

    /// Writes the counterexample in `summary` to the requested trace files, and prints the `-link`
    /// URL. A failed output does not prevent the remaining outputs. `input_files` lists the spec,
    /// the config, and then the modules.
    pub fn write_counterexample(
        &self,
        input_files: &[InputFile],
        memory_budget: u64,
        summary: &mut CheckSummary,
    ) {
        let Some(check_result) = summary.get_counterexample().and(summary.first_failure.clone())
        else {
            return self.warn_about_existing_files();
        };
        if let Some(path) = &self.itf_path {
            let result = create_itf(&check_result, memory_budget)
                .map_err(|message| format!("Cannot write {}: {message}", path.display()))
                .and_then(|trace| write_file(path, |writer| write_json_line(writer, &trace)));
            report_result(result, summary);
        }
        if let Some(path) = &self.tlc_json_path {
            let dump = check_result.trace.as_tlc_json();
            report_result(write_file(path, |writer| write_json_line(writer, &dump)), summary);
        }
        if let Some(url) = &self.explorer_url {
            let result = create_link(url, input_files, &check_result, memory_budget).map(|link| {
                print_line(format_args!("Open the counterexample: {link}"));
                summary.link = Some(link);
            });
            report_result(result, summary);
        }
    }

    /// Prints a warning for each non-empty trace file that `remove_stale_outputs` did not remove,
    /// because such a file could be mistaken for the output of the current check.
    fn warn_about_existing_files(&self) {
        for path in [&self.itf_path, &self.tlc_json_path].into_iter().flatten() {
            if path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
                let path = path.display();
                print_warning(format_args!(
                    "There is no counterexample. {path} is unchanged, and is not from this check."
                ));
            }
        }
    }
}

fn report_result(result: Result<(), String>, summary: &mut CheckSummary) {
    if let Err(message) = result {
        print_error(&message);
        summary.record_error(message, OTHER_ERROR);
    }
}

/// Creates the `-link` URL, which encodes `input_files` and the trace of `check_result`. Strips the
/// directory from each file name, because the URL is shared with other users.
fn create_link(
    explorer_url: &str,
    input_files: &[InputFile],
    check_result: &CheckResult,
    memory_budget: u64,
) -> Result<String, String> {
    let strip_directory = |InputFile { path, file }: &InputFile| {
        let name = Path::new(path.file_name().unwrap_or_default()).display().to_string();
        SourceFile { name, text: file.text.clone() }
    };
    let files: Vec<SourceFile> = input_files.iter().map(strip_directory).collect();
    let [spec, config] = [0, 1].map(|index| files.get(index).map(|file| file.name.clone()));
    let trace = Some(create_itf(check_result, memory_budget)?);
    let payload = SharePayload { files, spec, config, trace, ..SharePayload::default() };
    payload.format_url(explorer_url).map_err(|error| error.to_string())
}
