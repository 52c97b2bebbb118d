//! The entry point of the page: replaces the loading placeholder with the root component.

use app::shell::App;

fn main() {
    console_error_panic_hook::set_once();
    if let Some(placeholder) = gloo::utils::document().get_element_by_id("loading-placeholder") {
        placeholder.remove();
    }
    leptos::mount::mount_to_body(App);
}
