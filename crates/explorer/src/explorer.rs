//! The explorer's state: a loaded model, its view, the active trace, and caches of derived data.

use std::rc::Rc;

use checker_core::load::ExtraDefinitions;
use checker_core::model::{Model, State};
use checker_core::provenance::ReadWriteSet;
use checker_core::runtime::Formula;
use explorer_schema::frame::{ConsistencyStatus, Frame};
use explorer_schema::model_files::ModelFiles;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use tla_syntax::config_entries::ConfigEntries;
use tla_syntax::error::{Error, Result};
use tla_syntax::source::Diagnostic;

use crate::active_trace::ActiveTrace;
use crate::explanation::CausalityCache;
use crate::graph::AnnotatedGraph;
use crate::model_host::load_with_extras;
use crate::view::{AutomaticView, CompiledView, ViewOperator, ViewRenderer};

/// A model and its active trace. An `index` parameter is a 0-based state index in that trace.
pub struct Explorer {
    pub(crate) model_files: ModelFiles,
    pub(crate) model: Model,
    pub(crate) renderer: ViewRenderer,
    pub(crate) view_error: Option<Diagnostic>,
    /// The name and formula of each invariant. The formula is `None` if the spec does not define
    /// the invariant.
    pub(crate) invariants: Vec<(String, Option<Formula>)>,
    pub(crate) trace: ActiveTrace,
    /// The frames of a prefix of the active trace.
    pub(crate) frames: Vec<Frame>,
    /// Caches the reads and writes of each step, by the index of its target state.
    pub(crate) read_write_sets: FxHashMap<usize, Rc<ReadWriteSet>>,
    pub(crate) causality: CausalityCache,
    pub(crate) consistency_cache: FxHashMap<State, ConsistencyStatus>,
    pub(crate) state_graph: Option<AnnotatedGraph>,
}

impl Explorer {
    /// Loads `model_files`. If only the view fails to load, falls back to the automatic view, and
    /// reports the error in the `view_error` of each rendered trace.
    pub fn open(model_files: &ModelFiles) -> Result<Explorer, Diagnostic> {
        match Explorer::load_model(model_files, None) {
            Err(error) if model_files.view.is_some() => {
                Explorer::load_model(model_files, Some(error))
            }
            result => result,
        }
    }

    /// Creates an explorer for `model_files`. Ignores `model_files.view` if `view_error` is set.
    pub(crate) fn load_model(
        model_files: &ModelFiles,
        view_error: Option<Diagnostic>,
    ) -> Result<Explorer, Diagnostic> {
        let config_invariants = ConfigEntries::parse(&model_files.config)?.invariants;
        let invariant_names: IndexSet<String> =
            model_files.invariants.iter().cloned().chain(config_invariants).collect();
        let invariant_names = Vec::from_iter(invariant_names);
        let operator_names = ViewOperator::ALL.map(ViewOperator::name);
        let view_file = model_files.view.as_ref().filter(|_| view_error.is_none());
        let extra_definitions = ExtraDefinitions {
            from_spec: &invariant_names,
            from_extra_module: view_file.map(|file| (file, &operator_names[..])),
            ..ExtraDefinitions::default()
        };
        let (mut model, mut formulas) = load_with_extras(model_files, &extra_definitions)?;
        let view = CompiledView::new(formulas.split_off(invariant_names.len()));
        let automatic_view =
            AutomaticView::infer_from_state(&mut model, None, model_files.phone_set.as_deref())
                .map_err(|error| model.compiled_model.source_map.create_diagnostic(&error))?;
        Ok(Explorer {
            model_files: model_files.clone(),
            model,
            renderer: ViewRenderer { view, automatic_view },
            view_error,
            invariants: invariant_names.into_iter().zip(formulas).collect(),
            trace: ActiveTrace::default(),
            frames: Vec::new(),
            read_write_sets: FxHashMap::default(),
            causality: CausalityCache::default(),
            consistency_cache: FxHashMap::default(),
            state_graph: None,
        })
    }

    pub fn model_files(&self) -> &ModelFiles {
        &self.model_files
    }

    pub(crate) fn create_diagnostic(&self, error: &Error) -> Diagnostic {
        self.model.compiled_model.source_map.create_diagnostic(error)
    }

    /// Calls `operation`, and converts its error to a [`Diagnostic`].
    pub(crate) fn with_diagnostic<T>(
        &mut self,
        operation: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T, Diagnostic> {
        operation(self).map_err(|error| self.create_diagnostic(&error))
    }
}
