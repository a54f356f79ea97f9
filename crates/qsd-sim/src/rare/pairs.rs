//! Importance sampling of errors that come in pairs, one node from each of two equal classes.
//!
//! Let E₀ and E₁ be the errors among the m unrevealed nodes of each class, and e_u those of the node u. If one sum is
//! positive only when the other is, then E₀ + E₁ = Σ e_u·e_v·(E₀ + E₁)/(E₀E₁) over the m² pairs (u, v). So the error
//! rate is m/2 times the mean of that term at one random pair, whose edges are both drawn from tilted distributions.

use qsd::{Error, Method};
use qsd_graph::{Graph, LabelledGraph, Labels, Stream};

use super::prober::Prober;
use crate::split::hidden;
use crate::trial::{Errors, Instance};

/// An unbiased estimate of each method's error rate, from one tilted pair of nodes in `graph`.
///
/// The two classes of `truth` must have equally many nodes that are not `known`, and each method must give half of
/// those nodes to each class.
pub(super) fn sample_pair_error(
    prober: &Prober,
    graph: &Graph,
    (truth, known): (&Labels, &Labels),
    methods: &[Method],
    rng: &mut Stream,
) -> Result<Vec<f64>, Error> {
    let ([first, second], weight) = prober.draw_pair(rng);
    let graph = second.placed_in(&first.placed_in(graph));
    let instance = Instance::from(LabelledGraph { graph, truth: truth.clone() });
    let estimate_rate = |labels: &Labels| {
        let pair_errors =
            [&first, &second].map(|probe| Errors::of_guess(labels.get(probe.node), probe.class));
        if pair_errors.contains(&0.0) {
            return 0.0;
        }
        let (mut errors, mut hidden_count) = ([0.0; 2], 0.0);
        for (node, class) in hidden(truth, known) {
            errors[class] += Errors::of_guess(labels.get(node), class);
            hidden_count += 1.0;
        }
        let term =
            pair_errors[0] * pair_errors[1] * (errors[0] + errors[1]) / (errors[0] * errors[1]);
        weight * term * hidden_count / 4.0
    };
    Ok(instance.guesses(known, methods)?.iter().map(estimate_rate).collect())
}
