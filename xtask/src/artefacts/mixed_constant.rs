//! How much more often `mixed` errs than the genie, beside our prediction.

use qsd::Method;
use qsd_graph::{Planted, Regime};
use qsd_plot::{Axis, Colour, Figure, Mark, Panel, Series};
use qsd_sim::ErrorRate;
use qsd_sim::sweep::{Cell, Plan};
use qsd_theory::Weights;

use crate::experiments::recovery::{A, B, NODES, paper_model};
use crate::experiments::{sizes, sweeps};
use crate::table::{cells, fixed, significant};
use crate::{Artefact, Built, Context, Table};

pub const FIGURE: Artefact = Artefact {
    name: "over_genie",
    about: "Error over the genie's against the revealed share",
    build: figure,
};

pub const TABLE: Artefact = Artefact {
    name: "mixed_constant",
    about: "The error of mixed over the genie's, sampled and predicted",
    build: table,
};

const DELTAS: [f64; 5] = [0.01, 0.02, 0.05, 0.1, 0.3];
const GRAPHS: usize = 600;
/// a, b and δ. The last rows have too few revealed neighbours for the limit.
const GRID: [[f64; 3]; 8] = [
    [5.0, 1.0, 0.3],
    [6.0, 2.0, 0.3],
    [3.0, 0.5, 0.1],
    [5.0, 1.0, 0.1],
    [15.0, 3.0, 0.1],
    [8.0, 2.0, 0.05],
    [10.0, 2.0, 0.02],
    [5.0, 1.0, 0.02],
];
const GRID_NODES: usize = 1000;
const RARE_TRIALS: usize = 50;

/// The genie's exact error, and over it the predicted error and its limit.
fn theory(cell: &Cell) -> anyhow::Result<[f64; 3]> {
    let (model, finite) = cell.theory()?;
    let floor = finite.error(Weights::GENIE)?;
    Ok([floor, finite.mixed_error().unwrap_or(f64::NAN) / floor, model.mixed_constant()])
}

fn figure(context: &Context) -> anyhow::Result<Built> {
    let cell = |delta| Cell::new(paper_model(NODES, Regime::Connected), delta);
    let predicted: Vec<_> = DELTAS
        .into_iter()
        .map(|delta| anyhow::Ok((delta, theory(&cell(delta))?[1])))
        .collect::<Result<_, _>>()?;
    let mut limit = Vec::new();
    for delta in
        (0..=30).map(|step| DELTAS[0] * (DELTAS[4] / DELTAS[0]).powf(f64::from(step) / 30.0))
    {
        limit.push((delta, cell(delta).theory()?.0.mixed_constant()));
    }
    let mut series = vec![
        Series::new("predicted", Colour::VERMILION, Mark::Dotted, predicted),
        Series::new("its limit", Colour::GREY, Mark::Dashed, limit),
    ];
    // Spectral clustering uses no label, so one δ stands for all.
    for (method, deltas) in [
        (Method::Mixed, &DELTAS[..]),
        (Method::Teleport, &DELTAS),
        (Method::SpectralNormalised, &DELTAS[..1]),
    ] {
        let point = |delta: f64| {
            let [floor, ..] = theory(&cell(delta))?;
            let rate = ErrorRate::of(
                &sweeps::errors(context, sweeps::plan(context, &cell(delta), method, GRAPHS))?,
                0.05,
            );
            anyhow::Ok((
                delta,
                rate.mean.unwrap_or(f64::NAN) / floor,
                (rate.low / floor, rate.high / floor),
            ))
        };
        let points: Vec<_> = deltas.iter().copied().map(point).collect::<Result<_, _>>()?;
        let (mut name, mut colour) = (method.name(), Colour::of_method(method.name()));
        if let [(_, ratio, _)] = points[..] {
            (name, colour) = ("spectral, no labels", Colour::SKY);
            series.push(Series::new(
                name,
                colour,
                Mark::Line,
                [DELTAS[0], DELTAS[4]].map(|delta| (delta, ratio)),
            ));
        }
        series.push(Series::new(name, colour, Mark::Markers, points));
    }
    let y = Axis::log("Error over the genie's").range(0.8, 100.0);
    let panel =
        Panel::new(Axis::log("δ"), y, series).titled(format!("n = {NODES}, a = {A}, b = {B}"));
    Ok(Built::Figure(Figure::row(vec![panel]).sized(340.0, 270.0)))
}

fn table(context: &Context) -> anyhow::Result<Built> {
    let mut numbers = Table::new([
        "a",
        "b",
        "delta",
        "revealed_neighbours",
        "genie",
        "value",
        "low",
        "high",
        "predicted",
        "limit",
    ]);
    let mut display = Table::new([
        "a",
        "b",
        "δ",
        "Revealed neighbours",
        "Genie's error",
        "Sampled",
        "Predicted",
        "Limit",
    ]);
    for [a, b, delta] in GRID {
        let cell = Cell::new(Planted { nodes: GRID_NODES, a, b, regime: Regime::Connected }, delta);
        let plan = Plan { rare: true, ..sweeps::plan(context, &cell, Method::Mixed, RARE_TRIALS) };
        let rate = plan.check()?.run()?[0].error;
        let [floor, predicted, constant] = theory(&cell)?;
        let ratios = [
            rate.mean.unwrap_or(f64::NAN) / floor,
            rate.low / floor,
            rate.high / floor,
            predicted,
            constant,
        ];
        let [value, low, high, predicted, constant] = ratios.map(|ratio| significant(ratio, 3));
        let setting =
            cells![a, b, delta, fixed(delta * sizes::degree(&cell), 1), format!("{floor:.1e}")];
        numbers.push([setting.clone(), cells![value, low, high, predicted, constant]].concat());
        display.push(
            [setting, cells![format!("{value} ({low} to {high})"), predicted, constant]].concat(),
        );
    }
    let notes = format!(
        "Each row is `qsd simulate --rare` at n = {GRID_NODES} with {RARE_TRIALS} trials and a 95% interval. The \
         prediction is for that n, and the limit is as n grows. Both are our heuristic, and are not proved."
    );
    Ok(Built::Table { numbers, display, notes })
}
