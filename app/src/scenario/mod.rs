//! Loads the scenario that a route selects, and formats the scenario's verdicts.
//!
//! Each module imports only from lower layers: `file_kind`, `terminal`, `translation` <
//! `loaded_scenario` < `export`, `search_size`, `verdict`, `project`.

mod export;
pub mod file_kind;
mod loaded_scenario;
pub mod project;
pub mod search_size;
mod terminal;
pub mod translation;
pub mod verdict;

pub use self::loaded_scenario::{LoadedScenario, ScenarioSource};
pub use self::search_size::{MAX_AUTOMATIC_STATES, SearchSize};
