//! At bounded degree the quasi-stationary distribution gathers on a few nodes as n grows, unless it teleports.

use qsd::Method;
use qsd_plot::{Axis, Colour, Figure, Mark, Panel, Series};
use qsd_sim::Summary;
use qsd_theory::BoundedLimit;

use crate::experiments::localisation::{SIZES, occupied};
use crate::experiments::recovery::{A, B, DELTA};
use crate::{Artefact, Built, Context};

pub const ARTEFACT: Artefact = Artefact {
    name: "localisation",
    about: "The localisation of the quasi-stationary distribution at bounded degree",
    build,
};

fn build(context: &Context) -> anyhow::Result<Built> {
    let limit = BoundedLimit::new(A, B, DELTA)?;
    let line = |name, mark, value: &dyn Fn(f64) -> f64| {
        Series::new(
            name,
            Colour::GREY,
            mark,
            [SIZES[0], SIZES[4]].map(|n| (n as f64, value(n as f64))),
        )
    };
    let mut left =
        vec![line("size of the giant component", Mark::Dashed, &|n| n * limit.giant_share)];
    let mut right = vec![line("limit", Mark::Line, &|_| limit.giant.map_or(f64::NAN, |g| g.value))];
    for method in [Method::Qsd, Method::Teleport] {
        let mut spreads = Vec::new();
        let mut recoveries = Vec::new();
        for n in SIZES {
            let graphs = occupied(context, method, n)?;
            let spread = Summary::of(graphs.iter().map(|graph| graph.spread.ln()));
            let (low, high) = spread.interval();
            spreads.push((n as f64, spread.mean.exp(), (low.exp(), high.exp())));
            let recovery = Summary::of(graphs.iter().map(|graph| graph.recovery));
            recoveries.push((n as f64, recovery.mean, recovery.interval()));
        }
        let series = |points| {
            Series::new(method.name(), Colour::of_method(method.name()), Mark::Joined, points)
        };
        left.push(series(spreads));
        right.push(series(recoveries));
    }
    Ok(Built::Figure(Figure::row(vec![
        Panel::new(Axis::log("n"), Axis::log("1 / Σμ², geometric mean"), left)
            .titled("(a) Nodes that the walk occupies"),
        Panel::new(Axis::log("n"), Axis::linear("Recovery rate"), right).titled("(b) Recovery"),
    ])))
}
