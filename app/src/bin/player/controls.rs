//! The playback controls, the link to the explorer, and the description of the current step.

use app::stage::render_step_description;
use explorer_schema::trace::TracePosition;
use gloo::timers::callback::Timeout;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use crate::Player;

const STEP_INTERVAL_MILLISECONDS: u32 = 1_500;

pub fn render_controls(player: Player) -> impl IntoView {
    let get_step = move || player.get_frame_index() + 1;
    let is_last = move || get_step() == player.get_frame_count();
    let is_playing = RwSignal::new(false);
    // Each execution of the effect drops, and thereby cancels, the previous `Timeout`.
    Effect::new(move |_: Option<Option<Timeout>>| {
        let next_step = player.get_next_step();
        if is_playing.get() && next_step.is_none() {
            is_playing.set(false);
        }
        is_playing
            .get()
            .then(|| Timeout::new(STEP_INTERVAL_MILLISECONDS, move || player.step.set(next_step)))
    });
    let seek_to_step = move |step: usize| {
        is_playing.set(false);
        player.step.set(Some(step));
    };
    let step_forward = move || seek_to_step(player.get_next_step().unwrap_or(get_step()));
    let toggle_playback = move |_| {
        if is_last() && !is_playing.get() {
            seek_to_step(1);
        }
        is_playing.set(!is_playing.get());
    };
    // `on_keydown` is attached to `.controls`, so other key events in the host page are ignored.
    let on_keydown = move |event: KeyboardEvent| {
        match &*event.key() {
            _ if event.alt_key() || event.ctrl_key() || event.meta_key() => return,
            "ArrowLeft" => seek_to_step(get_step() - 1),
            "ArrowRight" => step_forward(),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <div class="controls" role="group" aria-label="Steps" on:keydown=on_keydown>
            <button
                class="button"
                aria-label="Previous step"
                aria-disabled=move || (get_step() == 1).to_string()
                on:click=move |_| seek_to_step(get_step() - 1)
            >
                "←"
            </button>
            <button class="button primary play" on:click=toggle_playback>
                {move || {
                    if is_playing.get() { "Pause" } else if is_last() { "Replay" } else { "Play" }
                }}
            </button>
            <button
                class="button"
                aria-label="Next step"
                aria-disabled=move || player.get_next_step().is_none().to_string()
                on:click=move |_| step_forward()
            >
                "→"
            </button>
            <input
                type="range"
                aria-label="Step"
                min="1"
                max=move || player.get_frame_count().to_string()
                prop:value=move || get_step().to_string()
                on:input=move |event| seek_to_step(event_target_value(&event).parse().unwrap_or(1))
            />
            <a
                target="_blank"
                href=move || {
                    player
                        .format_explorer_url(TracePosition {
                            branch: None,
                            step: get_step(),
                        })
                }
            >
                "Open in the explorer"
            </a>
        </div>
        <p class="step-description" aria-live="polite" aria-atomic="true">
            {move || player.render_with_context(render_step_description)}
        </p>
    }
}
