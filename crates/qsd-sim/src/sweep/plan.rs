//! What a sweep is asked to do.

use std::sync::Arc;

use qsd::Method;
use qsd_graph::{Planted, Regime};
use qsd_theory::{EdgeWeights, RateMatrix};

use super::bound::Bound;
use crate::assignment::Assignment;
use crate::cell::Cell;

/// Maximum number of cells in a sweep.
pub(super) const MAX_CELLS: usize = 100_000;
/// Maximum number of trials in all cells together.
pub(super) const MAX_TRIALS: usize = 100_000_000;

/// The values of each parameter. Every combination is a cell.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Grid {
    pub n: Vec<f64>,
    pub a: Vec<f64>,
    pub b: Vec<f64>,
    pub delta: Vec<f64>,
}

/// A sweep before it is checked. Write it with `..Plan::default()`, which is the paper's experiment.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// n, a, b and δ.
    pub grid: Grid,
    /// How a and b become probabilities.
    pub regime: Regime,
    /// The classes' relative sizes.
    pub shares: Vec<f64>,
    /// The chances that a revealed label is wrong. Each multiplies the grid.
    pub noise: Vec<f64>,
    /// The exponents of the degrees' power law, or none for no such law. Each multiplies the grid.
    pub power_law: Vec<f64>,
    /// The methods, which run on the same graphs.
    pub methods: Vec<Method>,
    /// The number of graphs in each cell.
    pub trials: usize,
    /// The master seed.
    pub seed: u64,
    /// Whether to measure errors by [importance sampling](crate::rare).
    pub rare: bool,
    /// How nodes get their classes.
    pub assignment: Assignment,
    /// The rates between the classes, with a row for each of `shares`. They replace the grid's a and b.
    pub matrix: Option<RateMatrix>,
    /// The distributions of the edges' weights, if they have any.
    pub edge_weights: Option<EdgeWeights>,
    /// A bound to hold each error rate against. It does not affect the trials.
    pub bound: Option<Bound>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            grid: Grid { n: vec![2000.0], a: vec![5.0], b: vec![1.0], delta: vec![0.1] },
            regime: Regime::Connected,
            shares: vec![1.0, 1.0],
            noise: vec![0.0],
            power_law: Vec::new(),
            methods: vec![Method::Vote, Method::Qsd, Method::Mixed],
            trials: 100,
            seed: 0,
            rare: false,
            assignment: Assignment::Exact,
            matrix: None,
            edge_weights: None,
            bound: None,
        }
    }
}

impl Plan {
    pub(super) fn check_size(&self) -> Result<(), qsd_graph::Error> {
        let Grid { n, a, b, delta } = &self.grid;
        let lengths = [n, a, b, delta, &self.noise].map(Vec::len);
        let count = lengths.iter().map(|&length| length as f64).product::<f64>()
            * self.power_law.len().max(1) as f64;
        let limit = |name, value: f64, most: usize| {
            let valid = (1.0..=most as f64).contains(&value);
            qsd_graph::Error::unless(valid, name, value, format!("from 1 to {most}"))
        };
        limit("the number of cells", count, MAX_CELLS)?;
        limit("the number of trials in all", count * self.trials as f64, MAX_TRIALS)?;
        limit("the number of methods", self.methods.len() as f64, 100)
    }

    pub(super) fn cells(&self) -> Result<Vec<Cell>, qsd_graph::Error> {
        let shares: Arc<[f64]> = self.shares.as_slice().into();
        let mut cells = Vec::new();
        for &n in &self.grid.n {
            let model = Planted { nodes: n as usize, a: 0.0, b: 0.0, regime: self.regime };
            let cell = Cell {
                shares: shares.clone(),
                assignment: self.assignment,
                edge_weights: self.edge_weights,
                ..Cell::new(model, 0.0)
            };
            let (multiple, range) = if cell.has_two_equal_classes() {
                (2.0, "even, for two equal communities, and at least 4")
            } else {
                (1.0, "a whole number, and at least 4")
            };
            qsd_graph::Error::unless(n >= 4.0 && n % multiple == 0.0, "n", n, range)?;
            cells.push(cell);
        }
        if let Some(matrix) = &self.matrix {
            cells =
                cells.into_iter().map(|cell| cell.with_matrix(matrix)).collect::<Result<_, _>>()?;
        } else {
            cells = with_each(cells, &self.grid.a, |cell, a| cell.model.a = a);
            cells = with_each(cells, &self.grid.b, |cell, b| cell.model.b = b);
        }
        cells = with_each(cells, &self.grid.delta, |cell, delta| cell.delta = delta);
        cells = with_each(cells, &self.noise, |cell, noise| cell.noise = noise);
        Ok(with_each(cells, &self.power_law, |cell, exponent| cell.power_law = Some(exponent)))
    }
}

/// Each cell once for each value, if there are any.
fn with_each(cells: Vec<Cell>, values: &[f64], set: fn(&mut Cell, f64)) -> Vec<Cell> {
    if values.is_empty() {
        return cells;
    }
    let mut all = Vec::new();
    for cell in cells {
        for &value in values {
            set(all.push_mut(cell.clone()), value);
        }
    }
    all
}
