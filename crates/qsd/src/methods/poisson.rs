use qsd_graph::{Graph, Labels};

use crate::diffusion::Diffusion;
use crate::scores::Score;
use crate::whole_graph::WholeGraph;
use crate::{Component, Error, Estimator, Fit, Method, Properties, Scores, Settings, register};

/// Scores class c by the solution of (D − A)u = Σ (y_j − ȳ)δ_j with Σ d·u = 0, where y_j is 1 if
/// the revealed node j is in c (Calder, Cook, Thorpe and Slepčev).
///
/// Revealed nodes are sources and not boundaries, so the scores do not flatten when they are few.
///
/// ```
/// use qsd::{Graph, Labels, Settings, methods::poisson};
///
/// let path = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3)])?;
/// let scores = poisson(&path, &Labels::new([Some(0), None, None, Some(1)])?, &Settings::default())?;
/// assert!((scores.row(1)[0] - 0.25).abs() < 1e-9);
/// # Ok::<(), qsd::Error>(())
/// ```
pub fn poisson(graph: &Graph, known: &Labels, settings: &Settings) -> Result<Scores, Error> {
    WholeGraph::scores(&Poisson, graph, known, settings)
}

struct Poisson;

register!(Poisson);

impl Method {
    /// [`poisson`].
    pub const Poisson: Self = Self::new(&Poisson);
}

impl Estimator for Poisson {
    fn name(&self) -> &'static str {
        "poisson"
    }

    fn properties(&self) -> Properties {
        Properties { runs_distributed: true, ..Properties::default() }
    }

    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error> {
        let walk = &component.walk;
        let mut system = Diffusion::new(walk, 1.0, walk.centred_sources(component.known()));
        // The sources count degrees in units of their mean.
        let mean_degree = walk.volume / walk.node_count() as f64;
        let scores = system.scores(component.known(), settings, |_, _, score| Score {
            value: score.value / mean_degree,
            error: score.error / mean_degree,
        })?;
        Ok(scores.into())
    }
}
