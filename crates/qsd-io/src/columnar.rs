//! A table that is held column by column, as Parquet and data frames hold one.

use std::borrow::Cow;
use std::io::Cursor;

use crate::{Cell, Decimal, Delimiter, Error, Names, Records, Source, TableFormat, TextOptions};

/// One column.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Numbers, with NaN for a gap.
    Numbers(Vec<f64>),
    /// Cells as a text file would have them.
    Texts(Names),
}

/// Titled columns of one length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columnar {
    /// Each column's title and values.
    pub columns: Vec<(String, Values)>,
}

impl Values {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    pub(crate) fn cell(&self, row: usize) -> Cell<'_> {
        match self {
            Self::Numbers(numbers) => Cell::Number(numbers[row]),
            Self::Texts(texts) => Cell::Text(texts.get(row)),
        }
    }

    pub(crate) fn text(&self, row: usize) -> Cow<'_, str> {
        match self.cell(row) {
            Cell::Text(text) => text.trim().into(),
            Cell::Number(value) if value.is_nan() => "".into(),
            Cell::Number(value) => value.to_string().into(),
        }
    }
}

impl Columnar {
    #[cfg(not(feature = "parquet"))]
    pub(crate) fn from_parquet(source: Source) -> Result<Self, Error> {
        Err(Error::new(source.name, "reading Parquet needs qsd-io's feature parquet"))
    }

    pub(crate) fn row_count(&self) -> usize {
        self.columns.first().map_or(0, |(_, values)| values.len())
    }

    /// How [`Self::as_csv`] writes.
    pub(crate) fn text_options() -> TextOptions {
        TextOptions {
            delimiter: Some(Delimiter::Byte(b',')),
            header: Some(true),
            comments: Some(false),
            decimal: Some(Decimal::Point),
            ..TextOptions::default()
        }
    }

    /// The first rows as CSV, so that they get the same rules as any table.
    pub(crate) fn as_csv(&self, name: &str, most_rows: usize) -> Result<Source, Error> {
        let rows = self.row_count();
        if self.columns.is_empty() || self.columns.iter().any(|(_, values)| values.len() != rows) {
            return Err(Error::new(name, "the table needs columns, all of one length"));
        }
        let titles = self.columns.iter().map(|(title, _)| title);
        let records = Records::new(titles, rows.min(most_rows), |row, cells| {
            cells.extend(self.columns.iter().map(|(_, values)| values.cell(row)));
        });
        let mut text = Vec::new();
        records.write(&mut text, TableFormat::Csv).map_err(|error| Error::io(name, &error))?;
        Source::new(name, Cursor::new(text))?.decoded(None)
    }
}
