//! Matrix Market: a matrix, as coordinates or in full.

use std::str::SplitAsciiWhitespace as Words;

use super::{weight, whole_number};
use crate::error::quoted;
use crate::message::message;
use crate::source::Blocks;
use crate::{Error, GraphFile, GraphOptions, Message, Setting, Source};

/// What the first line says.
#[derive(Clone, Copy)]
struct Banner {
    dense: bool,
    pattern: bool,
    symmetric: bool,
}

/// What the line below the comments says.
#[derive(Clone, Copy)]
struct Size {
    rows: u64,
    columns: u64,
    entries: u64,
}

/// What a matrix is read into.
pub(crate) trait Sink {
    /// Hears the numbers of rows and columns first, and must refuse more than fit in 32 bits. A symmetric
    /// matrix gives only one of each two entries.
    fn shape(&mut self, shape: [u64; 2], is_symmetric: bool) -> Result<(), Message>;

    /// A pattern's entries have no value.
    fn entry(&mut self, row: u32, column: u32, value: Option<&str>) -> Result<(), Message>;
}

struct Arcs<'a> {
    file: GraphFile,
    options: &'a GraphOptions,
    /// The node of the first column.
    first_column: u32,
}

impl Sink for Arcs<'_> {
    fn shape(&mut self, [rows, columns]: [u64; 2], is_symmetric: bool) -> Result<(), Message> {
        self.first_column = self.file.first_column(rows, columns)?;
        if is_symmetric && self.first_column > 0 {
            return Err(message![
                "a symmetric matrix has one kind of node: leave out ",
                Setting::Bipartite.on()
            ]);
        }
        Ok(())
    }

    #[inline]
    fn entry(&mut self, row: u32, column: u32, value: Option<&str>) -> Result<(), Message> {
        let value = match value {
            None => None,
            Some(zero) if self.options.unweighted && zero.parse() == Ok(0.0) => Some(0.0),
            Some(text) => weight(text, self.options)?,
        };
        self.file.entry(row, self.first_column + column, value);
        Ok(())
    }
}

struct Parser<'a, S> {
    sink: &'a mut S,
    banner: Option<Banner>,
    size: Option<Size>,
    entries: u64,
    /// The row and column of a full matrix's next entry.
    next: (u32, u32),
}

pub(super) fn read(source: Source, options: &GraphOptions) -> Result<GraphFile, Error> {
    let mut arcs = Arcs { file: GraphFile::new(&source.name, options), options, first_column: 0 };
    let (shape, entries) = parse(source.decoded(options.text.encoding.as_deref())?, &mut arcs)?;
    arcs.file.number_matrix(options.index_base.unwrap_or(1), shape, entries)?;
    Ok(arcs.file)
}

/// Returns the numbers of rows and columns, and of entries.
pub(crate) fn parse(decoded: Source, sink: &mut impl Sink) -> Result<([u64; 2], usize), Error> {
    let name = decoded.name.clone();
    let mut parser = Parser { sink, banner: None, size: None, entries: 0, next: (0, 0) };
    let mut blocks = Blocks::new(decoded);
    while let Some(block) = blocks.next()? {
        for (number, line) in (block.first_line..).zip(block.into_unix_text().lines()) {
            parser.line(line.trim_ascii()).map_err(|problem| Error::at(&name, number, problem))?;
        }
    }
    let Parser { size, entries, .. } = parser;
    let size =
        size.ok_or_else(|| Error::new(&name, "the line with the matrix's size is missing"))?;
    if entries < size.entries {
        let problem =
            format!("the file holds {entries} of its {} entries. Is it cut short?", size.entries);
        return Err(Error::new(&name, problem));
    }
    Ok(([size.rows, size.columns], entries as usize))
}

fn banner(line: &str) -> Result<Banner, Message> {
    let line = line.to_lowercase();
    let words: Vec<&str> = line.trim_start_matches('%').split_whitespace().collect();
    let ["matrixmarket", "matrix", layout @ ("coordinate" | "array"), field, symmetry] = words[..]
    else {
        return Err(message![
            "a Matrix Market file must open with a line such as \"%%MatrixMarket matrix \
             coordinate real symmetric\". For an edge list, pass ",
            Setting::GraphFormat.text("edges")
        ]);
    };
    if !["real", "double", "integer", "unsigned-integer", "pattern"].contains(&field) {
        return Err(format!("the entries are {}, but weights must be real", quoted(field)).into());
    }
    if !["general", "symmetric", "hermitian"].contains(&symmetry) {
        return Err(format!(
            "the matrix is {}, but weights must not be negative",
            quoted(symmetry)
        )
        .into());
    }
    Ok(Banner {
        dense: layout == "array",
        pattern: field == "pattern",
        symmetric: symmetry != "general",
    })
}

impl<S: Sink> Parser<'_, S> {
    fn line(&mut self, line: &str) -> Result<(), Message> {
        let mut words = line.split_ascii_whitespace();
        match (self.banner, self.size) {
            _ if line.is_empty() => return Ok(()),
            (None, _) => return banner(line).map(|banner| self.banner = Some(banner)),
            _ if line.starts_with('%') => return Ok(()),
            (Some(banner), None) => self.size = Some(self.read_size(banner, &mut words)?),
            (Some(_), Some(Size { entries, .. })) if self.entries == entries => {
                return Err(
                    format!("the header promises {entries} entries, and this is one more").into()
                );
            }
            (Some(banner), Some(size)) if banner.dense => {
                self.full_entry(banner, size, &mut words)?
            }
            (Some(banner), Some(size)) => self.sparse_entry(banner, size, &mut words)?,
        }
        words.next().map_or(Ok(()), |extra| {
            Err(format!("{} is one number too many for this line", quoted(extra)).into())
        })
    }

    fn read_size(&mut self, banner: Banner, words: &mut Words) -> Result<Size, Message> {
        let mut number = |what| whole_number(words.next().unwrap_or_default(), what);
        let rows = number("the number of rows")?;
        let columns = number("the number of columns")?;
        self.sink.shape([rows, columns], banner.symmetric)?;
        let full = if banner.symmetric { rows * (rows + 1) / 2 } else { rows * columns };
        let entries = if banner.dense { full } else { number("the number of entries")? };
        Ok(Size { rows, columns, entries })
    }

    /// A full matrix goes column by column, and a symmetric one from the diagonal down.
    fn full_entry(&mut self, banner: Banner, size: Size, words: &mut Words) -> Result<(), Message> {
        let (row, column) = self.next;
        let top = if banner.symmetric { column + 1 } else { 0 };
        self.next =
            if u64::from(row) + 1 < size.rows { (row + 1, column) } else { (top, column + 1) };
        self.entries += 1;
        let value = words.next().unwrap_or_default();
        if value.parse() != Ok(0.0) {
            self.sink.entry(row, column, Some(value))?;
        }
        Ok(())
    }

    #[inline]
    fn sparse_entry(
        &mut self,
        banner: Banner,
        size: Size,
        words: &mut Words,
    ) -> Result<(), Message> {
        let mut index = |what, count: u64| {
            let number = whole_number(words.next().unwrap_or_default(), what)?;
            let problem = || format!("{what} is {number}, but they run from 1 to {count}");
            (1..=count)
                .contains(&number)
                .then(|| number as u32 - 1)
                .ok_or_else(|| Message::from(problem()))
        };
        let row = index("a row", size.rows)?;
        let column = index("a column", size.columns)?;
        self.sink.entry(
            row,
            column,
            (!banner.pattern).then(|| words.next().unwrap_or_default()),
        )?;
        self.entries += 1;
        Ok(())
    }
}
