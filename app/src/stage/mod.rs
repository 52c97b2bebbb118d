//! Renders the phones and server panels of a frame. This module reads no page state, so the player
//! and the exports also use it.

mod banner;
pub mod context;
pub mod lanes;
pub mod lasso;
pub mod rows;
pub mod style;

use explorer_schema::frame::Frame;
use explorer_schema::screen::{Panel, Phone};
use leptos::prelude::*;

use self::banner::render_banners;
pub use self::context::StageContext;
use self::lanes::{Lane, list_active_lanes};
use self::lasso::{describe_closing_step, render_loop_chip};
use self::rows::{OnTap, render_avatar, render_view_section};
use crate::components::elements::{render_group, render_paragraph, render_stale_chip};

pub fn render_stage(stage_context: &StageContext, on_tap: OnTap) -> AnyView {
    let screen = &stage_context.trace.frames[stage_context.index].screen;
    let panels = screen.panels.iter().map(|panel| render_panel(panel, on_tap));
    view! {
        <div class="stage" data-phones=screen.phones.len()>
            {screen.phones.iter().map(|phone| render_phone(phone, on_tap)).collect_view()}
            <div class="center-column" tabindex="0" role="group" aria-label="Between the phones">
                {render_banners(stage_context)}
                {render_group("server", panels.chain(render_active_lanes(stage_context)))}
            </div>
        </div>
    }
    .into_any()
}

/// Renders a thumbnail of up to three phones of `frame`, or of the panels if `frame` has no phones.
pub fn render_thumbnail(frame: &Frame) -> AnyView {
    let mut children: Vec<AnyView> =
        frame.screen.phones.iter().take(3).map(|phone| render_phone(phone, None)).collect();
    if children.is_empty() {
        children.push(render_group(
            "server",
            frame.screen.panels.iter().map(|panel| render_panel(panel, None)),
        ));
    }
    view! {
        <div class="thumbnail" inert>
            {children}
        </div>
    }
    .into_any()
}

/// Renders the position and the description of the current step, as in "3 of 12. A taps Add."
pub fn render_step_description(StageContext { scenario, trace, index }: &StageContext) -> AnyView {
    let step = trace.frames[*index].step.as_ref();
    let mut description = match (step, scenario.get_design()) {
        (Some(step), _) => step.description.to_string(),
        (None, Some(design)) => {
            format!("The start. {} ({}): {}", design.title, design.status, design.description)
        }
        (None, None) => "The start.".to_owned(),
    };
    if let Some(sentences) = describe_closing_step(trace, *index) {
        description = format!("{description} {sentences}");
    }
    let position = format!("{} of {}. ", index + 1, trace.frames.len());
    view! {
        <b>{position}</b>
        {description}
        {render_stale_chip(step.is_some_and(|step| step.is_stale))}
        {render_loop_chip(trace, *index)}
    }
    .into_any()
}

fn render_phone(phone: &Phone, on_tap: OnTap) -> AnyView {
    view! {
        <section class="phone" class:imagined=phone.is_imagined aria-label=phone.title.to_string()>
            <div class="notch"></div>
            <div class="app-bar">
                {render_avatar(&phone.avatar)} <div>
                    <h2>{phone.title.to_string()}</h2>
                    <small class:changed=phone.has_status_changed>{phone.status.to_string()}</small>
                </div>
            </div>
            <div class="app" tabindex="0">
                {phone.sections.iter().map(|section| render_view_section(section, on_tap)).collect_view()}
            </div>
            <p class="footer" hidden=phone.footer.is_empty()>
                <span class:changed=phone.has_footer_changed>{phone.footer.to_string()}</span>
            </p>
        </section>
    }
    .into_any()
}

fn render_card(class: &'static str, title: String, content: Vec<AnyView>) -> AnyView {
    view! {
        <section class=class aria-label=title.clone()>
            <h2 class="label">{title.clone()}</h2>
            {content}
        </section>
    }
    .into_any()
}

fn render_panel(panel: &Panel, on_tap: OnTap) -> AnyView {
    let columns = render_group(
        "columns",
        panel.sections.iter().map(|section| render_view_section(section, on_tap)),
    );
    render_card(
        if panel.is_code { "card code" } else { "card" },
        panel.title.to_string(),
        vec![columns],
    )
}

fn render_active_lanes(StageContext { trace, index, .. }: &StageContext) -> Option<AnyView> {
    let title =
        Some(trace.view_labels.in_flight_title.to_string()).filter(|title| !title.is_empty())?;
    let mut lines: Vec<AnyView> = list_active_lanes(&trace.frames[..=*index])
        .iter()
        .map(|lane| render_lane(lane, *index))
        .collect();
    if lines.is_empty() {
        lines.push(render_paragraph("empty", "None running"));
    }
    Some(render_card("card operations", title, lines))
}

fn render_lane(lane: &Lane, cursor: usize) -> AnyView {
    let completed_steps = lane.steps.iter().map(|(index, step)| {
        view! {
            <span class="lane-step" class:current=*index == cursor class:fault=step.kind.is_fault()>
                {step.label.to_string()}
            </span>
        }
    });
    view! {
        <div class="operation">
            <span>{lane.title.clone()}</span>
            {completed_steps.collect_view()}
            {lane
                .list_remaining_steps()
                .map(|label| view! { <span class="lane-step remaining">{label}</span> })
                .collect_view()}
        </div>
    }
    .into_any()
}
