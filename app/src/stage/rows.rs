//! Renders the sections, rows, chips and buttons of phones and server panels.

use explorer_schema::screen::{
    Avatar, Button, Change, Chip, ChipStatus, Row, RowHighlight, Section,
};
use leptos::prelude::*;

use super::style::get_change_class;

/// The callback that receives the step name of a clicked button. With `None`, buttons have no
/// effect.
pub type OnTap = Option<Callback<String>>;

pub fn render_view_section(section: &Section, on_tap: OnTap) -> AnyView {
    view! {
        <div class="section" data-key=section.key.0.clone()>
            {(!section.title.is_empty())
                .then(|| view! { <h3 class="label">{section.title.to_string()}</h3> })}
            {section.rows.iter().map(|row| render_row(row, on_tap)).collect_view()}
            {section
                .rows
                .is_empty()
                .then(|| view! { <p class="empty">{section.placeholder.to_string()}</p> })}
        </div>
    }
    .into_any()
}

fn render_row(row: &Row, on_tap: OnTap) -> AnyView {
    let (highlight_class, sign) = match row.highlight {
        RowHighlight::None => ("", None),
        RowHighlight::Disagrees => ("disagrees", Some(("≠", "disagrees"))),
        RowHighlight::Absent => ("absent", Some(("≠", "missing"))),
        RowHighlight::Noted => ("noted", Some(("!", "see the note"))),
    };

    view! {
        <div
            class=format!("row {highlight_class} {}", get_change_class(row.change))
            title=(row.change == Change::Removed).then_some("This step removed it")
        >
            {sign
                .map(|(sign, label)| {
                    view! {
                        <span class="sign" role="img" aria-label=label>
                            {sign}
                        </span>
                    }
                })}
            {row.avatar.as_ref().map(render_avatar)}
            <span class="text-content">
                <span class="title">{row.title.to_string()}</span>
                <small>{row.detail.to_string()}</small>
            </span>
            <span class="buttons">
                {row.buttons.iter().map(|button| render_tap_button(button, on_tap)).collect_view()}
            </span>
            <span class="chips">{render_chips(&row.chips)}</span>
        </div>
    }
    .into_any()
}

pub fn render_avatar(avatar: &Avatar) -> impl IntoView + use<> {
    let style = format!("--character-count: {}", avatar.text.chars().count());
    view! {
        <span class="avatar" style=style data-tint=avatar.tint aria-hidden="true">
            {avatar.text.to_string()}
        </span>
    }
}

pub fn render_chips(chips: &[Chip]) -> impl IntoView + use<> {
    let render_chip = |chip: &Chip| {
        let status_class = match chip.status {
            ChipStatus::Plain => "plain",
            ChipStatus::Pending => "pending",
            ChipStatus::Good => "good",
            ChipStatus::Bad => "bad",
        };
        view! {
            <span class=format!(
                "chip {status_class} {}",
                get_change_class(chip.change),
            )>{chip.text.to_string()}</span>
        }
    };
    chips.iter().map(render_chip).collect_view()
}

fn render_tap_button(button: &Button, on_tap: OnTap) -> AnyView {
    let (step, is_disabled) = (button.step.clone(), button.step.is_none());
    let title = if is_disabled {
        button.disabled_reason.to_string()
    } else {
        "Take this step from here".to_owned()
    };
    view! {
        <button
            class="tap"
            class:primary=button.is_primary
            aria-disabled=is_disabled.to_string()
            title=title
            on:click=move |_| {
                on_tap.zip(step.clone()).into_iter().for_each(|(callback, name)| callback.run(name))
            }
        >
            {button.label.to_string()}
        </button>
    }
    .into_any()
}
