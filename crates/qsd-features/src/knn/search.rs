//! The choice of a search algorithm, and the recall of an approximate one.

use std::fmt;

use qsd_graph::{Error, Graph, stream};
use qsd_numerics::parallel::for_each_chunk;
use qsd_numerics::squared_distance;
use rand::seq::index::sample;
use strum::{Display, EnumString, VariantNames};

use super::brute_force;
use super::descent::Descent;
use super::kd_tree::KdTree;
use crate::features::Features;

/// Maximum number of columns for which a k-d tree is tried.
const MAX_TREE_COLUMNS: usize = 32;
/// The tree is used if a query visits less than this fraction of its leaves.
const MAX_VISITED_FRACTION: f64 = 0.2;
/// Maximum number of multiplications in an exact search by default, which take a second or two.
const MAX_EXACT_COST: f64 = 1e11;
/// Fixed cost of a pair of rows, in columns.
const PAIR_OVERHEAD_COLUMNS: usize = 32;
/// Cost of a pair of rows in the tree, relative to its cost in the matrix product.
const RELATIVE_TREE_COST: f64 = 5.0;
/// Number of rows on which recall is measured, which fixes it to about 0.005.
const RECALL_SAMPLE_SIZE: usize = 400;
/// The recall that an approximate search promises.
const TARGET_RECALL: f64 = 0.95;
/// Recall on the sample at which the search stops, so that all rows together meet the target.
const TARGET_SAMPLE_RECALL: f64 = 0.965;
/// Lists that converge below the target grow by half, up to this length beyond k.
const MAX_EXTRA_LENGTH: usize = 64;

/// The measure of distance between two rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Metric {
    /// The Euclidean distance.
    #[default]
    Euclidean,
    /// The angle between the rows, whatever their norms.
    Cosine,
}

/// Whether a search must find every true neighbour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exactness {
    /// Exact, unless the table is so large that an approximate search is faster by seconds.
    #[default]
    BySize,
    /// Always exact.
    Exact,
    /// Always approximate.
    Approximate,
}

/// A search for each row's nearest other rows. Its result depends on neither the thread count nor the CPU.
///
/// ```
/// use qsd_features::{Features, Metric, Search};
///
/// let features = Features::new(vec![1.0, 0.0, 9.0, 1.0, 0.0, 1.0], 2)?;
/// let neighbours = Search::default().run(&Metric::Cosine.prepare(features), &|_| ())?;
/// assert_eq!(neighbours.lists[0], 1);
/// # Ok::<(), qsd_graph::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Search {
    /// The number of neighbours of each row. `None` means [`default_neighbour_count`].
    pub k: Option<usize>,
    /// Whether the neighbours may be approximate.
    pub exactness: Exactness,
    /// The seed of an approximate search.
    pub seed: u64,
}

/// The result of a [`Search`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbours {
    /// Each row's neighbours, nearest first, concatenated.
    pub lists: Vec<u32>,
    /// The number of neighbours of each row.
    pub k: usize,
    /// The measured recall, if the search was approximate.
    pub recall: Option<Recall>,
}

/// An approximate search compared with an exact one, on a sample of the rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recall {
    /// The fraction of the returned neighbours that are no farther than the true kth neighbour.
    pub fraction: f64,
    /// The number of sampled rows.
    pub sample_size: usize,
}

/// The default k: 5 under 1,000 rows, else 10, and always below `row_count`.
pub fn default_neighbour_count(row_count: usize) -> usize {
    if row_count < 1000 { 5 } else { 10 }.min(row_count.saturating_sub(1)).max(1)
}

/// The `k` nearest other rows of each row, nearest first, concatenated.
///
/// A row is excluded from its own list by index, so its duplicates are its nearest neighbours.
/// Distances are sums of squared differences in double precision, and ties go to the lower index.
pub fn nearest_neighbours(features: &Features, k: usize) -> Result<Vec<u32>, Error> {
    Ok(search_exactly(features, k)?.lists)
}

/// The unweighted graph that joins two rows when either is among the other's `k` nearest.
///
/// ```
/// use qsd_features::{Features, nearest_neighbour_graph};
///
/// let line = Features::new(vec![0.0, 1.0, 3.0, 10.0], 1)?;
/// assert_eq!(nearest_neighbour_graph(&line, 1)?.neighbours(2), [1, 3]);
/// # Ok::<(), qsd_graph::Error>(())
/// ```
pub fn nearest_neighbour_graph(features: &Features, k: usize) -> Result<Graph, Error> {
    search_exactly(features, k)?.graph()
}

fn search_exactly(features: &Features, k: usize) -> Result<Neighbours, Error> {
    Search { k: Some(k), exactness: Exactness::Exact, ..Search::default() }.run(features, &|_| ())
}

impl Exactness {
    /// The exactness for an optional `is_exact` flag.
    pub fn from_flag(is_exact: Option<bool>) -> Self {
        match is_exact {
            None => Self::BySize,
            Some(true) => Self::Exact,
            Some(false) => Self::Approximate,
        }
    }
}

impl Metric {
    /// Transforms `features` so that their Euclidean neighbours are their neighbours under this metric.
    pub fn prepare(self, features: Features) -> Features {
        if self == Self::Cosine { features.normalise_rows() } else { features }
    }
}

impl Neighbours {
    /// Exact neighbours that were computed earlier: `k` for each row, concatenated.
    pub fn new(lists: Vec<u32>, k: usize) -> Self {
        Self { lists, k, recall: None }
    }

    /// The unweighted graph that joins two rows when either is among the other's neighbours.
    pub fn graph(&self) -> Result<Graph, Error> {
        let entries = self.lists.iter().enumerate();
        let arcs = entries.map(|(index, &neighbour)| ((index / self.k) as u32, neighbour));
        Graph::from_edges(self.lists.len() / self.k, arcs)
    }
}

impl Recall {
    /// Whether the search stopped below a recall of 0.95, as it does on rows that are nearly pure noise.
    pub fn is_below_target(&self) -> bool {
        self.fraction < TARGET_RECALL
    }
}

impl fmt::Display for Recall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "recall {:.3} on a sample of {} rows", self.fraction, self.sample_size)
    }
}

impl Search {
    /// Searches by Euclidean distance. `progress` receives the completed fraction of the work.
    pub fn run(
        &self,
        features: &Features,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Neighbours, Error> {
        let [row_count, column_count] = features.shape();
        let k = self.k.unwrap_or(default_neighbour_count(row_count));
        let range = format_args!("at least 1 and below the number of rows, {row_count}");
        Error::unless(k >= 1 && k < row_count, "k", k as f64, range)?;

        let may_use_tree =
            column_count <= MAX_TREE_COLUMNS && self.exactness != Exactness::Approximate;
        let tree = may_use_tree.then(|| KdTree::new(features));
        let visited_fraction = tree.as_ref().map_or(1.0, |tree| tree.estimate_visited_fraction(k));
        let exact_cost = (row_count as f64).powi(2)
            * (column_count + PAIR_OVERHEAD_COLUMNS) as f64
            * (RELATIVE_TREE_COST * visited_fraction).min(1.0);
        let is_slow =
            exact_cost > MAX_EXACT_COST.max(estimate_descent_cost(row_count, column_count, k));
        if self.exactness == Exactness::Approximate
            || self.exactness == Exactness::BySize && is_slow
        {
            drop(tree);
            return Ok(self.search_approximately(features, k, progress));
        }
        // Both searches are exact. The product does far more arithmetic, and each operation far faster.
        let lists = match tree.filter(|_| visited_fraction < MAX_VISITED_FRACTION) {
            Some(tree) => tree.find_neighbours(k),
            None => {
                let queries = Vec::from_iter(0..row_count as u32);
                brute_force::find_neighbours(features, &queries, k, progress)
            }
        };
        Ok(Neighbours::new(lists, k))
    }

    fn search_approximately(
        &self,
        features: &Features,
        k: usize,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Neighbours {
        let row_count = features.row_count();
        let distance = |row: u32, other: u32| {
            squared_distance(features.row(row as usize), features.row(other as usize))
        };
        let sample_size = RECALL_SAMPLE_SIZE.min(row_count);
        let sampled_rows = sample(&mut stream(self.seed, 0), row_count, sample_size);
        let queries: Vec<u32> = sampled_rows.into_iter().map(|row| row as u32).collect();
        let exact_lists = brute_force::find_neighbours(features, &queries, k, &|_| ());

        let measure_recall = |descent: &Descent| {
            let count_hits = |(&row, exact_list): (&u32, &[u32])| {
                let limit = distance(row, exact_list[k - 1]);
                let neighbours = descent.neighbours(row as usize, k);
                neighbours.filter(|&other| distance(row, other) <= limit).count()
            };
            let hit_count: usize = queries.iter().zip(exact_lists.chunks(k)).map(count_hits).sum();
            hit_count as f64 / exact_lists.len() as f64
        };
        let mut descent = Descent::new(features, k, self.seed);
        let mut fraction = measure_recall(&descent);
        while fraction < TARGET_SAMPLE_RECALL {
            progress(fraction / TARGET_SAMPLE_RECALL);
            if !descent.run_iteration() && !descent.grow_lists(k + MAX_EXTRA_LENGTH) {
                break;
            }
            fraction = measure_recall(&descent);
        }
        let mut lists = vec![0; row_count * k];
        for_each_chunk(&mut lists, k, &|start, list| {
            for (slot, neighbour) in list.iter_mut().zip(descent.neighbours(start / k, k)) {
                *slot = neighbour;
            }
        });
        Neighbours { lists, k, recall: Some(Recall { fraction, sample_size }) }
    }
}

/// The cost of an approximate search, in multiplications of an exact one.
fn estimate_descent_cost(row_count: usize, column_count: usize, k: usize) -> f64 {
    /// Number of distances that each row needs, divided by k².
    const COMPARISONS_PER_PAIR: usize = 100;
    let comparison_count = row_count as f64 * (COMPARISONS_PER_PAIR * k * k) as f64;
    comparison_count * (column_count + PAIR_OVERHEAD_COLUMNS) as f64
}
