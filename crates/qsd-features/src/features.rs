//! A validated matrix of features.

use std::ops::Deref;

use qsd_graph::Error;
use qsd_numerics::parallel::map_indices;
use qsd_numerics::{Matrix, squared_norm};

/// A matrix of finite numbers with one row for each node.
#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    matrix: Matrix<f64>,
}

impl Features {
    /// Maximum magnitude of a feature, which keeps squared distances finite.
    pub const MAX_MAGNITUDE: f64 = 1e150;

    /// The matrix with these `values` in row-major order.
    pub fn new(values: Vec<f64>, column_count: usize) -> Result<Self, Error> {
        let matrix = reshape(values, column_count)?;
        matrix.find(|value| Self::check(value).is_err()).map_or(Ok(()), Self::check)?;
        Ok(Self { matrix })
    }

    /// Fails if `value` is NaN or its magnitude exceeds [`Self::MAX_MAGNITUDE`].
    #[inline]
    pub fn check(value: f64) -> Result<(), Error> {
        let is_valid = value.abs() <= Self::MAX_MAGNITUDE;
        Error::unless(is_valid, "a feature", value, "a number between -1e150 and 1e150")
    }

    /// A copy with each column at mean 0 and variance 1. A constant column stays constant.
    pub fn standardised(&self) -> Self {
        let matrix = self.matrix.clone().standardise_columns(|moments| moments.standard_deviation);
        Self { matrix }
    }

    /// Scales each row to norm 1, so that Euclidean distance orders rows as the cosine does. If any row is
    /// zero, a column is added in which those rows are 1, which makes them orthogonal to all others.
    pub fn normalise_rows(self) -> Self {
        let is_zero = |row: &[f64]| squared_norm(row) == 0.0;
        let [row_count, column_count] = self.shape();
        let matrix = if self.rows().any(is_zero) {
            Matrix::from_rows(row_count, column_count + 1, |index, row| {
                row[..column_count].copy_from_slice(self.row(index));
                row[column_count] = f64::from(is_zero(self.row(index)));
            })
        } else {
            self.matrix
        };
        Self { matrix: matrix.normalise_rows() }
    }

    /// A copy that is centred, scaled into [−1, 1] by one factor and rounded, so that single precision holds
    /// it whatever its unit.
    pub(crate) fn to_single_precision(&self) -> Matrix<f32> {
        let means = self.column_means(|_| 1.0);
        let max_deviation = |row: &[f64]| {
            row.iter().zip(&means).fold(0.0, |max, (value, mean)| (value - mean).abs().max(max))
        };
        let deviations = map_indices(self.row_count(), |row| max_deviation(self.row(row)));
        let scale = deviations.into_iter().fold(f64::MIN_POSITIVE, f64::max);
        Matrix::from_rows(self.row_count(), self.column_count(), |index, row| {
            for ((slot, value), mean) in row.iter_mut().zip(self.row(index)).zip(&means) {
                *slot = ((value - mean) / scale) as f32;
            }
        })
    }
}

impl Deref for Features {
    type Target = Matrix<f64>;

    #[inline(always)]
    fn deref(&self) -> &Matrix<f64> {
        &self.matrix
    }
}

/// Fails unless `values` divide into rows of `column_count`.
pub(crate) fn reshape(values: Vec<f64>, column_count: usize) -> Result<Matrix<f64>, Error> {
    let value_count = values.len();
    let is_divisor = column_count > 0 && value_count.is_multiple_of(column_count);
    let range = format_args!("a divisor of the number of values, {value_count}");
    Error::unless(is_divisor, "the number of features", column_count as f64, range)?;
    Ok(Matrix::from_vec(value_count / column_count, column_count, values))
}
