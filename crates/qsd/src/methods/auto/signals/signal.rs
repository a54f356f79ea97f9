//! What a signal is.

use super::context::{Context, Readings};
use crate::Error;
use crate::methods::auto::tuning::{Prior, Tuning};

/// One ingredient of the blend.
pub(crate) struct Signal {
    /// What the summary calls it. No two signals share a name.
    pub name: &'static str,
    /// What to expect of its weight. `cargo xtask tune` suggests one.
    pub prior: Prior,
    pub cost: Cost,
    /// Whether it counts where no label can be held out to test it, as with one label a class.
    pub counts_untested: bool,
    /// Makes a finite value for each wanted node and class. Only the differences within a row matter. A
    /// difference of 1 should be about a factor of e in the odds.
    pub compute: fn(&mut Context) -> Result<Readings, Error>,
}

/// What a signal takes to compute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cost {
    /// A few passes over the edges. Such signals also test whether a block model fits.
    FewPasses,
    /// A linear solve.
    Solve,
    /// [Beliefs](super::context::LabelSet::beliefs), which exist only on graphs that look like a block model.
    Beliefs,
    /// [Views](super::context::LabelSet::views), which exist only where there are features.
    Features,
}

impl Signal {
    pub fn prior_in(&self, tuning: &Tuning) -> Prior {
        tuning.priors.get(self.name).copied().unwrap_or(self.prior)
    }
}
