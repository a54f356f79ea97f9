//! What each propagator says of every node and class, on a scale that adds up like log odds.
//!
//! To add a signal, copy `two_hops.rs`, declare the new file here and list it in [`ALL`].

mod beliefs;
pub(super) mod class_sizes;
mod context;
mod enclosure;
pub(super) mod features;
pub(super) mod harmonic;
pub(super) mod neighbours;
mod page_rank;
pub(super) mod poisson;
mod self_training;
mod signal;
mod two_hops;

pub(super) use context::{Context, Readings};
pub(super) use signal::{Cost, Signal};

/// Every signal. The order changes only rounding.
pub(super) const ALL: &[&Signal] = &[
    &beliefs::SIGNAL,
    &class_sizes::SIGNAL,
    &two_hops::SIGNAL,
    &harmonic::SIGNAL,
    &page_rank::SIGNAL,
    &neighbours::SIGNAL,
    &poisson::SIGNAL,
    &features::LINEAR,
    &features::CURVED,
    &features::AROUND,
    &self_training::SIGNAL,
    &self_training::OF_NEIGHBOURS,
];
