//! Constants, exponents and exact errors of the partially labelled block model (PL-SBM).
//!
//! Two communities of n/2 nodes link with probability p inside and q across, and a share δ of each
//! is revealed. The formulas are derived from the prose of Fraiman and Nisenzon, so the notation
//! may differ from theirs. Each is arranged so that no difference of nearly equal numbers is taken.
//!
//! ```
//! use qsd_theory::{Parameters, Score};
//!
//! let model = Parameters::new(5.0, 1.0, 0.1)?;
//! assert!((model.mean_field().rho - 1.231071).abs() < 1e-6);
//! assert!((model.exponent(Score::Qsd) - 0.427937).abs() < 1e-6);
//! let error = model.connected(2000)?.error(model.weights(Score::Qsd))?;
//! assert!((error - 0.00477).abs() < 1e-5);
//! # Ok::<(), qsd_theory::Error>(())
//! ```

mod belief_limit;
mod cavity;
mod classes;
mod density_evolution;
mod edge_weights;
mod exact_error;
mod exponent;
mod finite;
mod mean_field;
mod mixed_constant;
mod parameters;
mod population;
mod rate_matrix;
mod report;
mod thresholds;

pub use cavity::TeleportPrediction;
pub use classes::{ClassMeanField, Classes, Pair};
pub use density_evolution::{Accuracy, BoundedLimit};
pub use edge_weights::{EdgeWeights, WeightDistribution};
pub use exponent::{Chernoff, Score, Weights};
pub use finite::Finite;
pub use mean_field::MeanField;
pub use parameters::{Error, Parameters};
pub use rate_matrix::RateMatrix;
pub use report::Report;

/// The least positive number at which `reached` holds, for a condition that holds from there on.
/// Positive doubles are ordered as their bits are, so 64 steps find it at any magnitude.
fn least(most: f64, reached: impl Fn(f64) -> bool) -> f64 {
    let mut low = 0u64;
    let mut high = most.to_bits();
    while high - low > 1 {
        let middle = low.midpoint(high);
        *(if reached(f64::from_bits(middle)) { &mut high } else { &mut low }) = middle;
    }
    f64::from_bits(high)
}
