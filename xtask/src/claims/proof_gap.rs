//! Theorems 2 and 4 where their proofs have a gap.
//!
//! The proofs add the probability that some degree is out of range, at least n^(1 − (a + b)/2), to one node's
//! error. For ab < 1 that term is the larger. Scaling the degree would leave this region, so errors are counted as n
//! grows.

use qsd::Method;
use qsd_sim::Summary;
use qsd_sim::sweep::Plan;
use qsd_theory::{Parameters, Score};

use super::{Check, Claim, Hypothesis, Interval, Kind, RISK, Tolerance};
use crate::Context;
use crate::experiments::{sizes, sweeps};
use crate::maths::{Maths, Mutation};

/// The a and b that are used unless the model itself lies in the gap. The proofs give 0.2 there, and I is 0.72.
const DEFAULT_RATES: [f64; 2] = [2.3, 0.1];
/// The sizes, as multiples of the smallest.
const SIZE_FACTORS: [usize; 3] = [1, 4, 16];
/// The number of nodes in all the graphs of one size.
const NODES_PER_SIZE: usize = 1_000_000;
const MIN_GRAPHS: usize = 10;
/// A counted exponent over the claimed one.
const EXPONENT: Tolerance = Tolerance::within(0.8, 1.2).failing_outside(0.67, 1.5);

pub const CLAIMS: &[Claim] = &[
    Claim {
        name: "Theorem 2, ab < 1",
        statement: "The rate of qsd holds where the proof gives only the exponent (a + b)/2 − 1",
        kind: Kind::Asymptotic,
        assumes: Hypothesis::Nothing,
        checks: |context, maths| check_exponent(context, maths, Method::Qsd, Score::Qsd),
    },
    Claim {
        name: "Theorem 4, ab < 1",
        statement: "The rate of κQ − S holds there too",
        kind: Kind::Asymptotic,
        assumes: Hypothesis::Nothing,
        checks: |context, maths| check_exponent(context, maths, Method::Kappa, Score::Mixed),
    },
];

/// The exponent is I minus the power of n in the method's error over its linear score's, which removes the prefactor.
fn check_exponent(
    context: &Context,
    maths: Maths,
    method: Method,
    score: Score,
) -> anyhow::Result<Vec<Check>> {
    let [a, b, delta] = context.model.values();
    let [a, b] = if a * b < 1.0 && context.model.is_connected() { [a, b] } else { DEFAULT_RATES };
    let model = Parameters::new(a, b, delta)?;
    let mut ratios = Vec::new();
    for nodes in SIZE_FACTORS.map(|factor| factor * sizes::nodes_for(&model, 0.0, 0.5)) {
        let cell = sizes::cell(&model, nodes);
        let graph_count = NODES_PER_SIZE * context.effort() / nodes;
        if graph_count < MIN_GRAPHS || !sizes::is_feasible(context, &cell) {
            break;
        }
        let plan = Plan {
            methods: vec![Method::Qsd, Method::Kappa],
            ..sweeps::plan(context, &cell, method, graph_count)
        };
        let (cell_model, finite) = cell.theory()?;
        let exact = finite.error(cell_model.weights(score))?;
        let all = sweeps::run_methods(context, plan)?;
        let rates = all.iter().filter(|(other, _)| *other == method).flat_map(|(_, rates)| rates);
        ratios.push((nodes as f64, Summary::of(rates.map(|rate| rate / exact))));
    }
    let claimed = if maths.has(Mutation::ProvedExponent) {
        model.proved_exponent(score)
    } else {
        maths.at(model).exponent(score)
    };
    let has_errors = ratios.iter().all(|(_, ratio)| ratio.mean > 0.0);
    let slope = if has_errors { Interval::slope(&ratios, RISK) } else { Interval::UNKNOWN };
    let measured = Interval::exactly(model.exponent(score)).minus(slope);
    let name = format!("exponent in n at a = {a}, b = {b} over claimed");
    Ok(vec![Check::new(name, measured.map(|exponent| exponent / claimed), EXPONENT)])
}
