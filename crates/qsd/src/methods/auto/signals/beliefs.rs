//! The logarithm of belief propagation's marginals, for graphs that a block model nearly fits.

use qsd_numerics::Float;

use super::context::{Context, LabelSet, Readings};
use super::signal::{Cost, Signal};
use crate::Error;
use crate::methods::auto::tuning::Prior;

pub(super) const SIGNAL: Signal = Signal {
    name: "belief propagation",
    prior: Prior { with_few_labels: 0.1, with_many: 0.0, spread: 0.2 },
    cost: Cost::Beliefs,
    counts_untested: false,
    compute,
};

fn compute(context: &mut Context) -> Result<Readings, Error> {
    let floor = context.tuning.belief_floor;
    let of_set = |set: &LabelSet| {
        let beliefs = set.beliefs.expect("this signal is chosen only where there are beliefs");
        let own = context.walk.adjacency.own_rows();
        let rows = set.wanted.as_ref().map_or(own, |nodes| 0..nodes.len());
        beliefs.select_rows(&Vec::from_iter(rows)).map(|belief| (belief + floor).fast_ln())
    };
    Ok(context.sets.iter().map(of_set).collect())
}
