use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::fmt;

use qsd_graph::{Components, Graph, Labels};

use super::{solved_roughly, whole_walk};
use crate::diffusion::Diffusion;
use crate::random_walk::RandomWalk;
use crate::{Classification, DenseMatrix, Error, Settings, Status};

/// A node's priority is the product of these powers of its doubt, the doubt around it, its degree, its likely
/// class's shortage of labels, and 1 plus the density of labels around it. They lie amid those that did best on
/// seven public graphs. A node's own doubt alone picks outliers, and without the shortage the labels mislead
/// `auto` about the classes' sizes.
const DOUBT_POWER: f64 = 0.5;
const DOUBT_AROUND_POWER: f64 = 1.5;
const DEGREE_POWER: f64 = 0.7;
const SHORTAGE_POWER: f64 = 0.8;
const DENSITY_POWER: f64 = 2.5;
/// The chance that a walk goes on, where a label's reach is measured.
const DAMPING: f64 = 0.85;
/// The same where the doubt around a node is.
const DOUBT_DAMPING: f64 = 0.9;
/// Even a sure node counts this much, since a class that nobody labelled may hide among such nodes.
const LEAST_DOUBT: f64 = 0.02;
/// A new label's reach is followed while it is over this share of what an average node gets from all labels.
const LEAST_REACH: f64 = 0.05;
/// And for at most this many steps, which on a small-world graph reach most nodes.
const MOST_STEPS: usize = 6;
/// A node with less than this share of the mean density of labels is far from all.
const FAR_DENSITY: f64 = 0.25;

/// A node whose label would help.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suggestion {
    /// The node.
    pub node: usize,
    /// Why it would.
    pub reason: Reason,
}

/// Why a node is suggested.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// Its component, of so many nodes, holds no label.
    UnlabelledComponent(usize),
    /// Few labels lie near it.
    FarFromLabels,
    /// Its label has this confidence, or none if it is a tie.
    Doubtful(Option<f64>),
    /// Many nodes would hear of its label.
    Central,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::UnlabelledComponent(1) => write!(formatter, "it has no edges"),
            Self::UnlabelledComponent(nodes) => {
                write!(formatter, "its component of {nodes} nodes has no label")
            }
            Self::FarFromLabels => write!(formatter, "it is central to a region with few labels"),
            Self::Doubtful(None) => write!(formatter, "its classes are tied"),
            Self::Doubtful(Some(chance)) => {
                write!(formatter, "its label is only {:.0}% sure", 100.0 * chance)
            }
            Self::Central => write!(formatter, "its label would reach many nodes"),
        }
    }
}

/// Up to `count` unrevealed nodes whose labels would help most, the best first. `result` is what the
/// `known` labels gave, if they hold two classes.
///
/// A node ranks high if it and its surroundings are in doubt, and it has many edges, lies far from labels, and seems to be of a class that is
/// short of them. Each choice counts as a label for the next, which spreads the batch out.
///
/// ```
/// use qsd::{Graph, Labels, Settings, suggest};
///
/// let two_stars = Graph::from_edges(7, [(0, 1), (0, 2), (0, 3), (4, 5), (4, 6)])?;
/// let batch = suggest(&two_stars, &Labels::unknown(7, 0), None, 2, &Settings::default())?;
/// assert_eq!([batch[0].node, batch[1].node], [0, 4]);
/// # Ok::<(), qsd::Error>(())
/// ```
pub fn suggest(
    graph: &Graph,
    known: &Labels,
    result: Option<&Classification>,
    count: usize,
    settings: &Settings,
) -> Result<Vec<Suggestion>, Error> {
    settings.check()?;
    crate::problem::check_sizes(
        graph,
        std::iter::once(known).chain(result.map(|result| &result.labels)),
        None,
    )?;
    let nodes = graph.node_count();
    let walk = whole_walk(graph);
    let doubts = DenseMatrix::from_rows(nodes, 1, |node, row| {
        row[0] = (1.0 - DOUBT_DAMPING) * result.map_or(1.0, |result| doubt(result, node));
    });
    let mut tally = Tally {
        doubt_around: solved_roughly(Diffusion::new(&walk, DOUBT_DAMPING, doubts), settings)?,
        walk: &walk,
        result,
        regions: Regions::new(graph, known),
        density: Density::new(&walk, known, count, settings)?,
        class_nodes: result.map(|result| result.labels.class_sizes()).unwrap_or_default(),
        class_labels: known.class_sizes(),
        nodes_a_label: nodes as f64 / (known.iter().count() + 1) as f64,
    };
    let unrevealed = (0..nodes).filter(|&node| known.get(node).is_none());
    let mut queue: BinaryHeap<_> = unrevealed.map(|node| tally.priority(node)).collect();
    let mut batch = Vec::new();
    while let Some(entry @ (_, Reverse(node))) = queue.pop().filter(|_| batch.len() < count) {
        // Priorities only fall, so one that is still the same is the best.
        let present = tally.priority(node);
        if present < entry {
            queue.push(present);
        } else {
            batch.push(Suggestion { node, reason: tally.reason(node) });
            tally.add(node);
        }
    }
    Ok(batch)
}

/// 1 less the lead of the likeliest class. A method without probabilities leaves all nodes in equal doubt.
fn doubt(result: &Classification, node: usize) -> f64 {
    let Some(best) = result.confidence(node) else { return 1.0 };
    let rivals = |scores: &[f64]| {
        let others =
            scores.iter().enumerate().filter(|&(class, _)| Some(class) != result.labels.get(node));
        others.fold(0.0, |most, (_, &chance)| chance.max(most))
    };
    let second = result.scores(node).map_or(1.0 - best, rivals);
    (1.0 - best + second).clamp(LEAST_DOUBT, 1.0)
}

/// Where the labels lie, with those of the batch so far.
struct Tally<'a> {
    walk: &'a RandomWalk<'a>,
    result: Option<&'a Classification>,
    /// The mean doubt where a short walk from each node ends.
    doubt_around: DenseMatrix,
    regions: Regions,
    density: Density,
    /// How many nodes each class is thought to have, and how many labels.
    class_nodes: Vec<usize>,
    class_labels: Vec<usize>,
    nodes_a_label: f64,
}

impl Tally<'_> {
    fn guess(&self, node: usize) -> Option<usize> {
        self.result?.labels.get(node)
    }

    /// Single precision hides the rounding of sums, and the lower node takes a tie.
    fn priority(&self, node: usize) -> (u32, Reverse<usize>) {
        let nodes_a_label =
            |class: usize| self.class_nodes[class] as f64 / (self.class_labels[class] + 1) as f64;
        let shortage =
            self.guess(node).map_or(1.0, |class| nodes_a_label(class) / self.nodes_a_label);
        let priority = self.result.map_or(1.0, |result| doubt(result, node)).powf(DOUBT_POWER)
            * self.doubt_around.row(node)[0].powf(DOUBT_AROUND_POWER)
            * self.walk.relative_degree(node).powf(DEGREE_POWER)
            * shortage.powf(SHORTAGE_POWER)
            * (1.0 + self.density.values[node]).powf(-DENSITY_POWER)
            * self.regions.novelty(node, self.nodes_a_label);
        ((priority as f32).to_bits(), Reverse(node))
    }

    fn add(&mut self, node: usize) {
        self.density.add(self.walk, node);
        self.regions.label(node);
        if let Some(class) = self.guess(node) {
            self.class_labels[class] += 1;
        }
    }

    fn reason(&self, node: usize) -> Reason {
        if let Some(nodes) = self.regions.unlabelled_size(node) {
            return Reason::UnlabelledComponent(nodes);
        }
        match self.result.map(|result| (result.status[node], result.confidence(node))) {
            Some((Status::Tied, _)) => Reason::Doubtful(None),
            Some((_, Some(chance))) if chance < Classification::SURE => {
                Reason::Doubtful(Some(chance))
            }
            _ if self.density.values[node] < FAR_DENSITY => Reason::FarFromLabels,
            _ => Reason::Central,
        }
    }
}

/// The components, and which of them hold a label.
struct Regions {
    components: Components,
    sizes: Vec<usize>,
    labels: Vec<usize>,
}

impl Regions {
    fn new(graph: &Graph, known: &Labels) -> Self {
        let components = Components::of(graph);
        let nodes = graph.node_count();
        let mut sizes = vec![0; components.count()];
        for index in (0..nodes).filter_map(|node| components.get(node)) {
            sizes[index] += 1;
        }
        let mut regions = Self { labels: vec![0; sizes.len()], components, sizes };
        for (node, _) in known.iter() {
            regions.label(node);
        }
        regions
    }

    fn index(&self, node: usize) -> usize {
        self.components.get(node).expect("no node was left out")
    }

    fn label(&mut self, node: usize) {
        let index = self.index(node);
        self.labels[index] += 1;
    }

    fn unlabelled_size(&self, node: usize) -> Option<usize> {
        let index = self.index(node);
        (self.labels[index] == 0).then_some(self.sizes[index])
    }

    /// A component's first label settles all of it, however short the walks. So that comes first if the
    /// component is not tiny beside what an average label has to cover.
    fn novelty(&self, node: usize, nodes_a_label: f64) -> f64 {
        /// The share of that at which a component counts double. It soon outweighs any degree.
        const NOTABLE_SHARE: f64 = 0.05;
        self.unlabelled_size(node)
            .map_or(1.0, |size| 1.0 + ((size - 1) as f64 / nodes_a_label / NOTABLE_SHARE).powi(3))
    }
}

/// How many labels a short walk from each node meets. Its mean over the edges' ends is 1 once the batch is in.
struct Density {
    values: Vec<f64>,
    /// What one label adds, before it is spread and divided by the degree.
    unit: f64,
}

impl Density {
    fn new(
        walk: &RandomWalk,
        known: &Labels,
        batch: usize,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let nodes = walk.node_count();
        let unit = (1.0 - DAMPING) * nodes as f64
            / (known.iter().count() + batch.min(nodes)).max(1) as f64;
        let sources = DenseMatrix::from_rows(nodes, 1, |node, row| {
            row[0] = known.get(node).map_or(0.0, |_| unit / walk.relative_degree(node));
        });
        let solved = solved_roughly(Diffusion::new(walk, DAMPING, sources), settings)?;
        Ok(Self { values: solved.rows().map(|row| row[0]).collect(), unit })
    }

    /// Adds a label, by following its walks only as far as they matter.
    fn add(&mut self, walk: &RandomWalk, node: usize) {
        let mut front = BTreeMap::from([(node, self.unit / walk.relative_degree(node))]);
        for _ in 0..MOST_STEPS {
            let mut next = BTreeMap::new();
            for (node, value) in front {
                self.values[node] += value;
                for (other, weight) in walk.graph().arcs(node).filter(|_| value > LEAST_REACH) {
                    *next.entry(other).or_insert(0.0) +=
                        DAMPING * value * weight / walk.degrees[other];
                }
            }
            front = next;
        }
    }
}
