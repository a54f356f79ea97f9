//! The accuracy of `teleport` at bounded degree as n → ∞, from its cavity equations. This is not proved.
//!
//! On the Poisson tree, the right eigenvector of the walk that class c absorbs satisfies
//! λ(d_v + τ)π_v = τ·E π + Σ π_w over v's neighbours. With E π = 1 on the giant component, eliminating v's
//! subtree gives π_v = G_v(π_parent + H_v), where, summing over v's children w,
//!
//! G_v = 1 / (λ(d_v + τ) − Σ G_w), or 0 if v is revealed in c, and H_v = τ + Σ G_w·H_w.
//!
//! Summing the first equation over the nodes gives 1 − λ = E[π·votes] / E[(d + τ)π]. A population of subtrees is
//! iterated to the fixed point, and both steps of the method are then applied to its roots.

use rand_pcg::Pcg64Mcg;

use crate::Classes;
use crate::population::{MAX_DEGREE, MIN_GIANT_FRACTION, Offspring, create_rng};

const POPULATION_SIZE: usize = 24_000;
const BURN_IN_ROUNDS: usize = 25;
/// Number of rounds over which λ is averaged before τ is accepted.
const TRIAL_ROUNDS: usize = 10;
const MEASURED_ROUNDS: usize = 100;
/// Below this δ the population holds too few revealed nodes to estimate λ.
const MIN_DELTA: f64 = 0.01;
/// The log-odds within which the method's second step defers to its first.
const TIE_LOG_ODDS: f64 = 0.5;

/// What the cavity equations predict for `teleport` on the giant component.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TeleportPrediction {
    /// The weight τ of the jumps that the method chooses.
    pub tau: f64,
    /// The principal eigenvalue λ.
    pub eigenvalue: f64,
    /// The accuracy of the first step, the mixed score.
    pub first_step_accuracy: f64,
    /// The accuracy after the second step.
    pub accuracy: f64,
}

impl Classes {
    /// Solves the cavity equations, with a sampling error of about 0.001. They need two equal classes with
    /// a > b > 0, δ ≥ 0.01, no edge weights, a giant component, and an expected degree of at most 40.
    ///
    /// ```
    /// let model = qsd_theory::Classes::from_planted(5.0, 1.0, &[1.0, 1.0], 0.1)?;
    /// assert!((model.predict_teleport().unwrap().accuracy - 0.788).abs() < 0.003);
    /// # Ok::<(), qsd_theory::Error>(())
    /// ```
    pub fn predict_teleport(&self) -> Option<TeleportPrediction> {
        let (a, b) = self
            .rates
            .as_planted()
            .filter(|_| self.shares == [0.5, 0.5] && self.edge_weights.is_none())?;
        // The giant component holds about twice the excess of the degree over 1.
        if a <= b
            || b == 0.0
            || self.delta < MIN_DELTA
            || !(1.0 + MIN_GIANT_FRACTION..=MAX_DEGREE).contains(&a.midpoint(b))
        {
            return None;
        }
        let mut population = Population::new(a, b, self.delta);
        loop {
            population.run_rounds(BURN_IN_ROUNDS);
            if population.run_rounds(TRIAL_ROUNDS).eigenvalue > population.compute_tree_bound() {
                return Some(population.run_rounds(MEASURED_ROUNDS));
            }
            population.tau *= 2.0;
        }
    }
}

/// A subtree whose root is unrevealed. In each pair, the first entry is for the walk that the root's class absorbs.
#[derive(Clone, Copy)]
struct Subtree {
    g: [f64; 2],
    h: [f64; 2],
    /// The root's revealed children in each class.
    votes: [f64; 2],
    /// d + τ, with the edge to the parent.
    degree: f64,
    is_infinite: bool,
}

/// A child as its parent sees it: the first entry of each pair is for the parent's class.
struct Branch {
    subtree: Subtree,
    revealed_class: Option<usize>,
}

/// Sums over the roots that are in the giant component.
#[derive(Default)]
struct Sums {
    root_count: f64,
    degree: f64,
    pi: f64,
    mass: f64,
    leak: f64,
    first_step_correct: f64,
    correct: f64,
    /// The numbers of arcs whose ends have the same label after the first step, and different labels.
    arc_counts: [f64; 2],
}

struct Population {
    delta: f64,
    tau: f64,
    eigenvalue: f64,
    /// The weight of a vote in the mixed score (d + τ)π + weight·votes.
    vote_weight: f64,
    /// The log-odds that a neighbour's label adds to the same class in the second step.
    neighbour_log_odds: f64,
    offspring: Offspring,
    subtrees: Vec<Subtree>,
    rng: Pcg64Mcg,
}

impl Population {
    fn new(a: f64, b: f64, delta: f64) -> Self {
        // With G = 0 and a constant G·H, a leaf stands for a neighbour at which π = 1.
        let leaf =
            Subtree { g: [1e-9; 2], h: [1e9; 2], votes: [0.0; 2], degree: 1.0, is_infinite: true };
        Self {
            delta,
            tau: delta,
            eigenvalue: 1.0,
            vote_weight: 1.0,
            neighbour_log_odds: 0.0,
            offspring: Offspring::new(&[a / 2.0, b / 2.0], delta, POPULATION_SIZE),
            subtrees: vec![leaf; POPULATION_SIZE],
            rng: create_rng(),
        }
    }

    /// 1/√(1 + τ). Above it every G is positive.
    fn compute_tree_bound(&self) -> f64 {
        1.0 / (1.0 + self.tau).sqrt()
    }

    /// Advances `count` rounds, and averages what they measure.
    fn run_rounds(&mut self, count: usize) -> TeleportPrediction {
        let rounds: Vec<Sums> = (0..count).map(|_| self.advance()).collect();
        let total = |value: fn(&Sums) -> f64| rounds.iter().map(value).sum::<f64>();
        let root_count = total(|sums| sums.root_count);
        TeleportPrediction {
            tau: self.tau,
            eigenvalue: 1.0 - total(|sums| sums.leak) / total(|sums| sums.mass),
            first_step_accuracy: total(|sums| sums.first_step_correct) / root_count,
            accuracy: total(|sums| sums.correct) / root_count,
        }
    }

    /// Replaces every subtree by one that is a level deeper, and updates the global quantities.
    fn advance(&mut self) -> Sums {
        let mut sums = Sums::default();
        let mut branches = Vec::new();
        let mut subtrees = Vec::with_capacity(POPULATION_SIZE);
        for _ in 0..POPULATION_SIZE {
            self.sample_branches(&mut branches);
            subtrees.push(self.join_branches(&branches, &mut sums));
        }
        for h in subtrees.iter_mut().flat_map(|subtree| &mut subtree.h) {
            *h *= sums.root_count / sums.pi;
        }
        self.subtrees = subtrees;
        // Half steps damp the sampling noise.
        let leak_rate = sums.leak / sums.mass;
        self.eigenvalue = self.eigenvalue.midpoint(1.0 - leak_rate).max(self.compute_tree_bound());
        let revealed_volume = self.delta / 2.0 * sums.degree / sums.root_count;
        self.vote_weight = sums.leak / sums.pi / (self.eigenvalue.powi(2) * revealed_volume);
        self.neighbour_log_odds = ((sums.arc_counts[0] + 1.0) / (sums.arc_counts[1] + 1.0)).ln();
        sums
    }

    fn sample_branches(&mut self, branches: &mut Vec<Branch>) {
        branches.clear();
        for child in self.offspring.sample(&mut self.rng) {
            let mut subtree = self.subtrees[child.member_index];
            if child.is_revealed {
                subtree.g[0] = 0.0;
            }
            // The model is symmetric in its classes, so one population serves both.
            if child.class == 1 {
                for pair in [&mut subtree.g, &mut subtree.h, &mut subtree.votes] {
                    pair.reverse();
                }
            }
            branches
                .push(Branch { subtree, revealed_class: child.is_revealed.then_some(child.class) });
        }
    }

    /// The subtree with these children. The same node without a parent is a root, which is added to `sums`.
    fn join_branches(&self, branches: &[Branch], sums: &mut Sums) -> Subtree {
        let (mut g_sums, mut h, mut votes) = ([0.0; 2], [self.tau; 2], [0.0; 2]);
        for Branch { subtree, revealed_class } in branches {
            for walk in 0..2 {
                g_sums[walk] += subtree.g[walk];
                h[walk] += subtree.g[walk] * subtree.h[walk];
                votes[walk] += f64::from(*revealed_class == Some(walk));
            }
        }
        let degree = branches.len() as f64 + self.tau;
        let is_infinite = branches.iter().any(|branch| branch.subtree.is_infinite);
        if is_infinite {
            let pi = [0, 1].map(|walk| h[walk] / (self.eigenvalue * degree - g_sums[walk]));
            sums.root_count += 1.0;
            sums.degree += degree;
            for (walk, fraction) in [(0, (1.0 - self.delta) / 2.0), (1, 0.5)] {
                sums.pi += fraction * pi[walk];
                sums.mass += fraction * degree * pi[walk];
                sums.leak += fraction * pi[walk] * (votes[walk] + self.tau * self.delta / 2.0);
            }
            self.classify_root(branches, pi, self.compute_first_step(degree, pi, votes), sums);
        }
        let g = g_sums.map(|sum| 1.0 / (self.eigenvalue * (degree + 1.0) - sum));
        Subtree { g, h, votes, degree: degree + 1.0, is_infinite }
    }

    /// The first step's label: 1 for the first class of the pairs, and −1 for the second.
    fn compute_first_step(&self, degree: f64, pi: [f64; 2], votes: [f64; 2]) -> f64 {
        (degree * (pi[1] - pi[0]) + self.vote_weight * (votes[1] - votes[0])).signum()
    }

    /// Applies the second step to a root with the eigenvector entries `pi` and the first step's `label`.
    fn classify_root(&self, branches: &[Branch], pi: [f64; 2], label: f64, sums: &mut Sums) {
        let mut margin = 0.0;
        for &Branch { subtree, revealed_class } in branches {
            let child_pi = [0, 1].map(|walk| subtree.g[walk] * (pi[walk] + subtree.h[walk]));
            let child_label = match revealed_class {
                Some(class) => [1.0, -1.0][class],
                None => self.compute_first_step(subtree.degree, child_pi, subtree.votes),
            };
            margin += child_label;
            // The method counts the edges whose ends are both revealed or both unrevealed.
            match revealed_class {
                Some(class) => sums.arc_counts[class] += self.delta,
                None => sums.arc_counts[usize::from(child_label != label)] += 1.0 - self.delta,
            }
        }
        let log_odds = margin * self.neighbour_log_odds;
        let decision = if log_odds.abs() > TIE_LOG_ODDS { log_odds } else { label };
        sums.first_step_correct += f64::from(label > 0.0);
        sums.correct += f64::from(decision > 0.0);
    }
}
