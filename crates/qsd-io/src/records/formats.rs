//! A table as CSV, TSV, JSON, a spreadsheet, LaTeX or Parquet.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;
use strum::{Display, EnumString, VariantNames};

use super::{Cell, Records};
use crate::error::not_one_of;
use crate::table::{MOST_COLUMNS, MOST_ROWS};

/// How many items one thread turns into text at a time.
const CHUNK: usize = 4096;

/// A way to write a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = not_one_of::<TableFormat>)]
pub enum TableFormat {
    /// Comma-separated, with a header.
    #[default]
    Csv,
    /// Tab-separated, with a header. Cells are quoted as in CSV.
    #[strum(to_string = "tsv", serialize = "tab")]
    Tsv,
    /// An array with one object for each row. An empty cell is null.
    Json,
    /// A workbook. Text is stored and formatted as text, so `007` and `=1+1` stay as they are.
    Xlsx,
    /// A LaTeX `tabular` for booktabs, with numbers rounded for print.
    #[strum(to_string = "tex", serialize = "latex")]
    Tex,
    /// Parquet, with text as strings and numbers as doubles.
    #[strum(to_string = "parquet", serialize = "pq", serialize = "parq")]
    Parquet,
}

impl TableFormat {
    /// Fails if a table of this size, without its header, does not fit the format.
    pub fn check_size(self, rows: usize, columns: usize) -> io::Result<()> {
        if self == Self::Xlsx && (rows >= MOST_ROWS || columns > MOST_COLUMNS) {
            return Err(io::Error::other(format!(
                "a sheet holds {MOST_ROWS} rows of {MOST_COLUMNS} cells, and this table is larger: write CSV instead"
            )));
        }
        Ok(())
    }
}

/// The shortest text that reads back as `value`.
fn shortest(value: f64, buffer: &mut zmij::Buffer) -> &str {
    let text = if value.is_nan() { "" } else { buffer.format(value) };
    text.strip_suffix(".0").unwrap_or(text)
}

impl Records<'_> {
    /// Writes the table.
    pub fn write(&self, mut out: impl Write + Send, format: TableFormat) -> io::Result<()> {
        match format {
            TableFormat::Csv | TableFormat::Tsv => {
                let delimiter = if format == TableFormat::Tsv { b'\t' } else { b',' };
                let header: Vec<_> = self.header.iter().map(|name| Cell::Text(name)).collect();
                out.write_all(&self.delimited(&header, delimiter)?)?;
                self.in_chunks(|cells| self.delimited(cells, delimiter), |text| out.write_all(text))
            }
            TableFormat::Json => {
                out.write_all(b"[")?;
                // Each row comes with a comma before it, which the first must lose.
                let mut skip = 1;
                let write = |text: &[u8]| out.write_all(&text[std::mem::take(&mut skip)..]);
                self.in_chunks(|cells| self.json(cells), write)?;
                out.write_all(b"\n]\n")
            }
            TableFormat::Tex => out.write_all(self.latex(&self.cells(0..self.items)).as_bytes()),
            #[cfg(not(feature = "parquet"))]
            TableFormat::Parquet => Err(io::Error::other("Parquet needs qsd-io's feature parquet")),
            #[cfg(feature = "parquet")]
            TableFormat::Parquet => {
                crate::parquet::write(out, &self.header, &self.cells(0..self.items))
                    .map_err(io::Error::other)
            }
            #[cfg(not(feature = "workbooks"))]
            TableFormat::Xlsx => {
                Err(io::Error::other("a workbook needs qsd-io's feature workbooks"))
            }
            #[cfg(feature = "workbooks")]
            TableFormat::Xlsx => {
                let cells = self.cells(0..self.items);
                format.check_size(cells.len() / self.header.len(), self.header.len())?;
                out.write_all(&self.xlsx(&cells).map_err(io::Error::other)?)
            }
        }
    }

    fn cells(&self, items: Range<usize>) -> Vec<Cell<'_>> {
        let mut cells = Vec::with_capacity(items.len() * self.header.len());
        for item in items {
            (self.fill)(item, &mut cells);
        }
        cells
    }

    /// Makes text on all cores, and hands it over in order.
    fn in_chunks(
        &self,
        text: impl Fn(&[Cell]) -> io::Result<Vec<u8>> + Sync,
        mut write: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let size = (4 * CHUNK / self.header.len()).max(1);
        let starts: Vec<usize> = (0..self.items).step_by(size).collect();
        for batch in starts.chunks(8 * rayon::current_num_threads()) {
            let chunk = |&first: &usize| text(&self.cells(first..self.items.min(first + size)));
            let texts: Vec<_> = batch.par_iter().map(chunk).collect::<io::Result<_>>()?;
            texts.iter().filter(|text| !text.is_empty()).try_for_each(|text| write(text))?;
        }
        Ok(())
    }

    fn delimited(&self, cells: &[Cell], delimiter: u8) -> io::Result<Vec<u8>> {
        // A name with a `#` is quoted, so that no reader takes it for a comment.
        let mut writer = csv::WriterBuilder::new()
            .delimiter(delimiter)
            .comment(Some(b'#'))
            .from_writer(Vec::new());
        let mut buffer = zmij::Buffer::new();
        let mut record = csv::ByteRecord::new();
        for row in cells.chunks(self.header.len()) {
            record.clear();
            for &cell in row {
                record.push_field(match cell {
                    Cell::Text(text) => text.as_bytes(),
                    Cell::Number(value) => shortest(value, &mut buffer).as_bytes(),
                });
            }
            writer.write_byte_record(&record)?;
        }
        writer.into_inner().map_err(|error| error.into_error())
    }

    fn json(&self, cells: &[Cell]) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        let mut buffer = zmij::Buffer::new();
        for row in cells.chunks(self.header.len()) {
            for (index, (name, &cell)) in self.header.iter().zip(row).enumerate() {
                text.extend(if index == 0 { &b",\n{"[..] } else { b"," });
                serde_json::to_writer(&mut text, name)?;
                text.push(b':');
                match cell {
                    Cell::Text(value) => serde_json::to_writer(&mut text, value)?,
                    Cell::Number(value) if value.is_finite() => {
                        text.extend(shortest(value, &mut buffer).bytes())
                    }
                    Cell::Number(_) => text.extend(b"null"),
                }
            }
            text.push(b'}');
        }
        Ok(text)
    }
}
