//! Defines `Host`, the engine's only interface to files, environment variables and entropy.

use tla_syntax::error::{Error, Result};
use tla_syntax::paths::get_file_name;
use tla_syntax::source::SourceFile;

/// Provides files, environment variables and entropy. The CLI's implementation reads the file
/// system, and [`MemoryHost`] reads a list of files.
pub trait Host {
    /// Returns the file that defines `module_name`, or an error message if the file cannot be read.
    fn read_module(&self, module_name: &str) -> Result<SourceFile, String>;

    /// Returns the location of a Java class that TLC would load to override the definitions of
    /// `module_name`. `is_built_in` is true if the engine provides the module, including TLC's
    /// standard overrides.
    fn find_java_override(&self, module_name: &str, is_built_in: bool) -> Option<String>;

    fn get_environment_variable(&self, name: &str) -> Option<String>;

    /// Returns the random seed to use if the user does not specify a seed.
    fn get_random_seed(&self) -> u64;
}

/// A [`Host`] over a list of files, with no environment variables and a fixed seed, so the same
/// files give the same result on every machine.
#[derive(Clone, Copy, Default)]
pub struct MemoryHost<'a> {
    /// The module files and Java class files. A lookup ignores the directory of each path and
    /// returns the first match.
    pub modules: &'a [SourceFile],
}

impl MemoryHost<'_> {
    fn find_file(&self, file_name: &str) -> Option<&SourceFile> {
        self.modules.iter().find(|file| get_file_name(&file.name) == file_name)
    }
}

impl Host for MemoryHost<'_> {
    fn read_module(&self, module_name: &str) -> Result<SourceFile, String> {
        let file_name = format!("{module_name}.tla");
        let file = self.find_file(&file_name).cloned();
        file.ok_or_else(|| format!("{file_name} is not among the files."))
    }

    fn find_java_override(&self, module_name: &str, _is_built_in: bool) -> Option<String> {
        self.find_file(&format!("{module_name}.class")).map(|file| file.name.clone())
    }

    fn get_environment_variable(&self, _name: &str) -> Option<String> {
        None
    }

    fn get_random_seed(&self) -> u64 {
        0
    }
}

/// Fails if `host` finds a Java override for one of `modules`, because the module's TLA+
/// definitions could give a different verdict. Each item of `modules` is a module name and whether
/// that module is built in.
pub(crate) fn reject_java_overrides<'a>(
    host: &dyn Host,
    modules: impl IntoIterator<Item = (&'a String, &'a bool)>,
) -> Result<()> {
    for (module_name, is_built_in) in modules {
        if let Some(location) = host.find_java_override(module_name, *is_built_in) {
            return Err(Error::limit_error(format!(
                "Diverge cannot run the Java override {location}, which TLC would load for module \
                 {module_name}. Remove it to check the module's TLA+ definitions."
            )));
        }
    }
    Ok(())
}
