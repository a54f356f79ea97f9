//! What to do with a result: which nodes to label next, and why a node has its label.

mod explain;
mod rank;
mod suggest;

pub use explain::{Explanation, Influence, explain};
pub use rank::rank;
pub use suggest::{Reason, Suggestion, suggest};

use qsd_graph::Graph;
use qsd_solver::Adjacency;

use crate::diffusion::Diffusion;
use crate::random_walk::RandomWalk;
use crate::{DenseMatrix, Error, Settings};

/// The walk on all components at once.
fn whole_walk(graph: &Graph) -> RandomWalk<'_> {
    RandomWalk::new(Adjacency::new(graph, None)).with_isolated_nodes_as_leaves()
}

/// Solves a system as far as an ordering of its large entries needs.
fn solved_roughly(mut system: Diffusion, settings: &Settings) -> Result<DenseMatrix, Error> {
    const RESIDUAL: f64 = 1e-5;
    system.refine(RESIDUAL, &Settings { tolerance: RESIDUAL, ..settings.clone() })?;
    Ok(system.values.map(|value| value.max(0.0)))
}
