//! What each column's numbers look like, and whether the columns share a unit.

use qsd_numerics::parallel::for_each_chunk;

use crate::table::Table;

/// Medians come from this many rows, evenly spaced.
const MOST_SAMPLED_ROWS: usize = 5_000;
/// Columns whose spreads lie within this factor of each other lose little by being left alone.
const ALIKE_RATIO: f64 = 2.0;
/// From this many columns on, a table may be an image or an embedding.
const MANY_COLUMNS: usize = 16;
/// The spreads of those lie within this factor of their median, but for the blank edge of an image.
const BUNCHED_RATIO: f64 = 4.0;
/// This many columns are hardly ever in order of spread by chance.
const ORDERED_COLUMNS: usize = 8;
/// A sample may show a principal component's spread as this much above that of the one before.
const ORDER_SLACK: f64 = 1.15;

/// A column's values, without its gaps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    pub gaps: usize,
    pub least: f64,
    pub most: f64,
    pub mean: f64,
    pub deviation: f64,
    pub median: f64,
    /// The mean distance from the median.
    pub spread: f64,
    is_mostly_one_value: bool,
}

impl Profile {
    pub fn of_columns(table: &Table) -> Vec<Self> {
        /// Several cache lines of a row are read together, which keeps a wide table streaming.
        const GROUP: usize = 48;
        let blank = Self { least: f64::INFINITY, most: f64::NEG_INFINITY, ..Self::default() };
        let mut profiles = vec![blank; table.columns.len()];
        for_each_chunk(&mut profiles, GROUP, &|first, profiles| {
            let stride = table.row_count().div_ceil(MOST_SAMPLED_ROWS).max(1);
            for (column, profile) in (first..).zip(profiles.iter_mut()) {
                profile.find_median(table.rows().step_by(stride).map(|row| row[column]));
            }
            for row in table.rows() {
                for (profile, &value) in profiles.iter_mut().zip(&row[first..]) {
                    profile.add(value);
                }
            }
            for profile in profiles {
                profile.finish(table.row_count());
            }
        });
        profiles
    }

    fn find_median(&mut self, values: impl Iterator<Item = f64>) {
        let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
        let middle = values.len() / 2;
        if !values.is_empty() {
            let (_, median, _) = values.select_nth_unstable_by(middle, f64::total_cmp);
            self.median = *median;
        }
        self.is_mostly_one_value = values.iter().filter(|&&x| x == self.median).count() > middle;
    }

    /// Unlike `Moments`, this skips missing values and makes one pass. Sums are taken about the median,
    /// which keeps their digits beside a large offset.
    fn add(&mut self, value: f64) {
        if value.is_nan() {
            self.gaps += 1;
            return;
        }
        let offset = value - self.median;
        self.least = self.least.min(value);
        self.most = self.most.max(value);
        self.mean += offset;
        self.spread += offset.abs();
        self.deviation += offset * offset;
    }

    fn finish(&mut self, rows: usize) {
        let count = (rows - self.gaps).max(1) as f64;
        let offset = self.mean / count;
        self.mean = self.median + offset;
        self.spread /= count;
        self.deviation = (self.deviation / count - offset * offset).max(0.0).sqrt();
    }

    pub fn varies(&self) -> bool {
        self.least < self.most && self.deviation > 0.0
    }
}

/// Whether these columns, all of which vary, are best left as they are.
pub(crate) fn share_a_unit(columns: &[&Profile]) -> bool {
    let mut deviations: Vec<f64> = columns.iter().map(|column| column.deviation).collect();
    let are_principal_components = columns.len() >= ORDERED_COLUMNS
        && deviations.is_sorted_by(|before, after| *after <= ORDER_SLACK * before)
        && columns[1..].iter().all(|column| column.mean.abs() < column.deviation);
    deviations.sort_by(f64::total_cmp);
    let (Some(least), Some(most)) = (deviations.first(), deviations.last()) else { return true };
    let median = deviations[deviations.len() / 2];

    let is_bunched = |column: &&Profile| {
        column.deviation <= BUNCHED_RATIO * median
            && (column.deviation >= median / BUNCHED_RATIO || column.is_mostly_one_value)
    };
    let highest_floor = columns.iter().map(|column| column.least).fold(f64::MIN, f64::max);
    let ranges_overlap = columns.iter().all(|column| column.most >= highest_floor);
    *most <= ALIKE_RATIO * least
        || are_principal_components
        || columns.len() >= MANY_COLUMNS && ranges_overlap && columns.iter().all(is_bunched)
}
