//! Running the trials of a checked plan.

use std::collections::BTreeMap;

use qsd::Method;
use qsd_graph::{Regime, stream};
use rayon::prelude::*;

use super::error::{Error, create_invalid_error};
use super::plan::{Grid, MAX_CELLS, MAX_TRIALS, Plan};
use super::row::Row;
use super::theory::Theory;
use crate::cell::Cell;
use crate::distinct::distinct;
use crate::rare;
use crate::trial::Errors;

/// Each finished trial's errors, one for each method, by the trial's index in the sweep.
pub type Finished = BTreeMap<usize, Vec<Errors>>;

/// A checked plan: the same number of trials of each method in each cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub(super) plan: Plan,
    pub(super) cells: Vec<Cell>,
}

impl Plan {
    /// Checks every cell, so that an invalid parameter fails before any trial runs.
    pub fn check(mut self) -> Result<Sweep, Error> {
        self.check_size().map_err(create_invalid_error)?;
        self.methods = distinct(self.methods);
        let cells = self.cells().map_err(create_invalid_error)?;
        for cell in &cells {
            cell.check(&self.methods)?;
            if self.rare {
                cell.check_rare()?;
            }
            if let Some(bound) = &self.bound {
                bound.evaluate(cell).map_err(create_invalid_error)?;
            }
        }
        Ok(Sweep { plan: self, cells })
    }
}

impl Sweep {
    /// Maximum number of cells.
    pub const MAX_CELLS: usize = MAX_CELLS;
    /// Maximum number of trials in all cells together.
    pub const MAX_TRIALS: usize = MAX_TRIALS;

    /// A checked sweep of the paper's model. [`Plan`] has the others.
    pub fn new(
        grid: &Grid,
        regime: Regime,
        methods: Vec<Method>,
        trials: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        Plan { grid: grid.clone(), regime, methods, trials, seed, ..Plan::default() }.check()
    }

    /// The number of trials in all cells together. They are indexed cell by cell.
    pub fn trial_count(&self) -> usize {
        self.cells.len() * self.plan.trials
    }

    /// Runs one trial. Its graph depends on the seed, the cell and its number within the cell, so
    /// it is the same in any sweep that holds that cell.
    pub fn trial(&self, index: usize) -> Result<Vec<Errors>, Error> {
        self.run_trial(index, &self.plan.methods)
    }

    /// Runs these methods again on the finished trials, and keeps the others' results.
    pub fn redo(&self, finished: &mut Finished, methods: &[Method]) -> Result<(), Error> {
        finished.par_iter_mut().try_for_each(|(&index, errors)| {
            let results = self.run_trial(index, methods)?;
            for (slot, method) in errors.iter_mut().zip(&self.plan.methods) {
                if let Some(position) = methods.iter().position(|redone| redone == method) {
                    *slot = results[position];
                }
            }
            Ok(())
        })
    }

    fn run_trial(&self, index: usize, methods: &[Method]) -> Result<Vec<Errors>, Error> {
        let cell = &self.cells[index / self.plan.trials];
        let trial = index % self.plan.trials;
        // Stored trials were drawn with this hash, so it must not change.
        let mix = |seed: u64, value: &f64| {
            (seed ^ value.to_bits()).rotate_left(29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let mut rng = stream(cell.values().iter().fold(self.plan.seed, mix), trial as u64);
        let kappa = cell.compute_kappa(methods)?;
        let mut run = || {
            if self.plan.rare {
                return rare::trial(cell, methods, kappa, &mut rng);
            }
            let mut instance = cell.instance(methods, &mut rng)?;
            instance.kappa = kappa;
            instance.errors(&cell.reveal(&instance.sample.truth, &mut rng)?, methods)
        };
        run().map_err(|problem| Error::Trial { cell: cell.clone().into(), trial, problem })
    }

    /// One row for each cell and method, once every trial has finished.
    pub fn rows(&self, finished: &Finished) -> Vec<Row> {
        let rows = self.cells.par_iter().enumerate().flat_map_iter(|(index, cell)| {
            let limit = Theory::compute_limit(cell);
            self.plan.methods.iter().enumerate().map(move |(column, &method)| {
                let trials =
                    finished.range(index * self.plan.trials..(index + 1) * self.plan.trials);
                let errors: Vec<_> = trials.map(|(_, errors)| errors[column]).collect();
                let summarise = if self.plan.rare { Row::weighted } else { Row::new };
                let mut row = summarise(cell.clone(), method, &errors);
                (row.theory.limit, row.theory.limit_informed) = limit.unzip();
                row.bound =
                    self.plan.bound.as_ref().and_then(|bound| bound.check(cell, &row.error).ok());
                row
            })
        });
        rows.collect()
    }

    /// Runs every trial on all cores.
    pub fn run_trials(&self) -> Result<Finished, Error> {
        (0..self.trial_count()).into_par_iter().map(|i| Ok((i, self.trial(i)?))).collect()
    }

    /// Runs every trial, and keeps only the summary.
    pub fn run(&self) -> Result<Vec<Row>, Error> {
        Ok(self.rows(&self.run_trials()?))
    }
}
