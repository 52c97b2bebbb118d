//! The results of a liveness check other than the verdict, and the warnings derived from those
//! results.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LivenessReport {
    /// Every property that the counterexample violates, in the config's order.
    pub violated_properties: Vec<String>,
    /// The properties that hold only vacuously.
    pub vacuous_properties: Vec<(String, Vacuity)>,
    /// The number of states searched with SYMMETRY and VIEW disabled. `None` if the config sets
    /// neither.
    pub unreduced_state_count: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Vacuity {
    /// No behavior in the state graph satisfies the fairness conditions.
    NoFairBehavior,
    /// A constraint excludes the next step of a behavior that has not yet satisfied the property.
    CutOffByConstraint,
}

impl LivenessReport {
    /// Returns one sentence for each property that holds vacuously.
    pub fn describe_vacuity(&self) -> impl Iterator<Item = String> {
        self.vacuous_properties.iter().map(|(name, vacuity)| {
            let reason = match vacuity {
                Vacuity::NoFairBehavior => "no run satisfies the fairness conditions",
                Vacuity::CutOffByConstraint => {
                    "a constraint cuts off runs in which it could still fail"
                }
            };
            format!("{name} holds vacuously: {reason}.")
        })
    }

    pub fn describe_reduction(&self) -> Option<String> {
        let state_count = self.unreduced_state_count?;
        Some(format!(
            "Liveness was checked without SYMMETRY or VIEW, which are unsound for it, on {state_count} states."
        ))
    }
}
