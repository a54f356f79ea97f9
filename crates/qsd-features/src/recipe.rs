use qsd_graph::Error;

use crate::counts::Counts;
use crate::encoding::Encoding;
use crate::features::Features;
use crate::scaling::Scaling;
use crate::sparse::Sparse;
use crate::subspace::MOST_COLUMNS;
use crate::table::{Kind, Table};

/// A wide matrix with less than this share filled is taken for counts. Words fill up to a tenth, and
/// the pixels of handwriting a fifth.
const MOST_FILLED_SHARE: f64 = 0.15;
/// So is a wide sparse one that would take more than these 2 GB in full, whatever the scaling.
const MOST_CELLS: usize = 1 << 28;

/// Features as they were given. How they are stored makes no difference to the result.
#[derive(Clone, Debug, PartialEq)]
pub enum RawFeatures {
    /// Columns of any kind.
    Table(Table),
    /// A sparse matrix.
    Sparse(Sparse),
}

/// How [`RawFeatures`] became numbers in one unit. It can do the same to further rows.
#[derive(Clone, Debug)]
pub struct Recipe {
    steps: Steps,
}

#[derive(Clone, Debug)]
enum Steps {
    Columns(Encoding),
    Counts(Counts),
}

impl From<Table> for RawFeatures {
    fn from(table: Table) -> Self {
        Self::Table(table)
    }
}

impl From<Sparse> for RawFeatures {
    fn from(matrix: Sparse) -> Self {
        Self::Sparse(matrix)
    }
}

impl RawFeatures {
    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        match self {
            Self::Table(table) => [table.row_count(), table.columns.len()],
            Self::Sparse(matrix) => [matrix.rows, matrix.columns],
        }
    }

    fn are_counts(&self, scaling: Scaling) -> bool {
        let [rows, columns] = self.shape();
        let cells = rows.saturating_mul(columns);
        let is_thin = |filled: usize| (filled as f64) < MOST_FILLED_SHARE * cells as f64;
        let may_choose = scaling == Scaling::Automatic;
        columns > MOST_COLUMNS
            && match self {
                Self::Sparse(matrix) => {
                    (may_choose || cells > MOST_CELLS) && is_thin(matrix.entries.len())
                }
                Self::Table(table) => {
                    may_choose
                        && table.columns.iter().all(|column| column.kind == Kind::Numbers)
                        && is_thin(table.values.as_slice().iter().filter(|x| x.abs() > 0.0).count())
                }
            }
    }

    fn into_table(self) -> Result<Table, Error> {
        match self {
            Self::Table(table) => Ok(table),
            Self::Sparse(matrix) => matrix.into_table(),
        }
    }

    fn into_sparse(self) -> Sparse {
        match self {
            Self::Table(table) => Sparse::of_table(&table),
            Self::Sparse(matrix) => matrix,
        }
    }
}

impl Recipe {
    /// Chooses how to treat each column, and does so.
    pub fn fit(raw: RawFeatures, scaling: Scaling) -> Result<(Self, Features), Error> {
        let [rows, _] = raw.shape();
        Error::unless(rows > 0, "the number of rows of features", 0.0, "at least 1")?;
        let (steps, raw) = if raw.are_counts(scaling) {
            let matrix = raw.into_sparse();
            (Steps::Counts(Counts::fit(&matrix)), matrix.into())
        } else {
            let table = raw.into_table()?;
            (Steps::Columns(Encoding::fit(&table, scaling)), table.into())
        };
        let recipe = Self { steps };
        let features = recipe.apply(raw)?;
        Ok((recipe, features))
    }

    /// Treats other rows with the same columns in the same way.
    pub fn apply(&self, raw: RawFeatures) -> Result<Features, Error> {
        let [_, given] = raw.shape();
        let check = |columns: usize| {
            Error::unless(given == columns, "the number of features", given as f64, columns)
        };
        match &self.steps {
            Steps::Columns(encoding) => {
                check(encoding.column_count())?;
                encoding.apply(raw.into_table()?)
            }
            Steps::Counts(counts) => {
                check(counts.columns)?;
                counts.apply(&raw.into_sparse())
            }
        }
    }

    /// A line for each way in which columns were treated.
    pub fn describe(&self) -> Vec<String> {
        match &self.steps {
            Steps::Columns(encoding) => encoding.describe(),
            Steps::Counts(counts) => vec![format!(
                "{} columns of mostly zeros, weighted by tf-idf and reduced to {} directions",
                counts.columns,
                counts.dimensions()
            )],
        }
    }
}
