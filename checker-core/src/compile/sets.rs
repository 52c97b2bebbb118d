//! Compiles `\in`, `\subseteq`, `\cap` and `\`. Each operator enumerates at most one operand, and
//! only tests membership in the other operand.

use tla_syntax::span::Span;

use super::analysis::SizeClass;
use super::compiler::Compiler;
use super::environment::TermClosure;
use crate::resolve::standard::Builtin;
use crate::runtime::CompiledExpression;
use crate::runtime::membership::SetLookup;
use crate::value::Value;

impl<'a> Compiler<'a> {
    fn compile_set_lookup(&mut self, set: &TermClosure<'a>) -> SetLookup {
        match self.is_symbolic_set(set) {
            true => SetLookup::Symbolic(self.compile_membership_test(set)),
            false => SetLookup::Enumerated(self.compile_expression(set), set.term.span),
        }
    }

    /// Compiles `element \in set` if `expected` is `true`, else `element \notin set`.
    pub(super) fn compile_membership(
        &mut self,
        element: &TermClosure<'a>,
        set: &TermClosure<'a>,
        expected: bool,
        span: Span,
    ) -> CompiledExpression {
        let (element, test) = (self.compile_expression(element), self.compile_membership_test(set));
        CompiledExpression::new(span, move |context| {
            let element = element.evaluate(context)?;
            Ok(Value::from_bool(test(context, element)? == expected))
        })
    }

    pub(super) fn compile_subset_test(
        &mut self,
        subset: &TermClosure<'a>,
        superset: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        if let Some(expression) = self.compile_symbolic_subset(subset, superset, span) {
            return expression;
        }
        let (subset, lookup) = (self.compile_domain(subset), self.compile_set_lookup(superset));
        CompiledExpression::new(span, move |context| {
            let superset = lookup.evaluate_set(context)?;
            let has_non_member = subset.any(context, |context, element| {
                Ok(!lookup.contains(context, superset, element)?)
            })?;
            Ok(Value::from_bool(!has_non_member))
        })
    }

    /// Compiles `subset \subseteq superset` for the forms in which neither side is enumerated.
    fn compile_symbolic_subset(
        &mut self,
        subset: &TermClosure<'a>,
        superset: &TermClosure<'a>,
        span: Span,
    ) -> Option<CompiledExpression> {
        let (subset, superset) =
            (self.reduce_to_set_form(subset), self.reduce_to_set_form(superset));
        match (self.program.match_builtin(subset.term)?, self.program.match_builtin(superset.term)?)
        {
            ((Builtin::PowerSet, [left]), (Builtin::PowerSet, [right])) => Some(
                self.compile_subset_test(&subset.with_term(left), &superset.with_term(right), span),
            ),
            ((Builtin::Range, endpoints), (Builtin::Range | Builtin::Nat | Builtin::Int, _)) => {
                let ([low, high], test) = (
                    self.compile_operands(endpoints, &subset.environment),
                    self.compile_membership_test(&superset),
                );
                Some(CompiledExpression::new(span, move |context| {
                    let (low, high) = (low.evaluate(context)?, high.evaluate(context)?);
                    let is_empty = context.heap.expect_int(low)? > context.heap.expect_int(high)?;
                    Ok(Value::from_bool(is_empty || (test(context, low)? && test(context, high)?)))
                }))
            }
            _ => None,
        }
    }

    /// Compiles `left \cap right`. The expression enumerates the operand with the smaller
    /// [`SizeClass`], and tests membership in the other operand.
    pub(super) fn compile_intersection(
        &mut self,
        left: &TermClosure<'a>,
        right: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        let [left_size, right_size]: [SizeClass; 2] =
            [left, right].map(|set| self.get_size_class(set));
        let (enumerated_set, tested_set) =
            if right_size < left_size { (right, left) } else { (left, right) };
        self.compile_set_filter(enumerated_set, tested_set, true, span)
    }

    /// Compiles the set of the elements of `enumerated_set` whose membership in `tested_set` is
    /// `expected`.
    pub(super) fn compile_set_filter(
        &mut self,
        enumerated_set: &TermClosure<'a>,
        tested_set: &TermClosure<'a>,
        expected: bool,
        span: Span,
    ) -> CompiledExpression {
        let (enumerated_set, lookup) =
            (self.compile_domain(enumerated_set), self.compile_set_lookup(tested_set));
        CompiledExpression::new(span, move |context| {
            let tested_set = lookup.evaluate_set(context)?;
            let mark = context.heap.begin_collection();
            enumerated_set.any(context, |context, element| {
                if lookup.contains(context, tested_set, element)? == expected {
                    context.heap.push_within_limit(mark, element)?;
                }
                Ok(false)
            })?;
            context.heap.end_sorted_set(mark)
        })
    }
}
