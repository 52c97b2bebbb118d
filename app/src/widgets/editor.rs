//! Edits a file in CodeMirror. Each change is written to the URL immediately. After
//! `DEBOUNCE_MILLISECONDS`, the page navigates to the edited route, which starts a check.

use gloo::timers::callback::Timeout;
use leptos::ev::hashchange;
use leptos::html::Div;
use leptos::prelude::*;
use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::Verdict;
use wasm_bindgen::prelude::{Closure, JsCast};

use crate::components::elements::{render_paragraph, render_reactive};
use crate::platform::browser::{Editor, EditorModule, load_editor};
use crate::platform::tasks::spawn_reactive_task;
use crate::route::Route;
use crate::state::{
    HistoryMode, TraceState, use_check_state, use_project_editor, use_route_state,
    use_scenario_state, use_trace_state, write_url,
};

const DEBOUNCE_MILLISECONDS: u32 = 800;

/// A guard that calls `Editor::destroy` on drop.
struct MountedEditor(Editor);

impl Drop for MountedEditor {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

pub fn render_editor(file: Memo<Option<SourceFile>>) -> AnyView {
    let (route_state, trace_state) = (use_route_state(), use_trace_state());
    let project_editor = use_project_editor();
    let (parent, has_load_failed) = (NodeRef::<Div>::new(), RwSignal::new(false));
    let mounted_editor = RwSignal::new_local(None::<MountedEditor>);
    let typed_text = StoredValue::new(None::<String>);
    let pending_edit = StoredValue::new_local(None::<(Route, Timeout)>);
    let commit_edit = move || {
        if let Some((route, _)) = pending_edit.try_update_value(Option::take).flatten() {
            route_state.navigate_to(route, HistoryMode::Replace);
        }
    };
    on_cleanup(commit_edit);
    // A back navigation during the debounce delay leaves the edit in the next history entry, and
    // remounts the editor with the previous text.
    let remount_trigger = Trigger::new();
    let history_listener = window_event_listener(hashchange, move |_| {
        if pending_edit.try_update_value(Option::take).flatten().is_some() {
            typed_text.set_value(None);
            remount_trigger.notify();
        }
    });
    on_cleanup(move || history_listener.remove());
    spawn_reactive_task(move || {
        remount_trigger.track();
        let parent = parent.get()?;
        // If `file.text` equals `typed_text`, the change came from this editor, so no remount is
        // needed.
        let file =
            file.get().filter(|file| typed_text.read_value().as_ref() != Some(&file.text))?;
        pending_edit.read_value().is_none().then_some(async move {
            let Ok(module) = load_editor().await else { return has_load_failed.set(true) };
            let (path, mut mode) = (file.name.clone(), HistoryMode::Push);
            let on_change = Closure::<dyn FnMut(String)>::new(move |text: String| {
                typed_text.set_value(Some(text.clone()));
                let route = project_editor.save_edit(&path, Some(text));
                write_url(&route, std::mem::replace(&mut mode, HistoryMode::Replace));
                let timeout =
                    Timeout::new(DEBOUNCE_MILLISECONDS, move || queue_microtask(commit_edit));
                pending_edit.set_value(Some((route, timeout)));
            });
            typed_text.set_value(None);
            mounted_editor.set(None);
            let editor = module.unchecked_ref::<EditorModule>().mount_editor(
                &parent,
                &file.text,
                &file.name,
                find_step_line(trace_state, &file),
                &on_change.into_js_value(),
                &Closure::<dyn Fn()>::new(commit_edit).into_js_value(),
            );
            mounted_editor.set(Some(MountedEditor(editor)));
        })
    });
    let get_error = use_current_error();
    let error = Memo::new(move |_| get_error());
    Effect::new(move || {
        let (error, path) = (error.get(), file.get().map(|file| file.name));
        let located_error = error
            .and_then(|error| Some((error.format_message(), error.location?)))
            .filter(|(_, location)| Some(&location.file) == path.as_ref());
        match (&*mounted_editor.read(), located_error) {
            (Some(MountedEditor(editor)), Some((message, location))) => {
                editor.show_error(location.line, location.column, &message)
            }
            (Some(MountedEditor(editor)), None) => editor.clear_error(),
            (None, _) => {}
        }
    });
    let legend = render_reactive(move || {
        let text = match has_load_failed.get() {
            true => "The editor could not be loaded.",
            false => "Changes are checked as you pause, and kept in the link.",
        };
        Some(render_paragraph("legend", text))
    });
    // Calls `commit_edit` on `focusout`, so that the next click handler reads the edited route.
    let container =
        view! { <div class="editor" node_ref=parent on:focusout=move |_| commit_edit()></div> };
    (legend, container).into_any()
}

/// Returns the number of the first line of `file` that the current step executed, or 1 if there is
/// none.
fn find_step_line(trace_state: TraceState, file: &SourceFile) -> u32 {
    let detail = trace_state.detail.get_untracked();
    let mut ranges = detail.iter().flat_map(|detail| &detail.source_ranges);
    let range = ranges.find(|range| range.file == file.name);
    range.and_then(|range| range.lines.clone().next()).map_or(1, |line| line as u32)
}

/// Returns a reactive getter of `load_error`, or else the check's error, or else `view_error`.
pub fn use_current_error() -> impl Fn() -> Option<Diagnostic> + Copy {
    let (load_error, check_status) = (use_scenario_state().load_error, use_check_state().status);
    let displayed_trace = use_trace_state().displayed_trace;
    let get_check_error = move || match check_status.read().get_verdict()? {
        Verdict::Failed(error) => Some(error.clone()),
        _ => None,
    };
    let get_view_error = move || displayed_trace.get()?.rendered_trace.view_error.clone();
    move || load_error.get().or_else(get_check_error).or_else(get_view_error)
}
