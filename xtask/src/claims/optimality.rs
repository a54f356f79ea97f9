//! Claims that no estimator does better. Each is tried against every registered estimator.

use qsd::{Method, Needs};
use qsd_graph::Regime;
use qsd_sim::sweep::Plan;
use qsd_sim::{Assignment, Summary};
use qsd_theory::{BoundedLimit, Parameters, Score, Weights};

use super::rates::{EXACT_EXPONENT, over_exact};
use super::{Check, Claim, Hypothesis, Interval, Kind, Tolerance};
use crate::Context;
use crate::experiments::exponents::local;
use crate::experiments::far::far;
use crate::experiments::optimality::{
    GROWTH_MODEL, SizePoint, compare_estimators, measure_balanced_growth,
};
use crate::experiments::recovery::{A, B, DELTA, paper_cell};
use crate::experiments::sweeps;
use crate::maths::{Maths, Mutation};

/// An estimator's error over the genie's. The claim is a ratio of at least 1, and the rest allows for sampling noise.
const RATIO_TO_GENIE: Tolerance = Tolerance::at_least(0.5);
/// Each trial's ratio is truncated here. That keeps the mean a lower bound, and its interval narrow.
const MAX_TRIAL_RATIO: f64 = 3.0;
/// An estimator's exponent over the theorem's, which it must not exceed by more than a prefactor explains.
const EXPONENT_LIMIT: Tolerance = Tolerance::at_most(1.1).failing_above(1.15);
/// The exponent of `balanced` minus the claimed one. The candidates I, 2I − 1 and 2I lie at least 1 apart.
const PAIR_EXPONENT: Tolerance = Tolerance::within(-0.4, 0.4).failing_outside(-0.5, 0.5);
/// An estimator's error minus the limit at bounded degree, which a finite graph may undercut slightly.
const EXCESS_OVER_LIMIT: Tolerance = Tolerance::at_least(-0.02);
const BOUNDED_NODES: usize = 8000;
const BOUNDED_GRAPHS: usize = 10;

pub const CLAIMS: &[Claim] = &[
    Claim {
        name: "Theorem 1, exact balance",
        statement: "With exactly n/2 nodes a class, no equivariant estimator errs less than exp(−(1 + o(1)) nJ/2)",
        kind: Kind::Asymptotic,
        assumes: Hypothesis::Nothing,
        checks: check_exact_balance,
    },
    Claim {
        name: "Theorem 1, independent classes",
        statement: "The same when each node draws its class independently",
        kind: Kind::Asymptotic,
        assumes: Hypothesis::Nothing,
        checks: check_independent_classes,
    },
    Claim {
        name: "Ours 5",
        statement: "Unproved: under exact balance and for I > 1, balanced errs at the rate n^(−(2I − 1) + o(1))",
        kind: Kind::Asymptotic,
        assumes: Hypothesis::Nothing,
        checks: check_pair_exponent,
    },
    Claim {
        name: "Ours 7",
        statement: "Unproved: at bounded degree no estimator errs less than the limit from density evolution",
        kind: Kind::Empirical,
        assumes: Hypothesis::PaperParameters,
        checks: check_bounded_limit,
    },
];

/// A check on the least of several estimators' `values`, which names that estimator.
fn check_minimum(quantity: &str, values: &[(Method, Interval)], tolerance: Tolerance) -> Check {
    let Some((method, _)) = values.iter().min_by(|(_, x), (_, y)| x.value.total_cmp(&y.value))
    else {
        return Check::new(format!("least {quantity}"), Interval::UNKNOWN, tolerance);
    };
    let find_min = |end: fn(&Interval) -> f64| {
        values.iter().map(|(_, interval)| end(interval)).fold(f64::INFINITY, f64::min)
    };
    let minimum = Interval {
        value: find_min(|x| x.value),
        low: find_min(|x| x.low),
        high: find_min(|x| x.high),
    };
    Check::new(
        format!("least {quantity} among {} estimators, that of {method}", values.len()),
        minimum,
        tolerance,
    )
}

fn is_compared(method: Method, maths: Maths) -> bool {
    method.properties().needs != Needs::Truth
        && !(method == Method::Balanced && maths.has(Mutation::BalancedLeftOut))
}

fn compare_with_genie(
    context: &Context,
    maths: Maths,
    assignment: Assignment,
) -> anyhow::Result<Check> {
    let all = compare_estimators(context, assignment)?;
    let genie_rates =
        all.iter().filter(|(method, _)| *method == Method::Genie).flat_map(|(_, rates)| rates);
    let genie_error = Summary::of(genie_rates.copied()).mean;
    let estimators = all.iter().filter(|(method, _)| is_compared(*method, maths));
    let ratios = estimators.map(|(method, rates)| {
        let ratios = rates.iter().map(|rate| (rate / genie_error).min(MAX_TRIAL_RATIO));
        (*method, Interval::mean(ratios).map(|ratio| ratio.max(0.0)))
    });
    Ok(check_minimum("error over the genie's", &Vec::from_iter(ratios), RATIO_TO_GENIE))
}

/// The genie's exponent I where `balanced` is followed in n, and the exponent of `balanced` there.
///
/// A pair's swap probability has the exponent 2I. Dividing by it removes the prefactor, and leaves a power of n.
fn measure_exponent(context: &Context) -> anyhow::Result<(f64, Interval)> {
    let [a, b, delta] = GROWTH_MODEL;
    let genie_exponent = Parameters::new(a, b, delta)?.exponent(Score::Mixed);
    let [small, large] = measure_balanced_growth(context)?;
    let ln_error = |point: &SizePoint| {
        Interval::mean(point.relative_rates.iter().copied()).map(|rate| rate.max(0.0).ln())
    };
    let span = (large.node_count as f64 / small.node_count as f64).ln();
    Ok((
        genie_exponent,
        ln_error(&small).minus(ln_error(&large)).map(|fall| 2.0 * genie_exponent + fall / span),
    ))
}

fn check_exact_balance(context: &Context, maths: Maths) -> anyhow::Result<Vec<Check>> {
    let mut checks = vec![compare_with_genie(context, maths, Assignment::Exact)?];
    if is_compared(Method::Balanced, maths) {
        let (genie_exponent, exponent) = measure_exponent(context)?;
        let ratio = exponent.map(|exponent| exponent / (maths.exponent_factor() * genie_exponent));
        checks.push(Check::new(
            format!("exponent of balanced over I = {genie_exponent:.0}"),
            ratio,
            EXPONENT_LIMIT,
        ));
    }
    Ok(checks)
}

/// Here the genie is the Bayes test, so the claim is that nothing beats it, and that its exponent is nJ/2. The
/// exponent is computed at equal sizes, since their fluctuation changes it by a factor 1 + o(1).
fn check_independent_classes(context: &Context, maths: Maths) -> anyhow::Result<Vec<Check>> {
    let assignment =
        if maths.has(Mutation::SizesFixed) { Assignment::Exact } else { Assignment::Independent };
    let far = far(context, Weights::GENIE)?;
    let ratio = Interval::exactly(far.exponent / (maths.exponent_factor() * far.minimax));
    let rungs = local(context, Method::Genie, Score::Mixed)?;
    Ok(vec![
        compare_with_genie(context, maths, assignment)?,
        Check::new("genie's exponent over nJ/2", ratio, EXACT_EXPONENT),
        over_exact("its error", &rungs[0], Score::Mixed)?,
        over_exact("its error", &rungs[1], Score::Mixed)?,
    ])
}

fn check_pair_exponent(context: &Context, maths: Maths) -> anyhow::Result<Vec<Check>> {
    let (genie_exponent, exponent) = measure_exponent(context)?;
    let partner_power = if maths.has(Mutation::PartnersNotCounted) { 0.0 } else { 1.0 };
    let claimed = 2.0 * maths.exponent_factor() * genie_exponent - partner_power;
    let name = format!("exponent in n less claimed, at I = {genie_exponent:.0}");
    Ok(vec![Check::new(name, exponent.map(|exponent| exponent - claimed), PAIR_EXPONENT)])
}

fn check_bounded_limit(context: &Context, maths: Maths) -> anyhow::Result<Vec<Check>> {
    let delta = if maths.has(Mutation::LimitWithFewerLabels) { DELTA / 10.0 } else { DELTA };
    let limit = context
        .once(&format!("bounded limit {delta}"), || Ok(BoundedLimit::new(A, B, delta)?.giant))?;
    let limit = limit.map_or(f64::NAN, |accuracy| 1.0 - accuracy.value - accuracy.slack);
    let plan = sweeps::plan(
        context,
        &paper_cell(BOUNDED_NODES, Regime::Bounded),
        Method::Genie,
        BOUNDED_GRAPHS * context.effort(),
    );
    let all = sweeps::run_methods(context, Plan { methods: Method::all_for_simulation(), ..plan })?;
    let estimators = all.iter().filter(|(method, _)| is_compared(*method, maths));
    let excesses = estimators
        .map(|(method, rates)| (*method, Interval::mean(rates.iter().map(|rate| rate - limit))));
    Ok(vec![check_minimum("error less the limit", &Vec::from_iter(excesses), EXCESS_OVER_LIMIT)])
}
