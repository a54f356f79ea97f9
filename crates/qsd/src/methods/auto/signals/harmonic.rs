//! The logarithm of the chance that a walk meets each class first (Zhu, Ghahramani and Lafferty).

use qsd_graph::Labels;

use super::context::{Context, Readings, logarithms};
use super::signal::{Cost, Signal};
use crate::Error;
use crate::methods::auto::clear_cut::leaders;
use crate::methods::auto::tuning::Prior;
use crate::stack::Stack;

/// A total below this is the solver's error, and fades to no opinion.
const UNREACHED: f64 = 1e-9;

pub(crate) const SIGNAL: Signal = Signal {
    name: "harmonic",
    prior: Prior { with_few_labels: 0.0, with_many: 0.4, spread: 0.3 },
    cost: Cost::Solve,
    counts_untested: true,
    compute,
};

fn compute(context: &mut Context) -> Result<Readings, Error> {
    let floor = context.tuning.harmonic_floor / context.layout.classes as f64;
    let chances = context.noted(context.weighted_labels().harmonic(&context.settings)?);
    context.regions = regions(context, &chances);
    Ok(logarithms(context.read(&chances, |_, _, row| {
        to_shares(row);
        for chance in row {
            *chance += floor;
        }
    })))
}

/// Each node's leading class under all labels, if their classes were not weighted.
fn regions(context: &Context, chances: &Stack) -> Option<Labels> {
    let index = context.sets.iter().position(|set| set.wanted.is_none())?;
    let set = &context.sets[index];
    let sizes = set.known.class_sizes().into_iter().zip(&set.totals);
    let gains: Vec<f64> = sizes.map(|(size, total)| size as f64 / total).collect();
    let unweighted = context.walk.rows_from_edges(gains.len(), |node, row| {
        chances.get(index, node, row);
        for (chance, gain) in row.iter_mut().zip(&gains) {
            *chance *= gain;
        }
    });
    Some(leaders(&unweighted, set.known))
}

/// Scales a rough solution's row to a sum of 1.
#[inline]
pub(super) fn to_shares(row: &mut [f64]) {
    for value in row.iter_mut() {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
    let scale = 1.0 / (row.iter().sum::<f64>() + UNREACHED);
    for value in row {
        *value *= scale;
    }
}
