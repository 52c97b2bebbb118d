//! Iteration over the elements of sets, for quantifiers and set constructors. The order is TLC's:
//! elements ascend, and the first bound name varies fastest.

use tla_syntax::error::{Result, WithSpan};
use tla_syntax::span::Span;

use super::context::{EvalContext, Registers};
use super::expression::CompiledExpression;
use crate::value::{Heap, Value, ValueKind};

/// A set to iterate over.
pub struct IterationDomain {
    pub elements: DomainElements,
    pub span: Span,
}

pub enum DomainElements {
    /// The bounds of `low..high`, which is iterated without constructing the set.
    Interval(CompiledExpression, CompiledExpression),
    Set(CompiledExpression),
}

impl IterationDomain {
    /// Returns whether `predicate` is true for some element of the domain. Stops at the first such
    /// element.
    #[inline(always)]
    pub fn any(
        &self,
        context: &mut EvalContext,
        mut predicate: impl FnMut(&mut EvalContext, Value) -> Result<bool>,
    ) -> Result<bool> {
        let (set, low, element_count) = self.evaluate_elements(context).with_span(self.span)?;
        context.heap.consume_fuel(element_count.max(0) as u64)?;
        for index in 0..element_count {
            let element = match set {
                Value::UNSET => Value::from_int((low + index) as i32),
                set => context.heap.get_items(set)[index as usize],
            };
            if predicate(context, element)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the set (`UNSET` for an interval), the interval's lower bound, and the element
    /// count.
    #[inline]
    fn evaluate_elements(&self, context: &mut EvalContext) -> Result<(Value, i64, i64)> {
        match &self.elements {
            DomainElements::Set(set) => {
                let set = set.evaluate(context)?;
                Ok((context.heap.expect_set(set)?, 0, set.len() as i64))
            }
            DomainElements::Interval(low, high) => {
                let (low, high) = (low.evaluate(context)?, high.evaluate(context)?);
                let low = i64::from(context.heap.expect_int(low)?);
                Ok((Value::UNSET, low, i64::from(context.heap.expect_int(high)?) - low + 1))
            }
        }
    }

    /// Formats the set for an error message. Re-evaluates the set in `context`, and discards the
    /// `Print` output of that evaluation.
    #[cold]
    pub fn format_set(&self, context: &mut EvalContext) -> Result<String> {
        let line_count = context.printed_lines.len();
        let (set, low, element_count) = self.evaluate_elements(context)?;
        context.printed_lines.truncate(line_count);
        Ok(match set {
            Value::UNSET => format!("{low}..{}", low + element_count - 1),
            set => context.heap.format_value_truncated(set),
        })
    }
}

/// The slots of one quantifier bound. `slot` holds the set element. For a tuple pattern such as
/// `<<x, y>>`, the next `component_count` slots hold the tuple's components.
#[derive(Clone, Copy)]
pub struct BoundPattern {
    pub slot: usize,
    pub component_count: usize,
}

impl BoundPattern {
    #[inline(always)]
    pub fn bind_element(self, context: &mut EvalContext, element: Value) -> Result<()> {
        context.slots[self.slot] = element;
        if self.component_count > 0 {
            let components = expect_components(&context.heap, element, self.component_count)?;
            context.slots[self.slot + 1..][..components.len()].copy_from_slice(components);
        }
        Ok(())
    }
}

/// Returns the items of `tuple`, or a type error unless `tuple` is a tuple of `length` items.
pub fn expect_components(heap: &Heap, tuple: Value, length: usize) -> Result<&[Value]> {
    if tuple.kind() != ValueKind::Tuple || tuple.len() != length {
        return Err(heap.create_type_error(&format!("a tuple of {length}"), tuple));
    }
    Ok(heap.get_items(tuple))
}

/// The bound names of a binder, and the registers of its body.
pub struct Bindings {
    pub patterns: Vec<BoundPattern>,
    pub registers: Registers,
}

impl Bindings {
    /// Binds the names to `element`. With several bounds, `element` is a tuple with one item per
    /// bound.
    #[inline(always)]
    pub fn bind_element(&self, context: &mut EvalContext, element: Value) -> Result<()> {
        context.clear_memos(&self.registers.memos);
        if let [pattern] = self.patterns[..] {
            return pattern.bind_element(context, element);
        }
        for (index, pattern) in self.patterns.iter().enumerate() {
            let component = expect_components(&context.heap, element, self.patterns.len())?[index];
            pattern.bind_element(context, component)?;
        }
        Ok(())
    }
}

pub struct QuantifierLoop {
    pub domains: Vec<IterationDomain>,
    pub bindings: Bindings,
}

impl QuantifierLoop {
    /// Returns whether `predicate` is true for some binding. If the result is `true`,
    /// `context.slots` holds the first such binding.
    #[inline(always)]
    pub fn any(
        &self,
        context: &mut EvalContext,
        mut predicate: impl FnMut(&mut EvalContext) -> Result<bool>,
    ) -> Result<bool> {
        match &self.domains[..] {
            [domain] => domain.any(context, |context, element| {
                self.bindings.bind_element(context, element).with_span(domain.span)?;
                predicate(context)
            }),
            domains => self.search_product(domains.len(), context, &mut predicate),
        }
    }

    /// Returns whether `predicate` is true for some binding in the Cartesian product of the first
    /// `domain_count` domains.
    fn search_product(
        &self,
        domain_count: usize,
        context: &mut EvalContext,
        predicate: &mut dyn FnMut(&mut EvalContext) -> Result<bool>,
    ) -> Result<bool> {
        let Some(last_index) = domain_count.checked_sub(1) else {
            context.clear_memos(&self.bindings.registers.memos);
            return predicate(context);
        };
        let domain = &self.domains[last_index];
        domain.any(context, |context, element| {
            self.bindings.patterns[last_index]
                .bind_element(context, element)
                .with_span(domain.span)?;
            self.search_product(last_index, context, predicate)
        })
    }
}
