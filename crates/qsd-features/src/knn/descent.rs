//! NN-descent (Dong, Charikar and Li): a neighbour's neighbour is likely to be a neighbour.

use std::ops::Range;

use qsd_graph::mix;
use qsd_numerics::hints::allocate_zeros;
use qsd_numerics::parallel::{map_indices, map_items};

use super::neighbour_lists::{Entry, NeighbourLists};
use super::projection_tree::sort_by_leaf;
use super::quantised::QuantisedRows;
use crate::features::Features;

/// Initial length of a list beyond k. The extra entries lead to nearer rows.
const EXTRA_LENGTH: usize = 10;
/// Number of random projection trees that initialise the lists.
const TREE_COUNT: u64 = 6;
const MIN_LEAF_SIZE: usize = 64;
/// Maximum number of new candidates of a row, and of old ones, as a multiple of a list's length.
const MAX_CANDIDATE_FACTOR: usize = 2;
/// The lists have converged once less than this fraction of their entries is new.
const CONVERGED_FRACTION: f64 = 0.02;
/// Number of consecutive rows whose local joins make one task.
const CHUNK_ROWS: usize = 256;
/// Number of consecutive leaves whose local joins make one task.
const CHUNK_LEAVES: usize = 64;
/// Marks a candidate that took part in an earlier local join.
const OLD: u64 = 1 << 63;

/// Rows are renumbered by their position in the first tree, so that neighbours are close in memory.
pub(super) struct Descent {
    points: QuantisedRows,
    lists: NeighbourLists,
    row_by_position: Vec<u32>,
    position_by_row: Vec<u32>,
    seed: u64,
}

/// For each row of a range, its neighbours and reverse neighbours, in compressed sparse form.
struct CandidateSets {
    offsets: Vec<usize>,
    /// The flag [`OLD`], a random priority and a row index, packed.
    candidates: Vec<u64>,
}

/// A task's buffers for one local join, with an element for each candidate.
#[derive(Default)]
struct JoinBuffers {
    max_distances: Vec<u32>,
    updates: Vec<Vec<Entry>>,
}

impl Descent {
    pub fn new(features: &Features, k: usize, seed: u64) -> Self {
        let row_count = features.row_count();
        let capacity = (k + EXTRA_LENGTH).min(row_count - 1);
        let leaf_size = MIN_LEAF_SIZE.max(capacity + 1);
        let points = QuantisedRows::new(features);
        let row_by_position = sort_by_leaf(&points, leaf_size, mix(seed));
        let points = points.permute_rows(&row_by_position);
        let mut position_by_row = vec![0; row_count];
        for (position, &row) in (0..).zip(&row_by_position) {
            position_by_row[row as usize] = position;
        }
        let lists = NeighbourLists::new(row_count, capacity);
        let descent = Self { points, lists, row_by_position, position_by_row, seed };
        descent.join_leaves(&Vec::from_iter(0..row_count as u32), leaf_size);
        for tree in 1..TREE_COUNT {
            let order = sort_by_leaf(&descent.points, leaf_size, mix(mix(seed) ^ tree));
            descent.join_leaves(&order, leaf_size);
        }
        descent
    }

    /// The `k` nearest rows to `row` that have been found so far.
    pub fn neighbours(&self, row: usize, k: usize) -> impl Iterator<Item = u32> {
        let entries = self.lists.entries(self.position_by_row[row] as usize);
        entries.take(k).map(|entry| self.row_by_position[entry.row()])
    }

    /// Runs the local join of every row. If the lists have converged, it returns `false` and does nothing.
    pub fn run_iteration(&mut self) -> bool {
        let row_count = self.points.len();
        let count_new = |row| self.lists.entries(row).filter(|entry| entry.is_new()).count();
        let new_count: usize = map_indices(row_count, count_new).iter().sum();
        if (new_count as f64) < CONVERGED_FRACTION * (row_count * self.lists.capacity) as f64 {
            return false;
        }
        self.seed = mix(self.seed.wrapping_add(1));
        let shard_size = row_count.div_ceil(rayon::current_num_threads());
        let collect_shard =
            |start: usize| self.collect_candidates(start..row_count.min(start + shard_size));
        let shards = map_items((0..row_count).step_by(shard_size), 1, collect_shard);
        self.lists.clear_new_flags();
        map_items(&shards, 1, |shard| self.join_shard(shard));
        true
    }

    /// Makes the lists longer by half. Returns `false` if they are at `max_capacity` or hold every row.
    pub fn grow_lists(&mut self, max_capacity: usize) -> bool {
        let capacity =
            (self.lists.capacity * 3).div_ceil(2).min(max_capacity).min(self.points.len() - 1);
        let can_grow = capacity > self.lists.capacity;
        if can_grow {
            self.lists = self.lists.with_capacity(capacity);
        }
        can_grow
    }

    fn join_shard(&self, CandidateSets { offsets, candidates }: &CandidateSets) {
        let row_count = offsets.len() - 1;
        let max_count = self.lists.capacity * MAX_CANDIDATE_FACTOR;
        let sample_row =
            |row: usize| sample_candidates(&candidates[offsets[row]..offsets[row + 1]], max_count);
        map_items((0..row_count).step_by(CHUNK_ROWS), 1, |start| {
            let buffers = &mut JoinBuffers::default();
            let samples = (start..row_count.min(start + CHUNK_ROWS)).map(sample_row);
            let mut samples = samples.filter(|&(_, new_count)| new_count > 0).peekable();
            while let Some((rows, new_count)) = samples.next() {
                let next_rows = samples.peek().map_or(&[][..], |(next_rows, _)| next_rows);
                self.join_rows(&rows, new_count, next_rows, buffers);
            }
        });
    }

    /// Runs a local join on each leaf. The last leaf overlaps the one before it, so that it is full too.
    fn join_leaves(&self, order: &[u32], leaf_size: usize) {
        let leaf_starts = Vec::from_iter((0..order.len()).step_by(leaf_size));
        map_items(leaf_starts.chunks(CHUNK_LEAVES), 1, |starts| {
            let buffers = &mut JoinBuffers::default();
            for start in starts {
                let end = order.len().min(start + leaf_size);
                let rows = &order[end.saturating_sub(leaf_size)..end];
                let next_rows = &order[end..order.len().min(end + leaf_size)];
                self.join_rows(rows, rows.len(), next_rows, buffers);
            }
        });
    }

    /// The local join: inserts `rows` into each other's lists, for each pair with a member among the first
    /// `new_count`. It prefetches `next_rows` meanwhile.
    fn join_rows(
        &self,
        rows: &[u32],
        new_count: usize,
        next_rows: &[u32],
        JoinBuffers { max_distances, updates }: &mut JoinBuffers,
    ) {
        max_distances.clear();
        max_distances.extend(rows.iter().map(|&row| self.lists.max_distance(row)));
        updates.resize_with(updates.len().max(rows.len()), Vec::new);
        // Distances are computed in groups of four, so the last group needs padding.
        max_distances.extend([0; 3]);
        self.points.for_each_pair(
            rows,
            new_count,
            next_rows,
            #[inline(always)]
            |first, start, distances| {
                let first_limit = max_distances[first];
                let limits = &max_distances[start..start + 4];
                let is_within_limit =
                    |index: usize| distances[index] <= first_limit.max(limits[index]);
                if (0..4).fold(false, |any, index| any | is_within_limit(index)) {
                    for (second, distance) in (start..rows.len()).zip(distances) {
                        if distance <= first_limit {
                            updates[first].push(Entry::new(distance, rows[second]));
                        }
                        if distance <= max_distances[second] {
                            updates[second].push(Entry::new(distance, rows[first]));
                        }
                    }
                }
            },
        );
        for (&row, entries) in rows.iter().zip(updates).filter(|(_, entries)| !entries.is_empty()) {
            self.lists.insert_entries(row, entries);
            entries.clear();
        }
    }

    /// Collects every list entry, in both directions, for the rows of `shard`.
    fn collect_candidates(&self, shard: Range<usize>) -> CandidateSets {
        let all_entries = || {
            let rows = 0..self.points.len();
            rows.flat_map(|row| self.lists.entries(row).map(move |entry| (row, entry)))
        };
        let mut offsets = vec![0; shard.len() + 1];
        for (row, entry) in all_entries() {
            for owner in [row, entry.row()].into_iter().filter(|owner| shard.contains(owner)) {
                offsets[owner - shard.start] += 1;
            }
        }
        for index in 0..shard.len() {
            offsets[index + 1] += offsets[index];
        }
        let mut candidates = allocate_zeros(offsets[shard.len()]);
        for (row, entry) in all_entries() {
            let other = entry.row();
            let directions = [(row, other), (other, row)].into_iter();
            for (owner, candidate) in directions.filter(|(owner, _)| shard.contains(owner)) {
                let pair = (row.min(other) as u64) << 32 | row.max(other) as u64;
                let priority =
                    mix(pair ^ self.seed) >> 33 << 32 | if entry.is_new() { 0 } else { OLD };
                let offset = &mut offsets[owner - shard.start];
                *offset -= 1;
                candidates[*offset] = priority | candidate as u64;
            }
        }
        CandidateSets { offsets, candidates }
    }
}

/// Up to `max_count` distinct new candidates followed by as many old ones, and the number of new ones.
fn sample_candidates(candidates: &[u64], max_count: usize) -> (Vec<u32>, usize) {
    let mut candidates = candidates.to_vec();
    candidates.sort_unstable_by_key(|candidate| candidate.rotate_left(1));
    candidates.dedup_by_key(|candidate| *candidate as u32);
    let select_by_flag =
        |flag| candidates.iter().filter(move |&candidate| candidate & OLD == flag).take(max_count);
    let new_count = select_by_flag(0).count();
    let old_candidates = select_by_flag(OLD).filter(|_| new_count > 0);
    let sample = select_by_flag(0).chain(old_candidates);
    (sample.map(|&candidate| candidate as u32).collect(), new_count)
}
