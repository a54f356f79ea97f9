//! The rows below a feature table's header.

use rayon::prelude::*;

use super::cells::{Cells, in_column};
use super::columns::Columns;
use crate::table::{Numbers, Row, Table, comment_or_row};
use crate::{Cell, Columnar, Error, Message, Names, missing};

/// How many rows of a [`Columnar`] a thread takes at a time.
const CHUNK_ROWS: usize = 256;

#[derive(Default)]
pub(super) struct Body {
    pub cells: Cells,
    pub ids: Names,
    pub labels: Names,
    /// Each row's line. The first row of a table that has no lines is 2, as under a header.
    pub lines: Vec<u64>,
}

impl Body {
    pub fn of_text(table: Table, columns: &Columns, exact_names: bool) -> Result<Self, Error> {
        let file = table.shape.file.clone();
        let numbers = table.shape.numbers(&columns.features);
        let mut body = Self::default();
        let comments = table.read(
            |part: &mut Self, row| part.push(row, columns, &numbers),
            |part| {
                body.append(part);
                Ok(())
            },
        )?;
        if let Some(row) = body.lines.len().checked_sub(1).filter(|_| !exact_names) {
            let titles = [body.ids.get(row), body.labels.get(row)];
            if let Some(title) = titles.into_iter().find(|title| missing::is_total(title)) {
                return Err(Error::at(&file, body.lines[row], missing::total_or_node(title)));
            }
        }
        match comments.iter().find(|comment| columns.may_be_row(comment)) {
            Some(comment) => Err(comment_or_row(&file, comment)),
            None => Ok(body),
        }
    }

    pub fn of_columns(
        table: &Columnar,
        file: &str,
        columns: &Columns,
        numbers: &Numbers,
    ) -> Result<Self, Error> {
        let values = |column: usize| {
            let (_, values) = &table.columns[column];
            values
        };
        let part = |first: usize| {
            let mut part = Self::default();
            for row in first..table.row_count().min(first + CHUNK_ROWS) {
                let line = row as u64 + 2;
                for (&column, title) in columns.features.iter().zip(&columns.titles) {
                    let pushed = match values(column).cell(row) {
                        Cell::Number(value) => part.cells.push_number(value),
                        Cell::Text(text) => part.cells.push(text.trim(), numbers),
                    };
                    pushed.map_err(|problem| Error::at(file, line, in_column(title, problem)))?;
                }
                let text = |column: Option<usize>| {
                    column.map(|column| values(column).text(row)).unwrap_or_default()
                };
                part.end_row(&text(columns.id), &text(columns.label), line);
            }
            Ok(part)
        };
        let mut body = Self::default();
        let starts: Vec<usize> = (0..table.row_count()).step_by(CHUNK_ROWS).collect();
        for batch in starts.chunks(16 * rayon::current_num_threads()) {
            for part in batch.par_iter().copied().map(part).collect::<Vec<Result<_, Error>>>() {
                body.append(part?);
            }
        }
        Ok(body)
    }

    fn push(&mut self, row: &Row, columns: &Columns, numbers: &Numbers) -> Result<(), Message> {
        for (&column, title) in columns.features.iter().zip(&columns.titles) {
            self.cells
                .push(row.get(column), numbers)
                .map_err(|problem| in_column(title, problem))?;
        }
        let text = |column: Option<usize>| column.map_or("", |column| row.get(column));
        self.end_row(text(columns.id), text(columns.label), row.line);
        Ok(())
    }

    fn end_row(&mut self, id: &str, label: &str, line: u64) {
        self.ids.push(id);
        self.labels.push(label);
        self.lines.push(line);
    }

    fn append(&mut self, part: Self) {
        for ((id, label), &line) in part.ids.iter().zip(part.labels.iter()).zip(&part.lines) {
            self.end_row(id, label, line);
        }
        self.cells.append(part.cells);
    }
}
