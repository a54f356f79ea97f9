//! The paper's Table 1 beside ours.

use std::rc::Rc;

use qsd::Method;
use qsd_datasets::Recipe;
use qsd_graph::Regime;

use crate::experiments::recovery::{
    A, B, DELTA, NODES, Recovery, SPECTRAL, TRIALS, paper_model, with_margin,
};
use crate::table::{cells, fixed, yes_no};
use crate::{Artefact, Built, Context, Table};

pub(crate) const ARTEFACT: Artefact =
    Artefact { name: "table1", about: "Table 1: recovery rates, the paper's beside ours", build };

const ESTIMATORS: [Method; 8] = [
    SPECTRAL[0],
    SPECTRAL[1],
    Method::Qsd,
    Method::Mixed,
    Method::Vote,
    Method::TwoMeans,
    Method::Genie,
    Method::BetheHessian,
];

#[derive(Clone, Copy)]
pub(crate) enum Data {
    Model(Regime),
    Bundled(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub name: &'static str,
    pub data: Data,
    /// The paper's nodes, spectral rate and QSD rate, as it prints them.
    pub printed: [&'static str; 3],
}

const fn row(name: &'static str, data: Data, printed: [&'static str; 3]) -> Row {
    Row { name, data, printed }
}

pub(crate) const ROWS: [Row; 9] = [
    row("SBM-connected", Data::Model(Regime::Connected), ["2000", "1", "0.992"]),
    row("SBM-bounded-degree", Data::Model(Regime::Bounded), ["2000", "0.502", "0.81"]),
    row("IONOSPHERE", Data::Bundled("ionosphere"), ["351", "0.69", "0.67"]),
    row("DIABETES", Data::Bundled("diabetes"), ["768", "0.522", "0.67"]),
    row("WDBC", Data::Bundled("wdbc"), ["683", "0.70", "0.55"]),
    row("POLBLOGS", Data::Bundled("polblogs"), ["1224", "0.915", "0.943"]),
    row("SPAM", Data::Bundled("spam"), ["4601", "0.673", "0.70"]),
    row("GISETTE", Data::Bundled("gisette"), ["7000", "0.906", "0.959"]),
    row("MNIST 4 vs 9", Data::Bundled("mnist49"), ["", "", ""]),
];

/// The number of nodes before the restriction to the giant component, and what was recovered.
pub(crate) type Measured = (usize, Recovery);

impl Row {
    /// Runs the row's trials.
    pub(crate) fn measure(&self, context: &Context) -> anyhow::Result<Rc<Measured>> {
        let mut estimators = ESTIMATORS.to_vec();
        if let Data::Model(_) = self.data {
            estimators.push(Method::Kappa);
        }
        context.once(self.name, || self.run(context, &estimators, TRIALS))
    }

    /// Runs any estimators on the row's graphs and reveals.
    pub(crate) fn run(
        &self,
        context: &Context,
        estimators: &[Method],
        trials: usize,
    ) -> anyhow::Result<Measured> {
        let seed = context.seed_for(self.name);
        match self.data {
            Data::Model(regime) => {
                let model = paper_model(NODES, regime);
                Ok((NODES, Recovery::on_model(&model, estimators, trials, seed)?))
            }
            Data::Bundled(name) => {
                let dataset = context.dataset(name, Recipe::default())?;
                Ok((
                    dataset.all_nodes,
                    Recovery::on_graph(&dataset.giant, estimators, trials, seed)?,
                ))
            }
        }
    }
}

/// Whether a printed figure, give or take its rounding, lies in a range.
pub(crate) fn within(printed: &str, (low, high): (f64, f64)) -> Option<bool> {
    // The paper's bare "1" stands among figures with three decimals.
    let decimals = printed.split_once('.').map_or(3, |(_, fraction)| fraction.len());
    let value = printed.parse::<f64>().ok()?;
    let rounding = 0.5 / 10f64.powi(decimals as i32);
    Some(value + rounding >= low && value - rounding <= high)
}

struct Tables {
    numbers: Table,
    display: Table,
}

impl Tables {
    fn new() -> Self {
        let numbers = "dataset method paper mean low high sd spread_low spread_high paper_within_spread \
                       paper_nodes nodes giant_nodes majority";
        let display = "Data set|Nodes: paper|ours, all → giant|Majority|Spectral: paper|ours, A|\
                       ours, normalised|In spread|QSD: paper|ours|In spread";
        Self {
            numbers: Table::new(numbers.split_whitespace()),
            display: Table::new(display.split('|')),
        }
    }

    fn push(
        &mut self,
        Row { name, printed: [nodes, spectral, qsd], .. }: Row,
        (all, recovery): &Measured,
    ) {
        let giant = recovery.nodes();
        let majority = recovery.majority();
        let inside = |estimator, printed| within(printed, recovery.spread(estimator));
        let verdict = |inside: Option<bool>| inside.map_or("", yes_no);
        for (method, estimator, paper) in [
            ("spectral_adjacency", SPECTRAL[0], spectral),
            ("spectral_normalised", SPECTRAL[1], spectral),
            ("qsd", Method::Qsd, qsd),
        ] {
            let summary = recovery.summary(estimator);
            let (least, most) = recovery.spread(estimator);
            let (low, high) = summary.interval();
            let mut row = cells![name, method, paper];
            row.extend([summary.mean, low, high, summary.sd, least, most].map(|v| fixed(v, 6)));
            row.extend(cells![
                verdict(inside(estimator, paper)),
                nodes,
                all,
                giant,
                fixed(majority, 4)
            ]);
            self.numbers.push(row);
        }
        let ours = |estimator| with_margin(&recovery.summary(estimator));
        self.display.push(cells![
            name,
            nodes,
            format!("{all} → {giant}"),
            fixed(majority, 3),
            spectral,
            ours(SPECTRAL[0]),
            ours(SPECTRAL[1]),
            verdict(inside(SPECTRAL[0], spectral).max(inside(SPECTRAL[1], spectral))),
            qsd,
            ours(Method::Qsd),
            verdict(inside(Method::Qsd, qsd)),
        ]);
    }
}

fn build(context: &Context) -> anyhow::Result<Built> {
    let mut tables = Tables::new();
    for row in ROWS {
        tables.push(row, &*row.measure(context)?);
    }
    let notes = format!(
        "Ours are means over {TRIALS} seeded trials with 95% intervals, on the unrevealed nodes of the \
         giant component. Each trial reveals {}% of each class, and a tie is half an error. The block \
         models have a = {A} and b = {B}, and a fresh graph in each trial. \"In spread\" says whether \
         the paper's figure, give or take its rounding, lies within the central 95% of our single \
         trials; for spectral clustering, with either matrix. MNIST 4 vs 9 is not in the paper.",
        DELTA * 100.0
    );
    Ok(Built::Table { numbers: tables.numbers, display: tables.display, notes })
}
