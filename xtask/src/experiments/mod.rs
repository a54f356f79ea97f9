//! Simulations that several tables, figures and claims share.

pub mod concentration;
pub mod draw;
pub mod error_rates;
pub mod exponents;
pub mod far;
pub mod localisation;
mod norm;
pub mod optimality;
mod perturbation;
pub mod recovery;
pub mod sizes;
pub mod sweeps;
mod weights;
