//! The matrix of edge rates between the classes of a block model.

use std::fmt;
use std::str::FromStr;

/// A symmetric matrix Q of non-negative rates. Nodes of the classes r and s link with probability
/// Q_rs ln n / n in the connected regime, and Q_rs / n at bounded degree.
///
/// ```
/// let rates: qsd_theory::RateMatrix = "1,5; 5,1".parse()?;
/// assert_eq!((rates.get(0, 1), rates.as_planted()), (5.0, Some((1.0, 5.0))));
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct RateMatrix {
    rows: Vec<Vec<f64>>,
}

impl RateMatrix {
    /// Maximum number of classes.
    pub const MAX_CLASSES: usize = 100;

    /// Checks that `rows` are square and symmetric, and that each has a positive rate.
    pub fn from_rows(rows: Vec<Vec<f64>>) -> Result<Self, String> {
        let size = rows.len();
        if !(2..=Self::MAX_CLASSES).contains(&size) {
            return Err(format!(
                "the matrix needs 2 to {} rows, and has {size}: write it as '5,1;1,5'",
                Self::MAX_CLASSES
            ));
        }
        for (number, row) in (1..).zip(&rows) {
            if row.len() != size {
                let length = row.len();
                return Err(format!(
                    "row {number} of the matrix has length {length}: expected {size}"
                ));
            }
            if let Some(rate) = row.iter().find(|rate| !(0.0..=1e100).contains(*rate)) {
                return Err(format!(
                    "row {number} of the matrix has the rate {rate}: expected 0 to 1e100"
                ));
            }
            if row.iter().all(|&rate| rate == 0.0) {
                return Err(format!(
                    "row {number} of the matrix is all 0, so its class has no edges"
                ));
            }
        }
        let mut pairs = (0..size).flat_map(|row| (0..row).map(move |column| (row, column)));
        match pairs.find(|&(row, column)| rows[row][column] != rows[column][row]) {
            Some((row, column)) => Err(format!(
                "the matrix must be symmetric, but row {0}, column {1} is {2} and row {1}, column {0} is {3}",
                column + 1,
                row + 1,
                rows[column][row],
                rows[row][column]
            )),
            None => Ok(Self { rows }),
        }
    }

    /// The planted partition: the rate `a` inside each class, and `b` across. It fails as [`Self::from_rows`] does.
    pub fn from_planted(a: f64, b: f64, class_count: usize) -> Result<Self, String> {
        let create_row =
            |row| (0..class_count).map(|column| if column == row { a } else { b }).collect();
        Self::from_rows((0..class_count).map(create_row).collect())
    }

    /// The rates (a, b), if this is a planted partition.
    pub fn as_planted(&self) -> Option<(f64, f64)> {
        let (a, b) = (self.get(0, 0), self.get(0, 1));
        (Self::from_planted(a, b, self.class_count()).as_ref() == Ok(self)).then_some((a, b))
    }

    /// The number of classes.
    pub fn class_count(&self) -> usize {
        self.rows.len()
    }

    /// The rate between two classes.
    pub fn get(&self, row: usize, column: usize) -> f64 {
        self.rows[row][column]
    }

    /// The rows.
    pub fn rows(&self) -> &[Vec<f64>] {
        &self.rows
    }

    /// The largest rate.
    pub fn max_rate(&self) -> f64 {
        self.rows.iter().flatten().copied().fold(0.0, f64::max)
    }
}

impl FromStr for RateMatrix {
    type Err = String;

    /// Rows are separated by `;` or line breaks, and entries by commas or spaces.
    fn from_str(text: &str) -> Result<Self, String> {
        let parse_row = |row: &str| {
            let separator = if row.contains(',') { "," } else { " " };
            let entries = row.split(separator).map(str::trim);
            entries
                .filter(|entry| separator == "," || !entry.is_empty())
                .map(|entry| {
                    entry.parse().map_err(|_| format!("{entry:?} in the matrix is not a number"))
                })
                .collect()
        };
        let rows = text.split([';', '\n']).filter(|row| !row.trim().is_empty());
        Self::from_rows(rows.map(parse_row).collect::<Result<_, _>>()?)
    }
}

impl fmt::Display for RateMatrix {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let format_row =
            |row: &Vec<f64>| row.iter().map(f64::to_string).collect::<Vec<_>>().join(",");
        formatter.write_str(&self.rows.iter().map(format_row).collect::<Vec<_>>().join(";"))
    }
}
