//! Files.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyList;
use qsd_io::{
    Delimiter, GraphFile, GraphOptions, Keep, LabelOptions, Message, Modes, Names, Setting, Source,
    TextOptions,
};

use crate::features::{Given, NodeFeatures, Treatment};
use crate::graph::{Graph, Vector, codes};
use crate::job::{invalid, run};
use crate::keywords::{as_keyword, read_error};

#[derive(FromPyObject)]
enum Bipartite {
    Flag(bool),
    Side(String),
}

/// The fields of `pyqsd.ReadOptions`.
#[derive(FromPyObject)]
pub struct Options {
    graph_format: Option<String>,
    source_column: Option<String>,
    target_column: Option<String>,
    weight: Option<String>,
    unweighted: bool,
    node_attribute: Option<String>,
    label_attribute: Option<String>,
    index_base: Option<u8>,
    bipartite: Bipartite,
    one_mode: bool,
    node_column: Option<String>,
    label_column: Option<String>,
    delimiter: Option<String>,
    header: Option<bool>,
    label_header: Option<bool>,
    comments: Option<bool>,
    decimal: Option<String>,
    encoding: Option<String>,
    sheet: Option<String>,
    label_sheet: Option<String>,
    exact_names: bool,
    #[pyo3(attribute("_may_lack_labels"))]
    may_lack_labels: bool,
}

impl Options {
    pub fn split(self) -> PyResult<(GraphOptions, LabelOptions)> {
        fn parsed<T: std::str::FromStr<Err = String>>(text: Option<String>) -> PyResult<Option<T>> {
            text.map(|text| text.parse().map_err(invalid)).transpose()
        }
        let modes = match (self.bipartite, self.one_mode) {
            (Bipartite::Flag(false), false) => Modes::Unsaid,
            (Bipartite::Flag(false), true) => Modes::One,
            (_, true) => return Err(invalid("pass either bipartite or one_mode")),
            (Bipartite::Flag(true), _) => Modes::Two { labelled: None },
            (Bipartite::Side(side), _) => Modes::Two { labelled: Some(side) },
        };
        let shared = TextOptions {
            encoding: self.encoding,
            sheet: self.sheet,
            comments: self.comments,
            ..TextOptions::default()
        };
        let labels = LabelOptions {
            text: TextOptions {
                header: self.label_header,
                sheet: self.label_sheet.or(shared.sheet.clone()),
                ..shared.clone()
            },
            node_column: self.node_column,
            label_column: self.label_column,
            may_be_absent: self.may_lack_labels,
            ..LabelOptions::default()
        };
        let graph = GraphOptions {
            format: parsed(self.graph_format)?,
            text: TextOptions {
                delimiter: parsed(self.delimiter)?,
                decimal: parsed(self.decimal)?,
                header: self.header,
                ..shared
            },
            source_column: self.source_column,
            target_column: self.target_column,
            weight: self.weight,
            unweighted: self.unweighted,
            node_attribute: self.node_attribute,
            label_attribute: self.label_attribute,
            index_base: self.index_base.map(u64::from),
            modes,
            keep: Keep::All,
            keeps_attributes: false,
            exact_names: self.exact_names,
        };
        Ok((graph, labels))
    }
}

/// The fields of `pyqsd._sides.Labelled`: what tells which side the caller's labels name.
#[derive(FromPyObject)]
pub struct Labelled {
    names: Vec<String>,
    title: Option<String>,
}

impl Labelled {
    fn choose_side(&self, file: &mut GraphFile) -> Result<(), qsd_io::Error> {
        file.choose_side(&self.names.iter().collect(), self.title.as_deref())
    }
}

type List<'py> = Bound<'py, PyList>;

/// Each node's side, if the graph has sides.
fn sides<'py>(py: Python<'py>, network: &qsd_io::Network) -> PyResult<Option<List<'py>>> {
    let nodes = 0..network.names.len();
    let titles = |sides| PyList::new(py, nodes.map(|node| qsd_io::Sides::title_of(sides, node)));
    network.sides.as_ref().map(titles).transpose()
}

/// What was read.
#[pyclass(frozen, module = "pyqsd._core")]
pub struct Network {
    graph: Arc<qsd::Graph>,
    features: Option<Arc<qsd::NodeFeatures>>,
    /// Without its graph and its features.
    rest: qsd_io::Network,
}

impl From<qsd_io::Network> for Network {
    fn from(mut rest: qsd_io::Network) -> Self {
        let empty = qsd::Graph::from_edges(0, []).expect("it has no edge to refuse");
        let graph = std::mem::replace(&mut rest.graph, empty).into();
        Self { graph, features: rest.features.take().map(Arc::new), rest }
    }
}

#[pymethods]
impl Network {
    fn graph(&self) -> Graph {
        Graph { shared: self.graph.clone() }
    }

    fn features(&self) -> Option<NodeFeatures> {
        self.features.clone().map(|shared| NodeFeatures { shared })
    }

    fn nodes<'py>(&self, py: Python<'py>) -> PyResult<List<'py>> {
        PyList::new(py, self.rest.names.iter())
    }

    fn sides<'py>(&self, py: Python<'py>) -> PyResult<Option<List<'py>>> {
        sides(py, &self.rest)
    }

    fn codes<'py>(&self, py: Python<'py>) -> Vector<'py, i64> {
        codes(py, &self.rest.labels)
    }

    fn classes(&self) -> Vec<&str> {
        self.rest.classes.iter().collect()
    }

    /// Whether an approximate search fell short.
    fn is_rough(&self) -> bool {
        self.rest
            .notes
            .iter()
            .flat_map(Message::advice)
            .any(|advice| advice.setting == Setting::Exact)
    }

    fn notes(&self) -> Vec<String> {
        self.rest.notes.iter().map(|note| note.worded(as_keyword)).collect()
    }
}

/// The files to read: the graph, and any labels and features.
#[derive(FromPyObject)]
pub struct Files<'py>(PathBuf, Option<PathBuf>, Option<(Given<'py>, Treatment)>);

#[pyfunction]
pub fn read(
    py: Python,
    files: Files,
    labelled: Option<Labelled>,
    options: Options,
    unknown: Option<Vec<String>>,
    threads: usize,
) -> PyResult<Network> {
    let Files(graph, labels, features) = files;
    let (options, label_options) = options.split()?;
    let label_options = LabelOptions { unknown, ..label_options };
    let has_labels = labels.is_some() || options.label_attribute.is_some();
    let prepare = |(given, treatment): (Given, Treatment)| {
        PyResult::Ok((
            given.source()?,
            treatment.options(&label_options, has_labels || labelled.is_some())?,
        ))
    };
    let features = features.map(prepare).transpose()?;
    let read = move || {
        let mut file = GraphFile::read(Source::open(graph)?, &options)?;
        let has_own_labels =
            options.label_attribute.is_some() || features.is_some() && labelled.is_none();
        if let Some((source, options)) = features {
            file = file.with_features(source, &options)?;
        }
        match labels {
            Some(path) => file.with_labels(Source::open(path)?, &label_options),
            None if has_own_labels => file.with_own_labels(&label_options),
            None => {
                labelled.map_or(Ok(()), |labelled| labelled.choose_side(&mut file))?;
                file.without_labels()
            }
        }
    };
    Ok(run(py, threads, |_| Ok(read()))?.map_err(read_error)?.into())
}

/// The name and the side of each node of a bipartite graph, as a file of it would give them.
#[pyfunction]
pub fn name_sides<'py>(
    py: Python<'py>,
    titles: [String; 2],
    names: [Vec<String>; 2],
    labelled: Labelled,
    options: Options,
) -> PyResult<(List<'py>, Option<List<'py>>)> {
    let (options, _) = options.split()?;
    let titles = titles.each_ref().map(String::as_str);
    let file = GraphFile::of_two_sides(titles, &names.map(Names::from_iter), &options);
    let mut file = file.map_err(read_error)?;
    labelled.choose_side(&mut file).map_err(read_error)?;
    let network = run(py, 1, move |_| Ok(file.without_labels()))?.map_err(read_error)?;
    Ok((PyList::new(py, network.names.iter())?, sides(py, &network)?))
}

const TABLE: &str = "the table";

/// A table's first rows as CSV, and the options to read them with.
fn first_rows(text: String, options: Options) -> PyResult<(Source, GraphOptions)> {
    let (mut options, _) = options.split()?;
    options.text.delimiter = Some(Delimiter::Byte(b','));
    options.text.comments = Some(false);
    Ok((Source::new(TABLE, Cursor::new(text)).map_err(read_error)?, options))
}

#[pyfunction]
pub fn is_matrix(text: String, options: Options) -> PyResult<bool> {
    let (source, options) = first_rows(text, options)?;
    qsd_io::is_matrix(source, &options).map_err(read_error)
}

/// Which columns of a table play which part.
#[pyclass(frozen, module = "pyqsd._core")]
pub struct EdgeColumns {
    found: qsd_io::EdgeColumns,
    #[pyo3(get)]
    may_merge_modes: bool,
}

#[pymethods]
impl EdgeColumns {
    #[new]
    fn new(text: String, options: Options) -> PyResult<Self> {
        let (source, options) = first_rows(text, options)?;
        let found = qsd_io::edge_columns(source, &options).map_err(read_error)?;
        Ok(Self { may_merge_modes: found.may_merge_modes(&options), found })
    }

    #[getter]
    fn ends(&self) -> [usize; 2] {
        self.found.ends
    }

    #[getter]
    fn weight(&self) -> Option<usize> {
        self.found.weight
    }

    #[getter]
    fn is_undirected(&self) -> bool {
        self.found.is_undirected
    }

    #[getter]
    fn has_header(&self) -> bool {
        self.found.has_header
    }

    fn check_overlap(&self, name: &str) -> PyResult<String> {
        Ok(self.found.check_overlap(TABLE, name).map_err(read_error)?.worded(as_keyword))
    }
}
