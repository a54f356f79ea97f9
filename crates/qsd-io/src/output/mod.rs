//! Files that are written whole or not at all.

mod endings;
mod place;
mod staged;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use qsd::Classification;

pub(crate) use endings::Ending;
use place::{Identity, Place};
use staged::Staged;

use crate::{Error, GraphFormat, Network, Records, TableFormat};

/// A place to write. A regular file keeps its old content until [`Output::commit`].
pub struct Output {
    name: String,
    target: Target,
}

enum Target {
    /// A descriptor, a pipe or a device, none of which can be replaced.
    Stream(Box<dyn Write + Send>),
    File(Staged),
}

/// A place to write a table, in the format that its name says.
pub struct TableOutput {
    output: Output,
    format: TableFormat,
    is_gzipped: bool,
}

/// The files that a command reads and writes, so that no output lands on another of them.
#[derive(Default)]
pub struct Files {
    claimed: Vec<Identity>,
}

const STANDARD: &str = "-";

impl Files {
    /// Starts with the inputs, of which `-` is standard input.
    pub fn reading(inputs: &[&Path]) -> Self {
        let place = |&path: &&Path| {
            if path == STANDARD { Some(Place::STANDARD_INPUT) } else { Place::of(path).ok() }
        };
        Self {
            claimed: inputs.iter().filter_map(place).filter_map(|place| place.identity()).collect(),
        }
    }

    /// Prepares to write to `path`, or to standard output for `None` or `-`.
    ///
    /// Call it before the work, so that a bad path fails at once.
    pub fn output(&mut self, path: Option<&Path>) -> Result<Output, Error> {
        let Some(path) = path.filter(|&path| path != STANDARD) else {
            let name = "standard output".to_owned();
            self.claim(&Place::STANDARD_OUTPUT, &name)?;
            return Ok(Output { name, target: Target::Stream(Box::new(io::stdout())) });
        };
        let name = path.display().to_string();
        let failed = |error| Error::io(&name, &error);
        let place = Place::of(path).map_err(failed)?;
        self.claim(&place, &name)?;
        let target = Target::open(place).map_err(failed)?;
        Ok(Output { name, target })
    }

    /// The same for a table. A name that promises another format is refused.
    pub fn table(
        &mut self,
        path: Option<&Path>,
        chosen: Option<TableFormat>,
    ) -> Result<TableOutput, Error> {
        let name = path.unwrap_or(Path::new(STANDARD));
        let ending = Ending::of(name);
        let format = ending.table_format(chosen).map_err(|e| Error::usage(name.display(), e))?;
        Ok(TableOutput { output: self.output(path)?, format, is_gzipped: ending.is_gzipped })
    }

    /// The same for a table that is written only if it has a path.
    pub fn optional_table(&mut self, path: Option<&Path>) -> Result<Option<TableOutput>, Error> {
        path.map(|path| self.table(Some(path), None)).transpose()
    }

    fn claim(&mut self, place: &Place, name: &str) -> Result<(), Error> {
        let identity = place.identity();
        if identity.as_ref().is_some_and(|identity| self.claimed.contains(identity)) {
            let problem = "this command also reads or writes that file: choose another output";
            return Err(Error::new(name, problem));
        }
        self.claimed.extend(identity);
        Ok(())
    }
}

impl Target {
    fn open(place: Place) -> io::Result<Self> {
        Ok(match place {
            Place::Descriptor(number) => Self::Stream(Box::new(place::duplicate(number)?)),
            Place::Special(path) => Self::Stream(Box::new(File::options().write(true).open(path)?)),
            Place::File(path) => Self::File(Staged::new(path)?),
        })
    }
}

impl Output {
    /// Whether `path` is or would be a regular file, and not a descriptor, a pipe or a device.
    pub fn is_file(path: &Path) -> bool {
        path != STANDARD && matches!(Place::of(path), Ok(Place::File(_)) | Err(_))
    }

    /// [`Files::output`] for a command with no other files.
    pub fn create(path: Option<&Path>) -> Result<Self, Error> {
        Files::default().output(path)
    }

    /// Writes the content.
    pub fn write(
        mut self,
        content: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<Self, Error> {
        let stream: &mut (dyn Write + Send) = match &mut self.target {
            Target::Stream(stream) => stream,
            Target::File(staged) => staged.draft.as_file_mut(),
        };
        let mut buffered = BufWriter::with_capacity(1 << 16, stream);
        let result = content(&mut buffered).and_then(|()| buffered.flush());
        drop(buffered);
        match result {
            // A reader that has seen enough, such as `head`, is not an error.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::io(&self.name, &error))
            }
            _ => Ok(self),
        }
    }

    /// Writes a graph and its result, packed if the file's name says so.
    pub fn write_graph(
        self,
        format: GraphFormat,
        network: &Network,
        result: &Classification,
    ) -> Result<Self, Error> {
        let is_gzipped = Ending::of(&self.name).is_gzipped;
        self.write_packed(is_gzipped, |out| format.write(out, network, result))
    }

    fn write_packed(
        self,
        is_gzipped: bool,
        content: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<Self, Error> {
        self.write(|out| {
            if !is_gzipped {
                return content(out);
            }
            let mut encoder = BufWriter::new(GzEncoder::new(out, Compression::fast()));
            content(&mut encoder)?;
            encoder.flush()?;
            encoder.get_mut().try_finish()
        })
    }

    /// Puts the file in place.
    pub fn commit(self) -> Result<(), Error> {
        match self.target {
            Target::Stream(_) => Ok(()),
            Target::File(staged) => staged.commit().map_err(|error| Error::io(&self.name, &error)),
        }
    }
}

impl TableOutput {
    /// Fails if a table of this size will not fit, so that no work is wasted on it.
    pub fn check_size(&self, rows: usize, columns: usize) -> Result<(), Error> {
        self.format
            .check_size(rows, columns)
            .map_err(|error| Error::new(&self.output.name, error.to_string()))
    }

    /// Whether the name says that the table is packed.
    pub fn is_gzipped(&self) -> bool {
        self.is_gzipped
    }

    /// Writes the table, which then waits for [`Output::commit`].
    pub fn write(self, records: &Records) -> Result<Output, Error> {
        self.output.write_packed(self.is_gzipped, |out| records.write(out, self.format))
    }
}
