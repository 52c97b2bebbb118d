//! Rejects a config formula that is a constant definition, as TLC does: TLC replaces such a
//! definition with its value before the search. Only the value `TRUE` is accepted, and no constant
//! is accepted as INIT or NEXT. Without this check, a `FALSE` constant could make the state space
//! empty without an error.

use rustc_hash::FxHashSet;
use tla_syntax::ast::{Binder, BuiltinSyntax};
use tla_syntax::error::{Error, ErrorKind, Result};

use crate::compile::{Behavior, Compiler};
use crate::model::ResolvedSpec;
use crate::resolve::levels::{Level, get_level_bound};
use crate::resolve::program::{DefinitionBody, Program, Term, TermKind};
use crate::value::Value;

/// The config section that references a definition.
#[derive(Clone, Copy, PartialEq)]
enum FormulaRole {
    Init,
    Next,
    Specification,
    Invariant,
    Property,
    Constraint,
}

pub fn check_constant_formulas<'a>(
    compiler: &mut Compiler<'a>,
    resolved_spec: &'a ResolvedSpec,
) -> Result<()> {
    let mut formulas = match &resolved_spec.behavior {
        Behavior::InitAndNext(init, next) => {
            vec![(FormulaRole::Init, init), (FormulaRole::Next, next)]
        }
        Behavior::Specification(specification) => vec![(FormulaRole::Specification, specification)],
        Behavior::None => Vec::new(),
    };
    for (role, section) in [
        (FormulaRole::Invariant, &resolved_spec.invariants),
        (FormulaRole::Property, &resolved_spec.properties),
        (FormulaRole::Constraint, &resolved_spec.constraints),
        (FormulaRole::Constraint, &resolved_spec.action_constraints),
    ] {
        formulas.extend(section.iter().map(|(_, term)| (role, term)));
    }
    for (role, formula) in formulas {
        for (name, call) in find_constant_definitions(&resolved_spec.program, formula, role) {
            // Ignores an evaluation error, which the search reports when evaluating `formula`.
            let Ok(value) = compiler.compile_formula(call).evaluate(&mut compiler.context) else {
                continue;
            };
            if value != Value::TRUE || matches!(role, FormulaRole::Init | FormulaRole::Next) {
                let value = compiler.context.heap.format_value_truncated(value);
                let message = format_constant_formula_error(role, name, &value);
                return Err(Error::new(ErrorKind::Config, message).with_span(call.span));
            }
        }
    }
    Ok(())
}

/// Returns the name and the call term of each constant definition that is `formula` itself or, if
/// TLC splits formulas in `role`, a conjunct of `formula`.
fn find_constant_definitions<'a>(
    program: &'a Program,
    formula: &'a Term,
    role: FormulaRole,
) -> Vec<(&'a str, &'a Term)> {
    let (mut calls, mut worklist, mut visited_ids) =
        (Vec::new(), vec![formula], FxHashSet::default());
    while let Some(term) = worklist.pop() {
        match &term.kind {
            TermKind::Call(id, arguments) if visited_ids.insert(*id) => {
                let (named_definition, definition) =
                    (&program.definitions[id.0], program.get_definition(*id));
                let level = arguments.is_empty().then(|| get_level_bound(program, term));
                // TLC does not evaluate the definitions of a LET or of an instance in advance.
                let is_alias = matches!(named_definition.body, DefinitionBody::Replaced(_))
                    && named_definition.span == definition.span;
                let is_split = role == FormulaRole::Property
                    || (role == FormulaRole::Specification && level != Some(Level::State));
                if level == Some(Level::Constant) && definition.scope.is_none() && !is_alias {
                    calls.push((named_definition.name.as_str(), term));
                } else if is_split && let DefinitionBody::Term(body) = &definition.body {
                    worklist.push(body);
                }
            }
            TermKind::BuiltinSyntax(BuiltinSyntax::And, conjuncts) => {
                worklist.extend(conjuncts.iter().rev())
            }
            TermKind::EnterScope(_, _, body) => worklist.push(body),
            TermKind::Binder(Binder::Forall, _, body) if role == FormulaRole::Property => {
                worklist.push(body)
            }
            _ => {}
        }
    }
    calls
}

fn format_constant_formula_error(role: FormulaRole, name: &str, value: &str) -> String {
    let (description, hint) = match role {
        FormulaRole::Init => ("The initial predicate", "Make it assign each variable."),
        FormulaRole::Next => (
            "The next-state action",
            "Make it assign each primed variable; `UNCHANGED vars` is a step that changes nothing.",
        ),
        FormulaRole::Specification => {
            ("The SPECIFICATION's conjunct", "Correct the constants, or state it as an ASSUME.")
        }
        FormulaRole::Invariant => ("The invariant", "Correct the constants or its definition."),
        FormulaRole::Property => ("The property", "Correct the constants or its definition."),
        FormulaRole::Constraint => {
            ("The constraint", "Correct the constants, or remove it from the config.")
        }
    };
    format!("{description} `{name}` mentions no variable, and is constantly {value}. {hint}")
}
