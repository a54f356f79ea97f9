use qsd_graph::Labels;
use qsd_numerics::parallel::for_each_chunk;
use qsd_solver::{FINEST_TOLERANCE, Settings};

use crate::{DenseMatrix, Error};

// A node's outcome takes one `u32`, since there may be 10⁸ of them: a class, `TIED`, or in between.
const TIED: u32 = u32::MAX;
/// `UNRESOLVED + k` is a tie that would be broken if the errors were halved k times.
const UNRESOLVED: u32 = TIED - 1 - MOST_HALVINGS;
const MOST_HALVINGS: u32 = 60;
/// A finer solve aims this many times below what would just break the ties. The margins will move a
/// little, and one more fresh start would cost many steps.
const SAFETY: f64 = 10.0;
/// A probability that was kept in single precision may exceed 1 by this much.
const CHANCE_ROUNDING: f64 = 1e-6;
/// Fewer rows than this are not worth a second thread.
const CHUNK_ROWS: usize = 4096;

/// One class's score at one node, and how far the computation may be from the true value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Score {
    pub value: f64,
    pub error: f64,
}

impl std::ops::Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self { value: -self.value, ..self }
    }
}

impl std::ops::Add for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, error: self.error + other.error }
    }
}

impl std::ops::Mul for Score {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let error = self.error * other.value.abs() + self.value.abs() * other.error;
        Self { value: self.value * other.value, error }
    }
}

/// A score for every node and class, and the class that wins at each node.
///
/// Two scores that differ by no more than their numerical errors are a tie.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    values: DenseMatrix,
    winners: Vec<u32>,
    leading: Option<LeadingClasses>,
}

/// Says which class each value is for, where a row holds only a node's leading classes.
#[derive(Clone, Debug, PartialEq)]
struct LeadingClasses {
    of_value: Vec<u32>,
    class_count: usize,
}

impl Scores {
    /// Takes a row for each node and a column for each class. Each entry may be off by `error`.
    ///
    /// Allow at least for rounding, such as 1e-12 for entries near 1. With less, the order of the
    /// nodes would decide between classes that are really tied.
    ///
    /// # Panics
    /// If `error` is negative or NaN.
    pub fn new(values: DenseMatrix, error: f64) -> Self {
        assert!(error >= 0.0, "the error of a score cannot be {error}");
        Self::over(values, |_, _, value| Score { value, error })
    }

    pub(crate) fn from_fn(
        nodes: usize,
        classes: usize,
        score: impl Fn(usize, usize) -> Score + Sync,
    ) -> Self {
        Self::over(DenseMatrix::zeros(nodes, classes), |node, class, _| score(node, class))
    }

    /// Writes each `score(node, class, value)` over its value, to spare a second table.
    pub(crate) fn over(
        mut values: DenseMatrix,
        score: impl Fn(usize, usize, f64) -> Score + Sync,
    ) -> Self {
        let classes = values.column_count().max(1);
        let mut winners = vec![TIED; values.row_count()];
        let of_values = values.as_mut_slice().chunks_mut(classes * CHUNK_ROWS);
        let mut runs: Vec<_> = of_values.zip(winners.chunks_mut(CHUNK_ROWS)).collect();
        for_each_chunk(&mut runs, 1, &|index, run| {
            let (values, winners) = &mut run[0];
            let rows = values.chunks_exact_mut(classes).zip(winners.iter_mut());
            for (node, (row, winner)) in (index * CHUNK_ROWS..).zip(rows) {
                *winner = decide(row, |class, value| score(node, class, value));
            }
        });
        Self { values, winners, leading: None }
    }

    /// Probabilities of which a row holds only some. `of_value` has each entry's class, or a number
    /// past the classes for an empty place. The other classes share what is left of 1.
    pub(crate) fn of_leading(
        chances: DenseMatrix,
        error: f64,
        of_value: Vec<u32>,
        class_count: usize,
    ) -> Self {
        let mut scores = Self::new(chances, error);
        let rows = of_value.chunks(scores.values.column_count());
        for (winner, classes) in scores.winners.iter_mut().zip(rows) {
            *winner = classes.get(*winner as usize).copied().unwrap_or(TIED);
        }
        Self { leading: Some(LeadingClasses { of_value, class_count }), ..scores }
    }

    /// Calls `solve` with finer and finer goals for the residual, while an unrevealed node is tied
    /// only for want of accuracy.
    pub(crate) fn resolving_ties(
        known: &Labels,
        settings: &Settings,
        mut solve: impl FnMut(f64) -> Result<Self, Error>,
    ) -> Result<Self, Error> {
        let mut goal = settings.tolerance;
        loop {
            let scores = solve(goal)?;
            let open = scores.winners.iter().enumerate().filter(|&(node, winner)| {
                (UNRESOLVED..TIED).contains(winner) && known.get(node).is_none()
            });
            let halvings = open.map(|(_, winner)| winner - UNRESOLVED).max();
            let Some(halvings) = halvings.filter(|_| goal > FINEST_TOLERANCE) else {
                return Ok(scores);
            };
            goal /= SAFETY * (1u64 << halvings) as f64;
            if goal < SAFETY * FINEST_TOLERANCE {
                goal = FINEST_TOLERANCE;
            }
        }
    }

    /// The same values, with the winners of `other`.
    pub(crate) fn decided_by(self, other: Self) -> Self {
        Self { winners: other.winners, ..self }
    }

    /// The same scores, in which row i has become row `nodes[i]`.
    pub(crate) fn moved_to(self, nodes: &[u32]) -> Self {
        if nodes.is_sorted() {
            return self;
        }
        let mut sources = vec![0; nodes.len()];
        for (row, &node) in nodes.iter().enumerate() {
            sources[node as usize] = row;
        }
        let values = DenseMatrix::from_rows(nodes.len(), self.class_count(), |node, row| {
            row.copy_from_slice(self.row(sources[node]));
        });
        assert!(self.leading.is_none(), "only `auto` keeps leading classes, and it is never moved");
        let winners = sources.iter().map(|&row| self.winners[row]).collect();
        Self { values, winners, leading: None }
    }

    /// Why these cannot be an estimator's answer for so many nodes and classes, if they cannot.
    pub(crate) fn fault(&self, [nodes, classes]: [usize; 2], are_chances: bool) -> Option<String> {
        let [rows, columns] = [self.node_count(), self.class_count()];
        if [rows, columns] != [nodes, classes] {
            return Some(format!(
                "it gave {rows} × {columns} scores for {nodes} nodes and {classes} classes"
            ));
        }
        let allowed = if are_chances { 0.0..=1.0 + CHANCE_ROUNDING } else { f64::MIN..=f64::MAX };
        let wrong = self.values.find(|value| !allowed.contains(&value))?;
        Some(format!("it gave {wrong} as a {}", if are_chances { "probability" } else { "score" }))
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.winners.len()
    }

    /// The number of classes.
    pub fn class_count(&self) -> usize {
        self.leading.as_ref().map_or(self.values.column_count(), |leading| leading.class_count)
    }

    /// One class's score at `node`.
    #[inline]
    pub fn get(&self, node: usize, class: usize) -> f64 {
        let row = self.values.row(node);
        let Some(leading) = &self.leading else { return row[class] };
        let classes = &leading.of_value[node * row.len()..][..row.len()];
        let place = classes.iter().position(|&own| own as usize == class);
        place.map(|place| row[place]).unwrap_or_else(|| {
            let listed =
                classes.iter().filter(|&&own| (own as usize) < leading.class_count).count();
            (1.0 - row.iter().sum::<f64>()).max(0.0) / (leading.class_count - listed) as f64
        })
    }

    /// The score of each class at `node`. Where `auto` has very many classes, it holds only the node's
    /// leading ones: use [`Self::get`] there.
    #[inline]
    pub fn row(&self, node: usize) -> &[f64] {
        self.values.row(node)
    }

    /// The class with the largest score at `node`, unless there is a tie. Under `teleport` it is the class
    /// after the second step, which may be another.
    #[inline]
    pub fn winner(&self, node: usize) -> Option<usize> {
        Some(self.winners[node]).filter(|&winner| winner < UNRESOLVED).map(|class| class as usize)
    }
}

/// Replaces each value of a node's row by `score(class, value)`. Returns the winner, or the kind of tie.
#[inline(always)]
fn decide(row: &mut [f64], score: impl Fn(usize, f64) -> Score) -> u32 {
    let mut best = Score { value: f64::NEG_INFINITY, error: 0.0 };
    // Of the other classes, the one whose score may be highest.
    let mut rival = best;
    let mut winner = TIED;
    for (class, slot) in row.iter_mut().enumerate() {
        let mut other = score(class, *slot);
        // Adding zero turns −0 into 0.
        *slot = other.value + 0.0;
        if other.value > best.value {
            winner = class as u32;
            std::mem::swap(&mut best, &mut other);
        }
        if other.value + other.error > rival.value + rival.error {
            rival = other;
        }
    }
    if best.value - best.error > rival.value + rival.error {
        winner
    } else if best.error + rival.error > 0.0 {
        let excess = (best.error + rival.error) / (best.value - rival.value);
        let halvings_to_clear_it = (excess as u64).max(1).ilog2() + 1;
        UNRESOLVED + halvings_to_clear_it.min(MOST_HALVINGS)
    } else {
        TIED
    }
}
