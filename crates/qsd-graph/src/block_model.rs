use rand::RngExt;
use rand_distr::Exp1;

use crate::{EdgeList, Error, LabelledGraph, Labels, MAX_NODES, Stream};

/// The most edges that a model may expect.
const MAX_EDGES: f64 = 1e10;

/// A stochastic block model with any number of classes of any sizes, degree-corrected or not.
///
/// Nodes u and v, of classes r and s, link with probability min(1, θ_u θ_v p_rs), independently
/// of every other pair. The propensities θ are 1 unless given.
#[derive(Clone, Debug)]
pub struct BlockModel {
    truth: Labels,
    probabilities: Vec<f64>,
    propensities: Option<Vec<f64>>,
}

/// Nodes of one class whose propensities lie within a factor of two.
struct Group {
    class: usize,
    nodes: Vec<u32>,
    top_propensity: f64,
}

impl BlockModel {
    /// Classes of these sizes, in node order. `probability(r, s)` is asked for r ≤ s.
    pub fn new(sizes: &[usize], probability: impl Fn(usize, usize) -> f64) -> Result<Self, Error> {
        let nodes: f64 = sizes.iter().map(|&size| size as f64).sum();
        let range = format_args!("at most {MAX_NODES}");
        Error::unless(nodes <= MAX_NODES as f64, "the number of nodes", nodes, range)?;
        let classes = sizes.len();
        let most = Labels::MAX_CLASSES;
        let range = format_args!("at most {most}");
        Error::unless(classes <= most, "the number of classes", classes as f64, range)?;
        let mut probabilities = Vec::new();
        let mut edges = 0.0;
        for (r, &size) in sizes.iter().enumerate() {
            Error::unless(size > 0, "the size of a class", size as f64, "at least 1")?;
            for (s, &other_size) in sizes.iter().enumerate() {
                let p = probability(r.min(s), r.max(s));
                Error::unless((0.0..=1.0).contains(&p), "an edge probability", p, "from 0 to 1")?;
                edges += p * size as f64 * other_size as f64 / 2.0;
                probabilities.push(p);
            }
        }
        let range = format_args!("at most {MAX_EDGES}");
        Error::unless(edges <= MAX_EDGES, "the expected number of edges", edges.round(), range)?;
        let classes = sizes.iter().enumerate();
        let truth = Labels::new(classes.flat_map(|(c, &size)| std::iter::repeat_n(Some(c), size)))?;
        Ok(Self { truth, probabilities, propensities: None })
    }

    /// Corrects the degrees with one positive propensity for each node.
    pub fn with_propensities(mut self, propensities: Vec<f64>) -> Result<Self, Error> {
        let given = propensities.len();
        let nodes = self.truth.node_count();
        Error::unless(given == nodes, "the number of propensities", given as f64, nodes)?;
        for &value in &propensities {
            Error::unless(value > 0.0 && value.is_finite(), "a propensity", value, "positive")?;
        }
        self.propensities = Some(propensities);
        Ok(self)
    }

    /// Draws propensities of mean 1 with density ∝ θ^(−exponent), for heavy-tailed degrees.
    pub fn with_power_law(self, exponent: f64, rng: &mut Stream) -> Result<Self, Error> {
        Self::check_power_law(exponent)?;
        let least = (exponent - 2.0) / (exponent - 1.0);
        let draw = |_| least * (rng.sample::<f64, _>(Exp1) / (exponent - 1.0)).exp();
        let propensities = (0..self.truth.node_count()).map(draw).collect();
        self.with_propensities(propensities)
    }

    /// Fails unless propensities with this exponent have a mean.
    pub fn check_power_law(exponent: f64) -> Result<(), Error> {
        let valid = exponent > 2.0 && exponent.is_finite();
        Error::unless(valid, "the degree exponent", exponent, "above 2")
    }

    /// Each node's class.
    pub fn truth(&self) -> &Labels {
        &self.truth
    }

    /// The probability p_rs of an edge between the classes `first` and `second`, before any propensities.
    pub fn probability(&self, first: usize, second: usize) -> f64 {
        self.probabilities[first * self.truth.class_count() + second]
    }

    /// Each node's propensity, if the degrees are corrected.
    pub fn propensities(&self) -> Option<&[f64]> {
        self.propensities.as_deref()
    }

    /// Draws a graph in O(nodes + edges), plus a constant for each pair of classes.
    pub fn sample(&self, rng: &mut Stream) -> LabelledGraph {
        let groups = self.groups();
        let mut edges = EdgeList::default();
        for (index, rows) in groups.iter().enumerate() {
            for columns in &groups[index..] {
                self.link(rows, columns, rng, &mut edges);
            }
        }
        let (graph, _) = edges.build(self.truth.node_count()).expect("the size was checked");
        LabelledGraph { graph, truth: self.truth.clone() }
    }

    fn groups(&self) -> Vec<Group> {
        let mut groups = Vec::new();
        for (class, mut nodes) in self.truth.members().into_iter().enumerate() {
            let Some(theta) = &self.propensities else {
                groups.push(Group { class, nodes, top_propensity: 1.0 });
                continue;
            };
            let octave = |node: &u32| theta[*node as usize].to_bits() >> 52;
            nodes.sort_by_key(octave);
            groups.extend(nodes.chunk_by(|a, b| octave(a) == octave(b)).map(|nodes| Group {
                class,
                nodes: nodes.to_vec(),
                top_propensity: nodes.iter().map(|&n| theta[n as usize]).fold(0.0, f64::max),
            }));
        }
        groups
    }

    /// Jumps from one candidate pair to the next by geometric gaps, at the groups' highest
    /// probability, and keeps each with the ratio of its own probability to that.
    fn link(&self, rows: &Group, columns: &Group, rng: &mut Stream, edges: &mut EdgeList) {
        let base = self.probability(rows.class, columns.class);
        let ceiling = (base * rows.top_propensity * columns.top_propensity).min(1.0);
        if ceiling == 0.0 {
            return;
        }
        let mean_gap = -1.0 / (-ceiling).ln_1p();
        let width = columns.nodes.len() as u64;
        let same = std::ptr::eq(rows, columns);
        let mut row = 0u64;
        let mut column = 0u64;
        loop {
            column = column.saturating_add((rng.sample::<f64, _>(Exp1) * mean_gap) as u64);
            if same {
                // Row r of a group against itself has the r columns below the diagonal.
                while column >= row && row < width {
                    column -= row;
                    row += 1;
                }
            } else if column >= width {
                row = row.saturating_add(column / width);
                column %= width;
            }
            let Some(&u) = rows.nodes.get(row as usize) else { return };
            let v = columns.nodes[column as usize];
            if self.propensities.as_ref().is_none_or(|theta| {
                rng.random::<f64>() * ceiling < base * theta[u as usize] * theta[v as usize]
            }) {
                edges.push(u, v);
            }
            column += 1;
        }
    }
}
