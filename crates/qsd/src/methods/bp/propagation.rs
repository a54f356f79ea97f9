//! Sweeps of the messages, in turn with steps of EM on the affinities.

use std::ops::Range;

use qsd_graph::Labels;

use super::affinity::Affinities;
use super::messages::Messages;
use crate::random_walk::RandomWalk;
use crate::{DenseMatrix, Error, Settings};

/// An easy graph settles within this many sweeps, and damping would only slow it down.
const UNDAMPED_SWEEPS: usize = 12;
/// Learning can creep on for ever where the model fits badly, so it stops here.
const LEARNING_SWEEPS: usize = 100;
/// The share of its old value that a message keeps. It ends the oscillation of bipartite graphs.
const DAMPING_WHILE_LEARNING: f32 = 0.25;
const DAMPING_AFTERWARDS: f32 = 0.5;
/// A change is measured against at least this distance from the prior, or beliefs that have
/// learned nothing would never count as settled.
const LEAST_INFORMATION: f64 = 0.1;

/// A run of belief propagation, which can be carried on with more labels.
pub(crate) struct Propagation<'a> {
    messages: Messages<'a>,
    pub affinities: Affinities,
}

impl<'a> Propagation<'a> {
    pub fn start(walk: &'a RandomWalk, known: &Labels, shares: &[f64]) -> Self {
        let affinities = Affinities::guess(walk, known);
        Self { messages: Messages::new(&walk.adjacency, shares), affinities }
    }

    /// Clamps `known`, and makes these `sweeps` until the residual meets `goal`. Returns the residual: how far the
    /// last sweep moved the beliefs, as a share of their distance from the prior.
    pub fn settle(
        &mut self,
        known: &Labels,
        goal: f64,
        sweeps: Range<usize>,
        settings: &Settings,
    ) -> Result<f64, Error> {
        let mut volumes = self.messages.clamp(known);
        let mut residual = f64::INFINITY;
        for sweep in sweeps.clone() {
            settings.interrupt.check()?;
            self.affinities.balance(&volumes);
            let damping = match sweep {
                0..UNDAMPED_SWEEPS => 0.0,
                UNDAMPED_SWEEPS..LEARNING_SWEEPS => DAMPING_WHILE_LEARNING,
                _ => DAMPING_AFTERWARDS,
            };
            let tally = self.messages.sweep(known, &self.affinities.matrix, damping);
            residual = tally.change / tally.information.max(LEAST_INFORMATION);
            if residual <= goal || sweep + 1 == sweeps.end {
                break;
            }
            if sweep < LEARNING_SWEEPS {
                self.affinities.learn(&tally.pairs, &tally.volumes);
            }
            volumes = tally.volumes;
        }
        Ok(residual)
    }

    pub fn beliefs_at(&self, nodes: &[usize]) -> DenseMatrix {
        self.messages.beliefs_at(nodes.len(), |index| nodes[index])
    }

    pub fn into_beliefs(self) -> DenseMatrix {
        self.messages.into_beliefs()
    }
}
