//! The limit on accuracy at bounded degree for two equal classes, as n → ∞.
//!
//! Near a node the graph is a Poisson tree. The node's log-odds H for its true class are a sum of
//! messages: ±ln(a/b) from a revealed child, and ln((a·e^H + b)/(b·e^H + a)) from any other. That
//! sum is compound Poisson, so the law of H is iterated on a grid by Fourier transform.
//!
//! Iterating from no knowledge of the tree's far end gives belief propagation's accuracy. Iterating
//! from full knowledge bounds every estimator's. Both run until they meet.

use std::sync::Arc;

use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftPlanner};

use crate::parameters::require;
use crate::{Error, least};

const MOST_ROUNDS: usize = 3000;

/// An accuracy on unrevealed nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// What belief propagation with the true parameters reaches.
    pub value: f64,
    /// How much higher the bound on all estimators lay when the iteration stopped.
    pub slack: f64,
}

/// The large-n limit of the model with p = a/n and q = b/n.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoundedLimit {
    /// The best accuracy over all nodes.
    pub all_nodes: Accuracy,
    /// The best accuracy on the giant component, if it holds at least 0.1% of the nodes.
    pub giant: Option<Accuracy>,
    /// The giant component's share of the nodes.
    pub giant_share: f64,
}

impl BoundedLimit {
    /// The greatest a or b.
    pub const MAX_RATE: f64 = 1e4;

    /// Runs density evolution. Either of a and b may be the larger, and one may be 0.
    ///
    /// ```
    /// let limit = qsd_theory::BoundedLimit::new(5.0, 1.0, 0.1)?;
    /// assert!((limit.giant.unwrap().value - 0.814).abs() < 0.002);
    /// # Ok::<(), qsd_theory::Error>(())
    /// ```
    pub fn new(a: f64, b: f64, delta: f64) -> Result<Self, Error> {
        for (name, rate) in [("a", a), ("b", b)] {
            require((0.0..=Self::MAX_RATE).contains(&rate), name, rate, "from 0 to 10000")?;
        }
        require(delta > 0.0 && delta <= 1.0, "delta", delta, "above 0 and at most 1")?;
        let larger = a.max(b);
        // The floor keeps ln(a/b) finite.
        let b = a.min(b).max(larger * 1e-15);
        let a = larger;
        let degree = (a + b) / 2.0;
        let giant_share =
            if degree > 1.0 { least(1.0, |s| s >= -(-degree * s).exp_m1()) } else { 0.0 };
        let all_nodes = accuracy(a, b, delta);
        // A tree that dies out is again a Poisson tree, with both rates thinned by that chance.
        let giant = (giant_share >= 1e-3).then(|| {
            let rest = 1.0 - giant_share;
            let finite = accuracy(a * rest, b * rest, delta);
            Accuracy {
                value: (all_nodes.value - rest * finite.value) / giant_share,
                slack: (all_nodes.slack + rest * finite.slack) / giant_share,
            }
        });
        Ok(Self { all_nodes, giant, giant_share })
    }
}

fn accuracy(a: f64, b: f64, delta: f64) -> Accuracy {
    if a <= b {
        return Accuracy { value: 0.5, slack: 0.0 };
    }
    let grid = Grid::new(a, b);
    let mut messages = [grid.reach, 2 * grid.reach].map(|point| {
        let mut law = vec![0.0; 2 * grid.reach + 1];
        law[point] = 1.0;
        law
    });
    let mut found = Accuracy { value: 0.5, slack: 0.5 };
    for _ in 0..MOST_ROUNDS {
        let [lower, upper] = messages.each_mut().map(|law| grid.evolve(law, delta));
        found = Accuracy { value: lower.clamp(0.5, 1.0), slack: (upper - lower).max(0.0) };
        if found.slack < 1e-7 {
            break;
        }
    }
    found
}

/// Log-odds in steps of ln(a/b)/`reach`. Sums wrap around, in a window that holds all their mass.
struct Grid {
    rates: [f64; 2],
    reach: usize,
    /// For each point of the window: the message that it sends, in steps from the lowest message,
    /// and the chance that a node with these log-odds is labelled rightly.
    points: Vec<(f64, f64)>,
    transforms: [Arc<dyn Fft<f64>>; 2],
}

impl Grid {
    fn new(a: f64, b: f64) -> Self {
        let strongest = ((a - b) / b).ln_1p();
        let spread = 8.0 * ((a + b) / 2.0).sqrt() + 10.0;
        let width = 2.0 * spread + (a - b) / 2.0;
        let size = ((32.0 * width) as usize).next_power_of_two().max(1 << 14);
        let reach = (size as f64 / width) as usize;
        let step = strongest / reach as f64;
        let negatives = (spread * reach as f64) as usize;
        let point = |index: usize| {
            let wrapped = if index + negatives >= size { size as f64 } else { 0.0 };
            let lean = ((index as f64 - wrapped) * step / 2.0).tanh();
            let same = 1.0 + lean;
            let other = 1.0 - lean;
            let message = ((a * same + b * other) / (b * same + a * other)).ln() / step;
            // The posterior's own confidence is smoother on a grid than the sign of H.
            ((reach as f64 + message).clamp(0.0, 2.0 * reach as f64), (1.0 + lean.abs()) / 2.0)
        };
        let mut planner = FftPlanner::new();
        let transforms = [planner.plan_fft_forward(size), planner.plan_fft_inverse(size)];
        Self {
            rates: [a / 2.0, b / 2.0],
            reach,
            points: (0..size).map(point).collect(),
            transforms,
        }
    }

    /// Replaces the law of an unrevealed child's message by its parent's. Returns the accuracy.
    fn evolve(&self, messages: &mut [f64], delta: f64) -> f64 {
        let size = self.points.len();
        let last = 2 * self.reach;
        let mut sum = vec![Complex64::ZERO; size];
        for (point, mass) in messages.iter().enumerate() {
            let mass = (1.0 - delta) * mass + if point == last { delta } else { 0.0 };
            sum[(size + point - self.reach) % size] += self.rates[0] * mass;
            sum[(size + self.reach - point) % size] += self.rates[1] * mass;
        }
        self.transforms[0].process(&mut sum);
        let total = sum[0];
        for value in &mut sum {
            *value = (*value - total).exp() / size as f64;
        }
        self.transforms[1].process(&mut sum);

        messages.fill(0.0);
        let mut accuracy = 0.0;
        for (mass, &(message, right)) in sum.iter().map(|value| value.re).zip(&self.points) {
            let below = (message as usize).min(last - 1);
            let share = message - below as f64;
            messages[below] += mass * (1.0 - share);
            messages[below + 1] += mass * share;
            accuracy += mass * right;
        }
        accuracy
    }
}
