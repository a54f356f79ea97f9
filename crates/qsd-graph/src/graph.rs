use rayon::prelude::*;

/// The most nodes that a graph may have.
pub const MAX_NODES: usize = 1_000_000_000;

/// An undirected graph without self-loops, in compressed sparse rows.
///
/// Every edge is stored in both directions, each row is sorted, and weights are positive and
/// finite. An unweighted graph takes 8 bytes an edge and 8 bytes a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    pub(crate) offsets: Vec<usize>,
    pub(crate) neighbours: Vec<u32>,
    pub(crate) weights: Option<Vec<f64>>,
}

impl Graph {
    /// The same graph with `count` more nodes, which have no edges.
    pub fn with_isolated_nodes(mut self, count: usize) -> Self {
        self.offsets.resize(self.offsets.len() + count, self.neighbours.len());
        self
    }

    /// A copy in which no weight exceeds `max_weight`.
    ///
    /// # Panics
    /// If `max_weight` is not positive.
    pub fn with_max_weight(&self, max_weight: f64) -> Self {
        assert!(max_weight > 0.0, "max_weight is {max_weight}: expected a positive number");
        let weight = |arc: usize| self.weights.as_ref().map_or(1.0, |all| all[arc]).min(max_weight);
        Self {
            offsets: self.offsets.clone(),
            neighbours: self.neighbours.clone(),
            weights: Some((0..self.neighbours.len()).map(weight).collect()),
        }
    }

    /// The same graph without weights, in which `node` has these neighbours and no others.
    ///
    /// # Panics
    /// If one of them is no node.
    pub fn with_neighbours(&self, node: usize, others: &[u32]) -> Self {
        let mut is_linked = vec![false; self.node_count()];
        for &other in others {
            is_linked[other as usize] = other as usize != node;
        }
        let mut offsets = vec![0];
        let mut neighbours = Vec::with_capacity(self.neighbours.len() + 2 * others.len());
        for row in 0..self.node_count() {
            if row == node {
                neighbours
                    .extend((0..is_linked.len() as u32).filter(|&other| is_linked[other as usize]));
            } else {
                let old = self.neighbours(row);
                let (lower, rest) = old.split_at(old.partition_point(|&other| other < node as u32));
                neighbours.extend(lower);
                neighbours.extend(is_linked[row].then_some(node as u32));
                neighbours.extend(rest.strip_prefix(&[node as u32]).unwrap_or(rest));
            }
            offsets.push(neighbours.len());
        }
        Self { offsets, neighbours, weights: None }
    }

    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of undirected edges.
    pub fn edge_count(&self) -> usize {
        self.neighbours.len() / 2
    }

    /// The neighbours of `node`, in increasing order.
    #[inline]
    pub fn neighbours(&self, node: usize) -> &[u32] {
        &self.neighbours[self.offsets[node]..self.offsets[node + 1]]
    }

    /// Each neighbour of `node` with the edge's weight, which is 1 in an unweighted graph.
    #[inline]
    pub fn arcs(&self, node: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        (self.offsets[node]..self.offsets[node + 1]).map(|arc| {
            (self.neighbours[arc] as usize, self.weights.as_ref().map_or(1.0, |all| all[arc]))
        })
    }

    /// Each edge once, as (lower node, higher node, weight).
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        (0..self.node_count()).flat_map(move |node| {
            let upward = self.arcs(node).filter(move |&(other, _)| other > node);
            upward.map(move |(other, weight)| (node, other, weight))
        })
    }

    /// The total weight of the edges at `node`.
    #[inline]
    pub fn degree(&self, node: usize) -> f64 {
        let row = self.offsets[node]..self.offsets[node + 1];
        self.weights.as_ref().map_or(row.len() as f64, |weights| weights[row].iter().sum())
    }

    /// Every node's degree.
    pub fn degrees(&self) -> Vec<f64> {
        let nodes = (0..self.node_count()).into_par_iter().with_min_len(1 << 14);
        nodes.map(|node| self.degree(node)).collect()
    }

    /// Where each node's row starts in [`Self::targets`], and where the last one ends.
    #[inline]
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// All rows of neighbours, end to end.
    #[inline]
    pub fn targets(&self) -> &[u32] {
        &self.neighbours
    }

    /// Whether any edge has a weight other than 1.
    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// The weights that go with [`Self::targets`], unless they are all 1.
    #[inline]
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }
}
