//! Loads the files that an embedded player specifies by URL: at most one spec, config, view,
//! catalogue and trace. Each file's role is explicit, so the player's binary excludes the pairing,
//! draft and prompt code.

use explorer_schema::share_link::SharePayload;
use tla_syntax::paths::get_stem;
use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::itf::Trace;

use super::builder::{NO_SPEC, ScenarioBuilder, create_entry, outline_bundled_views};
use super::remote::fetch_project;
use super::requests::{discard_frames, import_traces};
use crate::platform::site_client::SiteClient;
use crate::platform::tasks::join_all;
use crate::platform::worker_client::{WorkerClient, create_error};
use crate::route::ScenarioSelection;
use crate::scenario::loaded_scenario::LoadedScenario;

/// Loads the scenario from `selection.urls`, in which the spec, if any, must be first. Starts the
/// worker at `full_worker_url` only to import a trace in a format that `worker` cannot parse.
pub async fn load_explicit_scenario(
    selection: ScenarioSelection,
    site: &SiteClient,
    worker: &WorkerClient,
    full_worker_url: &str,
) -> Result<LoadedScenario, Diagnostic> {
    let mut payload = SharePayload::default();
    let import_trace_file = async |file| import_trace(file, full_worker_url).await;
    let project = fetch_project(&mut payload, &selection.urls, worker, import_trace_file).await?;
    let bundled_views = outline_bundled_views(site, worker).await?;
    let builder = ScenarioBuilder { selection, payload, project, bundled_views, site, worker };
    let ScenarioBuilder { selection, payload, project, .. } = &builder;

    let spec = project.list_specs().first().copied();
    let view = project.modules.iter().find(|module| module.is_view());
    let model = match (spec, &payload.trace) {
        (Some(spec), _) => builder.find_model_for_spec(spec),
        (None, None) => return Err(create_error(NO_SPEC)),
        (None, Some(trace)) => match builder.find_model_for_trace(trace).await? {
            None => return builder.create_unchecked_scenario(trace).await,
            model => model,
        },
    };
    let trace = payload.trace.as_ref().filter(|_| selection.config.is_empty() || spec.is_none());
    let mut configs = list_configs(&builder, model)?;
    if trace.is_none() {
        configs.truncate(1);
    }
    let load_config = async |config: &str| {
        let is_bundled = project.find_config(&format!("{config}.cfg")).is_none();
        let (mut catalogue, source) =
            builder.assemble_sources(spec, view, is_bundled.then_some(config), model)?;
        catalogue.scenarios = vec![create_entry(config)];
        builder.load_config(config, catalogue, source).await
    };
    let scenarios = join_all(configs.into_iter().map(&load_config)).await;
    let mut scenarios = scenarios.into_iter().collect::<Result<Vec<_>, _>>()?;
    match trace {
        Some(trace) => builder.choose_best_replay(scenarios, trace).await,
        None => Ok(scenarios.swap_remove(0)),
    }
}

/// Returns the candidate config paths without `.cfg`: `builder.selection.config` if set, or else
/// the configs of the project and then of the bundled `model`. The result is never empty.
fn list_configs<'a>(
    builder: &'a ScenarioBuilder,
    model: Option<&str>,
) -> Result<Vec<&'a str>, Diagnostic> {
    let (requested_config, files) = (&*builder.selection.config, &builder.project.configs);
    let get_config = |file: &'a SourceFile| file.name.strip_suffix(".cfg").unwrap_or(&file.name);
    if !requested_config.is_empty() {
        let provided_config =
            files.iter().find(|file| get_stem(&file.name) == requested_config).map(get_config);
        let config = provided_config
            .or(builder.find_model_with_config(requested_config).map(|_| requested_config));
        let create_missing_error =
            || create_error(&format!("{requested_config}.cfg is not among the files."));
        return Ok(vec![config.ok_or_else(create_missing_error)?]);
    }
    let bundled_scenarios =
        model.into_iter().flat_map(|model| &builder.site.models[model].scenarios);
    let configs: Vec<&str> =
        files.iter().map(get_config).chain(bundled_scenarios.map(|entry| &*entry.config)).collect();
    match configs.is_empty() {
        true => Err(create_error("This spec needs a config: give its address in “config”.")),
        false => Ok(configs),
    }
}

/// Parses `file` directly if it is valid ITF written by Diverge. Otherwise parses `file` in the
/// worker at `full_worker_url`, which supports all trace formats.
async fn import_trace(file: SourceFile, full_worker_url: &str) -> Result<Trace, Diagnostic> {
    match serde_json::from_str::<Trace>(&file.text) {
        Ok(mut trace) if !trace.states.is_empty() && trace.check_version().is_ok() => {
            discard_frames(&mut trace);
            Ok(trace)
        }
        _ => {
            let full_worker = WorkerClient::from_script(full_worker_url)?;
            Ok(import_traces(file, &full_worker).await?.traces.swap_remove(0))
        }
    }
}
