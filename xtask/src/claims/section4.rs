//! What Section 4 of the paper observes in prose.

use std::rc::Rc;

use qsd::Method;
use qsd_graph::{LabelledGraph, Regime};
use qsd_sim::sweep::Cell;
use qsd_sim::{Errors, Instance, repeat};

use super::{Check, Claim, Hypothesis, Interval, Kind, Tolerance};
use crate::Context;
use crate::experiments::draw::Draw;
use crate::experiments::recovery::{NODES, SPECTRAL};
use crate::experiments::sizes;
use crate::maths::{Maths, Mutation, Variants, Walks};

const GRAPHS: usize = 40;
/// A method beats another if it recovers a thousandth of the nodes more. Only a negative lead refutes that: where
/// neither method errs, there is nothing to measure.
const LEAD: Tolerance = Tolerance::at_least(0.001).failing_outside(0.0, f64::INFINITY);
/// The share of nodes on the wrong side of the best line. The claim describes a picture, in which one
/// node in a hundred would not be seen.
const SEPARATED: Tolerance = Tolerance::at_most(0.0).approximately_up_to(0.01);

pub const CLAIMS: &[Claim] = &[
    Claim {
        name: "Section 4, 2-means",
        statement: "2-means on the two eigenvectors is subpar",
        kind: Kind::Empirical,
        assumes: Hypothesis::Connected,
        checks: |context, maths| {
            Ok(vec![lead("2-means", 0, &observe(context, Regime::Connected)?, maths)])
        },
    },
    Claim {
        name: "Section 4, separability",
        statement: "The two communities are linearly separable in the eigenvector plane",
        kind: Kind::Empirical,
        assumes: Hypothesis::Connected,
        checks: |context, maths| {
            let graphs = observe(context, Regime::Connected)?;
            let shares = graphs
                .iter()
                .filter_map(|graph| graph.best_line.as_ref())
                .map(|share| *share.under(maths));
            Ok(vec![Check::new(
                "share of nodes that the best line gets wrong",
                Interval::mean(shares),
                SEPARATED,
            )])
        },
    },
    Claim {
        name: "Section 4, sparse case",
        statement: "At bounded degree, side information beats spectral clustering",
        kind: Kind::Empirical,
        // The same condition gives the sparse graph a giant component.
        assumes: Hypothesis::Connected,
        checks: |context, maths| {
            let graphs = observe(context, Regime::Bounded)?;
            Ok(vec![
                lead("spectral clustering of A", 0, &graphs, maths),
                lead("the normalised one", 1, &graphs, maths),
                lead("the Bethe Hessian", 2, &graphs, maths),
            ])
        },
    },
];

/// The error rates on one graph.
struct Observed {
    qsd: Variants<f64>,
    rivals: Vec<Errors>,
    /// In the connected regime, that of the best line in the eigenvector plane.
    best_line: Option<Variants<f64>>,
}

fn lead(rival: &str, column: usize, graphs: &[Observed], maths: Maths) -> Check {
    let leads = graphs.iter().map(|graph| graph.rivals[column].rate() - graph.qsd.under(maths));
    Check::new(format!("qsd's lead over {rival}"), Interval::mean(leads), LEAD)
}

fn observe(context: &Context, regime: Regime) -> anyhow::Result<Rc<Vec<Observed>>> {
    let name = format!("section 4, {}", regime.name());
    context.once(&name, || {
        let mut cell: Cell =
            sizes::cell(&context.model, sizes::nodes_for(&context.model, NODES as f64, 0.5));
        cell.model.regime = regime;
        let graphs = if sizes::is_feasible(context, &cell) { GRAPHS * context.effort() } else { 0 };
        let mutations = context.mutations;
        repeat(context.seed_for(&name), graphs, |rng| observed(&Draw::new(&cell, rng)?, mutations))
    })
}

fn observed(draw: &Draw, mutations: &[Mutation]) -> anyhow::Result<Observed> {
    let is_connected = draw.cell.model.regime == Regime::Connected;
    let rivals: &[Method] = if is_connected {
        &[Method::TwoMeans]
    } else {
        &[SPECTRAL[0], SPECTRAL[1], Method::BetheHessian]
    };
    let instance =
        Instance::from(LabelledGraph { graph: draw.graph.clone(), truth: draw.truth.clone() });
    let walks = Walks::of(&draw.solve()?);
    let qsd = |maths| {
        let walks = walks.under(maths, &draw.graph, &draw.known);
        let guess =
            |node| Some(walks.q(maths, node)).filter(|&q| q != 0.0).map(|q| usize::from(q < 0.0));
        Errors::count(&draw.truth, &draw.known, guess).rate()
    };
    let line = |maths| {
        let walks = walks.under(maths, &draw.graph, &draw.known);
        let point = |u| Point {
            x: walks.left[0][u],
            y: walks.left[1][u],
            is_above: draw.truth.get(u) == Some(0),
        };
        let points: Vec<_> = draw.hidden().map(point).collect();
        best_line(&points) as f64 / points.len() as f64
    };
    Ok(Observed {
        qsd: Variants::new(draw.maths, mutations, Mutation::changes_scores, qsd),
        rivals: instance.errors(&draw.known, rivals)?,
        best_line: is_connected
            .then(|| Variants::new(draw.maths, mutations, Mutation::changes_walks, line)),
    })
}

struct Point {
    x: f64,
    y: f64,
    /// The side of the line that it belongs on.
    is_above: bool,
}

/// The fewest errors of a line y = tx + c. Zero is exact, because
/// the gap between the classes is concave in t. Other counts are the best of 201 slopes.
fn best_line(points: &[Point]) -> usize {
    let gap = |t: f64| {
        let side = |above: bool| {
            points.iter().filter(move |p| p.is_above == above).map(move |p| p.y - t * p.x)
        };
        side(true).fold(f64::MAX, f64::min) - side(false).fold(f64::MIN, f64::max)
    };
    let (widest, _) = (0..120).fold((-1e6, 1e6), |(low, high): (f64, f64), _| {
        let left = low + (high - low) / 3.0;
        let right = high - (high - low) / 3.0;
        if gap(left) < gap(right) { (left, high) } else { (low, right) }
    });
    let errors = |t: f64| {
        let mut heights: Vec<_> = points.iter().map(|p| (p.y - t * p.x, p.is_above)).collect();
        heights.sort_unstable_by(|(a, _), (b, _)| a.total_cmp(b));
        let all_above = heights.iter().filter(|(_, is_above)| !is_above).count();
        let cuts = heights.iter().scan(all_above, |wrong, &(_, is_above)| {
            *wrong = if is_above { *wrong + 1 } else { *wrong - 1 };
            Some(*wrong)
        });
        cuts.fold(all_above, usize::min)
    };
    (0..200).map(|step| errors(0.8 + f64::from(step) / 500.0)).fold(errors(widest), usize::min)
}
