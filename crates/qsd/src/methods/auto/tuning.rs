//! Every number that `auto`'s accuracy depends on.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use qsd_graph::Error;

/// What is expected of a signal's weight, before the held-out labels are seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prior {
    /// The mean, where there are too few labels to check the signal on.
    pub with_few_labels: f64,
    /// The mean, where there are many.
    pub with_many: f64,
    /// How far graphs differ from that, as a standard deviation. It must be positive.
    pub spread: f64,
}

/// One number of a [`Tuning`], for a search to change.
#[derive(Debug)]
#[non_exhaustive]
pub struct TunedNumber<'a> {
    /// Its field, behind its signal's name if it belongs to a [`Prior`].
    pub name: String,
    /// The number itself.
    pub value: &'a mut f64,
    /// The values that are worth trying.
    pub range: RangeInclusive<f64>,
}

impl Prior {
    /// The ranges are the same for every signal, so a search starts with no favourite.
    pub(super) fn numbers_mut(&mut self, signal: &str) -> [TunedNumber<'_>; 3] {
        let number =
            |field, value, range| TunedNumber { name: format!("{signal}: {field}"), value, range };
        [
            number("with_few_labels", &mut self.with_few_labels, 0.0..=1.0),
            number("with_many", &mut self.with_many, 0.0..=0.7),
            number("spread", &mut self.spread, 0.1..=0.8),
        ]
    }
}

/// Declares each field once: with its default and, if a search may change it, its range.
macro_rules! tuning {
    (
        searched { $($(#[$doc:meta])* $name:ident = $default:expr, within $range:expr;)* }
        fixed { $($(#[$fixed_doc:meta])* $fixed:ident: $type:ty = $value:expr;)* }
    ) => {
        /// Every number that `auto`'s accuracy depends on.
        ///
        /// The defaults were set by hand, while watching the mean accuracy on sixteen public graphs,
        /// under each way of picking labels.
        /// `cargo xtask tune` chooses the priors and the numbers up to `most_size_shift` afresh, and
        /// tests that on graphs that it left out. The others trade time for accuracy or set the
        /// level of a test, and each gives its reason.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Tuning {
            /// Priors that replace those of the signals with these names.
            pub priors: BTreeMap<&'static str, Prior>,
            $($(#[$doc])* pub $name: f64,)*
            $($(#[$fixed_doc])* pub $fixed: $type,)*
        }

        impl Tuning {
            pub(super) const DEFAULT: Self =
                Self { priors: BTreeMap::new(), $($name: $default,)* $($fixed: $value,)* };

            pub(super) fn numbers_mut(&mut self) -> Vec<TunedNumber<'_>> {
                let mut numbers = vec![$(
                    TunedNumber { name: stringify!($name).into(), value: &mut self.$name, range: $range }
                ),*];
                for (signal, prior) in &mut self.priors {
                    numbers.extend(prior.numbers_mut(signal));
                }
                numbers
            }
        }
    };
}

tuning! {
    searched {
        /// The mean length of the nearer of the two Poisson walks.
        near_walk_steps = 100.0, within 25.0..=400.0;
        /// The farther walk would cross this many gaps between labels even on a path. A longer one
        /// costs more steps.
        far_walk_gaps = 10.0, within 5.0..=20.0;
        /// What standardised scores are multiplied by, to make probabilities that are nearly a choice.
        hardening = 4.0, within 1.0..=10.0;
        /// The weight of the Poisson scores in each round of sharpening, beside 1 for the new ones.
        anchor_weight = 0.3, within 0.1..=1.0;
        /// The chance that a walk of the short PageRank goes on.
        page_rank_damping = 0.7, within 0.5..=0.95;
        /// Added to a class's lift in that PageRank before the logarithm, so that none is ruled out.
        page_rank_floor = 0.05, within 0.01..=0.3;
        /// The same for the harmonic chances, in all classes together.
        harmonic_floor = 0.05, within 0.01..=0.3;
        /// The same for the votes from two steps away.
        two_hop_floor = 0.5, within 0.1..=2.0;
        /// The same for belief propagation's marginals.
        belief_floor = 1e-4, within 1e-5..=1e-2;
        /// Neighbours are far from independent witnesses: they count as the square root of their
        /// number, up to this number.
        most_neighbours = 30.0, within 10.0..=100.0;
        /// With this many held-out labels, the priors for few and for many labels count alike.
        half_trust_labels = 15.0, within 5.0..=50.0;
        /// The power of the number of labels at which the one gives way to the other.
        trust_steepness = 1.5, within 0.75..=3.0;
        /// With this many held-out labels, weights may stray by half of their priors' spreads.
        half_freedom_labels = 30.0, within 10.0..=100.0;
        /// A standardised score must stand further out to pick one class of many, so weights for few
        /// labels grow as this power of the number of classes.
        class_count_power = 0.3, within 0.0..=0.6;
        /// The spread of the prior on each class's own constant.
        intercept_spread = 0.8, within 0.2..=1.6;
        /// The spread of the prior on each class's weights for a node's degree and its neighbours'.
        degree_spread = 0.3, within 0.1..=0.8;
        /// The chance that a walk goes on, where the density of labels is measured.
        density_damping = 0.9, within 0.7..=0.97;
        /// Added to that density over its mean, before the logarithm.
        density_floor = 0.1, within 0.03..=0.3;
        /// Where labels are no fair sample, the prior of equal sizes counts as this many labels a class,
        size_prior_labels = 2.0, within 0.7..=6.0;
        /// and as this share of the held-out labels, since the graph's word is never exact.
        size_prior_share = 0.05, within 0.02..=0.15;
        /// Where the graph explains this share of the labels' entropy, picking by place is taken to have
        /// skewed their shares half of the way.
        half_skewing_entropy = 0.2, within 0.05..=0.4;
        /// With this many labels a class, its logits move half of the way that its likely size calls for.
        half_firm_labels = 4.0, within 1.5..=12.0;
        /// The most that they move. It is too little to move a clear node.
        most_size_shift = 1.0, within 0.25..=2.0;
    }
    fixed {
        /// The ridge of the discriminant on a node's own features, whose mean squared length is 1. This and
        /// the next eight were set on graphs with features and on tables, which `tune` does not read.
        linear_ridge: f64 = 0.3;
        /// The same on their curved form.
        curved_ridge: f64 = 0.5;
        /// The same with the features around the node, which doubles the length and the noise.
        nearby_ridge: f64 = 4.0;
        /// The same in self-training, as a multiple of the mean scatter. Its labels are guesses, so it is large.
        self_training_ridge: f64 = 1.5;
        /// The weight of the Poisson scores in its first guess, beside 1 for the features.
        first_guess_edges: f64 = 0.5;
        /// Its rounds. Many would drift away from the labels.
        self_training_rounds: usize = 3;
        /// What its standardised scores are multiplied by, to make a neighbour's probabilities.
        feature_hardening: f64 = 2.0;
        /// Added to a class's lift among the neighbours before the logarithm.
        feature_vote_floor: f64 = 0.1;
        /// The weights of edges and of features, beside their priors', in each balance that is tried.
        balances: [[f64; 2]; 3] = [[0.0, 1.0], [0.5, 1.0], [1.0, 0.15]];
        /// Features are left out if they mend none of at least this many held-out labels. Those that mended
        /// one node in ten would get that far once in fourteen times.
        idle_feature_labels: usize = 25;
        /// With this share of the nodes revealed, the priors for few and for many labels count alike.
        half_trust_share: f64 = 0.25;
        /// The spread of the prior on the logarithm of the calibration's sharpness. This and the next
        /// two move only the confidence, and were set by its gap from the accuracy.
        sharpness_spread: f64 = 0.4;
        /// The prior on the share of nodes whose class ignores the graph falls by e in this much.
        noise_scale: f64 = 0.3;
        /// The further such share among nodes that are unlike any labelled one.
        uncovered_noise: f64 = 0.1;
        /// Nodes that are labelled at this share of the mean rate are half covered by the labels.
        least_rate: f64 = 0.15;
        /// How many unrevealed nodes the labels are compared with. They fix a share to about a point.
        controls: usize = 2500;
        /// Labels are as likely as not to favour some nodes if that explains them by this many nats.
        /// A fair sample gets there about once in 3,000.
        uneven_nats: f64 = 8.0;
        /// The same for favouring some classes, beyond what chance gains. With two classes, a fair
        /// sample gets there about once in 100.
        lopsided_nats: f64 = 3.0;
        /// Labels are as likely as not to be harder than most nodes if they rank this many standard
        /// deviations lower. A fair sample gets there about once in 700.
        hard_deviations: f64 = 3.0;
        /// A cut is as likely as not to be followed if the blend's has this many times its conductance.
        /// Cutting through a cloud of points in the plane costs about 6, and at 2 real graphs lose a point.
        clear_cut_ratio: f64 = 3.5;
        /// The power of that ratio at which the odds grow.
        clear_cut_steepness: f64 = 6.0;
        /// What the log odds lose for each further held-out label that the cut gets wrong.
        nats_a_mistake: f64 = 1.5;
        /// The belief that is left for a reading in which only unlike nodes link, where a clear cut fits
        /// the labels as well. It is below a half because such graphs are the rarer.
        unlike_reading: f64 = 0.4;
        /// Past this many scores, and `most_classes_with_covariates`, each node keeps only its leading
        /// classes. The full method takes a few seconds here.
        most_dense_scores: usize = 1 << 22;
        /// Rounds of hardening and spreading the Poisson scores. Each costs two passes.
        sharpening_rounds: usize = 3;
        /// Rounds of finding the shifts for class sizes. Each costs a sum over the nodes.
        size_shift_rounds: usize = 3;
        /// By how many standard deviations a class leads in a piece that only its labels border.
        enclosure_lead: f64 = 1.0;
        /// Labels are plentiful from this number and this share of the nodes on, if they are evenly spread over
        /// nodes and classes. Then the farther walk, further rounds and further sweeps change no accuracy,
        /// and are left out.
        plentiful_labels: usize = 60;
        /// That share.
        plentiful_share: f64 = 0.03;
        /// The relative residual of each linear solve. Finer ones change no accuracy.
        solve_residual: f64 = 3e-3;
        /// The same where labels are plentiful, so that no node needs the faint edge of a signal.
        plentiful_residual: f64 = 0.02;
        /// The number of folds, unless labels are many. Each costs a run of every signal.
        folds: usize = 5;
        /// A fold has about this many labels at most. Beyond that, a smaller share is held out.
        most_fold_labels: usize = 2000;
        /// No more folds are run once this many labels are held out. They pin the accuracy down to
        /// about two points.
        enough_held_out: usize = 1200;
        /// Past this many classes, weights of each class's own cost too much to fit.
        most_classes_with_covariates: usize = 64;
        /// Past this many classes, belief propagation is not tried: it costs classes² for each edge.
        most_belief_classes: usize = 16;
        /// Nor is it tried if the triangles exceed a block model's by this many standard deviations
        /// and by `spare_triangles`.
        triangle_deviations: f64 = 6.0;
        /// The allowance for tiny graphs, in which a count is far from normal.
        spare_triangles: f64 = 3.0;
        /// The residual at which belief propagation stops.
        belief_residual: f64 = 8e-3;
        /// It also stops after this many sweeps, which bounds its cost where its model does not fit.
        most_sweeps: usize = 60;
        /// With plentiful labels, it stops after this many unless it beats a blind guess by then.
        first_sweeps: usize = 12;
        /// Beliefs this close to the classes' shares have learned nothing.
        blank_belief: f64 = 1e-3;
        /// Belief propagation is not taken alone if this share of the nodes is blank.
        most_blank_share: f64 = 0.1;
        /// With this many held-out labels, a misfit of the block model shows without the costly signals.
        confirming_labels: usize = 500;
        /// A misfit of fewer nats than this for each label is not worth the cost of a blend.
        harmless_misfit: f64 = 0.004;
        /// Belief propagation needs no weights, so it wins although it trails the blend by a nat for
        /// each so many labels.
        labels_a_nat: f64 = 50.0;
        /// The most nats that it may trail by.
        most_trailing_nats: f64 = 2.0;
    }
}

impl Tuning {
    /// Fails on the values that would divide by zero.
    pub(super) fn check(&self) -> Result<(), Error> {
        Error::unless(self.folds > 1, "the number of folds", self.folds as f64, "at least 2")?;
        Error::unless(self.most_fold_labels > 0, "most_fold_labels", 0.0, "at least 1")?;
        let of_priors = self.priors.values().map(|prior| prior.spread);
        let mut spreads =
            of_priors.chain([self.intercept_spread, self.degree_spread, self.sharpness_spread]);
        spreads.try_for_each(|spread| Error::unless(spread > 0.0, "a spread", spread, "positive"))
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self::DEFAULT
    }
}
