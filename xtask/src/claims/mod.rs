//! The checks of each claim of the paper, in one file for each group of claims.

mod check;
mod dense;
mod identities;
mod linear;
mod optimality;
pub(crate) mod orders;
mod ours;
mod proof_gap;
mod rates;
mod section4;
mod statistics;

pub use check::{Check, Outcome, Tolerance};
pub use statistics::Interval;
pub(crate) use statistics::RISK;

use qsd_theory::Parameters;

use crate::Context;
use crate::experiments::recovery::{NODES, paper_parameters};
use crate::experiments::sizes::own_degree;
use crate::maths::{Maths, Mutation};

/// What sort of statement a claim is, which limits what a check can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// An equation.
    Identity,
    /// A bound with known constants.
    Inequality,
    /// An order or an exponent, which no finite n can prove.
    Asymptotic,
    /// An observation on data.
    Empirical,
}

/// What became of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// An identity passed.
    Verified,
    /// An inequality or an observation passed.
    Holds,
    /// An asymptotic claim passed.
    Consistent,
    /// A loose claim is nearly true.
    Approximately,
    /// The data cannot tell.
    Inconclusive,
    /// The claim says nothing at these parameters.
    #[strum(to_string = "outside its hypotheses")]
    OutsideHypotheses,
    /// A check failed.
    Fails,
}

impl Verdict {
    /// Whether every check passed.
    pub fn is_pass(self) -> bool {
        self <= Self::Consistent
    }
}

/// What a claim assumes of a, b and δ.
#[derive(Clone, Copy, Debug)]
enum Hypothesis {
    Nothing,
    /// (a + b)/2 > 1.
    Connected,
    /// That, and a revealed neighbour or more on average at the paper's n.
    RevealedNeighbours,
    /// It is about the paper's own setting.
    PaperParameters,
}

impl Hypothesis {
    fn holds_at(self, model: &Parameters) -> bool {
        let [_, _, delta] = model.values();
        match self {
            Self::Nothing => true,
            Self::Connected => model.is_connected(),
            Self::RevealedNeighbours => {
                model.is_connected() && delta * own_degree(model, NODES) >= 1.0
            }
            Self::PaperParameters => *model == paper_parameters(),
        }
    }
}

/// A claim and its checks.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    /// Its name in the paper, or "Ours" and a number.
    pub name: &'static str,
    /// What it says, as we reconstruct it.
    pub statement: &'static str,
    /// Its sort.
    pub kind: Kind,
    /// The parameters that it speaks of.
    assumes: Hypothesis,
    /// Makes its measurements, with every formula taken from the maths that it is given.
    checks: fn(&Context, Maths) -> anyhow::Result<Vec<Check>>,
}

/// What the checks of a claim found.
#[derive(Clone, Debug)]
pub struct Finding {
    /// That of the worst check.
    pub verdict: Verdict,
    /// The checks.
    pub checks: Vec<Check>,
}

impl Claim {
    /// Runs the checks, on the libraries' maths or under one of the context's mutations.
    pub fn test(&self, context: &Context, mutation: Option<Mutation>) -> anyhow::Result<Finding> {
        if !self.assumes.holds_at(&context.model) {
            return Ok(Finding { verdict: Verdict::OutsideHypotheses, checks: Vec::new() });
        }
        let checks = (self.checks)(context, Maths { model: context.model, mutation })?;
        let verdict = match (checks.iter().map(Check::outcome).max(), self.kind) {
            (Some(Outcome::Passes), Kind::Identity) => Verdict::Verified,
            (Some(Outcome::Passes), Kind::Inequality | Kind::Empirical) => Verdict::Holds,
            (Some(Outcome::Passes), Kind::Asymptotic) => Verdict::Consistent,
            (Some(Outcome::Approximately), _) => Verdict::Approximately,
            (Some(Outcome::Inconclusive) | None, _) => Verdict::Inconclusive,
            (Some(Outcome::Fails), _) => Verdict::Fails,
        };
        Ok(Finding { verdict, checks })
    }

    /// The context's mutations that make it fail or, if it fails without one, that hide its failure.
    pub fn catches(&self, context: &Context) -> anyhow::Result<Vec<Mutation>> {
        let test = |mutation| anyhow::Ok(self.test(context, mutation)?.verdict);
        let is_refuted = test(None)? == Verdict::Fails;
        let mut caught = Vec::new();
        for &mutation in context.mutations {
            let verdict = test(Some(mutation))?;
            let is_reversed =
                if is_refuted { verdict.is_pass() } else { verdict == Verdict::Fails };
            caught.extend(is_reversed.then_some(mutation));
        }
        Ok(caught)
    }
}

impl Finding {
    /// Every check in one line.
    pub fn measurement(&self) -> String {
        self.checks.iter().map(Check::to_string).collect::<Vec<_>>().join("; ")
    }
}

/// Every claim, in the order of the table.
pub fn all() -> Vec<Claim> {
    let groups = [
        optimality::CLAIMS,
        rates::CLAIMS,
        proof_gap::CLAIMS,
        linear::CLAIMS,
        dense::CLAIMS,
        identities::CLAIMS,
        orders::CLAIMS,
        section4::CLAIMS,
        ours::CLAIMS,
    ];
    let mut claims = groups.concat();
    claims.sort_by_key(|claim| {
        let (word, number) = claim.name.split_once(' ').unwrap_or_default();
        let group =
            ["Theorem", "Lemma", "Remark", "Section", "Ours"].iter().position(|&w| w == word);
        (group, number.split(',').next().and_then(|number| number.parse::<u8>().ok()))
    });
    claims
}

/// The claims that `queries` name, or all if there is none. A query is the start of a name, such as `theorem-1`, or
/// several separated by commas. Case and punctuation do not count.
pub fn select(queries: &[String]) -> anyhow::Result<Vec<Claim>> {
    let claims = all();
    let is_match = |claim: &Claim, query: &str| {
        let words = split_words(query);
        !words.is_empty() && split_words(claim.name).starts_with(&words)
    };
    let is_known = |query: &str| claims.iter().any(|claim| is_match(claim, query));
    let parts = queries.iter().flat_map(|query| {
        if is_known(query) { vec![query.as_str()] } else { query.split(',').collect() }
    });
    let parts: Vec<&str> = parts.collect();
    if let Some(unknown) = parts.iter().find(|part| !is_known(part)) {
        let names: Vec<_> = claims.iter().map(|claim| claim.name).collect();
        anyhow::bail!("no claim is called {unknown:?}. The claims are: {}", names.join("; "));
    }
    Ok(claims
        .into_iter()
        .filter(|claim| parts.is_empty() || parts.iter().any(|part| is_match(claim, part)))
        .collect())
}

/// The runs of letters and of digits, in lower case.
fn split_words(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.to_lowercase().chars().collect();
    let runs = characters.chunk_by(|a, b| {
        (a.is_alphabetic(), a.is_numeric()) == (b.is_alphabetic(), b.is_numeric())
    });
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select_names(query: &str) -> Vec<&'static str> {
        select(&[query.into()]).unwrap().iter().map(|claim| claim.name).collect()
    }

    #[test]
    fn a_query_selects_claims_by_whole_words() {
        assert_eq!(select_names("lemma1,LEMMA-14"), ["Lemma 1", "Lemma 14"]);
        assert_eq!(select_names("Theorem 1, exact balance"), ["Theorem 1, exact balance"]);
        assert_eq!(select_names("Theorem 1").len(), 2);
        assert!(
            select(&["Lemma 99".into()]).unwrap_err().to_string().contains("Lemma 16; Remark 1")
        );
    }

    #[test]
    fn a_comparison_without_errors_is_inconclusive() {
        let context =
            Context::new(Context::SEED).unwrap().at(Parameters::new(7.0, 1.0, 0.3).unwrap());
        let claim = select(&["Section 4, 2-means".into()]).unwrap()[0];
        assert_eq!(claim.test(&context, None).unwrap().verdict, Verdict::Inconclusive);
    }
}
