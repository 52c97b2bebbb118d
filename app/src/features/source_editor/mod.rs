//! The Spec panel: one of the project's files, as a highlighted listing or in the editor.

mod listing;

use leptos::prelude::*;
use tla_syntax::paths::{get_directory, get_stem};
use tla_syntax::source::SourceFile;

use self::listing::render_listing;
use crate::components::elements::{render_button, render_paragraph, render_reactive};
use crate::platform::browser::download_content;
use crate::scenario::LoadedScenario;
use crate::scenario::file_kind::{is_catalogue, is_module, is_override};
use crate::state::{
    RouteState, ScenarioState, use_project_editor, use_route_state, use_scenario_state,
    use_trace_state,
};
use crate::widgets::editor::{render_editor, use_current_error};

pub fn render_spec_panel() -> AnyView {
    let (scenario_state, route_state) = (use_scenario_state(), use_route_state());
    let (trace_state, project_editor) = (use_trace_state(), use_project_editor());
    let scenario = scenario_state.loaded_scenario;
    let get_error = use_current_error();
    let (selected_path, is_editing) = (RwSignal::new(None), RwSignal::new(false));
    let files = Memo::new(move |_| list_files(scenario_state, route_state));
    let paths =
        Memo::new(move |_| Vec::from_iter(files.read().iter().map(|file| file.name.clone())));
    // `path` defaults to the file of the error, then the current step's file, then the first
    // module.
    let path = Memo::new(move |_| {
        let get_error_path = || Some(get_error()?.location?.file);
        let get_step_path = || Some(trace_state.detail.get()?.source_ranges.first()?.file.clone());
        let paths = paths.read();
        (selected_path.get().or_else(get_error_path).or_else(get_step_path))
            .filter(|path| paths.contains(path))
            .or(paths.iter().find(|path| is_module(path)).or(paths.first()).cloned())
    });
    let file = Memo::new(move |_| {
        files.read().iter().find(|file| Some(&file.name) == path.read().as_ref()).cloned()
    });
    let is_unused = Memo::new(move |_| {
        let (Some(scenario), Some(path)) = (scenario.get(), path.get()) else { return false };
        !is_catalogue(&path) && scenario.model_files.list_files().all(|file| file.name != path)
    });
    let unused_legend = render_reactive(move || {
        let text = "The check on screen does not use this file.";
        is_unused.get().then(|| render_paragraph("legend", text))
    });
    let render_options = move || {
        let render_option = |option: String| {
            let is_selected = path.read().as_ref() == Some(&option);
            view! { <option selected=is_selected>{option}</option> }
        };
        paths.get().into_iter().map(render_option).collect_view()
    };
    let edit_button = render_reactive(move || {
        Some(render_button("button", if is_editing.get() { "Done" } else { "Edit" }, move || {
            selected_path.set(path.get());
            is_editing.set(!is_editing.get());
        }))
    });
    let revert_button = render_reactive(move || {
        let path = path.get()?;
        let is_edited = scenario.get()?.list_edited_files().contains(&path.as_str());
        is_edited.then(|| {
            render_button("button", "Revert", move || project_editor.edit_file(&path, None))
        })
    });
    let new_view_button = render_reactive(move || {
        let template = create_view_template(&*scenario.get()?)?;
        Some(render_button("button", "Start a view", move || {
            project_editor.edit_file(&template.name, Some(template.text.clone()));
            selected_path.set(Some(template.name.clone()));
        }))
    });
    let download_file =
        move || file.get().iter().for_each(|file| download_content(&file.name, &file.text));
    let content = render_reactive(move || match is_editing.get() {
        true => path.get().map(|_| render_editor(file)),
        false => Some(render_listing(trace_state, file)),
    });
    view! {
        <div class="panel source">
            <div class="actions">
                <select
                    aria-label="File"
                    on:change=move |event| selected_path.set(Some(event_target_value(&event)))
                >
                    {render_options}
                </select>
                {edit_button}
                {revert_button}
                {new_view_button}
                {render_button("button", "Download", download_file)}
            </div>
            {unused_legend}
            {content}
        </div>
    }
    .into_any()
}

/// Returns the scenario's model files, followed by the user's other files. If no scenario is
/// loaded, returns the route's payload files, so that the user can fix a file that fails to load.
fn list_files(scenario_state: ScenarioState, route_state: RouteState) -> Vec<SourceFile> {
    let (mut files, user_files) = match scenario_state.loaded_scenario.get() {
        Some(scenario) => {
            (scenario.model_files.list_files().cloned().collect(), scenario.source.files.clone())
        }
        None => {
            (Vec::new(), route_state.current_route.read().selection.payload.content.files.clone())
        }
    };
    for file in user_files {
        if files.iter().all(|listed_file| listed_file.name != file.name) {
            files.push(file);
        }
    }
    files.retain(|file| !is_override(&file.name));
    files
}

/// Creates a view module that declares the constants and variables of the user's spec. Returns
/// `None` if `scenario` has a view, a draft config or a bundled spec.
fn create_view_template(scenario: &LoadedScenario) -> Option<SourceFile> {
    if scenario.model_files.view.is_some() || scenario.source.is_draft {
        return None;
    }
    let (outline, spec_path) = (scenario.source.outline.as_ref()?, &scenario.model_files.spec.name);
    let module_name = format!("{}View", get_stem(spec_path));
    let declarations: String =
        [("CONSTANTS", &outline.constants), ("VARIABLES", &outline.variables)]
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(keyword, names)| format!("{keyword} {}\n", names.join(", ")))
            .collect();
    Some(SourceFile {
        name: format!("{}{module_name}.tla", get_directory(spec_path)),
        text: format!("---- MODULE {module_name} ----\nEXTENDS Views\n{declarations}\n====\n"),
    })
}
