//! A button that opens a menu of links, with keyboard navigation.

use leptos::ev::KeyboardEvent;
use leptos::html::Nav;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

pub fn render_picker(
    name: &'static str,
    label: Signal<Option<String>>,
    choices: AnyView,
) -> AnyView {
    let (id, menu) = (format!("{}-menu", name.to_ascii_lowercase()), NodeRef::<Nav>::new());
    let is_loading = move || label.read().is_none() && name != "Model";
    let close_menu = move |_| drop(menu.get().map(|menu| menu.hide_popover()));
    let on_keydown = move |event: KeyboardEvent| {
        if menu.get().and_then(|menu| move_focus(&menu, &event.key())).is_some() {
            event.prevent_default();
        }
    };
    view! {
        <div class=format!("picker {}", name.to_ascii_lowercase()) on:keydown=on_keydown>
            <button class="button" popovertarget=id.clone() title=name disabled=is_loading>
                <span>{move || label.get().unwrap_or_else(|| name.to_owned())}</span>
            </button>
            <nav
                class="menu"
                id=id
                popover="auto"
                aria-label=name
                node_ref=menu
                on:click=close_menu
            >
                {choices}
            </nav>
        </div>
    }
    .into_any()
}

/// Opens `menu` if necessary, and focuses the link that `key` selects. Returns `None` if the menu
/// does not handle `key`.
fn move_focus(menu: &HtmlElement, key: &str) -> Option<()> {
    let is_open = menu.matches(":popover-open").ok()?;
    if !is_open {
        matches!(key, "ArrowDown" | "ArrowUp").then(|| menu.show_popover().ok())??;
    }
    let collection = menu.get_elements_by_tag_name("a");
    let links = Vec::from_iter((0..collection.length()).filter_map(|index| collection.item(index)));
    let find_index =
        |selector| links.iter().position(|link| link.matches(selector).unwrap_or(false));
    let current_index = find_index("[aria-current]").unwrap_or(0);
    let index = get_target_index(key, find_index(":focus"), current_index, links.len())?;
    links.get(index)?.unchecked_ref::<HtmlElement>().focus().ok()
}

/// Returns the index of the link to focus for `key`. An arrow key selects `current_index` if
/// `focused_index` is `None`, and otherwise the adjacent index modulo `link_count`.
fn get_target_index(
    key: &str,
    focused_index: Option<usize>,
    current_index: usize,
    link_count: usize,
) -> Option<usize> {
    let last_index = link_count.checked_sub(1)?;
    Some(match (key, focused_index) {
        ("Home", _) => 0,
        ("End", _) => last_index,
        ("ArrowDown" | "ArrowRight" | "ArrowUp" | "ArrowLeft", None) => current_index,
        ("ArrowDown" | "ArrowRight", Some(index)) => (index + 1) % link_count,
        ("ArrowUp" | "ArrowLeft", Some(index)) => index.checked_sub(1).unwrap_or(last_index),
        _ => return None,
    })
}
