//! Attempts to beat the genie, above the threshold of exact recovery.

use qsd::Method;
use qsd_graph::Regime;
use qsd_sim::rare::sample_with_genie_tilt;
use qsd_sim::sweep::{Cell, Plan};
use qsd_sim::{Assignment, repeat};
use qsd_theory::{Parameters, Score, Weights};

use super::sizes;
use super::sweeps::{self, MethodRates};
use crate::Context;

/// The exponent I at which all estimators are compared. The model's a and b are scaled to give it.
const COMPARISON_EXPONENT: f64 = 1.5;
const MIN_NODES: usize = 200;
/// Each class has at least this many revealed nodes, and as many unrevealed ones.
const MIN_GROUP_SIZE: f64 = 10.0;
const MAX_EDGE_PROBABILITY: f64 = 0.3;
/// Every probe is a fit, so larger graphs than these are not drawn. The unit is that of [`sizes::work`].
const MAX_COMPARISON_WORK: f64 = 3e4;
const COMPARISON_TRIALS: usize = 16;
/// The a, b and δ at which the error of `balanced` is followed in n. They give I = 2. At a smaller δ it errs mostly
/// through its neighbours' noise, which no tilt of the pair reaches.
pub const GROWTH_MODEL: [f64; 3] = [9.0, 1.0, 0.3];
/// The two sizes, each with its number of trials.
const GROWTH_SIZES: [(usize, usize); 2] = [(200, 80), (1600, 40)];

/// The smallest suitable cell for the comparison.
fn create_cell(model: &Parameters) -> anyhow::Result<Cell> {
    let [a, b, delta] = model.values();
    let scale = COMPARISON_EXPONENT / model.exponent(Score::Mixed);
    let is_suitable = |&nodes: &usize| {
        nodes as f64 * delta.min(1.0 - delta) / 2.0 >= MIN_GROUP_SIZE
            && scale * a * Regime::Connected.scale(nodes as f64) <= MAX_EDGE_PROBABILITY
    };
    let nodes = (0..32)
        .map(|doublings| MIN_NODES << doublings)
        .find(is_suitable)
        .unwrap_or(MIN_NODES << 32);
    Ok(sizes::cell(&Parameters::new(scale * a, scale * b, delta)?, nodes))
}

/// Every registered estimator's weighted error rate in each trial of importance sampling, the genie's included.
/// There are none if the graphs would be too large.
pub fn compare_estimators(
    context: &Context,
    assignment: Assignment,
) -> anyhow::Result<MethodRates> {
    let mut cell = create_cell(&context.model)?;
    cell.assignment = assignment;
    if sizes::work(&cell) > MAX_COMPARISON_WORK {
        return Ok(MethodRates::default());
    }
    let name = format!("comparison with {} classes", assignment.name());
    context.once(&name, || {
        let methods = Method::all_for_simulation();
        let trial_count = COMPARISON_TRIALS * context.effort();
        let trials = repeat(context.seed_for(&name), trial_count, |rng| {
            sample_with_genie_tilt(&cell, &methods, rng)
        })?;
        let collect_rates = |column: usize| trials.iter().map(|rates| rates[column]).collect();
        Ok(methods
            .into_iter()
            .enumerate()
            .map(|(column, method)| (method, collect_rates(column)))
            .collect())
    })
}

/// The error of `balanced` at one size.
pub struct SizePoint {
    pub node_count: usize,
    /// Each trial's weighted error rate, over the exact probability that one given pair swaps under the genie's score.
    pub relative_rates: Vec<f64>,
}

/// Measures `balanced` at two sizes, by tilting a pair of nodes.
pub fn measure_balanced_growth(context: &Context) -> anyhow::Result<[SizePoint; 2]> {
    let [a, b, delta] = GROWTH_MODEL;
    let measure = |(node_count, trial_count): (usize, usize)| {
        let cell = sizes::cell(&Parameters::new(a, b, delta)?, node_count);
        // The sum of two nodes' scores is the score of one node in a graph of twice the size, at the same p and q.
        let factor = 2.0 * (node_count as f64).ln();
        let doubled =
            Parameters::new(factor * a, factor * b, delta)?.bounded(2 * node_count as u64)?;
        let swap_probability = doubled.error(Weights::GENIE)?;
        let plan = sweeps::plan(context, &cell, Method::Balanced, trial_count * context.effort());
        let trials = sweeps::errors(context, Plan { rare: true, ..plan })?;
        let relative_rates = trials.iter().map(|errors| errors.rate() / swap_probability).collect();
        anyhow::Ok(SizePoint { node_count, relative_rates })
    };
    Ok([measure(GROWTH_SIZES[0])?, measure(GROWTH_SIZES[1])?])
}
