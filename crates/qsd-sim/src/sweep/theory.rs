//! What the theory says of one method in one cell.

use qsd::Method;
use qsd_graph::Regime;
use qsd_theory::{EdgeWeights, Parameters, Score, Weights};

use crate::assignment::Assignment;
use crate::cell::Cell;
use crate::linear_score::select_linear_score;

/// What the theory says of one method in one cell. What does not apply is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Theory {
    /// The exact error of the method's linear score: exact for the vote and the genie, and a
    /// first-order prediction for the others.
    pub exact: Option<f64>,
    /// A bound on the method's error. Only a method that is its linear score has one.
    pub chernoff: Option<f64>,
    /// For the others, the bound on the linear score. The method's own error may exceed it.
    pub linear_score_chernoff: Option<f64>,
    /// For `mixed` and `kappa`, our heuristic prediction of the real error. For `teleport` at bounded degree,
    /// that of the cavity equations.
    pub predicted: Option<f64>,
    /// The genie's exact error.
    pub genie: Option<f64>,
    /// At bounded degree, belief propagation's error on the giant component as n grows.
    pub limit: Option<f64>,
    /// The same from a start that knows the far end of each node's tree. No estimator errs less as n grows. It is
    /// below `limit` in the hard phase.
    pub limit_informed: Option<f64>,
    /// I, where the method's error is n^(−I + o(1)).
    pub exponent: Option<f64>,
    /// The genie's exponent: the least Chernoff–Hellinger divergence of two classes. No method's is larger when
    /// classes are drawn independently.
    pub best_exponent: Option<f64>,
}

impl Theory {
    /// Everything but the limits, which do not depend on the method.
    pub(super) fn new(cell: &Cell, method: Method) -> Self {
        match cell.model.regime {
            _ if cell.power_law.is_some() => Self::default(),
            Regime::Connected => Self::compute_connected(cell, method),
            Regime::Bounded => {
                let classes =
                    cell.classes().ok().filter(|_| method == Method::Teleport && cell.noise == 0.0);
                let prediction = classes.and_then(|classes| classes.predict_teleport());
                // The equations are sampled, and cannot tell a tiny error from none.
                let predicted = prediction
                    .map(|prediction| 1.0 - prediction.accuracy)
                    .filter(|&error| error > 0.0);
                Self { predicted, ..Self::default() }
            }
        }
    }

    /// These formulas describe all nodes, so not the giant component at bounded degree.
    fn compute_connected(cell: &Cell, method: Method) -> Self {
        let best_exponent = cell.classes().ok().map(|classes| classes.hardest_pair().exponent);
        let general = Self {
            exponent: best_exponent.filter(|_| method == Method::Genie),
            best_exponent,
            ..Self::default()
        };
        let Some((model, finite)) = cell.theory().ok().filter(|_| cell.has_two_equal_classes())
        else {
            return general;
        };
        let is_linear = method.properties().is_local;
        let has_true_labels = cell.noise == 0.0 || method == Method::Genie;
        let applies = has_true_labels && (is_linear || model.is_connected());
        let score = select_linear_score(method).filter(|_| applies);
        if let Some(weights) = cell.edge_weights {
            let exponent =
                general.exponent.or_else(|| compute_weighted_exponent(&model, &weights, score?));
            return Self { exponent, ..general };
        }
        let exponent = score.map(|score| model.exponent(score));
        // The formulas at finite n count exactly n/2 nodes in each class.
        if cell.assignment == Assignment::Independent {
            return Self { exponent, ..general };
        }
        let weights = score.map(|score| model.weights(score));
        let bound = weights.map(|weights| finite.ln_chernoff_bound(weights).exp());
        Self {
            exact: weights.and_then(|weights| finite.error(weights).ok()),
            chernoff: bound.filter(|_| is_linear),
            linear_score_chernoff: bound.filter(|_| !is_linear),
            predicted: (score == Some(Score::Mixed) && !is_linear)
                .then(|| finite.mixed_error())
                .flatten(),
            genie: finite.error(Weights::GENIE).ok(),
            exponent:
                exponent
                    .or((applies && method == Method::Balanced)
                        .then(|| model.exact_balance_exponent())),
            ..general
        }
    }

    /// `limit` and `limit_informed`.
    pub(super) fn compute_limit(cell: &Cell) -> Option<(f64, f64)> {
        if cell.model.regime != Regime::Bounded || cell.noise > 0.0 || cell.power_law.is_some() {
            return None;
        }
        let accuracy = cell.classes().ok()?.compute_bounded_limit()?.giant?;
        Some(((1.0 - accuracy.value).max(0.0), (1.0 - accuracy.value - accuracy.slack).max(0.0)))
    }
}

/// The exponent of `score` under edge weights. The eigenvectors follow the expected weights, and `qsd` has no
/// linear score unless those favour edges inside a class.
fn compute_weighted_exponent(
    model: &Parameters,
    weights: &EdgeWeights,
    score: Score,
) -> Option<f64> {
    let mean_model = weights.compute_mean_model(model).ok()?;
    Some(weights.compute_exponent(model, mean_model.weights(score)))
}
