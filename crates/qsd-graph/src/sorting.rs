//! Sorting one row of neighbours.

use qsd_numerics::simd;

/// Rows up to this long are sorted by counting, and the shortest of all by the library.
const SHORT: usize = 32;
const SHORTEST: usize = 4;
/// It is no node.
const NONE: u32 = u32::MAX;

/// Sorts a row and moves its distinct neighbours to the front. Returns their number.
pub(crate) fn sort_distinct(row: &mut [u32]) -> usize {
    if row.is_sorted_by(|a, b| a < b) {
        return row.len();
    }
    if (SHORTEST + 1..=SHORT).contains(&row.len()) {
        return sort_short(row);
    }
    row.sort_unstable();
    let mut kept = 1;
    for index in 1..row.len() {
        row[kept] = row[index];
        kept += usize::from(row[kept] != row[kept - 1]);
    }
    kept
}

/// Each neighbour's rank is the number of lower ones, which takes no branch to find. Repeats share a
/// rank, and leave gaps.
fn sort_short(row: &mut [u32]) -> usize {
    let mut padded = [NONE; SHORT];
    padded[..row.len()].copy_from_slice(row);
    let ranks = simd::dispatch(
        #[inline(always)]
        || {
            let mut ranks = [0u32; SHORT];
            for &other in &*row {
                simd::prevent_loop_vectorisation();
                for (rank, &own) in ranks.iter_mut().zip(&padded) {
                    *rank += u32::from(other < own);
                }
            }
            ranks
        },
    );
    let mut sorted = [NONE; SHORT];
    for (&rank, &own) in ranks.iter().zip(&*row) {
        sorted[rank as usize] = own;
    }
    let mut kept = 0;
    for &own in &sorted[..row.len()] {
        row[kept] = own;
        kept += usize::from(own != NONE);
    }
    kept
}
