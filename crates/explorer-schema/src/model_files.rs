//! The input files of one check, and the options for rendering its traces.

use serde::{Deserialize, Serialize};
use tla_syntax::source::{Diagnostic, SourceFile};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelFiles {
    pub spec: SourceFile,
    pub config: SourceFile,
    /// The view module. `None` selects the automatic view.
    pub view: Option<SourceFile>,
    /// The set, in TLA+ syntax, for whose elements the automatic view renders one phone each.
    pub phone_set: Option<String>,
    /// The modules that the spec or the view imports, and the Java override files, whose `text` is
    /// unused.
    pub modules: Vec<SourceFile>,
    /// The invariants to evaluate in each state, in addition to those of the config.
    pub invariants: Vec<String>,
    /// The error for a PlusCal translation that is older than its algorithm. Traces still render,
    /// but `load_checkable_model` returns this error, so no check produces a verdict.
    #[serde(default)]
    pub stale_translation: Option<Diagnostic>,
    /// Fairness conditions to assume in addition to the spec's, such as `SF(Send(a))`.
    pub added_fairness: Vec<String>,
}

impl ModelFiles {
    pub fn new(spec: SourceFile, config: SourceFile) -> ModelFiles {
        let (view, phone_set, modules, invariants, stale_translation, added_fairness) =
            Default::default();
        ModelFiles {
            spec,
            config,
            view,
            phone_set,
            modules,
            invariants,
            stale_translation,
            added_fairness,
        }
    }

    pub fn list_files(&self) -> impl Iterator<Item = &SourceFile> {
        [&self.spec, &self.config].into_iter().chain(&self.view).chain(&self.modules)
    }
}
