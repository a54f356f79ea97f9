//! What `auto` chose, and what its held-out labels say of the result.

mod check;
mod choice;
mod estimate;
mod features;
mod sampling;
mod strata;

use std::fmt;

pub(crate) use check::{Check, Doubt, Stratum};
pub use choice::Choice;
pub use estimate::{Estimate, NoEstimate};
pub use features::FeatureUse;
pub use sampling::{ClassShare, Sampling};
pub(crate) use strata::Strata;

/// A label is contradicted if another class is likelier than not, and this many times as likely.
const CONTRADICTING_ODDS: f64 = 4.0;

/// The report of [`Method::Auto`](crate::Method::Auto).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    /// What it used on the largest component that holds several classes, if there is one.
    pub choice: Option<Choice>,
    /// How far its solvers got there.
    pub residuals: Residuals,
    /// How the labels there seem to have been picked.
    pub sampling: Option<Sampling>,
    /// What became of the features, if there were any.
    pub features: Option<FeatureUse>,
    /// The accuracy to expect, if the labels can tell.
    pub estimate: Option<Estimate>,
    /// Why they cannot, otherwise.
    pub no_estimate: Option<NoEstimate>,
    /// The revealed labels that the graph contradicts, the most doubtful first.
    pub contradictions: Vec<Contradiction>,
}

/// Where `auto`'s solvers stopped, in the run with all labels. They stop early on purpose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Residuals {
    /// The largest relative residual of its linear systems, if it solved any.
    pub linear: Option<f64>,
    /// How far the last sweep of belief propagation moved the beliefs, as a share of their distance
    /// from the prior, if it ran.
    pub beliefs: Option<f64>,
    /// Whether belief propagation ran out of sweeps before that met its goal.
    pub beliefs_unsettled: bool,
}

/// A revealed label that the rest of the graph speaks against.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contradiction {
    /// The node.
    pub node: usize,
    /// The class that the graph suggests.
    pub suggested: usize,
    /// That class's probability.
    pub confidence: f64,
}

/// One component's report.
#[derive(Clone, Debug)]
pub(crate) struct Review {
    pub choice: Choice,
    pub residuals: Residuals,
    pub sampling: Sampling,
    pub features: Option<FeatureUse>,
    pub doubt: Doubt,
    pub checks: Vec<Check>,
}

impl Assessment {
    /// Pools the checks of all components, beside the review of the largest, whose classes are these.
    pub(crate) fn new(largest: Option<(&Review, &[usize])>, strata: &[Stratum]) -> Self {
        let sampling = largest.map(|(review, classes)| {
            let mut sampling = review.sampling.clone();
            for share in &mut sampling.shares {
                share.class = classes[share.class];
            }
            sampling
        });
        let estimate = Estimate::new(strata);
        Self {
            choice: largest.map(|(review, _)| review.choice.clone()),
            residuals: largest.map(|(review, _)| review.residuals).unwrap_or_default(),
            sampling,
            features: largest.and_then(|(review, _)| review.features),
            estimate: estimate.ok(),
            no_estimate: estimate.err(),
            contradictions: contradictions(strata),
        }
    }

    /// What it chose, in one line.
    pub fn describe_choice(&self) -> String {
        match &self.choice {
            Some(choice) => format!("chose: {choice}"),
            None => "chose: each component's only revealed class".into(),
        }
    }

    /// A few lines for the user, without the choice and the contradictions.
    pub(crate) fn describe<N: fmt::Display>(&self, class_name: impl Fn(usize) -> N) -> String {
        let mut lines = Vec::new();
        // In a blend, the held-out labels have already weighed beliefs that were as unsettled.
        if self.choice == Some(Choice::BeliefPropagation)
            && let Residuals { beliefs: Some(residual), beliefs_unsettled: true, .. } =
                self.residuals
        {
            lines.push(format!(
                "warning: belief propagation had not settled: its last sweep still moved the \
                 beliefs by {:.1}%",
                100.0 * residual
            ));
        }
        lines.extend(self.sampling.as_ref().map(|sampling| sampling.describe(class_name)));
        lines.extend(self.features.as_ref().map(FeatureUse::to_string));
        lines.extend(self.estimate.as_ref().map(Estimate::to_string));
        lines.extend(self.no_estimate.as_ref().map(NoEstimate::to_string));
        lines.join("\n")
    }
}

fn contradictions(strata: &[Stratum]) -> Vec<Contradiction> {
    let is_doubtful = |check: &&Check| {
        check.best_chance > 0.5 && check.best_chance >= CONTRADICTING_ODDS * check.own_chance
    };
    let checks = strata.iter().flat_map(|stratum| &stratum.checks);
    let mut doubtful: Vec<&Check> = checks.filter(is_doubtful).collect();
    doubtful.sort_by(|a, b| a.own_chance.total_cmp(&b.own_chance).then(a.node.cmp(&b.node)));
    let contradiction = |check: &Check| Contradiction {
        node: check.node,
        suggested: check.best,
        confidence: check.best_chance,
    };
    doubtful.into_iter().map(contradiction).collect()
}

/// A few lines for the user, in which classes go by their numbers.
impl fmt::Display for Assessment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.describe(|class| class))
    }
}
