//! The two absorbed walks of one graph, as a mutation leaves them.

use std::borrow::Cow;

use qsd::QuasiStationary;
use qsd_graph::{Graph, Labels};

use super::{Maths, Mutation};
use crate::vectors::{unit_length, unit_sum};

/// λ_c, μ_c and π_c for both classes.
#[derive(Clone)]
pub struct Walks {
    pub eigenvalue: [f64; 2],
    pub left: [Vec<f64>; 2],
    pub right: [Vec<f64>; 2],
}

impl Walks {
    /// What the library solved.
    pub fn of(solved: &QuasiStationary) -> Self {
        Self {
            eigenvalue: [0, 1].map(|class| solved.eigenvalue(class)),
            left: [0, 1].map(|class| solved.left_eigenvector(class)),
            right: [0, 1].map(|class| solved.right_eigenvector(class)),
        }
    }

    pub fn under(&self, maths: Maths, graph: &Graph, known: &Labels) -> Cow<'_, Self> {
        match maths.mutation {
            Some(Mutation::SidesSwapped) => Cow::Owned(Self {
                eigenvalue: self.eigenvalue,
                left: self.right.clone().map(unit_sum),
                right: self.left.clone().map(unit_length),
            }),
            Some(Mutation::SubgraphDegrees) => Cow::Owned(Self::without_absorption(graph, known)),
            _ => Cow::Borrowed(self),
        }
    }

    /// With the subgraph's own degrees no mass is lost. So λ = 1, π is constant, and μ follows those degrees.
    fn without_absorption(graph: &Graph, known: &Labels) -> Self {
        let on_subgraph = |class: usize, value: &dyn Fn(usize) -> f64| -> Vec<f64> {
            (0..graph.node_count())
                .map(|u| if known.get(u) == Some(class) { 0.0 } else { value(u) })
                .collect()
        };
        let mut degrees = [graph.degrees(), graph.degrees()];
        for (node, class) in known.iter() {
            for (neighbour, weight) in graph.arcs(node) {
                degrees[class][neighbour] -= weight;
            }
        }
        Self {
            eigenvalue: [1.0; 2],
            left: [0, 1].map(|class| unit_sum(on_subgraph(class, &|u| degrees[class][u]))),
            right: [0, 1].map(|class| unit_length(on_subgraph(class, &|_| 1.0))),
        }
    }

    /// Q = μ₋ − μ₊, which is positive for the first class.
    pub fn q(&self, maths: Maths, node: usize) -> f64 {
        let sign = if maths.has(Mutation::SignReversed) { -1.0 } else { 1.0 };
        sign * (self.left[1][node] - self.left[0][node])
    }

    /// π₋ − π₊.
    pub fn right_difference(&self, node: usize) -> f64 {
        self.right[1][node] - self.right[0][node]
    }
}
