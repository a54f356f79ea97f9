//! One combination of parameters, and the graphs that it gives.

use std::fmt;
use std::sync::Arc;

use qsd::Method;
use qsd_graph::{BlockModel, LabelledGraph, Labels, Planted, Regime, Stream};
use qsd_theory::{Classes, EdgeWeights, Finite, Parameters, RateMatrix};
use rand::RngExt;

use crate::assignment::{Assignment, sample_class_sizes};
use crate::edge_weights::sample_edge_weights;
use crate::genie::Genie;
use crate::sampling::Reveal;
use crate::trial::Instance;

type GraphResult<T> = Result<T, qsd_graph::Error>;

/// One combination of parameters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// The size, and the rates of edges. Both rates are 0 if there is a `matrix`.
    pub model: Planted,
    /// The revealed share.
    pub delta: f64,
    /// The classes' relative sizes.
    pub shares: Arc<[f64]>,
    /// The chance that a revealed label is that of another class.
    pub noise: f64,
    /// The exponent of the degrees' power law, if they have one.
    pub power_law: Option<f64>,
    /// How nodes get their classes.
    pub assignment: Assignment,
    /// The rates between the classes, if they are not one rate inside and one across.
    pub matrix: Option<Arc<RateMatrix>>,
    /// The distributions of the edges' weights, if they have any.
    pub edge_weights: Option<EdgeWeights>,
}

impl Cell {
    /// A cell of the paper's model.
    pub fn new(model: Planted, delta: f64) -> Self {
        Self {
            model,
            delta,
            shares: [1.0, 1.0].into(),
            noise: 0.0,
            power_law: None,
            assignment: Assignment::Exact,
            matrix: None,
            edge_weights: None,
        }
    }

    /// Replaces a and b by `matrix`, which must have a row for each share. A planted partition becomes its a and b,
    /// so that it gives the same graphs and theory.
    pub(crate) fn with_matrix(mut self, matrix: &RateMatrix) -> GraphResult<Self> {
        let (size, share_count) = (matrix.class_count(), self.shares.len());
        let range = format_args!("the number of rows of the matrix, {size}");
        qsd_graph::Error::unless(
            share_count == size,
            "the number of shares",
            share_count as f64,
            range,
        )?;
        let node_count = self.model.nodes as f64;
        let max_rate = 1.0 / self.model.regime.scale(node_count);
        let range =
            format_args!("at most {max_rate:.4} at n = {node_count}, to give a probability");
        qsd_graph::Error::unless(
            matrix.max_rate() <= max_rate,
            "a rate of the matrix",
            matrix.max_rate(),
            range,
        )?;
        let planted = matrix.as_planted();
        (self.model.a, self.model.b) = planted.unwrap_or_default();
        self.matrix = planted.is_none().then(|| matrix.clone().into());
        Ok(self)
    }

    /// n, a, b and δ.
    pub fn values(&self) -> [f64; 4] {
        [self.model.nodes as f64, self.model.a, self.model.b, self.delta]
    }

    /// The shares as in `3 to 1`, which no spreadsheet takes for a time or a number.
    pub fn shares_text(&self) -> String {
        self.shares.iter().map(f64::to_string).collect::<Vec<_>>().join(" to ")
    }

    /// Whether the classes are as in the paper.
    pub fn has_two_equal_classes(&self) -> bool {
        matches!(*self.shares, [first, second] if first == second)
    }

    /// The theory of the paper's model at this n, a, b and δ, which needs a > b > 0.
    pub fn theory(&self) -> Result<(Parameters, Finite), qsd_theory::Error> {
        let Planted { nodes, a, b, regime } = self.model;
        let parameters = Parameters::new(a, b, self.delta)?;
        let finite = match regime {
            Regime::Connected => parameters.connected(nodes as u64)?,
            Regime::Bounded => parameters.bounded(nodes as u64)?,
        };
        Ok((parameters, finite))
    }

    /// The theory of this cell's classes, rates and weights.
    pub fn classes(&self) -> Result<Classes, qsd_theory::Error> {
        let classes = match &self.matrix {
            Some(matrix) => {
                Classes::from_matrix(RateMatrix::clone(matrix), &self.shares, self.delta)
            }
            None => Classes::from_planted(self.model.a, self.model.b, &self.shares, self.delta),
        };
        Ok(classes?.with_edge_weights(self.edge_weights))
    }

    /// The distribution of the edges, once the class sizes and any propensities are drawn.
    pub fn block_model(&self, rng: &mut Stream) -> GraphResult<BlockModel> {
        let Planted { nodes, a, b, regime } = self.model;
        let mut sizes = self.model.class_sizes(&self.shares)?;
        if self.assignment == Assignment::Independent {
            sizes = sample_class_sizes(nodes, &self.shares, rng);
        }
        let model = BlockModel::new(&sizes, |first, second| {
            let planted_rate = if first == second { a } else { b };
            let rate =
                self.matrix.as_ref().map_or(planted_rate, |matrix| matrix.get(first, second));
            (rate * regime.scale(nodes as f64)).min(1.0)
        })?;
        match self.power_law {
            Some(exponent) => model.with_power_law(exponent, rng),
            None => Ok(model),
        }
    }

    /// Draws a graph from `model`, and then any weights.
    pub(crate) fn sample_graph(
        &self,
        model: &BlockModel,
        rng: &mut Stream,
    ) -> GraphResult<LabelledGraph> {
        let mut sample = model.sample(rng);
        if let Some(weights) = &self.edge_weights {
            sample.graph = sample_edge_weights(&sample, weights, rng)?;
        }
        Ok(sample)
    }

    /// The likelihood test for graphs from `model`.
    pub(crate) fn create_genie<'a>(&self, model: &'a BlockModel) -> Genie<'a> {
        let shares = (self.assignment == Assignment::Independent).then_some(&*self.shares);
        Genie::new(model, shares, self.edge_weights)
    }

    /// Draws a graph, and gives the genie its likelihood test if it is among the methods. At bounded
    /// degree only the giant component is kept, as in the paper.
    pub(crate) fn instance(&self, methods: &[Method], rng: &mut Stream) -> GraphResult<Instance> {
        let model = self.block_model(rng)?;
        let mut sample = self.sample_graph(&model, rng)?;
        let test = || self.create_genie(&model).classify_nodes(&sample.graph);
        let mut genie = methods.contains(&Method::Genie).then(test);
        if self.model.regime == Regime::Bounded {
            let (giant, nodes) = sample.giant_component_with_nodes();
            sample = giant;
            genie = genie.map(|guesses| guesses.of(&nodes));
        }
        let instance = Instance::from(sample);
        Ok(match genie {
            Some(guesses) => instance.with_genie(guesses),
            None => instance,
        })
    }

    /// Draws the revealed labels. Noise moves each to another class, any of which is as likely.
    pub fn reveal(&self, truth: &Labels, rng: &mut Stream) -> GraphResult<Labels> {
        let reveal = Reveal::fraction(self.delta)?;
        let mut known = match self.assignment {
            Assignment::Exact => reveal.sample(truth, rng),
            // A stratified sample would disclose the classes' sizes.
            Assignment::Independent => reveal.sample_unstratified(truth, rng),
        };
        if self.noise > 0.0 {
            let classes = truth.class_count();
            for (node, class) in known.clone().iter() {
                let other = (class + rng.random_range(1..classes)) % classes;
                if rng.random::<f64>() < self.noise {
                    known.set(node, Some(other));
                }
            }
        }
        Ok(known)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [n, a, b, delta] = self.values();
        match &self.matrix {
            Some(matrix) => write!(out, "n = {n}, matrix = {matrix}, delta = {delta}"),
            None => write!(out, "n = {n}, a = {a}, b = {b}, delta = {delta}"),
        }
    }
}
