//! The block model with any number of classes, of any sizes and with any rates.

use faer::{Mat, Side};

use crate::parameters::{check_delta, require};
use crate::{EdgeWeights, Error, Parameters, RateMatrix, least};

/// Classes that link at the rates of a matrix, with the share δ of each revealed.
///
/// ```
/// use qsd_theory::{Classes, Parameters};
///
/// let classes = Classes::new(Parameters::new(9.0, 1.0, 0.1)?, &[3.0, 1.0])?;
/// assert!(classes.hardest_pair().exponent > 1.0);
/// assert!(classes.mean_field(0).eigenvector[1] > 1.0);
/// # Ok::<(), qsd_theory::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Classes {
    pub(crate) rates: RateMatrix,
    pub(crate) shares: Vec<f64>,
    pub(crate) delta: f64,
    pub(crate) edge_weights: Option<EdgeWeights>,
}

/// The expected walk that one class's revealed nodes absorb.
#[derive(Clone, Debug, PartialEq)]
pub struct ClassMeanField {
    /// The principal eigenvalue.
    pub lambda1: f64,
    /// Its distance from the next.
    pub eigengap: f64,
    /// The right eigenvector's value on each class. It is 1 on the absorbing class's unrevealed nodes, and not
    /// finite if the walk dies out there.
    pub eigenvector: Vec<f64>,
}

/// Two classes, and the exponent at which the genie tells them apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// Their indices, from 0.
    pub classes: [usize; 2],
    /// Their Chernoff–Hellinger divergence.
    pub exponent: f64,
}

impl Classes {
    /// Maximum number of classes.
    pub const MOST: usize = RateMatrix::MAX_CLASSES;
    /// Minimum fraction of the nodes in a class.
    const MIN_SHARE: f64 = 1e-9;

    /// The planted partition with classes of these `sizes`, which may be in any unit.
    pub fn new(parameters: Parameters, sizes: &[f64]) -> Result<Self, Error> {
        let Parameters { a, b, delta } = parameters;
        Self::from_planted(a, b, sizes, delta)
    }

    /// The same for any non-negative `a` and `b`, of which one is positive.
    pub fn from_planted(a: f64, b: f64, sizes: &[f64], delta: f64) -> Result<Self, Error> {
        let count = sizes.len();
        let range = format_args!("from 2 to {}", Self::MOST);
        require((2..=Self::MOST).contains(&count), "the number of classes", count as f64, range)?;
        for (name, rate) in [("a", a), ("b", b)] {
            require((0.0..=1e100).contains(&rate), name, rate, "from 0 to 1e100")?;
        }
        require(a + b > 0.0, "a", a, "positive where b is 0")?;
        Self::from_matrix(
            RateMatrix::from_planted(a, b, count).expect("the rates were checked"),
            sizes,
            delta,
        )
    }

    /// The model with any `rates`, and one of `sizes` for each of their rows.
    pub fn from_matrix(rates: RateMatrix, sizes: &[f64], delta: f64) -> Result<Self, Error> {
        let range = format_args!("the number of rows of the matrix, {}", rates.class_count());
        require(
            sizes.len() == rates.class_count(),
            "the number of shares",
            sizes.len() as f64,
            range,
        )?;
        check_delta(delta)?;
        for &size in sizes {
            require(size > 0.0 && size.is_finite(), "a class's share", size, "positive")?;
        }
        let total: f64 = sizes.iter().sum();
        let shares: Vec<f64> = sizes.iter().map(|size| size / total).collect();
        for &share in &shares {
            let range = "at least 1e-9 of the whole";
            require(share >= Self::MIN_SHARE, "a class's share", share, range)?;
        }
        Ok(Self { rates, shares, delta, edge_weights: None })
    }

    /// Sets the distributions of the edges' weights.
    pub fn with_edge_weights(self, edge_weights: Option<EdgeWeights>) -> Self {
        Self { edge_weights, ..self }
    }

    /// The paper's parameters, if there are two equal classes with a > b > 0. Weights are not considered.
    pub fn as_two_equal(&self) -> Option<Parameters> {
        let (a, b) = self.rates.as_planted().filter(|_| self.shares == [0.5, 0.5])?;
        Parameters::new(a, b, self.delta).ok()
    }

    /// Each class's expected number of neighbours, over ln n in the connected regime.
    pub fn degrees(&self) -> Vec<f64> {
        let sum_row =
            |row: &Vec<f64>| row.iter().zip(&self.shares).map(|(rate, share)| rate * share).sum();
        self.rates.rows().iter().map(sum_row).collect()
    }

    /// Whether no node is isolated in the connected regime, as n grows.
    pub fn is_connected(&self) -> bool {
        self.degrees().iter().all(|&degree| degree > 1.0)
    }

    /// The mean field of the walk that `class` absorbs: the matrix s′_l·Q_kl / Σ_m s_m·Q_km, where s′ is the
    /// shares s without the revealed nodes of `class`, and Q is multiplied by the expected weights.
    pub fn mean_field(&self, class: usize) -> ClassMeanField {
        let mut remaining = self.shares.clone();
        remaining[class] *= 1.0 - self.delta;
        match self
            .rates
            .as_planted()
            .filter(|&(a, b)| a > b && b > 0.0 && self.edge_weights.is_none())
        {
            Some(rates) => self.solve_secular_equation(class, rates, &remaining),
            None => self.decompose_mean_field(class, &remaining),
        }
    }

    /// The planted partition's matrix is diagonal plus rank one. With d for the degrees, its eigenvalues solve
    /// Σ b·s′_k / (d_k(λ − t_k)) = 1 between the poles t_k = (a − b)s′_k/d_k. Unlike a dense decomposition,
    /// this keeps the eigenvector's digits when b is tiny.
    fn solve_secular_equation(
        &self,
        class: usize,
        (a, b): (f64, f64),
        remaining: &[f64],
    ) -> ClassMeanField {
        let degrees = self.degrees();
        let classes = || 0..remaining.len();
        let poles: Vec<f64> =
            remaining.iter().zip(&degrees).map(|(s, d)| (a - b) * s / d).collect();
        let mut sorted = poles.clone();
        sorted.sort_by(|x, y| y.total_cmp(x));
        // A root is represented by its offset from the pole below it.
        let entry =
            |k: usize, pole: f64, offset: f64| 1.0 / (degrees[k] * (pole - poles[k] + offset));
        let find_offset = |pole: f64, max_offset: f64| {
            let sum =
                |offset| classes().map(|k| b * remaining[k] * entry(k, pole, offset)).sum::<f64>();
            least(max_offset, |offset| sum(offset) <= 1.0)
        };
        let first = find_offset(sorted[0], 1.0);
        let pole_gap = sorted[0] - sorted[1];
        let second = if pole_gap > 0.0 { find_offset(sorted[1], pole_gap) } else { 0.0 };
        let absorbing_entry = entry(class, sorted[0], first);
        ClassMeanField {
            lambda1: sorted[0] + first,
            eigengap: first + (pole_gap - second),
            eigenvector: classes().map(|k| entry(k, sorted[0], first) / absorbing_entry).collect(),
        }
    }

    /// Decomposes the symmetric matrix that is similar to the mean field.
    fn decompose_mean_field(&self, class: usize, remaining: &[f64]) -> ClassMeanField {
        let size = remaining.len();
        let rate = |k, l| {
            self.rates.get(k, l)
                * self.edge_weights.map_or(1.0, |weights| weights.between(k, l).mean())
        };
        let degrees: Vec<f64> =
            (0..size).map(|k| (0..size).map(|l| self.shares[l] * rate(k, l)).sum()).collect();
        let scale = |k: usize| (remaining[k] / degrees[k]).sqrt();
        let matrix = Mat::from_fn(size, size, |k, l| scale(k) * rate(k, l) * scale(l));
        let eigen = matrix.self_adjoint_eigen(Side::Lower).expect("the entries are finite");
        let entry = |k: usize| eigen.U()[(k, size - 1)] / (remaining[k] * degrees[k]).sqrt();
        ClassMeanField {
            lambda1: eigen.S()[size - 1],
            eigengap: eigen.S()[size - 1] - eigen.S()[size - 2],
            eigenvector: (0..size).map(|k| entry(k) / entry(class)).collect(),
        }
    }

    /// The pair with the least divergence, which is the genie's exponent. Recovery can be exact when it exceeds 1.
    pub fn hardest_pair(&self) -> Pair {
        let size = self.shares.len();
        let mut candidates: Vec<usize> = (0..size).collect();
        // In a planted partition the divergence grows with each share, so the two smallest classes suffice.
        if self.rates.as_planted().is_some() {
            candidates.sort_by(|&i, &j| self.shares[i].total_cmp(&self.shares[j]));
            candidates.truncate(2);
        }
        let pairs = candidates.iter().flat_map(|&i| candidates.iter().map(move |&j| [i, j]));
        let pairs = pairs
            .filter(|[i, j]| i < j)
            .map(|classes| Pair { classes, exponent: self.divergence(classes) });
        pairs.min_by(|x, y| x.exponent.total_cmp(&y.exponent)).expect("there are two classes")
    }

    /// The supremum over t in [0, 1] of Σ_k s_k(t·Q_ik + (1 − t)·Q_jk − Q_ik^t·Q_jk^(1−t)·∫ f_ik^t·f_jk^(1−t)),
    /// where f_ik is the density of a weight between the classes i and k.
    pub fn divergence(&self, [i, j]: [usize; 2]) -> f64 {
        let compute_term = |k: usize, t: f64| {
            let (x, y) = (self.rates.get(i, k), self.rates.get(j, k));
            if x == 0.0 || y == 0.0 {
                return t * x + (1.0 - t) * y;
            }
            let overlap = match self.edge_weights {
                Some(weights) if k == i => weights.compute_overlap(t),
                Some(weights) if k == j => weights.compute_overlap(1.0 - t),
                _ => 1.0,
            };
            // The smaller rate is factored out, so that nearly equal rates keep their digits.
            let (high, low, power) = if x > y { (x, y, t) } else { (y, x, 1.0 - t) };
            let excess = low * (power * ((high - low) / low).ln_1p()).exp_m1();
            power * (high - low) - excess + (low + excess) * (1.0 - overlap)
        };
        maximise_concave(|t| {
            (0..).zip(&self.shares).map(|(k, share)| share * compute_term(k, t)).sum()
        })
        .max(0.0)
    }
}

/// The maximum of a concave function on [0, 1], by ternary search.
fn maximise_concave(function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0f64, 1.0);
    while high - low > 1e-12 {
        let third = (high - low) / 3.0;
        if function(low + third) < function(high - third) {
            low += third;
        } else {
            high -= third;
        }
    }
    function(low.midpoint(high))
}
