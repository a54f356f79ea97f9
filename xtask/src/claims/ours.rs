//! What we add to the paper. None of it is proved.

use qsd::Method;
use qsd_graph::Regime;
use qsd_sim::ErrorRate;
use qsd_sim::sweep::Cell;
use qsd_theory::{Score, Weights};

use super::{Check, Claim, Hypothesis, Interval, Kind, RISK, Tolerance};
use crate::Context;
use crate::experiments::localisation::{SIZES, occupied};
use crate::experiments::recovery::{NODES, paper_cell};
use crate::experiments::{sizes, sweeps};
use crate::maths::estimators::{FIRST_STEP, UNSCALED_MIXED};
use crate::maths::{Maths, Mutation};

/// Enough graphs at n = 2000 for some hundreds of the genie's errors.
const GRAPHS: usize = 600;
/// The prediction for `mixed` is tried where I ln n is at most this, so that errors can be counted.
const VISIBLE_EXPONENT: f64 = 6.0;
const BUDGET: f64 = 5e7;
/// The simulated recovery rate of `teleport` minus the cavity prediction.
const CAVITY_DIFFERENCE: Tolerance =
    Tolerance::within(-0.005, 0.005).failing_outside(-0.0075, 0.0075);

pub const CLAIMS: &[Claim] = &[
    Claim {
        name: "Ours 1",
        statement: "Unproved: rescaled, mixed errs on under 1% of the nodes at shares of 3 to 1, a = 9 and b = 1",
        kind: Kind::Empirical,
        assumes: Hypothesis::PaperParameters,
        checks: unequal_classes,
    },
    Claim {
        name: "Ours 2",
        statement: "Unproved: mixed errs as the genie's score does once its neighbours' noise is added",
        kind: Kind::Empirical,
        assumes: Hypothesis::RevealedNeighbours,
        checks: predicted_error,
    },
    Claim {
        name: "Ours 3",
        statement: "Unproved: teleport has at most 1.3 times the genie's error, and 2.5 times at δ = 0.01",
        kind: Kind::Empirical,
        assumes: Hypothesis::PaperParameters,
        checks: near_the_genie,
    },
    Claim {
        name: "Ours 4",
        statement: "Unproved: at bounded degree the teleporting walk does not localise, and recovers over 78% of the nodes",
        kind: Kind::Empirical,
        assumes: Hypothesis::PaperParameters,
        checks: sparse,
    },
    Claim {
        name: "Ours 6",
        statement: "Unproved: at bounded degree teleport errs as its cavity equations predict",
        kind: Kind::Empirical,
        assumes: Hypothesis::PaperParameters,
        checks: check_cavity_prediction,
    },
];

fn error_rate(
    context: &Context,
    cell: &Cell,
    method: Method,
    graphs: usize,
) -> anyhow::Result<Interval> {
    let errors = sweeps::errors(context, sweeps::plan(context, cell, method, graphs))?;
    let ErrorRate { mean, low, high } = ErrorRate::of(&errors, RISK);
    Ok(Interval { value: mean.unwrap_or(0.0), low, high })
}

fn unequal_classes(context: &Context, maths: Maths) -> anyhow::Result<Vec<Check>> {
    let mut cell = paper_cell(NODES, Regime::Connected);
    cell.model.a = 9.0;
    cell.shares = [3.0, 1.0].into();
    let method = if maths.has(Mutation::NotRescaled) { UNSCALED_MIXED } else { Method::Mixed };
    Ok(vec![Check::new(
        "error rate",
        error_rate(context, &cell, method, 40)?,
        Tolerance::at_most(0.01),
    )])
}

fn predicted_error(context: &Context, maths: Maths) -> anyhow::Result<Vec<Check>> {
    let model = &context.model;
    let nodes = sizes::nodes_from(model, NODES as f64);
    let scale = (VISIBLE_EXPONENT / (model.exponent(Score::Mixed) * (nodes as f64).ln())).min(1.0);
    let cell = sizes::cell_with_degree(model, nodes, scale * sizes::own_degree(model, nodes));
    let Some((_, finite)) = cell.theory().ok().filter(|_| sizes::suits_mean_field(context, &cell))
    else {
        return Ok(Vec::new());
    };
    let predicted = if maths.has(Mutation::NoiseIgnored) {
        finite.error(Weights::GENIE).ok()
    } else {
        finite.mixed_error()
    };
    let graphs = sizes::repeats(context, &cell, BUDGET, 10, GRAPHS);
    let ratio = error_rate(context, &cell, Method::Mixed, graphs)?
        .map(|rate| rate / predicted.unwrap_or(f64::NAN));
    Ok(vec![Check::new(
        "error over predicted",
        ratio,
        Tolerance::within(0.8, 1.25).failing_outside(0.67, 1.5),
    )])
}

fn near_the_genie(context: &Context, maths: Maths) -> anyhow::Result<Vec<Check>> {
    let method = if maths.has(Mutation::NoMajorityStep) { FIRST_STEP } else { Method::Teleport };
    let check = |(delta, most): (f64, f64)| {
        let mut cell = paper_cell(NODES, Regime::Connected);
        cell.delta = delta;
        let (_, finite) = cell.theory()?;
        let floor = finite.error(Weights::GENIE)?;
        let ratio =
            error_rate(context, &cell, method, GRAPHS * context.effort())?.map(|rate| rate / floor);
        Ok(Check::new(
            format!("error over the genie's at δ = {delta}"),
            ratio,
            Tolerance::at_most(most),
        ))
    };
    [(0.1, 1.3), (0.01, 2.5)].into_iter().map(check).collect()
}

fn sparse(context: &Context, maths: Maths) -> anyhow::Result<Vec<Check>> {
    let method = if maths.has(Mutation::NoJumps) { Method::Qsd } else { Method::Teleport };
    let nodes = SIZES[SIZES.len() - 1];
    let graphs = occupied(context, method, nodes)?;
    // Localisation is erratic, and one graph on which it happens refutes the claim.
    let least = graphs.iter().map(|graph| graph.spread / graph.nodes as f64).fold(1.0, f64::min);
    let name = format!("least share of {nodes} nodes that it occupies in {} graphs", graphs.len());
    Ok(vec![
        Check::new(name, Interval::exactly(least), Tolerance::at_least(0.1)),
        Check::new(
            "recovery rate",
            Interval::mean(graphs.iter().map(|graph| graph.recovery)),
            Tolerance::at_least(0.78),
        ),
    ])
}

/// At the paper's rates, and at the mean degree 8, where the second step matters more.
fn check_cavity_prediction(context: &Context, maths: Maths) -> anyhow::Result<Vec<Check>> {
    let sparse = paper_cell(SIZES[SIZES.len() - 1], Regime::Bounded);
    let sparse_graphs = occupied(context, Method::Teleport, sparse.model.nodes)?;
    let mut dense = paper_cell(64_000, Regime::Bounded);
    (dense.model.a, dense.model.b) = (12.0, 4.0);
    let dense_errors = sweeps::errors(
        context,
        sweeps::plan(context, &dense, Method::Teleport, 12 * context.effort()),
    )?;
    let check = |cell: &Cell, recovery: Interval| {
        let prediction =
            context.once(&format!("cavity {cell}"), || Ok(cell.classes()?.predict_teleport()))?;
        let predicted = prediction.map_or(f64::NAN, |prediction| {
            if maths.has(Mutation::CavityFirstStep) {
                prediction.first_step_accuracy
            } else {
                prediction.accuracy
            }
        });
        let name =
            format!("recovery rate less predicted at a = {}, b = {}", cell.model.a, cell.model.b);
        Ok(Check::new(name, recovery.map(|rate| rate - predicted), CAVITY_DIFFERENCE))
    };
    [
        check(&sparse, Interval::mean(sparse_graphs.iter().map(|graph| graph.recovery))),
        check(&dense, Interval::mean(dense_errors.iter().map(|errors| errors.recovery()))),
    ]
    .into_iter()
    .collect()
}
