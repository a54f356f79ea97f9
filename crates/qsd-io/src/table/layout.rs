//! Where a table's data starts, and what its columns are called.

use super::rows::LineFault;
use super::{OwnedRow, Row, Syntax, Top, is_number};
use crate::error::{examples, quoted};
use crate::message::message;
use crate::missing;
use crate::source::Block;
use crate::{Message, Setting};

/// How many rows may stand above the data.
pub(super) const MOST_TITLES: usize = 50;

/// What one kind of table knows of its own rows.
pub(crate) struct Vocabulary<'a> {
    /// Whether this kind of table has columns of this name.
    pub knows: &'a dyn Fn(&str) -> bool,
    /// Whether a row holds column names that this kind of table uses.
    pub is_header: &'a dyn Fn(&[String]) -> bool,
    /// Whether a first row of unknown names is data, given whether any cell of it recurs below.
    /// `None` leaves it to the types of the cells.
    pub is_data: &'a dyn Fn(&[String], bool) -> Option<bool>,
    /// The option that says whether there is a header.
    pub option: Setting,
}

#[derive(Default)]
pub(super) struct Layout {
    pub header: Option<Vec<String>>,
    pub header_line: u64,
    pub first_data_line: u64,
    pub width: usize,
    pub notes: Vec<Message>,
    /// Whether the first column holds numbers, so that no name in it starts with `#`.
    pub numbered: bool,
}

/// What a row is to its table.
pub(super) enum Role {
    Data,
    Comment,
    /// A title, or the header, which joined files repeat.
    Heading,
}

impl Layout {
    pub fn detect(
        top: &Top,
        has_header: Option<bool>,
        words: &Vocabulary,
    ) -> Result<Self, LineFault> {
        let rows = &top.rows;
        let typical = Typical::of(rows);
        let (titles, is_header) = match has_header {
            Some(false) => (0, false),
            _ => split_top(rows, &typical, has_header.is_some(), words)?,
        };
        let mut layout = Self {
            width: typical.width,
            numbered: typical.numeric.first() == Some(&true),
            ..Self::default()
        };
        if titles > 0 {
            let first = quoted(&rows[0].cells.join(" "));
            layout
                .notes
                .push(format!("skipped {titles} line(s) above the table, from {first}").into());
        }
        let Some(first) = rows.get(titles) else { return Ok(layout) };
        let comment = top.commented_header(typical.width, words).filter(|comment| {
            let is_plain = !(words.is_header)(&first.cells) && !typical.contradicts(first);
            has_header.is_none() && (!is_header || is_plain && (words.is_header)(&comment.cells))
        });
        if let Some(comment) = comment {
            layout.first_data_line = first.line;
            layout.notes.push(
                format!("the column names are from the comment on line {}", comment.line).into(),
            );
            layout.name_columns(&comment, &[]);
            return Ok(layout);
        }
        layout.first_data_line = first.line + u64::from(is_header);
        if is_header {
            layout.name_columns(first, &rows[titles + 1..]);
        }
        let is_guess = has_header.is_none()
            && !(words.is_header)(&first.cells)
            && (words.is_data)(&first.cells, false).is_none()
            && (is_header
                || !recurs(rows, titles) && !first.cells.iter().any(|cell| is_number(cell)));
        if is_guess {
            let role = if is_header { "the header" } else { "data" };
            let cells = examples(first.cells.iter().map(String::as_str), 3);
            layout.notes.push(message![
                format!("read line {} ({cells}) as {role}; if not, pass ", first.line),
                words.option.answer(!is_header)
            ]);
        }
        Ok(layout)
    }

    fn name_columns(&mut self, header: &OwnedRow, data: &[OwnedRow]) {
        let mut names = header.cells.clone();
        if self.width == names.len() + 1 {
            let is_short = data.iter().any(|row| row.cells.len() > names.len());
            if is_short && header.text.starts_with('"') && counts_up(data) {
                // R's write.table quotes its header, and gives the column of row names no name.
                names.insert(0, String::new());
            } else if header.text.trim_end_matches(' ').ends_with([',', ';', '\t', '|']) {
                names.push(String::new());
            }
        }
        self.width = names.len();
        self.header = Some(names);
        self.header_line = header.line;
    }

    #[inline(always)]
    pub fn role(&self, row: &Row, syntax: Syntax) -> Role {
        if row.line == self.header_line {
            Role::Heading
        } else if matches!(row.get(0).as_bytes(), [b'#' | b'%' | b'`', ..])
            && self.is_comment(row, syntax)
        {
            Role::Comment
        } else if row.line < self.first_data_line || self.repeats_header(row) {
            Role::Heading
        } else {
            Role::Data
        }
    }

    /// A block's lines below the header, if nothing else stands above them and no row of numbers could
    /// repeat it.
    pub fn below_header<'a>(&self, block: &'a Block) -> Option<&'a str> {
        if self.header.as_ref().is_some_and(|names| is_number(&names[0])) {
            return None;
        }
        if block.first_line >= self.first_data_line && block.first_line > self.header_line {
            return Some(&block.text);
        }
        let (top, below) = block.text.split_once('\n')?;
        let is_lone_header = [self.header_line, self.first_data_line] == [1, 2];
        (is_lone_header && !top.trim_end_matches('\r').contains('\r')).then_some(below)
    }

    /// Nearly every row differs in its first byte, which spares it a comparison of texts.
    #[inline(always)]
    fn repeats_header(&self, row: &Row) -> bool {
        self.header.as_ref().is_some_and(|names| {
            row.get(0).as_bytes().first() == names[0].as_bytes().first() && row.cells().eq(names)
        })
    }

    #[cold]
    fn is_comment(&self, row: &Row, syntax: Syntax) -> bool {
        let first = row.get(0);
        if row.line < self.first_data_line || syntax.is_comment(row.text) {
            return true;
        }
        // The fence around a table that was pasted from Markdown.
        if first.starts_with('`') {
            return row.text.starts_with("```") && row.len() == 1;
        }
        let is_failure = missing::is_failed_formula(first) || first == missing::UNCALCULATED;
        if first.starts_with('%') || is_failure || syntax.comments == Some(false) {
            return false;
        }
        // A spreadsheet may have quoted a whole comment.
        let is_quoted = row.text.starts_with('"');
        row.len() == 1 || !is_quoted && (self.numbered || row.len() > self.width)
    }
}

/// What most of the later rows look like.
struct Typical {
    width: usize,
    numeric: Vec<bool>,
}

impl Typical {
    fn of(rows: &[OwnedRow]) -> Self {
        let later = &rows[rows.len() / 2..];
        let mut widths: Vec<usize> = later.iter().map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        let common = widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
        let width = common.map_or(0, |run| run[0]).max(2);
        let numeric = |column: usize| {
            let cells = later.iter().filter_map(|row| row.cells.get(column));
            let (numbers, words): (Vec<_>, Vec<_>) = cells
                .filter(|cell| !cell.is_empty() && !cell.starts_with('#'))
                .partition(|cell| is_number(cell));
            numbers.len() > 2 * words.len()
        };
        Self { width, numeric: (0..width).map(numeric).collect() }
    }

    /// The row's cells in columns that hold numbers.
    fn in_numeric_columns<'a>(&self, row: &'a OwnedRow) -> impl Iterator<Item = &'a String> {
        row.cells
            .iter()
            .zip(&self.numeric)
            .filter_map(|(cell, &is_numeric)| is_numeric.then_some(cell))
    }

    /// Whether the row has words wherever the others have numbers.
    fn contradicts(&self, row: &OwnedRow) -> bool {
        let mut cells = self.in_numeric_columns(row).peekable();
        cells.peek().is_some() && cells.all(|cell| !is_number(cell))
    }
}

/// Whether a cell of this row stands again in a later one.
fn recurs(rows: &[OwnedRow], index: usize) -> bool {
    let own = || rows[index].cells.iter().take(3).filter(|cell| !cell.is_empty());
    rows[index + 1..]
        .iter()
        .any(|row| own().any(|cell| row.cells.iter().take(3).any(|c| c == cell)))
}

fn counts_up(rows: &[OwnedRow]) -> bool {
    let numbers: Option<Vec<u64>> = rows.iter().map(|row| row.cells[0].parse().ok()).collect();
    numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b))
}

/// The number of title rows, and whether a header follows them.
fn split_top(
    rows: &[OwnedRow],
    typical: &Typical,
    header_promised: bool,
    words: &Vocabulary,
) -> Result<(usize, bool), LineFault> {
    let is_data = |index: usize| (words.is_data)(&rows[index].cells, recurs(rows, index));
    let top = &rows[..rows.len().min(MOST_TITLES)];
    if let Some(header) = top.iter().position(|row| (words.is_header)(&row.cells)) {
        let fits = |index: usize| {
            let row = &rows[index];
            row.cells.len() == rows[header].cells.len()
                && row.cells.iter().all(|cell| !cell.is_empty())
                && !typical.contradicts(row)
        };
        if header > 0 && (0..header).all(fits) && (0..header).any(|i| is_data(i) == Some(true)) {
            let problem = "this line looks like a header, but those above it look like data. Move \
                           it to the top, or pass ";
            return Err((rows[header].line, message![problem, words.option.answer(false)]));
        }
        return Ok((header, true));
    }
    let is_title = |index: usize| {
        let row = &rows[index];
        let next = rows.get(index + 1);
        let misshapen = row.filled() == 1 || row.cells.len() != typical.width;
        let above_header = typical.contradicts(row) && next.is_some_and(|n| typical.contradicts(n));
        let has_numbers = typical.in_numeric_columns(row).any(|cell| is_number(cell));
        next.is_some()
            && is_data(index) != Some(true)
            && !has_numbers
            && (misshapen || above_header)
    };
    let titles = (0..top.len()).take_while(|&index| is_title(index)).count();
    let header = rows.get(titles).is_some_and(|row| {
        let by_type = row.cells[0].is_empty() || typical.contradicts(row);
        header_promised || is_data(titles).map_or(by_type, |data| !data)
    });
    Ok((titles, header))
}
