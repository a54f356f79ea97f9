//! A graph with its result on its nodes, for programs such as Gephi.

mod gexf;
mod graphml;
mod original;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use qsd::Classification;

pub use original::Original;
pub(crate) use original::{Kind, Owner};

use crate::output::Ending;
use crate::{Network, quoted};

/// A way to write a graph with attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum GraphFormat {
    GraphMl,
    Gexf,
}

/// An attribute to write, with its value at each node or each edge.
struct Column<'a> {
    name: String,
    kind: Kind,
    value: Box<dyn Fn(usize) -> Option<Cow<'a, str>> + 'a>,
}

/// All that is written.
struct Annotated<'a> {
    network: &'a Network,
    of_nodes: Vec<Column<'a>>,
    of_edges: Vec<Column<'a>>,
    edges: Vec<[u32; 2]>,
    is_directed: bool,
}

impl GraphFormat {
    /// The format that a file's name says, if it is one of these.
    pub fn of(path: &Path) -> Option<Self> {
        match &*Ending::of(path).text {
            "graphml" => Some(Self::GraphMl),
            "gexf" => Some(Self::Gexf),
            _ => None,
        }
    }

    /// Writes the graph with `label`, `status` and `confidence` on its nodes. A name that the file or the
    /// format already uses gets `qsd_` before it.
    pub fn write(
        self,
        out: &mut dyn Write,
        network: &Network,
        result: &Classification,
    ) -> io::Result<()> {
        let mut graph = Annotated::new(network);
        for mut column in results(network, result) {
            let is_reserved = |name: &str| self == Self::Gexf && name == "label";
            while is_reserved(&column.name)
                || graph.of_nodes.iter().any(|own| own.name.eq_ignore_ascii_case(&column.name))
            {
                column.name.insert_str(0, "qsd_");
            }
            graph.of_nodes.push(column);
        }
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        match self {
            Self::GraphMl => graphml::write(out, &graph),
            Self::Gexf => gexf::write(out, &graph),
        }
    }
}

impl<'a> Column<'a> {
    fn new(
        name: impl Into<String>,
        kind: Kind,
        value: impl Fn(usize) -> Option<Cow<'a, str>> + 'a,
    ) -> Self {
        Self { name: name.into(), kind, value: Box::new(value) }
    }

    fn kept(attribute: &'a original::Attribute) -> Self {
        let value =
            |index| attribute.values.get(&index).or(attribute.default.as_ref()).map(Cow::from);
        Self::new(&attribute.name, attribute.kind, value)
    }
}

impl<'a> Annotated<'a> {
    fn new(network: &'a Network) -> Self {
        let of_nodes =
            network.original.iter().flat_map(|all| &all.of_nodes).map(Column::kept).collect();
        if let Some(original) = network.original.as_ref().filter(|all| !all.edges.is_empty()) {
            return Self {
                network,
                of_nodes,
                of_edges: original.of_edges.iter().map(Column::kept).collect(),
                edges: original.edges.iter().map(|&(ends, _)| ends).collect(),
                // networkx and igraph read no mixed graph.
                is_directed: original.edges.iter().all(|&(_, is_directed)| is_directed),
            };
        }
        let graph = &network.graph;
        let weights: Vec<f64> = graph.edges().map(|(.., weight)| weight).collect();
        let weight = Column::new("weight", Kind::Double, move |edge| {
            Some(format!("{:?}", weights[edge]).into())
        });
        let edges = graph.edges().map(|(one, other, _)| [one as u32, other as u32]).collect();
        Self {
            network,
            of_nodes,
            of_edges: Vec::from_iter(graph.is_weighted().then_some(weight)),
            edges,
            is_directed: false,
        }
    }

    fn name(&self, node: usize) -> io::Result<Cow<'a, str>> {
        escaped(self.network.names.get(node))
    }

    fn direction(&self) -> &'static str {
        if self.is_directed { "directed" } else { "undirected" }
    }
}

fn results<'a>(network: &'a Network, result: &'a Classification) -> Vec<Column<'a>> {
    let mut columns = vec![
        Column::new("label", Kind::Text, |node| {
            Some(network.classes.get(result.labels.get(node)?).into())
        }),
        Column::new("status", Kind::Text, |node| Some(result.status[node].name().into())),
    ];
    if result.has_confidence() {
        columns.push(Column::new("confidence", Kind::Double, |node| {
            Some(format!("{:.4}", result.confidence(node)?).into())
        }));
    }
    if let Some(sides) = &network.sides {
        columns.push(Column::new("side", Kind::Text, |node| Some(sides.title_of(node).into())));
    }
    for (class, name) in network.classes.iter().enumerate().filter(|_| result.has_scores()) {
        let score = move |node| Some(result.scores(node)?[class]).filter(|score| score.is_finite());
        columns.push(Column::new(format!("score_{name}"), Kind::Double, move |node| {
            Some(format!("{:?}", score(node)?).into())
        }));
    }
    columns
}

/// Text as it must stand in XML, where a line end in an attribute would be read as a space.
fn escaped(text: &str) -> io::Result<Cow<'_, str>> {
    const SPACES: [char; 3] = ['\t', '\n', '\r'];
    if text.contains(|c: char| {
        c < ' ' && !SPACES.contains(&c) || ['\u{fffe}', '\u{ffff}'].contains(&c)
    }) {
        return Err(io::Error::other(format!(
            "XML cannot hold a character of {}: write CSV instead",
            quoted(text)
        )));
    }
    let mut text = quick_xml::escape::escape(text);
    for space in SPACES {
        if text.contains(space) {
            text = text.replace(space, &format!("&#{};", u32::from(space))).into();
        }
    }
    Ok(text)
}

/// The place and the escaped value of each column that has one at this node or edge.
fn values(columns: &[Column], index: usize) -> io::Result<Vec<(usize, String)>> {
    let present = columns
        .iter()
        .enumerate()
        .filter_map(|(place, column)| Some((place, (column.value)(index)?)));
    present.map(|(place, value)| Ok((place, escaped(&value)?.into()))).collect()
}
