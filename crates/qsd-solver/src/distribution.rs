//! A graph whose rows are divided among processes.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice_mut};
use qsd_graph::{Components, DisjointSets, Error, Graph};

use crate::Communicator;

/// A component with no more nodes than this is cheaper to copy to everyone than to solve together.
const MOST_COPIED_NODES: usize = 256;

/// Which rank holds which rows of a graph's adjacency matrix.
///
/// Every rank knows every node, but holds the edges of one range of them.
#[derive(Clone, Debug)]
pub struct Distribution {
    pub(crate) communicator: Arc<dyn Communicator>,
    /// Where each rank's rows start, and where the last one's end.
    bounds: Vec<usize>,
    edges: usize,
    is_weighted: bool,
}

impl Distribution {
    /// Every rank calls this with its `own_rows`, from `EdgeList::build_rows`. `starts` has each
    /// rank's first row, and the last rank's rows run to the end.
    pub fn new(
        own_rows: &Graph,
        communicator: Arc<dyn Communicator>,
        starts: impl IntoIterator<Item = usize>,
    ) -> Result<Self, Error> {
        let distribution = Self::unchecked(own_rows, communicator, starts);
        let mut weight = [own_rows.weights().map_or(0.0, |all| all.iter().sum())];
        distribution.add_up(&mut weight);
        if weight[0].is_finite() { Ok(distribution) } else { Err(Error::WeightOverflow) }
    }

    fn unchecked(
        own_rows: &Graph,
        communicator: Arc<dyn Communicator>,
        starts: impl IntoIterator<Item = usize>,
    ) -> Self {
        let bounds = starts.into_iter().chain([own_rows.node_count()]).collect();
        let arcs: usize = communicator.all_gather(&[own_rows.targets().len()]).iter().sum();
        let is_weighted = communicator.all_gather(&[u8::from(own_rows.is_weighted())]).contains(&1);
        Self { communicator, bounds, edges: arcs / 2, is_weighted }
    }

    /// The number of edges in the whole graph.
    pub fn edge_count(&self) -> usize {
        self.edges
    }

    /// Whether any rank holds a weight other than 1.
    pub fn is_weighted(&self) -> bool {
        self.is_weighted
    }

    pub(crate) fn ranks(&self) -> usize {
        self.communicator.size()
    }

    pub(crate) fn own_rows(&self) -> Range<usize> {
        let rank = self.communicator.rank();
        self.bounds[rank]..self.bounds[rank + 1]
    }

    /// Completes `values`, which has equally many for each node, with the other ranks' rows.
    pub(crate) fn all_gather_rows<T: Pod>(&self, values: &mut [T]) {
        let width = values.len() / self.bounds[self.ranks()];
        for root in 0..self.ranks() {
            let theirs = &mut values[self.bounds[root] * width..self.bounds[root + 1] * width];
            if !theirs.is_empty() {
                self.communicator.broadcast(root, cast_slice_mut(theirs));
            }
        }
    }

    /// The sums over ranks, added in order of rank so that all get the same bits.
    pub(crate) fn add_up(&self, values: &mut [f64]) {
        /// Every rank's copy of so many values is held at once.
        const PARCEL: usize = 1 << 14;
        for parcel in values.chunks_mut(PARCEL) {
            let all = self.communicator.all_gather(parcel);
            let count = parcel.len();
            for (index, value) in parcel.iter_mut().enumerate() {
                *value = all.iter().skip(index).step_by(count).sum();
            }
        }
    }

    /// [`Components::among`], with each rank's joins passed on to the others.
    pub(crate) fn components(
        &self,
        own_rows: &Graph,
        present: impl Fn(usize) -> bool,
    ) -> Components {
        let mut sets = DisjointSets::new(own_rows.node_count(), present);
        let mut sample = DisjointSets::sample(own_rows);
        self.all_gather_rows(&mut sample);
        let outside = sets.join_sample(&sample);
        let common_roots = sets.roots();
        for node in outside {
            sets.join(node as usize, own_rows.neighbours(node as usize));
        }
        let moves = common_roots.into_iter().map(|old| [old, sets.root(old as usize) as u32]);
        let own_joins: Vec<_> = moves.filter(|[old, new]| old != new).collect();
        for [old, new] in self.communicator.all_gather_uneven(&own_joins) {
            sets.join(old as usize, &[new]);
        }
        sets.into()
    }

    /// Takes this rank's rows of the component on `nodes`, which are in increasing order. Returns
    /// them with their distribution or, for a small component, all rows and none.
    pub(crate) fn of_component(&self, own_rows: Graph, nodes: &[u32]) -> (Graph, Option<Self>) {
        if nodes.len() > MOST_COPIED_NODES {
            let start = |&bound: &usize| nodes.partition_point(|&node| (node as usize) < bound);
            let starts = self.bounds[..self.ranks()].iter().map(start);
            let distribution = Self::unchecked(&own_rows, self.communicator.clone(), starts);
            return (own_rows, Some(distribution));
        }
        let own: Vec<[f64; 3]> =
            own_rows.edges().map(|(u, v, weight)| [u as f64, v as f64, weight]).collect();
        let all = self.communicator.all_gather_uneven(&own);
        let edges = all.into_iter().map(|[u, v, weight]| (u as u32, v as u32, weight));
        let whole = Graph::from_weighted_edges(nodes.len(), edges);
        (whole.expect("they are edges of a valid graph"), None)
    }
}
