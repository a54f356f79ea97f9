use qsd_graph::{Graph, Labels};

use crate::diffusion::Diffusion;
use crate::scores::Score;
use crate::whole_graph::WholeGraph;
use crate::{Component, Error, Estimator, Fit, Method, Properties, Scores, Settings, register};

/// Scores class c at node u by the chance that a walk from u meets class c before any other
/// revealed node: the function with h = Ph off the revealed nodes (Zhu, Ghahramani and Lafferty).
///
/// ```
/// use qsd::{Graph, Labels, Settings, methods::harmonic};
///
/// let path = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3)])?;
/// let scores = harmonic(&path, &Labels::new([Some(0), None, None, Some(1)])?, &Settings::default())?;
/// assert!((scores.row(1)[0] - 2.0 / 3.0).abs() < 1e-9);
/// # Ok::<(), qsd::Error>(())
/// ```
pub fn harmonic(graph: &Graph, known: &Labels, settings: &Settings) -> Result<Scores, Error> {
    WholeGraph::scores(&Harmonic, graph, known, settings)
}

struct Harmonic;

register!(Harmonic);

impl Method {
    /// [`harmonic`].
    pub const Harmonic: Self = Self::new(&Harmonic);
}

impl Estimator for Harmonic {
    fn name(&self) -> &'static str {
        "harmonic"
    }

    fn properties(&self) -> Properties {
        Properties { gives_probabilities: true, runs_distributed: true, ..Properties::default() }
    }

    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error> {
        let known = component.known();
        let mut system = Diffusion::harmonic(&component.walk, known);
        let scores =
            system.scores(known, settings, |node, class, score| match known.get(node) {
                Some(own) => Score { value: f64::from(own == class), error: 0.0 },
                None => Score { value: score.value.clamp(0.0, 1.0), ..score },
            })?;
        Ok(scores.into())
    }
}
