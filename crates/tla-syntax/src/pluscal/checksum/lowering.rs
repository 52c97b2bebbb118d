//! Reproduces the in-place syntax tree mutations that the PlusCal translator applies before
//! computing the checksum.
//!
//! In a compound statement that ends a step, jumps become assignments to `pc` and `stack`. The
//! translator copies the statements directly under a label or a `while` before lowering, so the
//! original statements are not replaced.

use super::expression::Expression;
use super::tree::{
    Assignment, Binding, Continuation, Program, Routine, Statement, StatementKind, find_first_label,
};

/// The name, entry label, parameters and local variables of a procedure, used to lower calls and
/// returns.
struct Signature {
    name: String,
    entry_label: String,
    parameters: Vec<Binding>,
    variables: Vec<Binding>,
}

struct Lowering<'a> {
    signatures: &'a [Signature],
    routine_name: &'a str,
}

/// Lowers every routine of `program`. Returns `None` if a `call` targets an undeclared procedure or
/// a `return` is outside a procedure.
pub fn lower_program(program: &mut Program) -> Option<()> {
    let create_signature = |procedure: &Routine| {
        Some(Signature {
            name: procedure.name.clone(),
            entry_label: procedure.body.first()?.label.clone()?,
            parameters: procedure.parameters.clone(),
            variables: procedure.variables.clone(),
        })
    };
    let signatures = program.procedures.iter().map(create_signature).collect::<Option<Vec<_>>>()?;
    let procedures = program.procedures.iter_mut().map(|routine| (routine, "Error"));
    let processes = program.processes.iter_mut().map(|routine| (routine, "Done"));
    for (routine, exit_label) in procedures.chain(processes) {
        let lowering = Lowering { signatures: &signatures, routine_name: &routine.name };
        lowering.lower_steps(&mut routine.body, exit_label)?;
        sort_assignments(&mut routine.body);
    }
    if program.processes.iter().all(|routine| routine.process_id.is_some()) {
        add_indirect_callees(program);
    }
    Some(())
}

/// Sorts each multiple assignment in `block` by variable name. Skips the unreachable statements
/// between a `while TRUE` and the next label.
fn sort_assignments(block: &mut [Statement]) {
    let mut is_reachable = true;
    for statement in block {
        is_reachable |= statement.label.is_some();
        if !is_reachable {
            continue;
        }
        statement.blocks.iter_mut().for_each(|child| sort_assignments(child));
        match &mut statement.kind {
            StatementKind::Assign(assignments) => {
                assignments.sort_by(|left, right| left.variable.cmp(&right.variable));
            }
            StatementKind::While(condition) => is_reachable = !condition.is_literal_true(),
            _ => {}
        }
    }
}

/// Extends each routine's `summary.callees` in `program` to the transitive closure. A procedure's
/// callees are in declaration order. A process's indirect callees follow its direct callees.
fn add_indirect_callees(program: &mut Program) {
    let procedures = &program.procedures;
    let list_reachable_names = |procedure: &Routine| {
        let mut worklist: Vec<&String> = procedure.summary.callees.iter().collect();
        let mut is_reachable = vec![false; procedures.len()];
        while let Some(name) = worklist.pop() {
            let index = procedures.iter().position(|callee| callee.name == *name);
            if let Some(index) = index.filter(|&index| !is_reachable[index]) {
                is_reachable[index] = true;
                worklist.extend(&procedures[index].summary.callees);
            }
        }
        let callees = procedures.iter().zip(is_reachable).filter(|(_, is_callee)| *is_callee);
        callees.map(|(callee, _)| callee.name.clone()).collect()
    };
    let closures: Vec<Vec<String>> = procedures.iter().map(list_reachable_names).collect();
    for (procedure, callees) in program.procedures.iter_mut().zip(closures) {
        procedure.summary.callees = callees;
    }
    for process in &mut program.processes {
        let callees = &mut process.summary.callees;
        for name in callees.clone() {
            let procedures = program.procedures.iter().filter(|procedure| procedure.name == name);
            for callee in procedures.flat_map(|procedure| &procedure.summary.callees) {
                if !callees.contains(callee) {
                    callees.push(callee.clone());
                }
            }
        }
    }
}

impl Lowering<'_> {
    /// Lowers the nested blocks of each statement in `block`, without replacing the statement
    /// itself. `exit_label` is the jump target after the last statement of `block`.
    fn lower_steps(&self, block: &mut [Statement], exit_label: &str) -> Option<()> {
        // A statement that contains a jump or a label is the last statement of an atomic step.
        let mut next_label = exit_label.to_owned();
        for statement in block.iter_mut().rev() {
            match statement.kind {
                StatementKind::While(_) => {
                    self.lower_steps(&mut statement.blocks[0], statement.label.as_ref()?)?;
                }
                _ => self.lower_blocks(statement, &next_label, true)?,
            }
            next_label = statement.label.clone().unwrap_or(next_label);
        }
        Some(())
    }

    /// Lowers the blocks of `statement`, which continue at `exit_label`. Retains the labeled
    /// statements of the blocks only if `is_outermost` is true.
    fn lower_blocks(
        &self,
        statement: &mut Statement,
        exit_label: &str,
        is_outermost: bool,
    ) -> Option<()> {
        if falls_through(statement) {
            return Some(());
        }
        let keeps_labels = is_outermost && statement.has_descendant(|child| child.label.is_some());
        if let StatementKind::Branch { is_labeled, .. } = &mut statement.kind {
            *is_labeled = keeps_labels;
        }
        for block in &mut statement.blocks {
            let mut steps = block.split_off(find_first_label(block));
            let next_label = steps.first().and_then(|step| step.label.as_deref());
            let next_label = next_label.unwrap_or(exit_label);
            let is_copied = keeps_labels && block.is_empty();
            match block.pop_if(|last| !falls_through(last)) {
                None if is_copied => {}
                None => block.push(create_goto(next_label)),
                Some(jump) if jump.is_jump() => block.extend(self.lower_jump(jump, next_label)?),
                Some(mut last) => {
                    self.lower_blocks(&mut last, next_label, false)?;
                    block.push(last);
                }
            }
            if keeps_labels {
                self.lower_steps(&mut steps, exit_label)?;
                block.append(&mut steps);
            }
        }
        Some(())
    }

    fn find_signature(&self, name: &str) -> Option<&Signature> {
        self.signatures.iter().find(|signature| signature.name == name)
    }

    fn lower_jump(&self, jump: Statement, next_label: &str) -> Option<Vec<Statement>> {
        let (callee, arguments, continuation) = match jump.kind {
            StatementKind::Call { callee, arguments, continuation } => {
                (self.find_signature(&callee)?, arguments, continuation)
            }
            StatementKind::Goto(label) => return Some(vec![create_goto(&label)]),
            _ => {
                let names = self.find_signature(self.routine_name)?.list_local_names();
                let assignments = ["pc"].into_iter().chain(names).map(create_restore);
                let pop_frame = create_assignment("stack", Expression::from_text("Tail(stack)"));
                return Some(assignments.chain([pop_frame]).map(create_statement).collect());
            }
        };
        let mut assignments = Vec::new();
        match continuation {
            Continuation::None => assignments.push(callee.create_push(Some(next_label))),
            Continuation::Goto(label) => assignments.push(callee.create_push(Some(&label))),
            Continuation::Return if callee.name == self.routine_name => {}
            Continuation::Return => {
                let variables = &self.find_signature(self.routine_name)?.variables;
                assignments.extend(variables.iter().map(|local| create_restore(&local.name)));
                assignments.push(callee.create_push(None));
            }
        }
        let bindings = callee.parameters.iter().zip(arguments);
        assignments.extend(bindings.map(|(local, value)| create_assignment(&local.name, value)));
        let mut block = vec![Statement::new(StatementKind::Assign(assignments))];
        for local in &callee.variables {
            block.push(create_statement(create_assignment(&local.name, local.value.clone())));
        }
        block.push(create_goto(&callee.entry_label));
        Some(block)
    }
}

impl Signature {
    fn list_local_names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().chain(&self.parameters).map(|local| &*local.name)
    }

    /// Returns the assignment that pushes a frame for this procedure onto `stack`. If
    /// `return_label` is `None`, the new frame replaces the top frame.
    fn create_push(&self, return_label: Option<&str>) -> Assignment {
        let (return_address, stack) = match return_label {
            Some(label) => (format!("\"{label}\""), "stack"),
            None => ("Head(stack).pc".to_owned(), "Tail(stack)"),
        };
        let mut text = format!("<<[procedure |-> \"{}\",\npc |-> {return_address}", self.name);
        text.extend(self.list_local_names().map(|name| format!(",\n{name} |-> {name}")));
        create_assignment("stack", Expression::from_text(&format!("{text}]>>\n\\o {stack}")))
    }
}

/// Returns whether `statement` contains no jump and no nested label.
fn falls_through(statement: &Statement) -> bool {
    !statement.is_jump()
        && !statement.has_descendant(|child| child.is_jump() || child.label.is_some())
}

fn create_assignment(variable: &str, value: Expression) -> Assignment {
    Assignment { variable: variable.to_owned(), subscript: Expression::default(), value }
}

/// Returns the assignment that restores `variable` from the top stack frame.
fn create_restore(variable: &str) -> Assignment {
    create_assignment(variable, Expression::from_text(&format!("Head(stack).{variable}")))
}

fn create_statement(assignment: Assignment) -> Statement {
    Statement::new(StatementKind::Assign(vec![assignment]))
}

fn create_goto(label: &str) -> Statement {
    create_statement(create_assignment("pc", Expression::from_text(&format!("\"{label}\""))))
}
