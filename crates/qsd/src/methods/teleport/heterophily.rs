//! The first step on a graph in which unlike nodes link.
//!
//! There the classes lie along the walk's most negative eigenvalues. A quasi-stationary distribution amplifies only
//! the positive ones, so on a sparse graph it is mostly noise. The same walk with alternating signs, Σ (−P)ᵏ,
//! amplifies the negative ones.

use qsd_graph::Labels;

use super::likelihood_step::apply_likelihood_step;
use crate::diffusion::Diffusion;
use crate::random_walk::RandomWalk;
use crate::{Component, DenseMatrix, Error, Scores, Settings};

/// Number of odd walk lengths that are tried: 1, 3, 5 and 7.
const MAX_ROUNDS: usize = 4;
/// The number of standard deviations that settles the question. It cannot be exceeded with fewer than 10 labels.
const CRITICAL_VALUE: f64 = 3.0;

/// Whether the revealed labels show that unlike nodes link: walks of odd length between two of them end in the
/// class of their start significantly less often than they would if the labels were shuffled.
pub(super) fn detect_heterophily(walk: &RandomWalk, known: &Labels) -> bool {
    let class_sizes = known.class_sizes();
    let label_count: usize = class_sizes.iter().sum();
    let mut endpoints = walk.step(&DenseMatrix::one_hot(known));
    for round in 1..=MAX_ROUNDS {
        let (mut sum, mut variance) = (0.0, 0.0);
        for (node, class) in known.iter().filter(|&(_, class)| class_sizes[class] > 1) {
            // A walk of length 1 cannot end at its start, and a longer one can.
            let excluded = usize::from(round == 1);
            let expected_fraction =
                (class_sizes[class] - excluded) as f64 / (label_count - excluded) as f64;
            let row = endpoints.row(node);
            let excess = row[class] - expected_fraction * row.iter().sum::<f64>();
            // A small class is usually missed, so a deficit there understates the variance by the odds against it.
            let skew = if excess < 0.0 { (1.0 / expected_fraction - 1.0).max(1.0) } else { 1.0 };
            sum += excess;
            variance += skew * excess * excess;
        }
        // The margin keeps rounding from deciding a symmetric case.
        if sum.abs() > CRITICAL_VALUE * variance.sqrt() + 1e-12 {
            return sum < 0.0;
        }
        if round < MAX_ROUNDS {
            endpoints = walk.step(&walk.step(&endpoints));
        }
    }
    false
}

/// Both steps, where the first solves x = −Px + the centred labels, on the walk with jumps of weight `jump_weight`.
/// It also returns the log-likelihood of the first step's labels.
pub(super) fn score_alternating_walk(
    component: &Component,
    jump_weight: f64,
    settings: &Settings,
) -> Result<(Scores, f64), Error> {
    let known = component.known();
    let jumping = component.walk.teleporting(jump_weight);
    let mut system = Diffusion::new(&jumping, -1.0, jumping.centred_sources(known));
    let first = system.scores(known, settings, |_, _, score| score)?;
    let (second, log_likelihood) =
        apply_likelihood_step(component, &first, |node, class| system.get_score(node, class));
    Ok((first.decided_by(second), log_likelihood))
}
