//! The verdict on each claim of the paper, the checks behind it, and the mutations that it catches.

use crate::claims::{Interval, RISK, all};
use crate::table::{cells, significant};
use crate::{Artefact, Built, Context, Table};

pub const VERDICTS: Artefact = Artefact {
    name: "claims",
    about: "The paper's claims, and ours, against simulation",
    build: verdicts,
};

pub const CHECKS: Artefact = Artefact {
    name: "checks",
    about: "Each claim's measurements and their tolerances",
    build: checks,
};

pub const MUTATIONS: Artefact = Artefact {
    name: "mutations",
    about: "Mistakes in the maths, and the claims that catch them",
    build: mutations,
};

fn setting(context: &Context) -> String {
    let [a, b, delta] = context.model.values();
    format!(
        "The model has a = {a}, b = {b} and δ = {delta}. Intervals are {}%.",
        100.0 * (1.0 - RISK)
    )
}

fn verdicts(context: &Context) -> anyhow::Result<Built> {
    let mut numbers = Table::new(["claim", "statement", "kind", "measurement", "verdict"]);
    for claim in all() {
        let finding = claim.test(context, None)?;
        numbers.push(cells![
            claim.name,
            claim.statement,
            claim.kind,
            finding.measurement(),
            finding.verdict
        ]);
    }
    let display = Table {
        rows: numbers.rows.clone(),
        ..Table::new(["Claim", "Statement", "Kind", "Measurement", "Verdict"])
    };
    let notes = format!(
        "{} Those called Ours are not in the paper. A claim passes only if every interval lies wholly inside its tolerance. A ratio is a quantity \
         over its claimed order. A distance that is given as 0 is within rounding. An asymptotic claim can \
         earn no more than \"consistent\".",
        setting(context)
    );
    Ok(Built::Table { numbers, display, notes })
}

fn checks(context: &Context) -> anyhow::Result<Built> {
    let mut numbers =
        Table::new(["claim", "check", "value", "low", "high", "passes", "limit", "outcome"]);
    let mut display =
        Table::new(["Claim", "Measurement", "Passes within", "Fails outside", "Outcome"]);
    for claim in all() {
        for check in claim.test(context, None)?.checks {
            let Interval { value, low, high } = check.measured;
            let [value, low, high] = [value, low, high].map(|number| significant(number, 3));
            let [passes, limit] = check.tolerance.ranges();
            numbers.push(cells![
                claim.name,
                check.name,
                value,
                low,
                high,
                passes,
                limit,
                check.outcome()
            ]);
            display.push(cells![claim.name, check, passes, limit, check.outcome()]);
        }
    }
    let notes =
        format!("{} A check that neither passes nor fails is inconclusive.", setting(context));
    Ok(Built::Table { numbers, display, notes })
}

fn mutations(context: &Context) -> anyhow::Result<Built> {
    let mut catches = Vec::new();
    for claim in all() {
        catches.push((claim.name, claim.catches(context)?));
    }
    let mut numbers = Table::new(["mutation", "caught_by"]);
    for mutation in context.mutations {
        let catchers = catches.iter().filter(|(_, caught)| caught.contains(mutation));
        let names: Vec<_> = catchers.map(|&(name, _)| name).collect();
        numbers.push(cells![
            mutation,
            if names.is_empty() { "none".into() } else { names.join("; ") }
        ]);
    }
    let display = Table { rows: numbers.rows.clone(), ..Table::new(["Mutation", "Caught by"]) };
    let notes = format!(
        "{} A claim catches a mutation if its verdict turns to \"fails\" or, if the claim is refuted, to a pass. Inconclusive does not count.",
        setting(context)
    );
    Ok(Built::Table { numbers, display, notes })
}
