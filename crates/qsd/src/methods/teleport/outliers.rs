//! The mixed score with its two global factors estimated from the bulk of the graph.
//!
//! A dense pocket or a large unlabelled branch may hold most of a walk at any τ. The eigenvector still separates the
//! classes elsewhere, but the pocket would dominate both Σf_c and 1 − λ_c = Σ votes_c·μ_c/d. So in those sums a node
//! whose eigenvector entry is an outlier for any class counts less.

use qsd_numerics::parallel::{map_indices, map_items};

use crate::methods::mixed::Filled;
use crate::methods::vote::Votes;
use crate::scores::Score;
use crate::{Component, Eigenvectors};

/// An entry is an outlier above `OUTLIER_FACTOR` times this quantile of the entries at revealed nodes.
const OUTLIER_QUANTILE: f64 = 0.9;
const OUTLIER_FACTOR: f64 = 2.0;
/// Outliers matter if their weights remove more than this fraction of a quasi-stationary distribution.
const MIN_REMOVED_MASS: f64 = 0.01;

/// Whether [`fill_without_outliers`] differs appreciably from the plain mixed score.
pub(super) fn has_heavy_outliers(jumping: &Component, solved: &Eigenvectors) -> bool {
    let node_weights = compute_node_weights(jumping, solved);
    let sum_removed_mass = |class| -> f64 {
        let outliers = node_weights.iter().enumerate().filter(|&(_, &weight)| weight < 1.0);
        outliers.map(|(node, weight)| (1.0 - weight) * solved.mass(node, class).value).sum()
    };
    (0..jumping.known().class_count()).any(|class| sum_removed_mass(class) > MIN_REMOVED_MASS)
}

pub(super) fn fill_without_outliers<'a>(
    jumping: &Component,
    solved: &'a Eigenvectors,
    votes: &Votes,
) -> Filled<'a> {
    let known = jumping.known();
    let node_weights = compute_node_weights(jumping, solved);
    let sum_leak = |class: usize| {
        let terms = node_weights.iter().zip(jumping.degrees()).enumerate().map(
            |(node, (weight, degree))| {
                solved.mass(node, class)
                    * Score { value: weight / degree, error: 0.0 }
                    * votes.get(node, class)
            },
        );
        terms.fold(Score::default(), |sum, term| sum + term)
    };
    let leaks = map_items(0..known.class_count(), 1, sum_leak);
    Filled::with_node_weights(jumping, solved, votes, &leaks, |node| node_weights[node])
}

/// Each node's weight: 1, or the inverse square of the largest ratio of its entries to their limits.
fn compute_node_weights(jumping: &Component, solved: &Eigenvectors) -> Vec<f64> {
    let known = jumping.known();
    let get_entry =
        |node: usize, class: usize| solved.mass(node, class).value / jumping.degrees()[node];
    let compute_limit = |class: usize| {
        let nodes = known.iter().filter(|&(_, other)| other != class);
        let mut entries: Vec<f64> = nodes.map(|(node, _)| get_entry(node, class)).collect();
        if entries.is_empty() {
            return f64::INFINITY;
        }
        let rank = (OUTLIER_QUANTILE * entries.len() as f64) as usize;
        OUTLIER_FACTOR * *entries.select_nth_unstable_by(rank, f64::total_cmp).1
    };
    let limits = map_items(0..known.class_count(), 1, compute_limit);
    map_indices(known.node_count(), |node| {
        let ratios = limits.iter().enumerate().map(|(class, limit)| get_entry(node, class) / limit);
        ratios.fold(1.0, f64::max).powi(-2)
    })
}
