//! Label files.

mod known;
mod matcher;
mod partition;
mod table;

pub(crate) use known::Known;
pub use known::Origin;
pub(crate) use matcher::Matcher;
pub(crate) use table::{LABELS, NODES};

use crate::{Container, Error, GraphFile, Names, Source, TextOptions};

/// How to read labels. Whatever is left unset is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabelOptions {
    /// How the text is written.
    pub text: TextOptions,
    /// The column of node names.
    pub node_column: Option<String>,
    /// The column of classes.
    pub label_column: Option<String>,
    /// The labels that mean unknown, in place of `NA`, `NaN` and the like. A blank always does.
    pub unknown: Option<Vec<String>>,
    /// Whether the file may be a bare list of nodes, which then have the class `seed`.
    pub are_seeds: bool,
    /// Whether a graph or a table may hold no labels at all.
    pub may_be_absent: bool,
}

/// The rows of a label file.
#[derive(Default)]
struct Rows {
    nodes: Names,
    labels: Names,
    lines: Vec<u64>,
    label_title: Option<String>,
}

impl Rows {
    fn push(&mut self, node: &str, label: &str, line: u64) {
        self.nodes.push(node);
        self.labels.push(label);
        self.lines.push(line);
    }

    fn iter(&self) -> impl Iterator<Item = (&str, &str, u64)> {
        (0..self.lines.len())
            .map(|row| (self.nodes.get(row), self.labels.get(row), self.lines[row]))
    }
}

/// Reads a table of labels or a Pajek partition. Nodes that only it names are added to the graph.
pub(crate) fn read(
    mut source: Source,
    graph: &mut GraphFile,
    options: &LabelOptions,
) -> Result<Known, Error> {
    let file = source.name.clone();
    let is_text = source.container()? == Container::Text;
    if is_text {
        source = source.decoded(options.text.encoding.as_deref())?;
    }
    let rows = if is_text && partition::opens(&mut source)? {
        partition::read(source, graph)?
    } else {
        let rows = table::read(source, graph, options)?;
        graph.check_naming(&rows.nodes).map_err(|problem| Error::new(&file, problem))?;
        rows
    };
    graph.place_features()?;
    let mut known = Known::new(&file, options, graph.exact_names);
    known.title.clone_from(&rows.label_title);
    let mut matcher = Matcher::new(graph, &file);
    for (name, label, line) in rows.iter() {
        let fault = |problem| Error::at(&file, line, problem);
        if let Some(node) = matcher.node_of(name, !known.is_unknown(label)).map_err(fault)? {
            known.set(node, name, label).map_err(fault)?;
        }
    }
    matcher.finish()?;
    Ok(known)
}
