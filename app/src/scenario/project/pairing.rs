//! Infers the spec of each config and each view from names, declarations and directory distance.

use std::cmp::Reverse;

use explorer_schema::share_link::SharePayload;
use tla_syntax::outline::ConfigOutline;
use tla_syntax::paths::{get_depth, get_directory, get_file_name, get_relative_path, get_stem};
use tla_syntax::source::SourceFile;

use super::toolbox::{get_original_path, get_spec_directory, is_generated_snapshot};
use super::{Module, Project};

/// A config and its spec.
#[derive(Clone, Debug)]
pub struct Pairing<'a> {
    /// The config's path without `.cfg`.
    pub config: String,
    /// The candidate specs, or none if the project has no spec. The user must select among several.
    pub specs: Vec<&'a Module>,
    /// Whether the config is a generated draft, for which no file exists.
    pub is_draft: bool,
}

impl Project {
    /// Returns a pairing for each config, and a draft pairing for each spec without a config. The
    /// default pairing is first.
    pub fn list_pairings(&self, payload: &SharePayload) -> Vec<Pairing<'_>> {
        let specs = self.list_specs();
        let create_pairing = |config: &SourceFile| Pairing {
            config: config.name.strip_suffix(".cfg").unwrap_or(&config.name).to_owned(),
            specs: self.pair_config(config, &specs, payload),
            is_draft: false,
        };
        let mut pairings: Vec<Pairing> = self.configs.iter().map(create_pairing).collect();
        for spec in specs {
            let is_paired = |pairing: &Pairing| matches!(pairing.specs[..], [other] if other.path() == spec.path());
            let original_path = get_original_path(spec.path());
            let is_toolbox_copy =
                original_path.is_some_and(|path| self.find_module(&path).is_some());
            if !is_toolbox_copy && !pairings.iter().any(is_paired) {
                let mut config = spec.get_default_config().to_owned();
                if pairings.iter().any(|pairing| pairing.config == config) {
                    config += "_Draft";
                }
                pairings.push(Pairing { config, specs: vec![spec], is_draft: true });
            }
        }
        pairings.sort_by_key(|pairing| {
            let spec = pairing.specs.first();
            (
                is_generated_snapshot(&pairing.config),
                pairing.get_spec_depth(),
                pairing.is_draft,
                pairing.is_draft && spec.is_some_and(|spec| spec.has_error()),
                pairing.is_draft && spec.is_some_and(|spec| !self.is_root(spec)),
            )
        });
        pairings
    }

    /// Returns the elements of `specs` with the best rank for `config`, or the spec recorded for
    /// `config` in `payload`.
    fn pair_config<'a>(
        &'a self,
        config: &SourceFile,
        specs: &[&'a Module],
        payload: &SharePayload,
    ) -> Vec<&'a Module> {
        if let Some(spec) =
            payload.get_spec_for(&config.name).and_then(|path| self.find_module(path))
        {
            return vec![spec];
        }
        let outline = ConfigOutline::parse(config).unwrap_or_default();
        let get_spec_distance = |spec: &Module| get_distance(&config.name, spec.path());
        let has_matching_name =
            |spec: &Module| config.name.strip_suffix(".cfg") == Some(spec.get_default_config());
        let is_compatible = |spec: &Module| count_mismatches(&outline, spec) == 0;
        let named_spec = specs.iter().copied().find(|spec| has_matching_name(spec));
        if let Some(spec) = named_spec.filter(|spec| is_compatible(spec) || spec.has_error()) {
            return vec![spec];
        }
        // A spec nearer to `config` shadows another spec with the same file name, regardless of
        // `get_rank`.
        let is_shadowed = |spec: &Module| {
            specs.iter().any(|other| {
                get_file_name(other.path()) == get_file_name(spec.path())
                    && get_spec_distance(other) < get_spec_distance(spec)
            })
        };
        let get_rank = |spec: &Module| {
            let stem = get_stem(spec.path());
            (
                is_compatible(spec),
                Reverse(get_spec_distance(spec)),
                get_stem(&config.name).starts_with(stem).then_some(stem.len()),
                !is_generated_snapshot(spec.path()),
                Reverse(count_mismatches(&outline, spec)),
                Reverse(
                    outline.assigned_names.iter().filter(|name| !spec.declares_name(name)).count(),
                ),
            )
        };
        let mut candidates: Vec<&Module> =
            specs.iter().copied().filter(|spec| !is_shadowed(spec)).collect();
        let best_rank = candidates.iter().map(|spec| get_rank(spec)).max();
        candidates.retain(|spec| Some(get_rank(spec)) == best_rank);
        candidates.sort_by_key(|spec| !self.is_root(spec));
        if let Some(spec) = named_spec {
            candidates.retain(|other| is_compatible(other) && get_spec_distance(other) == 0);
            candidates.insert(0, spec);
        }
        if !payload.asks_when_ambiguous {
            candidates.truncate(1);
        }
        candidates
    }

    /// Returns the view module for `spec`. `spec` is `None` for a bundled spec. If several views
    /// match, prefers the view at `preferred_path`.
    pub fn find_view(
        &self,
        spec: Option<&Module>,
        preferred_path: Option<&str>,
    ) -> Option<&Module> {
        let mut views = self.modules.iter().filter(|module| module.is_view());
        let Some(spec) = spec else { return views.next() };
        let specs = self.list_specs();
        let is_compatible =
            |view: &Module, spec: &Module| !view.has_error() && spec.supports_view(&view.outline);
        let has_matching_name = |view: &Module, spec: &Module| {
            get_stem(view.path()).strip_suffix("View") == Some(get_stem(spec.path()))
        };
        // A view that matches no spec is still eligible, so that its error is reported.
        let is_eligible = |view: &&Module| {
            let list_owners = || specs.iter().filter(|other| has_matching_name(view, other));
            let is_for_another_spec = list_owners().any(|other| {
                other.path() != spec.path()
                    && get_file_name(other.path()) != get_file_name(spec.path())
                    && !spec.outline.dependencies.contains(&other.file.name)
            });
            match is_compatible(view, spec) {
                true => !is_for_another_spec || Some(view.path()) == preferred_path,
                false if specs.iter().any(|other| is_compatible(view, other)) => false,
                false => has_matching_name(view, spec) || list_owners().next().is_none(),
            }
        };
        views.filter(is_eligible).min_by_key(|view| {
            (
                Some(view.path()) != preferred_path,
                !has_matching_name(view, spec),
                !is_compatible(view, spec),
                get_distance(spec.path(), view.path()),
                Reverse(view.outline.variables.len()),
            )
        })
    }
}

impl Pairing<'_> {
    /// Returns the directory depth of the first spec. For a Toolbox model, returns the depth of the
    /// original spec.
    pub fn get_spec_depth(&self) -> usize {
        let path = self.specs.first().map_or("", |spec| spec.path());
        get_depth(get_spec_directory(path).unwrap_or(path))
    }
}

/// Counts the names that `config` references and `spec` does not declare, plus the constants of
/// `spec` that `config` does not assign.
pub fn count_mismatches(config: &ConfigOutline, spec: &Module) -> usize {
    let unset_constants =
        spec.outline.constants.iter().filter(|name| !config.assigned_names.contains(name));
    config.referenced_names.iter().filter(|name| !spec.declares_name(name)).count()
        + unset_constants.count()
}

/// Returns the weighted directory distance from `origin` to `target`. A `..` component costs 2 and
/// any other component 3, so `models/A.cfg` is nearer to `A.tla` than to `models/old/A.tla`.
fn get_distance(origin: &str, target: &str) -> usize {
    let relative_path = get_relative_path(origin, target);
    let components = get_directory(&relative_path).split_terminator('/');
    components.map(|component| if component == ".." { 2 } else { 3 }).sum()
}
