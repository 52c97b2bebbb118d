//! Membership tests: predicates that decide `element \in S` without enumerating `S`.
//!
//! In a union or an intersection, an operand that is incomparable with the element is an error only
//! if no other operand decides the result. So the result does not depend on the operands' order.

use MembershipError::Incomparable;
use tla_syntax::error::{Error, Result, WithSpan};
use tla_syntax::span::Span;

use super::context::EvalContext;
use super::expression::CompiledExpression;
use super::loops::{Bindings, QuantifierLoop};
use crate::value::{Heap, MemoId, Value, ValueKind};

pub type MembershipTest = Box<dyn Fn(&mut EvalContext, Value) -> MembershipResult + Send + Sync>;
pub type MembershipResult = Result<bool, MembershipError>;

pub enum MembershipError {
    /// The element cannot be compared with the set's members, so TLA+ leaves the result
    /// unspecified. Another operand of a union or an intersection may still determine the result.
    Incomparable(Error),
    /// The set itself cannot be evaluated.
    Evaluation(Error),
}

impl From<Error> for MembershipError {
    fn from(error: Error) -> Self {
        MembershipError::Evaluation(error)
    }
}

impl From<MembershipError> for Error {
    fn from(error: MembershipError) -> Self {
        let (Incomparable(error) | MembershipError::Evaluation(error)) = error;
        error
    }
}

/// Creates a test that evaluates `set` and searches the result for the element. A type error is
/// reported at `span`.
pub fn create_enumerated_test(set: CompiledExpression, span: Span) -> MembershipTest {
    Box::new(move |context, element| {
        let set = set.evaluate(context)?;
        let set = context.heap.expect_set(set).with_span(span)?;
        Ok(context.heap.find_element_index(set, element).map_err(Incomparable)?.is_some())
    })
}

/// Memoizes `test`, which must be constant, for interned collections. States share most of their
/// subvalues, so a type invariant tests the same elements repeatedly.
pub fn memoize_test(test: MembershipTest) -> MembershipTest {
    let memo_id = MemoId::allocate();
    Box::new(move |context, element| {
        if element.is_atom() || element.is_temporary() {
            return test(context, element);
        }
        if let Some(cached_result) = context.heap.get_memoized(memo_id, element) {
            return Ok(cached_result == Value::TRUE);
        }
        let is_member = test(context, element)?;
        context.heap.insert_memoized(memo_id, element, Value::from_bool(is_member));
        Ok(is_member)
    })
}

/// Creates the membership test for the interval `low..high`.
pub fn create_interval_test(low: CompiledExpression, high: CompiledExpression) -> MembershipTest {
    Box::new(move |context, element| {
        let (low, high) = (low.evaluate(context)?, high.evaluate(context)?);
        let interval = context.heap.expect_int(low)?..=context.heap.expect_int(high)?;
        let may_be_member = !interval.is_empty() && !element.is_untyped_model_value();
        Ok(may_be_member
            && interval.contains(&context.heap.expect_int(element).map_err(Incomparable)?))
    })
}

/// Creates the membership test for `Seq(S)`, where `item_test` tests membership in `S`.
pub fn create_sequence_test(item_test: MembershipTest) -> MembershipTest {
    create_kind_test(ValueKind::Tuple, "a sequence", move |context, sequence| {
        Ok(sequence.kind() == ValueKind::Tuple
            && test_all_items(context, sequence, |context, _, item| item_test(context, item))?)
    })
}

/// Creates the membership test for `SUBSET S`, where `item_test` tests membership in `S`.
pub fn create_power_set_test(item_test: MembershipTest) -> MembershipTest {
    Box::new(move |context, subset| {
        let subset = context.heap.expect_set(subset).map_err(Incomparable)?;
        test_all_items(context, subset, |context, _, item| item_test(context, item))
    })
}

/// Creates the membership test for `KSubset(size, S)`, where `item_test` tests membership in `S`.
pub fn create_k_subset_test(size: CompiledExpression, item_test: MembershipTest) -> MembershipTest {
    Box::new(move |context, subset| {
        let subset = context.heap.expect_set(subset).map_err(Incomparable)?;
        let size = size.evaluate(context)?;
        Ok(subset.len() as i32 == context.heap.expect_int(size)?
            && test_all_items(context, subset, |context, _, item| item_test(context, item))?)
    })
}

/// Creates the membership test for `S1 \X S2 \X ...`, where `factor_tests` has one test for each
/// factor.
pub fn create_product_test(factor_tests: Vec<MembershipTest>) -> MembershipTest {
    create_kind_test(ValueKind::Tuple, "a tuple", move |context, tuple| {
        Ok((tuple.kind(), tuple.len()) == (ValueKind::Tuple, factor_tests.len())
            && test_all_items(context, tuple, |context, index, item| {
                factor_tests[index](context, item)
            })?)
    })
}

/// Creates the membership test for the set of functions on `domain` whose values satisfy
/// `value_test`. `value_test` also receives the key's index.
pub fn create_function_set_test(
    domain: CompiledExpression,
    value_test: impl Fn(&mut EvalContext, usize, Value) -> MembershipResult + Send + Sync + 'static,
) -> MembershipTest {
    create_kind_test(ValueKind::Tuple, "a function or record", move |context, function| {
        let expected_domain = domain.evaluate(context)?;
        let actual_domain = context.heap.get_domain(function)?;
        Ok(context.heap.are_equal(actual_domain, expected_domain).map_err(Incomparable)?
            && test_all_items(context, function, &value_test)?)
    })
}

/// Creates the membership test for the values of `kind` that satisfy `test`. `ValueKind::Tuple`
/// denotes all functions. An untyped model value is not a member, and any other kind is an error
/// that names `description`.
pub fn create_kind_test(
    kind: ValueKind,
    description: &'static str,
    test: impl Fn(&mut EvalContext, Value) -> MembershipResult + Send + Sync + 'static,
) -> MembershipTest {
    Box::new(move |context, element| {
        if element.kind() == kind || (kind == ValueKind::Tuple && element.is_function()) {
            test(context, element)
        } else if element.is_untyped_model_value() {
            Ok(false)
        } else {
            Err(Incomparable(context.heap.create_type_error(description, element)))
        }
    })
}

fn test_all_items(
    context: &mut EvalContext,
    collection: Value,
    test: impl Fn(&mut EvalContext, usize, Value) -> MembershipResult,
) -> MembershipResult {
    for index in 0..collection.len() {
        if !test(context, index, context.heap.get_items(collection)[index])? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Creates the membership test for the union of the sets of `tests` if `short_circuit_value` is
/// `true`, else for the intersection.
pub fn combine_tests(tests: Vec<MembershipTest>, short_circuit_value: bool) -> MembershipTest {
    Box::new(move |context, element| {
        let mut junction = Junction::new(short_circuit_value);
        for test in &tests {
            if junction.add_result(test(context, element))? {
                return Ok(short_circuit_value);
            }
        }
        junction.into_result()
    })
}

/// Creates the membership test for `UNION {S : x \in T}`, where `quantifier` binds `x` and `test`
/// tests membership in `S`.
pub fn create_indexed_union_test(
    quantifier: QuantifierLoop,
    test: MembershipTest,
) -> MembershipTest {
    Box::new(move |context, element| {
        let mut junction = Junction::new(true);
        let is_member =
            quantifier.any(context, |context| junction.add_result(test(context, element)))?;
        if is_member { Ok(true) } else { junction.into_result() }
    })
}

/// Accumulates the operands' results of a union or an intersection.
struct Junction {
    short_circuit_value: bool,
    /// The first `Incomparable` error.
    deferred_error: Option<Error>,
}

impl Junction {
    fn new(short_circuit_value: bool) -> Self {
        Junction { short_circuit_value, deferred_error: None }
    }

    /// Returns whether `result` short-circuits the junction.
    #[inline(always)]
    fn add_result(&mut self, result: MembershipResult) -> Result<bool> {
        match result {
            Ok(is_member) => Ok(is_member == self.short_circuit_value),
            Err(Incomparable(error)) => {
                self.deferred_error.get_or_insert(error);
                Ok(false)
            }
            Err(MembershipError::Evaluation(error)) => Err(error),
        }
    }

    /// Returns the result of the junction, given that no operand evaluated to
    /// `short_circuit_value`.
    #[inline(always)]
    fn into_result(self) -> MembershipResult {
        self.deferred_error.map_or(Ok(!self.short_circuit_value), |error| Err(Incomparable(error)))
    }
}

/// A set that is queried for many elements. An enumerated set is evaluated once for all lookups.
pub enum SetLookup {
    Enumerated(CompiledExpression, Span),
    Symbolic(MembershipTest),
}

impl SetLookup {
    /// Returns the `set` argument for [`Self::contains`], which is `UNSET` for a symbolic set.
    #[inline]
    pub fn evaluate_set(&self, context: &mut EvalContext) -> Result<Value> {
        let SetLookup::Enumerated(set, span) = self else { return Ok(Value::UNSET) };
        let set = set.evaluate(context)?;
        context.heap.expect_set(set).with_span(*span)
    }

    #[inline]
    pub fn contains(&self, context: &mut EvalContext, set: Value, element: Value) -> Result<bool> {
        match self {
            SetLookup::Enumerated(..) => {
                Ok(context.heap.find_element_index(set, element)?.is_some())
            }
            SetLookup::Symbolic(test) => Ok(test(context, element)?),
        }
    }
}

/// The `key` of `[x \in S |-> e][key]`, where the function is applied without being constructed.
pub struct FunctionArgument {
    pub key: CompiledExpression,
    pub domain_test: MembershipTest,
    pub bindings: Bindings,
}

impl FunctionArgument {
    /// Evaluates `self.key`, and binds the function's bound names to the result. Fails if the key
    /// does not satisfy `domain_test`.
    #[inline(always)]
    pub fn bind_key(&self, context: &mut EvalContext) -> Result<()> {
        let key = self.key.evaluate(context)?;
        if !(self.domain_test)(context, key)? {
            return Err(create_domain_error(&context.heap, key));
        }
        self.bindings.bind_element(context, key)
    }
}

#[cold]
pub fn create_domain_error(heap: &Heap, key: Value) -> Error {
    let key = heap.format_value_truncated(key);
    Error::evaluation_error(format!(
        "{key} is not in this function's domain. Guard the application, or extend the domain."
    ))
}
