//! A naive liveness checker for graphs of four states. Evaluates formulas by the semantics of LTL
//! on every lasso of up to `MAX_LASSO_LENGTH` states.

use std::fmt::{self, Display, Formatter};

pub const STATE_COUNT: usize = 4;
const MAX_LASSO_LENGTH: usize = 7;

/// A set of pairs of states. State `s` has `x = s / 2` and `y = s % 2`.
pub type Relation = Vec<(usize, usize)>;

#[derive(Clone, Copy)]
pub enum Subscript {
    Both,
    X,
    Y,
    /// The variable `z` of the instance `Mapped`, which equals `s % 3` in state `s`. The action's
    /// relation is over the values of `z`.
    Mapped,
}

#[derive(Clone)]
pub struct Action {
    pub relation: Relation,
    pub subscript: Subscript,
}

pub enum Formula {
    /// A state predicate, as a bit mask of the states in which the predicate holds.
    State(u8),
    Enabled(Action),
    /// The formula `[]<><<A>>_v`: infinitely many steps satisfy `<<A>>_v`.
    InfinitelyOften(Action),
    /// The formula `<>[][A]_v`: all but finitely many steps satisfy `[A]_v`.
    AlmostAlways(Action),
    Weak(Action),
    Strong(Action),
    Unary(&'static str, Box<Formula>),
    Binary(&'static str, Box<[Formula; 2]>),
}

pub struct Lasso {
    pub states: Vec<usize>,
    pub loop_start: usize,
}

impl Action {
    fn project_state(&self, state: usize) -> usize {
        if matches!(self.subscript, Subscript::Mapped) { state % 3 } else { state }
    }

    fn changes_subscript(&self, (source, target): (usize, usize)) -> bool {
        match self.subscript {
            Subscript::Both | Subscript::Mapped => source != target,
            Subscript::X => source / 2 != target / 2,
            Subscript::Y => source % 2 != target % 2,
        }
    }

    fn is_enabled(&self, state: usize) -> bool {
        self.relation
            .iter()
            .any(|step| step.0 == self.project_state(state) && self.changes_subscript(*step))
    }

    /// Returns whether the loop of `lasso` has a step that changes the subscript and whose
    /// membership in `self.relation` equals `is_member`.
    fn has_loop_step(&self, lasso: &Lasso, is_member: bool) -> bool {
        let states = &lasso.states[lasso.loop_start..];
        states.iter().zip(states.iter().cycle().skip(1)).any(|(source, target)| {
            let step = (self.project_state(*source), self.project_state(*target));
            self.changes_subscript(step) && self.relation.contains(&step) == is_member
        })
    }
}

impl Formula {
    /// Evaluates the formula on the suffix of `lasso` that starts at `index`.
    pub fn evaluate_suffix(&self, lasso: &Lasso, index: usize) -> bool {
        let mut future_indices = index.min(lasso.loop_start)..lasso.states.len();
        let mut loop_states = lasso.states[lasso.loop_start..].iter();
        match self {
            Self::State(mask) => mask >> lasso.states[index] & 1 != 0,
            Self::Enabled(action) => action.is_enabled(lasso.states[index]),
            Self::InfinitelyOften(action) => action.has_loop_step(lasso, true),
            Self::AlmostAlways(action) => !action.has_loop_step(lasso, false),
            Self::Weak(action) => {
                action.has_loop_step(lasso, true)
                    || loop_states.any(|state| !action.is_enabled(*state))
            }
            Self::Strong(action) => {
                action.has_loop_step(lasso, true)
                    || loop_states.all(|state| !action.is_enabled(*state))
            }
            Self::Unary("~", operand) => !operand.evaluate_suffix(lasso, index),
            Self::Unary("[]", operand) => {
                future_indices.all(|index| operand.evaluate_suffix(lasso, index))
            }
            Self::Unary(_, operand) => {
                future_indices.any(|index| operand.evaluate_suffix(lasso, index))
            }
            Self::Binary("~>", operands) => future_indices.all(|start| {
                !operands[0].evaluate_suffix(lasso, start)
                    || (start.min(lasso.loop_start)..lasso.states.len())
                        .any(|index| operands[1].evaluate_suffix(lasso, index))
            }),
            Self::Binary(operator, operands) => {
                let [left, right] =
                    operands.each_ref().map(|operand| operand.evaluate_suffix(lasso, index));
                match *operator {
                    r"/\" => left && right,
                    r"\/" => left || right,
                    "=>" => !left || right,
                    _ => left == right,
                }
            }
        }
    }
}

/// Returns whether any lasso that extends `states` along `edges` satisfies `is_match`.
pub fn has_lasso(states: &[usize], edges: &Relation, is_match: &dyn Fn(&Lasso) -> bool) -> bool {
    let last_state = states[states.len() - 1];
    let is_loop =
        |start: &usize| start + 1 == states.len() || edges.contains(&(last_state, states[*start]));
    let mut next_states = edges.iter().filter(|edge| edge.0 == last_state && edge.1 != last_state);
    (0..states.len())
        .filter(is_loop)
        .any(|loop_start| is_match(&Lasso { states: states.to_vec(), loop_start }))
        || (states.len() < MAX_LASSO_LENGTH
            && next_states.any(|edge| has_lasso(&[states, &[edge.1]].concat(), edges, is_match)))
}

pub fn format_relation(relation: &Relation) -> String {
    let pairs = relation.iter().map(|(source, target)| format!("<<{source}, {target}>>"));
    format!("{{{}}}", Vec::from_iter(pairs).join(", "))
}

impl Display for Formula {
    fn fmt(&self, output: &mut Formatter) -> fmt::Result {
        let (name, action) = match self {
            Self::State(mask) => {
                let states = (0..STATE_COUNT).filter(|state| mask >> state & 1 != 0);
                return write!(
                    output,
                    r"(State \in {:?})",
                    std::collections::BTreeSet::from_iter(states)
                );
            }
            Self::Unary(operator, operand) => return write!(output, "({operator}{operand})"),
            Self::Binary(operator, operands) => {
                return write!(output, "({} {operator} {})", operands[0], operands[1]);
            }
            Self::Enabled(action) => ("Enabled", action),
            Self::InfinitelyOften(action) => ("InfinitelyOften", action),
            Self::AlmostAlways(action) => ("AlmostAlways", action),
            Self::Weak(action) => ("Weak", action),
            Self::Strong(action) => ("Strong", action),
        };
        let relation = format_relation(&action.relation);
        match action.subscript {
            Subscript::Both => write!(output, "{name}({relation}, <<x, y>>)"),
            Subscript::X => write!(output, "{name}({relation}, x)"),
            Subscript::Y => write!(output, "{name}({relation}, y)"),
            Subscript::Mapped => write!(output, "Mapped!Inner{name}({relation})"),
        }
    }
}
