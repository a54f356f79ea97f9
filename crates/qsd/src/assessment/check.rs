/// Probabilities this close to the largest share the prediction with it.
const TIE: f64 = 1e-6;

/// What was predicted for a revealed node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Check {
    pub node: usize,
    /// Its label.
    pub class: usize,
    /// The likeliest class, and its probability.
    pub best: usize,
    pub best_chance: f64,
    /// The probability of the node's own label.
    pub own_chance: f64,
    /// 1 for a right prediction, 0 for a wrong one, and a share for a tie.
    pub credit: f64,
    /// If the label was held out, the share of all labels that was held out with it.
    pub withheld: Option<f64>,
    /// How many nodes it stands for, beside the other held-out labels of its component.
    pub weight: f64,
}

/// The checks in one large component or in many small ones, and the nodes that they speak for.
#[derive(Default)]
pub(crate) struct Stratum {
    pub unrevealed: usize,
    pub checks: Vec<Check>,
    pub doubt: Doubt,
    /// The mean confidence of those nodes, where one fit gave it.
    pub confidence: Option<f64>,
}

/// What held-out labels cannot show. All but the beliefs are shares of the unrevealed nodes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Doubt {
    /// Those that are unlike any labelled node.
    pub unlike_labels: f64,
    /// Those of classes that have no label to spare.
    pub unchecked: f64,
    /// Those that the graph would give to other classes than the labels' shares do.
    pub disputed: f64,
    /// Those that a clear cut took from the class that the checked model gave them.
    pub overruled: f64,
    /// The belief that the labels are no fair sample, so that their weights are estimates too.
    pub unfair: f64,
    /// The belief that the labelled nodes are harder than most.
    pub hard_labels: f64,
}

impl Check {
    pub fn new(node: usize, class: usize, probabilities: &[f64]) -> Self {
        let best_chance = probabilities.iter().copied().fold(0.0, f64::max);
        let is_best = |class: &usize| probabilities[*class] > best_chance - TIE;
        let mut leaders = (0..probabilities.len()).filter(is_best);
        let credit = f64::from(is_best(&class)) / leaders.clone().count().max(1) as f64;
        let best = leaders.next().unwrap_or(class);
        let own_chance = probabilities[class];
        Self { node, class, best, best_chance, own_chance, credit, withheld: None, weight: 1.0 }
    }

    /// The check of a label that the other labels alone decide, with no probabilities to doubt it by.
    pub fn by_rule(node: usize, class: usize, is_right: bool) -> Self {
        let blank = Self { class, best: class, ..Self::new(node, 0, &[0.0]) };
        Self { credit: is_right.into(), ..blank }.held_out(0.0, 1.0)
    }

    pub fn held_out(self, withheld: f64, weight: f64) -> Self {
        Self { withheld: Some(withheld), weight, ..self }
    }
}
