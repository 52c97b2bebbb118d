//! Defines `ResolvedSpec`, a spec and its config after name resolution: the input of the compiler
//! and of provenance analysis.

use crate::compile::Behavior;
use crate::resolve::program::{Program, Term};

pub struct ResolvedSpec {
    pub program: Program,
    pub module_name: String,
    pub interned_names: Vec<String>,
    pub behavior: Behavior,
    pub invariants: Vec<(String, Term)>,
    pub properties: Vec<(String, Term)>,
    pub constraints: Vec<(String, Term)>,
    pub action_constraints: Vec<(String, Term)>,
    pub postconditions: Vec<(String, Term)>,
    pub symmetry: Option<Term>,
    pub view: Option<Term>,
    pub alias: Option<Term>,
    pub extra_terms: Vec<Option<Term>>,
    pub checks_deadlock: bool,
}
