//! Constant folding. A constant expression is evaluated at compile time if the evaluation stays
//! within the fuel limit, and otherwise at the first use at run time.

use super::analysis::{BuiltinFinder, Dependencies};
use super::compiler::Compiler;
use super::environment::TermClosure;
use crate::resolve::program::{DefinitionBody, DefinitionId};
use crate::runtime::{CompiledExpression, Effects, Registers};

/// The default fuel limit: the maximum total of loop iterations, recursive calls and enumerated
/// elements in one constant evaluation.
const DEFAULT_FUEL: u64 = 1_000_000;
const SPECULATIVE_FUEL: u64 = 1 << 16;

/// The fuel limits for folding one constant expression.
#[derive(Clone, Copy)]
pub struct FoldingBudget {
    fuel: u64,
    /// The fuel limit for folding a module-level definition.
    definition_fuel: u64,
}

impl FoldingBudget {
    /// As in TLC, a module-level constant is evaluated without a fuel limit.
    pub const DEFAULT: Self = Self { fuel: DEFAULT_FUEL, definition_fuel: u64::MAX };
    const SPECULATIVE: Self = Self { fuel: SPECULATIVE_FUEL, definition_fuel: SPECULATIVE_FUEL };
}

impl<'a> Compiler<'a> {
    /// Evaluates the constant `expression`. An error is deferred to run time, where the expression
    /// may be unreachable.
    pub(super) fn fold_constant(
        &mut self,
        expression: CompiledExpression,
        registers: Registers,
    ) -> CompiledExpression {
        let context = &mut self.context;
        let line_count = context.printed_lines.len();
        context.begin_evaluation(&[registers.memos]);
        let (result, is_out_of_fuel) =
            expression.evaluate_with_fuel(context, self.folding_budget.fuel);
        if let Ok(value) = result {
            return CompiledExpression::Constant(context.heap.intern(value));
        }
        context.printed_lines.truncate(line_count);
        if is_out_of_fuel { expression.with_constant_cache() } else { expression }
    }

    /// Runs `compile_code` with `FoldingBudget::SPECULATIVE`, the reduced budget for code that may
    /// never be evaluated.
    pub fn compile_speculatively<T>(&mut self, compile_code: impl FnOnce(&mut Self) -> T) -> T {
        self.with_folding_budget(FoldingBudget::SPECULATIVE, compile_code)
    }

    fn with_folding_budget<T>(
        &mut self,
        budget: FoldingBudget,
        compile_code: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer_budget = std::mem::replace(&mut self.folding_budget, budget);
        let result = compile_code(self);
        self.folding_budget = outer_budget;
        result
    }

    /// Compiles `body`, the body of the parameterless module-level definition `definition_id`. A
    /// constant definition is evaluated once per model, even if the body calls `Print`.
    pub(super) fn compile_global_definition(
        &mut self,
        definition_id: DefinitionId,
        body: &TermClosure<'a>,
    ) -> CompiledExpression {
        // The cached value applies only if `fresh_variables` is empty: an otherwise constant
        // definition may prime a fresh variable whose substitute is a constant.
        if let Some(value) = self.context.constants.get(&definition_id)
            && self.fresh_variables.is_empty()
        {
            return CompiledExpression::Constant(*value);
        }
        let budget =
            FoldingBudget { fuel: self.folding_budget.definition_fuel, ..self.folding_budget };
        self.with_folding_budget(budget, |compiler| {
            let (mut expression, registers, dependencies) =
                compiler.track_dependencies(|compiler| {
                    compiler.compile_parameterless_definition(definition_id, body)
                });
            let pure_dependencies = Dependencies { effects: Effects::NONE, ..dependencies };
            if !dependencies.effects.reads_statistics && pure_dependencies.is_constant(&registers) {
                expression = compiler.fold_constant(expression, registers);
            }
            match expression.as_constant() {
                Some(value) => _ = compiler.context.constants.insert(definition_id, value),
                None => compiler.dependencies.merge(dependencies),
            }
            expression
        })
    }

    /// Evaluates each module-level constant definition that may call `Print` or `PrintT`. TLC
    /// evaluates such a definition before the assumptions, even if the definition is unused.
    pub fn evaluate_printing_constants(&mut self) {
        let mut finder =
            BuiltinFinder::new(self.program, |builtin| builtin.get_effects().writes_output);
        for (index, definition) in self.program.definitions.iter().enumerate() {
            if let DefinitionBody::Term(body) = &definition.body
                && definition.scope.is_none()
                && definition.parameters.is_empty()
                && definition.instance_path.is_empty()
                && finder.is_reachable_from(body)
            {
                let body = self.root_environment.create_closure(body);
                self.track_dependencies(|compiler| {
                    compiler.compile_global_definition(DefinitionId(index), &body)
                });
            }
        }
    }
}
