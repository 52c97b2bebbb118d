//! The values of the atoms on the nodes and edges of a graph.
//!
//! A value is computed at its first use, through the transition cache, and then stored in two bits.
//! Most edges are on no cycle, so most actions of fairness conditions are never evaluated.

use super::failure::{LivenessError, LivenessResult, MemoryBudget};
use crate::runtime::{Atom, TemporalFormula};
use crate::search::{EdgeGraph, NodeId};
use crate::state_space::{CachedFormula, StateSpace};

const VALUES_PER_BYTE: usize = 4;
const KNOWN_BIT: u8 = 2;

/// The values of one atom, indexed by edge if `is_action` and otherwise by node.
pub struct AtomTable {
    formula: CachedFormula,
    is_action: bool,
    values: Vec<u8>,
}

impl AtomTable {
    pub fn new(atom: &Atom, space: &mut StateSpace) -> AtomTable {
        let formula = match atom.is_action {
            true => space.create_cached_step_formula(atom.formula.clone()),
            false => space.create_cached_formula(atom.formula.clone()),
        };
        AtomTable { formula, is_action: atom.is_action, values: Vec::new() }
    }

    pub fn get_memory_usage(&self) -> usize {
        self.values.capacity()
    }
}

pub struct LabeledGraph<'a> {
    pub graph: EdgeGraph<'a>,
    pub space: &'a mut StateSpace,
    pub atom_tables: &'a mut [AtomTable],
    pub budget: MemoryBudget,
}

impl LabeledGraph<'_> {
    /// Evaluates `predicate`, which has no temporal operator, on the edge with index `edge` from
    /// the node `source`.
    pub fn evaluate_predicate(
        &mut self,
        predicate: &TemporalFormula,
        source: NodeId,
        edge: u32,
    ) -> LivenessResult<bool> {
        match predicate {
            TemporalFormula::Atom(atom) if !self.atom_tables[*atom].is_action => {
                self.evaluate_state_atom(*atom, source)
            }
            TemporalFormula::Atom(atom) => {
                let target = self.graph.get_target(edge);
                Ok(target != source && self.get_value(*atom, edge, source, Some(target))?)
            }
            TemporalFormula::Not(operand) => Ok(!self.evaluate_predicate(operand, source, edge)?),
            _ => {
                let short_circuit_value = matches!(predicate, TemporalFormula::Or(_));
                for operand in predicate.operands() {
                    if self.evaluate_predicate(operand, source, edge)? == short_circuit_value {
                        return Ok(short_circuit_value);
                    }
                }
                Ok(!short_circuit_value)
            }
        }
    }

    #[inline]
    pub fn evaluate_state_atom(&mut self, atom: usize, node: NodeId) -> LivenessResult<bool> {
        self.get_value(atom, node, node, None)
    }

    pub fn contains_action(&self, predicate: &TemporalFormula) -> bool {
        predicate.contains(&|part| matches!(part, TemporalFormula::Atom(atom) if self.atom_tables[*atom].is_action))
    }

    /// Returns the memoized value of `atom`, and evaluates the atom on first use. `index` is the
    /// index of the edge from `source` to `target`, or equals `source` if `target` is `None`.
    #[inline]
    fn get_value(
        &mut self,
        atom: usize,
        index: u32,
        source: NodeId,
        target: Option<NodeId>,
    ) -> LivenessResult<bool> {
        let (byte_index, shift) =
            (index as usize / VALUES_PER_BYTE, index as usize % VALUES_PER_BYTE * 2);
        let Self { graph, space, atom_tables, budget } = self;
        let table = &mut atom_tables[atom];
        match table.values.get(byte_index).map(|byte| byte >> shift) {
            Some(bits) if bits & KNOWN_BIT != 0 => return Ok(bits & 1 != 0),
            Some(_) => {}
            None => {
                let count = if table.is_action { graph.edge_count() } else { graph.node_count() };
                budget.grow_list(&mut table.values, count.div_ceil(VALUES_PER_BYTE), 0)?;
            }
        }
        let target_state = target.map(|target| graph.get_state(target));
        let value = space
            .evaluate_predicate(&table.formula, graph.get_state(source), target_state)
            .map_err(|error| LivenessError { error, node: Some(source) })?;
        table.values[byte_index] |= (KNOWN_BIT | u8::from(value)) << shift;
        Ok(value)
    }
}
