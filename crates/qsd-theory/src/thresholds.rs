//! Exact recovery holds in the connected regime when an estimator's exponent exceeds 1.

use crate::{Parameters, Score, least};

impl Parameters {
    /// Whether the estimator labels every node rightly, with probability tending to 1.
    pub fn recovers_exactly(&self, score: Score) -> bool {
        self.exponent(score) > 1.0
    }

    /// The δ above which recovery is exact at this a and b, if any below 1 will do.
    pub fn least_delta(&self, score: Score) -> Option<f64> {
        let best = self.exponent(Score::Mixed);
        let reached = |delta| Self { delta, ..*self }.recovers_exactly(score);
        (best > 1.0).then(|| match score {
            Score::Vote => 1.0 / best,
            Score::Qsd => least(1.0, reached),
            Score::Mixed => 0.0,
        })
    }

    /// The a above which recovery is exact at this b and δ.
    pub fn least_a(&self, score: Score) -> f64 {
        // The vote is the weakest of the three, and has a closed form.
        let enough = (self.b.sqrt() + (2.0 / self.delta).sqrt()).powi(2);
        least(enough, |a| a > self.b && Self { a, ..*self }.recovers_exactly(score))
    }

    /// The β above which recovery is exact when δ = 1 − n^(−β) (our reading of Remark 1).
    ///
    /// Only n^(1−β) nodes are then left, and all three estimators have the genie's exponent.
    pub fn least_beta(&self) -> f64 {
        (1.0 - self.exponent(Score::Mixed)).max(0.0)
    }
}
