//! The exact error of a linear score, by convolving four binomials.
//!
//! The binomials are first tilted by e^(−θ·score), which moves their mass to where the score is 0.
//! So a tiny error is a sum of terms of ordinary size, times a factor known as a logarithm.

use crate::least;

/// Probabilities below this share of the largest are left out.
const NEGLIGIBLE: f64 = 1e-22;

/// The revealed or the unrevealed nodes that one node may link to, as (count, probability).
pub(crate) struct Neighbours {
    pub same: (f64, f64),
    pub other: (f64, f64),
    pub weight: f64,
}

/// A binomial whose odds are multiplied by e^shift.
pub(crate) struct Tilted {
    count: f64,
    odds: f64,
    /// ln E[e^(shift·X)] before the tilt.
    pub ln_factor: f64,
}

impl Tilted {
    pub fn new((count, p): (f64, f64), shift: f64) -> Self {
        let ln_factor = count * (p * shift.exp_m1()).ln_1p();
        Self { count, odds: p / (1.0 - p) * shift.exp(), ln_factor }
    }

    pub fn mean(&self) -> f64 {
        self.count / (1.0 + 1.0 / self.odds)
    }

    /// The least value that matters, and the probabilities from there on.
    pub fn masses(&self) -> (f64, Vec<f64>) {
        let mode = self.mean().round();
        let walk = |ratio: &dyn Fn(f64) -> f64| -> Vec<f64> {
            let masses = (0..).scan(1.0, |mass, step| {
                *mass *= ratio(f64::from(step));
                Some(*mass)
            });
            masses.take_while(|&mass| mass > NEGLIGIBLE).collect()
        };
        let up = |k: f64| (self.count - k) / (k + 1.0) * self.odds;
        let below = walk(&|step| 1.0 / up(mode - step - 1.0));
        let above = walk(&|step| up(mode + step));
        let all: Vec<f64> = below.iter().rev().chain(&[1.0]).chain(&above).copied().collect();
        let total: f64 = all.iter().sum();
        (mode - below.len() as f64, all.iter().map(|mass| mass / total).collect())
    }
}

impl Neighbours {
    fn tilted(&self, theta: f64) -> [Tilted; 2] {
        [Tilted::new(self.same, -theta * self.weight), Tilted::new(self.other, theta * self.weight)]
    }

    /// This group's share of the score under the tilt, as (value, probability) pairs.
    fn scores(&self, theta: f64) -> Vec<(f64, f64)> {
        let [(same_from, same), (other_from, other)] = self.tilted(theta).map(|t| t.masses());
        let mut masses = vec![0.0; same.len() + other.len() - 1];
        for (offset, x) in same.iter().enumerate() {
            for (sum, y) in masses[offset..].iter_mut().zip(other.iter().rev()) {
                *sum += x * y;
            }
        }
        let lowest = same_from - other_from - (other.len() - 1) as f64;
        let values = (0..).map(|step| self.weight * (lowest + f64::from(step)));
        values.zip(masses).filter(|&(_, mass)| mass > NEGLIGIBLE).collect()
    }
}

/// ln(P(score < 0) + `tie_cost`·P(score = 0)).
pub(crate) fn ln_error(groups: [Neighbours; 2], tie_cost: f64) -> f64 {
    let mean = |theta: f64| -> f64 {
        let part = |group: &Neighbours| {
            let [same, other] = group.tilted(theta);
            group.weight * (same.mean() - other.mean())
        };
        groups.iter().map(part).sum()
    };
    let steepest = groups[0].weight.abs().max(groups[1].weight.abs());
    let theta = if mean(0.0) > 0.0 { least(700.0 / steepest, |t| mean(t) <= 0.0) } else { 0.0 };
    let [revealed, hidden] = groups.each_ref().map(|group| group.scores(theta));
    let mut sum = 0.0;
    for &(x, x_mass) in &revealed {
        for &(y, y_mass) in &hidden {
            // Weights such as 0.3 and 0.1 tie only up to rounding.
            let score = x + y;
            let noise = 1e-14 * x.abs();
            if score <= noise {
                let share = if score < -noise { (theta * score).exp() } else { tie_cost };
                sum += share * x_mass * y_mass;
            }
        }
    }
    let tilts = groups.iter().flat_map(|group| group.tilted(theta));
    (sum.ln() + tilts.map(|tilted| tilted.ln_factor).sum::<f64>()).min(0.0)
}
