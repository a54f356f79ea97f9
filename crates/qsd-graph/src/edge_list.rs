use std::ops::Range;

use crate::buckets::rows;
use crate::sorting::sort_distinct;
use crate::{Error, Graph, MAX_NODES};

/// Arcs as they were given, on their way to a [`Graph`].
#[derive(Clone, Debug, Default)]
pub struct EdgeList {
    arcs: Vec<[u32; 2]>,
    /// Empty until a weight is given, and then one for each arc.
    weights: Vec<f64>,
    dropped: Cleaning,
}

/// What was merged and dropped to make a simple undirected graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cleaning {
    /// Arcs that repeated or reversed another.
    pub merged: usize,
    /// Arcs from a node to itself.
    pub self_loops: usize,
    /// Arcs of weight zero.
    pub zero_weights: usize,
}

impl Graph {
    /// An unweighted graph. Repeated and reciprocal arcs make one edge, and self-loops are dropped.
    pub fn from_edges(
        nodes: usize,
        edges: impl IntoIterator<Item = (u32, u32)>,
    ) -> Result<Self, Error> {
        let mut list = EdgeList::default();
        for (source, target) in edges {
            list.push(source, target);
        }
        let (graph, _) = list.build(nodes)?;
        Ok(graph)
    }

    /// A weighted graph. Repeats of an arc add up, and the two directions combine by their maximum.
    pub fn from_weighted_edges(
        nodes: usize,
        edges: impl IntoIterator<Item = (u32, u32, f64)>,
    ) -> Result<Self, Error> {
        let mut list = EdgeList::default();
        for (source, target, weight) in edges {
            list.push_weighted(source, target, weight)?;
        }
        let (graph, _) = list.build(nodes)?;
        Ok(graph)
    }
}

impl EdgeList {
    /// Adds an arc without a weight. Beside weighted arcs it weighs 1.
    #[inline]
    pub fn push(&mut self, source: u32, target: u32) {
        if source == target {
            self.dropped.self_loops += 1;
            return;
        }
        self.arcs.push([source, target]);
        if !self.weights.is_empty() {
            self.weights.push(1.0);
        }
    }

    /// Adds an arc with a weight, which must be finite and not negative.
    #[inline]
    pub fn push_weighted(&mut self, source: u32, target: u32, weight: f64) -> Result<(), Error> {
        let valid = weight >= 0.0 && weight.is_finite();
        Error::unless(valid, "a weight", weight, "finite and not negative")?;
        if source == target {
            self.dropped.self_loops += 1;
        } else if weight == 0.0 {
            self.dropped.zero_weights += 1;
        } else {
            self.weights.resize(self.arcs.len(), 1.0);
            self.arcs.push([source, target]);
            self.weights.push(weight);
        }
        Ok(())
    }

    /// Builds the graph on `nodes` nodes, in O(nodes + arcs · log degree).
    ///
    /// Without weights, repeated and reciprocal arcs make one edge. With weights, repeats of an
    /// arc add up, and the two directions combine by their maximum. The order of arcs is immaterial.
    pub fn build(self, nodes: usize) -> Result<(Graph, Cleaning), Error> {
        self.build_rows(nodes, 0..nodes)
    }

    /// The same with only the `own` rows filled: a block of rows of the adjacency matrix.
    pub fn build_rows(self, nodes: usize, own: Range<usize>) -> Result<(Graph, Cleaning), Error> {
        let Self { arcs, weights, dropped } = self;
        let most = format_args!("at most {MAX_NODES}");
        Error::unless(nodes <= MAX_NODES, "the number of nodes", nodes as f64, most)?;
        if let Some(highest) = arcs.as_flattened().iter().copied().max() {
            let range = format_args!("below the number of nodes, {nodes}");
            Error::unless((highest as usize) < nodes, "a node index", highest.into(), range)?;
        }
        let given = arcs.len();
        let graph = if weights.is_empty() {
            let (offsets, neighbours) = rows(nodes, own, arcs, |_, other, _| other, sort_distinct);
            Graph { offsets, neighbours, weights: None }
        } else {
            weighted_graph(nodes, own, arcs, weights)?
        };
        let merged = given - graph.edge_count();
        Ok((graph, Cleaning { merged, ..dropped }))
    }
}

/// A weighted arc, as it is filed under one of its ends.
#[derive(Clone, Copy, Default)]
struct Entry {
    neighbour: u32,
    /// Whether it was given as running from the neighbour.
    reversed: bool,
    weight: f64,
}

fn weighted_graph(
    nodes: usize,
    own: Range<usize>,
    arcs: Vec<[u32; 2]>,
    weights: Vec<f64>,
) -> Result<Graph, Error> {
    let entry =
        move |arc: usize, neighbour, reversed| Entry { neighbour, reversed, weight: weights[arc] };
    let (offsets, entries) = rows(nodes, own, arcs, entry, merge_weighted);
    if !entries.iter().map(|entry| entry.weight).sum::<f64>().is_finite() {
        return Err(Error::WeightOverflow);
    }
    let weighted = entries.iter().any(|entry| entry.weight != 1.0);
    let weights = weighted.then(|| entries.iter().map(|entry| entry.weight).collect());
    Ok(Graph {
        offsets,
        neighbours: entries.iter().map(|entry| entry.neighbour).collect(),
        weights,
    })
}

/// [`sort_distinct`] for weighted entries.
fn merge_weighted(row: &mut [Entry]) -> usize {
    // Repeats add in order of size, so both ends of an edge round alike, whatever the input order.
    row.sort_unstable_by_key(|entry| (entry.neighbour, entry.weight.to_bits()));
    let mut kept = 0;
    let mut next = 0;
    while let Some(&Entry { neighbour, .. }) = row.get(next) {
        let mut totals = [0.0f64; 2];
        while let Some(entry) = row.get(next).filter(|entry| entry.neighbour == neighbour) {
            totals[usize::from(entry.reversed)] += entry.weight;
            next += 1;
        }
        row[kept] = Entry { neighbour, reversed: false, weight: totals[0].max(totals[1]) };
        kept += 1;
    }
    kept
}
