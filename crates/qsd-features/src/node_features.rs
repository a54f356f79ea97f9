use qsd_graph::{Error, mix};
use qsd_numerics::Matrix;
use qsd_numerics::parallel::map_indices;

use crate::dense::{multiply, multiply_transposed};
use crate::features::Features;
use crate::{kernel, subspace};

/// Directions and covariances are learned from this many rows, which fix them well enough.
const MOST_SAMPLED_ROWS: usize = 8192;

/// What is known of each node apart from its edges, made ready for any number of fits.
#[derive(Clone, Debug)]
pub struct NodeFeatures {
    linear: Matrix<f32>,
    curved: Matrix<f32>,
    is_present: Vec<bool>,
    sample: Vec<usize>,
}

impl NodeFeatures {
    /// Row i belongs to node i. The columns should be in one unit, as a [`Recipe`](crate::Recipe) leaves them.
    pub fn new(features: &Features) -> Self {
        let shuffled = shuffled(features);
        let sample = &shuffled[..shuffled.len().min(MOST_SAMPLED_ROWS)];
        let mut linear = features.to_single_precision().standardise_jointly();
        if linear.column_count() > subspace::MOST_COLUMNS {
            let rows = linear.select_rows(sample);
            let gram_times =
                |basis: &Matrix<f32>| multiply_transposed(&rows, &multiply(&rows, basis));
            let basis = subspace::leading(rows.column_count(), gram_times);
            linear = multiply(&linear, &basis).standardise_jointly();
        }
        let curved = kernel::compute_kernel_features(&linear, sample);
        Self { linear, curved, is_present: vec![true; shuffled.len()], sample: sample.into() }
    }

    /// Gives row i to `nodes[i]`, of `node_count` nodes. The others have no features.
    pub fn for_nodes(self, nodes: &[usize], node_count: usize) -> Result<Self, Error> {
        let rows = self.node_count();
        let range = format_args!("the number of rows of features, {rows}");
        Error::unless(nodes.len() == rows, "the number of their nodes", nodes.len() as f64, range)?;
        let mut row_of = vec![None; node_count];
        for (row, &node) in nodes.iter().enumerate() {
            let is_free = node < node_count && row_of[node].replace(row).is_none();
            let range = "a node of the graph, and have one row";
            Error::unless(is_free, "the node of a row of features", node as f64, range)?;
        }
        let placed = |matrix: Matrix<f32>| {
            matrix.multiply_sparse_left(node_count, |node| {
                row_of[node].map(|row| (row, 1.0)).into_iter()
            })
        };
        Ok(Self {
            linear: placed(self.linear),
            curved: placed(self.curved),
            is_present: row_of
                .iter()
                .map(|row| row.is_some_and(|row| self.is_present[row]))
                .collect(),
            sample: self.sample.iter().map(|&row| nodes[row]).collect(),
        })
    }

    /// The number of nodes, with or without features.
    pub fn node_count(&self) -> usize {
        self.is_present.len()
    }

    /// Whether a node has features. Otherwise its rows are zero, which is the mean.
    pub fn is_present(&self, node: usize) -> bool {
        self.is_present[node]
    }

    /// The features, centred, and scaled so that a row's mean squared length is 1. More than 256 columns
    /// are reduced to their leading 192 directions.
    pub fn linear(&self) -> &Matrix<f32> {
        &self.linear
    }

    /// The same under a smooth kernel, so that a straight border here is a curved one there.
    pub fn curved(&self) -> &Matrix<f32> {
        &self.curved
    }

    /// A fair sample of the nodes that have features, or all of them if they are few.
    pub fn sample(&self) -> &[usize] {
        &self.sample
    }
}

/// The rows in an order that their values alone fix.
fn shuffled(features: &Features) -> Vec<usize> {
    // Single precision hides the rounding of sums.
    let bits = |value: f64| u64::from((value as f32).to_bits());
    let hash = |row| {
        features.row(row).iter().fold(0, |hash: u64, &x| hash.wrapping_mul(31) ^ mix(bits(x)))
    };
    let mut keyed = map_indices(features.row_count(), |row| (hash(row), row));
    keyed.sort_unstable();
    // Equal rows are scattered, or a table of few distinct rows would be sampled from one of them.
    for equal in keyed.chunk_by_mut(|(a, _), (b, _)| a == b) {
        for (copy, (hash, _)) in (0..).zip(equal) {
            *hash = mix(hash.wrapping_add(copy));
        }
    }
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, row)| row).collect()
}
