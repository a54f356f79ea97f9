//! How a simulation's nodes get their classes.

use qsd_graph::Stream;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

/// How nodes get their classes, and which are revealed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase", parse_err_ty = String, parse_err_fn = describe_unknown_assignment)]
pub enum Assignment {
    /// Each class has exactly its share of the nodes, and reveals δ of them. This is the paper's model.
    #[default]
    Exact,
    /// Each node draws its class independently, and δ of all nodes are revealed, whatever their classes.
    Independent,
}

impl Assignment {
    /// The name on the command line and in files.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

fn describe_unknown_assignment(name: &str) -> String {
    format!("the assignment is {name:?}: expected exact or independent")
}

/// The class sizes when `node_count` nodes draw their classes independently with the positive `shares`.
/// A class that draws no node takes one from the largest.
pub(crate) fn sample_class_sizes(
    node_count: usize,
    shares: &[f64],
    rng: &mut Stream,
) -> Vec<usize> {
    let distribution = WeightedIndex::new(shares).expect("the shares were checked");
    let mut sizes = vec![0; shares.len()];
    for _ in 0..node_count {
        sizes[rng.sample(&distribution)] += 1;
    }
    while let Some(empty) = sizes.iter().position(|&size| size == 0) {
        *sizes.iter_mut().max().expect("there is a class") -= 1;
        sizes[empty] = 1;
    }
    sizes
}
