//! The theory.

use pyo3::prelude::*;
use qsd_theory::{Classes, Parameters, Report, Weights};

use crate::job::{invalid, run};
use crate::model_options::ModelOptions;

fn parameters((a, b, delta): (f64, f64, f64)) -> PyResult<Parameters> {
    Parameters::new(a, b, delta).map_err(invalid)
}

fn weights((revealed, hidden): (f64, f64)) -> PyResult<Weights> {
    let finite = revealed.is_finite() && hidden.is_finite();
    let problem =
        || invalid(format!("the weights are {revealed} and {hidden}, but must be finite"));
    finite.then_some(Weights { revealed, hidden }).ok_or_else(problem)
}

/// The report as JSON.
#[pyfunction]
pub fn theory(
    py: Python,
    model: (f64, f64, f64),
    options: ModelOptions,
    n: Option<u64>,
) -> PyResult<String> {
    let (a, b, delta) = model;
    let (shares, matrix, edge_weights) = options.parse()?;
    let classes = match matrix {
        Some(matrix) => Classes::from_matrix(matrix, &shares, delta),
        None => Classes::from_planted(a, b, &shares, delta),
    };
    let classes = classes.map_err(invalid)?.with_edge_weights(edge_weights);
    run(py, 0, move |_| Ok(Report::from_classes(&classes, n).map_err(invalid)?.json().to_string()))
}

#[pyfunction]
pub fn exponent(model: (f64, f64, f64), score: (f64, f64)) -> PyResult<f64> {
    Ok(parameters(model)?.chernoff(weights(score)?).exponent)
}

#[pyfunction]
pub fn exact_error(py: Python, model: (f64, f64, f64), n: u64, score: (f64, f64)) -> PyResult<f64> {
    let finite = parameters(model)?.connected(n).map_err(invalid)?;
    let score = weights(score)?;
    run(py, 1, move |_| finite.error(score).map_err(invalid))
}
