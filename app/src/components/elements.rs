//! Shared HTML elements. Each generic function erases its type parameters and calls a
//! `render_erased_*` function, so that the markup is compiled once.

use std::sync::Arc;

use explorer_schema::catalogue::Invariant;
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;

type ClickHandler = Arc<dyn Fn() + Send + Sync>;

pub fn render_button(
    class: &'static str,
    label: impl Into<String>,
    on_click: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    render_erased_button(class, label.into(), Arc::new(on_click))
}

fn render_erased_button(class: &'static str, label: String, on_click: ClickHandler) -> AnyView {
    view! {
        <button type="button" class=class on:click=move |_| on_click()>
            {label}
        </button>
    }
    .into_any()
}

/// Renders a toggle button with `label`, whose `aria-pressed` attribute tracks `is_pressed`.
pub fn render_toggle(
    label: impl Into<String>,
    is_pressed: impl Fn() -> bool + Send + Sync + 'static,
    on_click: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    render_erased_toggle(label.into(), Signal::derive(is_pressed), Arc::new(on_click))
}

fn render_erased_toggle(
    label: String,
    is_pressed: Signal<bool>,
    on_click: ClickHandler,
) -> AnyView {
    view! {
        <button aria-pressed=move || is_pressed.get().to_string() on:click=move |_| on_click()>
            {label}
        </button>
    }
    .into_any()
}

pub fn render_chip(class: &str, text: String) -> AnyView {
    view! { <span class=format!("chip {class}")>{text}</span> }.into_any()
}

pub fn render_code(text: impl Into<String>) -> AnyView {
    view! { <code>{text.into()}</code> }.into_any()
}

pub fn render_paragraph(class: &'static str, text: impl Into<String>) -> AnyView {
    view! { <p class=class>{text.into()}</p> }.into_any()
}

pub fn render_group(class: &'static str, children: impl IntoIterator<Item = AnyView>) -> AnyView {
    render_erased_group(class, children.into_iter().collect())
}

fn render_erased_group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

/// Renders `children` under the heading `title`, or nothing if `children` is empty.
pub fn render_section(title: impl Into<String>, children: Vec<AnyView>) -> AnyView {
    (!children.is_empty())
        .then(|| {
            view! {
                <h2 class="label">{title.into()}</h2>
                {children}
            }
        })
        .into_any()
}

/// Renders the result of `render_content`, and re-renders when a signal read by the closure
/// changes.
pub fn render_reactive(
    render_content: impl Fn() -> Option<AnyView> + Send + Sync + 'static,
) -> AnyView {
    render_erased_reactive(Arc::new(render_content))
}

fn render_erased_reactive(
    render_content: Arc<dyn Fn() -> Option<AnyView> + Send + Sync>,
) -> AnyView {
    (move || render_content()).into_any()
}

pub fn render_diagnostic(error: &Diagnostic, actions: Vec<AnyView>) -> AnyView {
    view! {
        <div class="notice bad" role="alert">
            <p>{error.format_message()}</p>
            {actions}
            {error.location.is_some()
                .then(|| view! { <pre tabindex="0">{error.render_excerpt()}</pre> })}
        </div>
    }
    .into_any()
}

pub fn render_stale_chip(is_stale: bool) -> Option<AnyView> {
    is_stale.then(|| render_chip("warn", "from a stale screen, or a retry".into()))
}

/// Renders `invariant.title` above `name` and `invariant.status`.
pub fn render_invariant_label(name: &str, invariant: &Invariant) -> AnyView {
    view! {
        {invariant.title.clone()}
        <small>{render_code(name)} " " {invariant.status.clone()}</small>
    }
    .into_any()
}
