//! Renders the content of `<diverge-trace>`, which `app/embed/diverge-trace.js` defines.

mod caption;
mod controls;
mod options;
mod trace_loader;

use std::sync::Arc;

use app::platform::tasks::TaskSlot;
use app::route::Route;
use app::stage::context::StageContext;
use app::stage::render_stage;
use explorer_schema::trace::TracePosition;
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;
use wasm_bindgen::prelude::*;

use self::caption::Caption;
use self::options::Options;
use self::trace_loader::DisplayedTrace;

fn main() {
    console_error_panic_hook::set_once();
}

/// The JavaScript handle of a player. `free()` unmounts the player and terminates its worker.
#[wasm_bindgen]
pub struct MountedPlayer {
    player: Player,
    _mount_handle: Box<dyn std::any::Any>,
}

#[wasm_bindgen]
impl MountedPlayer {
    #[wasm_bindgen(constructor)]
    pub fn new(parent: web_sys::HtmlElement, options: Options) -> MountedPlayer {
        let owner = Owner::new();
        let player = owner.with(|| Player::new(options.site()));
        let mount_handle = leptos::mount::mount_to(parent, move || {
            TaskSlot::default().start_task(player.load_trace(options));
            player.render_player()
        });
        MountedPlayer { player, _mount_handle: Box::new((mount_handle, owner)) }
    }

    #[wasm_bindgen(js_name = setStep)]
    pub fn set_step(&self, step: Option<usize>) {
        self.player.step.set(step);
    }
}

#[derive(Clone, Copy)]
struct Player {
    /// The URL of the explorer.
    site: StoredValue<String>,
    displayed_trace: RwSignal<Option<Arc<DisplayedTrace>>>,
    /// The 1-based step, as in [`Route::step`].
    step: RwSignal<Option<usize>>,
    caption: RwSignal<Option<Caption>>,
    failure: RwSignal<Option<Diagnostic>>,
    /// Whether the check skipped liveness. If true, the explorer URL also sets `check=safety`.
    is_safety_only: RwSignal<bool>,
}

impl Player {
    fn new(site: String) -> Player {
        let (displayed_trace, step, caption, failure, is_safety_only) = Default::default();
        Player {
            site: StoredValue::new(site),
            displayed_trace,
            step,
            caption,
            failure,
            is_safety_only,
        }
    }

    fn render_player(self) -> impl IntoView {
        let has_trace = Memo::new(move |_| self.displayed_trace.read().is_some());
        // A tap creates a trace branch, which the player does not support, so `on_tap` opens the
        // explorer.
        let on_tap = Callback::new(move |name: String| {
            let position =
                TracePosition { branch: None, step: self.get_frame_index() + 1 }.with_step(&name);
            window().open_with_url_and_target(&self.format_explorer_url(position), "_blank").ok();
        });
        let render_phones = move || {
            self.render_with_context(|stage_context| render_stage(stage_context, Some(on_tap)))
        };
        view! {
            <p class="caption" role="status">
                {move || self.caption.get().map(caption::render_caption)}
            </p>
            {move || self.failure.get().map(render_failure)}
            {move || {
                has_trace
                    .get()
                    .then(|| {
                        view! {
                            {controls::render_controls(self)}
                            {render_phones}
                        }
                    })
            }}
        }
    }

    fn render_with_context(
        self,
        render_content: impl Fn(&StageContext) -> AnyView,
    ) -> Option<AnyView> {
        let DisplayedTrace { scenario, trace, .. } = &*self.displayed_trace.get()?;
        Some(render_content(&StageContext { scenario, trace, index: self.get_frame_index() }))
    }

    fn get_frame_count(self) -> usize {
        self.displayed_trace.get().map_or(1, |displayed_trace| displayed_trace.trace.frames.len())
    }

    fn get_frame_index(self) -> usize {
        let step = self.step.get().or_else(|| Some(self.displayed_trace.get()?.initial_step));
        step.unwrap_or(1).min(self.get_frame_count()).saturating_sub(1)
    }

    /// Returns the 1-based number of the next step, wrapping around at the end of a cycle.
    fn get_next_step(self) -> Option<usize> {
        Some(self.displayed_trace.get()?.trace.get_next_index(self.get_frame_index())? + 1)
    }

    fn format_explorer_url(self, position: TracePosition) -> String {
        let mut selection = self
            .displayed_trace
            .get()
            .map(|displayed_trace| displayed_trace.scenario.selection.clone())
            .unwrap_or_default();
        selection.is_safety_only = self.is_safety_only.get();
        format!(
            "{}{}",
            self.site.get_value(),
            Route::from_selection(selection).with_position(position)
        )
    }
}

/// Renders the message and source location of `error`. Avoids `Diagnostic::render_excerpt`, which
/// would increase the player's binary size.
fn render_failure(error: Diagnostic) -> impl IntoView {
    let excerpt = error.location.as_ref().map(|location| {
        let (file, source_lines) = (&location.file, location.source_lines.trim_end());
        format!("{file}:{}:{}\n{source_lines}", location.line, location.column)
    });
    view! {
        <div class="failure" role="alert">
            {error.format_message()}
            {excerpt.map(|excerpt| view! { <pre>{excerpt}</pre> })}
        </div>
    }
}
