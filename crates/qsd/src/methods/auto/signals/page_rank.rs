//! Personalised PageRank with short walks: the logarithm of each class's share of the walks that
//! reach a node from the revealed ones, over its share of the labels.

use super::context::{Context, Readings, logarithms};
use super::harmonic::to_shares;
use super::signal::{Cost, Signal};
use crate::Error;
use crate::methods::auto::tuning::Prior;

pub(super) const SIGNAL: Signal = Signal {
    name: "short PageRank",
    prior: Prior { with_few_labels: 0.0, with_many: 0.4, spread: 0.15 },
    cost: Cost::Solve,
    counts_untested: true,
    compute,
};

fn compute(context: &mut Context) -> Result<Readings, Error> {
    let tuning = context.tuning;
    let ranks =
        context.noted(context.sources().diffused(tuning.page_rank_damping, &context.settings)?);
    Ok(logarithms(context.read(&ranks, |set, _, row| {
        to_shares(row);
        for (rank, share) in row.iter_mut().zip(&context.sets[set].shares) {
            *rank = *rank / share + tuning.page_rank_floor;
        }
    })))
}
