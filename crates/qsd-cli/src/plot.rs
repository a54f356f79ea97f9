//! The `--plot` option.

use std::path::{Path, PathBuf};

use qsd_io::{Files, Output};
use qsd_plot::Format;

/// Accepts a path that says which format to write.
pub fn path(text: &str) -> Result<PathBuf, &'static str> {
    Format::of(Path::new(text)).map(|_| text.into())
}

/// A plot's file, which is ready to be written.
pub struct PlotOutput {
    output: Output,
    format: Format,
}

impl PlotOutput {
    /// Prepares the file, if a plot was asked for.
    pub fn prepare(files: &mut Files, path: Option<&Path>) -> anyhow::Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        let format = Format::of(path).map_err(anyhow::Error::msg)?;
        Ok(Some(Self { output: files.output(Some(path))?, format }))
    }

    /// Writes what `draw` makes in the file's format.
    pub fn write(
        self,
        draw: impl FnOnce(Format) -> Result<Vec<u8>, qsd_plot::Error>,
    ) -> anyhow::Result<Output> {
        let bytes = draw(self.format)?;
        Ok(self.output.write(|out| out.write_all(&bytes))?)
    }
}
