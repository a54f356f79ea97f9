//! What the caller can say of a graph file.

use std::ops::Range;

use strum::{EnumString, VariantNames};

use crate::TextOptions;
use crate::error::not_one_of;

/// How to read a graph. Whatever is left unset is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphOptions {
    /// The format.
    pub format: Option<Format>,
    /// How the text is written.
    pub text: TextOptions,
    /// The column of each edge's first node.
    pub source_column: Option<String>,
    /// The column of each edge's second node.
    pub target_column: Option<String>,
    /// The column or attribute that holds weights.
    pub weight: Option<String>,
    /// Whether to ignore any weights.
    pub unweighted: bool,
    /// The node attribute that names nodes, or `id`.
    pub node_attribute: Option<String>,
    /// The node attribute that holds labels, for [`with_own_labels`](crate::GraphFile::with_own_labels).
    pub label_attribute: Option<String>,
    /// The name of a matrix's first row: by default 1 in Matrix Market and Pajek, and else 0.
    pub index_base: Option<u64>,
    /// Whether the two ends of an edge are different kinds of node.
    pub modes: Modes,
    /// Which arcs to keep. [`read_share`](crate::GraphFile::read_share) sets it.
    pub keep: Keep,
    /// Whether to keep all attributes of a GML, GraphML or Pajek file, to write them back.
    pub keeps_attributes: bool,
    /// Whether names such as `12` and `12.0`, or `Red` and `red`, really are different.
    pub exact_names: bool,
}

/// A way to write a graph down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = not_one_of::<Format>)]
pub enum Format {
    /// A table with one edge a row, as text or in a spreadsheet. Unless it is asked for, a table
    /// that looks like a matrix is read as one.
    #[strum(to_string = "edges", serialize = "csv")]
    Edges,
    /// A table with a row and a column for each node.
    Matrix,
    /// The edge list of networkx, with a dictionary behind each edge.
    Networkx,
    /// A line for each node, with its neighbours.
    #[strum(to_string = "adjlist", serialize = "multiline_adjlist")]
    AdjacencyList,
    /// Cytoscape's simple interaction format.
    Sif,
    /// The format of Large Graph Layout, which igraph writes.
    Lgl,
    /// Matrix Market.
    #[strum(to_string = "mtx")]
    MatrixMarket,
    /// GML.
    Gml,
    /// GraphML.
    GraphMl,
    /// Pajek.
    Pajek,
    /// A sparse matrix from SciPy's `save_npz`.
    Npz,
}

/// How many kinds of node a graph has.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Modes {
    /// One, but a file that shows two is refused if their names overlap.
    #[default]
    Unsaid,
    /// One, whatever the file shows.
    One,
    /// Two: an edge's first and second ends, or a matrix's rows and columns.
    Two {
        /// The side that labels name: its title, `first` or `second`. By default the labels tell.
        labelled: Option<String>,
    },
}

/// Which arcs a reader keeps.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Keep {
    /// Every one.
    #[default]
    All,
    /// None, but it counts them at each node.
    Counts,
    /// Those with an end among these nodes.
    Rows(Range<usize>),
}
