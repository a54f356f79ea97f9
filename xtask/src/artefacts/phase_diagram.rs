//! The share of graphs that are recovered exactly, against each method's exponent.

use qsd::Method;
use qsd_graph::{Planted, Regime};
use qsd_plot::{Axis, Colour, Figure, Mark, Panel, Series};
use qsd_sim::share_interval;
use qsd_sim::sweep::Cell;
use qsd_theory::{Parameters, Score};

use crate::experiments::recovery::{B, PAPER_METHODS};
use crate::experiments::sweeps;
use crate::{Artefact, Built, Context};

pub const ARTEFACT: Artefact = Artefact {
    name: "phase_diagram",
    about: "The share of graphs recovered exactly, about the threshold I = 1",
    build,
};

const SIZES: [usize; 2] = [500, 4000];
const DELTA: f64 = 0.25;
const GRAPHS: usize = 50;
const EXPONENTS: [f64; 8] = [0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.15, 1.3];

/// The a at which the score has this exponent. An exponent scales with a and b together.
fn rate_for(score: Score, exponent: f64) -> anyhow::Result<f64> {
    Ok(exponent * Parameters::new(2.0 * B / exponent, B / exponent, DELTA)?.least_a(score))
}

/// The probability of exact recovery against the exponent, if the nodes erred independently under the linear score.
fn predict_recovery(score: Score, nodes: usize) -> anyhow::Result<Vec<(f64, f64)>> {
    let predict = |step: i32| {
        let exponent = EXPONENTS[0] + f64::from(step) * 0.05;
        let model = Parameters::new(rate_for(score, exponent)?, B, DELTA)?;
        Ok((exponent, model.connected(nodes as u64)?.recovery_probability(model.weights(score))?))
    };
    (0..=16).map(predict).collect()
}

fn build(context: &Context) -> anyhow::Result<Built> {
    let panel = |(method, score): (Method, Score)| -> anyhow::Result<Panel> {
        let mut series =
            vec![Series::new("threshold", Colour::GREY, Mark::Dashed, [(1.0, 0.0), (1.0, 1.0)])];
        for (index, nodes) in SIZES.into_iter().enumerate() {
            let point = |exponent: f64| {
                let model = Planted {
                    nodes,
                    a: rate_for(score, exponent)?,
                    b: B,
                    regime: Regime::Connected,
                };
                let errors = sweeps::errors(
                    context,
                    sweeps::plan(context, &Cell::new(model, DELTA), method, GRAPHS),
                )?;
                let exact = errors.iter().filter(|errors| errors.wrong == 0.0).count();
                anyhow::Ok((
                    exponent,
                    exact as f64 / GRAPHS as f64,
                    share_interval(exact, GRAPHS, 0.05),
                ))
            };
            let curve = predict_recovery(score, nodes)?;
            series.push(
                Series::new(
                    format!("n = {nodes}, predicted"),
                    Colour::nth(index),
                    Mark::Line,
                    curve,
                )
                .unlisted(),
            );
            let points: Vec<_> = EXPONENTS.into_iter().map(point).collect::<Result<_, _>>()?;
            series.push(Series::new(
                format!("n = {nodes}"),
                Colour::nth(index),
                Mark::Markers,
                points,
            ));
        }
        series.push(Series::key("first-order prediction", Mark::Line));
        let x = Axis::linear("Exponent I")
            .ticks([0.6, 0.8, 1.0, 1.2].map(|at| (at, format!("{at:.1}"))).into());
        Ok(Panel::new(x, Axis::linear("Share exact"), series).titled(score.name()))
    };
    let panels = PAPER_METHODS.into_iter().zip(Score::ALL).map(panel);
    Ok(Built::Figure(Figure::row(panels.collect::<Result<_, _>>()?).sized(226.0, 220.0)))
}
