//! The mixed score, cut at its median.

use super::mixed::Filled;
use super::qsd::fit_eigenvectors;
use super::vote::Votes;
use crate::scores::Score;
use crate::{
    Component, Error, Estimator, Fit, Method, Needs, Properties, Scores, Settings, register,
};

struct Balanced;

register!(Balanced);

impl Method {
    /// For simulations with two equal classes: the difference of [`mixed`](super::mixed())'s two scores, cut at its
    /// median over the unrevealed nodes and not at 0.
    ///
    /// If each class has exactly half of those nodes, it errs only when two nodes swap ranks. That is rarer than
    /// Theorem 1 of Fraiman and Nisenzon allows.
    pub const Balanced: Self = Self::new(&Balanced);
}

impl Estimator for Balanced {
    fn name(&self) -> &'static str {
        "balanced"
    }

    fn properties(&self) -> Properties {
        Properties {
            needs: Needs::EqualClasses,
            two_classes_only: true,
            takes_any_graph: true,
            ..Properties::default()
        }
    }

    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error> {
        let known = component.known();
        let votes = Votes::count(&component.walk, known);
        fit_eigenvectors(component, settings, |solved| {
            let filled = Filled::new(component, solved, &votes);
            let score = |node, class| filled.score(node, class, votes.get(node, class));
            if known.class_count() < 2 {
                return Scores::from_fn(known.node_count(), known.class_count(), score);
            }
            let unrevealed = (0..known.node_count()).filter(|&node| known.get(node).is_none());
            let median =
                compute_median(unrevealed.map(|node| score(node, 0) + -score(node, 1)).collect());
            let offsets = [Score::default(), median];
            Scores::from_fn(known.node_count(), 2, |node, class| {
                score(node, class) + offsets[class]
            })
        })
    }
}

/// The median of `margins`, or 0 if there are none.
fn compute_median(mut margins: Vec<Score>) -> Score {
    let Some(last) = margins.len().checked_sub(1) else { return Score::default() };
    let [lower, upper] = [last / 2, last.div_ceil(2)]
        .map(|rank| *margins.select_nth_unstable_by(rank, |x, y| x.value.total_cmp(&y.value)).1);
    (lower + upper) * Score { value: 0.5, error: 0.0 }
}
