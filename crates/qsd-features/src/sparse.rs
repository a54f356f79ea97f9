use qsd_graph::Error;
use qsd_numerics::Matrix;
use rayon::prelude::*;

use crate::features::Features;
use crate::table::Table;

/// A matrix that stores only its entries that are not zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Sparse {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// Row, column and value, in order.
    pub(crate) entries: Vec<(u32, u32, f64)>,
}

impl Sparse {
    /// A matrix from each entry's row, column and value. Entries in one place add up.
    pub fn new(
        [rows, columns]: [usize; 2],
        mut entries: Vec<(u32, u32, f64)>,
    ) -> Result<Self, Error> {
        Error::unless(columns > 0, "the number of features", 0.0, "at least 1")?;
        for &(row, column, value) in &entries {
            Error::unless(
                (row as usize) < rows,
                "a row",
                row.into(),
                format_args!("below {rows}"),
            )?;
            let range = format_args!("below {columns}");
            Error::unless((column as usize) < columns, "a column", column.into(), range)?;
            Features::check(value)?;
        }
        sort_entries(&mut entries);
        entries.dedup_by(|(row, column, value), (kept_row, kept_column, sum)| {
            let is_repeat = (row, column) == (kept_row, kept_column);
            *sum += if is_repeat { *value } else { 0.0 };
            is_repeat
        });
        entries.retain(|&(.., value)| value != 0.0);
        Ok(Self { rows, columns, entries })
    }

    /// A table's cells. A gap counts as zero.
    pub(crate) fn of_table(table: &Table) -> Self {
        let columns = table.columns.len();
        let cells =
            table.values.as_slice().iter().enumerate().filter(|(_, value)| value.abs() > 0.0);
        let entry = |(index, &value)| ((index / columns) as u32, (index % columns) as u32, value);
        Self { rows: table.row_count(), columns, entries: cells.map(entry).collect() }
    }

    pub(crate) fn into_table(self) -> Result<Table, Error> {
        let mut values = vec![0.0; self.rows * self.columns];
        for (row, column, value) in self.entries {
            values[row as usize * self.columns + column as usize] = value;
        }
        Table::of_numbers(values, self.columns)
    }

    pub(crate) fn transposed(&self) -> Self {
        let mut entries: Vec<_> =
            self.entries.iter().map(|&(row, column, value)| (column, row, value)).collect();
        sort_entries(&mut entries);
        Self { rows: self.columns, columns: self.rows, entries }
    }

    pub(crate) fn multiply(&self, other: &Matrix<f32>) -> Matrix<f32> {
        let start = |row: usize| self.entries.partition_point(|&(own, ..)| (own as usize) < row);
        other.multiply_sparse_left(self.rows, |row| {
            let entries = self.entries[start(row)..].iter();
            let own = entries.take_while(move |&&(own, ..)| own as usize == row);
            own.map(|&(_, column, value)| (column as usize, value as f32))
        })
    }
}

/// Sorts by row and then column. Repeated entries keep their order.
fn sort_entries(entries: &mut [(u32, u32, f64)]) {
    entries.par_sort_by_key(|&(row, column, _)| (row, column));
}
