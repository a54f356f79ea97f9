//! Rows quantised to 16 bits. Their distances are integers, so every CPU computes the same ones, and twice
//! as fast as in single precision.

use qsd_numerics::hints::{allocate_zeros, prefetch};
use qsd_numerics::parallel::{for_each_chunk, map_indices};
use qsd_numerics::squared_distance;

use crate::features::Features;

/// Rows are padded to a multiple of this many values, which is one AVX2 vector.
const LANE_COUNT: usize = 16;
/// Maximum norm of a quantised row. Inner products then fit in 31 bits and squared distances in 32, with a
/// margin for rounding.
const MAX_NORM: f64 = 30_000.0;
/// Norms are clipped to this multiple of their median, or a few outliers would use up the range.
const MAX_NORM_RATIO: f64 = 16.0;
/// Number of rows whose median is the centre.
const CENTRE_SAMPLE_SIZE: usize = 500;

pub(super) struct QuantisedRows {
    values: Vec<i16>,
    stride: usize,
    squared_norms: Vec<u32>,
}

impl QuantisedRows {
    pub fn new(features: &Features) -> Self {
        let [row_count, column_count] = features.shape();
        let sample = || features.rows().step_by(row_count.div_ceil(CENTRE_SAMPLE_SIZE));
        let column_median = |column| compute_median(sample().map(|row| row[column]).collect());
        let centre: Vec<f64> = (0..column_count).map(column_median).collect();
        let compute_norm = |row| squared_distance(features.row(row), &centre).sqrt();
        let norms: Vec<f64> = map_indices(row_count, compute_norm);
        let median_norm =
            compute_median(norms.iter().copied().filter(|&norm| norm > 0.0).collect());
        let norm_limit =
            norms.iter().copied().fold(0.0, f64::max).min(MAX_NORM_RATIO * median_norm);

        let stride = column_count.next_multiple_of(LANE_COUNT);
        let mut values = allocate_zeros(row_count * stride);
        for_each_chunk(&mut values, stride, &|start, output| {
            let row = start / stride;
            let scale = MAX_NORM / norms[row].max(norm_limit).max(f64::MIN_POSITIVE.sqrt());
            for ((slot, value), centre) in output.iter_mut().zip(features.row(row)).zip(&centre) {
                *slot = ((value - centre) * scale) as i16;
            }
        });
        let squared_norms = map_indices(row_count, |row| {
            let point = &values[row * stride..][..stride];
            dot(point, point) as u32
        });
        Self { values, stride, squared_norms }
    }

    pub fn len(&self) -> usize {
        self.squared_norms.len()
    }

    /// A copy whose row i is row `order[i]`.
    pub fn permute_rows(&self, order: &[u32]) -> Self {
        let mut values = allocate_zeros(self.values.len());
        for_each_chunk(&mut values, self.stride, &|start, output| {
            output.copy_from_slice(self.row(order[start / self.stride]));
        });
        let squared_norms = order.iter().map(|&row| self.squared_norms[row as usize]).collect();
        Self { values, stride: self.stride, squared_norms }
    }

    #[inline(always)]
    pub fn row(&self, row: u32) -> &[i16] {
        &self.values[row as usize * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn prefetch_row(&self, row: u32) {
        for offset in (0..self.stride).step_by(64 / size_of::<i16>()) {
            prefetch(&self.values, row as usize * self.stride + offset);
        }
    }

    /// Calls `visit(a, b, distances)` with the squared distances from `rows[a]` to `rows[b..b + 4]`, for each
    /// a below `new_count` and all later indices. It prefetches `next_rows` meanwhile.
    pub fn for_each_pair(
        &self,
        rows: &[u32],
        new_count: usize,
        next_rows: &[u32],
        mut visit: impl FnMut(usize, usize, [u32; 4]),
    ) {
        // The compiler's own vectors for this sum are half as wide.
        #[cfg(target_arch = "x86_64")]
        if let pulp::Arch::V3(simd) = qsd_numerics::simd::select_arch() {
            return qsd_numerics::simd::dispatch(
                #[inline(always)]
                || {
                    self.for_each_pair_with(
                        rows,
                        new_count,
                        next_rows,
                        #[inline(always)]
                        |row, others| dot_four_avx2(simd, row, others),
                        &mut visit,
                    )
                },
            );
        }
        self.for_each_pair_with(
            rows,
            new_count,
            next_rows,
            |row, others| others.map(|other| dot(row, other)),
            &mut visit,
        );
    }

    #[inline(always)]
    fn for_each_pair_with(
        &self,
        rows: &[u32],
        new_count: usize,
        next_rows: &[u32],
        dot_four: impl Fn(&[i16], [&[i16]; 4]) -> [i32; 4],
        visit: &mut impl FnMut(usize, usize, [u32; 4]),
    ) {
        let padded_rows = || rows.iter().chain(rows.last().into_iter().cycle().take(3));
        let values: Vec<&[i16]> = padded_rows().map(|&row| self.row(row)).collect();
        let norms: Vec<u32> = padded_rows().map(|&row| self.squared_norms[row as usize]).collect();
        let mut rows_to_prefetch = next_rows.iter();
        for first in 0..new_count {
            let (row_groups, _) = values[first + 1..].as_chunks::<4>();
            let (norm_groups, _) = norms[first + 1..].as_chunks::<4>();
            let groups = row_groups.iter().zip(norm_groups);
            for (start, (&others, other_norms)) in (first + 1..).step_by(4).zip(groups) {
                if let Some(&row) = rows_to_prefetch.next() {
                    self.prefetch_row(row);
                }
                let products = dot_four(values[first], others);
                let distance = |index: usize| {
                    (norms[first] + other_norms[index]).wrapping_add_signed(-2 * products[index])
                };
                visit(first, start, [distance(0), distance(1), distance(2), distance(3)]);
            }
        }
    }
}

/// The upper median, or 0 without values.
fn compute_median(mut values: Vec<f64>) -> f64 {
    if values.is_empty() {
        return 0.0;
    }
    let middle = values.len() / 2;
    let (_, median, _) = values.select_nth_unstable_by(middle, f64::total_cmp);
    *median
}

#[inline(always)]
pub(super) fn dot(a: &[i16], b: &[i16]) -> i32 {
    a.iter().zip(b).fold(0, |sum, (&x, &y)| sum.wrapping_add(i32::from(x) * i32::from(y)))
}

/// The inner products of `row` with four other rows.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn dot_four_avx2(simd: pulp::x86::V3, row: &[i16], [a, b, c, d]: [&[i16]; 4]) -> [i32; 4] {
    use pulp::cast;
    let avx2 = simd.avx2;
    let vectors = |row| <[i16]>::as_chunks::<LANE_COUNT>(row).0;
    let mut sums = [cast([0i32; 8]); 4];
    let columns =
        vectors(row).iter().zip(vectors(a)).zip(vectors(b)).zip(vectors(c)).zip(vectors(d));
    for ((((&x, &a), &b), &c), &d) in columns {
        for (sum, y) in sums.iter_mut().zip([a, b, c, d]) {
            *sum = avx2._mm256_add_epi32(*sum, avx2._mm256_madd_epi16(cast(x), cast(y)));
        }
    }
    let [a, b, c, d] = sums;
    let halves: [i32; 8] =
        cast(avx2._mm256_hadd_epi32(avx2._mm256_hadd_epi32(a, b), avx2._mm256_hadd_epi32(c, d)));
    std::array::from_fn(|index| halves[index].wrapping_add(halves[index + 4]))
}
