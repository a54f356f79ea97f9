use crate::exact_error::{Neighbours, ln_error};
use crate::parameters::require;
use crate::{Error, Parameters, Weights};

/// The model at one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finite {
    parameters: Parameters,
    pub(crate) n: f64,
    /// What a and b are multiplied by to give p and q.
    scale: f64,
    /// The revealed nodes of one community.
    revealed: f64,
}

impl Parameters {
    /// The model with p = a ln n / n and q = b ln n / n.
    pub fn connected(&self, n: u64) -> Result<Finite, Error> {
        Finite::new(*self, n, (n as f64).ln() / n as f64)
    }

    /// The model with p = a / n and q = b / n, over all its nodes.
    pub fn bounded(&self, n: u64) -> Result<Finite, Error> {
        Finite::new(*self, n, 1.0 / n as f64)
    }
}

impl Finite {
    /// The greatest expected degree at which [`Self::error`] is computed.
    pub const MAX_DEGREE: f64 = 1e6;

    fn new(parameters: Parameters, n: u64, scale: f64) -> Result<Self, Error> {
        let valid = n.is_multiple_of(2) && (4..=1_000_000_000_000_000).contains(&n);
        let Parameters { a, delta, .. } = parameters;
        let n = n as f64;
        require(valid, "n", n, "even, for two equal communities, and from 4 to 1e15")?;
        let range = format_args!("below {:.4} at n = {n}, to give a probability", 1.0 / scale);
        require(a * scale < 1.0, "a", a, range)?;
        let revealed = (delta * n / 2.0).round().max(1.0);
        let range = format_args!("small enough to leave a node unrevealed at n = {n}");
        require(revealed < n / 2.0, "delta", delta, range)?;
        Ok(Self { parameters, n, scale, revealed })
    }

    /// The edge probabilities (p, q).
    pub fn probabilities(&self) -> (f64, f64) {
        (self.parameters.a * self.scale, self.parameters.b * self.scale)
    }

    /// The number of unrevealed nodes. Each community reveals δn/2, rounded and at least 1.
    pub fn hidden(&self) -> f64 {
        self.n - 2.0 * self.revealed
    }

    /// The parameters with the share that is really revealed.
    pub(crate) fn realised(&self) -> Parameters {
        Parameters { delta: 2.0 * self.revealed / self.n, ..self.parameters }
    }

    /// The expected degree d̄ = n(p + q)/2.
    pub fn mean_degree(&self) -> f64 {
        let (p, q) = self.probabilities();
        self.n * (p + q) / 2.0
    }

    /// The weight in κQ − S, as we reconstruct it: κ = λ̄·d̄·n(1 − δ + ρ)/2.
    pub fn kappa(&self) -> f64 {
        let field = self.parameters.mean_field();
        field.lambda1 * self.mean_degree() * self.n * (1.0 - self.parameters.delta + field.rho)
            / 2.0
    }

    /// nJ/2, where J = −2 ln(√(pq) + √((1−p)(1−q))) is the Rényi divergence of order ½.
    ///
    /// Theorem 1's minimax rate is exp(−(1 + o(1))·nJ/2). Without the o(1) it is no lower bound: it lies above the
    /// genie's [`Self::error`]. The theorem needs independent classes: see [`Parameters::exact_balance_exponent`].
    pub fn minimax_exponent(&self) -> f64 {
        let (p, q) = self.probabilities();
        let gap = (self.parameters.a - self.parameters.b) * self.scale;
        let part = |x: f64, y: f64| (gap / (x.sqrt() + y.sqrt())).powi(2);
        -self.n * (-(part(p, q) + part(1.0 - p, 1.0 - q)) / 2.0).ln_1p()
    }

    /// The logarithm of e^p·n^(−I), which bounds the chance that a linear score errs or ties.
    /// I is taken at the share that is really revealed, so the bound holds at every n.
    pub fn ln_chernoff_bound(&self, weights: Weights) -> f64 {
        let (p, _) = self.probabilities();
        p - self.realised().chernoff(weights).exponent * self.scale * self.n
    }

    /// The exact chance that a linear score labels an unrevealed node wrongly. A tie is half.
    pub fn error(&self, weights: Weights) -> Result<f64, Error> {
        self.ln_error(weights).map(f64::exp)
    }

    /// The logarithm of [`Self::error`], which stays accurate where that would underflow.
    pub fn ln_error(&self, weights: Weights) -> Result<f64, Error> {
        self.compute_ln_error(weights, 0.5)
    }

    /// The probability that a linear score has no error and no tie in a graph, if its nodes erred independently.
    pub fn recovery_probability(&self, weights: Weights) -> Result<f64, Error> {
        let failure = self.compute_ln_error(weights, 1.0)?.exp();
        Ok((self.hidden() * (-failure).ln_1p()).exp())
    }

    fn compute_ln_error(&self, weights: Weights, tie_cost: f64) -> Result<f64, Error> {
        let degree = self.mean_degree();
        require(degree <= Self::MAX_DEGREE, "the expected degree", degree.round(), "at most 1e6")?;
        for weight in [weights.revealed, weights.hidden] {
            require(weight.is_finite(), "a weight", weight, "finite")?;
        }
        let (p, q) = self.probabilities();
        let hidden = self.hidden() / 2.0;
        let group = |same, other, weight| Neighbours { same: (same, p), other: (other, q), weight };
        Ok(ln_error(
            [
                group(self.revealed, self.revealed, weights.revealed),
                group(hidden - 1.0, hidden, weights.hidden),
            ],
            tie_cost,
        ))
    }
}
