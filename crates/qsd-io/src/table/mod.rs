//! Delimited text as people save it. Every table reader gets its rows from here.

mod columns;
mod dialect;
mod layout;
mod numbers;
mod rows;
#[cfg(feature = "workbooks")]
mod sheet;
mod top;

use rayon::prelude::*;

pub use dialect::Delimiter;
pub(crate) use layout::Vocabulary;
use layout::{Layout, Role};
pub use numbers::Decimal;
pub(crate) use numbers::{Numbers, is_number};
pub(crate) use rows::{OwnedRow, Row, Syntax};
pub(crate) use top::Top;

use crate::error::quoted;
use crate::message::message;
use crate::source::{Block, Blocks, MAX_LINE};
use crate::{Columnar, Container, Error, Message, Setting, Source};

/// The size of a sheet in Excel.
pub(crate) const MOST_ROWS: usize = 1 << 20;
pub(crate) const MOST_COLUMNS: usize = 1 << 14;

#[cfg(not(feature = "workbooks"))]
mod sheet {
    use crate::{Error, Source};

    pub(super) fn as_csv(source: Source, _: Option<&str>) -> Result<Source, Error> {
        Err(Error::new(source.name, "reading a workbook needs qsd-io's feature workbooks"))
    }
}

/// How a text file is written. Whatever is left unset is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextOptions {
    /// The encoding of a file without a byte-order mark, if it is not UTF-8.
    pub encoding: Option<String>,
    /// What separates cells.
    pub delimiter: Option<Delimiter>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// Whether every line that starts with `#` is a comment, or none.
    pub comments: Option<bool>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// The sheet of a workbook, if several hold data.
    pub sheet: Option<String>,
}

/// A table whose delimiter is known, but not yet its header.
pub(crate) struct Opened {
    pub top: Top,
    options: TextOptions,
    first: Block,
    blocks: Blocks,
}

/// An open table: its layout, a sample of its rows, and the rest still to read.
pub(crate) struct Table {
    pub shape: Shape,
    first: Block,
    blocks: Blocks,
}

/// What is known of a table from its first rows.
pub(crate) struct Shape {
    pub file: String,
    /// The first rows of data, and the comments above them.
    pub top: Top,
    layout: Layout,
    decimal: Option<Decimal>,
}

impl Opened {
    pub fn new(
        mut source: Source,
        options: &TextOptions,
        words: &Vocabulary,
    ) -> Result<Self, Error> {
        let mut options = options.clone();
        let container = source.container()?;
        source = match container {
            Container::Text => source,
            Container::Workbook => sheet::as_csv(source, options.sheet.as_deref())?,
            Container::Parquet => {
                options = Columnar::text_options();
                let name = source.name.clone();
                Columnar::from_parquet(source)?.as_csv(&name, usize::MAX)?
            }
            Container::Npy | Container::Npz => {
                let problem = message![
                    "this is a NumPy array, and no table. Save a graph with scipy.sparse.save_npz, \
                     and pass features with ",
                    Setting::Features
                ];
                return Err(Error::new(&source.name, problem));
            }
        };
        if container == Container::Workbook {
            options.delimiter = Some(Delimiter::Byte(b','));
            options.decimal.get_or_insert(Decimal::Point);
        }
        let mut blocks = Blocks::new(source.decoded(options.encoding.as_deref())?);
        loop {
            let Some(first) = next_block(&mut blocks)? else {
                return Err(Error::new(&blocks.name, "the file is empty"));
            };
            let comments = options.comments;
            let delimiter =
                options.delimiter.unwrap_or_else(|| Delimiter::detect(&first, comments, words));
            let syntax = Syntax { delimiter, comments };
            let is_blank = |line: &str| line.is_empty() || syntax.is_comment(line);
            if !first.text.split(['\n', '\r']).map(str::trim).all(is_blank) {
                return Ok(Self { top: Top::of(&first, syntax), options, first, blocks });
            }
        }
    }

    pub fn file(&self) -> &str {
        &self.blocks.name
    }

    /// The table, with its titles and its header worked out.
    pub fn table(self, words: &Vocabulary) -> Result<Table, Error> {
        let layout = Layout::detect(&self.top, self.options.header, words)
            .map_err(|(line, problem)| Error::at(&self.blocks.name, line, problem))?;
        Ok(self.laid_out(layout))
    }

    /// The table whose rows have this width, from this line on.
    pub fn grid(self, first_data_line: u64, width: usize) -> Table {
        self.laid_out(Layout { first_data_line, width, ..Layout::default() })
    }

    fn laid_out(self, layout: Layout) -> Table {
        let Self { mut top, options, first, blocks } = self;
        top.rows.retain(|row| row.line >= layout.first_data_line);
        let shape = Shape { file: blocks.name.clone(), top, layout, decimal: options.decimal };
        Table { shape, first, blocks }
    }
}

impl Table {
    pub fn open(source: Source, options: &TextOptions, words: &Vocabulary) -> Result<Self, Error> {
        Opened::new(source, options, words)?.table(words)
    }

    /// The bytes that the layout was worked out from, if they start the file.
    pub fn length_of_top(&self) -> Option<u64> {
        (self.first.first_line == 1).then_some(self.first.text.len() as u64)
    }

    /// The same layout over a stretch of the file's UTF-8. Only that which `is_first` knows its lines' numbers.
    pub fn over(self, stretch: Source, is_first: bool) -> Result<Self, Error> {
        let mut blocks = Blocks::new(if is_first { stretch.decoded(None)? } else { stretch });
        if !is_first {
            blocks.line = self.shape.layout.first_data_line + 1;
        }
        Ok(Self { first: Block { text: String::new(), ..self.first }, blocks, ..self })
    }

    /// Folds each block's rows into a `T` on all cores, and hands those to `consume` in order.
    /// A problem that `parse` returns is reported with the row's line.
    ///
    /// Returns the comments that have a row's shape. Only the caller can tell whether one of them
    /// is a row whose name starts with `#`.
    pub fn read<T: Default + Send>(
        self,
        parse: impl Fn(&mut T, &Row) -> Result<(), Message> + Sync,
        consume: impl FnMut(T) -> Result<(), Error> + Send,
    ) -> Result<Vec<OwnedRow>, Error> {
        self.skim(|_| None, parse, consume)
    }

    /// The same, where `skim` may make a block's `T` straight from its lines below the header.
    pub fn skim<T: Default + Send>(
        self,
        skim: impl Fn(&str) -> Option<T> + Sync,
        parse: impl Fn(&mut T, &Row) -> Result<(), Message> + Sync,
        mut consume: impl FnMut(T) -> Result<(), Error> + Send,
    ) -> Result<Vec<OwnedRow>, Error> {
        let Self { shape, first, mut blocks } = self;
        let mut texts = vec![first];
        let mut parsed = Vec::<Result<(T, Vec<OwnedRow>), Error>>::new();
        let mut doubtful = Vec::new();
        let of_block = |block: &Block| match shape.layout.below_header(block).and_then(&skim) {
            Some(part) => Ok((part, Vec::new())),
            None => shape.parse(block, &parse),
        };
        while !texts.is_empty() || !parsed.is_empty() {
            let (fetched, next) = rayon::join(
                || {
                    for result in parsed.drain(..) {
                        let (part, comments) = result?;
                        consume(part)?;
                        doubtful.extend(comments);
                    }
                    let wanted = 3 * rayon::current_num_threads();
                    let more = std::iter::from_fn(|| next_block(&mut blocks).transpose());
                    more.take(wanted).collect::<Result<Vec<_>, _>>()
                },
                || texts.par_iter().map(of_block).collect(),
            );
            texts = fetched?;
            parsed = next;
        }
        Ok(doubtful)
    }
}

/// The error for a comment that may be a row.
pub(crate) fn comment_or_row(file: &str, row: &OwnedRow) -> Error {
    let problem = message![
        quoted(row.get(0)),
        " may be a name, or the start of a comment. If it is a name, put it in quotes or pass ",
        Setting::Comments.answer(false),
        ". If lines that start with # are comments, pass ",
        Setting::Comments.answer(true)
    ];
    Error::at(file, row.line, problem)
}

/// A comment's first cell without its mark.
pub(crate) fn uncommented(cell: &str) -> &str {
    cell.trim_start_matches(['#', '%']).trim_start()
}

/// The next block, extended if it seems to end inside a quoted cell.
fn next_block(blocks: &mut Blocks) -> Result<Option<Block>, Error> {
    let odd_quotes = |text: &str| memchr::memchr_iter(b'"', text.as_bytes()).count() % 2 == 1;
    let Some(mut block) = blocks.next()? else { return Ok(None) };
    let mut open = odd_quotes(&block.text);
    while open && block.text.len() < MAX_LINE {
        let Some(more) = blocks.next()? else { break };
        open ^= odd_quotes(&more.text);
        block.text.push_str(&more.text);
        block.is_last = more.is_last;
    }
    Ok(Some(block))
}

impl Shape {
    fn parse<T: Default>(
        &self,
        block: &Block,
        parse: &impl Fn(&mut T, &Row) -> Result<(), Message>,
    ) -> Result<(T, Vec<OwnedRow>), Error> {
        let syntax = self.top.syntax;
        let width = self.width();
        let mut part = T::default();
        let mut doubtful = Vec::new();
        let result = syntax.for_each(block, |row| match self.layout.role(row, syntax) {
            Role::Data if row.len() > width => Err(format!(
                "the row has {} cells where the table has {width}. Quote any cell that holds the \
                 separator, such as a number with a decimal comma",
                row.len()
            )
            .into()),
            Role::Data => parse(&mut part, row),
            Role::Comment if syntax.comments.is_none() && (2..=width).contains(&row.len()) => {
                doubtful.push(row.owned());
                Ok(())
            }
            Role::Comment | Role::Heading => Ok(()),
        });
        result.map_err(|(line, problem)| Error::at(&self.file, line, problem))?;
        Ok((part, doubtful))
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.layout.width
    }

    /// The column names, if there is a header.
    pub fn header(&self) -> Option<&[String]> {
        self.layout.header.as_deref()
    }

    /// The cells of a column in the first rows, without the empty ones.
    pub fn sample(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.top.rows.iter().map(move |row| row.get(column)).filter(|cell| !cell.is_empty())
    }

    /// A parser for the numbers in these columns.
    pub fn numbers(&self, columns: &[usize]) -> Numbers {
        Numbers::new(self.decimal, columns.iter().flat_map(|&column| self.sample(column)))
    }

    /// What was decided about the first rows that the user may want to know.
    pub fn notes(&self) -> impl Iterator<Item = Message> {
        self.layout.notes.iter().map(|note| message![format!("{}: ", self.file), note.clone()])
    }
}
