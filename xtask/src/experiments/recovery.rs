//! Recovery rates in the setting of the paper's Section 4.

use qsd::Method;
use qsd_graph::{Labels, Planted, Regime};
use qsd_sim::sweep::Cell;
use qsd_sim::{Instance, Reveal, Summary, quantile, repeat, sample_block_model};
use qsd_theory::Parameters;

use crate::Table;
use crate::table::{cells, fixed};

/// The paper's parameters did not survive in our copy of it. Of the pairs tried below the
/// exact-recovery threshold, this one fits both of its block-model rows.
pub const A: f64 = 5.0;
pub const B: f64 = 1.0;
pub const DELTA: f64 = 0.1;
pub const NODES: usize = 2000;
pub const TRIALS: usize = 100;
/// The paper's three estimators, in the order of the theory's scores.
pub const PAPER_METHODS: [Method; 3] = [Method::Vote, Method::Qsd, Method::Mixed];

pub const SPECTRAL: [Method; 2] = [Method::SpectralAdjacency, Method::SpectralNormalised];

pub fn paper_model(nodes: usize, regime: Regime) -> Planted {
    Planted { nodes, a: A, b: B, regime }
}

pub fn paper_parameters() -> Parameters {
    Parameters::new(A, B, DELTA).expect("the constants are valid")
}

pub fn paper_cell(nodes: usize, regime: Regime) -> Cell {
    Cell::new(paper_model(nodes, regime), DELTA)
}

/// What several estimators recovered, trial by trial.
pub struct Recovery {
    estimators: Vec<Method>,
    trials: Vec<Trial>,
}

struct Trial {
    rates: Vec<f64>,
    nodes: usize,
    majority: f64,
}

impl Trial {
    fn run(instance: &Instance, known: &Labels, estimators: &[Method]) -> anyhow::Result<Self> {
        let rates = instance.errors(known, estimators)?.iter().map(|e| e.recovery()).collect();
        let sizes = instance.sample.truth.class_sizes().into_iter().zip(known.class_sizes());
        let hidden: Vec<usize> = sizes.map(|(all, revealed)| all - revealed).collect();
        let majority =
            *hidden.iter().max().unwrap_or(&0) as f64 / hidden.iter().sum::<usize>() as f64;
        Ok(Self { rates, nodes: known.node_count(), majority })
    }
}

impl Recovery {
    /// A fresh graph and reveal in each trial.
    pub fn on_model(
        model: &Planted,
        estimators: &[Method],
        trials: usize,
        seed: u64,
    ) -> anyhow::Result<Self> {
        let (_, finite) = Cell::new(*model, DELTA).theory()?;
        let trials = repeat(seed, trials, |rng| {
            let mut instance = Instance::from(sample_block_model(model, rng)?);
            instance.kappa = Some(finite.kappa());
            Trial::run(
                &instance,
                &Reveal::fraction(DELTA)?.sample(&instance.sample.truth, rng),
                estimators,
            )
        })?;
        Ok(Self { estimators: estimators.into(), trials })
    }

    /// A fresh reveal of one graph in each trial.
    pub fn on_graph(
        instance: &Instance,
        estimators: &[Method],
        trials: usize,
        seed: u64,
    ) -> anyhow::Result<Self> {
        let trials = repeat(seed, trials, |rng| {
            Trial::run(
                instance,
                &Reveal::fraction(DELTA)?.sample(&instance.sample.truth, rng),
                estimators,
            )
        })?;
        Ok(Self { estimators: estimators.into(), trials })
    }

    /// An estimator's rate in each trial, or nothing if it was not run.
    pub fn rates(&self, estimator: Method) -> Vec<f64> {
        let column = self.estimators.iter().position(|&other| other == estimator);
        self.trials.iter().filter_map(|trial| Some(trial.rates[column?])).collect()
    }

    pub fn summary(&self, estimator: Method) -> Summary {
        Summary::of(self.rates(estimator))
    }

    /// An empty table for [`record`].
    pub fn numbers() -> Table {
        Table::new(["dataset", "method", "mean", "low", "high", "sd"])
    }

    /// The range of the central 95% of single trials.
    pub fn spread(&self, estimator: Method) -> (f64, f64) {
        let rates = self.rates(estimator);
        (quantile(&rates, 0.025), quantile(&rates, 0.975))
    }

    /// The mean size of the graph.
    pub fn nodes(&self) -> usize {
        Summary::of(self.trials.iter().map(|trial| trial.nodes as f64)).mean.round() as usize
    }

    /// The rate of always guessing the larger class.
    pub fn majority(&self) -> f64 {
        Summary::of(self.trials.iter().map(|trial| trial.majority)).mean
    }
}

/// "0.954 ± 0.001": the mean with its 95% interval, to as many decimals as the interval needs.
pub fn with_margin(summary: &Summary) -> String {
    let decimals = if summary.margin() < 0.0005 { 4 } else { 3 };
    format!("{:.decimals$} ± {:.decimals$}", summary.mean, summary.margin())
}

/// Adds a row to a table from [`Recovery::numbers`], and returns its cell for readers.
pub fn record(numbers: &mut Table, dataset: &str, method: &str, summary: &Summary) -> String {
    let (low, high) = summary.interval();
    let [mean, low, high, sd] = [summary.mean, low, high, summary.sd].map(|v| fixed(v, 6));
    numbers.push(cells![dataset, method, mean, low, high, sd]);
    with_margin(summary)
}
