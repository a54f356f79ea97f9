//! Linear systems with the random walk, for all classes at once.

use std::ops::Range;

use qsd_graph::Labels;
use qsd_numerics::{Block, dispatch_width, split_columns};
use qsd_solver::{LinearSystem, RankOneUpdate, Settings, Solution};

use crate::random_walk::RandomWalk;
use crate::scores::Score;
use crate::{DenseMatrix, Error, Scores};

/// The system x = αPx + sources, and its solution so far.
pub(crate) struct Diffusion<'a> {
    walk: &'a RandomWalk<'a>,
    alpha: f64,
    sources: DenseMatrix,
    /// For each node, a bit for each column of a block in which x is free.
    free: Option<Vec<u8>>,
    pub values: DenseMatrix,
    progress: Vec<Solution>,
}

impl<'a> Diffusion<'a> {
    pub fn new(walk: &'a RandomWalk<'a>, alpha: f64, sources: DenseMatrix) -> Self {
        let values = DenseMatrix::zeros(sources.row_count(), sources.column_count());
        let progress = vec![Solution::default(); sources.column_count()];
        Self { walk, alpha, sources, free: None, values, progress }
    }

    /// The system for the chance that a walk meets each class before any other revealed node. Its
    /// solution is held at zero on the revealed nodes themselves.
    pub fn harmonic(walk: &'a RandomWalk<'a>, known: &Labels) -> Self {
        let is_revealed = |node| known.get(node).is_some();
        let sources = walk.step(&DenseMatrix::one_hot(known)).map_rows(|node, row| {
            if is_revealed(node) {
                row.fill(0.0);
            }
        });
        Self::absorbed(walk, known, 1.0, sources)
    }

    /// The system whose walks end at the revealed nodes, where the `sources` must be zero.
    pub fn absorbed(
        walk: &'a RandomWalk<'a>,
        known: &Labels,
        alpha: f64,
        sources: DenseMatrix,
    ) -> Self {
        let free = (0..known.node_count()).map(|node| known.get(node).map_or(u8::MAX, |_| 0));
        Self { free: Some(free.collect()), ..Self::new(walk, alpha, sources) }
    }

    /// Carries on towards the relative residual `goal`.
    pub fn refine(&mut self, goal: f64, settings: &Settings) -> Result<(), Error> {
        for columns in split_columns(self.progress.len()) {
            dispatch_width!(columns.len(), W => self.refine_block::<W>(columns, goal, settings))?;
        }
        self.walk.adjacency.all_gather_rows(self.values.as_mut_slice());
        Ok(())
    }

    fn refine_block<const W: usize>(
        &mut self,
        columns: Range<usize>,
        goal: f64,
        settings: &Settings,
    ) -> Result<(), Error> {
        let rows = self.walk.adjacency.own_rows();
        let rhs = &*self.sources.to_block::<W>(rows.clone(), columns.start);
        let mut x = self.values.to_block(rows.clone(), columns.start);
        let earlier = &mut self.progress[columns.clone()];
        let mut progress =
            std::array::from_fn(|column| earlier.get(column).copied().unwrap_or_default());
        let whole = self.walk.operator();
        let alpha = self.alpha;
        if alpha == 1.0 && self.free.is_none() {
            // Constants solve the homogeneous system, and rounding would grow along them.
            let vector = &*Block::from_fn(rhs.len(), |_| [1.0; W]);
            let operator = &RankOneUpdate { operator: whole, vector, coefficient: [-1.0; W] };
            LinearSystem { operator, alpha, rhs }.solve(&mut x, &mut progress, goal, settings)?;
        } else {
            let operator = &self.free.as_deref().map_or(whole, |free| whole.restricted(free));
            LinearSystem { operator, alpha, rhs }.solve(&mut x, &mut progress, goal, settings)?;
        }
        earlier.copy_from_slice(&progress[..columns.len()]);
        self.values.set_block(rows, columns.start, &x);
        Ok(())
    }

    /// An entry of x, with its error.
    #[inline]
    pub fn get_score(&self, node: usize, class: usize) -> Score {
        let error =
            self.progress[class].error() * (self.walk.volume / self.walk.degrees[node]).sqrt();
        Score { value: self.values.row(node)[class], error }
    }

    /// Solves to the tolerance, and further where a tie calls for it. `finish(node, class, score)`
    /// turns an entry of x into the method's score.
    pub fn scores(
        &mut self,
        known: &Labels,
        settings: &Settings,
        finish: impl Fn(usize, usize, Score) -> Score + Sync,
    ) -> Result<Scores, Error> {
        Scores::resolving_ties(known, settings, |goal| {
            self.refine(goal, settings)?;
            Ok(Scores::from_fn(known.node_count(), known.class_count(), |node, class| {
                finish(node, class, self.get_score(node, class))
            }))
        })
    }
}
