//! The State panel: the current state's variables as a tree, with the changes of the last step.

mod expression_input;

use explorer_schema::screen::Change;
use explorer_schema::state_detail::ValueNode;
use leptos::prelude::*;

use self::expression_input::render_expression_input;
use crate::components::elements::{render_reactive, render_toggle};
use crate::stage::style::get_change_class;
use crate::state::use_trace_state;
use crate::widgets::outdated::track_outdated_detail;

/// The maximum number of children rendered at once. The remainder is one collapsed node.
const CHILDREN_PER_PAGE: usize = 100;

pub fn render_state_panel() -> AnyView {
    let trace_state = use_trace_state();
    let detail = trace_state.detail;
    let (shows_only_changes, hidden_names) =
        (RwSignal::new(false), RwSignal::new(Vec::<String>::new()));
    let get_action = move || {
        trace_state.with_frame(|frame, _| {
            frame.action.clone().unwrap_or_else(|| "Initial predicate".into())
        })
    };
    let variable_names = Memo::new(move |_| {
        let detail = detail.get();
        let variables = detail.iter().flat_map(|detail| &detail.variables);
        Vec::from_iter(variables.map(|variable| variable.name.clone()))
    });
    let render_variable_toggle = move |name: String| {
        let (label, toggled_name) = (name.clone(), name.clone());
        let toggle_variable = move || {
            hidden_names.update(|names| {
                match names.iter().position(|name| *name == toggled_name) {
                    Some(index) => drop(names.remove(index)),
                    None => names.push(toggled_name.clone()),
                }
            });
        };
        render_toggle(label, move || !hidden_names.read().contains(&name), toggle_variable)
    };
    let tree = render_reactive(move || {
        let mut variables = detail.get()?.variables.clone();
        variables.retain(|variable| !hidden_names.read().contains(&variable.name));
        Some(render_nodes(variables, shows_only_changes.get()))
    });
    view! {
        <div class="panel tree" class:outdated=track_outdated_detail(trace_state) tabindex="0">
            {render_expression_input()}
            <p class="legend">"The spec's variables after " <code>{get_action}</code></p>
            <div class="toggle-group" role="group" aria-label="What to show">
                {render_toggle(
                    "Only changes",
                    move || shows_only_changes.get(),
                    move || shows_only_changes.set(!shows_only_changes.get()),
                )}
                {move || variable_names.get().into_iter().map(render_variable_toggle).collect_view()}
            </div>
            {tree}
        </div>
    }
    .into_any()
}

fn render_nodes(mut nodes: Vec<ValueNode>, shows_only_changes: bool) -> AnyView {
    nodes.retain(|node| !shows_only_changes || node.change != Change::Same);
    let overflow_nodes = nodes.split_off(nodes.len().min(CHILDREN_PER_PAGE));
    let overflow_node = (!overflow_nodes.is_empty()).then(|| {
        let summary = format!("{} more", overflow_nodes.len()).into_any();
        let has_changes = overflow_nodes.iter().any(|node| node.change != Change::Same);
        render_subtree("cell".into(), summary, has_changes, overflow_nodes, shows_only_changes)
    });
    let rows = nodes.into_iter().map(|node| render_node(node, shows_only_changes));
    (rows.collect_view(), overflow_node).into_any()
}

/// Renders `node` as a leaf or a subtree. A subtree is initially expanded unless `node.change` is
/// `Same`.
fn render_node(node: ValueNode, shows_only_changes: bool) -> AnyView {
    let class = format!("cell {}", get_change_class(node.change));
    // Two truncated values can have equal text, so `difference` replaces `previous_value`.
    let previous_value = node.previous_value.filter(|_| node.difference.is_none());
    let text = match node.difference {
        Some(difference) => format!("{difference}: {}", node.value),
        None => node.value,
    };
    let (name, value) = (view! { <b>{node.name}</b> }, view! { <span class="value">{text}</span> });
    if node.children.is_empty() {
        let deletion = previous_value.map(|previous_text| {
            view! {
                <del>{previous_text}</del>
                " → "
            }
        });
        return view! { <div class=format!("{class} leaf")>{name} {deletion} {value}</div> }
            .into_any();
    }
    let shows_only_changes = shows_only_changes && node.change == Change::Changed;
    let is_expanded = node.change != Change::Same;
    render_subtree(class, (name, value).into_any(), is_expanded, node.children, shows_only_changes)
}

/// Renders a `<details>` element with `summary`. `children` are rendered only while it is expanded.
fn render_subtree(
    class: String,
    summary: AnyView,
    is_expanded: bool,
    children: Vec<ValueNode>,
    shows_only_changes: bool,
) -> AnyView {
    let is_expanded = RwSignal::new(is_expanded);
    let on_click = move |event: leptos::ev::MouseEvent| {
        event.prevent_default();
        is_expanded.set(!is_expanded.get());
    };
    let content = render_reactive(move || {
        is_expanded.get().then(|| render_nodes(children.clone(), shows_only_changes))
    });
    view! {
        <details class=class open=is_expanded>
            <summary on:click=on_click>{summary}</summary>
            {content}
        </details>
    }
    .into_any()
}
