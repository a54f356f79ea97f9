//! One [`Estimator`](crate::Estimator) a file, which adds itself to the registry.
//!
//! Usually, pass a [`Method`](crate::Method) to [`classify`](crate::classify), which takes any graph.
//! The functions here give raw scores, for a connected graph in which every class has a revealed node.

// `Method::Qsd` and its like read as variants.
#![allow(non_upper_case_globals)]

mod auto;
mod balanced;
mod bethe_hessian;
mod bp;
mod genie;
mod harmonic;
mod kappa;
mod mixed;
mod poisson;
mod qsd;
mod spectral;
mod spectral_baseline;
mod teleport;
mod two_means;
mod vote;

pub use auto::{Auto, Combiner, Prior, TunedNumber, Tuning};
pub use bp::{Affinities, BeliefPropagation, bp};
pub use genie::genie;
pub use harmonic::harmonic;
pub use kappa::mixed_with_kappa;
pub use mixed::mixed;
pub use poisson::poisson;
pub use qsd::qsd;
pub use spectral::{Matrix, SpectralSplit};
pub use two_means::two_means;
pub use vote::vote;
