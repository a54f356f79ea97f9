//! Drawing a probe's edges, and their likelihood ratio.

use std::collections::BTreeMap;

use qsd_graph::{Graph, Labels, Stream};
use qsd_theory::{Score, Weights};
use rand::RngExt;
use rand::seq::{IndexedRandom, index};
use rand_distr::Binomial;

use super::tilts::tilts;
use crate::cell::Cell;
use crate::trial::Errors;

/// An unrevealed node with edges from the tilted law.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// The node.
    pub node: usize,
    /// Its true class.
    pub class: usize,
    /// The other end of each of its edges.
    pub neighbours: Vec<u32>,
    /// The chance of this node and those edges in the model, over their chance as drawn.
    pub weight: f64,
}

impl Probe {
    /// The graph with the probe's edges in place of that node's own.
    pub fn placed_in(&self, graph: &Graph) -> Graph {
        graph.with_neighbours(self.node, &self.neighbours)
    }

    /// What a guess at its class counts. The mean of this over probes is the error rate.
    pub fn error(&self, guess: Option<usize>) -> f64 {
        self.weight * Errors::of_guess(guess, self.class)
    }
}

/// Nodes that a probe cannot tell apart.
struct Group {
    class: usize,
    label: Option<usize>,
    nodes: Vec<u32>,
}

/// One part of the mixture: a tilt from the probe's class towards a rival.
#[derive(Clone, Copy)]
struct Pull {
    tilt: Weights,
    own: usize,
    rival: usize,
}

impl Pull {
    /// What is added to the log odds of an edge into the group. A revealed neighbour counts by w_U for its
    /// class and by w_R − w_U for its label, which matters where labels are noisy.
    fn shift(self, group: &Group) -> f64 {
        let side = |class: usize| f64::from(class == self.rival) - f64::from(class == self.own);
        let Weights { revealed, hidden } = self.tilt;
        hidden * side(group.class)
            + group.label.map_or(0.0, |label| (revealed - hidden) * side(label))
    }
}

/// Draws probes on one set of labels.
pub struct Prober {
    probabilities: (f64, f64),
    tilts: Vec<Weights>,
    groups: Vec<Group>,
    class_count: usize,
}

impl Prober {
    /// Tilts for an estimator that is close to `score` or, with none, for any estimator. The cell must
    /// have no power law, and a node must be unrevealed.
    pub fn new(cell: &Cell, score: Option<Score>, truth: &Labels, known: &Labels) -> Self {
        let mut members = BTreeMap::<_, Vec<u32>>::new();
        for (node, class) in truth.iter() {
            members.entry((class, known.get(node))).or_default().push(node as u32);
        }
        Self {
            probabilities: cell.model.probabilities(),
            tilts: tilts(cell, score),
            groups: members
                .into_iter()
                .map(|((class, label), nodes)| Group { class, label, nodes })
                .collect(),
            class_count: truth.class_count(),
        }
    }

    /// An unrevealed node, its class, and its chance if all were alike over its chance here. Every class is
    /// tried as often, since a small one may hold most of the errors.
    fn choose_node(&self, rng: &mut Stream) -> (usize, usize, f64) {
        let hidden: Vec<&Group> =
            self.groups.iter().filter(|group| group.label.is_none()).collect();
        let total: usize = hidden.iter().map(|group| group.nodes.len()).sum();
        let group = hidden.choose(rng).expect("a node is unrevealed");
        let &node = group.nodes.choose(rng).expect("no group is empty");
        (node as usize, group.class, (hidden.len() * group.nodes.len()) as f64 / total as f64)
    }

    /// Draws one probe.
    pub fn draw(&self, rng: &mut Stream) -> Probe {
        let (node, class, node_weight) = self.choose_node(rng);
        let pulls = self.list_mixture_components(class);
        let chosen = *pulls.choose(rng).expect("there is a rival");
        let (neighbours, ln_ratios) = self.draw_edges(chosen, &pulls, &[node as u32], rng);
        Probe { node, class, neighbours, weight: node_weight / compute_mean_ratio(&ln_ratios) }
    }

    /// Draws a probe from each of two classes under the same tilt, and their joint likelihood ratio. The probes'
    /// own weights are 1. Placing them in a graph in this order gives the edge between them its untilted probability.
    pub(super) fn draw_pair(&self, rng: &mut Stream) -> ([Probe; 2], f64) {
        let nodes = [0, 1].map(|class| {
            let group =
                self.groups.iter().find(|group| group.class == class && group.label.is_none());
            *group
                .and_then(|group| group.nodes.choose(rng))
                .expect("each class has an unrevealed node")
        });
        let tilt_index = rng.random_range(0..self.tilts.len());
        let mut ln_ratios = vec![0.0; self.tilts.len()];
        let mut probes = [0, 1].map(|class| {
            let pulls = self.list_mixture_components(class);
            let (neighbours, terms) = self.draw_edges(pulls[tilt_index], &pulls, &nodes, rng);
            for (sum, term) in ln_ratios.iter_mut().zip(terms) {
                *sum += term;
            }
            Probe { node: nodes[class] as usize, class, neighbours, weight: 1.0 }
        });
        let (_, q) = self.probabilities;
        probes[1].neighbours.extend(rng.random_bool(q).then_some(nodes[0]));
        (probes, 1.0 / compute_mean_ratio(&ln_ratios))
    }

    /// Every tilt from the class `own` towards each other class.
    fn list_mixture_components(&self, own: usize) -> Vec<Pull> {
        let rivals = (0..self.class_count).filter(|&rival| rival != own);
        rivals
            .flat_map(|rival| self.tilts.iter().map(move |&tilt| Pull { tilt, own, rival }))
            .collect()
    }

    /// Draws edges under `chosen` to all nodes but the `excluded`, of which no two are in one group. Returns the
    /// neighbours, and their log-likelihood ratio under each of `pulls`.
    fn draw_edges(
        &self,
        chosen: Pull,
        pulls: &[Pull],
        excluded: &[u32],
        rng: &mut Stream,
    ) -> (Vec<u32>, Vec<f64>) {
        let (p, q) = self.probabilities;
        let mut neighbours = Vec::new();
        let mut ln_ratios = vec![0.0; pulls.len()];
        for group in &self.groups {
            let probability = if group.class == chosen.own { p } else { q };
            let previous_count = neighbours.len();
            let candidate_count = link(
                group,
                excluded,
                tilted(probability, chosen.shift(group)),
                rng,
                &mut neighbours,
            );
            let edge_count = (neighbours.len() - previous_count) as f64;
            for (ln_ratio, pull) in ln_ratios.iter_mut().zip(pulls) {
                let shift = pull.shift(group);
                if shift != 0.0 {
                    *ln_ratio += edge_count * shift
                        - candidate_count as f64 * (probability * shift.exp_m1()).ln_1p();
                }
            }
        }
        (neighbours, ln_ratios)
    }
}

fn compute_mean_ratio(ln_ratios: &[f64]) -> f64 {
    ln_ratios.iter().map(|ln_ratio| ln_ratio.exp()).sum::<f64>() / ln_ratios.len() as f64
}

/// The probability whose log odds are higher by `shift`.
fn tilted(chance: f64, shift: f64) -> f64 {
    1.0 / (1.0 + (1.0 - chance) / chance * (-shift).exp())
}

/// Adds each member of `group` that is not `excluded` to `neighbours` with this `probability`. Returns the number
/// of those members.
fn link(
    group: &Group,
    excluded: &[u32],
    probability: f64,
    rng: &mut Stream,
    neighbours: &mut Vec<u32>,
) -> usize {
    let excluded_index = excluded.iter().find_map(|node| group.nodes.binary_search(node).ok());
    let candidate_count = group.nodes.len() - usize::from(excluded_index.is_some());
    let edge_count = rng
        .sample(Binomial::new(candidate_count as u64, probability).expect("it is a probability"));
    for index in index::sample(rng, candidate_count, edge_count as usize) {
        let is_past_excluded = excluded_index.is_some_and(|excluded| index >= excluded);
        neighbours.push(group.nodes[index + usize::from(is_past_excluded)]);
    }
    candidate_count
}
