//! Loads a model from [`ModelFiles`], through an in-memory [`Host`].

use checker_core::Host;
use checker_core::load::{ExtraDefinitions, ExtraFormulas, load_model};
use checker_core::model::Model;
use explorer_schema::model_files::ModelFiles;
use tla_syntax::source::{Diagnostic, SourceFile};

use crate::view::{LIBRARY_MODULE_NAME, LIBRARY_MODULE_TEXT};

/// [`checker_core::MemoryHost`], with the built-in view library as an additional module.
pub struct MemoryHost<'a> {
    pub modules: &'a [SourceFile],
}

impl MemoryHost<'_> {
    fn to_core_host(&self) -> checker_core::MemoryHost<'_> {
        checker_core::MemoryHost { modules: self.modules }
    }
}

impl Host for MemoryHost<'_> {
    fn read_module(&self, module_name: &str) -> Result<SourceFile, String> {
        self.to_core_host().read_module(module_name).or_else(|error| match module_name {
            LIBRARY_MODULE_NAME => Ok(SourceFile {
                name: format!("{LIBRARY_MODULE_NAME}.tla"),
                text: LIBRARY_MODULE_TEXT.into(),
            }),
            _ => Err(error),
        })
    }

    fn find_java_override(&self, module_name: &str, is_built_in: bool) -> Option<String> {
        self.to_core_host().find_java_override(module_name, is_built_in)
    }

    fn get_environment_variable(&self, name: &str) -> Option<String> {
        self.to_core_host().get_environment_variable(name)
    }

    fn get_random_seed(&self) -> u64 {
        self.to_core_host().get_random_seed()
    }
}

/// Loads the model of `files`. Fails if `files.stale_translation` is set, so that no check produces
/// a verdict for an outdated PlusCal translation.
pub fn load_checkable_model(files: &ModelFiles) -> Result<Model, Diagnostic> {
    if let Some(error) = &files.stale_translation {
        return Err(error.clone());
    }
    Ok(load_with_extras(files, &ExtraDefinitions::default())?.0)
}

pub(crate) fn load_with_extras(
    files: &ModelFiles,
    extra_definitions: &ExtraDefinitions,
) -> Result<(Model, ExtraFormulas), Diagnostic> {
    let host = MemoryHost { modules: &files.modules };
    let (mut model, formulas) =
        load_model(&files.spec, &files.config, &host, extra_definitions, &mut Vec::new())?;
    model.added_fairness = files.added_fairness.clone();
    Ok((model, formulas))
}
