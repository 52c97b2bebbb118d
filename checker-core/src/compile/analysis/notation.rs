//! Infers the output notation of a value. TLC prints an interval as `1..3`, but the heap has one
//! representation for all equal sets, so the notation is inferred from the operand's term.

use tla_syntax::ast::{Binder, BuiltinSyntax};

use crate::compile::compiler::Compiler;
use crate::compile::environment::{Environment, TermClosure};
use crate::resolve::program::{Term, TermKind};
use crate::resolve::standard::Builtin;
use crate::value::Notation;

/// The maximum number of terms traversed to infer the notation of one operand.
const MAX_VISITED_TERMS: u32 = 500;

impl<'a> Compiler<'a> {
    pub(in crate::compile) fn get_notation(&mut self, closure: &TermClosure<'a>) -> Notation {
        self.infer_notation(closure, &mut { MAX_VISITED_TERMS })
    }

    fn infer_notation(&mut self, closure: &TermClosure<'a>, budget: &mut u32) -> Notation {
        let Some(remaining_budget) = budget.checked_sub(1) else { return Notation::Plain };
        *budget = remaining_budget;
        let TermClosure { term, environment } = self.reduce_to_set_form(closure);
        let mut infer_notations = |compiler: &mut Self, operands: Vec<&'a Term>| -> Vec<Notation> {
            operands
                .into_iter()
                .map(|operand| {
                    compiler.infer_notation(&environment.create_closure(operand), budget)
                })
                .collect()
        };
        match (&term.kind, self.program.match_builtin(term)) {
            (_, Some((Builtin::Range | Builtin::Domain, _))) => Notation::Interval,
            (_, Some((Builtin::MapsTo, [_, value]))) => {
                Notation::Items(infer_notations(self, vec![value]))
            }
            (TermKind::BuiltinSyntax(BuiltinSyntax::Tuple, items), _) => {
                Notation::Items(infer_notations(self, items.iter().collect()))
            }
            (TermKind::BuiltinSyntax(BuiltinSyntax::Record, operands), _) => {
                match self.sort_record_fields(operands) {
                    Ok((_, fields)) => Notation::Items(infer_notations(self, fields)),
                    Err(_) => Notation::Plain,
                }
            }
            (TermKind::BuiltinSyntax(BuiltinSyntax::Set, items), _) => Notation::Each(Box::new(
                find_common_notation(infer_notations(self, items.iter().collect())),
            )),
            (TermKind::BuiltinSyntax(BuiltinSyntax::Case, operands), _) => find_common_notation(
                infer_notations(self, operands.chunks(2).filter_map(<[_]>::last).collect()),
            ),
            (TermKind::BuiltinSyntax(BuiltinSyntax::Apply, operands), _) => {
                match infer_notations(self, vec![&operands[0]]).remove(0) {
                    Notation::Each(item) => *item,
                    Notation::Items(items) => {
                        match self
                            .reduce_to_head_form(&environment.create_closure(&operands[1]))
                            .term
                            .kind
                        {
                            TermKind::Int(index @ 1..) => {
                                items.into_iter().nth(index as usize - 1).unwrap_or_default()
                            }
                            _ => find_common_notation(items),
                        }
                    }
                    _ => Notation::Plain,
                }
            }
            (TermKind::Binder(Binder::Function | Binder::SetMap, bounds, body), _) => {
                let infer_body = |compiler: &mut Self, environment: &Environment<'a>| {
                    compiler.infer_notation(&environment.create_closure(body), budget)
                };
                Notation::Each(Box::new(self.with_bounds(bounds, &environment, infer_body).1))
            }
            _ => Notation::Plain,
        }
    }
}

fn find_common_notation(mut notations: Vec<Notation>) -> Notation {
    notations.dedup();
    notations.pop().filter(|_| notations.is_empty()).unwrap_or_default()
}
