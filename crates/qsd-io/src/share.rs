//! Reading one process's share of a graph.

use std::path::Path;
use std::sync::Arc;

use qsd::{Communicator, Distribution};
use qsd_graph::mix;

use crate::formats::edge_table::Part;
use crate::{Error, Format, GraphFile, GraphOptions, Keep, Network, Source};

/// A row's vectors cost about as much as this many of its arcs.
const ROW_COST: usize = 8;
/// Arcs go to their ranks this many at a time, which bounds the buffers.
const PARCEL_ARCS: usize = 1 << 18;

/// How the rows of a graph file are shared out.
pub struct Plan {
    bounds: Vec<usize>,
    arcs: usize,
}

impl GraphFile {
    /// Reads the arcs that this rank needs. Every rank must call it.
    ///
    /// Each reads its own part of a plain edge list, and sends the arcs to their ranks. Any other file is read
    /// whole by each, and so is one with a fault, so that the message is that of one process.
    pub fn read_share(
        path: &Path,
        options: &GraphOptions,
        ranks: &dyn Communicator,
    ) -> Result<(Self, Plan), Error> {
        let place = [ranks.rank(), ranks.size()].map(|number| number as u64);
        let part = Part::read(path, options, place).ok().flatten();
        let lengths = ranks.all_gather(&[part.as_ref().map_or(0, |part| part.length)]);
        if let Some(mut part) =
            part.filter(|part| lengths.iter().all(|&length| length == part.length))
        {
            part.number_nodes(ranks)?;
            if !ranks.all_gather(&[u8::from(part.is_doubtful())]).contains(&1)
                && !part.file.index.names.is_empty()
            {
                return Ok(part.send_arcs(ranks));
            }
        }
        Self::read_twice(path, options, ranks)
    }

    /// First counts, and then keeps this rank's arcs.
    fn read_twice(
        path: &Path,
        options: &GraphOptions,
        ranks: &dyn Communicator,
    ) -> Result<(Self, Plan), Error> {
        let read = |keep| {
            let (format, source) = Format::of(Source::open(path)?, options)?;
            if !matches!(format, Format::Edges | Format::Matrix | Format::MatrixMarket) {
                let problem = "only edge lists and Matrix Market files can be read across ranks";
                return Err(Error::usage(path.display(), problem));
            }
            Self::read(source, &GraphOptions { keep, ..options.clone() })
        };
        let plan = Plan::new(&read(Keep::Counts)?.counts, ranks.size());
        Ok((read(plan.rows_of(ranks.rank()))?, plan))
    }
}

impl Part {
    /// Numbers the nodes in order of first appearance, as one process does. Each rank in turn tells the
    /// others the names that no rank before it has met.
    fn number_nodes(&mut self, ranks: &dyn Communicator) -> Result<(), Error> {
        let mut untold: Vec<&str> = self.names.iter().collect();
        for root in 0..ranks.size() {
            // No name holds a NUL.
            let own = untold
                .iter()
                .filter(|_| root == ranks.rank())
                .flat_map(|name| name.bytes().chain([0]));
            let told = ranks.all_gather_uneven(&own.collect::<Vec<_>>());
            self.file.nodes(&String::from_utf8_lossy(&told).split_terminator('\0').collect())?;
            let index = &self.file.index;
            let is_told = |name: &str| {
                index.find(name).is_some_and(|node| index.names.get(node as usize) == name)
            };
            untold.retain(|name| root < ranks.rank() && !is_told(name));
        }
        let nodes = self.file.nodes(&std::mem::take(&mut self.names))?;
        for end in self.arcs.as_flattened_mut() {
            *end = nodes[*end as usize];
        }
        Ok(())
    }

    /// What is dropped takes no room, and every rank counts it.
    fn is_dropped(&self, arc: usize) -> bool {
        self.arcs[arc][0] == self.arcs[arc][1] || self.weights.get(arc) == Some(&0.0)
    }

    /// The arcs at each node, in all parts.
    fn counts(&self, ranks: &dyn Communicator) -> Vec<u32> {
        let mut own = vec![0u32; self.file.index.names.len()];
        for arc in (0..self.arcs.len()).filter(|&arc| !self.is_dropped(arc)) {
            for end in self.arcs[arc] {
                own[end as usize] += 1;
            }
        }
        let mut counts = vec![0; own.len()];
        for root in 0..ranks.size() {
            let told = ranks.all_gather_uneven(if root == ranks.rank() { &own } else { &[] });
            for (count, theirs) in counts.iter_mut().zip(told) {
                *count += theirs;
            }
        }
        counts
    }

    fn send_arcs(mut self, ranks: &dyn Communicator) -> (GraphFile, Plan) {
        let plan = Plan::new(&self.counts(ranks), ranks.size());
        self.file.keep = plan.rows_of(ranks.rank());
        let most = ranks.all_gather(&[self.arcs.len()]).into_iter().max().unwrap_or(0);
        for first in (0..most).step_by(PARCEL_ARCS) {
            let mut arcs = vec![Vec::new(); ranks.size()];
            let mut weights = vec![Vec::<f64>::new(); ranks.size()];
            for arc in first..self.arcs.len().min(first + PARCEL_ARCS) {
                let mut send = |rank: usize| {
                    arcs[rank].push(self.arcs[arc]);
                    weights[rank].extend(self.weights.get(arc));
                };
                match self.arcs[arc].map(|end| plan.rank_of(end as usize)) {
                    _ if self.is_dropped(arc) => (0..ranks.size()).for_each(send),
                    [one, other] if one == other => send(one),
                    both => both.into_iter().for_each(send),
                }
            }
            let weights = ranks.exchange(&weights);
            for (index, ends) in ranks.exchange(&arcs).into_iter().enumerate() {
                self.file.link(ends, weights.get(index).copied(), !self.columns.is_undirected);
            }
        }
        (self.file, plan)
    }
}

impl Plan {
    /// Gives all ranks about as much to do, where the nodes have so many arcs.
    fn new(counts: &[u32], ranks: usize) -> Self {
        let total: usize = counts.iter().map(|&count| count as usize).sum();
        let cost = total + ROW_COST * counts.len();
        let mut bounds = vec![0];
        let mut spent = 0;
        for (node, &count) in counts.iter().enumerate() {
            spent += count as usize + ROW_COST;
            bounds.resize(bounds.len().max(spent * ranks / cost + 1), node + 1);
        }
        bounds.resize(ranks + 1, 0);
        Self { bounds, arcs: total / 2 }
    }

    fn rows_of(&self, rank: usize) -> Keep {
        Keep::Rows(self.bounds[rank]..self.bounds[rank + 1])
    }

    fn rank_of(&self, node: usize) -> usize {
        self.bounds.partition_point(|&bound| bound <= node) - 1
    }

    /// Checks that all ranks have read the same files, and completes the count of merged arcs. Every
    /// rank must call it.
    pub fn finish(
        self,
        network: &mut Network,
        communicator: Arc<dyn Communicator>,
    ) -> Result<Distribution, Error> {
        let labels = network.labels.iter().flat_map(|(node, class)| [node, class]);
        let seen =
            self.bounds.iter().copied().chain(labels).chain([self.arcs, network.names.len()]);
        let digest = seen.fold(0, |digest, value| mix(digest ^ value as u64).wrapping_add(1));
        if communicator.all_gather(&[digest]).iter().any(|&other| other != digest) {
            return Err(Error::new(
                "the input",
                "the ranks have read different files under the same names",
            ));
        }
        let starts = self.bounds.into_iter().take(communicator.size());
        let distribution = Distribution::new(&network.graph, communicator, starts)
            .map_err(|error| Error::new("the graph", error))?;
        network.cleaning.merged = self.arcs - distribution.edge_count();
        Ok(distribution)
    }
}
