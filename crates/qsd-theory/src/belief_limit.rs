//! Belief propagation's accuracy at bounded degree as n → ∞, for any block model, by population dynamics.
//!
//! Given its subtree, a node has the posterior η_r ∝ s_r·e^(−d_r)·Π m_r, where s are the shares, d the expected
//! degrees, and each child sends m_r = Σ_t Q_rt·η_t. A population of messages for each class is iterated from two
//! starts on the same trees: leaves that say nothing, and leaves that are all revealed.

use rand_pcg::Pcg64Mcg;

use crate::population::{MAX_DEGREE, MIN_GIANT_FRACTION, Offspring, create_rng};
use crate::{Accuracy, BoundedLimit, Classes};

/// Number of subtrees in all classes together.
const POPULATION_SIZE: usize = 12_000;
const MAX_CLASSES: usize = 20;
/// Below this δ the population holds too few revealed nodes to break the symmetry between the classes.
const MIN_DELTA: f64 = 0.001;
/// The burn-in lasts until the two starts agree to `CONVERGED_GAP`, within these numbers of rounds.
const BURN_IN_ROUNDS: std::ops::Range<usize> = 15..250;
const CONVERGED_GAP: f64 = 2e-4;
const MEASURED_ROUNDS: usize = 40;
/// Lower limit on a message's entry relative to its largest. The product of `RESCALING_PERIOD` cannot underflow.
const MIN_LIKELIHOOD: f64 = 1e-15;
const RESCALING_PERIOD: usize = 16;

impl Classes {
    /// The limit at bounded degree, without edge weights. Two equal classes have [`BoundedLimit::new`]'s. Others are
    /// sampled with an error of about 0.002, for up to 20 classes, expected degrees up to 40, and δ ≥ 0.001.
    ///
    /// A larger [`Accuracy::slack`] than that error marks the hard phase of Zhang, Moore and Zdeborová (arXiv:1404.7789).
    pub fn compute_bounded_limit(&self) -> Option<BoundedLimit> {
        if self.edge_weights.is_some() {
            return None;
        }
        match self.rates.as_planted().filter(|_| self.shares == [0.5, 0.5]) {
            Some((a, b)) => BoundedLimit::new(a, b, self.delta).ok(),
            None => self.sample_bounded_limit(),
        }
    }

    fn sample_bounded_limit(&self) -> Option<BoundedLimit> {
        if self.delta < MIN_DELTA
            || self.shares.len() > MAX_CLASSES
            || self.degrees().iter().any(|&degree| degree > MAX_DEGREE)
        {
            return None;
        }
        let mut population = Population::new(self);
        for round in 0..BURN_IN_ROUNDS.end {
            let [uninformed, informed] = population.advance().all_nodes;
            if round >= BURN_IN_ROUNDS.start && informed - uninformed < CONVERGED_GAP {
                break;
            }
        }
        let rounds: Vec<Round> = (0..MEASURED_ROUNDS).map(|_| population.advance()).collect();
        let average = |value: &dyn Fn(&Round) -> f64| {
            rounds.iter().map(value).sum::<f64>() / MEASURED_ROUNDS as f64
        };
        let to_accuracy = |sums: fn(&Round) -> [f64; 2], fraction: f64| {
            let [value, informed] =
                [0, 1].map(|start| (average(&|round| sums(round)[start]) / fraction).min(1.0));
            Accuracy { value, slack: (informed - value).max(0.0) }
        };
        let giant_share = average(&|round| round.giant_fraction);
        Some(BoundedLimit {
            all_nodes: to_accuracy(|round| round.all_nodes, 1.0),
            giant: (giant_share >= MIN_GIANT_FRACTION)
                .then(|| to_accuracy(|round| round.giant, giant_share)),
            giant_share,
        })
    }
}

/// The fraction of all nodes that are right under each start, and of those that are also in the giant component.
#[derive(Default)]
struct Round {
    all_nodes: [f64; 2],
    giant: [f64; 2],
    giant_fraction: f64,
}

/// Subtrees, class by class. Each has a row of `class_count` values for each start.
struct Population<'a> {
    model: &'a Classes,
    class_count: usize,
    member_count: usize,
    offspring: Vec<Offspring>,
    /// s_r·e^(−d_r).
    prior: Vec<f64>,
    /// The message of a revealed node of each class.
    revealed_messages: Vec<Vec<f64>>,
    messages: [Vec<f64>; 2],
    is_infinite: Vec<bool>,
    rng: Pcg64Mcg,
}

impl<'a> Population<'a> {
    fn new(model: &'a Classes) -> Self {
        let class_count = model.shares.len();
        let member_count = POPULATION_SIZE / class_count;
        let rows = model.rates.rows();
        let create_offspring = |row: &Vec<f64>| {
            let means: Vec<f64> =
                row.iter().zip(&model.shares).map(|(rate, share)| rate * share).collect();
            Offspring::new(&means, model.delta, member_count)
        };
        let mut revealed_messages = rows.to_vec();
        for message in &mut revealed_messages {
            rescale_message(message);
        }
        // A leaf that says nothing still exists, which favours the classes of high degree.
        let mut uninformed = model.degrees();
        rescale_message(&mut uninformed);
        let informed =
            revealed_messages.iter().flat_map(|message| message.repeat(member_count)).collect();
        Self {
            model,
            class_count,
            member_count,
            offspring: rows.iter().map(create_offspring).collect(),
            prior: model
                .shares
                .iter()
                .zip(model.degrees())
                .map(|(share, degree)| share * (-degree).exp())
                .collect(),
            revealed_messages,
            messages: [uninformed.repeat(member_count * class_count), informed],
            is_infinite: vec![true; member_count * class_count],
            rng: create_rng(),
        }
    }

    /// Replaces every subtree by one that is a level deeper.
    fn advance(&mut self) -> Round {
        let mut posteriors = self.sample_posteriors();
        let mut round = Round::default();
        for (start, posteriors) in posteriors.iter_mut().enumerate() {
            self.match_prior(posteriors);
            let rows = posteriors
                .chunks(self.class_count)
                .zip(self.messages[start].chunks_mut(self.class_count));
            round.giant_fraction = 0.0;
            for (index, (posterior, message)) in rows.enumerate() {
                let weight =
                    self.model.shares[index / self.member_count] / self.member_count as f64;
                let giant_weight = weight * f64::from(self.is_infinite[index]);
                let confidence = find_max(posterior);
                round.all_nodes[start] += weight * confidence;
                round.giant[start] += giant_weight * confidence;
                round.giant_fraction += giant_weight;
                for (entry, rates) in message.iter_mut().zip(self.model.rates.rows()) {
                    *entry = rates
                        .iter()
                        .zip(posterior)
                        .map(|(rate, probability)| rate * probability)
                        .sum();
                }
                rescale_message(message);
            }
        }
        round
    }

    /// Draws each new subtree's children. Returns its unnormalised posterior under each start.
    fn sample_posteriors(&mut self) -> [Vec<f64>; 2] {
        let width = self.class_count;
        let mut is_infinite = vec![false; self.is_infinite.len()];
        let mut posteriors = [0, 1].map(|_| self.prior.repeat(is_infinite.len()));
        for (index, is_infinite) in is_infinite.iter_mut().enumerate() {
            let children = self.offspring[index / self.member_count].sample(&mut self.rng);
            for (child_count, child) in (1usize..).zip(children) {
                let source = child.class * self.member_count + child.member_index;
                *is_infinite |= self.is_infinite[source];
                for (posteriors, messages) in posteriors.iter_mut().zip(&self.messages) {
                    let message = if child.is_revealed {
                        &self.revealed_messages[child.class]
                    } else {
                        &messages[source * width..][..width]
                    };
                    let posterior = &mut posteriors[index * width..][..width];
                    multiply_entries(posterior, message);
                    if child_count.is_multiple_of(RESCALING_PERIOD) {
                        normalise(posterior);
                    }
                }
            }
        }
        self.is_infinite = is_infinite;
        posteriors
    }

    /// Normalises the posteriors, and reweights the classes so that the mean posterior is the shares. That holds
    /// exactly in an infinite population. In a finite one the deviation would grow until one class took over.
    fn match_prior(&self, posteriors: &mut [f64]) {
        const ITERATION_COUNT: usize = 3;
        let shares = &self.model.shares;
        let mut factors = vec![1.0; self.class_count];
        for _ in 0..ITERATION_COUNT {
            let mut means = vec![0.0; self.class_count];
            for (members, share) in
                posteriors.chunks_mut(self.member_count * self.class_count).zip(shares)
            {
                let weight = share / self.member_count as f64;
                for posterior in members.chunks_mut(self.class_count) {
                    multiply_entries(posterior, &factors);
                    normalise(posterior);
                    for (mean, probability) in means.iter_mut().zip(&*posterior) {
                        *mean += weight * probability;
                    }
                }
            }
            factors = shares.iter().zip(means).map(|(share, mean)| share / mean).collect();
        }
    }
}

fn find_max(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}

fn multiply_entries(values: &mut [f64], factors: &[f64]) {
    for (value, factor) in values.iter_mut().zip(factors) {
        *value *= factor;
    }
}

fn normalise(values: &mut [f64]) {
    let scale = 1.0 / values.iter().sum::<f64>();
    for value in values {
        *value *= scale;
    }
}

fn rescale_message(message: &mut [f64]) {
    let scale = 1.0 / find_max(message);
    for entry in message {
        *entry = (*entry * scale).max(MIN_LIKELIHOOD);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_equal_classes_agree_with_density_evolution_on_a_grid() {
        for (a, b, delta) in [(5.0, 1.0, 0.1), (1.0, 5.0, 0.02), (12.0, 4.0, 0.1), (3.0, 0.0, 0.3)]
        {
            let sampled = Classes::from_planted(a, b, &[1.0, 1.0], delta)
                .unwrap()
                .sample_bounded_limit()
                .unwrap();
            let expected = BoundedLimit::new(a, b, delta).unwrap();
            for (actual, expected) in [
                (sampled.all_nodes.value, expected.all_nodes.value),
                (sampled.giant.unwrap().value, expected.giant.unwrap().value),
                (sampled.giant.unwrap().slack, 0.0),
            ] {
                assert!(
                    (actual - expected).abs() < 0.003,
                    "{actual} for {expected} at a = {a}, b = {b}"
                );
            }
        }
    }
}
