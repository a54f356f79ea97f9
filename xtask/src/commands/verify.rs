//! `cargo xtask verify`.

use std::collections::BTreeMap;

use qsd_theory::Parameters;
use serde_json::json;

use super::reproduce::{print, step};
use crate::artefacts::claims::{CHECKS, MUTATIONS, VERDICTS};
use crate::artefacts::verdict_map;
use crate::claims::{self, Check, Claim, Finding, Outcome, Verdict};
use crate::experiments::recovery::{A, B, DELTA};
use crate::generated::Generated;
use crate::table::cells;
use crate::{Artefact, Built, Context, Table, root};

/// The arguments.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The rate of edges inside a community [default: 5]. With parameters of your own, no file is written
    #[arg(long)]
    a: Option<f64>,
    /// The rate of edges across [default: 1]
    #[arg(long)]
    b: Option<f64>,
    /// The share of each community that is revealed [default: 0.1]
    #[arg(long)]
    delta: Option<f64>,
    /// Check only these claims, such as theorem-1 or "Lemma 10", and write no file
    #[arg(long, value_name = "CLAIM")]
    only: Vec<String>,
    /// Print a list of objects, each with a claim, its verdict and its checks
    #[arg(long)]
    json: bool,
    /// Go to n = 10⁶ with four times the trials, and write under paper/local/
    #[arg(long)]
    full: bool,
    /// The master seed. Any but the default writes under paper/local/
    #[arg(long, default_value_t = Context::SEED)]
    seed: u64,
    /// Count the verdicts, and the mutations that are caught, on this many further seeds
    #[arg(long, value_name = "N", conflicts_with = "json")]
    other_seeds: Option<u64>,
    /// Remake the map of verdicts over a grid of parameters
    #[arg(long, conflicts_with_all = ["a", "b", "delta", "only", "json", "full", "other_seeds"])]
    map: bool,
}

impl Args {
    fn has_own_parameters(&self) -> bool {
        self.a.or(self.b).or(self.delta).is_some()
    }

    fn context(&self, seed: u64) -> anyhow::Result<Context> {
        let context = Context::new(seed)?.with_full_effort(self.full);
        if !self.has_own_parameters() {
            return Ok(context);
        }
        Ok(context.at(Parameters::new(
            self.a.unwrap_or(A),
            self.b.unwrap_or(B),
            self.delta.unwrap_or(DELTA),
        )?))
    }

    /// Only the default run writes files that are committed.
    fn write(
        &self,
        artefact: &Artefact,
        built: &Built,
        command: Option<&str>,
    ) -> anyhow::Result<()> {
        let is_committed = !self.full && self.seed == Context::SEED;
        let files = command.map_or_else(
            || artefact.files(built),
            |command| artefact.files_made_by(built, command),
        )?;
        for (path, content) in files {
            let path = if is_committed { path } else { path.replace("tables", "local") };
            Generated::new(root(), false).put(&path, &content)?;
            eprintln!("wrote {path}");
        }
        Ok(())
    }
}

/// Runs the command. A claim that fails is a finding, and no error.
pub fn run(args: &Args) -> anyhow::Result<()> {
    if let Some(count) = args.other_seeds {
        return tally(args, count);
    }
    let context = args.context(args.seed)?;
    if args.map {
        let built = (verdict_map::ARTEFACT.build)(&context)?;
        return args.write(&verdict_map::ARTEFACT, &built, Some(verdict_map::COMMAND));
    }
    let mut findings = Vec::new();
    for claim in claims::select(&args.only)? {
        findings.push((claim, step(claim.name, || claim.test(&context, None))?));
    }
    if !args.has_own_parameters() && args.only.is_empty() {
        for artefact in [VERDICTS, CHECKS, MUTATIONS] {
            args.write(&artefact, &(artefact.build)(&context)?, None)?;
        }
    }
    print(&if args.json { format!("{:#}\n", as_json(&findings)) } else { as_text(&findings) });
    Ok(())
}

/// Each verdict with its checks below it, and then the count of each verdict.
fn as_text(findings: &[(Claim, Finding)]) -> String {
    let mut text = String::new();
    let mut counts = BTreeMap::<Verdict, usize>::new();
    for (claim, finding) in findings {
        *counts.entry(finding.verdict).or_default() += 1;
        text += &format!("{}: {}. {}\n", claim.name, finding.verdict, claim.statement);
        for check in &finding.checks {
            let [passes, _] = check.tolerance.ranges();
            text += &match check.outcome() {
                Outcome::Passes => format!("    {check}\n"),
                outcome => format!("    {check}  ← {outcome}: to pass, it needs {passes}\n"),
            };
        }
    }
    format!("{text}\n{}\n", listed(&counts))
}

fn listed(counts: &BTreeMap<Verdict, usize>) -> String {
    counts
        .iter()
        .map(|(verdict, count)| format!("{verdict}: {count}"))
        .collect::<Vec<_>>()
        .join(", ")
}

fn as_json(findings: &[(Claim, Finding)]) -> serde_json::Value {
    let check = |check: &Check| {
        let [passes, limit] = check.tolerance.ranges();
        json!({
            "check": check.name,
            "value": check.measured.value,
            "low": check.measured.low,
            "high": check.measured.high,
            "passes": passes,
            "limit": limit,
            "outcome": check.outcome().to_string(),
        })
    };
    let object = |(claim, finding): &(Claim, Finding)| {
        json!({
            "claim": claim.name,
            "verdict": finding.verdict.to_string(),
            "statement": claim.statement,
            "kind": claim.kind.to_string(),
            "checks": finding.checks.iter().map(check).collect::<Vec<_>>(),
        })
    };
    findings.iter().map(object).collect()
}

fn tally(args: &Args, count: u64) -> anyhow::Result<()> {
    let claims = claims::select(&args.only)?;
    let mut verdicts = vec![BTreeMap::<Verdict, usize>::new(); claims.len()];
    let mut missed = Vec::new();
    for seed in (1..=count).map(|offset| args.seed.wrapping_add(offset)) {
        let context = args.context(seed)?;
        let mut uncaught = context.mutations.to_vec();
        step(&format!("seed {seed}"), || {
            for (claim, counts) in claims.iter().zip(&mut verdicts) {
                *counts.entry(claim.test(&context, None)?.verdict).or_default() += 1;
                let caught = claim.catches(&context)?;
                uncaught.retain(|mutation| !caught.contains(mutation));
            }
            Ok(())
        })?;
        missed.extend(uncaught.iter().map(|mutation| format!("{mutation} at seed {seed}")));
    }
    let mut table = Table::new(["Claim", "Seeds with each verdict"]);
    for (claim, counts) in claims.iter().zip(&verdicts) {
        table.push(cells![claim.name, listed(counts)]);
    }
    print(&table.markdown());
    if !args.has_own_parameters() && args.only.is_empty() {
        let missed = if missed.is_empty() { "none".into() } else { missed.join("; ") };
        print(&format!("\nMutations that were not caught: {missed}\n"));
    }
    Ok(())
}
