//! The error rates. A bound that is loose would hide a mistake, so each exponent is measured, and held
//! against the claimed one from both sides.

use qsd::Method;
use qsd_sim::Summary;
use qsd_theory::{Parameters, Score};

use super::{Check, Claim, Hypothesis, Interval, Kind, Tolerance};
use crate::Context;
use crate::experiments::concentration::{Quantity, degree_ladder};
use crate::experiments::exponents::{Probed, Rung, local, local_rung, probed};
use crate::experiments::far::far;
use crate::experiments::sizes;
use crate::maths::{Maths, Mutation};

/// A simulated exponent over the claimed one. An estimator's constant factor over its linear score may
/// still be changing at these degrees, so a near miss is no failure.
const EXPONENT: Tolerance = Tolerance::within(0.9, 1.1).failing_outside(0.75, 1.33);
/// The same for exact errors, of which only a prefactor is left to differ.
pub(super) const EXACT_EXPONENT: Tolerance = Tolerance::within(0.98, 1.02);
/// A simulated error over one that is exact.
pub(super) const ERROR: Tolerance = Tolerance::within(0.9, 1.1);
/// The fitted ratio of a score's two weights over the claimed one, as the degree grows without end.
const WEIGHTS: Tolerance = Tolerance::within(0.95, 1.05).failing_outside(0.85, 1.15);
/// Below this (ρ − 1)·d̄, the weight of an unrevealed neighbour is lost among the terms of second order.
const LEAST_HIDDEN_SIGNAL: f64 = 0.5;
/// The β at which Remark 1 is tried. With a smaller one, δ is still far from 1 at n = 10⁸.
const BETA: f64 = 0.5;

pub const CLAIMS: &[Claim] = &[
    Claim {
        name: "Theorem 2",
        statement: "qsd errs at the rate n^(−I(ρ, ρ − 1) + o(1))",
        kind: Kind::Asymptotic,
        assumes: Hypothesis::Connected,
        checks: |context, maths| {
            Ok(vec![
                exponent("exponent of qsd", context, maths, Score::Qsd, |probed, _| {
                    probed.library
                })?,
                exponent("of Q", context, maths, Score::Qsd, |probed, maths| {
                    *probed.blend.under(maths)
                })?,
                weights("weights of Q", context, maths, |graph, maths| {
                    *graph.weights.q.under(maths)
                })?,
            ])
        },
    },
    Claim {
        name: "Theorem 3",
        statement: "The vote errs at the rate n^(−I(1, 0) + o(1))",
        kind: Kind::Asymptotic,
        assumes: Hypothesis::Nothing,
        checks: vote,
    },
    Claim {
        name: "Theorem 4",
        statement: "κQ − S errs at the genie's rate n^(−I(1, 1) + o(1))",
        kind: Kind::Asymptotic,
        assumes: Hypothesis::Connected,
        checks: |context, maths| {
            Ok(vec![
                exponent(
                    "exponent of κQ − S",
                    context,
                    maths,
                    Score::Mixed,
                    |probed, maths| *probed.blend.under(maths),
                )?,
                exponent("of mixed", context, maths, Score::Mixed, |probed, _| probed.library)?,
                weights("weights of κQ − S", context, maths, |graph, maths| {
                    *graph.weights.blend.under(maths)
                })?,
                weights("of kappa", context, maths, |graph, _| graph.weights.kappa)?,
                weights("of mixed", context, maths, |graph, _| graph.weights.mixed)?,
            ])
        },
    },
    Claim {
        name: "Lemma 16",
        statement: "The right-eigenvector score plus a weighted vote has its linear score's exponent",
        kind: Kind::Asymptotic,
        assumes: Hypothesis::Connected,
        checks: |context, maths| {
            let right = |probed: &Probed, maths| *probed.right.under(maths);
            Ok(vec![
                exponent("exponent without the vote", context, maths, Score::Qsd, right)?,
                exponent("with it", context, maths, Score::Mixed, right)?,
            ])
        },
    },
    Claim {
        name: "Remark 1",
        statement: "With δ = 1 − n^−β, the vote recovers exactly when I + β > 1",
        kind: Kind::Asymptotic,
        assumes: Hypothesis::Nothing,
        checks: nearly_all_revealed,
    },
];

/// The exact error of a linear score in a rung's cell, as a logarithm. It is NaN without trials.
fn ln_exact<T>(rung: &Rung<T>, score: Score) -> anyhow::Result<f64> {
    if rung.trials.is_empty() {
        return Ok(f64::NAN);
    }
    let (model, finite) = rung.cell.theory()?;
    Ok(finite.ln_error(model.weights(score))?)
}

pub(super) fn over_exact(name: &str, rung: &Rung<f64>, score: Score) -> anyhow::Result<Check> {
    let exact = ln_exact(rung, score)?.exp();
    let name = format!("{name} at degree {:.0} over exact", sizes::degree(&rung.cell));
    Ok(Check::new(name, Interval::weighted_rate(&rung.trials).map(|rate| rate / exact), ERROR))
}

/// The exponent that two rungs show, over the claimed one.
///
/// At these degrees the error has a prefactor and lattice steps, which the linear score's exact error
/// shares. So the fall of one is taken over the fall of the other, times the exact error's own exponent.
fn exponent_over_claimed<T>(
    context: &Context,
    maths: Maths,
    score: Score,
    rungs: &[Rung<T>],
    rate: impl Fn(&T) -> f64,
) -> anyhow::Result<Interval> {
    let ln_error = |rung: &Rung<T>| {
        Interval::weighted_rate(&rung.trials.iter().map(&rate).collect::<Vec<_>>()).map(f64::ln)
    };
    let exact_fall = ln_exact(&rungs[0], score)? - ln_exact(&rungs[1], score)?;
    let exact_exponent = far(context, maths.model.weights(score))?.exponent;
    let fall = ln_error(&rungs[0]).minus(ln_error(&rungs[1]));
    Ok(fall.map(|fall| fall / exact_fall * exact_exponent / maths.exponent(score)))
}

fn exponent(
    name: &str,
    context: &Context,
    maths: Maths,
    score: Score,
    error: fn(&Probed, Maths) -> f64,
) -> anyhow::Result<Check> {
    let rate =
        |probes: &Vec<Probed>| Summary::of(probes.iter().map(|probed| error(probed, maths))).mean;
    let measured = exponent_over_claimed(context, maths, score, &probed(context, score)?, rate)?;
    Ok(Check::new(format!("{name} over claimed"), measured, EXPONENT))
}

/// The fitted weights are off by O(1/d̄), so the top two degrees are extrapolated to remove that. They are
/// also off by about one over a class's revealed nodes, which widens the interval.
fn weights(name: &str, context: &Context, maths: Maths, fitted: Quantity) -> anyhow::Result<Check> {
    let name = format!("{name} over claimed");
    let ladder = degree_ladder(context)?;
    let [.., lower, top] = &ladder[..] else {
        return Ok(Check::new(name, Interval::UNKNOWN, WEIGHTS));
    };
    if maths.model.mean_field().rho_excess * sizes::degree(&lower.cell) < LEAST_HIDDEN_SIGNAL {
        return Ok(Check::new(name, Interval::UNKNOWN, WEIGHTS));
    }
    let ratio = sizes::degree(&top.cell) / sizes::degree(&lower.cell);
    let limit = |(lower, top)| (ratio * fitted(top, maths) - fitted(lower, maths)) / (ratio - 1.0);
    let Interval { value, high, .. } =
        Interval::mean(lower.graphs.iter().zip(&top.graphs).map(limit));
    let revealed = top.cell.delta * top.cell.model.nodes as f64 / 2.0;
    Ok(Check::new(name, Interval::around(value, high - value + 1.0 / revealed), WEIGHTS))
}

fn vote(context: &Context, maths: Maths) -> anyhow::Result<Vec<Check>> {
    let rungs = local(context, Method::Vote, Score::Vote)?;
    let exponent = exponent_over_claimed(context, maths, Score::Vote, &rungs, |&rate| rate)?;
    Ok(vec![
        Check::new("exponent over claimed", exponent, EXPONENT),
        over_exact("error", &rungs[0], Score::Vote)?,
        over_exact("error", &rungs[1], Score::Vote)?,
    ])
}

/// The expected number of wrong nodes must grow as n^(1 − I − β), and simulation must meet it.
fn nearly_all_revealed(context: &Context, maths: Maths) -> anyhow::Result<Vec<Check>> {
    let [a, b, _] = maths.model.values();
    let at = |n: f64| Parameters::new(a, b, 1.0 - n.powf(-BETA));
    let ln_wrong = |n: f64| {
        let model = at(n)?;
        let finite = model.connected(n as u64)?;
        Ok::<_, qsd_theory::Error>(
            finite.hidden().ln() + finite.ln_error(model.weights(Score::Vote))?,
        )
    };
    let [near, far] = [1e8, 1e15];
    let growth = *context.once("remark growth", || {
        Ok(ln_wrong(far)
            .and_then(|last| Ok(last - ln_wrong(near)?))
            .map_or(f64::NAN, |rise| rise / (far / near).ln()))
    })?;
    let sign = if maths.has(Mutation::RemarkReversed) { -1.0 } else { 1.0 };
    let decay = (1.0 - growth) / (maths.exponent(Score::Mixed) + sign * BETA);
    let threshold_error = (growth + BETA).max(0.0) - maths.model.least_beta();
    let rung = context.once("remark", || {
        let nodes = sizes::nodes_for(&at(1000.0)?, 1000.0, 0.25);
        local_rung(context, Method::Vote, sizes::cell(&at(nodes as f64)?, nodes))
    })?;
    Ok(vec![
        // The prefactor 1/√ln n takes 0.02 off the growth.
        Check::new(
            format!("decay at β = {BETA} over I + β"),
            Interval::exactly(decay),
            Tolerance::within(0.9, 1.1),
        ),
        Check::new(
            "least β less claimed",
            Interval::exactly(threshold_error),
            Tolerance::within(-0.05, 0.05),
        ),
        over_exact("error", &rung, Score::Vote)?,
    ])
}
