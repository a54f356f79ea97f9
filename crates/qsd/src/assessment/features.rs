use std::fmt;

use super::Check;
use super::estimate::Z;

/// What became of a problem's features.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FeatureUse {
    /// They were blended in, and held-out labels show what that changed.
    Tested {
        /// The share of those labels that was right with the features.
        with: f64,
        /// The same from the graph alone.
        without: f64,
        /// Whether the two differ by more than chance.
        is_clear: bool,
    },
    /// They were blended in, and no label could be held out.
    Untested,
    /// They were left out, since they mended no held-out label that the edges got wrong.
    Idle,
    /// They showed no link to the edges or the labels, and served only the nodes that no label reaches.
    Unrelated,
    /// They served only those nodes, since the classes are too many.
    TooManyClasses,
}

impl FeatureUse {
    /// Compares the checks of the same labels, by McNemar's test.
    pub(crate) fn of_checks(with: &[Check], without: &[Check]) -> Self {
        if without.is_empty() {
            return Self::Untested;
        }
        let total: f64 = without.iter().map(|check| check.weight).sum();
        let mean = |term: fn(&Check, &Check) -> f64| {
            with.iter().zip(without).map(|(a, b)| b.weight * term(a, b)).sum::<f64>() / total
        };
        let variance = mean(|a, b| b.weight * (a.credit - b.credit).powi(2)) / total;
        let with = mean(|check, _| check.credit);
        let without = mean(|_, check| check.credit);
        Self::Tested { with, without, is_clear: (with - without).abs() > Z * variance.sqrt() }
    }
}

impl fmt::Display for FeatureUse {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let reason = match *self {
            Self::Tested { with, without, is_clear } => {
                let verdict = match (is_clear, with > without) {
                    (false, _) => "made no clear difference",
                    (true, true) => "helped",
                    (true, false) => "hurt",
                };
                let [with, without] = [with, without].map(|share| 100.0 * share);
                return write!(
                    formatter,
                    "the features {verdict}: {with:.1}% of the held-out labels were right with them, \
                     and {without:.1}% by the edges alone"
                );
            }
            Self::Untested => {
                return write!(
                    formatter,
                    "the features were used, with too few labels to tell if they helped"
                );
            }
            Self::Idle => {
                return write!(
                    formatter,
                    "the features did not help: they mended no held-out label, and were left out"
                );
            }
            Self::Unrelated => "they show no link to the edges or the labels",
            Self::TooManyClasses => "the classes are too many",
        };
        write!(
            formatter,
            "the features did not help: {reason}, so they serve only nodes that no label reaches"
        )
    }
}
