//! A random graph with revealed labels, from one seed.

use qsd_graph::{Error, LabelledGraph, Labels, Planted, Regime, stream};
use qsd_theory::{EdgeWeights, RateMatrix};

use crate::assignment::Assignment;
use crate::cell::Cell;
use crate::sampling::Reveal;

/// Everything that describes a random graph and its revealed labels. Write it with `..Generator::default()`,
/// which is the paper's experiment.
#[derive(Clone, Debug, PartialEq)]
pub struct Generator {
    /// The size, and the rates of edges.
    pub planted: Planted,
    /// The classes' relative sizes.
    pub shares: Vec<f64>,
    /// The exponent of the degrees' power law, if they have one.
    pub power_law: Option<f64>,
    /// Whether to keep only the giant component.
    pub giant: bool,
    /// The fraction of each class to reveal.
    pub delta: f64,
    /// How nodes get their classes.
    pub assignment: Assignment,
    /// The rates between the classes, which replace those of `planted`.
    pub matrix: Option<RateMatrix>,
    /// The distributions of the edges' weights, if they have any.
    pub edge_weights: Option<EdgeWeights>,
}

impl Default for Generator {
    fn default() -> Self {
        Self {
            planted: Planted { nodes: 2000, a: 5.0, b: 1.0, regime: Regime::Connected },
            shares: vec![1.0, 1.0],
            power_law: None,
            giant: false,
            delta: 0.1,
            assignment: Assignment::Exact,
            matrix: None,
            edge_weights: None,
        }
    }
}

impl Generator {
    /// Draws the graph with its true labels, and the revealed ones.
    pub fn sample(&self, seed: u64) -> Result<(LabelledGraph, Labels), Error> {
        Reveal::fraction(self.delta)?;
        let mut cell = Cell {
            shares: self.shares.as_slice().into(),
            power_law: self.power_law,
            assignment: self.assignment,
            edge_weights: self.edge_weights,
            ..Cell::new(self.planted, self.delta)
        };
        if let Some(matrix) = &self.matrix {
            cell = cell.with_matrix(matrix)?;
        }
        let mut rng = stream(seed, 0);
        let model = cell.block_model(&mut rng)?;
        let full_graph = cell.sample_graph(&model, &mut rng)?;
        let sample = if self.giant { full_graph.giant_component() } else { full_graph };
        let known = cell.reveal(&sample.truth, &mut rng)?;
        Ok((sample, known))
    }
}
