use qsd_graph::{Graph, Labels};

use crate::random_walk::RandomWalk;
use crate::scores::Score;
use crate::whole_graph::WholeGraph;
use crate::{
    Component, DenseMatrix, Error, Estimator, Fit, Method, Properties, Scores, Settings, register,
};

/// The bits in a word of a bit set.
const WORD: usize = 64;

/// Scores class c at node u by votes_c(u), the weight of u's edges to revealed nodes of c.
///
/// This is Definition 8 of Fraiman and Nisenzon. It costs one pass over the edges.
///
/// ```
/// use qsd::{Graph, Labels, methods::vote};
///
/// let graph = Graph::from_weighted_edges(3, [(0, 1, 2.0), (1, 2, 5.0)])?;
/// let scores = vote(&graph, &Labels::new([Some(0), None, Some(1)])?);
/// assert_eq!((scores.row(1), scores.winner(1)), (&[2.0, 5.0][..], Some(1)));
/// # Ok::<(), qsd::Error>(())
/// ```
///
/// # Panics
/// If the graph and the labels differ in their number of nodes.
pub fn vote(graph: &Graph, known: &Labels) -> Scores {
    WholeGraph::scores(&Vote, graph, known, &Settings::default()).expect("the labels fit the graph")
}

struct Vote;

register!(Vote);

impl Method {
    /// [`vote`], the paper's majority of revealed neighbours.
    pub const Vote: Self = Self::new(&Vote);
}

impl Estimator for Vote {
    fn name(&self) -> &'static str {
        "vote"
    }

    fn properties(&self) -> Properties {
        Properties {
            runs_distributed: true,
            takes_any_graph: true,
            is_one_pass: true,
            is_local: true,
            ..Properties::default()
        }
    }

    fn memory(&self, known: &Labels) -> usize {
        size_of::<f64>() * known.node_count() * known.class_count()
    }

    fn fit(&self, component: &Component, _: &Settings) -> Result<Fit, Error> {
        Ok(from_votes(&component.walk, component.known(), |_, _, votes| votes).into())
    }
}

/// The scores `score(node, class, votes)`.
pub(super) fn from_votes(
    walk: &RandomWalk,
    known: &Labels,
    score: impl Fn(usize, usize, Score) -> Score + Sync,
) -> Scores {
    Votes::count(walk, known).into_scores(score)
}

/// The weight of each node's edges to the labelled nodes of each class.
pub(super) struct Votes {
    totals: DenseMatrix,
    rounding: Rounding,
}

/// How often each node's sums may have rounded: once for each weight. Whole numbers never do.
struct Rounding(Option<Vec<u32>>);

impl Rounding {
    #[inline]
    fn of(&self, node: usize, value: f64) -> Score {
        let count = self.0.as_ref().map_or(0, |counts| counts[node]);
        Score { value, error: value * f64::from(count) * f64::EPSILON }
    }
}

impl Votes {
    pub fn count(walk: &RandomWalk, known: &Labels) -> Self {
        // One bit a node stays in the cache, where the labels would not.
        let mut revealed = vec![0u64; known.node_count().div_ceil(WORD)];
        let mut background = vec![0.0; known.class_count()];
        for (node, class) in known.iter() {
            revealed[node / WORD] |= 1 << (node % WORD);
            background[class] += walk.background;
        }
        let graph = walk.graph();
        let totals = walk.rows_from_edges(known.class_count(), |node, row| {
            row.copy_from_slice(&background);
            add_votes(graph, known, &revealed, node, row);
        });
        Self {
            totals,
            rounding: Rounding(walk.adjacency.is_weighted().then(|| walk.neighbour_counts())),
        }
    }

    #[inline]
    pub fn get(&self, node: usize, class: usize) -> Score {
        self.rounding.of(node, self.totals.row(node)[class])
    }

    /// The votes, with a row for each node and a column for each class.
    pub fn into_totals(self) -> DenseMatrix {
        self.totals
    }

    /// The scores `score(node, class, votes)`, in the votes' own memory.
    pub fn into_scores(self, score: impl Fn(usize, usize, Score) -> Score + Sync) -> Scores {
        let rounding = self.rounding;
        Scores::over(self.totals, |node, class, value| score(node, class, rounding.of(node, value)))
    }
}

/// Adds the weight of each edge from `node` to a revealed node to that node's class in `row`.
#[inline]
fn add_votes(graph: &Graph, known: &Labels, revealed: &[u64], node: usize, row: &mut [f64]) {
    let is_revealed = |other: u32| revealed[other as usize / WORD] >> (other as usize % WORD) & 1;
    let first_arcs = (graph.offsets()[node]..).step_by(WORD);
    for (first_arc, others) in first_arcs.zip(graph.neighbours(node).chunks(WORD)) {
        // A word of neighbours is tested without a branch, which would often be mispredicted.
        let mut voters = others.iter().rev().fold(0, |bits, &other| bits << 1 | is_revealed(other));
        while voters != 0 {
            let index = voters.trailing_zeros() as usize;
            if let Some(class) = known.get(others[index] as usize) {
                row[class] += graph.weights().map_or(1.0, |all| all[first_arc + index]);
            }
            voters &= voters - 1;
        }
    }
}
