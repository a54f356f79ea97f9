//! Seeded trials, and honest intervals for what they measure.

mod assignment;
mod by_class;
mod cell;
mod distinct;
mod edge_weights;
mod error_rate;
mod evaluation;
mod generator;
mod genie;
mod linear_score;
pub mod rare;
mod sampling;
mod split;
mod summary;
pub mod sweep;
mod trial;

pub use assignment::Assignment;
pub use by_class::ClassFigures;
pub use distinct::distinct;
pub use error_rate::{ErrorRate, share_interval};
pub use evaluation::{Evaluation, Extras, Performance};
pub use generator::Generator;
pub use sampling::{Draw, Picking, Reveal};
pub use summary::{Summary, quantile};
pub use trial::{Errors, Instance, repeat, sample_block_model};
