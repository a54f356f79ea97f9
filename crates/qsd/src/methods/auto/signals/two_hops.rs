//! Votes from two steps away: ln(neighbours · P²Y / share + floor), for the weighted labels Y.
//!
//! Two steps join like nodes even where one step joins unlike ones.

use super::context::{Context, Readings, logarithms};
use super::signal::{Cost, Signal};
use crate::Error;
use crate::methods::auto::tuning::Prior;

pub(super) const SIGNAL: Signal = Signal {
    name: "two-hop votes",
    prior: Prior { with_few_labels: 0.0, with_many: 0.2, spread: 0.6 },
    cost: Cost::FewPasses,
    counts_untested: true,
    compute,
};

fn compute(context: &mut Context) -> Result<Readings, Error> {
    let Context { walk, sets, tuning, .. } = &*context;
    let votes = context.weighted_labels().walked(2);
    Ok(logarithms(context.read(&votes, |set, node, row| {
        let neighbours = walk.graph().neighbours(node).len() as f64;
        for (value, share) in row.iter_mut().zip(&sets[set].shares) {
            *value = *value * neighbours / share + tuning.two_hop_floor;
        }
    })))
}
