//! Random edge weights.

use qsd_graph::{Error, Graph, LabelledGraph, Stream};
use qsd_theory::{EdgeWeights, WeightDistribution};
use rand::RngExt;
use rand_distr::{Gamma, LogNormal};

/// The same graph with an independent weight on each edge.
pub(crate) fn sample_edge_weights(
    sample: &LabelledGraph,
    weights: &EdgeWeights,
    rng: &mut Stream,
) -> Result<Graph, Error> {
    let class = |node| sample.truth.get(node).expect("every node has a class");
    let weigh_edge =
        |(u, v, _)| (u as u32, v as u32, sample_weight(weights.between(class(u), class(v)), rng));
    Graph::from_weighted_edges(sample.graph.node_count(), sample.graph.edges().map(weigh_edge))
}

fn sample_weight(distribution: WeightDistribution, rng: &mut Stream) -> f64 {
    /// A weight of 0 would delete its edge.
    const MIN_WEIGHT: f64 = 1e-200;
    let checked = "the parser checked the parameters";
    let weight: f64 = match distribution {
        WeightDistribution::Gamma { shape, scale } => {
            rng.sample(Gamma::new(shape, scale).expect(checked))
        }
        WeightDistribution::Lognormal { mu, sigma } => {
            rng.sample(LogNormal::new(mu, sigma).expect(checked))
        }
        WeightDistribution::Uniform { low, high } => rng.random_range(low..high),
    };
    weight.max(MIN_WEIGHT)
}
