//! Exact nearest neighbours from a k-d tree, which excludes whole regions when there are few columns.

use qsd_numerics::parallel::map_items;
use qsd_numerics::{simd, squared_distance};

use super::top_k::TopK;
use crate::features::Features;

/// Number of rows in a leaf. Their distances are computed together, one column at a time.
const LEAF_SIZE: usize = 32;
/// Fills the slots of a leaf that is not full.
const NO_ROW: u32 = u32::MAX;
/// Bounds are summed in another order than distances, so they are multiplied by this to allow for rounding.
const ROUNDING_MARGIN: f64 = 1.0 - 1e-12;

/// A balanced tree over the rows. Node i has the children 2i + 1 and 2i + 2.
pub(super) struct KdTree<'a> {
    features: &'a Features,
    /// The row indices, leaf after leaf.
    leaf_rows: Vec<u32>,
    /// One for each inner node.
    splits: Vec<Split>,
    /// For each leaf and column, the values of its rows, padded with infinity.
    leaf_values: Vec<[f64; LEAF_SIZE]>,
    /// Each node's lowest row index, which resolves ties among duplicates without a visit.
    min_rows: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Split {
    column: usize,
    left_max: f64,
    right_min: f64,
}

impl<'a> KdTree<'a> {
    pub fn new(features: &'a Features) -> Self {
        let [row_count, column_count] = features.shape();
        let leaf_count = row_count.div_ceil(LEAF_SIZE).next_power_of_two();
        let mut order: Vec<u32> = (0..row_count as u32).collect();
        let mut splits = Vec::new();
        let mut level = vec![&mut order[..]];
        while level.len() < leaf_count {
            let (level_splits, halves): (Vec<_>, Vec<_>) =
                map_items(level, 1, |rows| split_rows(features, rows)).into_iter().unzip();
            splits.extend(level_splits);
            level = halves.into_iter().flatten().collect();
        }
        let mut leaf_values = vec![[f64::INFINITY; LEAF_SIZE]; leaf_count * column_count];
        let mut leaf_rows = vec![NO_ROW; leaf_count * LEAF_SIZE];
        let mut min_rows = vec![NO_ROW; 2 * leaf_count - 1];
        for (leaf, rows) in level.iter().enumerate() {
            let node = leaf_count - 1 + leaf;
            for (slot, &row) in rows.iter().enumerate() {
                let columns = leaf_values[leaf * column_count..].iter_mut();
                for (column, &value) in columns.zip(features.row(row as usize)) {
                    column[slot] = value;
                }
                leaf_rows[leaf * LEAF_SIZE + slot] = row;
                min_rows[node] = min_rows[node].min(row);
            }
        }
        for node in (0..leaf_count - 1).rev() {
            min_rows[node] = min_rows[2 * node + 1].min(min_rows[2 * node + 2]);
        }
        Self { features, leaf_rows, splits, leaf_values, min_rows }
    }

    /// The fraction of the leaves that a query visits, on a sample of rows.
    pub fn estimate_visited_fraction(&self, k: usize) -> f64 {
        let row_count = self.features.row_count();
        let sample = (0..row_count).step_by(row_count.div_ceil(32));
        let visit_counts = map_items(sample, 1, |row| self.run_query(row, k).visited_leaf_count);
        let visit_count: usize = visit_counts.iter().sum();
        visit_count as f64 / (visit_counts.len() * (self.splits.len() + 1)) as f64
    }

    /// The `k` nearest rows to each row, concatenated.
    pub fn find_neighbours(&self, k: usize) -> Vec<u32> {
        // Rows of one leaf visit the same leaves, so this order keeps those in the cache.
        let rows: Vec<u32> = self.leaf_rows.iter().copied().filter(|&row| row != NO_ROW).collect();
        let lists =
            map_items(&rows, LEAF_SIZE, |&row| self.run_query(row as usize, k).nearest.items);
        let mut neighbours = vec![0; rows.len() * k];
        for (&row, list) in rows.iter().zip(lists) {
            for (slot, (_, other)) in neighbours[row as usize * k..].iter_mut().zip(list) {
                *slot = other;
            }
        }
        neighbours
    }

    fn run_query(&self, row: usize, k: usize) -> Query<'_> {
        let point = self.features.row(row);
        let mut query = Query {
            tree: self,
            row: row as u32,
            point,
            squared_offsets: vec![0.0; point.len()],
            nearest: TopK::new(k),
            visited_leaf_count: 0,
        };
        query.visit_node(0, 0.0);
        query
    }
}

/// Halves `rows` along the column with the largest mean absolute deviation.
fn split_rows<'a>(features: &Features, rows: &'a mut [u32]) -> (Split, [&'a mut [u32]; 2]) {
    let value = |row: u32, column: usize| features.row(row as usize)[column];
    let sum_deviations = |column: usize| {
        let sample =
            || rows.iter().step_by(rows.len().div_ceil(128)).map(|&row| value(row, column));
        let mean = sample().sum::<f64>() / sample().count() as f64;
        sample().map(|x| (x - mean).abs()).sum::<f64>()
    };
    let widest = (0..features.column_count())
        .map(|column| (sum_deviations(column), column))
        .max_by(|(a, _), (b, _)| a.total_cmp(b));
    let column = widest.map_or(0, |(_, column)| column);
    let middle = rows.len() / 2;
    rows.select_nth_unstable_by(middle, |&a, &b| {
        value(a, column).total_cmp(&value(b, column)).then(a.cmp(&b))
    });
    let (left, right) = rows.split_at_mut(middle);
    let left_max = left.iter().fold(f64::MIN, |max, &row| max.max(value(row, column)));
    (Split { column, left_max, right_min: value(right[0], column) }, [left, right])
}

/// The state of the search for one row's neighbours.
struct Query<'a> {
    tree: &'a KdTree<'a>,
    row: u32,
    point: &'a [f64],
    /// For each column, the squared distance from the point to the region being searched.
    squared_offsets: Vec<f64>,
    nearest: TopK<(f64, u32)>,
    visited_leaf_count: usize,
}

impl Query<'_> {
    /// Searches the subtree of `node`, in which no squared distance is below `lower_bound`.
    fn visit_node(&mut self, node: usize, lower_bound: f64) {
        let best_case = (lower_bound * ROUNDING_MARGIN, self.tree.min_rows[node]);
        if self.nearest.threshold().is_some_and(|threshold| best_case > threshold) {
            return;
        }
        let Some(&Split { column, left_max, right_min }) = self.tree.splits.get(node) else {
            let leaf = node - self.tree.splits.len();
            return simd::dispatch(
                #[inline(always)]
                || self.visit_leaf(leaf),
            );
        };
        let value = self.point[column];
        let previous = self.squared_offsets[column];
        let left_offset = value - left_max;
        let right_offset = right_min - value;
        let mut children = [(left_offset, 2 * node + 1), (right_offset, 2 * node + 2)];
        if right_offset < left_offset {
            children.reverse();
        }
        for (offset, child) in children {
            self.squared_offsets[column] = previous.max(offset.max(0.0) * offset);
            self.visit_node(child, lower_bound + (self.squared_offsets[column] - previous));
        }
        self.squared_offsets[column] = previous;
    }

    #[inline(always)]
    fn visit_leaf(&mut self, leaf: usize) {
        self.visited_leaf_count += 1;
        let mut sums = [0.0; LEAF_SIZE];
        let columns = self.tree.leaf_values[leaf * self.point.len()..].iter();
        for (column, value) in columns.zip(self.point) {
            for (sum, x) in sums.iter_mut().zip(column) {
                *sum += (x - value) * (x - value);
            }
        }
        let threshold = self.nearest.threshold();
        let limit = threshold.map_or(f64::MAX, |(distance, _)| distance / ROUNDING_MARGIN);
        let mut candidate_mask = sums
            .iter()
            .enumerate()
            .fold(0u32, |mask, (slot, &sum)| mask | u32::from(sum <= limit) << slot);
        while candidate_mask != 0 {
            let slot = candidate_mask.trailing_zeros() as usize;
            let other = self.tree.leaf_rows[leaf * LEAF_SIZE + slot];
            candidate_mask &= candidate_mask - 1;
            if other != self.row {
                let distance = squared_distance(self.point, self.tree.features.row(other as usize));
                self.nearest.insert((distance, other));
            }
        }
    }
}
