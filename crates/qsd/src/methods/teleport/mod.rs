//! The mixed score of a walk that may jump to any node, and then one likelihood step.

mod clipping;
mod heterophily;
mod likelihood_step;
mod outliers;

use self::clipping::{clip_weights, find_max_weight};
use self::heterophily::{detect_heterophily, score_alternating_walk};
use self::likelihood_step::apply_likelihood_step;
use self::outliers::{fill_without_outliers, has_heavy_outliers};
use super::mixed::Filled;
use super::qsd::fit_eigenvectors;
use super::vote::Votes;
use crate::{
    Component, Eigenvectors, Error, Estimator, Fit, Labels, Method, Properties, Scores, Settings,
    register,
};

/// The gain in log-likelihood at which the alternating walk is preferred. Two equal labellings differ by rounding.
const MIN_LIKELIHOOD_GAIN: f64 = 1.0;

struct Teleport;

register!(Teleport);

impl Method {
    /// Our remedy for the faults of the paper's estimators, in two steps:
    ///
    /// 1. The score of [`mixed`](super::mixed()) on A + (τ/n)·11ᵀ. In units of the largest weight, τ starts at the
    ///    revealed fraction of the nodes, and doubles until every λ_c exceeds 1/√(1 + τ). No tree has a larger
    ///    eigenvalue, so none can then hold the walk. If the labels show that unlike nodes link, a walk of
    ///    alternating sign is tried too, and used if its labels fit a block model better.
    /// 2. Each node takes the likeliest class given its neighbours, who have their revealed labels or those of
    ///    step 1. The block model is fitted to those labels, so unlike classes may link more than like ones.
    ///    Step 1 settles a near tie.
    ///
    /// Outlying weights are clipped first. The scores are those of step 1, so a label need not be the class with the
    /// largest score.
    pub const Teleport: Self = Self::new(&Teleport);
}

impl Estimator for Teleport {
    fn name(&self) -> &'static str {
        "teleport"
    }

    fn properties(&self) -> Properties {
        Properties { runs_distributed: true, takes_any_graph: true, ..Properties::default() }
    }

    fn revision(&self) -> u32 {
        2
    }

    fn memory(&self, known: &Labels) -> usize {
        7 * size_of::<f64>() * known.node_count() * known.class_count()
    }

    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error> {
        let known = component.known();
        let clipped = clip_weights(component);
        let component = clipped.as_ref().unwrap_or(component);
        let max_weight = find_max_weight(&component.walk);
        let first_tau = known.iter().count().max(1) as f64 / known.node_count() as f64;
        let jumping = add_jumps(component, first_tau, max_weight, settings)?;
        let mut fits = vec![run_steps(component, &jumping, fill_without_outliers, settings)?];
        if has_heavy_outliers(&jumping, &*jumping.eigenvectors(settings)?) {
            fits.push(run_steps(
                component,
                &jumping,
                |jumping, solved, votes| Filled::new(jumping, solved, votes),
                settings,
            )?);
        }
        // The second step labels revealed nodes too, from their neighbours. A tie goes to the earlier fit.
        let count_errors = |(fit, _): &(Fit, f64)| {
            known.iter().filter(|&(node, class)| fit.scores.winner(node) != Some(class)).count()
        };
        let (fit, log_likelihood) =
            fits.into_iter().min_by_key(count_errors).expect("there is a fit");
        // Those errors cannot judge the alternating walk: the other copies each label to its neighbours, and so makes few.
        if detect_heterophily(&component.walk, known) {
            let (scores, alternative) =
                score_alternating_walk(component, first_tau * max_weight, settings)?;
            if alternative > log_likelihood + MIN_LIKELIHOOD_GAIN {
                return Ok(scores.into());
            }
        }
        Ok(fit)
    }
}

/// Both steps on `component`, where `fill` turns the eigenvectors of its teleporting walk `jumping` into mixed scores.
/// It also returns the log-likelihood of the first step's labels.
fn run_steps(
    component: &Component,
    jumping: &Component,
    fill: for<'a> fn(&Component, &'a Eigenvectors, &Votes) -> Filled<'a>,
    settings: &Settings,
) -> Result<(Fit, f64), Error> {
    let known = component.known();
    let votes = Votes::count(&jumping.walk, known);
    let mut fit = fit_eigenvectors(jumping, settings, |solved| {
        let filled = fill(jumping, solved, &votes);
        let score = |node, class| filled.score(node, class, votes.get(node, class));
        Scores::from_fn(known.node_count(), known.class_count(), score)
    })?;
    let solved = jumping.eigenvectors(settings)?;
    let filled = fill(jumping, &solved, &votes);
    let first_score = |node, class| filled.score(node, class, votes.get(node, class));
    let (second, log_likelihood) = apply_likelihood_step(component, &fit.scores, first_score);
    fit.scores = fit.scores.decided_by(second);
    Ok((fit, log_likelihood))
}

/// The component with jumps of weight τ·`max_weight`. `tau` is doubled until no tree can hold the walk of any class.
///
/// On a tree with weights up to 1, apply 2xy ≤ t·x² + y²/t to each edge from child to parent, with t = √(1 + τ).
/// That bounds the spectral radius of (D + τ)⁻¹A by 1/t. As τ grows, λ_c tends to the fraction of nodes that are
/// not revealed in c, so the loop ends unless that is 0.
fn add_jumps<'a>(
    component: &'a Component,
    mut tau: f64,
    max_weight: f64,
    settings: &Settings,
) -> Result<Component<'a>, Error> {
    let known = component.known();
    let node_count = known.node_count();
    let revealed_counts = known.class_sizes();
    loop {
        let jumping = component.teleporting(tau * max_weight);
        let solved = jumping.eigenvectors(settings)?;
        let is_safe = |(class, &revealed_count): (usize, &usize)| {
            revealed_count == node_count || solved.eigenvalue(class) > 1.0 / (1.0 + tau).sqrt()
        };
        if revealed_counts.iter().enumerate().all(is_safe) {
            return Ok(jumping);
        }
        tau *= 2.0;
    }
}
