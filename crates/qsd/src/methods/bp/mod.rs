//! Belief propagation for the degree-corrected block model.

mod affinity;
mod messages;
mod propagation;
mod sweep;

use std::sync::Arc;

use qsd_graph::{Graph, Labels};

pub use affinity::Affinities;
pub(super) use propagation::Propagation;

use crate::whole_graph::WholeGraph;
use crate::{Component, Error, Estimator, Fit, Method, Properties, Scores, Settings, register};

/// A sweep that moves the beliefs by less than this share of what they know has converged.
const TOLERANCE: f64 = 1e-4;
const MOST_SWEEPS: usize = 2000;
/// Beliefs are stored in single precision, whose rounding a few dozen sweeps raise to about this.
pub(super) const BELIEF_ROUNDING: f64 = 1e-5;

/// Scores class c at node u by its marginal probability in a degree-corrected block model, with
/// the revealed nodes clamped and the affinities between classes learned by EM.
///
/// ```
/// use qsd::{Graph, Labels, Settings, methods::bp};
///
/// let path = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3)])?;
/// let scores = bp(&path, &Labels::new([Some(0), None, None, Some(1)])?, &Settings::default())?;
/// assert_eq!((scores.winner(1), scores.winner(2)), (Some(0), Some(1)));
/// # Ok::<(), qsd::Error>(())
/// ```
pub fn bp(graph: &Graph, known: &Labels, settings: &Settings) -> Result<Scores, Error> {
    WholeGraph::scores(&Bp, graph, known, settings)
}

struct Bp;

register!(Bp);

impl Method {
    /// [`bp`].
    pub const Bp: Self = Self::new(&Bp);
}

impl Estimator for Bp {
    fn name(&self) -> &'static str {
        "bp"
    }

    fn properties(&self) -> Properties {
        Properties { gives_probabilities: true, runs_distributed: true, ..Properties::default() }
    }

    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error> {
        let known = component.known();
        let classes = known.class_count();
        let most = BeliefPropagation::MAX_CLASSES;
        if classes > most {
            return Err(Error::TooManyClasses { method: self.name(), classes, most });
        }
        let mut run = Propagation::start(&component.walk, known, &known.class_shares());
        let steps = MOST_SWEEPS.min(settings.max_steps);
        let residual = run.settle(known, TOLERANCE, 0..steps, settings)?;
        if residual > TOLERANCE || residual.is_nan() {
            return Err(Error::NotConverged { residual, tolerance: TOLERANCE, steps });
        }
        let affinities = Arc::new(run.affinities.clone());
        Ok(Fit::from(Scores::new(run.into_beliefs(), BELIEF_ROUNDING)).with_state(affinities))
    }
}

/// The beliefs of a pairwise model, and the model itself.
///
/// A labelling s has probability ∝ Π π(s_u) · Π (1 + t_uv(ω(s_u, s_v) − 1)) over nodes and edges.
/// π is each class's share of the revealed labels, and ω is the affinity. The strength t_uv is the
/// edge's weight over the geometric mean of the heaviest weights at its ends, so 1 without weights.
#[derive(Clone, Debug)]
pub struct BeliefPropagation {
    scores: Scores,
    affinities: Affinities,
}

impl BeliefPropagation {
    /// The most classes. A sweep costs O(edges · classes²), and messages take 16 bytes for each
    /// edge and class.
    pub const MAX_CLASSES: usize = 64;

    /// Propagates until the beliefs settle. It is an error if they do not.
    pub fn solve(graph: &Graph, known: &Labels, settings: &Settings) -> Result<Self, Error> {
        let whole = WholeGraph::new(graph, known)?;
        let fit = Bp.fit(whole.component(), settings)?;
        let affinities = fit.state::<Affinities>().expect("bp keeps them").clone();
        Ok(Self { scores: whole.scores_by_node(fit), affinities })
    }

    /// ω: how much likelier than by chance an edge is between these two classes.
    pub fn affinity(&self, first: usize, second: usize) -> f64 {
        self.affinities.between(first, second)
    }

    /// Each node's marginal probabilities.
    pub fn scores(&self) -> Scores {
        self.scores.clone()
    }
}
