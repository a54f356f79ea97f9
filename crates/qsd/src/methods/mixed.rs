use qsd_graph::Labels;
use qsd_numerics::parallel::map_items;

use super::qsd::fit_eigenvectors;
use super::vote::Votes;
use crate::scores::Score;
use crate::{
    Component, Eigenvectors, Error, Estimator, Fit, Method, Properties, QuasiStationary, Scores,
    Settings, register,
};

/// Sums go in runs of this many nodes, so that their order does not depend on the threads.
const RUN: usize = 1 << 14;

/// Scores class c at node u by −f_c(u)/Σf_c, summed over the unrevealed nodes. Here
/// f_c = μ_c + g_c·votes_c with g_c = (1 − λ_c) / (λ_c² vol R_c), and f_c is 0 off the kept piece.
///
/// μ_c alone gives a revealed neighbour too much weight, and the votes take the excess back. This is
/// Definition 9 of Fraiman and Nisenzon, with a weight that needs no model parameter: in the mean
/// field g_c equals 1/κ. The division is ours. Without it, classes of unequal size collapse into one.
pub fn mixed(walks: &mut QuasiStationary) -> Result<Scores, Error> {
    walks.refined_scores(|component, settings| Mixed.fit(component, settings))
}

struct Mixed;

register!(Mixed);

impl Method {
    /// [`mixed`], the paper's mixed score without its parameter, and rescaled.
    pub const Mixed: Self = Self::new(&Mixed);
}

impl Estimator for Mixed {
    fn name(&self) -> &'static str {
        "mixed"
    }

    fn properties(&self) -> Properties {
        Properties { runs_distributed: true, takes_any_graph: true, ..Properties::default() }
    }

    fn revision(&self) -> u32 {
        2
    }

    fn memory(&self, known: &Labels) -> usize {
        2 * size_of::<f64>() * known.node_count() * known.class_count()
    }

    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error> {
        fit_eigenvectors(component, settings, |solved| {
            let votes = Votes::count(&component.walk, component.known());
            let filled = Filled::new(component, solved, &votes);
            votes.into_scores(|node, class, votes| filled.score(node, class, votes))
        })
    }
}

/// What turns a node's votes into its mixed scores.
pub(super) struct Filled<'a> {
    solved: &'a Eigenvectors,
    /// g_c.
    weights: Vec<Score>,
    /// 1/Σf_c, or 0 if the sum is.
    scales: Vec<Score>,
}

impl<'a> Filled<'a> {
    pub fn new(component: &Component, solved: &'a Eigenvectors, votes: &Votes) -> Self {
        let leaks = (0..component.known().class_count()).map(|class| compute_leak(solved, class));
        Self::with_node_weights(component, solved, votes, &Vec::from_iter(leaks), |_| 1.0)
    }

    /// Like [`Self::new`], but with `leaks` in place of each 1 − λ_c, and with each node's term of Σf_c multiplied
    /// by `node_weight(node)`.
    pub fn with_node_weights(
        component: &Component,
        solved: &'a Eigenvectors,
        votes: &Votes,
        leaks: &[Score],
        node_weight: impl Fn(usize) -> f64 + Sync,
    ) -> Self {
        let known = component.known();
        let mut volumes = vec![0.0; known.class_count()];
        for (node, class) in known.iter() {
            volumes[class] += component.degrees()[node];
        }
        let weights = volumes.iter().enumerate().map(|(class, &volume)| {
            compute_vote_weight(solved.eigenvalue(class), leaks[class], volume)
        });
        let unscaled = Self { solved, weights: weights.collect(), scales: Vec::new() };
        let scale = |total: &Score| {
            let value = if total.value > f64::MIN_POSITIVE { 1.0 / total.value } else { 0.0 };
            Score { value, error: total.error * value * value }
        };
        Self {
            scales: unscaled.totals(known, votes, node_weight).iter().map(scale).collect(),
            ..unscaled
        }
    }

    /// Σf_c over the unrevealed nodes.
    fn totals(
        &self,
        known: &Labels,
        votes: &Votes,
        node_weight: impl Fn(usize) -> f64 + Sync,
    ) -> Vec<Score> {
        let zeros = || vec![Score::default(); known.class_count()];
        let run_totals = |first: usize| {
            let mut totals = zeros();
            for node in (first..known.node_count().min(first + RUN))
                .filter(|&node| known.get(node).is_none())
            {
                let weight = Score { value: node_weight(node), error: 0.0 };
                for (class, total) in totals.iter_mut().enumerate() {
                    *total = *total + weight * self.mass(node, class, votes.get(node, class));
                }
            }
            totals
        };
        let runs: Vec<_> = map_items((0..known.node_count()).step_by(RUN), 1, run_totals);
        runs.iter().fold(zeros(), |sums, run| {
            sums.iter().zip(run).map(|(&sum, &part)| sum + part).collect()
        })
    }

    /// f_c(node).
    #[inline(always)]
    fn mass(&self, node: usize, class: usize, votes: Score) -> Score {
        let mass = self.solved.mass(node, class);
        if self.solved.is_kept(node, class) { mass + self.weights[class] * votes } else { mass }
    }

    #[inline(always)]
    pub fn score(&self, node: usize, class: usize, votes: Score) -> Score {
        -(self.mass(node, class, votes) * self.scales[class])
    }
}

/// 1 − λ_c.
fn compute_leak(solved: &Eigenvectors, class: usize) -> Score {
    let pair = solved.convergence(class);
    // An eigenvalue errs by the residual times the eigenvector's error, and by its own rounding.
    Score {
        value: 1.0 - pair.value,
        error: pair.residual * pair.vector_error().min(1.0) + 16.0 * f64::EPSILON,
    }
}

/// g_c, where c's revealed nodes have this `volume`. It is 0 where there is no vote to weigh.
fn compute_vote_weight(lambda: f64, leak: Score, volume: f64) -> Score {
    let unit = 1.0 / volume / (lambda * lambda);
    if !unit.is_finite() {
        return Score::default();
    }
    Score { value: leak.value * unit, error: unit * (2.0 * leak.error / lambda) }
}
