//! Lists the config's invariants and properties that a state or a step violates.

use checker_core::model::State;

use crate::Explorer;

impl Explorer {
    /// Returns the names of the invariants that `target` violates, followed by the properties that
    /// the step from `source` to `target` violates. If `source` is `None`, `target` is an initial
    /// state.
    pub(crate) fn list_violations(
        &mut self,
        source: Option<&State>,
        target: &State,
    ) -> Vec<String> {
        let mut names = self.model.list_violated_invariants(target);
        names.extend(self.model.list_violated_properties(source.map(Vec::as_slice), target));
        names
    }
}
