use crate::{Parameters, least};

/// The paper's three estimators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Score {
    /// The vote of revealed neighbours (Theorem 3).
    Vote,
    /// The difference of the quasi-stationary distributions (Theorem 2).
    Qsd,
    /// Their blend (Theorem 4), which to first order is the genie's score.
    Mixed,
}

impl Score {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Vote, Self::Qsd, Self::Mixed];

    /// The name in output.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A linear score: each neighbour counts for its true community, with one of two weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// w_R, the weight of a revealed neighbour.
    pub revealed: f64,
    /// w_U, the weight of an unrevealed one.
    pub hidden: f64,
}

impl Weights {
    /// The majority over all neighbours.
    pub const GENIE: Self = Self { revealed: 1.0, hidden: 1.0 };
}

/// A Chernoff exponent: the score errs or ties with probability at most e^p·n^(−exponent).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chernoff {
    /// I(w_R, w_U).
    pub exponent: f64,
    /// The θ that attains it.
    pub theta: f64,
}

impl Parameters {
    /// The linear score that an estimator is, to first order.
    pub fn weights(&self, score: Score) -> Weights {
        match score {
            Score::Vote => Weights { revealed: 1.0, hidden: 0.0 },
            Score::Qsd => self.blend(0.0),
            Score::Mixed => Weights::GENIE,
        }
    }

    /// The linear score of κQ + vote·S. The mixed estimator has `vote` = −1.
    pub fn blend(&self, vote: f64) -> Weights {
        let hidden = self.mean_field().rho_excess;
        Weights { revealed: hidden + (1.0 + vote), hidden }
    }

    /// An estimator's exponent I: in the connected regime its error rate is n^(−I + o(1)).
    pub fn exponent(&self, score: Score) -> f64 {
        self.chernoff(self.weights(score)).exponent
    }

    /// The exponent that maximum likelihood attains when each class has exactly n/2 nodes. With I for the genie's,
    /// it is 2I − 1 above the threshold I = 1, where an error needs a pair of nodes to swap. Below it, it is I.
    pub fn exact_balance_exponent(&self) -> f64 {
        let exponent = self.exponent(Score::Mixed);
        exponent.max(2.0 * exponent - 1.0)
    }

    /// The exponent that the proofs of Theorems 2 and 4 establish, as we read them. They add the probability that
    /// some node is isolated, n^(1 − (a + b)/2). For the mixed score that is the larger term when ab < 1.
    pub fn proved_exponent(&self, score: Score) -> f64 {
        self.exponent(score).min(self.a.midpoint(self.b) - 1.0).max(0.0)
    }

    /// The supremum over θ ≥ 0 of ½ Σ share·(a + b − a·e^(−θw) − b·e^(θw)), where the revealed
    /// share δ has w = w_R and the rest has w = w_U.
    pub fn chernoff(&self, weights: Weights) -> Chernoff {
        let Self { a, b, delta } = *self;
        let parts = [(delta, weights.revealed), (1.0 - delta, weights.hidden)];
        let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
            parts.iter().filter(|&&(_, w)| w != 0.0).map(|(share, w)| share * term(*w)).sum()
        };
        let slope = |t: f64| sum(&|w| w * ((a - b) * (-t * w).exp() - 2.0 * b * (t * w).sinh()));
        if slope(0.0) <= 0.0 {
            return Chernoff { exponent: 0.0, theta: 0.0 };
        }
        let theta = least(f64::MAX, |theta| slope(theta) <= 0.0);
        let gain = |x: f64| -(a - b) * (-x).exp_m1() - 4.0 * b * (x / 2.0).sinh().powi(2);
        Chernoff { exponent: sum(&|w| gain(theta * w)) / 2.0, theta }
    }
}
