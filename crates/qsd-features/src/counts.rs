//! Wide matrices of mostly zeros, such as words in documents: tf-idf, and then a truncated SVD.

use qsd_graph::Error;
use qsd_numerics::Matrix;
use qsd_numerics::parallel::map_items;

use crate::dense::{compute_whitening, multiply, multiply_transposed};
use crate::features::Features;
use crate::sparse::Sparse;
use crate::subspace;

/// Only the commonest columns are kept, which bounds the cost. The rarer ones add little to the
/// leading directions.
const MOST_TERMS: usize = 1 << 16;
/// The cap on a direction's [`emphasis`]. Without one, a few directions would drown the rest in turn.
const MOST_EMPHASIS: f32 = 2.0;

#[derive(Clone, Debug)]
pub(crate) struct Counts {
    pub columns: usize,
    /// The columns that are kept, in order, each with its inverse document frequency.
    terms: Vec<(u32, f64)>,
    basis: Matrix<f32>,
}

impl Counts {
    pub fn fit(matrix: &Sparse) -> Self {
        let terms = terms(matrix);
        let weighted = weighted(matrix, &terms);
        let transposed = weighted.transposed();
        let basis = subspace::leading(weighted.columns, |basis| {
            transposed.multiply(&weighted.multiply(basis))
        });
        let basis = multiply(&basis, &emphasis(&weighted.multiply(&basis).standardise_jointly()));
        Self { columns: matrix.columns, terms, basis }
    }

    pub fn dimensions(&self) -> usize {
        self.basis.column_count()
    }

    pub fn apply(&self, matrix: &Sparse) -> Result<Features, Error> {
        let reduced = weighted(matrix, &self.terms).multiply(&self.basis).normalise_rows();
        Features::new(reduced.cast().into_vec(), self.dimensions())
    }
}

/// Stretches each direction by λ/(1 + λ/cap), where λ is its variance over the mean. The weak directions
/// of counts are mostly noise, and so many that they would drown the others where labels are few.
fn emphasis(normalised: &Matrix<f32>) -> Matrix<f32> {
    let gram = multiply_transposed(normalised, normalised);
    let cap = MOST_EMPHASIS * normalised.row_count() as f32 / gram.row_count() as f32;
    let whitening = compute_whitening(&gram.clone().map_rows(|index, row| row[index] += cap));
    multiply(&multiply(&gram, &whitening), &whitening.transpose())
}

/// A column that only one row uses says nothing of any other, so it is left out.
fn terms(matrix: &Sparse) -> Vec<(u32, f64)> {
    let mut used: Vec<u32> = matrix.entries.iter().map(|&(_, column, _)| column).collect();
    used.sort_unstable();
    let mut runs: Vec<&[u32]> = used.chunk_by(|a, b| a == b).filter(|run| run.len() > 1).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    runs.truncate(MOST_TERMS);
    runs.sort_by_key(|run| run[0]);
    let rarity = |count: usize| 1.0 + ((matrix.rows + 1) as f64 / (count + 1) as f64).ln();
    runs.iter().map(|run| (run[0], rarity(run.len()))).collect()
}

/// Number of entries that one task weights.
const CHUNK_ENTRIES: usize = 1 << 14;

/// Each row at length 1, with large counts damped.
fn weighted(matrix: &Sparse, terms: &[(u32, f64)]) -> Sparse {
    let entry = |&(row, column, value): &(u32, u32, f64)| {
        let index = terms.binary_search_by_key(&column, |&(column, _)| column).ok()?;
        let (_, rarity) = terms[index];
        Some((row, index as u32, value.asinh() * rarity))
    };
    let weight_chunk = |chunk: &[_]| Vec::from_iter(chunk.iter().filter_map(entry));
    let mut entries = map_items(matrix.entries.chunks(CHUNK_ENTRIES), 1, weight_chunk).concat();
    for row in entries.chunk_by_mut(|(a, ..), (b, ..)| a == b) {
        let squares: f64 = row.iter().map(|(.., value)| value * value).sum();
        for (.., value) in row {
            *value /= squares.sqrt().max(f64::MIN_POSITIVE);
        }
    }
    Sparse { rows: matrix.rows, columns: terms.len().max(1), entries }
}
