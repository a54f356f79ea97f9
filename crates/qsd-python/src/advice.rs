//! Suggestions, explanations, rankings, and a result as a picture or a graph file.

use std::path::PathBuf;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use qsd_io::{GraphFile, GraphFormat, GraphOptions, Network, Original, Output, Source};
use qsd_plot::{Format, NetworkPicture};

use crate::classify::{Classification, Input, Prepared, Solver};
use crate::graph::Vector;
use crate::job::{invalid, run, solver_error};
use crate::keywords::read_error;
use crate::read::Options;

#[pyfunction]
pub fn suggest(
    py: Python,
    problem: Prepared,
    found: Option<&Classification>,
    count: usize,
    solver: Solver,
) -> PyResult<Vec<(usize, String)>> {
    let Input { graph, labels, .. } = problem.input()?;
    let result = found.map(|found| found.result.clone());
    run(py, solver.threads, move |interrupt| {
        let batch =
            qsd::suggest(&graph, &labels, result.as_deref(), count, &solver.settings(interrupt));
        Ok(batch
            .map_err(solver_error)?
            .iter()
            .map(|one| (one.node, one.reason.to_string()))
            .collect())
    })
}

#[pyfunction]
pub fn rank<'py>(py: Python<'py>, problem: Prepared, solver: Solver) -> PyResult<Vector<'py, f64>> {
    let Input { graph, labels, features } = problem.input()?;
    let closeness = run(py, solver.threads, move |interrupt| {
        qsd::rank(&graph, &labels, features.as_deref(), &solver.settings(interrupt))
            .map_err(solver_error)
    })?;
    Ok(closeness.into_pyarray(py))
}

#[pyclass(frozen, module = "pyqsd._core")]
pub struct Explanation {
    found: qsd::Explanation,
}

#[pymethods]
impl Explanation {
    #[new]
    fn new(
        py: Python,
        problem: Prepared,
        found: &Classification,
        node: usize,
        solver: Solver,
    ) -> PyResult<Self> {
        let Input { graph, features, .. } = problem.input()?;
        let result = found.result.clone();
        run(py, solver.threads, move |interrupt| {
            let found = qsd::explain(
                &graph,
                features.as_deref(),
                &result,
                node,
                &solver.settings(interrupt),
            );
            Ok(Self { found: found.map_err(solver_error)? })
        })
    }

    /// The leading classes, and the neighbours'.
    fn shares(&self) -> [Vec<(usize, f64)>; 2] {
        [self.found.classes.clone(), self.found.neighbours.clone()]
    }

    fn influences(&self) -> Vec<(usize, usize, f64, Vec<usize>)> {
        self.found
            .influences
            .iter()
            .map(|one| (one.node, one.class, one.share, one.path.clone()))
            .collect()
    }

    fn most_alike(&self) -> Vec<(usize, usize)> {
        self.found.most_alike.clone()
    }

    fn describe(&self, name: Bound<PyAny>, classes: Vec<String>) -> String {
        let name = |node| {
            name.call1((node,)).map_or_else(|error| error.to_string(), |text| text.to_string())
        };
        self.found.describe(name, |class| &classes[class])
    }
}

#[pyfunction]
pub fn plot(
    py: Python,
    problem: Prepared,
    found: &Classification,
    names: [Vec<String>; 2],
    path: PathBuf,
) -> PyResult<()> {
    let format = Format::of(&path).map_err(invalid)?;
    let Input { graph, .. } = problem.input()?;
    let result = found.result.clone();
    run(py, 1, move |_| {
        let [nodes, classes] = names;
        let picture = NetworkPicture {
            graph: &graph,
            result: &result,
            node_name: &|node| nodes[node].clone(),
            class_name: &|class| classes[class].clone(),
        };
        let bytes = picture.bytes(format).map_err(invalid)?;
        Ok(Output::create(Some(&path))
            .and_then(|file| file.write(|out| out.write_all(&bytes)))
            .and_then(Output::commit))
    })?
    .map_err(read_error)
}

#[pyfunction]
pub fn write_graph(
    py: Python,
    problem: Prepared,
    found: &Classification,
    names: [Vec<String>; 2],
    path: PathBuf,
    source: Option<(PathBuf, Options)>,
) -> PyResult<()> {
    let format =
        GraphFormat::of(&path).ok_or_else(|| invalid("the name must end in .graphml or .gexf"))?;
    let Input { graph, labels, .. } = problem.input()?;
    let original = source.map(|(path, options)| original(py, path, options, &graph)).transpose()?;
    let result = found.result.clone();
    run(py, 1, move |_| {
        let [names, classes] = names.map(FromIterator::from_iter);
        let network = Network {
            graph: qsd::Graph::clone(&graph),
            names,
            classes,
            labels,
            sides: None,
            features: None,
            original: original.flatten(),
            cleaning: Default::default(),
            notes: Vec::new(),
        };
        Ok(Output::create(Some(&path))
            .and_then(|file| file.write_graph(format, &network, &result))
            .and_then(Output::commit))
    })?
    .map_err(read_error)
}

/// Reads a graph's file again, for the attributes that a model does not hold.
fn original(
    py: Python,
    path: PathBuf,
    options: Options,
    graph: &qsd::Graph,
) -> PyResult<Option<Original>> {
    let (options, _) = options.split()?;
    let options = GraphOptions { keeps_attributes: true, ..options };
    let read = move || GraphFile::read(Source::open(path)?, &options)?.without_labels();
    let network = run(py, 0, |_| Ok(read()))?.map_err(read_error)?;
    if network.graph.targets() != graph.targets() {
        return Err(invalid("the graph's file has changed since it was read"));
    }
    Ok(network.original)
}
