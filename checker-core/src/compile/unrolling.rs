//! Loop unrolling for quantifiers over constant sets. Each copy of the body is constant-folded.

use super::compiler::Compiler;
use super::environment::{Binding, Environment, TermClosure};
use crate::resolve::program::{BoundTerm, LocalId};
use crate::runtime::{CompiledExpression, expect_components};
use crate::value::{Heap, Value};

/// The maximum number of copies of a term that unrolling nested quantifiers may create.
pub const MAX_UNROLLED_COPIES: usize = 64;

impl<'a> Compiler<'a> {
    /// Calls `compile_copies` with one copy of `body` for each valuation of `bounds`. Returns
    /// `None` if a set in `bounds` is not constant, or if the number of copies exceeds
    /// `unrolling_budget`.
    pub(super) fn unroll_quantifier<T>(
        &mut self,
        bounds: &'a [BoundTerm],
        body: &TermClosure<'a>,
        compile_copies: impl FnOnce(&mut Self, Vec<TermClosure<'a>>) -> T,
    ) -> Option<T> {
        let budget = self.has_code_budget().then_some(self.unrolling_budget)?;
        let environments = self
            .track_dependencies(|compiler| {
                compiler.enumerate_constant_bindings(bounds, &body.environment, budget)
            })
            .0?;
        // A quantifier over an empty set is not unrolled: with no copy of `body`, a quantified
        // fairness condition would have constant level.
        self.unrolling_budget = self.unrolling_budget.checked_div(environments.len())?;
        let result = compile_copies(
            self,
            environments.iter().map(|environment| environment.create_closure(body.term)).collect(),
        );
        self.unrolling_budget = budget;
        Some(result)
    }

    /// Returns one extension of `environment` for each valuation of `bounds`, or `None` if a set is
    /// not constant or the valuation count exceeds `budget`. The first bound name varies fastest.
    pub(super) fn enumerate_constant_bindings(
        &mut self,
        bounds: &'a [BoundTerm],
        environment: &Environment<'a>,
        budget: usize,
    ) -> Option<Vec<Environment<'a>>> {
        let mut valuations = vec![Valuation::new(environment)];
        for bound in bounds {
            let set =
                self.compile_expression(&environment.create_closure(&bound.set)).as_constant()?;
            valuations = extend_valuations(&valuations, bound, set, &self.context.heap, budget)?;
        }
        Some(valuations.into_iter().map(|valuation| valuation.environment).collect())
    }
}

/// An assignment of values to the bound names of a quantifier.
#[derive(Clone)]
pub struct Valuation<'a> {
    pub environment: Environment<'a>,
    pub values: Vec<(LocalId, Value)>,
}

impl<'a> Valuation<'a> {
    pub fn new(environment: &Environment<'a>) -> Self {
        Valuation { environment: environment.clone(), values: Vec::new() }
    }
}

/// Extends each of `valuations` by binding `bound` to each element of `set`. Returns `None` if the
/// product exceeds `max_count`.
pub fn extend_valuations<'a>(
    valuations: &[Valuation<'a>],
    bound: &BoundTerm,
    set: Value,
    heap: &Heap,
    max_count: usize,
) -> Option<Vec<Valuation<'a>>> {
    if heap.expect_set(set).ok()?.len().saturating_mul(valuations.len()) > max_count {
        return None;
    }
    let (locals, mut product) = (bound.locals.iter().copied(), Vec::new());
    for element in heap.get_items(set) {
        let values = match bound.is_tuple {
            true => expect_components(heap, *element, bound.locals.len()).ok()?,
            false => std::slice::from_ref(element),
        };
        let new_bindings = locals.clone().zip(values.iter().copied());
        product.extend(valuations.iter().map(|valuation| Valuation {
            environment: bind_constants(&valuation.environment, locals.clone(), values),
            values: valuation.values.iter().copied().chain(new_bindings.clone()).collect(),
        }));
    }
    Some(product)
}

pub fn bind_constants<'a>(
    environment: &Environment<'a>,
    locals: impl Iterator<Item = LocalId>,
    values: &[Value],
) -> Environment<'a> {
    let bind_constant = |environment: Environment<'a>, (local, value): (_, &Value)| {
        environment.with_binding(local, Binding::Compiled(CompiledExpression::Constant(*value)))
    };
    locals.zip(values).fold(environment.clone(), bind_constant)
}
