//! Lists the declarations of a module. An outline requires no config, so the page can generate a
//! config from the outline.

use checker_core::Host;
use checker_core::resolve::Resolver;
use checker_core::resolve::program::DefinitionBody;
use tla_syntax::error::ErrorKind;
use tla_syntax::outline::ModuleOutline;
use tla_syntax::paths::get_directory;
use tla_syntax::source::{SourceFile, SourceMap};

use crate::model_host::MemoryHost;

/// Returns the outline of `file`. Resolves imports against the entries of `files` that are in the
/// same directory as `file`.
pub fn outline_module(file: &SourceFile, files: &[SourceFile]) -> ModuleOutline {
    let (mut source_map, mut outline) = (SourceMap::default(), ModuleOutline::default());
    let mut last_unread_module = None;
    let is_sibling = |other: &&SourceFile| get_directory(&other.name) == get_directory(&file.name);
    let siblings: Vec<SourceFile> = files.iter().filter(is_sibling).cloned().collect();
    let mut read_module = |name: &str| {
        let result = MemoryHost { modules: &siblings }.read_module(name);
        match &result {
            Ok(dependency) => outline.dependencies.push(dependency.name.clone()),
            Err(_) => last_unread_module = Some(name.to_owned()),
        }
        result
    };
    let mut resolver = Resolver::new(&mut source_map, &mut read_module);
    let result = resolver.resolve_root_module(file);
    let program = resolver.program;
    let symbols = match result {
        Ok((_, symbols)) => symbols,
        Err(error) => {
            // `read_module` also fails for a standard module, so `last_unread_module` is missing
            // only if its name equals the text at the error's span.
            let span = error.span().filter(|_| error.kind() == ErrorKind::Module);
            let error_text = span.map(|span| source_map.get_text(span));
            return ModuleOutline {
                missing_module: last_unread_module.filter(|name| error_text == Some(name.as_str())),
                error: Some(source_map.create_diagnostic(&error)),
                ..outline
            };
        }
    };
    for (index, definition) in program.definitions.iter().enumerate() {
        let Some(visible_id) = symbols.find_definition(&definition.name) else { continue };
        outline.scope_names.push(definition.name.clone());
        if visible_id.0 != index || !definition.parameters.is_empty() {
            continue;
        }
        match definition.body {
            DefinitionBody::Declared => outline.constants.push(definition.name.clone()),
            DefinitionBody::Term(_) => outline.definitions.push(definition.name.clone()),
            _ => {}
        }
    }
    ModuleOutline { variables: program.variables, ..outline }
}
