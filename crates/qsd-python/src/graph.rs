//! Graphs and labels, to and from arrays.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1 as Array};
use pyo3::prelude::*;
use qsd_features::default_neighbour_count;
use qsd_graph::{Compressed, EdgeList, Labels, Planted};
use qsd_sim::Generator;

use crate::job::{invalid, pool, run};
use crate::model_options::ModelOptions;

pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// Shared, because an interrupted solve may outlive the call that started it.
#[pyclass(frozen, module = "pyqsd._core")]
pub struct Graph {
    pub shared: Arc<qsd::Graph>,
}

impl From<qsd::Graph> for Graph {
    fn from(graph: qsd::Graph) -> Self {
        Self { shared: graph.into() }
    }
}

#[derive(FromPyObject)]
enum Indices<'py> {
    Narrow(Array<'py, i32>),
    Wide(Array<'py, i64>),
}

/// The usual types, which are read without a copy.
#[derive(FromPyObject)]
enum Values<'py> {
    Double(Array<'py, f64>),
    Single(Array<'py, f32>),
    Wide(Array<'py, i64>),
    Narrow(Array<'py, i32>),
    Byte(Array<'py, u8>),
}

fn compressed<I: Copy + Into<i64> + Sync>(
    offsets: &[i64],
    indices: &[I],
    values: &Values,
    threads: usize,
) -> PyResult<Graph> {
    macro_rules! convert {
        ($($kind:ident),*) => {
            match values {
                $(Values::$kind(values) => {
                    let values = values.as_slice()?;
                    if values.len() != indices.len() {
                        return Err(invalid("the matrix's data and indices differ in length"));
                    }
                    let matrix = Compressed { offsets, indices, value: |entry: usize| values[entry] as f64 };
                    pool(threads)?.install(|| matrix.graph())
                })*
            }
        };
    }
    #[allow(clippy::unnecessary_cast)]
    let graph = convert!(Double, Single, Wide, Narrow, Byte);
    Ok(graph.map_err(invalid)?.into())
}

#[pymethods]
impl Graph {
    /// This keeps the GIL, so that no Python code changes the arrays between its two passes.
    #[staticmethod]
    fn from_compressed(
        offsets: Array<i64>,
        indices: Indices,
        values: Values,
        threads: usize,
    ) -> PyResult<Self> {
        match indices {
            Indices::Narrow(indices) => {
                compressed(offsets.as_slice()?, indices.as_slice()?, &values, threads)
            }
            Indices::Wide(indices) => {
                compressed(offsets.as_slice()?, indices.as_slice()?, &values, threads)
            }
        }
    }

    #[staticmethod]
    fn from_edges(
        py: Python,
        nodes: usize,
        ends: [Array<i64>; 2],
        weights: Option<Array<f64>>,
        threads: usize,
    ) -> PyResult<Self> {
        let sources = ends[0].as_slice()?;
        let targets = ends[1].as_slice()?;
        let mut list = EdgeList::default();
        let weights = weights.as_ref().map(Array::as_slice).transpose()?;
        if [targets.len(), weights.map_or(sources.len(), <[f64]>::len)] != [sources.len(); 2] {
            return Err(invalid("the edges' ends and weights differ in number"));
        }
        let node = |index: i64| {
            let valid = u32::try_from(index).ok().filter(|&node| (node as usize) < nodes);
            valid
                .ok_or_else(|| invalid(format!("an index is {index}, but there are {nodes} nodes")))
        };
        for (edge, (&source, &target)) in sources.iter().zip(targets).enumerate() {
            match weights {
                None => list.push(node(source)?, node(target)?),
                Some(weights) => (list.push_weighted(node(source)?, node(target)?, weights[edge]))
                    .map_err(|error| invalid(format!("at edge {edge}, {error}")))?,
            }
        }
        run(py, threads, move |_| {
            let (graph, _) = list.build(nodes).map_err(invalid)?;
            Ok(graph.into())
        })
    }

    #[getter]
    fn node_count(&self) -> usize {
        self.shared.node_count()
    }

    #[getter]
    fn is_weighted(&self) -> bool {
        self.shared.is_weighted()
    }

    fn with_isolated_nodes(&self, count: usize) -> Self {
        if count == 0 {
            return Self { shared: self.shared.clone() };
        }
        qsd::Graph::clone(&self.shared).with_isolated_nodes(count).into()
    }

    fn arrays<'py>(
        &self,
        py: Python<'py>,
    ) -> (Vector<'py, f64>, Vector<'py, i32>, Vector<'py, i64>) {
        let graph = &self.shared;
        let weights = graph.weights().map_or_else(|| vec![1.0; graph.targets().len()], Vec::from);
        let targets = PyArray1::from_iter(py, graph.targets().iter().map(|&node| node as i32));
        (
            weights.into_pyarray(py),
            targets,
            PyArray1::from_iter(py, graph.offsets().iter().map(|&o| o as i64)),
        )
    }
}

#[pyfunction]
pub fn default_neighbours(rows: usize) -> usize {
    default_neighbour_count(rows)
}

/// Labels from classes, with −1 for none.
pub fn labels(codes: &Array<i64>) -> PyResult<Labels> {
    Labels::new(codes.as_slice()?.iter().map(|&code| usize::try_from(code).ok())).map_err(invalid)
}

pub fn codes<'py>(py: Python<'py>, labels: &Labels) -> Vector<'py, i64> {
    PyArray1::from_iter(
        py,
        (0..labels.node_count()).map(|node| labels.get(node).map_or(-1, |class| class as i64)),
    )
}

#[pyfunction]
pub fn generate<'py>(
    py: Python<'py>,
    planted: (usize, f64, f64, String),
    options: ModelOptions,
    rest: (Option<f64>, bool, f64, String),
    seed: u64,
) -> PyResult<(Graph, Vector<'py, i64>, Vector<'py, i64>)> {
    let (nodes, a, b, regime) = planted;
    let (power_law, giant, delta, assignment) = rest;
    let assignment = assignment.parse().map_err(invalid)?;
    let (shares, matrix, edge_weights) = options.parse()?;
    let planted = Planted { nodes, a, b, regime: regime.parse().map_err(invalid)? };
    let generator =
        Generator { planted, shares, power_law, giant, delta, assignment, matrix, edge_weights };
    let (sample, known) = run(py, 0, move |_| generator.sample(seed).map_err(invalid))?;
    Ok((sample.graph.into(), codes(py, &sample.truth), codes(py, &known)))
}
