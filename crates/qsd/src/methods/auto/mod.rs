//! The default method: a list of signals, and a combiner that held-out labels train.
//!
//! `run.rs` has the steps in order, `survey/` looks at how the labels were picked, `signals/` has the
//! ingredients, and `tuning.rs` the numbers. `leading/` takes over where classes are very many.

mod beliefs;
mod block_like;
mod calibration;
mod checks;
mod clear_cut;
mod combiner;
mod covariates;
mod evidence;
mod examples;
mod fingerprints;
mod folds;
mod gather;
mod leading;
mod logit;
mod run;
mod signals;
mod survey;
mod tuning;
mod views;

pub use combiner::Combiner;
pub use tuning::{Prior, TunedNumber, Tuning};

use crate::{Component, Error, Estimator, Fit, Labels, Method, Properties, Settings, register};

/// The peak for each node and class, as measured with 64 classes. A small graph stacks more folds, and
/// takes up to 100.
const BYTES_A_SCORE: usize = 60;

/// The default method, with a tuning of your own.
///
/// It holds revealed labels out in turn, to choose among and blend several propagators. Its scores
/// are probabilities, and it gives an [`Assessment`](crate::Assessment).
///
/// ```
/// use qsd::methods::Auto;
/// use qsd::{Graph, Labels, Problem, Settings};
///
/// let mut auto = Auto::default();
/// auto.tuning.sharpening_rounds = 0;
/// let path = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3)])?;
/// let known = Labels::new([Some(0), None, None, Some(1)])?;
/// let result = Problem::new(&path, &known)?.fit(&auto, &Settings::default())?.classification();
/// assert_eq!(result.labels.get(2), Some(1));
/// # Ok::<(), qsd::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Auto {
    /// Its numbers.
    pub tuning: Tuning,
}

static DEFAULT: Auto = Auto { tuning: Tuning::DEFAULT };

register!(DEFAULT);

impl Method {
    /// [`Auto`], with its default tuning.
    pub const Auto: Self = Self::new(&DEFAULT);
}

impl Default for Method {
    fn default() -> Self {
        Self::Auto
    }
}

impl Auto {
    /// Every number that a search may change, with those of each signal's prior.
    pub fn numbers_mut(&mut self) -> Vec<TunedNumber<'_>> {
        // A search runs on graphs without features.
        for signal in signals::ALL.iter().filter(|signal| signal.cost != signals::Cost::Features) {
            self.tuning.priors.entry(signal.name).or_insert(signal.prior);
        }
        self.tuning.numbers_mut()
    }

    /// Whether a score for every node and class would cost too much.
    pub(crate) fn keeps_leading_classes(&self, known: &Labels) -> bool {
        let classes = known.class_count();
        classes > self.tuning.most_classes_with_covariates
            && classes * known.node_count() > self.tuning.most_dense_scores
    }
}

impl Estimator for Auto {
    fn name(&self) -> &'static str {
        "auto"
    }

    fn properties(&self) -> Properties {
        Properties {
            gives_probabilities: true,
            gives_confidence: true,
            takes_features: true,
            runs_distributed: true,
            assesses_itself: true,
            ..Properties::default()
        }
    }

    fn revision(&self) -> u32 {
        4
    }

    fn memory(&self, known: &Labels) -> usize {
        let per_node = if self.keeps_leading_classes(known) {
            leading::BYTES_A_NODE
        } else {
            BYTES_A_SCORE * known.class_count()
        };
        known.node_count() * per_node
    }

    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error> {
        self.tuning.check()?;
        let is_leading = self.keeps_leading_classes(component.known());
        if is_leading && component.walk.adjacency.is_distributed() {
            let reason = "with so many classes it needs the whole graph in one process".into();
            return Err(Error::Failed { method: self.name(), reason });
        }
        let folds = folds::Folds::new(component, &self.tuning, settings);
        if is_leading { leading::fit(&folds) } else { run::fit(&folds, component.prior.as_ref()) }
    }
}
