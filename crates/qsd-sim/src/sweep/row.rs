//! The rows of a sweep's table.

use qsd::{Method, Needs};

use super::bound::BoundCheck;
use super::theory::Theory;
use crate::cell::Cell;
use crate::error_rate::{ErrorRate, share_interval};
use crate::trial::Errors;

/// The chance that an interval misses.
const RISK: f64 = 0.05;

/// One method in one cell: what was simulated, beside the theory.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The parameters.
    pub cell: Cell,
    /// The method.
    pub method: Method,
    /// The number of graphs.
    pub trials: usize,
    /// The errors in all of them. Importance sampling counts none.
    pub errors: Option<f64>,
    /// The error rate, with its 95% interval.
    pub error: ErrorRate,
    /// The number of graphs without an error. Importance sampling cannot tell.
    pub exact_recoveries: Option<usize>,
    /// The theory.
    pub theory: Theory,
    /// The plan's bound in this cell and its verdict, if there is one.
    pub bound: Option<BoundCheck>,
}

/// One value of a row.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// A name.
    Text(String),
    /// A count.
    Count(usize),
    /// A number, if it applies.
    Number(Option<f64>),
}

impl Row {
    /// Summarises a method's trials.
    pub fn new(cell: Cell, method: Method, trials: &[Errors]) -> Self {
        let mut error = ErrorRate::of(trials, RISK);
        // With no errors the upper limit counts one for each failing graph, but this method makes them in pairs.
        if error.mean.is_none() && method.properties().needs == Needs::EqualClasses {
            error.high = (2.0 * error.high).min(1.0);
        }
        Self {
            theory: Theory::new(&cell, method),
            cell,
            method,
            trials: trials.len(),
            errors: Some(trials.iter().map(|trial| trial.wrong).sum()),
            error,
            exact_recoveries: Some(trials.iter().filter(|trial| trial.wrong == 0.0).count()),
            bound: None,
        }
    }

    /// Summarises trials of importance sampling.
    pub(super) fn weighted(cell: Cell, method: Method, trials: &[Errors]) -> Self {
        let rates: Vec<f64> = trials.iter().map(|trial| trial.rate()).collect();
        Self {
            theory: Theory::new(&cell, method),
            cell,
            method,
            trials: trials.len(),
            errors: None,
            error: ErrorRate::of_weighted(&rates, RISK),
            exact_recoveries: None,
            bound: None,
        }
    }

    /// Each column's name and value, with results to six digits.
    pub fn entries(&self) -> Vec<(&'static str, Entry)> {
        let Self { cell, error, theory, .. } = self;
        let given = |value: f64| Entry::Number(Some(value));
        let result =
            |value: Option<f64>| Entry::Number(value.and_then(|v| format!("{v:.5e}").parse().ok()));
        let recovered = self.exact_recoveries.map(|count| share_interval(count, self.trials, RISK));
        let rate = |value: f64| Entry::Number(cell.matrix.is_none().then_some(value));
        let optional_text = |text: Option<String>| text.map_or(Entry::Number(None), Entry::Text);
        let mut entries = vec![
            ("regime", Entry::Text(cell.model.regime.name().into())),
            ("n", Entry::Count(cell.model.nodes)),
            ("a", rate(cell.model.a)),
            ("b", rate(cell.model.b)),
            ("delta", given(cell.delta)),
            ("method", Entry::Text(self.method.name().into())),
            ("trials", Entry::Count(self.trials)),
            ("errors", Entry::Number(self.errors)),
            ("error", result(error.mean)),
            ("low", result(Some(error.low))),
            ("high", result(Some(error.high))),
            ("exact", result(theory.exact)),
            ("chernoff", result(theory.chernoff)),
            ("genie", result(theory.genie)),
            ("limit", result(theory.limit)),
            (
                "recovered",
                result(self.exact_recoveries.map(|count| count as f64 / self.trials as f64)),
            ),
            ("recovered_low", result(recovered.map(|(low, _)| low))),
            ("recovered_high", result(recovered.map(|(_, high)| high))),
            ("linear_score_chernoff", result(theory.linear_score_chernoff)),
            ("predicted", result(theory.predicted)),
            ("exponent", result(theory.exponent)),
            ("best_exponent", result(theory.best_exponent)),
            ("shares", Entry::Text(cell.shares_text())),
            ("noise", given(cell.noise)),
            ("power_law", Entry::Number(cell.power_law)),
            ("assignment", Entry::Text(cell.assignment.name().into())),
            ("matrix", optional_text(cell.matrix.as_ref().map(ToString::to_string))),
            ("edge_weights", optional_text(cell.edge_weights.as_ref().map(ToString::to_string))),
            ("limit_informed", result(theory.limit_informed)),
        ];
        if let Some(bound) = self.bound {
            entries.push(("bound", result(Some(bound.value))));
            entries.push(("bound_verdict", Entry::Text(bound.verdict.to_string())));
        }
        entries
    }

    /// The columns that a table in a paper has room for, of those that say what was run.
    pub const PRINTED_SETTINGS: [&str; 12] = [
        "regime",
        "n",
        "a",
        "b",
        "delta",
        "shares",
        "noise",
        "power_law",
        "assignment",
        "matrix",
        "edge_weights",
        "method",
    ];
    /// The same of those that say what was found.
    pub const PRINTED_RESULTS: [&str; 9] = [
        "error",
        "low",
        "high",
        "exact",
        "predicted",
        "chernoff",
        "limit",
        "bound",
        "bound_verdict",
    ];
}
