//! Exact nearest neighbours from ‖x − y‖² = ‖x‖² + ‖y‖² − 2 x·y, in O(rows² · columns).
//!
//! A single-precision matrix product bounds every distance from both sides. It only excludes rows. The
//! remaining distances are computed directly, so the product's rounding never decides a neighbour.

use std::sync::atomic::{AtomicUsize, Ordering};

use qsd_numerics::parallel::map_indices;
use qsd_numerics::{Matrix, simd, squared_distance};
use rayon::prelude::*;

use super::top_k::TopK;
use crate::dense::write_inner_products;
use crate::features::Features;

/// Number of inner products that a thread holds at once.
const TILE_VALUES: usize = 1 << 22;

/// The `k` nearest rows to each of `queries`, concatenated. `progress` receives the completed fraction.
pub(super) fn find_neighbours(
    features: &Features,
    queries: &[u32],
    k: usize,
    progress: &(dyn Fn(f64) + Sync),
) -> Vec<u32> {
    let bounds = DistanceBounds::new(features);
    let [row_count, column_count] = features.shape();
    let tile_rows = (TILE_VALUES / row_count).clamp(64, 256);
    let completed_count = AtomicUsize::new(0);
    let mut neighbours = vec![0; queries.len() * k];
    neighbours.par_chunks_mut(tile_rows * k).zip(queries.par_chunks(tile_rows)).for_each_init(
        || vec![0.0f32; tile_rows * row_count],
        |products, (lists, tile)| {
            let products = &mut products[..tile.len() * row_count];
            let values = tile.iter().flat_map(|&row| bounds.points.row(row as usize));
            let scaled = values.map(|value| -2.0 * value).collect();
            let scaled = Matrix::from_vec(tile.len(), column_count, scaled);
            write_inner_products(products, &scaled, &bounds.points);
            let rows = tile.iter().zip(products.chunks(row_count));
            for (list, (&row, products)) in lists.chunks_mut(k).zip(rows) {
                simd::dispatch(
                    #[inline(always)]
                    || bounds.select_neighbours(features, row as usize, products, list),
                );
            }
            let previous_count = completed_count.fetch_add(tile.len(), Ordering::Relaxed);
            progress((previous_count + tile.len()) as f64 / queries.len() as f64);
        },
    );
    neighbours
}

/// The rows in single precision, with what is needed to bound the distances between them.
struct DistanceBounds {
    points: Matrix<f32>,
    /// Each row's squared norm, minus its part of a distance's rounding error.
    lower_norms: Vec<f32>,
    /// Each row's squared norm, plus its part of a distance's rounding error.
    upper_norms: Vec<f32>,
}

impl DistanceBounds {
    fn new(features: &Features) -> Self {
        let points = features.to_single_precision();
        // A dot product errs by at most columns · ε/2 · ‖x‖‖y‖, in any order of summation. The
        // other terms cover the rounding of the inputs and of the final sums, and underflow.
        let relative_error = (points.column_count() as f64 / 2.0 + 8.0) * f64::from(f32::EPSILON);
        let bound_norm = |row: &[f32]| {
            let norm: f64 = row.iter().map(|&value| f64::from(value).powi(2)).sum();
            let error = relative_error * norm + 1e-30;
            ((norm - error) as f32, (norm + error) as f32)
        };
        let bounds = map_indices(points.row_count(), |row| bound_norm(points.row(row)));
        let (lower_norms, upper_norms) = bounds.into_iter().unzip();
        Self { points, lower_norms, upper_norms }
    }

    /// Fills `list` with the neighbours of `row`, given the `products` −2 x·y for every row y.
    #[inline(always)]
    fn select_neighbours(
        &self,
        features: &Features,
        row: usize,
        products: &[f32],
        list: &mut [u32],
    ) {
        let mut upper_bounds = TopK::new(list.len());
        visit_below(products, &self.upper_norms, f32::INFINITY, |other, upper_bound| {
            if other != row {
                upper_bounds.insert(upper_bound);
            }
            upper_bounds.threshold().unwrap_or(f32::INFINITY)
        });
        let limit = upper_bounds.threshold().unwrap_or(f32::INFINITY)
            + (self.upper_norms[row] - self.lower_norms[row]);
        let mut nearest = TopK::new(list.len());
        visit_below(products, &self.lower_norms, limit, |other, _| {
            if other != row {
                nearest.insert((squared_distance(features.row(row), features.row(other)), other));
            }
            // No later row can displace k duplicates.
            let is_final = nearest.threshold().is_some_and(|(distance, _)| distance == 0.0);
            if is_final { f32::MIN } else { limit }
        });
        for (slot, (_, other)) in list.iter_mut().zip(nearest.items) {
            *slot = other as u32;
        }
    }
}

/// Calls `visit(i, sum)` for each sum `products[i] + norms[i]` that is at most `limit`. `visit` returns
/// the new limit.
#[inline(always)]
fn visit_below(
    products: &[f32],
    norms: &[f32],
    mut limit: f32,
    mut visit: impl FnMut(usize, f32) -> f32,
) {
    const CHUNK_SIZE: usize = 32;
    let chunks = products.chunks(CHUNK_SIZE).zip(norms.chunks(CHUNK_SIZE));
    for (chunk_index, (products, norms)) in chunks.enumerate() {
        let sums = || products.iter().zip(norms).map(|(product, norm)| product + norm);
        // Without an early exit this test vectorises, and most chunks fail it.
        if sums().fold(false, |any, sum| any | (sum <= limit)) {
            for (offset, sum) in sums().enumerate() {
                if sum <= limit {
                    limit = visit(chunk_index * CHUNK_SIZE + offset, sum);
                }
            }
        }
    }
}
