//! One of several stretches of an edge list, which ranks read side by side.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::rows::{Arcs, Parser};
use super::{EdgeColumns, empty_file, may_be_edge, open, with_vocabulary};
use crate::formats::matrix_table::Frame;
use crate::names::NameIndex;
use crate::table::OwnedRow;
use crate::{Container, Error, Format, GraphFile, GraphOptions, Names, Source, missing};

/// The arcs of a stretch of rows, between nodes that are numbered for it alone.
pub(crate) struct Part {
    /// The graph before its first node.
    pub file: GraphFile,
    pub names: Names,
    pub arcs: Vec<[u32; 2]>,
    /// One for each arc, or none.
    pub weights: Vec<f64>,
    pub columns: EdgeColumns,
    /// The length of the whole file.
    pub length: u64,
    comments: Vec<OwnedRow>,
    ends_in_total: bool,
}

impl Part {
    /// Reads the part with this index, of `count`. Gives nothing unless the file is a plain edge list.
    pub fn read(
        path: &Path,
        options: &GraphOptions,
        [index, count]: [u64; 2],
    ) -> Result<Option<Self>, Error> {
        let (format, mut source) = Format::of(Source::open(path)?, options)?;
        if format != Format::Edges
            || source.container()? != Container::Text
            || options.text.encoding.is_some()
        {
            return Ok(None);
        }
        let opened = open(source, options)?;
        if Frame::of(&opened.top, options).is_some() {
            return Ok(None);
        }
        let table = with_vocabulary(options, |words| opened.table(words))?;
        let columns = EdgeColumns::find(&table.shape, options)?;
        let file = empty_file(&table.shape, &columns, options);
        let has_sides = file.sides.is_some() || columns.may_merge_modes(options);
        let Some(top) = table.length_of_top().filter(|_| !has_sides) else { return Ok(None) };
        let (bytes, length) = stretch(path, top, [index, count])
            .map_err(|error| Error::io(path.display(), &error))?;

        let parser = Parser::new(&table.shape, &columns, options);
        // Names that show alike meet when all parts' names do.
        let mut names = NameIndex::new(true);
        let (mut arcs, mut weights) = (Vec::<[u32; 2]>::new(), Vec::new());
        let comments = table.over(Source::undecoded(&file.name, bytes), index == 0)?.skim(
            |lines| parser.skim(lines),
            |found: &mut Arcs, row| parser.parse(row, found),
            |found| {
                arcs.extend(names.insert_batch(&found.ends).as_chunks::<2>().0);
                weights.extend(found.weights);
                Ok(())
            },
        )?;
        let names = names.into_names();
        let ends_in_total =
            arcs.last().is_some_and(|&[source, _]| missing::is_total(names.get(source as usize)));
        Ok(Some(Self { file, names, arcs, weights, columns, length, comments, ends_in_total }))
    }

    /// Whether a row is in doubt, once `file` has every part's names.
    pub fn is_doubtful(&self) -> bool {
        self.ends_in_total
            || self.comments.iter().any(|row| may_be_edge(row, &self.columns, &self.file))
    }
}

/// A part's whole lines, and the file's length. The first part has at least the `top` bytes.
fn stretch(
    path: &Path,
    top: u64,
    [index, count]: [u64; 2],
) -> io::Result<(impl Read + Send + use<>, u64)> {
    let mut file = BufReader::new(File::open(path)?);
    let length = file.get_ref().metadata()?.len();
    let mut border = |index: u64| {
        if index == 0 {
            return io::Result::Ok(0);
        }
        let guess = (length.div_ceil(count) * index).max(top).min(length);
        file.seek(SeekFrom::Start(guess))?;
        Ok(guess + file.skip_until(b'\n')? as u64)
    };
    let (start, end) = (border(index)?, border(index + 1)?);
    file.seek(SeekFrom::Start(start))?;
    Ok((file.take(end - start), length))
}
