use std::fmt;

use super::check::{Doubt, Stratum};

/// Fewer held-out labels than ten give an interval too wide to mean anything. Their effective number
/// is a ratio, which may round to just under that.
const FEWEST_LABELS: f64 = 9.99;
/// The normal quantile of a 95% interval.
pub(super) const Z: f64 = 1.96;
/// Errors fall as a power of the number of labels, on real graphs seldom above this one.
const LEARNING_CURVE_EXPONENT: f64 = 1.0 / 3.0;

/// With a larger share of the nodes unlike any labelled one, an interval would rest on a guess.
const MOST_UNLIKE_LABELS: f64 = 0.3;
/// Such nodes are taken to be right at least this often, beside the others.
const LEAST_UNLIKE_ACCURACY: f64 = 0.5;
/// A dispute over this share of the nodes counts in full. A small one is mostly sampling noise.
const FULL_DISPUTE: f64 = 0.25;
/// Where the labels' weights are estimates, the rate of errors may be off by this share of itself.
const WEIGHTING_ERROR: f64 = 0.1;

/// Why there is no [`Estimate`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum NoEstimate {
    /// Fewer than ten labels could be held out, or a few of them stand for most of the nodes.
    TooFewLabels,
    /// This share of the nodes is unlike any labelled one, in degree or in distance from labels.
    UnlikeLabels(f64),
    /// The labelled nodes are in more doubt than most, as [suggested](crate::suggest) ones are.
    HardLabels,
}

/// The accuracy on held-out labels, which are weighted to resemble the predicted nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The share that was right.
    pub accuracy: f64,
    /// Wilson's 95% interval, widened for what the held-out labels cannot show.
    pub interval: (f64, f64),
    /// The share that always guessing the commonest class gets right.
    pub majority: f64,
    /// Whether the accuracy is significantly above that.
    pub beats_majority: bool,
    /// How many labels were held out.
    pub held_out: usize,
    /// How many unrevealed nodes lie in the components that those labels speak for.
    pub nodes: usize,
    /// How many more lie in components whose labels could not be checked.
    pub left_out: usize,
}

/// One held-out label.
struct Observation {
    /// How many unrevealed nodes it stands for.
    weight: f64,
    credit: f64,
    class: usize,
    /// The share of all labels that its prediction lacked.
    withheld: f64,
    doubt: Doubt,
    /// That of the nodes that it stands for.
    confidence: f64,
}

impl Estimate {
    pub(super) fn new(strata: &[Stratum]) -> Result<Self, NoEstimate> {
        let (sample, nodes) = observations(strata);
        let mean = |term: &dyn Fn(&Observation) -> f64| {
            sample.iter().map(|one| one.weight * term(one)).sum::<f64>() / nodes as f64
        };
        let unlike_labels = mean(&|one| one.doubt.unlike_labels);
        if unlike_labels > MOST_UNLIKE_LABELS {
            return Err(NoEstimate::UnlikeLabels(unlike_labels));
        }
        if mean(&|one| one.doubt.hard_labels) > 0.5 {
            return Err(NoEstimate::HardLabels);
        }
        // Kish's effective size of a weighted sample.
        let labels = nodes as f64 / mean(&|one| one.weight);
        if sample.is_empty() || labels < FEWEST_LABELS {
            return Err(NoEstimate::TooFewLabels);
        }
        let accuracy = mean(&|one| one.credit);
        let commonest = commonest_class(&sample);
        let majority = mean(&|one| f64::from(one.class == commonest));
        let lead_variance = mean(&|one| (one.credit - f64::from(one.class == commonest)).powi(2));

        // The unrevealed nodes are a finite sample too.
        let (low, high) = wilson_interval(accuracy, 1.0 / labels + 1.0 / nodes as f64);
        let margin = WEIGHTING_ERROR * mean(&|one| one.doubt.unfair) * (1.0 - accuracy);
        // Nodes that the fit is less sure of than its labels turned out to be are harder than those.
        let shortfall = (accuracy - mean(&|one| one.confidence)).max(0.0);
        let unchecked = mean(&|one| one.doubt.unchecked);
        let overruled = mean(&|one| one.doubt.overruled);
        let disputed =
            mean(&|one| one.doubt.disputed * (one.doubt.disputed / FULL_DISPUTE).min(1.0));
        let may_be_wrong =
            unchecked + overruled + disputed + (1.0 - LEAST_UNLIKE_ACCURACY) * unlike_labels;
        let may_be_right = (1.0 - high) * (unchecked + unlike_labels) + overruled;
        let gain_from_all_labels =
            LEARNING_CURVE_EXPONENT * mean(&|one| (1.0 - one.credit) * one.withheld);
        Ok(Self {
            accuracy,
            interval: (
                (low * (1.0 - may_be_wrong) - margin - shortfall).max(0.0),
                (high + may_be_right + gain_from_all_labels + margin).min(1.0),
            ),
            majority,
            beats_majority: accuracy - majority > Z * (lead_variance / labels).sqrt(),
            held_out: sample.len(),
            nodes,
            left_out: strata.iter().map(|stratum| stratum.unrevealed).sum::<usize>() - nodes,
        })
    }
}

/// The held-out labels, and the number of unrevealed nodes that they speak for.
fn observations(strata: &[Stratum]) -> (Vec<Observation>, usize) {
    let mut sample = Vec::new();
    let mut nodes = 0;
    for Stratum { unrevealed, checks, doubt, confidence } in strata {
        let held_out = || checks.iter().filter_map(|check| Some((check, check.withheld?)));
        let total: f64 = held_out().map(|(check, _)| check.weight).sum();
        if *unrevealed == 0 || total == 0.0 {
            continue;
        }
        nodes += unrevealed;
        sample.extend(held_out().map(|(check, withheld)| Observation {
            weight: *unrevealed as f64 * check.weight / total,
            credit: check.credit,
            class: check.class,
            withheld,
            doubt: *doubt,
            confidence: confidence.unwrap_or(check.credit),
        }));
    }
    (sample, nodes)
}

fn commonest_class(sample: &[Observation]) -> usize {
    let mut totals = vec![0.0; sample.iter().map(|one| one.class + 1).max().unwrap_or(0)];
    for one in sample {
        totals[one.class] += one.weight;
    }
    (0..totals.len()).max_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0)
}

/// Wilson's 95% interval for a share that was seen in a sample of 1/`inverse_size`.
fn wilson_interval(share: f64, inverse_size: f64) -> (f64, f64) {
    let spread = Z * Z * inverse_size;
    let margin = (spread * (share * (1.0 - share)).max(0.0) + spread * spread / 4.0).sqrt();
    let end = |sign: f64| ((share + spread / 2.0 + sign * margin) / (1.0 + spread)).clamp(0.0, 1.0);
    (end(-1.0), end(1.0))
}

impl fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { accuracy, interval: (low, high), majority, held_out, nodes, left_out, .. } =
            *self;
        let [accuracy, low, high, majority] = [accuracy, low, high, majority].map(|x| 100.0 * x);
        write!(
            formatter,
            "estimated accuracy: {accuracy:.1}% (95% interval {low:.1}% to {high:.1}%) on "
        )?;
        match left_out {
            0 => write!(formatter, "all {nodes} nodes that labels reach")?,
            _ => write!(formatter, "{nodes} nodes")?,
        }
        writeln!(formatter, ", from {held_out} held-out labels")?;
        if left_out > 0 {
            writeln!(
                formatter,
                "not covered: {left_out} nodes in components with too few labels to check"
            )?;
        }
        if self.beats_majority {
            write!(formatter, "always guessing the commonest class would score {majority:.1}%")
        } else {
            write!(
                formatter,
                "warning: as far as these labels show, the graph does no better than always \
                 guessing the majority class ({majority:.1}%)"
            )
        }
    }
}

impl fmt::Display for NoEstimate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooFewLabels => write!(formatter, "estimated accuracy: too few labels to tell"),
            Self::HardLabels => write!(
                formatter,
                "estimated accuracy: unknown, since the labelled nodes are harder than most, as \
                 suggested ones are. Check the result on some nodes at random to find out"
            ),
            Self::UnlikeLabels(share) => write!(
                formatter,
                "estimated accuracy: unknown, since {:.0}% of the nodes are unlike any labelled one. \
                 Label some nodes at random to find out",
                100.0 * share
            ),
        }
    }
}
