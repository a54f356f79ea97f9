//! A clear cut beats any belief about the classes' sizes.
//!
//! The other signals lean towards classes of the expected sizes, and so they can split a large cluster
//! to fill a small one. The harmonic solution has no such leaning, but with few labels it mostly gives
//! one class everything. So it is followed only where its classes are cut off far more cleanly.

use qsd_graph::Labels;

use super::folds::Folds;
use crate::DenseMatrix;
use crate::random_walk::RandomWalk;

/// Chances that are this close are a tie. It allows for rounding in single precision.
const TIE: f64 = 2e-5;
/// What a barred class loses goes to the others by their probabilities plus this, since all of those
/// may be near 0.
const LEAST_CLAIM: f64 = 0.01;
/// Keeps zeros out of divisions.
const TINY: f64 = 1e-12;

/// What following the clear cuts gave.
pub(super) struct Followed {
    pub probabilities: DenseMatrix,
    /// The share of the unrevealed nodes whose likeliest class changed.
    pub overruled: f64,
}

/// How the harmonic solution did on the held-out labels.
pub(super) struct Record {
    /// The share that it got right, counting one more that it did.
    pub accuracy: f64,
    /// How many more it got wrong than the chosen probabilities did.
    pub extra_mistakes: f64,
}

/// `regions` has each node's leading class in the harmonic solution.
pub(super) fn follow(
    folds: &Folds,
    probabilities: DenseMatrix,
    regions: &Labels,
    record: &Record,
) -> Followed {
    let Folds { walk, known, tuning, .. } = *folds;
    let before = leaders(&probabilities, known);
    let [cuts, present] = [regions, &before].map(|labels| Cut::of_classes(walk, labels));
    let total = |cuts: &[Cut]| cuts.iter().map(|cut| cut.conductance).sum::<f64>();
    let whole_ratio = total(&present) / total(&cuts);
    let belief = |(cut, present): (&Cut, &Cut)| {
        // One class's cut must be all the clearer if the other classes' are not.
        let ratio = (present.conductance / cut.conductance * whole_ratio).sqrt();
        let odds = (ratio / tuning.clear_cut_ratio).powf(tuning.clear_cut_steepness)
            * (-tuning.nats_a_mistake * record.extra_mistakes.max(0.0)).exp();
        // A cut, however clear, is no border between classes if the labels ignore it.
        let most = record.accuracy.powi(2);
        (1.0 - 1.0 / (1.0 + odds)) * most * (1.0 - tuning.unlike_reading * present.repulsion)
    };
    let beliefs: Vec<f64> = cuts.iter().zip(&present).map(belief).collect();

    let probabilities = probabilities.map_rows(|node, row| {
        if let (None, Some(region)) = (known.get(node), regions.get(node)) {
            move_towards(row, region, &beliefs);
        }
    });
    let after = leaders(&probabilities, known);
    let changed = (0..known.node_count()).filter(|&node| before.get(node) != after.get(node));
    let unrevealed = known.node_count() - known.iter().count();
    Followed { overruled: changed.count() as f64 / unrevealed as f64, probabilities }
}

/// Each node's label or its likeliest class, unless there is a tie.
pub(super) fn leaders(chances: &DenseMatrix, known: &Labels) -> Labels {
    let leader = |node| {
        let row = chances.row(node);
        let least = row.iter().fold(0.0, |most, &x| if x > most { x } else { most }) - TIE;
        let is_alone = row.iter().filter(|&&chance| chance >= least).count() == 1;
        row.iter().position(|&chance| chance >= least).filter(|_| is_alone)
    };
    let mut labels = known.clone();
    for node in (0..known.node_count()).filter(|&node| known.get(node).is_none()) {
        labels.set(node, leader(node));
    }
    labels
}

/// Bars each class from the other regions, and gives it its own, as far as its cut is believed.
fn move_towards(row: &mut [f64], region: usize, beliefs: &[f64]) {
    let barred = |class: usize| if class == region { 0.0 } else { beliefs[class] };
    let claim = |class: usize, chance: f64| (chance + LEAST_CLAIM) * (1.0 - barred(class));
    let mut freed = 0.0;
    let mut claims = 0.0;
    for (class, &chance) in row.iter().enumerate() {
        freed += chance * barred(class);
        claims += claim(class, chance);
    }
    for (class, chance) in row.iter_mut().enumerate() {
        let kept = *chance * (1.0 - barred(class)) + freed * claim(class, *chance) / claims;
        *chance = kept + beliefs[region] * (f64::from(class == region) - kept);
    }
}

/// The border of one class.
pub(super) struct Cut {
    /// The weight of the edges that leave it, over the volume of the smaller side. An empty side has 1.
    conductance: f64,
    /// How far more edges leave it than would by chance, from 0 to 1. The sides of a bipartite graph have 1.
    pub repulsion: f64,
}

impl Cut {
    pub fn of_classes(walk: &RandomWalk, labels: &Labels) -> Vec<Self> {
        let volumes = walk.class_sums(labels, |node, _| walk.degrees[node] / walk.volume);
        let leaving = walk.class_sums(labels, |node, class| {
            let is_out = |other| f64::from(labels.get(other) != Some(class));
            let arcs = walk.graph().arcs(node);
            arcs.map(|(other, weight)| is_out(other) * weight).sum::<f64>() / walk.volume
        });
        let cut = |(volume, leaving): (f64, f64)| {
            let rest = (1.0 - volume).max(0.0);
            Self {
                conductance: ((leaving + TINY) / (volume.min(rest) + TINY)).min(1.0),
                repulsion: (leaving / (volume * rest + TINY) - 1.0).clamp(0.0, 1.0),
            }
        };
        volumes.into_iter().zip(leaving).map(cut).collect()
    }
}
