//! Accuracy at bounded degree, under the limit that density evolution gives.

use qsd::Method;
use qsd_graph::Regime;
use qsd_numerics::parallel::try_map_items;
use qsd_plot::{Axis, Colour, Figure, Mark, Panel, Series};
use qsd_sim::sweep::{Grid, Row, Sweep};
use qsd_theory::BoundedLimit;

use crate::experiments::recovery::DELTA;
use crate::{Artefact, Built, Context};

pub const ARTEFACT: Artefact = Artefact {
    name: "bounded_degree",
    about: "Accuracy at bounded degree against the SNR, under the density-evolution limit",
    build,
};

const NODES: f64 = 4000.0;
const GRAPHS: usize = 12;
/// Each mean degree, and the letters of its two panels.
const DEGREES: [(f64, [char; 2]); 2] = [(3.0, ['a', 'b']), (8.0, ['c', 'd'])];
const SNRS: [f64; 6] = [0.25, 0.5, 1.0, 1.5, 2.0, 2.5];
/// The methods of each panel. Those near the limit would hide each other in the first.
const LEFT: [Method; 3] = [Method::Vote, Method::BetheHessian, Method::Qsd];
const RIGHT: [Method; 3] = [Method::Qsd, Method::Teleport, Method::Auto];

/// a and b at this mean degree and signal-to-noise ratio.
fn compute_rates(degree: f64, snr: f64) -> (f64, f64) {
    (degree + (snr * degree).sqrt(), degree - (snr * degree).sqrt())
}

fn build(context: &Context) -> anyhow::Result<Built> {
    let mut panels = Vec::new();
    for (degree, letters) in DEGREES {
        panels.extend(create_panels(context, degree, letters)?);
    }
    Ok(Built::Figure(Figure::grid(panels, 2).sized(340.0, 215.0)))
}

fn create_panels(
    context: &Context,
    degree: f64,
    [left_letter, right_letter]: [char; 2],
) -> anyhow::Result<[Panel; 2]> {
    let seed = context.seed_for("bounded");
    let run_sweep = |snr: f64| {
        let (a, b) = compute_rates(degree, snr);
        let grid = Grid { n: vec![NODES], a: vec![a], b: vec![b], delta: vec![DELTA] };
        let sweep = Sweep::new(&grid, Regime::Bounded, [LEFT, RIGHT].concat(), GRAPHS, seed)?;
        anyhow::Ok(sweep.run()?.into_iter().map(|row| (snr, row)).collect::<Vec<_>>())
    };
    let rows = try_map_items(SNRS, 1, run_sweep)?.concat();
    let curve = try_map_items(0..=16, 1, |step| {
        compute_limit(degree, 2.6 * (f64::from(step) / 16.0).powi(2))
    })?;
    let mut left = vec![Series::new("limit", Colour::GREY, Mark::Line, curve)];
    left.extend(LEFT.map(|method| series(&rows, method, |_, error| 1.0 - error)));
    let mut right = Vec::from(RIGHT.map(|method| {
        series(&rows, method, |row, error| error - row.theory.limit.unwrap_or(f64::NAN))
    }));
    let predictions = rows
        .iter()
        .filter_map(|(snr, row)| Some((*snr, row.theory.predicted? - row.theory.limit?)));
    right.push(Series::new(
        "cavity prediction",
        Colour::of_method("teleport"),
        Mark::Dotted,
        predictions,
    ));
    let x = || Axis::linear("Signal-to-noise ratio");
    Ok([
        Panel::new(x(), Axis::linear("Recovery rate").range(0.5, 1.0), left)
            .titled(format!("({left_letter}) Recovery at degree {degree}")),
        Panel::new(x(), Axis::linear("Shortfall"), right)
            .titled(format!("({right_letter}) Below the limit")),
    ])
}

/// Belief propagation's recovery rate on the giant component, as n grows.
fn compute_limit(degree: f64, snr: f64) -> anyhow::Result<(f64, f64)> {
    let (a, b) = compute_rates(degree, snr);
    Ok((snr, BoundedLimit::new(a, b, DELTA)?.giant.map_or(f64::NAN, |giant| giant.value)))
}

/// `shown(row, error)` for one method, with its interval.
fn series(rows: &[(f64, Row)], method: Method, shown: fn(&Row, f64) -> f64) -> Series {
    let points = rows.iter().filter(|(_, row)| row.method == method).map(|(snr, row)| {
        let [mean, one_end, other] = [row.error.mean.unwrap_or(0.0), row.error.low, row.error.high]
            .map(|error| shown(row, error));
        (*snr, mean, (one_end.min(other), one_end.max(other)))
    });
    let colour = if method == Method::BetheHessian {
        Colour::ORANGE
    } else {
        Colour::of_method(method.name())
    };
    Series::new(
        method.name(),
        colour,
        if method == Method::Teleport { Mark::Markers } else { Mark::Joined },
        points,
    )
}
