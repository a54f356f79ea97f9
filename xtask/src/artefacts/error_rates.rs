//! Simulated error rates in the connected regime, against n and against the vote's weight.

use qsd_graph::Regime;
use qsd_plot::{Axis, Colour, Figure, Mark, Panel, Series, sweep_figure};
use qsd_sim::ErrorRate;
use qsd_sim::sweep::Row;

use crate::experiments::error_rates::{Scored, VOTE_WEIGHTS, ladder};
use crate::experiments::recovery::{PAPER_METHODS, paper_cell, paper_parameters};
use crate::{Artefact, Built, Context};

pub const AGAINST_N: Artefact = Artefact {
    name: "error_rates",
    about: "Error against n, with exact predictions and Chernoff bounds",
    build: against_n,
};

pub const AGAINST_WEIGHT: Artefact = Artefact {
    name: "vote_weight",
    about: "Error of κQ + wS against the vote's weight w",
    build: against_weight,
};

fn against_n(context: &Context) -> anyhow::Result<Built> {
    let mut rows = Vec::new();
    for rung in ladder(context)?.iter() {
        let cell = paper_cell(rung.n, Regime::Connected);
        let scores = PAPER_METHODS.into_iter().zip([Scored::Vote, Scored::Qsd, Scored::Mixed]);
        rows.extend(
            scores.map(|(method, scored)| Row::new(cell.clone(), method, &rung.errors(scored))),
        );
    }
    Ok(Built::Figure(sweep_figure(&rows).sized(340.0, 290.0)))
}

fn against_weight(context: &Context) -> anyhow::Result<Built> {
    let ladder = ladder(context)?;
    let mut series = Vec::new();
    for (index, rung) in [0, 2, ladder.len() - 1].map(|rung| &ladder[rung]).into_iter().enumerate()
    {
        let name = format!("n = {}", rung.n);
        // The figure beside this one uses the first three colours for methods.
        let colour = [Colour::SKY, Colour::ORANGE, Colour::PURPLE][index];
        let exact = |step: i32| {
            let weight = f64::from(step) / 200.0 + 1e-6;
            rung.theory.error(paper_parameters().blend(weight)).map(|error| (weight, error))
        };
        let curve: Vec<_> = (-256..=4).map(exact).collect::<Result<_, _>>()?;
        series.push(Series::new(format!("{name}, exact"), colour, Mark::Line, curve).unlisted());
        let point = |&weight: &f64| {
            let rate = ErrorRate::of(&rung.errors(Scored::Blend(weight)), 0.05);
            Some((weight, rate.mean?, (rate.low, rate.high)))
        };
        let points = VOTE_WEIGHTS.iter().filter_map(point);
        series.push(Series::new(name, colour, Mark::Markers, points));
    }
    series.push(Series::key("first-order prediction", Mark::Line));
    series.push(Series::new("w = −1", Colour::BLACK, Mark::Dotted, [(-1.0, 2e-5), (-1.0, 2e-2)]));
    let panel = Panel::new(
        Axis::linear("Weight w of the vote in κQ + wS"),
        Axis::log("Error rate").range(2e-5, 2e-2),
        series,
    );
    Ok(Built::Figure(Figure::row(vec![panel]).sized(340.0, 290.0)))
}
