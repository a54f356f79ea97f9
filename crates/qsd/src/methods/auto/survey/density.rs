//! How many labels lie around each node.

use qsd_graph::Labels;
use rayon::prelude::*;

use crate::methods::auto::folds::Folds;
use crate::stack::{Layout, Precision, Stack};
use crate::{DenseMatrix, Error};

/// A larger group of like nodes, such as the leaves of a hub, is sampled one by one.
const MOST_ALIKE: usize = 16;

/// The labels that a short walk from each node meets. Every class counts the same in all, or a class
/// that has few labels would pass for a part of the graph that nobody looked at.
pub(super) struct Density {
    /// A column for each fold's labels, and one for the rest. So a label can be left out of its own density.
    by_fold: DenseMatrix,
    means: Vec<f64>,
    column_of: Vec<u8>,
}

impl Density {
    pub fn new(folds: &Folds) -> Result<Self, Error> {
        let Folds { walk, known, tuning, .. } = *folds;
        let rest = folds.sets.len().min(u8::MAX.into());
        let mut column_of = vec![rest as u8; walk.node_count()];
        for fold in 0..rest {
            for (node, _) in folds.members(fold) {
                column_of[node] = fold as u8;
            }
        }
        let shares = known.class_shares();
        let source = |node| known.get(node).map_or(0.0, |class| 1.0 / shares[class]);
        let mut by_column = Labels::unknown(walk.node_count(), rest + 1);
        for (node, _) in known.iter() {
            by_column.set(node, Some(column_of[node].into()));
        }
        let layout = Layout::new(walk, &[by_column], folds.precision);
        let sources = Stack::zeros(&layout).with_labels(|_, node| source(node));
        let solved = sources
            .diffused(tuning.density_damping, &folds.rough_settings(folds.has_plenty(1.0)))?;
        let by_fold = walk.rows_from_edges(rest + 1, |node, row| {
            solved.values.get(0, node, row);
            // The exact solution is at least its source, which a rough one can miss on a light node.
            for (column, value) in row.iter_mut().enumerate() {
                *value =
                    value.max(if column == column_of[node].into() { source(node) } else { 0.0 });
            }
        });
        Ok(Self { means: by_fold.column_means(|_| 1.0), by_fold, column_of })
    }

    pub fn total(&self, node: usize) -> f64 {
        self.by_fold.row(node).iter().sum()
    }

    /// The fold that holds this node out, if one does.
    pub fn fold_of(&self, node: usize) -> Option<usize> {
        Some(usize::from(self.column_of[node])).filter(|&column| column + 1 < self.means.len())
    }

    /// The density over its mean, from the labels outside a fold.
    pub fn relative(&self, node: usize, without: Option<usize>) -> f64 {
        let sum = |row: &[f64]| {
            row.iter().sum::<f64>() - without.and_then(|fold| row.get(fold)).unwrap_or(&0.0)
        };
        sum(self.by_fold.row(node)) / sum(&self.means)
    }

    /// For each fold, unrevealed nodes that are evenly spaced in order of density or else of degree. That is a
    /// closer sample than a random one, and the nodes' numbers matter only in large groups that look the same.
    pub fn controls(&self, folds: &Folds) -> Vec<Vec<usize>> {
        // Rounding hides that of sums, unless they were made in single precision too.
        let measure = |node: usize| match folds.precision {
            Precision::Single => folds.walk.relative_degree(node) as f32,
            Precision::Double => self.total(node) as f32,
        };
        let key = |node: usize| (measure(node).to_bits(), folds.fingerprints[node], node as u32);
        let nodes = (0..folds.walk.node_count()).into_par_iter();
        let mut keys: Vec<_> =
            nodes.filter(|&node| folds.known.get(node).is_none()).map(key).collect();
        keys.par_sort_unstable_by_key(|&(a, b, node)| {
            u128::from(a) << 64 | u128::from(b) << 32 | u128::from(node)
        });
        let count = folds.sets.len();
        let stride = (keys.len() * count).div_ceil(folds.tuning.controls.max(1)).max(1);
        // Nodes that look the same go together, or a symmetric graph would be sampled on one side.
        let alike = keys.chunk_by(|(a, b, _), (c, d, _)| (a, b) == (c, d));
        let unit_size = |group: &[_]| if group.len() > MOST_ALIKE { 1 } else { group.len() };
        let units: Vec<_> = alike.flat_map(|group| group.chunks(unit_size(group))).collect();
        let of_fold = |fold: usize| {
            let spaced = units.iter().skip(fold * stride / count).step_by(stride);
            spaced.copied().flatten().map(|&(.., node)| node as usize).collect()
        };
        (0..count).map(of_fold).collect()
    }
}
