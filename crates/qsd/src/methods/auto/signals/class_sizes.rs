//! The logarithm of each class's likely share of the nodes, which is the same at every node.

use super::context::{Context, LabelSet, Readings};
use super::signal::{Cost, Signal};
use crate::methods::auto::tuning::Prior;
use crate::{DenseMatrix, Error};

pub(crate) const SIGNAL: Signal = Signal {
    name: "class sizes",
    prior: Prior { with_few_labels: 0.6, with_many: 0.6, spread: 0.4 },
    cost: Cost::FewPasses,
    counts_untested: true,
    compute,
};

fn compute(context: &mut Context) -> Result<Readings, Error> {
    let of_set = |set: &LabelSet| {
        let logs: Vec<f64> = set.shares.iter().map(|share| share.ln()).collect();
        let nodes = set.wanted.as_ref().map_or(context.walk.adjacency.own_rows().len(), Vec::len);
        DenseMatrix::from_rows(nodes, logs.len(), |_, row| row.copy_from_slice(&logs))
    };
    Ok(context.sets.iter().map(of_set).collect())
}
