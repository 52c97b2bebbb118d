//! The playback controls: step buttons, keyboard shortcuts, autoplay, and the current step's
//! description and note.

mod note;
mod shortcuts;

use explorer_schema::trace::TracePosition;
use gloo::timers::callback::Timeout;
use leptos::ev::popstate;
use leptos::prelude::*;

use self::note::render_note;
use self::shortcuts::{PlaybackCommand, listen_for_shortcuts, stop_presenting};
pub(crate) use self::shortcuts::{render_shortcut_help, start_presenting};
use crate::components::elements::{render_button, render_reactive};
use crate::route::{PageMode, PanelTab};
use crate::stage::context::StageContext;
use crate::stage::render_step_description;
use crate::state::{
    HistoryMode, RouteState, TraceState, use_route_state, use_scenario_state, use_trace_state,
};

const AUTOPLAY_INTERVAL_MILLISECONDS: u32 = 1_500;

pub fn render_playback_controls() -> AnyView {
    let (route_state, trace_state) = (use_route_state(), use_trace_state());
    let (scenario, cursor) = (use_scenario_state().loaded_scenario, trace_state.cursor);
    let (is_playing, edited_note_index) = (create_autoplay(trace_state), RwSignal::new(None));
    // At the last frame of a cycle the next position wraps around, so `position.step <= cursor`.
    let is_at_end = move || {
        trace_state.get_next_position().is_none_or(|position| position.step <= cursor.get())
    };
    let handle_command = move |command: PlaybackCommand, mode| {
        is_playing.set(false);
        untrack(|| match command {
            PlaybackCommand::First => trace_state.move_cursor(0, mode),
            PlaybackCommand::Previous => {
                trace_state.move_cursor(cursor.get().saturating_sub(1), mode)
            }
            PlaybackCommand::Next => trace_state.step_forward(mode),
            PlaybackCommand::Last => trace_state.move_cursor(usize::MAX, mode),
            PlaybackCommand::EditNote => {
                edited_note_index.set(trace_state.accepts_notes().then(|| cursor.get()))
            }
        });
    };
    listen_for_shortcuts(handle_command);
    let toggle_playback = move |_| {
        if !is_playing.get() && is_at_end() {
            trace_state.move_cursor(0, HistoryMode::Push);
        }
        is_playing.update(|is_playing| *is_playing = !*is_playing);
    };
    let get_play_label = move || match (is_playing.get(), is_at_end()) {
        (true, _) => "Pause",
        (false, true) => "Replay",
        (false, false) => "Play",
    };
    let description = render_reactive(move || {
        let (scenario, index) = (scenario.get()?, cursor.get());
        trace_state.with_frame(|_, trace| {
            render_step_description(&StageContext { scenario: &scenario, trace, index })
        })
    });
    let get_code_line = move || {
        trace_state.with_frame(|frame, _| frame.step.as_ref().map(|step| step.line.to_string()))
    };
    view! {
        <div class="card controls" hidden=move || trace_state.get_frame_count() == 0>
            <button
                class="button"
                aria-label="Previous step"
                aria-disabled=move || (cursor.get() == 0).to_string()
                on:click=move |_| handle_command(PlaybackCommand::Previous, HistoryMode::Push)
            >
                "←"
            </button>
            <button class="button primary play" on:click=toggle_playback>
                {get_play_label}
            </button>
            <button
                class="button"
                aria-label="Next step"
                aria-disabled=move || trace_state.get_next_position().is_none().to_string()
                on:click=move |_| handle_command(PlaybackCommand::Next, HistoryMode::Push)
            >
                "→"
            </button>
            <p class="step-description" aria-live="polite" aria-atomic="true">
                {description}
            </p>
            <code class="code-line">{get_code_line}</code>
            {render_race_chip(route_state, trace_state)}
            {render_exit_button(route_state)}
            <button
                class="button add-note"
                disabled=move || !trace_state.accepts_notes()
                on:click=move |_| handle_command(PlaybackCommand::EditNote, HistoryMode::Replace)
            >
                "Note"
            </button>
            {render_note(route_state, cursor, edited_note_index)}
        </div>
    }
    .into_any()
}

/// Returns the `is_playing` signal that enables autoplay. The signal is reset to false at the end
/// of a trace without a cycle, when `trace_state.source` changes, and on a `popstate` event.
fn create_autoplay(trace_state: TraceState) -> RwSignal<bool> {
    let (is_playing, source) = (RwSignal::new(false), trace_state.source);
    Effect::watch(move || source.track(), move |(), _, _| is_playing.set(false), false);
    let history_listener = window_event_listener(popstate, move |_| is_playing.set(false));
    on_cleanup(move || history_listener.remove());
    // Each execution of the effect drops, and thereby cancels, the previous `Timeout`.
    Effect::new(move |_: Option<Option<Timeout>>| {
        if trace_state.get_next_position().is_none() && is_playing.get() {
            is_playing.set(false);
        }
        let step_forward = move || untrack(|| trace_state.step_forward(HistoryMode::Replace));
        is_playing.get().then(|| Timeout::new(AUTOPLAY_INTERVAL_MILLISECONDS, step_forward))
    });
    is_playing
}

/// Renders a button that opens the explanation panel, labeled with the other step of the current
/// step's first race in `detail.dependencies`.
fn render_race_chip(route_state: RouteState, trace_state: TraceState) -> AnyView {
    let TraceState { detail, cursor, .. } = trace_state;
    render_reactive(move || {
        let detail = detail.get().filter(|detail| {
            detail.index == cursor.get() && route_state.current_route.read().tour_step.is_none()
        })?;
        let race = detail.dependencies.first()?;
        let other_index = if race.target == detail.index { race.source } else { race.target };
        let label = format!("Races with step {}", other_index + 1);
        let show_explanation = move || route_state.show_panel(PanelTab::Explanation);
        Some(render_button("chip warn race-chip", label, show_explanation))
    })
}

/// Renders a button that exits presentation mode, or else a button that exits the current branch.
fn render_exit_button(route_state: RouteState) -> AnyView {
    let mode_and_branch = route_state.select_field(|route| {
        (
            route.mode == PageMode::Presentation,
            route.branch.as_ref().map(|branch| branch.prefix_length),
        )
    });
    render_reactive(move || {
        let (is_presenting, prefix_length) = mode_and_branch.get();
        if is_presenting {
            let on_click = move || stop_presenting(route_state);
            return Some(render_button("button", "Stop presenting", on_click));
        }
        let step = prefix_length?.max(1);
        Some(render_button("button exit-branch", "Leave the detour", move || {
            route_state.go_to_position(TracePosition { branch: None, step }, HistoryMode::Push)
        }))
    })
}
