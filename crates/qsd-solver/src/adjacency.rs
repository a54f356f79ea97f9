use std::borrow::Cow;
use std::ops::Range;

use bytemuck::Pod;
use qsd_graph::{Components, Graph, Partition};
use qsd_numerics::Row;

use crate::Distribution;

/// A graph's adjacency matrix, in one process or [distributed](Distribution) among several.
///
/// Each method answers for the whole graph, so code that uses only these runs unchanged on any
/// number of ranks. All ranks must then make the same calls in the same order.
#[derive(Clone, Debug)]
pub struct Adjacency<'a> {
    graph: Cow<'a, Graph>,
    distribution: Option<Distribution>,
}

impl<'a> Adjacency<'a> {
    /// The matrix of `graph` or, with a distribution, the one of which `graph` has some rows.
    pub fn new(graph: &'a Graph, distribution: Option<Distribution>) -> Self {
        Self { graph: Cow::Borrowed(graph), distribution }
    }

    /// The same matrix, with no copy of its graph.
    pub fn borrowed(&self) -> Adjacency<'_> {
        Adjacency::new(&self.graph, self.distribution.clone())
    }

    /// A copy in which no weight exceeds `max_weight`.
    pub fn with_max_weight(&self, max_weight: f64) -> Adjacency<'static> {
        Adjacency {
            graph: Cow::Owned(self.graph.with_max_weight(max_weight)),
            distribution: self.distribution.clone(),
        }
    }

    /// The graph, in which the rows of other ranks are empty.
    #[inline]
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Whether other processes hold some of the rows.
    pub fn is_distributed(&self) -> bool {
        self.distribution.is_some()
    }

    /// Whether any edge has a weight other than 1.
    pub fn is_weighted(&self) -> bool {
        self.distribution.as_ref().map_or(self.graph.is_weighted(), Distribution::is_weighted)
    }

    /// The nodes whose edges this process holds.
    #[inline]
    pub fn own_rows(&self) -> Range<usize> {
        self.distribution.as_ref().map_or(0..self.graph.node_count(), Distribution::own_rows)
    }

    /// Completes `values`, which has equally many for each node, with the rows of other ranks.
    pub fn all_gather_rows<T: Pod>(&self, values: &mut [T]) {
        if let Some(distribution) = &self.distribution {
            distribution.all_gather_rows(values);
        }
    }

    /// All ranks' `own`, end to end.
    pub fn all_gather_uneven<T: Pod>(&self, own: Vec<T>) -> Vec<T> {
        self.distribution
            .as_ref()
            .map(|ranks| ranks.communicator.all_gather_uneven(&own))
            .unwrap_or(own)
    }

    /// The chunk size of a parallel loop whose items call these methods. Ranks must keep in step,
    /// so on a distributed matrix such a loop stays on one thread.
    pub fn min_chunk_size(&self) -> usize {
        if self.is_distributed() { usize::MAX } else { 1 }
    }

    /// Every node's degree.
    pub fn degrees(&self) -> Vec<f64> {
        let mut degrees = self.graph.degrees();
        self.all_gather_rows(&mut degrees);
        degrees
    }

    /// The components that remain when only the nodes that pass `present` are kept.
    pub fn components(&self, present: impl Fn(usize) -> bool) -> Components {
        match &self.distribution {
            Some(distribution) => distribution.components(&self.graph, present),
            None => Components::among(&self.graph, present),
        }
    }

    /// [`Graph::faster_order`]. Nodes keep their order on a distributed matrix.
    pub fn faster_order(&self) -> Option<Vec<u32>> {
        if self.is_distributed() { None } else { self.graph.faster_order() }
    }

    /// [`Partition::subgraph`].
    pub fn subgraph(&self, partition: &Partition, part: usize) -> Adjacency<'static> {
        let rows = partition.subgraph(&self.graph, part);
        let (graph, distribution) = match &self.distribution {
            Some(distribution) => distribution.of_component(rows, partition.nodes(part)),
            None => (rows, None),
        };
        Adjacency { graph: Cow::Owned(graph), distribution }
    }

    /// The number of edges in the whole graph.
    pub fn edge_count(&self) -> usize {
        self.distribution.as_ref().map_or(self.graph.edge_count(), Distribution::edge_count)
    }

    pub(crate) fn ranks(&self) -> usize {
        self.distribution.as_ref().map_or(1, Distribution::ranks)
    }

    /// Replaces each value by its sum over the ranks.
    pub fn add_up(&self, values: &mut [f64]) {
        if let Some(distribution) = &self.distribution {
            distribution.add_up(values);
        }
    }

    /// The sum of all ranks' `own`.
    pub fn sum<const W: usize>(&self, mut own: Row<W>) -> Row<W> {
        self.add_up(&mut own);
        own
    }
}

impl<'a> From<&'a Graph> for Adjacency<'a> {
    fn from(graph: &'a Graph) -> Self {
        Self::new(graph, None)
    }
}
