//! Checks the Cargo manifests and source files against the import rules of `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each entry is (crate name, directory, space-separated allowed workspace dependencies).
const CRATES: &[(&str, &str, &str)] = &[
    ("tla-syntax", "crates/tla-syntax", ""),
    ("trace-format", "crates/trace-format", "tla-syntax"),
    ("checker-core", "checker-core", "tla-syntax trace-format"),
    ("explorer-schema", "crates/explorer-schema", "tla-syntax trace-format"),
    ("explorer", "crates/explorer", "tla-syntax trace-format checker-core explorer-schema"),
    ("diverge", "cli", "tla-syntax trace-format checker-core explorer-schema explorer"),
    ("worker", "app/worker", "tla-syntax trace-format checker-core explorer-schema explorer"),
    ("fast-worker", "app/fast-worker", "worker"),
    ("app", "app", "tla-syntax trace-format explorer-schema"),
];

/// The name that denotes `lib.rs` or `main.rs` in a module order.
const ROOT_MODULE: &str = "root";

/// The segments of a path from the crate root.
type ItemPath = Vec<String>;

#[test]
fn crates_depend_only_on_their_allowed_crates() {
    for (name, directory, allowed_names) in CRATES {
        let manifest = fs::read_to_string(get_path(directory).join("Cargo.toml")).unwrap();
        let dependencies = manifest.split("\n[").filter(|table| table.starts_with("dependencies]"));
        for line in dependencies.flat_map(str::lines) {
            let dependency = line.split(['.', ' ']).next().unwrap();
            let is_workspace_crate = CRATES.iter().any(|(name, ..)| *name == dependency);
            let is_allowed = allowed_names.split(' ').any(|name| name == dependency);
            assert!(is_allowed || !is_workspace_crate, "{name} must not depend on {dependency}");
        }
    }
}

#[test]
fn checker_core_follows_its_module_order() {
    assert_module_order(
        "checker-core/src",
        "search < host value < resolve < runtime < compile < model < load < state_space \
         < liveness provenance < check simulate replay dot < root",
    );
}

#[test]
fn cli_follows_its_module_order() {
    assert_module_order(
        "cli/src",
        "exit_code console file_host output_file tlc_flags < summary < report progress watchdog \
         < commands < root",
    );
}

#[test]
fn app_follows_its_module_order() {
    assert_module_order(
        "app/src",
        "platform components < route < scenario stage < state < widgets < features < shell \
         < root",
    );
}

#[test]
fn no_feature_imports_another_feature() {
    let get_feature = |path: &ItemPath| path.get(1).filter(|_| path[0] == "features").cloned();
    let mut violations = collect_imports("app/src");
    violations.retain(|(module, target)| {
        get_feature(module)
            .zip(get_feature(target))
            .is_some_and(|(importing_module, imported_module)| importing_module != imported_module)
    });
    assert!(violations.is_empty(), "imports between features: {violations:?}");
}

#[test]
fn player_imports_nothing_above_stage() {
    let files = list_source_files(&get_path("app/src/bin/player"));
    let paths = files.iter().flat_map(|file| parse_paths(&fs::read_to_string(file).unwrap()));
    let app_paths: Vec<ItemPath> = paths.filter(|path| path[0] == "app").collect();
    assert!(!app_paths.is_empty());
    for path in app_paths {
        let allowed_modules = ["platform", "components", "route", "scenario", "stage"];
        assert!(allowed_modules.contains(&path[1].as_str()), "the player imports {path:?}");
    }
}

#[test]
fn path_parser_expands_use_trees_and_skips_comments() {
    let source = "use crate::{a::{self, B as C}, d}; // crate::e\nfn f() { super::g::h(x) }";
    let paths = Vec::from_iter(parse_paths(source).iter().map(|path| path.join("::")));
    assert_eq!(paths, ["crate::a::self", "crate::a::B", "crate::d", "super::g::h"]);
}

/// Asserts that the imports in `source_directory` follow `order`, which separates layers with `<`.
/// A module may import from a lower layer, and from the same layer if the imports are acyclic.
fn assert_module_order(source_directory: &str, order: &str) {
    let get_layer = |module: &str| {
        let layer = order.split('<').position(|layer| layer.split(' ').any(|name| name == module));
        layer.unwrap_or_else(|| panic!("add `{module}` to the module order of {source_directory}"))
    };
    let get_top_module = |path: &ItemPath| path.first().cloned().unwrap_or(ROOT_MODULE.to_owned());
    let mut edges = BTreeSet::new();
    let mut violations = Vec::new();
    for (module, target) in collect_imports(source_directory) {
        let (importing_module, imported_module) =
            (get_top_module(&module), get_top_module(&target));
        if get_layer(&importing_module) < get_layer(&imported_module) {
            violations.push(format!("{module:?} imports {target:?} from a higher layer"));
        }
        if importing_module != imported_module {
            edges.insert((importing_module, imported_module));
        }
    }
    assert!(!edges.is_empty() && violations.is_empty(), "{}", violations.join("\n"));
    // Repeatedly remove each edge whose target module has no outgoing edge. Edges remain only if
    // the import graph has a cycle.
    while let Some(edge) = edges.iter().find(|(_, imported_module)| {
        edges.iter().all(|(importing_module, _)| importing_module != imported_module)
    }) {
        edges.remove(&edge.clone());
    }
    assert!(edges.is_empty(), "import cycle in {source_directory}: {edges:?}");
}

/// Returns a (module, referenced path) pair for each crate-internal reference in
/// `source_directory`. A re-export in the crate root resolves to the original path, and any other
/// item of the crate root resolves to the empty path.
fn collect_imports(source_directory: &str) -> BTreeSet<(ItemPath, ItemPath)> {
    let directory = get_path(source_directory);
    let sources: BTreeMap<ItemPath, String> = list_source_files(&directory)
        .iter()
        .map(|file| (get_module_path(&directory, file), fs::read_to_string(file).unwrap()))
        .collect();
    let root_paths = parse_paths(&sources[&ItemPath::new()]);
    let mut imports = BTreeSet::new();
    // A binary under `bin` is a separate crate.
    for (module, source) in
        sources.iter().filter(|(module, _)| !module.starts_with(&["bin".into()]))
    {
        // Skip the inline test module, in which `super` refers to the enclosing file's module.
        let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for path in parse_paths(source) {
            let super_count = path.iter().take_while(|segment| *segment == "super").count();
            let mut target = match super_count {
                0 if path[0] == "crate" => path[1..].to_vec(),
                0 => continue,
                _ => [&module[..module.len().saturating_sub(super_count)], &path[super_count..]]
                    .concat(),
            };
            if !sources.contains_key(&target[..1]) {
                let reexport = root_paths
                    .iter()
                    .find(|path| path[0] == "self" && path.last() == target.first());
                target = reexport.map_or(ItemPath::new(), |path| path[1..].to_vec());
            }
            imports.insert((module.clone(), target));
        }
    }
    imports
}

fn get_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(relative_path)
}

fn list_source_files(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { list_source_files(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

fn get_module_path(source_directory: &Path, file: &Path) -> ItemPath {
    let relative_path = file.strip_prefix(source_directory).unwrap().with_extension("");
    let segments = relative_path.iter().map(|segment| segment.to_str().unwrap().to_owned());
    segments.filter(|segment| !["mod", "lib", "main"].contains(&segment.as_str())).collect()
}

/// Returns each path of two or more segments in `source`, with `use` trees expanded.
fn parse_paths(source: &str) -> Vec<ItemPath> {
    let code: Vec<&str> = source.lines().map(|line| line.split("//").next().unwrap()).collect();
    let code = code.join("\n");
    let mut remaining_text = code.as_str();
    let mut paths = Vec::new();
    while let Some(offset) = remaining_text.find(is_identifier_character) {
        remaining_text = parse_use_tree(&remaining_text[offset..], ItemPath::new(), &mut paths);
    }
    paths.retain(|path| path.len() > 1);
    paths
}

/// Parses the `use` tree at the start of `text`, appends each path with `prefix` to `paths`, and
/// returns the remaining text.
fn parse_use_tree<'a>(text: &'a str, mut prefix: ItemPath, paths: &mut Vec<ItemPath>) -> &'a str {
    let mut remaining_text = text.trim_start();
    if remaining_text.starts_with('{') {
        while !remaining_text.starts_with('}') {
            remaining_text = parse_use_tree(&remaining_text[1..], prefix.clone(), paths);
            remaining_text = &remaining_text[remaining_text.find([',', '}']).unwrap()..];
        }
        return &remaining_text[1..];
    }
    let length = remaining_text.find(|character| !is_identifier_character(character));
    let (segment, remaining_text) = remaining_text.split_at(length.unwrap_or(remaining_text.len()));
    // An empty `segment` before `}` follows a trailing comma. Any other empty `segment` is a glob
    // or a turbofish.
    if segment.is_empty() && remaining_text.starts_with('}') {
        return remaining_text;
    }
    prefix.push(segment.to_owned());
    match remaining_text.strip_prefix("::") {
        Some(subtree) => parse_use_tree(subtree, prefix, paths),
        None => {
            paths.push(prefix);
            remaining_text
        }
    }
}

fn is_identifier_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
