//! Inserts the missing statement labels that the PlusCal translator's labeling rules require.

use rustc_hash::FxHashSet;

use super::tree::{Continuation, Program, Routine, Statement, StatementKind, visit_statements};

type VariableSet = FxHashSet<String>;

struct Labeler<'a> {
    label_root: &'a str,
    label_count: usize,
    declared_labels: FxHashSet<String>,
    /// The variables and parameters of all procedures.
    procedure_locals: VariableSet,
    /// The name of the procedure being labeled. A call of that procedure counts as an assignment to
    /// `procedure_locals`.
    current_procedure: String,
}

/// Adds the required labels to `program`. Each generated label is `label_root` followed by a
/// number.
pub fn add_missing_labels(program: &mut Program, label_root: &str) {
    let Program { procedures, processes, .. } = program;
    let mut declared_labels = FxHashSet::default();
    for routine in procedures.iter_mut().chain(processes.iter_mut()) {
        visit_statements(&mut routine.body, 0, &mut |statement, _| {
            declared_labels.extend(statement.label.clone());
            Some(())
        });
    }
    let locals = procedures.iter().flat_map(Routine::list_locals);
    let mut labeler = Labeler {
        label_root,
        label_count: 0,
        declared_labels,
        procedure_locals: locals.map(|local| local.name.clone()).collect(),
        current_procedure: String::new(),
    };
    // Labels are numbered in this order: processes, procedures, then a uniprocess body.
    let (processes, main_body): (Vec<_>, Vec<_>) =
        processes.iter_mut().partition(|routine| routine.process_id.is_some());
    processes.into_iter().for_each(|routine| labeler.label_routine(routine));
    for procedure in procedures {
        labeler.current_procedure.clone_from(&procedure.name);
        labeler.label_routine(procedure);
    }
    main_body.into_iter().for_each(|routine| labeler.label_routine(routine));
}

impl Labeler<'_> {
    fn label_routine(&mut self, routine: &mut Routine) {
        if let Some(first_statement) = routine.body.first_mut() {
            self.ensure_label(first_statement);
        }
        self.label_block(&mut routine.body, &mut VariableSet::default());
    }

    fn ensure_label(&mut self, statement: &mut Statement) {
        while statement.label.is_none() {
            self.label_count += 1;
            statement.label = Some(format!("{}{}", self.label_root, self.label_count))
                .filter(|label| !self.declared_labels.contains(label));
        }
    }

    /// Adds the required labels to `block` and updates `step_writes`, the variables assigned in the
    /// current step. Returns whether the statement that follows the parent statement of `block`
    /// requires a label.
    fn label_block(&mut self, block: &mut [Statement], step_writes: &mut VariableSet) -> bool {
        let initial_writes = step_writes.clone();
        let (mut has_label, mut needs_label) = (false, false);
        for statement in block {
            if needs_label || matches!(statement.kind, StatementKind::While(_)) {
                self.ensure_label(statement);
            }
            if statement.label.is_some() {
                step_writes.clear();
            }
            needs_label = false;
            match &statement.kind {
                StatementKind::Branch { .. } => {
                    let condition_writes = std::mem::take(step_writes);
                    for branch in &mut statement.blocks {
                        let mut branch_writes = condition_writes.clone();
                        needs_label |= self.label_block(branch, &mut branch_writes);
                        step_writes.extend(branch_writes);
                    }
                }
                StatementKind::While(_) => {
                    self.label_block(&mut statement.blocks[0], &mut VariableSet::default());
                }
                // The writes of the `with` body are compared with `initial_writes`, the writes
                // before `block`, and not with the writes before the `with` statement.
                StatementKind::With(_) => {
                    step_writes.clear();
                    needs_label = self.label_block(&mut statement.blocks[0], step_writes);
                    if !initial_writes.is_disjoint(step_writes) {
                        self.ensure_label(statement);
                        step_writes.clear();
                    }
                }
                kind => {
                    let writes = self.list_writes(kind);
                    needs_label = statement.is_jump();
                    if !writes.is_disjoint(step_writes) {
                        self.ensure_label(statement);
                        step_writes.clear();
                    }
                    step_writes.extend(writes);
                }
            }
            has_label |= statement.label.is_some();
        }
        has_label || needs_label
    }

    fn list_writes(&self, kind: &StatementKind) -> VariableSet {
        let writes_locals = match kind {
            StatementKind::Assign(assignments) => {
                return assignments.iter().map(|assignment| assignment.variable.clone()).collect();
            }
            StatementKind::Return
            | StatementKind::Call { continuation: Continuation::Return, .. } => true,
            StatementKind::Call { callee, .. } => *callee == self.current_procedure,
            _ => return VariableSet::default(),
        };
        let locals = self.procedure_locals.iter().filter(|_| writes_locals).cloned();
        locals.chain(["stack".to_owned()]).collect()
    }
}
