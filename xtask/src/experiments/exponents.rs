//! The estimators' errors at two degrees, by importance sampling, from which their exponents follow.

use std::rc::Rc;

use qsd::{Method, QuasiStationary, Settings, methods};
use qsd_graph::Stream;
use qsd_sim::rare::Prober;
use qsd_sim::repeat;
use qsd_sim::sweep::{Cell, Plan};
use qsd_theory::{Parameters, Score};

use super::draw::{Draw, class_of};
use super::{sizes, sweeps};
use crate::Context;
use crate::maths::{Maths, Mutation, Variants, Walks};

/// The error falls by e to this power from the first degree to the second.
const FALL: f64 = 16.0;
/// The first degree is the model's own, if it lies between these limits. Below them a node has too few
/// neighbours, or revealed ones, for the first-order picture. Above, the error is under e⁻³⁰.
const LEAST_DEGREE: f64 = 20.0;
const LEAST_REVEALED_NEIGHBOURS: f64 = 2.0;
const MOST_FIRST_EXPONENT: f64 = 30.0;
/// At the second degree, edges are no likelier than this.
const MOST_P: f64 = 0.25;
const GRAPHS: usize = 40;
/// The work on one graph, and the fewest and most probes there.
const BUDGET: f64 = 3e6;
const LEAST_PROBES: usize = 1;
const MOST_PROBES: usize = 64;
/// Trials of a local method, which needs no graph, and the most nodes and neighbours that it gets.
const LOCAL_TRIALS: usize = 300;
const MOST_LOCAL_NODES: usize = 1_000_000;
const MOST_LOCAL_DEGREE: f64 = 2e4;

/// One probe's weighted errors.
pub struct Probed {
    /// The library's method.
    pub library: f64,
    /// κQ + wS.
    pub blend: Variants<f64>,
    /// The same with D(π₋ − π₊)/Z for Q.
    pub right: Variants<f64>,
}

/// The trials at one degree. There are none if the graphs would be too large.
pub struct Rung<T> {
    pub cell: Cell,
    pub trials: Vec<T>,
}

fn cells(model: &Parameters, score: Score) -> [Cell; 2] {
    let [a, b, delta] = model.values();
    let degree_per_exponent = (a + b) / 2.0 / model.exponent(score);
    let first = sizes::own_degree(model, 2000).min(MOST_FIRST_EXPONENT * degree_per_exponent);
    let first = first.max(LEAST_DEGREE).max(LEAST_REVEALED_NEIGHBOURS / delta);
    let second = first + FALL * degree_per_exponent;
    let nodes = sizes::nodes_from(model, (2.0 * second * a / (a + b) / MOST_P).max(1000.0));
    [first, second].map(|degree| sizes::cell_with_degree(model, nodes, degree))
}

/// The probes of each graph, for `qsd` or `mixed`.
pub fn probed(context: &Context, score: Score) -> anyhow::Result<Rc<Vec<Rung<Vec<Probed>>>>> {
    context.once(&format!("probed {score:?}"), || {
        let cells = cells(&context.model, score);
        let graphs = if cells.iter().all(|cell| sizes::suits_mean_field(context, cell)) {
            GRAPHS
        } else {
            0
        };
        let rung = |(index, cell): (usize, Cell)| {
            let probes = sizes::repeats(context, &cell, BUDGET, LEAST_PROBES, MOST_PROBES);
            let mutations = context.mutations;
            let trials =
                repeat(context.seed_for(&format!("probed {score:?} {index}")), graphs, |rng| {
                    let draw = Draw::new(&cell, rng)?;
                    let prober = Prober::new(&cell, Some(score), &draw.truth, &draw.known);
                    (0..probes).map(|_| probe(&draw, &prober, score, mutations, rng)).collect()
                })?;
            Ok(Rung { cell, trials })
        };
        cells.into_iter().enumerate().map(rung).collect()
    })
}

fn probe(
    draw: &Draw,
    prober: &Prober,
    score: Score,
    mutations: &[Mutation],
    rng: &mut Stream,
) -> anyhow::Result<Probed> {
    let probe = prober.draw(rng);
    let node = probe.node;
    let graph = probe.placed_in(&draw.graph);
    let mut solved = QuasiStationary::solve(&graph, &draw.known, &Settings::default())?;
    let library = if score == Score::Mixed {
        methods::mixed(&mut solved)?
    } else {
        methods::qsd(&mut solved)?
    };
    let walks = Walks::of(&solved);
    let vote = draw.margins(&probe.neighbours).revealed;
    let errors = |q: &dyn Fn(&Walks, Maths) -> f64| {
        Variants::new(draw.maths, mutations, Mutation::changes_scores, |maths| {
            let q = q(&walks.under(maths, &graph, &draw.known), maths);
            probe.error(class_of(maths.kappa(&draw.finite) * q + maths.vote_weight(score) * vote))
        })
    };
    Ok(Probed {
        library: probe.error(library.winner(node)),
        blend: errors(&|walks, maths| walks.q(maths, node)),
        right: errors(&|walks, maths| {
            graph.degree(node) * walks.right_difference(node)
                / maths.normaliser(&draw.finite, draw.nodes())
        }),
    })
}

/// The weighted error rates of the vote or the genie, whose linear score is `score`.
pub fn local(
    context: &Context,
    method: Method,
    score: Score,
) -> anyhow::Result<Rc<Vec<Rung<f64>>>> {
    context.once(&format!("local {method}"), || {
        cells(&context.model, score)
            .into_iter()
            .map(|cell| local_rung(context, method, cell))
            .collect()
    })
}

/// The same in one cell, as `qsd simulate --rare` finds them.
pub fn local_rung(context: &Context, method: Method, cell: Cell) -> anyhow::Result<Rung<f64>> {
    if cell.model.nodes > MOST_LOCAL_NODES || sizes::degree(&cell) > MOST_LOCAL_DEGREE {
        return Ok(Rung { cell, trials: Vec::new() });
    }
    let plan = Plan {
        rare: true,
        ..sweeps::plan(context, &cell, method, LOCAL_TRIALS * context.effort())
    };
    Ok(Rung {
        cell,
        trials: sweeps::errors(context, plan)?.iter().map(|errors| errors.rate()).collect(),
    })
}
