//! A graph while it is being read: its names, arcs, attributes and sides.

mod attributes;
mod sides;

use qsd_graph::{EdgeList, MAX_NODES};

use attributes::Attributes;
pub(crate) use sides::Side;
pub use sides::Sides;

use crate::error::quoted;
use crate::feature_table::Attached;
use crate::message::message;
use crate::names::NameIndex;
use crate::spelling::{check_spellings, near_twins};
use crate::{Error, GraphOptions, Keep, Message, Names, Setting};

/// How many nodes a header may declare beyond two for each arc. Without such a limit, a file of a
/// few bytes could claim gigabytes.
const MOST_UNUSED_NODES: u64 = 10_000_000;

/// A graph that has been read but not yet built, since its labels may name further nodes.
pub struct GraphFile {
    pub(crate) name: String,
    pub(crate) index: NameIndex,
    pub(crate) notes: Vec<Message>,
    pub(crate) exact_names: bool,
    pub(crate) attributes: Attributes,
    /// The attribute that the names come from.
    pub(crate) named_by: String,
    /// The first node's number, if the file numbers its nodes.
    pub(crate) first_number: Option<u64>,
    pub(crate) index_base: Option<u64>,
    /// Whether the file lists its nodes, so that a position stands for one.
    pub(crate) is_ordered: bool,
    pub(crate) sides: Option<Sides>,
    pub(crate) keep: Keep,
    /// With [`Keep::Counts`], the arcs at each node.
    pub(crate) counts: Vec<u32>,
    pub(crate) edges: EdgeList,
    pub(crate) features: Option<Attached>,
    unweighted: bool,
}

/// Refuses a negative or non-finite weight.
#[inline]
pub(crate) fn check_weight(weight: f64) -> Result<f64, Message> {
    if weight >= 0.0 && weight.is_finite() {
        return Ok(weight);
    }
    Err(message![
        format!("the weight is {weight}, but it must be finite and not negative. "),
        "Mend it, or pass ",
        Setting::Unweighted.on()
    ])
}

/// Refuses a header's count of nodes if it is past a limit.
pub(crate) fn check_node_count(nodes: u64, arcs: usize) -> Result<(), Message> {
    if nodes > MAX_NODES as u64 {
        return Err(format!("the file claims {nodes} nodes, and the limit is {MAX_NODES}").into());
    }
    if nodes.saturating_sub(MOST_UNUSED_NODES) / 2 > arcs as u64 {
        return Err(format!(
            "the file claims {nodes} nodes but has {arcs} entries, and the limit on nodes that no \
             edge uses is {MOST_UNUSED_NODES}. Is the count right?"
        )
        .into());
    }
    Ok(())
}

impl GraphFile {
    pub(crate) fn new(name: &str, options: &GraphOptions) -> Self {
        Self {
            name: name.into(),
            index: NameIndex::new(options.exact_names),
            notes: Vec::new(),
            exact_names: options.exact_names,
            attributes: Attributes::new(options),
            named_by: "id".into(),
            first_number: None,
            index_base: options.index_base,
            is_ordered: false,
            sides: Sides::new(&options.modes),
            keep: options.keep.clone(),
            counts: Vec::new(),
            edges: EdgeList::default(),
            features: None,
            unweighted: options.unweighted,
        }
    }

    /// The node of each name, added if it is new.
    pub(crate) fn nodes(&mut self, names: &Names) -> Result<Vec<u32>, Error> {
        self.check_room()?;
        Ok(self.index.insert_all(names))
    }

    fn check_room(&self) -> Result<(), Error> {
        if self.index.names.len() > MAX_NODES {
            return Err(Error::new(
                &self.name,
                format!("there are over {MAX_NODES} nodes, the limit"),
            ));
        }
        Ok(())
    }

    /// The node of a matrix's first column, if the matrix is a graph's.
    pub(crate) fn first_column(&self, rows: u64, columns: u64) -> Result<u32, Message> {
        let first = if self.sides.is_some() { rows } else { 0 };
        if self.sides.is_none() && rows != columns {
            return Err(message![
                format!("the matrix is {rows} × {columns}, but a graph's matrix is square. "),
                "If its rows and its columns are two kinds of node, pass ",
                Setting::Bipartite.on()
            ]);
        }
        check_node_count(first.saturating_add(columns), usize::MAX)?;
        Ok(first as u32)
    }

    /// Names a matrix's rows and columns by their numbers from `first`.
    pub(crate) fn number_matrix(
        &mut self,
        first: u64,
        [rows, columns]: [u64; 2],
        entries: usize,
    ) -> Result<(), Error> {
        let offset = self.first_column(rows, columns);
        let counted =
            offset.and_then(|offset| check_node_count(u64::from(offset) + columns, entries));
        counted.map_err(|problem| Error::new(&self.name, problem))?;
        self.nodes(&Names::counting(first..first + rows))?;
        if self.sides.is_some() {
            self.title_sides(["row", "column"]);
            self.nodes_on(Side::Second, &Names::counting(first..first + columns))?;
        }
        self.first_number = Some(first);
        self.is_ordered = true;
        self.notes.push(message![
            format!("{}: nodes are row numbers from {first}; ", self.name),
            Setting::IndexBase,
            " changes that"
        ]);
        Ok(())
    }

    /// Adds a matrix's entry. A stored zero is no edge, even where weights are ignored.
    #[inline]
    pub(crate) fn entry(&mut self, row: u32, column: u32, value: Option<f64>) {
        match value {
            Some(0.0) => self.edges.push_weighted(row, column, 0.0).expect("zero is allowed"),
            _ => self.arc(row, column, value),
        }
    }

    /// Adds an arc, whose weight has passed [`check_weight`].
    #[inline(always)]
    pub(crate) fn arc(&mut self, source: u32, target: u32, weight: Option<f64>) {
        let ends = [source as usize, target as usize];
        let weight = weight.filter(|_| !self.unweighted);
        match &self.keep {
            Keep::All => {}
            // What is dropped takes no room, and every process counts it.
            _ if source == target || weight == Some(0.0) => {}
            Keep::Rows(rows) if rows.contains(&ends[0]) || rows.contains(&ends[1]) => {}
            Keep::Rows(_) => return,
            Keep::Counts => {
                self.counts.resize(self.counts.len().max(ends[0].max(ends[1]) + 1), 0);
                for end in ends {
                    self.counts[end] += 1;
                }
                return;
            }
        }
        match weight {
            None => self.edges.push(source, target),
            Some(weight) => {
                self.edges.push_weighted(source, target, weight).expect("it was checked")
            }
        }
    }

    /// Adds an arc or, without direction, an edge whose repeats add up whichever end comes first.
    #[inline]
    pub(crate) fn link(&mut self, [one, other]: [u32; 2], weight: Option<f64>, is_directed: bool) {
        if is_directed || one < other {
            self.arc(one, other, weight);
        } else {
            self.arc(other, one, weight);
        }
    }

    /// The same for an edge that may have attributes.
    pub(crate) fn declared_edge(&mut self, ends: [u32; 2], weight: Option<f64>, is_directed: bool) {
        if let Some(original) = &mut self.attributes.original {
            original.add_edge(ends, is_directed);
        }
        self.link(ends, weight, is_directed);
    }

    /// Refuses or reports names that may be one name, written in two ways.
    pub(crate) fn check_names(&mut self) -> Result<(), Error> {
        let names = &self.index.names;
        check_spellings(&self.index, "nodes").map_err(|problem| Error::new(&self.name, problem))?;
        if let Some(node) = self.index.respelled {
            self.notes.push(message![
                format!("{}: names that show alike, such as two Unicode forms of ", self.name),
                quoted(names.get(node as usize)),
                ", are one node; ",
                Setting::ExactNames.on(),
                " changes that"
            ]);
        }
        if let Some([one, other]) = near_twins(names).map(|pair| pair.map(quoted)) {
            self.notes.push(
                format!("{}: {one} and {other} look alike, but are two nodes", self.name).into(),
            );
        }
        Ok(())
    }
}
