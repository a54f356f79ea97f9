//! The rules for names and labels, for a front end that holds them as values and not in a file.
//!
//! It passes each value's text, and gets positions back, so its values stay its own.

use crate::labels::{Known, Matcher};
use crate::{Error, GraphFile, GraphOptions, LabelOptions, Names, Origin, quoted};

const GRAPH: &str = "the graph";
const LABELS: &str = "the labels";

/// For each of these distinct labels, the position of the first that names the same class, or none
/// if it means unknown.
///
/// ```
/// use qsd_io::{Origin, read_classes};
///
/// let labels = ["red", "-1", "blue", "red\u{200b}"].into_iter().collect();
/// let classes = read_classes(&labels, Origin::Array, None, false)?;
/// assert_eq!(classes, [Some(0), None, Some(2), Some(0)]);
/// # Ok::<(), qsd_io::Error>(())
/// ```
pub fn read_classes(
    labels: &Names,
    origin: Origin,
    unknown: Option<Vec<String>>,
    exact_names: bool,
) -> Result<Vec<Option<usize>>, Error> {
    let mut known =
        Known::new(LABELS, &LabelOptions { unknown, ..LabelOptions::default() }, exact_names);
    known.origin = origin;
    for (position, label) in labels.iter().enumerate() {
        known.set(position as u32, label, label).map_err(|problem| Error::new(LABELS, problem))?;
    }
    let (classes, _) = known.finish(labels.len())?;
    let members = classes.members();
    Ok((0..labels.len())
        .map(|position| Some(members[classes.get(position)?][0] as usize))
        .collect())
}

impl GraphFile {
    /// The nodes of a graph whose edges are kept elsewhere. Messages call it `name`.
    pub fn of_nodes(name: &str, nodes: &Names, exact_names: bool) -> Result<Self, Error> {
        let mut file = Self::new(name, &GraphOptions { exact_names, ..GraphOptions::default() });
        if let Some((_, twin)) = (0..).zip(file.nodes(nodes)?).find(|(place, node)| place != node) {
            let shown = quoted(nodes.get(twin as usize));
            return Err(Error::new(name, format!("two nodes' names show as {shown}: rename one")));
        }
        Ok(file)
    }
}

/// For each of these distinct names from a table of edges, its node. Nodes are numbered in order of
/// first appearance.
pub fn merge_names(names: &Names) -> Result<Vec<u32>, Error> {
    let mut graph = GraphFile::new(GRAPH, &GraphOptions::default());
    let nodes = graph.nodes(names)?;
    graph.check_names()?;
    Ok(nodes)
}

/// The labelled nodes that a look-up by value did not find in the graph.
#[derive(Clone, Debug)]
pub struct Absent {
    /// Their names.
    pub names: Names,
    /// For each, whether it has a label that does not mean unknown.
    pub is_revealed: Vec<bool>,
    /// How many revealed nodes were found.
    pub found: usize,
}

/// For each absent name, its position in `nodes`, or none if it is to be skipped. Positions from
/// `nodes.len()` on are new nodes, in order.
pub fn find_absent(
    nodes: &Names,
    absent: &Absent,
    exact_names: bool,
) -> Result<Vec<Option<usize>>, Error> {
    let mut graph = GraphFile::new(GRAPH, &GraphOptions { exact_names, ..GraphOptions::default() });
    // Two of the caller's nodes may have one name, which then stands for the first.
    let mut positions = Vec::new();
    for (position, node) in graph.nodes(nodes)?.into_iter().enumerate() {
        if node as usize == positions.len() {
            positions.push(position);
        }
    }
    let position_of = |node: u32| match positions.get(node as usize) {
        Some(&position) => position,
        None => nodes.len() + node as usize - positions.len(),
    };

    let mut matcher = Matcher::new(&mut graph, LABELS);
    matcher.revealed = absent.found;
    let mut found = Vec::new();
    for (name, &is_revealed) in absent.names.iter().zip(&absent.is_revealed) {
        let node =
            matcher.node_of(name, is_revealed).map_err(|problem| Error::new(LABELS, problem))?;
        found.push(node.map(position_of));
    }
    matcher.finish()?;
    Ok(found)
}
