//! Compiles a resolved spec into a [`Model`]: checks its assumptions, evaluates its initial states,
//! chooses the state layout and compiles each config section.

use std::sync::Arc;

use tla_syntax::error::{Error, ErrorKind, Result, WithSpan};
use tla_syntax::source::SourceMap;

use super::ExtraFormulas;
use super::constant_formulas::check_constant_formulas;
use crate::compile::{Compiler, PropertyConjunct};
use crate::model::{
    CompiledModel, DEFAULT_MEMORY_BUDGET, InitialSample, InitialStateGenerator, Model, Properties,
    ResolvedSpec,
};
use crate::resolve::levels::Level;
use crate::resolve::program::Term;
use crate::runtime::{
    EvalContext, Formula, MAX_VARIABLES, Permutation, StateLayout, StateView,
    generate_symmetry_group,
};
use crate::value::{Heap, Value};

const CONSTRAINT_SECTION: (&str, ErrorKind) = ("constraint", ErrorKind::Config);

/// Compiles `resolved_spec` to a model and the extra formulas. On failure, `printed_lines` receives
/// the output of `Print` up to the error.
pub fn compile_resolved_spec(
    resolved_spec: &Arc<ResolvedSpec>,
    source_map: &SourceMap,
    printed_lines: &mut Vec<String>,
) -> Result<(Model, ExtraFormulas)> {
    let program = &resolved_spec.program;
    if program.variables.len() > MAX_VARIABLES {
        return Err(Error::limit_error(format!(
            "The spec has more than {MAX_VARIABLES} variables."
        )));
    }
    // The state layout is inferred from the first initial states, so those states are evaluated
    // with `unsplit_layout`, which has one cell for each variable.
    let mut context = EvalContext::new(Heap::new(&resolved_spec.interned_names));
    let unsplit_layout = StateLayout::new(&program.variables, &[], &[], &mut context.heap)?;
    let mut compiler = Compiler::new(program, unsplit_layout.clone(), context);
    compile_model(&mut compiler, resolved_spec, source_map, &unsplit_layout)
        .inspect_err(|_| printed_lines.append(&mut compiler.context.printed_lines))
}

fn compile_model<'a>(
    compiler: &mut Compiler<'a>,
    resolved_spec: &'a Arc<ResolvedSpec>,
    source_map: &SourceMap,
    unsplit_layout: &StateLayout,
) -> Result<(Model, ExtraFormulas)> {
    let ResolvedSpec { program, behavior, .. } = &**resolved_spec;
    compiler.evaluate_printing_constants();
    for term in &program.constants {
        require_level(
            compiler.compile_speculatively(|compiler| compiler.compile_formula(term)),
            Level::Constant,
            "The value of a constant",
            ErrorKind::Config,
        )?;
    }
    check_constant_formulas(compiler, resolved_spec)?;
    program.assumptions.iter().try_for_each(|term| check_assumption(compiler, term))?;
    let mappings = resolved_spec
        .symmetry
        .as_ref()
        .map_or(Ok(Vec::new()), |term| evaluate_symmetry_group(compiler, term))?;
    let initial_predicate = compiler.compile_init(behavior)?;
    let InitialSample { values: initial_values, is_truncated } = match &initial_predicate {
        Some(predicate) => {
            InitialSample::evaluate_predicate(predicate, unsplit_layout, &mut compiler.context)?
        }
        None => InitialSample::default(),
    };

    let context = &mut compiler.context;
    let layout =
        StateLayout::new(&program.variables, &initial_values, &mappings, &mut context.heap)?;
    let symmetry = mappings
        .iter()
        .map(|mapping| Permutation::new(*mapping, &layout, &mut context.heap))
        .collect::<Result<_>>()?;
    let states = initial_values.chunks(program.variables.len().max(1));
    let initial_states =
        states.map(|values| layout.split_into_cells(values, &mut context.heap)).collect();
    let initial_state_generator = initial_predicate.filter(|_| is_truncated).map(|predicate| {
        let (unsplit_layout, layout, context) =
            (unsplit_layout.clone(), layout.clone(), context.clone());
        Arc::new(InitialStateGenerator { predicate, unsplit_layout, layout, context })
    });
    compiler.set_layout(layout.clone());
    let mut compiled_model = CompiledModel {
        source_map: source_map.clone(),
        module_name: resolved_spec.module_name.clone(),
        resolved_spec: resolved_spec.clone(),
        layout,
        actions: compiler.compile_next(behavior)?,
        labels: compiler.take_label_table(),
        invariant_names: resolved_spec.invariants.iter().map(|(name, _)| name.clone()).collect(),
        invariant_conjuncts: compile_section(
            compiler,
            &resolved_spec.invariants,
            Level::State,
            ("invariant", ErrorKind::Invariant),
        )?,
        properties: Properties::default(),
        constraints: compile_section(
            compiler,
            &resolved_spec.constraints,
            Level::State,
            CONSTRAINT_SECTION,
        )?,
        action_constraints: compile_section(
            compiler,
            &resolved_spec.action_constraints,
            Level::Action,
            CONSTRAINT_SECTION,
        )?,
        symmetry,
        view: resolved_spec.view.as_ref().map(|term| compile_view(compiler, term)).transpose()?,
        alias: resolved_spec.alias.as_ref().map(|term| compiler.compile_formula(term)),
        postconditions: compile_section(
            compiler,
            &resolved_spec.postconditions,
            Level::Constant,
            ("postcondition", ErrorKind::Config),
        )?,
        checks_deadlock: resolved_spec.checks_deadlock,
    };
    add_properties(compiler, &resolved_spec.properties, &mut compiled_model)?;
    let extra_formulas = resolved_spec
        .extra_terms
        .iter()
        .map(|extra_term| extra_term.as_ref().map(|term| compiler.compile_formula(term)))
        .collect();
    Ok((
        Model {
            compiled_model: Arc::new(compiled_model),
            initial_states,
            initial_state_generator,
            memory_budget: DEFAULT_MEMORY_BUDGET,
            has_spec_initial_states: true,
            added_fairness: Vec::new(),
            context: std::mem::take(&mut compiler.context),
        },
        extra_formulas,
    ))
}

fn check_assumption<'a>(compiler: &mut Compiler<'a>, term: &'a Term) -> Result<()> {
    let formula = require_level(
        compiler.compile_formula(term),
        Level::Constant,
        "An ASSUME",
        ErrorKind::Module,
    )?;
    formula.check_assumption(&mut compiler.context, "assumption")
}

/// Compiles the conjuncts of each formula in `section`, and pairs each conjunct with the formula's
/// index. Fails if the level of a conjunct exceeds `level`.
fn compile_section<'a>(
    compiler: &mut Compiler<'a>,
    section: &'a [(String, Term)],
    level: Level,
    (section_name, kind): (&str, ErrorKind),
) -> Result<Vec<(usize, Formula)>> {
    let mut conjuncts = Vec::new();
    for (index, (name, term)) in section.iter().enumerate() {
        for formula in compiler.compile_invariant_conjuncts(term) {
            conjuncts.push((
                index,
                require_level(formula, level, &format!("The {section_name} {name}"), kind)?,
            ));
        }
    }
    Ok(conjuncts)
}

fn require_level(
    formula: Formula,
    level: Level,
    description: &str,
    kind: ErrorKind,
) -> Result<Formula> {
    let reason = match formula.level {
        actual if actual <= level => return Ok(formula),
        Level::Temporal => "is a temporal formula. Those belong under PROPERTY",
        Level::Action => "has a prime, so it is not about one state",
        _ => "cannot mention variables",
    };
    Err(Error::new(kind, format!("{description} {reason}.")).with_span(formula.span()))
}

/// Compiles the PROPERTY `section`. As in TLC, a conjunct `[]P` is added to the invariants.
fn add_properties<'a>(
    compiler: &mut Compiler<'a>,
    section: &'a [(String, Term)],
    CompiledModel { invariant_names, invariant_conjuncts, properties, .. }: &mut CompiledModel,
) -> Result<()> {
    for (index, (name, term)) in section.iter().enumerate() {
        properties.names.push(name.clone());
        for conjunct in compiler.decompose_property(term)? {
            match conjunct {
                PropertyConjunct::Initially(formula) => {
                    properties.initial_conjuncts.push((index, formula))
                }
                PropertyConjunct::ActionInvariant(formula) => {
                    properties.action_conjuncts.push((index, formula))
                }
                PropertyConjunct::Invariant(definition_name, formulas) => {
                    let name = definition_name.as_ref().unwrap_or(name);
                    if invariant_names.last() != Some(name) {
                        invariant_names.push(name.clone());
                    }
                    invariant_conjuncts.extend(
                        formulas.into_iter().map(|formula| (invariant_names.len() - 1, formula)),
                    );
                }
                PropertyConjunct::Liveness if properties.liveness_names.contains(name) => {}
                PropertyConjunct::Liveness => properties.liveness_names.push(name.clone()),
            }
        }
    }
    Ok(())
}

fn compile_view<'a>(compiler: &mut Compiler<'a>, term: &'a Term) -> Result<StateView> {
    require_level(compiler.compile_formula(term), Level::State, "A VIEW", ErrorKind::Config)?;
    Ok(compiler.compile_state_view(term))
}

fn evaluate_symmetry_group<'a>(compiler: &mut Compiler<'a>, term: &'a Term) -> Result<Vec<Value>> {
    let formula = require_level(
        compiler.compile_formula(term),
        Level::Constant,
        "A SYMMETRY",
        ErrorKind::Config,
    )?;
    let set = formula.evaluate(&mut compiler.context)?;
    generate_symmetry_group(set, &mut compiler.context.heap).with_span(term.span)
}
