//! The options of a block model that `simulate`, `generate` and `theory` share.

use pyo3::prelude::*;
use qsd_theory::{EdgeWeights, RateMatrix};

use crate::job::invalid;

/// The fields of `pyqsd._block_model.ModelOptions`.
#[derive(FromPyObject)]
pub struct ModelOptions {
    shares: Option<Vec<f64>>,
    class_count: usize,
    matrix: Option<String>,
    edge_weights: Option<String>,
}

impl ModelOptions {
    /// The shares, the matrix and the edge weights.
    pub fn parse(self) -> PyResult<(Vec<f64>, Option<RateMatrix>, Option<EdgeWeights>)> {
        let matrix: Option<RateMatrix> =
            self.matrix.map(|text| text.parse()).transpose().map_err(invalid)?;
        let edge_weights =
            self.edge_weights.map(|text| text.parse()).transpose().map_err(invalid)?;
        let class_count = matrix.as_ref().map_or(self.class_count, RateMatrix::class_count);
        Ok((self.shares.unwrap_or_else(|| vec![1.0; class_count]), matrix, edge_weights))
    }
}
