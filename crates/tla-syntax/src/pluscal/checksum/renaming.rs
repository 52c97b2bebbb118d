//! Renames the labels, routines and local variables whose names are not unique.

use super::expression::Expression;
use super::tree::{Continuation, Program, Routine, StatementKind, visit_statements};

/// The kind of a symbol. If several symbols share a name, the symbols with the lower discriminant
/// are renamed. The discriminant is also the digit used in the renaming suffix.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SymbolKind {
    Global,
    Label,
    Procedure,
    Process,
    ProcessVariable,
    ProcedureVariable,
    Parameter,
}

struct Symbol {
    kind: SymbolKind,
    /// The name of the declaring routine, or an empty string if no named routine declares the
    /// symbol.
    scope: String,
    name: String,
    unique_name: String,
}

pub fn rename_duplicates(program: &mut Program) -> Option<()> {
    let mut symbols = list_symbols(program);
    symbols.sort_by_key(|symbol| symbol.kind);
    for index in 0..symbols.len() {
        let Symbol { kind, scope, name, .. } = &symbols[index];
        let digits = std::iter::repeat(char::from(b'0' + *kind as u8));
        let mut suffix = "_".chars().chain(scope.chars()).chain(digits);
        let is_taken = |candidate: &str| {
            let mut entries = symbols.iter().enumerate();
            entries
                .any(|(other_index, other)| other_index != index && other.unique_name == candidate)
        };
        let mut unique_name = name.clone();
        while *kind != SymbolKind::Global && is_taken(&unique_name) {
            unique_name.extend(suffix.next());
        }
        symbols[index].unique_name = unique_name;
    }
    symbols.retain(|symbol| symbol.name != symbol.unique_name);
    let mut routines = program.procedures.iter_mut().chain(&mut program.processes);
    routines.try_for_each(|routine| rename_in_routine(routine, &symbols))
}

fn list_symbols(program: &mut Program) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    let mut add_symbol = |kind, scope: &str, name: &str| {
        let (scope, name) = (scope.to_owned(), name.to_owned());
        symbols.push(Symbol { kind, scope, unique_name: name.clone(), name });
    };
    let stack = (!program.procedures.is_empty()).then_some("stack");
    for name in program.variables.iter().map(|variable| &*variable.name).chain(stack).chain(["pc"])
    {
        add_symbol(SymbolKind::Global, "", name);
    }
    for routine in program.procedures.iter_mut().chain(&mut program.processes) {
        let (routine_kind, variable_kind) = get_symbol_kinds(routine);
        add_symbol(routine_kind, "", &routine.name);
        for (kind, locals) in
            [(variable_kind, &routine.variables), (SymbolKind::Parameter, &routine.parameters)]
        {
            locals.iter().for_each(|local| add_symbol(kind, &routine.name, &local.name));
        }
        visit_statements(&mut routine.body, 0, &mut |statement, _| {
            if let Some(label) = &statement.label {
                add_symbol(SymbolKind::Label, &routine.name, label);
            }
            Some(())
        });
    }
    symbols
}

/// Returns the symbol kind of the name of `routine`, and the symbol kind of the local variables of
/// `routine`.
fn get_symbol_kinds(routine: &Routine) -> (SymbolKind, SymbolKind) {
    match routine.process_id {
        Some(_) => (SymbolKind::Process, SymbolKind::ProcessVariable),
        None => (SymbolKind::Procedure, SymbolKind::ProcedureVariable),
    }
}

fn rename_in_routine(routine: &mut Routine, symbols: &[Symbol]) -> Option<()> {
    let (scope, (routine_kind, variable_kind)) = (routine.name.clone(), get_symbol_kinds(routine));
    let rename_symbol = |kinds: &[SymbolKind], scope: &str, name: &mut String| {
        let is_match = |symbol: &&Symbol| {
            kinds.contains(&symbol.kind) && symbol.scope == scope && symbol.name == *name
        };
        if let Some(symbol) = symbols.iter().find(is_match) {
            name.clone_from(&symbol.unique_name);
        }
    };
    let local_kinds = [variable_kind, SymbolKind::Parameter];
    let rename_local = |name: &mut String| rename_symbol(&local_kinds, &scope, name);
    let rename_label = |label: &mut String| rename_symbol(&[SymbolKind::Label], &scope, label);
    let substitutions: Vec<_> = symbols
        .iter()
        .filter(|symbol| local_kinds.contains(&symbol.kind) && symbol.scope == scope)
        .map(|symbol| (symbol.name.clone(), Expression::from_text(&symbol.unique_name)))
        .collect();

    rename_symbol(&[routine_kind], "", &mut routine.name);
    let summary = &mut routine.summary;
    summary.minus_labels.iter_mut().chain(&mut summary.plus_labels).for_each(rename_label);
    for local in routine.variables.iter_mut().chain(&mut routine.parameters) {
        rename_local(&mut local.name);
        local.value.substitute_names(&substitutions)?;
    }
    visit_statements(&mut routine.body, 0, &mut |statement, _| {
        statement.label.iter_mut().for_each(rename_label);
        match &mut statement.kind {
            StatementKind::Assign(assignments) => {
                assignments
                    .iter_mut()
                    .for_each(|assignment| rename_local(&mut assignment.variable));
            }
            StatementKind::Goto(label)
            | StatementKind::Call { continuation: Continuation::Goto(label), .. } => {
                rename_label(label);
            }
            _ => {}
        }
        let mut expressions = statement.list_expressions().into_iter();
        expressions.try_for_each(|expression| expression.substitute_names(&substitutions))
    })
}
