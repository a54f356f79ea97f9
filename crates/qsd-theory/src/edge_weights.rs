//! Distributions of edge weights, and the exponents of linear scores under them.

use std::fmt;
use std::str::FromStr;

use crate::{Parameters, Weights, least};

const SYNTAX: &str = "Write exponential[:MEAN], gamma:SHAPE,SCALE, lognormal[:MU,SIGMA] or uniform[:LOW,HIGH]. \
                      For other values across classes, add them after a slash, as in exponential:2/1";

/// A family of distributions on the positive numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
enum Family {
    Exponential,
    Gamma,
    Lognormal,
    Uniform,
}

/// The distribution of one edge's weight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum WeightDistribution {
    /// With the shape 1, this is the exponential distribution of mean `scale`.
    Gamma {
        shape: f64,
        scale: f64,
    },
    /// The weight's logarithm is normal, with mean `mu` and standard deviation `sigma`.
    Lognormal {
        mu: f64,
        sigma: f64,
    },
    Uniform {
        low: f64,
        high: f64,
    },
}

use WeightDistribution::{Gamma, Lognormal, Uniform};

impl WeightDistribution {
    fn parse(family: Family, text: &str) -> Result<Self, String> {
        let parse_number = |entry: &str| {
            entry.trim().parse::<f64>().map_err(|_| format!("{entry:?} is not a number. {SYNTAX}"))
        };
        let entries = text.split(',').filter(|_| !text.trim().is_empty());
        let values: Vec<f64> = entries.map(parse_number).collect::<Result<_, _>>()?;
        let distribution = match (family, &values[..]) {
            (Family::Exponential, []) => Gamma { shape: 1.0, scale: 1.0 },
            (Family::Exponential, &[scale]) => Gamma { shape: 1.0, scale },
            (Family::Gamma, &[shape, scale]) => Gamma { shape, scale },
            (Family::Lognormal, []) => Lognormal { mu: 0.0, sigma: 1.0 },
            (Family::Lognormal, &[mu, sigma]) => Lognormal { mu, sigma },
            (Family::Uniform, []) => Uniform { low: 0.0, high: 1.0 },
            (Family::Uniform, &[low, high]) => Uniform { low, high },
            _ => {
                return Err(format!(
                    "{text:?} is the wrong number of values for {family}. {SYNTAX}"
                ));
            }
        };
        let (is_valid, expected) = match distribution {
            Gamma { shape, scale } => (
                (0.1..=1e6).contains(&shape) && (1e-12..=1e12).contains(&scale),
                "a mean or scale from 1e-12 to 1e12, and a shape from 0.1 to 1e6",
            ),
            Lognormal { mu, sigma } => (
                mu.abs() <= 30.0 && (1e-6..=10.0).contains(&sigma),
                "MU from -30 to 30, and SIGMA from 1e-6 to 10",
            ),
            Uniform { low, high } => (
                0.0 <= low && low < high && (1e-12..=1e12).contains(&high),
                "0 <= LOW < HIGH, and HIGH from 1e-12 to 1e12",
            ),
        };
        is_valid
            .then_some(distribution)
            .ok_or_else(|| format!("{family}:{text} is out of range: expected {expected}"))
    }

    /// The expected weight.
    pub fn mean(self) -> f64 {
        match self {
            Gamma { shape, scale } => shape * scale,
            Lognormal { mu, sigma } => (mu + sigma * sigma / 2.0).exp(),
            Uniform { low, high } => low.midpoint(high),
        }
    }

    /// The logarithm of the density at `weight`.
    pub fn ln_density(self, weight: f64) -> f64 {
        match self {
            Gamma { shape, scale } => {
                (shape - 1.0) * weight.ln() - weight / scale - ln_gamma_normaliser(shape, scale)
            }
            Lognormal { mu, sigma } => {
                let z = (weight.ln() - mu) / sigma;
                -z * z / 2.0 - (weight * sigma * std::f64::consts::TAU.sqrt()).ln()
            }
            Uniform { low, high } if (low..=high).contains(&weight) => -(high - low).ln(),
            Uniform { .. } => f64::NEG_INFINITY,
        }
    }

    /// The moment generating function M(t) = E e^(tW), and its derivative. Both are infinite where it diverges.
    /// The lognormal family has no closed form, and diverges at every t > 0.
    fn compute_mgf(self, t: f64) -> Option<(f64, f64)> {
        Some(match self {
            Gamma { scale, .. } if scale * t >= 1.0 => (f64::INFINITY, f64::INFINITY),
            Gamma { shape, scale } => {
                let value = (-shape * (-scale * t).ln_1p()).exp();
                (value, value * shape * scale / (1.0 - scale * t))
            }
            Lognormal { .. } => return None,
            Uniform { low, high } => {
                let width = high - low;
                let x = (t * width).abs().max(f64::MIN_POSITIVE);
                // The tilted mean lies this fraction of the width from the end that the tilt favours.
                let offset = if x < 1e-4 { 0.5 - x / 12.0 } else { 1.0 / x - 1.0 / x.exp_m1() };
                let (end, direction) = if t > 0.0 { (high, -1.0) } else { (low, 1.0) };
                let value = (t * end).exp() * -(-x).exp_m1() / x;
                (value, value * (end + direction * offset * width))
            }
        })
    }
}

/// ln(Γ(shape)·scale^shape).
fn ln_gamma_normaliser(shape: f64, scale: f64) -> f64 {
    libm::lgamma(shape) + shape * scale.ln()
}

/// The distributions f of a weight inside a class and g across classes, which are of one family.
///
/// ```
/// use qsd_theory::{EdgeWeights, Parameters, Weights};
///
/// let model = Parameters::new(5.0, 1.0, 0.1)?;
/// let weights: EdgeWeights = "exponential".parse()?;
/// let unweighted = model.chernoff(Weights::GENIE).exponent;
/// assert!((weights.compute_exponent(&model, Weights::GENIE) - unweighted / 2.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EdgeWeights {
    inside: WeightDistribution,
    across: WeightDistribution,
}

impl EdgeWeights {
    /// The distribution of an edge between the classes `first` and `second`.
    pub fn between(&self, first: usize, second: usize) -> WeightDistribution {
        if first == second { self.inside } else { self.across }
    }

    /// The Chernoff coefficient ∫ f^t g^(1−t), for t from 0 to 1.
    pub(crate) fn compute_overlap(&self, t: f64) -> f64 {
        let mix = |inside: f64, across: f64| t * inside + (1.0 - t) * across;
        match (self.inside, self.across) {
            (Gamma { shape: k_f, scale: s_f }, Gamma { shape: k_g, scale: s_g }) => {
                let mixed = ln_gamma_normaliser(mix(k_f, k_g), 1.0 / mix(1.0 / s_f, 1.0 / s_g));
                (mixed - mix(ln_gamma_normaliser(k_f, s_f), ln_gamma_normaliser(k_g, s_g))).exp()
            }
            (Lognormal { mu: mu_f, sigma: s_f }, Lognormal { mu: mu_g, sigma: s_g }) => {
                let variance = mix(s_g * s_g, s_f * s_f);
                let distance = t * (1.0 - t) * (mu_f - mu_g).powi(2) / (2.0 * variance);
                (mix(s_g.ln(), s_f.ln()) - distance).exp() / variance.sqrt()
            }
            (Uniform { low: low_f, high: high_f }, Uniform { low: low_g, high: high_g }) => {
                let common = (high_f.min(high_g) - low_f.max(low_g)).max(0.0);
                common / mix((high_f - low_f).ln(), (high_g - low_g).ln()).exp()
            }
            _ => unreachable!("the parser gives both distributions one family"),
        }
    }

    /// The Chernoff exponent of a linear score in which each neighbour also counts by its edge's weight: the
    /// supremum over θ ≥ 0 of ½ Σ share·(a + b − a·M_f(−θw) − b·M_g(θw)), as in [`Parameters::chernoff`].
    /// [`Weights::GENIE`] gives the weighted majority.
    ///
    /// It is 0 for lognormal weights, where a single heavy edge is likelier than any power of 1/n.
    pub fn compute_exponent(&self, model: &Parameters, score: Weights) -> f64 {
        let Parameters { a, b, delta } = *model;
        // The exponent and its slope at θ.
        let evaluate = |theta: f64| -> Option<(f64, f64)> {
            let mut sums = (0.0, 0.0);
            let parts = [(delta, score.revealed), (1.0 - delta, score.hidden)];
            for (share, weight) in parts.into_iter().filter(|&(_, weight)| weight != 0.0) {
                let (inside, inside_slope) = self.inside.compute_mgf(-theta * weight)?;
                let (across, across_slope) = self.across.compute_mgf(theta * weight)?;
                sums.0 += share * (a + b - a * inside - b * across) / 2.0;
                sums.1 += share * weight * (a * inside_slope - b * across_slope) / 2.0;
            }
            Some(sums)
        };
        let theta = least(1e100, |theta| !evaluate(theta).is_some_and(|(_, slope)| slope > 0.0));
        evaluate(theta).map_or(0.0, |(exponent, _)| exponent.max(0.0))
    }

    /// The model whose rates are the expected weights a·E f and b·E g, which has the same mean field.
    pub fn compute_mean_model(&self, model: &Parameters) -> Result<Parameters, crate::Error> {
        Parameters::new(model.a * self.inside.mean(), model.b * self.across.mean(), model.delta)
    }
}

impl FromStr for EdgeWeights {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, values) = text.split_once(':').unwrap_or((text, ""));
        let family =
            name.trim().parse().map_err(|_| format!("{name:?} is not a distribution. {SYNTAX}"))?;
        let (inside, across) = values.split_once('/').unwrap_or((values, values));
        Ok(Self {
            inside: WeightDistribution::parse(family, inside)?,
            across: WeightDistribution::parse(family, across)?,
        })
    }
}

impl fmt::Display for EdgeWeights {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let is_exponential =
            [self.inside, self.across].iter().all(|side| matches!(side, Gamma { shape: 1.0, .. }));
        let describe = |distribution| match distribution {
            Gamma { scale, .. } if is_exponential => (Family::Exponential, scale.to_string()),
            Gamma { shape, scale } => (Family::Gamma, format!("{shape},{scale}")),
            Lognormal { mu, sigma } => (Family::Lognormal, format!("{mu},{sigma}")),
            Uniform { low, high } => (Family::Uniform, format!("{low},{high}")),
        };
        let [(family, inside), (_, across)] = [self.inside, self.across].map(describe);
        write!(formatter, "{family}:{inside}")?;
        if inside == across { Ok(()) } else { write!(formatter, "/{across}") }
    }
}
