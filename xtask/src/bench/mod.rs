//! Timing qsd beside its peers.

mod embeddings;
pub mod jobs;
mod problems;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::process::{cargo, output};
use crate::table::{cells, fixed, significant};
use crate::{Table, root};

const PEERS: [&str; 8] = [
    "scipy",
    "pandas",
    "scikit-learn",
    "scikit-network",
    "graphlearning",
    "pynndescent",
    "hnswlib",
    "maturin",
];

/// What one job took. `measure.py` prints these fields in order.
#[derive(Clone, Copy, serde::Deserialize)]
pub struct Timing {
    seconds: f64,
    peak_bytes: Option<f64>,
    accuracy: Option<f64>,
}

/// A job runs this many times, or more until `LEAST_SECONDS` have passed, but not past `MOST_SECONDS`.
const RUNS: usize = 3;
const LEAST_SECONDS: f64 = 0.3;
const MOST_SECONDS: f64 = 4.0;

/// The best of several runs in this process.
fn time<T>(job: impl FnMut() -> anyhow::Result<T>) -> anyhow::Result<Timing> {
    time_with_result(job).map(|(timing, _)| timing)
}

fn time_with_result<T>(mut job: impl FnMut() -> anyhow::Result<T>) -> anyhow::Result<(Timing, T)> {
    let mut seconds = f64::INFINITY;
    let begun = Instant::now();
    for runs in 1.. {
        let start = Instant::now();
        let result = job()?;
        seconds = seconds.min(start.elapsed().as_secs_f64());
        let limit = if runs < RUNS { MOST_SECONDS } else { LEAST_SECONDS };
        if begun.elapsed().as_secs_f64() > limit {
            return Ok((Timing { seconds, peak_bytes: None, accuracy: None }, result));
        }
    }
    unreachable!("time passes")
}

/// A folder with the peers, a release build of the command, and the results so far.
pub struct Bench {
    folder: PathBuf,
    program: PathBuf,
    pub table: Table,
    /// For each peer and job of ours, the ratios since the last means were taken.
    ratios: BTreeMap<[String; 2], Vec<f64>>,
}

impl Bench {
    pub fn install() -> anyhow::Result<Self> {
        let folder = root().join("target/bench");
        let pip = || {
            let mut command = Command::new(folder.join("env/bin/pip"));
            command.args(["install", "--quiet", "--disable-pip-version-check"]);
            command
        };
        output(Command::new("python3").args(["-m", "venv"]).arg(folder.join("env")))?;
        output(pip().args(PEERS))?;
        output(pip().arg(root().join("crates/qsd-python")))?;
        output(cargo("build --release --bin qsd --target-dir").arg(root().join("target")))?;
        let header = ["Job", "Peer", "s", "MB", "Accuracy", "Ours", "s", "MB", "Accuracy", "Ratio"];
        Ok(Self {
            folder,
            program: root().join("target/release/qsd"),
            table: Table::new(header),
            ratios: BTreeMap::new(),
        })
    }

    /// Runs a job of `measure.py` on the problem in `folder`.
    fn measure(&self, folder: &Path, job: &str, program: Option<&str>) -> anyhow::Result<Timing> {
        let mut command = Command::new(self.folder.join("env/bin/python"));
        command
            .args(["-W", "ignore"])
            .arg(root().join("xtask/peers/measure.py"))
            .arg(folder)
            .args(job.split(' '));
        if let Some(arguments) = program {
            command.arg(&self.program).args(arguments.split(' '));
        }
        Ok(serde_json::from_slice(&output(&mut command)?)?)
    }

    /// Surveys each folder, and then adds the geometric mean of each kind of ratio.
    pub fn survey_folders(&mut self, folders: &[PathBuf]) -> anyhow::Result<()> {
        self.ratios.clear();
        for folder in folders {
            self.survey_folder(folder)?;
        }
        for ([peer, ours], ratios) in &self.ratios {
            let mean = ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64;
            self.table.push(cells![
                "Geometric mean",
                peer,
                "",
                "",
                "",
                ours,
                "",
                "",
                "",
                significant(mean.exp(), 3)
            ]);
        }
        Ok(())
    }

    fn record(&mut self, job: &str, peer: Option<(&str, Timing)>, ours: (&str, Timing)) {
        let describe = |(name, Timing { seconds, peak_bytes, accuracy }): (&str, Timing)| {
            let [megabytes, accuracy] =
                [peak_bytes.map(|bytes| bytes / 1e6), accuracy].map(|x| x.unwrap_or(f64::NAN));
            cells![name, significant(seconds, 3), fixed(megabytes, 0), fixed(accuracy, 4)]
        };
        let (_, own) = ours;
        let ratio = peer.map_or(f64::NAN, |(_, theirs)| theirs.seconds / own.seconds);
        if let Some((name, _)) = peer {
            self.ratios.entry([name, ours.0].map(String::from)).or_default().push(ratio);
        }
        let theirs = peer.map_or(vec![String::new(); 4], describe);
        let row = [cells![job], theirs, describe(ours), cells![significant(ratio, 3)]].concat();
        eprintln!("{}", row.join("  "));
        self.table.push(row);
    }
}
