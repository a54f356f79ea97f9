//! The likelihood test on every other node's true class. No estimator beats it when classes are drawn independently.

use qsd_graph::{BlockModel, Graph, Labels};
use qsd_theory::EdgeWeights;

/// Pairs whose edge is less likely than this are summed by a series of `SERIES_TERMS` terms, to seven digits.
const MAX_SERIES_PROBABILITY: f64 = 0.05;
const SERIES_TERMS: usize = 5;
/// Log-posteriors that differ by less than this fraction are a tie. They are sums in different orders.
const TIE_TOLERANCE: f64 = 1e-12;

/// With P_cv for the probability of an edge from a node of class c to v, the log-posterior of c is
/// ln prior_c + Σ ln(1 − P_cv) over all v + Σ (logit P_cv + ln density of the weight) over the neighbours v.
///
/// For equal classes, a > b, and no propensities or weights, that is the majority.
pub(crate) struct Genie<'a> {
    model: &'a BlockModel,
    edge_weights: Option<EdgeWeights>,
    has_fixed_sizes: bool,
    log_priors: Vec<f64>,
    /// Without propensities: ln(1 − p_rs) and logit p_rs, row by row.
    pair_terms: Vec<(f64, f64)>,
    /// Without propensities: each class's Σ ln(1 − P_cv).
    isolation_terms: Vec<f64>,
    /// With propensities: those of each class.
    propensities: Vec<SortedPropensities>,
}

/// One class's propensities from the largest down, with the sums of their powers from each index on.
struct SortedPropensities {
    values: Vec<f64>,
    power_sums: Vec<[f64; SERIES_TERMS]>,
}

/// An edge that is impossible or certain then has a large finite logit.
fn clamp_probability(probability: f64) -> f64 {
    probability.clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON)
}

fn ln_absent(probability: f64) -> f64 {
    (-clamp_probability(probability)).ln_1p()
}

fn logit(probability: f64) -> f64 {
    clamp_probability(probability).ln() - ln_absent(probability)
}

impl SortedPropensities {
    fn new(mut values: Vec<f64>) -> Self {
        values.sort_by(|a, b| b.total_cmp(a));
        let mut power_sums = vec![[0.0; SERIES_TERMS]; values.len() + 1];
        for (index, propensity) in values.iter().enumerate().rev() {
            power_sums[index] =
                std::array::from_fn(|k| power_sums[index + 1][k] + propensity.powi(k as i32 + 1));
        }
        Self { values, power_sums }
    }

    /// Σ ln(1 − rate·θ) over the class, in time proportional to the edges that `rate` would give.
    fn ln_all_absent(&self, rate: f64) -> f64 {
        let large_count =
            self.values.partition_point(|propensity| rate * propensity > MAX_SERIES_PROBABILITY);
        let large_sum: f64 =
            self.values[..large_count].iter().map(|propensity| ln_absent(rate * propensity)).sum();
        let terms = (1..)
            .zip(self.power_sums[large_count])
            .map(|(k, sum)| rate.powi(k) * sum / f64::from(k));
        large_sum - terms.sum::<f64>()
    }
}

impl<'a> Genie<'a> {
    /// `shares` is the prior if classes were drawn independently. Otherwise the prior is the classes' sizes.
    pub fn new(
        model: &'a BlockModel,
        shares: Option<&[f64]>,
        edge_weights: Option<EdgeWeights>,
    ) -> Self {
        let sizes: Vec<f64> =
            model.truth().class_sizes().into_iter().map(|size| size as f64).collect();
        let class_count = sizes.len();
        let probabilities = (0..class_count * class_count)
            .map(|index| model.probability(index / class_count, index % class_count));
        let pair_terms: Vec<_> =
            probabilities.map(|probability| (ln_absent(probability), logit(probability))).collect();
        let sum_row = |row: &[(f64, f64)]| {
            row.iter().zip(&sizes).map(|((ln_absent, _), size)| size * ln_absent).sum()
        };
        let propensities = model.propensities().map(|all| {
            let sort_class = |nodes: &Vec<u32>| {
                SortedPropensities::new(nodes.iter().map(|&node| all[node as usize]).collect())
            };
            model.truth().members().iter().map(sort_class).collect()
        });
        Self {
            model,
            edge_weights,
            has_fixed_sizes: shares.is_none(),
            log_priors: shares.unwrap_or(&sizes).iter().map(|share| share.ln()).collect(),
            isolation_terms: pair_terms.chunks(class_count).map(sum_row).collect(),
            pair_terms,
            propensities: propensities.unwrap_or_default(),
        }
    }

    /// The log-posterior of `class` at a node with these `arcs`.
    fn compute_log_posterior(&self, node: usize, class: usize, arcs: &[(usize, f64)]) -> f64 {
        let get_class = |node: usize| self.model.truth().get(node).expect("every node has a class");
        let mut sum = self.log_priors[class];
        if let Some(weights) = self.edge_weights {
            let ln_density = |&(other, weight): &(usize, f64)| {
                weights.between(class, get_class(other)).ln_density(weight).max(f64::MIN)
            };
            sum += arcs.iter().map(ln_density).sum::<f64>();
        }
        if let Some(theta) = self.model.propensities() {
            let rate =
                |other_class: usize| theta[node] * self.model.probability(class, other_class);
            sum += (0..)
                .zip(&self.propensities)
                .map(|(other_class, values)| values.ln_all_absent(rate(other_class)))
                .sum::<f64>();
            sum -= ln_absent(rate(get_class(node)) * theta[node]);
            return sum
                + arcs
                    .iter()
                    .map(|&(other, _)| logit(rate(get_class(other)) * theta[other]))
                    .sum::<f64>();
        }
        let terms = &self.pair_terms[class * self.log_priors.len()..];
        sum += self.isolation_terms[class];
        // With fixed sizes the node stays in its class's size, which would otherwise disclose that class.
        if !self.has_fixed_sizes {
            sum -= terms[get_class(node)].0;
        }
        sum + arcs.iter().map(|&(other, _)| terms[get_class(other)].1).sum::<f64>()
    }

    /// The likeliest class of a node with these `arcs`, each a neighbour and a weight, unless several classes tie.
    pub fn classify_node(&self, node: usize, arcs: &[(usize, f64)]) -> Option<usize> {
        let classes = 0..self.log_priors.len();
        let scores: Vec<f64> =
            classes.clone().map(|class| self.compute_log_posterior(node, class, arcs)).collect();
        let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let mut winners =
            classes.filter(|&class| scores[class] >= best - TIE_TOLERANCE * best.abs());
        winners.next().filter(|_| winners.next().is_none())
    }

    /// [`Self::classify_node`] for every node of `graph`.
    pub fn classify_nodes(&self, graph: &Graph) -> Labels {
        let mut labels = Labels::unknown(graph.node_count(), self.log_priors.len());
        for node in 0..graph.node_count() {
            labels.set(node, self.classify_node(node, &Vec::from_iter(graph.arcs(node))));
        }
        labels
    }
}

#[cfg(test)]
mod tests {
    use qsd_graph::{Planted, Regime, stream};

    use super::*;

    #[test]
    fn under_a_power_law_the_guess_is_the_likeliest_class_pair_by_pair() {
        let planted = Planted { nodes: 300, a: 3.0, b: 1.0, regime: Regime::Connected };
        let (p, q) = planted.probabilities();
        for seed in 0..10 {
            let rng = &mut stream(seed, 0);
            let model =
                planted.with_shares(&[3.0, 2.0, 1.0]).unwrap().with_power_law(2.2, rng).unwrap();
            let graph = model.sample(rng).graph;
            let theta = model.propensities().unwrap();
            let genie = Genie::new(&model, None, None);
            for u in 0..300 {
                let ln_posterior = |own: usize| {
                    let ln_pair = |(v, class): (usize, usize)| {
                        let chance =
                            (theta[u] * theta[v] * if class == own { p } else { q }).min(1.0);
                        if graph.neighbours(u).contains(&(v as u32)) {
                            chance.ln()
                        } else {
                            (1.0 - chance).ln()
                        }
                    };
                    (3.0 - own as f64).ln()
                        + model.truth().iter().filter(|&(v, _)| v != u).map(ln_pair).sum::<f64>()
                };
                let likeliest = (0..3).max_by(|&a, &b| ln_posterior(a).total_cmp(&ln_posterior(b)));
                assert_eq!(genie.classify_node(u, &Vec::from_iter(graph.arcs(u))), likeliest);
            }
        }
    }
}
