//! A user's bound on the error rate, and its verdict in each cell.

use std::fmt;
use std::str::FromStr;

use qsd_theory::{Finite, Parameters, Score};

use super::expression::Expression;
use crate::cell::Cell;
use crate::error_rate::ErrorRate;

type Variable = (&'static str, fn(&Cell) -> Option<f64>);

/// Each variable's name, and its value in a cell where it is defined. The theory's constants have the names that
/// `qsd theory` gives them.
const VARIABLES: [Variable; 23] = [
    ("n", |cell| Some(cell.model.nodes as f64)),
    ("a", |cell| cell.matrix.is_none().then_some(cell.model.a)),
    ("b", |cell| cell.matrix.is_none().then_some(cell.model.b)),
    ("delta", |cell| Some(cell.delta)),
    ("δ", |cell| Some(cell.delta)),
    ("noise", |cell| Some(cell.noise)),
    ("p", |cell| cell.matrix.is_none().then(|| cell.model.probabilities().0)),
    ("q", |cell| cell.matrix.is_none().then(|| cell.model.probabilities().1)),
    ("I", |cell| Some(cell.classes().ok()?.hardest_pair().exponent)),
    ("J", |cell| Some(2.0 * get_finite(cell)?.minimax_exponent() / cell.model.nodes as f64)),
    ("exponent_vote", |cell| Some(get_parameters(cell)?.exponent(Score::Vote))),
    ("exponent_qsd", |cell| Some(get_parameters(cell)?.exponent(Score::Qsd))),
    ("exponent_mixed", |cell| Some(get_parameters(cell)?.exponent(Score::Mixed))),
    ("exponent_balanced", |cell| Some(get_parameters(cell)?.exact_balance_exponent())),
    ("rho", |cell| Some(get_parameters(cell)?.mean_field().rho)),
    ("gamma", |cell| Some(get_parameters(cell)?.mean_field().gamma)),
    ("lambda1", |cell| Some(get_parameters(cell)?.mean_field().lambda1)),
    ("lambda2", |cell| Some(get_parameters(cell)?.mean_field().lambda2)),
    ("eigengap", |cell| Some(get_parameters(cell)?.mean_field().eigengap)),
    ("kappa", |cell| Some(get_finite(cell)?.kappa())),
    ("mean_degree", |cell| Some(get_finite(cell)?.mean_degree())),
    ("mixed_constant", |cell| Some(get_parameters(cell)?.mixed_constant())),
    ("snr", |cell| Some(get_parameters(cell)?.snr())),
];

fn get_parameters(cell: &Cell) -> Option<Parameters> {
    cell.classes().ok()?.as_two_equal().filter(|_| cell.edge_weights.is_none())
}

fn get_finite(cell: &Cell) -> Option<Finite> {
    get_parameters(cell).and(cell.theory().ok()).map(|(_, finite)| finite)
}

/// An upper bound on the error rate, such as `n^(1-2*I)`. After `>=` it is a lower bound.
///
/// ```
/// use qsd_sim::sweep::{Plan, Verdict};
///
/// let plan = Plan { bound: Some(">= n^-I".parse()?), trials: 10, ..Plan::default() };
/// assert_eq!(plan.check()?.run()?[0].bound.unwrap().verdict, Verdict::Holds);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bound {
    text: String,
    is_lower: bool,
    expression: Expression,
}

/// What the 95% interval of an error rate says of a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// The whole interval satisfies the bound.
    Holds,
    /// The whole interval violates it.
    Fails,
    /// The bound lies inside the interval.
    Inconclusive,
}

/// A bound held against one error rate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoundCheck {
    /// The bound's value in the cell.
    pub value: f64,
    /// Whether the error rate satisfies it.
    pub verdict: Verdict,
}

impl Bound {
    /// The value in `cell`. It fails if a variable is not defined there, or the value is not finite.
    pub(super) fn evaluate(&self, cell: &Cell) -> Result<f64, String> {
        let get_variable = |index: usize| {
            let (name, compute) = VARIABLES[index];
            compute(cell).ok_or_else(|| {
                format!(
                    "the bound's variable {name} is not defined at {cell}. A matrix has no a, b, p or q, and the \
                     theory's constants but I need two equal classes, a > b > 0 and no edge weights"
                )
            })
        };
        let value = self.expression.evaluate(&get_variable)?;
        if value.is_finite() {
            Ok(value)
        } else {
            Err(format!("the bound {self} is {value} at {cell}: expected a finite number"))
        }
    }

    pub(super) fn check(&self, cell: &Cell, error: &ErrorRate) -> Result<BoundCheck, String> {
        let value = self.evaluate(cell)?;
        let is_satisfied = |rate: f64| if self.is_lower { rate >= value } else { rate <= value };
        let verdict = match [error.low, error.high].map(is_satisfied) {
            [true, true] => Verdict::Holds,
            [false, false] => Verdict::Fails,
            _ => Verdict::Inconclusive,
        };
        Ok(BoundCheck { value, verdict })
    }
}

impl FromStr for Bound {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let relation = [">=", ">", "≥", "<=", "<", "≤"]
            .into_iter()
            .find(|relation| text.starts_with(relation));
        let relation = relation.unwrap_or_default();
        let expression =
            Expression::parse(text, relation.chars().count(), &VARIABLES.map(|(name, _)| name))?;
        Ok(Self { text: text.into(), is_lower: relation.starts_with(['>', '≥']), expression })
    }
}

impl PartialEq for Bound {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
