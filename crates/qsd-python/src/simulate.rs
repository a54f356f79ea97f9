//! Sweeps.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use qsd::{Interrupt, Method};
use qsd_io::Output;
use qsd_plot::{Format, PlotStyle, create_sweep_figure};
use qsd_sim::sweep::{Entry, Finished, Grid, Plan, Row, Sweep};
use rayon::prelude::*;

use crate::function::Function;
use crate::job::{invalid, run, solver_error};
use crate::model_options::ModelOptions;

/// The fields of `pyqsd._options.Sweep`.
#[derive(FromPyObject)]
pub struct Asked {
    n: Vec<f64>,
    a: Vec<f64>,
    b: Vec<f64>,
    delta: Vec<f64>,
    regime: String,
    model: ModelOptions,
    assignment: String,
    bound: Option<String>,
    noise: Vec<f64>,
    power_law: Vec<f64>,
    trials: usize,
    seed: u64,
    rare: bool,
}

impl Asked {
    fn sweep(self, methods: Vec<Method>) -> PyResult<Sweep> {
        let Self {
            n,
            a,
            b,
            delta,
            regime,
            model,
            assignment,
            bound,
            noise,
            power_law,
            trials,
            seed,
            rare,
        } = self;
        let (shares, matrix, edge_weights) = model.parse()?;
        let assignment = assignment.parse().map_err(invalid)?;
        let bound = bound.map(|text| text.parse()).transpose().map_err(invalid)?;
        let grid = Grid { n, a, b, delta };
        let regime = regime.parse().map_err(invalid)?;
        Plan {
            grid,
            regime,
            shares,
            noise,
            power_law,
            methods,
            trials,
            seed,
            rare,
            assignment,
            matrix,
            edge_weights,
            bound,
        }
        .check()
        .map_err(invalid)
    }
}

/// One dict for each row. A method is a name of ours, or a name with a function.
#[pyfunction]
pub fn simulate<'py>(
    py: Python<'py>,
    asked: Asked,
    named: Vec<(String, Option<Py<PyAny>>)>,
    plot: Option<PathBuf>,
    plot_style: Option<String>,
    threads: usize,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let plot_style = plot_style.map(|name| name.parse()).transpose().map_err(invalid)?;
    let mut functions = Vec::new();
    let method = |(name, callable): (String, Option<Py<PyAny>>)| match callable {
        Some(callable) => Ok(Method::new(*functions.push_mut(Function::leaked(name, callable)))),
        None => built_in(&name),
    };
    let methods: PyResult<Vec<Method>> = named.into_iter().map(method).collect();
    let rows = methods.and_then(|methods| {
        let sweep = asked.sweep(methods)?;
        run(py, threads, move |interrupt| rows(&sweep, plot, plot_style, &interrupt))
    });
    let raised: Vec<PyErr> = functions.into_iter().filter_map(Function::release).collect();
    if let Some(first) = raised.into_iter().next() {
        return Err(first);
    }
    rows?.iter().map(|row| as_dict(py, row)).collect()
}

#[pyfunction]
pub fn simulation_methods() -> Vec<&'static str> {
    Method::all_for_simulation().into_iter().map(Method::name).collect()
}

fn built_in(name: &str) -> PyResult<Method> {
    Method::all_for_simulation().into_iter().find(|method| method.name() == name).ok_or_else(|| {
        invalid(format!(
            "no method is called {name:?}: use a function, or {}",
            simulation_methods().join(", ")
        ))
    })
}

fn rows(
    sweep: &Sweep,
    plot: Option<PathBuf>,
    plot_style: Option<PlotStyle>,
    interrupt: &Interrupt,
) -> PyResult<Vec<Row>> {
    let unwritable = |error: qsd_io::Error| PyOSError::new_err(error.to_string());
    let prepare = |path: PathBuf| -> PyResult<_> {
        Ok((Format::of(&path).map_err(invalid)?, Output::create(Some(&path)).map_err(unwritable)?))
    };
    let picture = plot.map(prepare).transpose()?;
    let trial = |index| {
        interrupt.check().map_err(|stopped| solver_error(stopped.into()))?;
        Ok((index, sweep.trial(index).map_err(invalid)?))
    };
    let finished: PyResult<Finished> =
        (0..sweep.trial_count()).into_par_iter().map(trial).collect();
    let rows = sweep.rows(&finished?);
    if let Some((format, output)) = picture {
        let bytes = create_sweep_figure(&rows, plot_style).bytes(format).map_err(invalid)?;
        output.write(|out| out.write_all(&bytes)).and_then(Output::commit).map_err(unwritable)?;
    }
    Ok(rows)
}

fn as_dict<'py>(py: Python<'py>, row: &Row) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    for (name, entry) in row.entries() {
        let value = match entry {
            Entry::Text(text) => text.into_bound_py_any(py)?,
            Entry::Count(count) => count.into_bound_py_any(py)?,
            Entry::Number(number) => number.into_bound_py_any(py)?,
        };
        dict.set_item(name, value)?;
    }
    Ok(dict)
}
