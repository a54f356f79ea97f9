//! The counterexample to Theorem 1, by counting errors.

use qsd::Method;
use qsd_sim::Assignment;
use qsd_sim::sweep::{Grid, Plan};

use crate::table::{cells, significant};
use crate::{Artefact, Built, Context, Table};

pub const ARTEFACT: Artefact = Artefact {
    name: "counterexample",
    about: "Errors of balanced and of the genie, with fixed and with independent class sizes",
    build,
};

const NODES: f64 = 200.0;
const A: f64 = 7.0;
const B: f64 = 1.0;
const DELTA: f64 = 0.3;
/// The numbers of graphs. With independent classes `balanced` errs in most graphs, so fewer suffice.
const RUNS: [(Assignment, usize); 2] =
    [(Assignment::Exact, 30_000), (Assignment::Independent, 6000)];

fn build(context: &Context) -> anyhow::Result<Built> {
    let mut numbers =
        Table::new(["assignment", "method", "graphs", "errors", "mean", "low", "high"]);
    let mut display =
        Table::new(["Assignment", "Estimator", "Graphs", "Errors", "Errors per million nodes"]);
    for (assignment, trials) in RUNS {
        let plan = Plan {
            grid: Grid { n: vec![NODES], a: vec![A], b: vec![B], delta: vec![DELTA] },
            assignment,
            methods: vec![Method::Genie, Method::Mixed, Method::Balanced],
            trials,
            seed: context.seed_for("counterexample"),
            ..Plan::default()
        };
        for row in plan.check()?.run()? {
            let counts = cells![assignment.name(), row.method, trials, row.errors.unwrap_or(0.0)];
            let rates = [row.error.mean.unwrap_or(0.0), row.error.low, row.error.high];
            numbers.push([&counts[..], &rates.map(|rate| significant(rate, 4))].concat());
            let [mean, low, high] = rates.map(|rate| significant(1e6 * rate, 3));
            display.push([counts, cells![format!("{mean} ({low} to {high})")]].concat());
        }
    }
    let notes = format!(
        "The model has n = {NODES}, a = {A}, b = {B} and δ = {DELTA}. Errors are counted on the unrevealed nodes, a tie is \
         half of one, and intervals are 95%."
    );
    Ok(Built::Table { numbers, display, notes })
}
