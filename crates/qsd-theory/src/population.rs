//! What both population dynamics share: the children of a node of a Poisson tree.

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand_distr::Poisson;
use rand_pcg::Pcg64Mcg;

/// Below this fraction of the nodes, too few subtrees are infinite to measure the giant component.
pub(crate) const MIN_GIANT_FRACTION: f64 = 0.05;
/// Maximum expected degree. A run takes time in proportion to it, about a second at this value.
pub(crate) const MAX_DEGREE: f64 = 40.0;

/// The generator of every run, so that the same parameters give the same result.
pub(crate) fn create_rng() -> Pcg64Mcg {
    rand::SeedableRng::seed_from_u64(0)
}

/// One child, which stands for a member of its class's population.
pub(crate) struct Child {
    pub class: usize,
    pub member_index: usize,
    pub is_revealed: bool,
}

/// The distribution of the children of a node of one class.
pub(crate) struct Offspring {
    count: Poisson<f64>,
    class: WeightedIndex<f64>,
    delta: f64,
    member_count: usize,
}

impl Offspring {
    /// `means` has the expected number of children in each class, and a positive sum.
    pub fn new(means: &[f64], delta: f64, member_count: usize) -> Self {
        Self {
            count: Poisson::new(means.iter().sum()).expect("the degree is positive"),
            class: WeightedIndex::new(means).expect("the degree is positive"),
            delta,
            member_count,
        }
    }

    pub fn sample<'a>(&'a self, rng: &'a mut Pcg64Mcg) -> impl Iterator<Item = Child> + 'a {
        (0..rng.sample(self.count) as usize).map(|_| Child {
            class: rng.sample(&self.class),
            member_index: rng.random_range(0..self.member_count),
            is_revealed: rng.random::<f64>() < self.delta,
        })
    }
}
