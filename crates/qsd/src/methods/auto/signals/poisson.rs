//! Poisson learning (Calder, Cook, Thorpe and Slepčev) at two ranges, sharpened by what the
//! unlabelled nodes say of the cut.

use std::sync::Arc;

use super::context::{Context, Readings};
use super::enclosure::favour_enclosing_classes;
use super::signal::{Cost, Signal};
use crate::Error;
use crate::methods::auto::tuning::Prior;
use crate::stack::{Solved, Stack};

/// A floor under the scale of scores near 1. Where every node is a tie, standardising would
/// otherwise blow their rounding up.
const LEAST_SCALE: f64 = 0.01;

pub(super) const SIGNAL: Signal = Signal {
    name: "Poisson diffusion",
    prior: Prior { with_few_labels: 1.1, with_many: 0.25, spread: 0.3 },
    cost: Cost::Solve,
    counts_untested: true,
    compute,
};

fn compute(context: &mut Context) -> Result<Readings, Error> {
    let scores = sharpened_scores(context)?;
    Ok(context.read(&scores, |_, _, _| ()))
}

/// The signal at every node, which is made once for each context.
pub(super) fn sharpened_scores<'a>(context: &mut Context<'a>) -> Result<Arc<Stack<'a>>, Error> {
    if let Some(scores) = &context.poisson {
        return Ok(scores.clone());
    }
    let anchor = two_ranges(context)?;
    let most = context.tuning.sharpening_rounds;
    let rounds = 0..if context.has_plenty { most.min(1) } else { most };
    let scores = rounds.fold(anchor.clone(), |scores, _| sharpen(context, scores, &anchor));
    let scores = Arc::new(favour_enclosing_classes(context, scores));
    Ok(context.poisson.insert(scores).clone())
}

/// What each class's labels weigh in all, if they are to count the same.
fn balanced_total(context: &Context, set: usize) -> f64 {
    context.layout.labels(set).len() as f64 / context.layout.classes as f64
}

/// The nearer walk's solution where every class's labels weigh the same in all.
pub(crate) fn balanced<'a>(context: &Context<'a>) -> Result<Solved<'a>, Error> {
    let gain = |set, class: usize| balanced_total(context, set) / context.sets[set].totals[class];
    let sources = context.centred_sources(gain);
    diffused_near(context, sources)
}

fn diffused_near<'a>(context: &Context, sources: Stack<'a>) -> Result<Solved<'a>, Error> {
    sources.diffused(1.0 - 1.0 / context.tuning.near_walk_steps, &context.settings)
}

/// The nearer walk's solution. On a connected graph, it follows from the [`balanced`] one by linearity.
fn near<'a>(context: &mut Context<'a>) -> Result<Stack<'a>, Error> {
    let is_connected = context.sets[0].views.is_none_or(|views| views.components.count() == 1);
    if let Some(balanced) = context.balanced.take().filter(|_| is_connected) {
        let balanced = context.noted(balanced);
        let gain = |set: usize, class: usize| {
            context.sets[set].totals[class] / balanced_total(context, set)
        };
        return Ok(balanced.scaled(gain).centred_on(|set, class| context.sets[set].shares[class]));
    }
    let sources = context.centred_sources(|_, _| 1.0);
    Ok(context.noted(diffused_near(context, sources)?))
}

/// The sum of the standardised scores from a nearer and a farther walk.
fn two_ranges<'a>(context: &mut Context<'a>) -> Result<Stack<'a>, Error> {
    let scores = |values: Stack<'a>| {
        let sizes = values.sizes();
        standardised(values, |set| LEAST_SCALE * sizes[set].min(1.0))
    };
    let near = scores(near(context)?);
    if context.has_plenty {
        return Ok(near);
    }
    // On a path, a walk takes the square of a distance to cross it.
    let damping = 1.0 - (context.revealed_share / context.tuning.far_walk_gaps).powi(2);
    let sources = context.centred_sources(|_, _| 1.0);
    let far = scores(context.noted(sources.diffused(damping, &context.settings)?));
    Ok(standardised(far.mixed(&near, [1.0, 1.0]), |_| 1.0))
}

/// One round of threshold dynamics: hardens the scores, spreads them two steps, and evens out the
/// classes' sizes. A share of `anchor` keeps the result near the labels.
fn sharpen<'a>(context: &Context, scores: Stack<'a>, anchor: &Stack<'a>) -> Stack<'a> {
    let Context { sets, tuning, .. } = context;
    let hard = scores.hardened(tuning.hardening);
    let (volumes, sizes) = (hard.means_by_degree(), hard.means());
    let gain = |set: usize, class: usize| (sets[set].shares[class] / sizes[set][class]).sqrt();
    let shift =
        |set: usize, class: usize| sets[set].shares[class] - volumes[set][class] * gain(set, class);
    let spread = hard.walked(2).scaled_and_shifted(gain, shift).centred();
    let weight = tuning.anchor_weight;
    standardised(spread, |_| LEAST_SCALE)
        .mixed(anchor, [1.0, weight].map(|own| own / (1.0 + weight)))
}

/// Scales the unrevealed nodes' centred rows to a mean square of 1, but by dividing by no less than
/// `floor(set)`.
fn standardised<'a>(values: Stack<'a>, floor: impl Fn(usize) -> f64) -> Stack<'a> {
    /// All scores are zero if no component holds two classes.
    const LEAST_SIZE: f64 = 1e-30;
    let sizes = values.unrevealed_sizes();
    values.scaled(|set, _| 1.0 / sizes[set].max(floor(set)).max(LEAST_SIZE))
}
