//! Random projection trees, whose leaves give NN-descent its initial neighbours.

use qsd_graph::mix;
use qsd_numerics::{parallel, simd};

use super::quantised::{QuantisedRows, dot};

/// Number of rows by which a prefetch precedes its use.
const PREFETCH_DISTANCE: usize = 8;
/// Minimum number of rows whose two halves are split in parallel.
const MIN_PARALLEL_ROWS: usize = 2048;

/// The row indices in the order of one tree's leaves. All leaves but the last have `leaf_size` rows.
pub(super) fn sort_by_leaf(points: &QuantisedRows, leaf_size: usize, seed: u64) -> Vec<u32> {
    let mut keyed_rows: Vec<(i32, u32)> = (0..points.len() as u32).map(|row| (0, row)).collect();
    split_rows(points, &mut keyed_rows, leaf_size, seed);
    keyed_rows.into_iter().map(|(_, row)| row).collect()
}

/// Halves `rows` recursively, by their projection on the line through two of them.
fn split_rows(points: &QuantisedRows, rows: &mut [(i32, u32)], leaf_size: usize, seed: u64) {
    if rows.len() <= leaf_size {
        return;
    }
    let [from, to] = [1, 2].map(|offset| {
        let (_, row) = rows[mix(seed.wrapping_add(offset)) as usize % rows.len()];
        points.row(row)
    });
    let direction: Vec<i16> = from.iter().zip(to).map(|(from, to)| from / 2 - to / 2).collect();
    simd::dispatch(
        #[inline(always)]
        || {
            for index in 0..rows.len() {
                let (_, later_row) = rows[(index + PREFETCH_DISTANCE).min(rows.len() - 1)];
                points.prefetch_row(later_row);
                let (key, row) = &mut rows[index];
                *key = dot(&direction, points.row(*row));
            }
        },
    );
    let middle = rows.len().div_ceil(leaf_size) / 2 * leaf_size;
    rows.select_nth_unstable(middle);
    let is_parallel = rows.len() >= MIN_PARALLEL_ROWS;
    let (left, right) = rows.split_at_mut(middle);
    let mut split_left = || split_rows(points, left, leaf_size, mix(seed.wrapping_add(3)));
    let mut split_right = || split_rows(points, right, leaf_size, mix(seed.wrapping_add(4)));
    if is_parallel {
        parallel::join(split_left, split_right);
    } else {
        split_left();
        split_right();
    }
}
