//! `cargo xtask reproduce`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context as _;
use clap::builder::PossibleValuesParser;
use indicatif::ProgressBar;

use crate::artefacts::{ALL, table1};
use crate::generated::Generated;
use crate::{Built, Context, root};

/// The arguments.
#[derive(clap::Args, Default)]
pub struct Args {
    /// Change nothing, and fail with the names of the stale files
    #[arg(long)]
    check: bool,
    /// Make only these tables and figures
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = PossibleValuesParser::new(ALL.iter().map(|a| a.name)))]
    only: Vec<String>,
    /// Also write each table as LaTeX and each figure as PDF, into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "check")]
    export: Option<PathBuf>,
    /// List the tables and figures
    #[arg(long)]
    list: bool,
}

/// Prints to standard output. A reader that closes the pipe early is no reason to stop.
pub(crate) fn print(text: &str) {
    let _ = std::io::stdout().write_all(text.as_bytes());
}

/// Runs one step behind a spinner, and then reports how long it took.
pub(crate) fn step<T>(title: &str, work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    let spinner = ProgressBar::new_spinner().with_message(title.to_owned());
    let start = Instant::now();
    spinner.enable_steady_tick(Duration::from_millis(100));
    let result = work().with_context(|| title.trim().to_owned());
    spinner.finish_and_clear();
    eprintln!("{title:<32} {:5.1} s", start.elapsed().as_secs_f64());
    result
}

/// Runs the command.
pub fn run(args: &Args) -> anyhow::Result<()> {
    if args.list {
        for artefact in ALL {
            print(&format!("{:<18} {}\n", artefact.name, artefact.about));
        }
        return Ok(());
    }
    let wanted = |name: &str| args.only.is_empty() || args.only.iter().any(|only| only == name);
    let chosen: Vec<_> = ALL.iter().filter(|artefact| wanted(artefact.name)).collect();
    let context = Context::new(Context::SEED)?;
    let mut generated = Generated::new(root(), args.check);
    let mut shown = String::new();
    for (index, artefact) in chosen.iter().enumerate() {
        let title = format!("[{:>2}/{}] {}", index + 1, chosen.len(), artefact.name);
        let built = step(&title, || (artefact.build)(&context))?;
        for (path, content) in artefact.files(&built)? {
            generated.put(&path, &content)?;
        }
        if let Some(folder) = &args.export {
            let (name, content) = artefact.export(&built)?;
            Generated::new(folder, false).put(&name, &content)?;
        }
        let Built::Table { display, notes, .. } = built else { continue };
        if artefact.name == table1::ARTEFACT.name || !args.only.is_empty() {
            shown += &format!("\n{}\n\n{}\n{notes}\n", artefact.about, display.markdown());
        }
    }
    if !args.check {
        print(&shown);
        eprintln!("\n{} files changed under paper/ and figures/", generated.changed.len());
    }
    generated.finish("cargo xtask reproduce")
}
