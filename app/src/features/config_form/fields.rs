//! The form's input for one constant, invariant or property.

use indexmap::IndexSet;
use leptos::prelude::*;
use tla_syntax::source::{Diagnostic, SourceFile};

use super::ConfigForm;
use super::stepper::{decrement_value, increment_value};
use crate::scenario::LoadedScenario;

impl ConfigForm {
    /// Renders the input for the constant `name`: a switch for a Boolean `value`, a select element
    /// if the designs set other values, and otherwise a text input.
    pub(super) fn render_constant_field(
        self,
        scenario: &LoadedScenario,
        name: &str,
        value: &str,
    ) -> AnyView {
        let owned_name = name.to_owned();
        let set_value = Callback::new(move |value: String| {
            let constants = [(owned_name.clone(), value)].into();
            self.update_config(&|config| config.with_constants(&constants))
        });
        let designs = scenario.catalogue.designs.iter();
        let design_values = designs.filter_map(|design| design.constants.get(name));
        let choices: IndexSet<&str> = design_values.map(String::as_str).chain([value]).collect();
        let id = format!("constant-{name}");
        let control = if matches!(value, "TRUE" | "FALSE") {
            let on_toggle =
                move |event| set_value.run(event_target_checked(&event).to_string().to_uppercase());
            view! {
                <input
                    type="checkbox"
                    role="switch"
                    id=id.clone()
                    prop:checked=value == "TRUE"
                    on:change=on_toggle
                />
            }
            .into_any()
        } else if choices.len() > 1 {
            let options = choices.iter().map(|choice| {
                view! { <option prop:selected=*choice == value>{choice.to_string()}</option> }
            });
            view! {
                <select id=id.clone() on:change=move |event| set_value.run(event_target_value(&event))>
                    {options.collect_view()}
                </select>
            }
            .into_any()
        } else {
            let render_stepper = |sign: &'static str, label: &str, next_value: Option<String>| {
                view! {
                    <button
                        class="button"
                        aria-label=format!("{label} {name}")
                        disabled=next_value.is_none()
                        on:click=move |_| {
                            next_value.iter().for_each(|value| set_value.run(value.clone()))
                        }
                    >
                        {sign}
                    </button>
                }
            };
            view! {
                <input
                    id=id.clone()
                    spellcheck="false"
                    prop:value=value.to_owned()
                    on:change=move |event| set_value.run(event_target_value(&event))
                />
                {render_stepper("−", "Fewer", decrement_value(value))}
                {render_stepper("+", "More", increment_value(name, value))}
            }
            .into_any()
        };
        let description = scenario.catalogue.constants.get(name).cloned();
        view! {
            <div class="field">
                <label for=id>{description} <code>{name.to_owned()}</code></label>
                {control}
            </div>
        }
        .into_any()
    }

    /// Renders a checkbox that toggles the membership of `name` in `checked_names`.
    /// `replace_section` writes the new list to the config.
    pub(super) fn render_formula_field(
        self,
        scenario: &LoadedScenario,
        name: &str,
        checked_names: &[String],
        replace_section: fn(&SourceFile, &[String]) -> Result<SourceFile, Diagnostic>,
    ) -> AnyView {
        let mut toggled_names: Vec<String> =
            checked_names.iter().filter(|checked_name| *checked_name != name).cloned().collect();
        let is_checked = toggled_names.len() < checked_names.len();
        toggled_names.extend((!is_checked).then(|| name.to_owned()));
        let on_toggle =
            move |_| self.update_config(&|config| replace_section(config, &toggled_names));
        let title = Some(scenario.describe_invariant(name).title).filter(|title| title != name);
        view! {
            <label class="field checkbox-field">
                <input type="checkbox" prop:checked=is_checked on:change=on_toggle />
                <span>{title} <code>{name.to_owned()}</code></span>
            </label>
        }
        .into_any()
    }
}
