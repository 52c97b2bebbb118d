//! Serializes the syntax tree to the input text of the checksum. All whitespace in the format
//! strings affects the checksum.

use super::expression::Expression;
use super::tree::{
    Assignment, Binding, Continuation, Program, Routine, Statement, StatementKind, find_first_label,
};

/// The placeholder for a line break in an expression, after which the text is never indented.
const UNINDENTED_LINE_BREAK: &str = "\r";

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    /// The fairness of a process without a fairness modifier: `unfair`, `wf` or `sf`.
    pub default_fairness: &'a str,
    /// Whether the output includes the column of each `/\` and `\/`. The translator of TLC 1.7
    /// omits the columns.
    pub has_columns: bool,
}

/// Returns `prefix` and `text`, with the later lines of `text` indented by the width of `prefix`.
fn indent_after(prefix: &str, text: &str) -> String {
    format!("{prefix}{}", text.replace('\n', &format!("\n{}", " ".repeat(prefix.len()))))
}

/// Formats a TLA+ record with `head` on the first line, followed by one line for each of `fields`.
fn format_record(head: &str, fields: &[(&str, String)]) -> String {
    let format_field =
        |(name, value): &(&str, String)| indent_after(&format!("{name} |-> "), value);
    format!("[{head}\n{}]", fields.iter().map(format_field).collect::<Vec<_>>().join(",\n"))
}

fn format_tuple(items: impl IntoIterator<Item = String>) -> String {
    indent_after("<<", &Vec::from_iter(items).join(", \n")) + ">>"
}

fn format_string(text: &str) -> String {
    format!("\"{text}\"")
}

fn format_relation(binding: &Binding) -> String {
    format_string(if binding.is_equality { "=" } else { r"\\in" })
}

fn format_summary(Routine { summary, .. }: &Routine) -> String {
    let [minus_labels, plus_labels, callees] =
        [&summary.minus_labels, &summary.plus_labels, &summary.callees]
            .map(|names| Vec::from_iter(names.iter().map(|name| format_string(name))).join(", "));
    format!(
        "minusLabels |-> <<{minus_labels}>>, plusLabels |-><<{plus_labels}>>, \
        proceduresCalled |-><<{callees}>>,"
    )
}

impl Printer<'_> {
    pub fn format_program(self, program: &Program) -> String {
        let name = &program.name;
        let variables = self.format_bindings(&program.variables);
        let definitions = self.format_expression(&program.definitions);
        let format_routines = |routines: &[Routine]| {
            format_tuple(routines.iter().map(|routine| self.format_routine(routine)))
        };
        let procedures = format_routines(&program.procedures);
        let text = match &*program.processes {
            [Routine { process_id: None, body, .. }] => format_record(
                &format!("type     |-> \"uniprocess\", \n name  |-> \"{name}\", "),
                &[
                    (" decls ", variables),
                    (" defs  ", definitions),
                    (" prcds ", procedures),
                    (" body ", self.format_steps(body, "")),
                ],
            ),
            processes => format_record(
                &format!("type    |-> \"multiprocess\", \n name  |-> \"{name}\", "),
                &[
                    (" decls", variables),
                    (" defs ", definitions),
                    (" prcds", procedures),
                    (" procs", format_routines(processes)),
                ],
            ),
        };
        text.replace(UNINDENTED_LINE_BREAK, "\n")
    }

    fn format_routine(self, routine: &Routine) -> String {
        let (name, summary) = (&routine.name, format_summary(routine));
        let (head, mut fields) = match &routine.process_id {
            None => (
                format!("name   |-> \"{name}\", \n{summary}"),
                vec![(" params", self.format_bindings(&routine.parameters))],
            ),
            Some(id) => {
                let fairness = routine.fairness.unwrap_or(self.default_fairness);
                (
                    format!("name   |-> \"{name}\",\n fairness |-> \"{fairness}\", {summary}"),
                    vec![
                        (" eqOrIn", format_relation(id)),
                        (" id    ", self.format_expression(&id.value)),
                    ],
                )
            }
        };
        fields.push((" decls ", self.format_bindings(&routine.variables)));
        fields.push((" body  ", self.format_steps(&routine.body, name)));
        format_record(&head, &fields)
    }

    fn format_bindings(self, bindings: &[Binding]) -> String {
        format_tuple(bindings.iter().map(|binding| {
            let (relation, value) =
                (format_relation(binding), self.format_expression(&binding.value));
            format!("[var |-> \"{}\", eqOrIn |-> {relation}, val |-> {value}]", binding.name)
        }))
    }

    fn format_expression(self, expression: &Expression) -> String {
        let (mut text, mut line) = (String::from("<< "), 0);
        for (index, token) in expression.tokens.iter().enumerate() {
            text += &UNINDENTED_LINE_BREAK.repeat(token.line - line);
            text += if index == 0 { "" } else { ", " };
            line = token.line;
            text += &match &*token.text {
                string if string.starts_with('"') => format!(r#""\"", {string}, "\"""#),
                junction @ (r"/\" | r"\/") if self.has_columns => {
                    format!("\"(col{}) {}\"", token.column, junction.replace('\\', r"\\"))
                }
                other => format_string(&other.replace('\\', r"\\")),
            };
        }
        text + " >>"
    }

    /// Formats `block`, which starts with a label, as one record for each label. `scope` is the
    /// name of the enclosing routine.
    fn format_steps(self, block: &[Statement], scope: &str) -> String {
        format_tuple(block.chunk_by(|_, next| next.label.is_none()).map(|step| {
            let label = step[0].label.as_deref().unwrap_or_default();
            let fields = [(" stmts", self.format_block(step, scope))];
            format_record(&format!("label |-> \"{label}\","), &fields)
        }))
    }

    fn format_block(self, block: &[Statement], scope: &str) -> String {
        format_tuple(block.iter().map(|statement| self.format_statement(statement, scope)))
    }

    /// Splits `block` at the first label, and returns the formatted unlabeled prefix and the
    /// formatted labeled steps.
    fn format_split_block(self, block: &[Statement], scope: &str) -> (String, String) {
        let (prefix, steps) = block.split_at(find_first_label(block));
        (self.format_block(prefix, scope), self.format_steps(steps, scope))
    }

    fn format_assignment(self, Assignment { variable, subscript, value }: &Assignment) -> String {
        let [subscript, value] = [subscript, value].map(|part| self.format_expression(part));
        format!("[lhs |-> [var |-> \"{variable}\", sub |-> {subscript}],\n rhs |-> {value}]")
    }

    fn format_statement(self, Statement { kind, blocks, .. }: &Statement, scope: &str) -> String {
        match kind {
            StatementKind::Assign(assignments) => {
                let items = assignments.iter().map(|item| self.format_assignment(item));
                format_record("type |-> \"assignment\",", &[(" ass ", format_tuple(items))])
            }
            StatementKind::Branch { condition: Some(condition), is_labeled } => {
                self.format_if(condition, blocks, *is_labeled, scope)
            }
            StatementKind::Branch { condition: None, is_labeled } => {
                self.format_either(blocks, *is_labeled, scope)
            }
            StatementKind::While(condition) => {
                let (prefix, steps) = self.format_split_block(&blocks[0], scope);
                let condition = self.format_expression(condition);
                let fields = [(" test   ", condition), (" labDo  ", steps), (" unlabDo", prefix)];
                format_record("type    |-> \"while\", ", &fields)
            }
            StatementKind::With(binding) => format_record(
                "type   |-> \"with\", ",
                &[
                    (" var   ", format_string(&binding.name)),
                    (" eqOrIn", format_relation(binding)),
                    (" exp   ", self.format_expression(&binding.value)),
                    (" do    ", self.format_block(&blocks[0], scope)),
                ],
            ),
            StatementKind::Unary(keyword, operand) => format_record(
                &format!("type |-> \"{keyword}\", "),
                &[(" exp", self.format_expression(operand))],
            ),
            StatementKind::Skip => "[type |-> \"skip\"]".to_owned(),
            StatementKind::Return => format!("[type |-> \"return\", from |-> \"{scope}\"]"),
            StatementKind::Goto(label) => format!("[type |-> \"goto\",  to |-> \"{label}\"]"),
            StatementKind::Call { callee, arguments, continuation } => {
                let (tag, field_name, field_value) = match continuation {
                    Continuation::None => ("call", " returnTo", ""),
                    Continuation::Return => ("callReturn", " from    ", scope),
                    Continuation::Goto(label) => ("callGoto", " after   ", &**label),
                };
                let (arguments_name, trailer) = match continuation {
                    Continuation::None => (" args    ", String::new()),
                    _ => ("args    ", format!("\n{}", " ".repeat("args     |-> ".len()))),
                };
                let arguments = arguments.iter().map(|argument| self.format_expression(argument));
                let fields = [
                    (field_name, format_string(field_value)),
                    (" to      ", format_string(callee)),
                    (arguments_name, format_tuple(arguments)),
                ];
                format_record(&format!("type     |-> \"{tag}\","), &fields) + &trailer
            }
        }
    }

    fn format_if(
        self,
        condition: &Expression,
        branches: &[Vec<Statement>],
        is_labeled: bool,
        scope: &str,
    ) -> String {
        let condition = self.format_expression(condition);
        let [(then_prefix, then_steps), (else_prefix, else_steps)] =
            [0, 1].map(|index| self.format_split_block(&branches[index], scope));
        if !is_labeled {
            let fields = [(" test   ", condition), (" then", then_prefix), (" else", else_prefix)];
            return format_record("type    |-> \"if\", ", &fields);
        }
        let fields = [
            (" test     ", condition),
            (" unlabThen", then_prefix),
            (" labThen  ", then_steps),
            (" unlabElse", else_prefix),
            (" labElse  ", else_steps),
        ];
        format_record("type      |-> \"labelIf\",", &fields) + "\n"
    }

    fn format_either(self, branches: &[Vec<Statement>], is_labeled: bool, scope: &str) -> String {
        let branches = branches.iter().map(|branch| self.format_split_block(branch, scope));
        if !is_labeled {
            let items = Vec::from_iter(branches.map(|(prefix, _)| prefix)).join(", \n");
            let fields = [(" ors ", indent_after("<< ", &items) + " >>")];
            return format_record("type |-> \"either\", ", &fields);
        }
        let clauses = branches.map(|(prefix, steps)| {
            let prefix = indent_after("[unlabOr |-> ", &prefix);
            format!("{prefix},\n{}]\n", indent_after(" labOr   |-> ", &steps))
        });
        format_record("type    |-> \"labelEither\",", &[(" clauses", format_tuple(clauses))]) + "\n"
    }
}
