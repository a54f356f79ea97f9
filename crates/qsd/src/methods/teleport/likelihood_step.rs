//! The second step of `teleport`: each node's likeliest class, given its neighbours' labels.
//!
//! Let m_rs be the edge weight from class r to class s under the first step's labels, and κ_r its sum over s. A
//! node's log-posterior for r is ln κ_r + Σ_s votes_s·ln(m_rs/κ_r), with weights in units of their mean. For two
//! equal classes that is the majority if like nodes link, and the minority if unlike ones do.

use qsd_graph::Labels;
use qsd_numerics::parallel::map_indices;

use crate::methods::vote::Votes;
use crate::scores::Score;
use crate::{Component, DenseMatrix, Scores};

/// A class within this many nats of the likeliest remains a candidate. It must exceed the sampling noise of the
/// fitted model, and stay below the evidence of one neighbour. `qsd-theory`'s cavity equations assume this value.
const TIE_LOG_ODDS: f64 = 0.5;
/// The prior: each class has this many edges inside it, and one spread over all classes. With no other evidence,
/// like nodes link.
const PRIOR_INNER_EDGES: f64 = 4.0;
/// The score of a class that is no candidate.
const EXCLUDED: Score = Score { value: f64::MIN, error: 0.0 };

/// The scores `first_score`, among each node's candidate classes. A node that is tied in `first` has no vote.
///
/// It also returns how well the block model fits the labels of `first`, as [`compute_log_likelihood`] gives it.
pub(super) fn apply_likelihood_step(
    component: &Component,
    first: &Scores,
    first_score: impl Fn(usize, usize) -> Score + Sync,
) -> (Scores, f64) {
    let known = component.known();
    let mut labels = known.clone();
    for node in (0..known.node_count()).filter(|&node| known.get(node).is_none()) {
        labels.set(node, first.winner(node));
    }
    let walk = &component.walk;
    let mean_weight = walk.volume / (2 * walk.adjacency.edge_count()).max(1) as f64;
    let count_votes =
        |labels| Votes::count(walk, labels).into_totals().map(|weight| weight / mean_weight);
    let votes = count_votes(&labels);
    let edge_counts = count_class_edges(known, &labels, [&count_votes(known), &votes]);
    let log_likelihood = compute_log_likelihood(&edge_counts);
    let log_priors: Vec<f64> = edge_counts.rows().map(|row| row.iter().sum::<f64>().ln()).collect();
    // Row s has ln(m_rs/κ_r) for each r.
    let log_affinities = edge_counts
        .map_rows(|class, row| {
            for count in row {
                *count = count.ln() - log_priors[class];
            }
        })
        .transpose();
    let log_posteriors = votes.map_rows(|_, row| {
        let counts = row.to_vec();
        row.copy_from_slice(&log_priors);
        for (&count, log_affinities) in
            counts.iter().zip(log_affinities.rows()).filter(|&(&count, _)| count > 0.0)
        {
            for (sum, log_affinity) in row.iter_mut().zip(log_affinities) {
                *sum += count * log_affinity;
            }
        }
    });
    let thresholds: Vec<f64> = map_indices(log_posteriors.row_count(), |node| {
        log_posteriors.row(node).iter().copied().fold(f64::NEG_INFINITY, f64::max) - TIE_LOG_ODDS
    });
    let scores = Scores::over(log_posteriors, |node, class, log_posterior| {
        if log_posterior >= thresholds[node] { first_score(node, class) } else { EXCLUDED }
    });
    (scores, log_likelihood)
}

/// Σ m_rs·ln(m_rs·Σκ/(κ_r·κ_s)): twice the log-likelihood ratio of the degree-corrected block model to one block
/// (Karrer and Newman).
fn compute_log_likelihood(edge_counts: &DenseMatrix) -> f64 {
    let volumes: Vec<f64> = edge_counts.rows().map(|row| row.iter().sum()).collect();
    let sum_x_ln_x = |values: &[f64]| values.iter().map(|x| x * x.ln()).sum::<f64>();
    sum_x_ln_x(edge_counts.as_slice()) - 2.0 * sum_x_ln_x(&volumes)
        + sum_x_ln_x(&[volumes.iter().sum()])
}

/// The matrix m, given each node's votes from its revealed neighbours and from all of them.
///
/// Edges between a revealed and an unrevealed node are left out. The first step was fitted to those, so on a star
/// they would confirm any labelling.
fn count_class_edges(
    known: &Labels,
    labels: &Labels,
    [revealed_votes, votes]: [&DenseMatrix; 2],
) -> DenseMatrix {
    let class_count = labels.class_count();
    let mut counts = vec![1.0 / class_count as f64; class_count * class_count];
    for class in 0..class_count {
        counts[class * class_count + class] += PRIOR_INNER_EDGES;
    }
    for (node, class) in labels.iter() {
        let is_revealed = known.get(node).is_some();
        let pairs = revealed_votes.row(node).iter().zip(votes.row(node));
        for (count, (&revealed, &all)) in counts[class * class_count..].iter_mut().zip(pairs) {
            *count += if is_revealed { revealed } else { (all - revealed).max(0.0) };
        }
    }
    DenseMatrix::from_vec(class_count, class_count, counts)
}
