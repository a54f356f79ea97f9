//! Simulation over a grid of parameters, set beside the theory.
//!
//! ```
//! use qsd::Method;
//! use qsd_graph::Regime;
//! use qsd_sim::sweep::{Grid, Sweep};
//!
//! let grid = Grid { n: vec![200.0, 400.0], a: vec![5.0], b: vec![1.0], delta: vec![0.1] };
//! let sweep = Sweep::new(&grid, Regime::Connected, vec![Method::Vote], 20, 0)?;
//! let rows = sweep.run()?;
//! assert!(rows[0].error.covers(rows[0].theory.exact.unwrap()));
//! # Ok::<(), qsd_sim::sweep::Error>(())
//! ```

mod bound;
mod checks;
mod error;
mod expression;
mod log;
mod plan;
mod row;
mod run;
mod theory;
mod values;

pub use bound::{Bound, BoundCheck, Verdict};
pub use error::Error;
pub use log::LogError;
pub use plan::{Grid, Plan};
pub use row::{Entry, Row};
pub use run::{Finished, Sweep};
pub use theory::Theory;
pub use values::parse_values;

pub use crate::cell::Cell;
