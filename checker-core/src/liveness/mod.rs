//! Liveness checking: the search for a fair behavior that violates a temporal property.
//!
//! The method is Vardi and Wolper's, with fairness as an acceptance condition (Emerson and Lei):
//!
//! 1. `normal_form` converts each negated property and the assumptions to objectives.
//! 2. `product` combines the search's graph with an objective's `automaton`.
//! 3. `fair_components` finds the nearest fair cycle, and `lasso` builds a counterexample.
//! 4. `evaluation` confirms the counterexample independently.
//!
//! The partial graph is also analyzed, at level boundaries that depend only on the model. So the
//! result is the same for any thread count, and a violation in an infinite state space is found.

mod added_fairness;
mod analysis;
mod automaton;
mod evaluation;
pub mod explanation;
mod failure;
mod fair_components;
mod labeled_graph;
mod lasso;
mod normal_form;
mod product;

use std::mem::take;

use tla_syntax::error::{Error, ErrorKind, Result};
use trace_format::{LivenessReport, Vacuity};

use self::analysis::{ObjectiveResult, find_behavior, has_behavior};
pub use self::evaluation::{LassoEvaluator, TruthValues};
use self::failure::{LivenessResult, MemoryBudget};
use self::labeled_graph::{AtomTable, LabeledGraph};
use self::lasso::Lasso;
use self::normal_form::Objectives;
use crate::compile::{Compiler, TemporalCompiler};
use crate::model::Model;
use crate::runtime::TemporalSpec;
use crate::search::{BreadthFirstSearch, StatePath};
use crate::state_space::StateSpace;

/// The state count and the depth, either of which triggers the first analysis of a partial graph.
/// For a smaller model, the counterexample comes from the complete graph, and a safety violation is
/// reported first, as in TLC.
const FIRST_ANALYSIS_SIZE: (usize, u32) = (1 << 17, 1 << 10);
/// The factor by which the graph grows between two analyses. The partial analyses together cost at
/// most 4/3 of the final analysis.
const ANALYSIS_GROWTH_FACTOR: u32 = 4;

type Search = BreadthFirstSearch<StateSpace>;

pub(crate) enum LivenessStatus {
    /// The search must process another batch.
    NeedsStates,
    Analyzing,
    /// An analysis of the partial graph has ended without a violation.
    Inconclusive,
    Holds(LivenessReport),
    Violated {
        name: String,
        report: LivenessReport,
        path: StatePath,
        loop_start: Option<usize>,
    },
    Failed(Error, StatePath),
}

/// The progress of one analysis of the graph.
#[derive(Default)]
struct Analysis {
    /// An index into [`Objectives::violations`].
    next_objective: usize,
    /// The index of the violated property conjunct, and the shortest counterexample found so far.
    counterexample: Option<(usize, Lasso)>,
    /// The indices of the conjuncts for which an objective's result was `ObjectiveResult::CutOff`.
    cut_off_conjuncts: Vec<usize>,
}

pub(crate) struct LivenessCheck {
    spec: TemporalSpec,
    objectives: Objectives,
    atom_tables: Vec<AtomTable>,
    analysis: Option<Analysis>,
    /// The search's `completed_depth` at the previous call to `advance`. The value changes only at
    /// a level boundary.
    previous_depth: u32,
    next_analysis_size: (usize, u32),
}

impl Model {
    /// Compiles the assumptions, including [`Self::added_fairness`], and the liveness properties.
    /// The compiled formulas are valid only in `self.context` and in later clones of that context.
    pub fn compile_temporal_spec(&mut self) -> Result<TemporalSpec> {
        let mut spec = self.compile_declared_formulas()?;
        self.add_fairness_conditions(&mut spec)?;
        Ok(spec)
    }

    fn compile_declared_formulas(&mut self) -> Result<TemporalSpec> {
        let (resolved_spec, layout) =
            (&self.compiled_model.resolved_spec, &self.compiled_model.layout);
        let mut compiler =
            Compiler::new(&resolved_spec.program, layout.clone(), take(&mut self.context));
        let spec = TemporalCompiler::compile_spec(
            &mut compiler,
            &resolved_spec.behavior,
            &resolved_spec.properties,
        );
        self.context = compiler.context;
        Ok(spec?.0)
    }
}

impl LivenessCheck {
    /// Analyzes one objective, if an analysis of the graph of `search` is due.
    pub fn advance(
        &mut self,
        search: &mut Search,
        model: &mut Model,
        is_graph_complete: bool,
    ) -> LivenessStatus {
        let depth = search.statistics.completed_depth;
        let is_new_level = std::mem::replace(&mut self.previous_depth, depth) != depth;
        let (node_count, (due_count, due_depth)) =
            (search.get_graph().node_count(), self.next_analysis_size);
        let is_due =
            is_graph_complete || (is_new_level && (node_count >= due_count || depth >= due_depth));
        let Some(analysis) = self.analysis.take().or_else(|| is_due.then(Analysis::default)) else {
            return LivenessStatus::NeedsStates;
        };
        let result = self.analyze_next_objective(search, model, analysis, is_graph_complete);
        search.external_bytes = self.atom_tables.iter().map(AtomTable::get_memory_usage).sum();
        result.unwrap_or_else(|failure| {
            let path = failure.node.map(|node| search.get_graph().reconstruct_path(node));
            LivenessStatus::Failed(failure.error, path.unwrap_or_default())
        })
    }

    /// Must be called before a [`StateSpace`] is created from `model`.
    pub fn new(model: &mut Model) -> Result<LivenessCheck> {
        let spec = model.compile_temporal_spec()?;
        Ok(LivenessCheck {
            objectives: Objectives::new(&spec)?,
            spec,
            atom_tables: Vec::new(),
            analysis: None,
            previous_depth: 0,
            next_analysis_size: FIRST_ANALYSIS_SIZE,
        })
    }

    fn analyze_next_objective(
        &mut self,
        search: &mut Search,
        model: &mut Model,
        mut analysis: Analysis,
        is_graph_complete: bool,
    ) -> LivenessResult<LivenessStatus> {
        let (budget, depth) =
            (MemoryBudget(search.get_free_bytes()), search.statistics.completed_depth);
        let (graph, space) = search.split_graph_and_system();
        space.prepare_for_predicates();
        if self.atom_tables.is_empty() {
            self.atom_tables =
                self.spec.atoms.iter().map(|atom| AtomTable::new(atom, space)).collect();
        }
        let labels = &mut LabeledGraph { graph, space, atom_tables: &mut self.atom_tables, budget };
        if let Some((conjunct, objective)) = self.objectives.violations.get(analysis.next_objective)
        {
            match find_behavior(labels, objective)? {
                ObjectiveResult::Met(lasso) => {
                    let candidates =
                        analysis.counterexample.into_iter().chain([(*conjunct, lasso)]);
                    analysis.counterexample = candidates.min_by_key(|(_, lasso)| lasso.get_rank());
                }
                ObjectiveResult::CutOff => analysis.cut_off_conjuncts.push(*conjunct),
                ObjectiveResult::Unmet => {}
            }
            analysis.next_objective += 1;
            self.analysis = Some(analysis);
            return Ok(LivenessStatus::Analyzing);
        }
        if let Some((conjunct, Lasso { nodes, loop_start })) = analysis.counterexample {
            let path: StatePath =
                nodes.iter().map(|node| graph.get_state(*node).to_vec()).collect();
            let evaluator = labels.space.with_decoded_path(model, &path, |model, states| {
                LassoEvaluator::new(
                    model,
                    &self.spec,
                    &states,
                    loop_start.unwrap_or(states.len() - 1),
                )
            });
            let report = self.confirm_violation(&evaluator, conjunct)?;
            let name = self.spec.properties[conjunct].property_name.clone();
            return Ok(LivenessStatus::Violated { name, report, path, loop_start });
        }
        if !is_graph_complete {
            let next_count = graph.node_count().saturating_mul(ANALYSIS_GROWTH_FACTOR as usize);
            let next_depth = depth.saturating_mul(ANALYSIS_GROWTH_FACTOR);
            self.next_analysis_size =
                (next_count.max(FIRST_ANALYSIS_SIZE.0), next_depth.max(FIRST_ANALYSIS_SIZE.1));
            return Ok(LivenessStatus::Inconclusive);
        }
        let mut has_fair_behavior = false;
        for objective in &self.objectives.fair_behaviors {
            let free_bytes = labels.budget.0;
            has_fair_behavior = has_fair_behavior || has_behavior(labels, objective)?;
            labels.budget.0 = free_bytes;
        }
        Ok(LivenessStatus::Holds(self.create_vacuity_report(&analysis, has_fair_behavior)))
    }

    /// Returns a report of the properties that the lasso of `evaluator` violates. Returns an error
    /// unless the lasso satisfies the assumptions and violates the property conjunct at index
    /// `conjunct`.
    fn confirm_violation(
        &self,
        evaluator: &LassoEvaluator,
        conjunct: usize,
    ) -> Result<LivenessReport> {
        let TemporalSpec { assumptions, properties, .. } = &self.spec;
        let has_value = |formula, expected| evaluator.evaluate_formula(formula) == Some(expected);
        if !has_value(&properties[conjunct].formula, false)
            || !assumptions.iter().all(|(_, assumption)| has_value(assumption, true))
        {
            let message =
                "A liveness counterexample failed its confirmation. This is a bug in Diverge.";
            return Err(
                Error::new(ErrorKind::Liveness, message).with_span(properties[conjunct].span)
            );
        }
        let violated_conjuncts =
            properties.iter().filter(|property| has_value(&property.formula, false));
        let mut violated_properties =
            Vec::from_iter(violated_conjuncts.map(|property| property.property_name.clone()));
        violated_properties.dedup();
        Ok(LivenessReport { violated_properties, ..LivenessReport::default() })
    }

    fn create_vacuity_report(
        &self,
        analysis: &Analysis,
        has_fair_behavior: bool,
    ) -> LivenessReport {
        let mut vacuous_properties: Vec<(String, Vacuity)> = Vec::new();
        for (index, conjunct) in self.spec.properties.iter().enumerate() {
            let vacuity = match analysis.cut_off_conjuncts.contains(&index) {
                true => Vacuity::CutOffByConstraint,
                false if has_fair_behavior => continue,
                false => Vacuity::NoFairBehavior,
            };
            if vacuous_properties.iter().all(|(name, _)| *name != conjunct.property_name) {
                vacuous_properties.push((conjunct.property_name.clone(), vacuity));
            }
        }
        LivenessReport { vacuous_properties, ..LivenessReport::default() }
    }
}
