use std::fmt::Display;

use qsd_graph::Labels;

use crate::{Assessment, Localisation, Properties, Scores};

/// How a node came by its label, or why it has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// The label was given.
    Revealed,
    /// The method chose the label.
    Predicted,
    /// Two or more classes score the same.
    Tied,
    /// The node's component holds no revealed node.
    Unreachable,
}

impl Status {
    /// The name in output files.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Each node's label, as [`classify`](crate::classify) and a [`Model`](crate::Model) give it.
#[derive(Clone, Debug)]
pub struct Classification {
    /// Each node's class. Tied and unreachable nodes have none.
    pub labels: Labels,
    /// Each node's status.
    pub status: Vec<Status>,
    /// What `auto` chose, how accurate it expects to be, and which labels it doubts.
    pub assessment: Option<Assessment>,
    /// Set if `qsd` or `mixed` has localised on the largest component that it solved.
    pub localisation: Option<Localisation>,
    gives_probabilities: bool,
    confidence: Option<Vec<f32>>,
    /// One row for each node, with NaN for a class that is no candidate there.
    scores: Option<Vec<f64>>,
}

impl Classification {
    /// A label with less confidence than this is in doubt.
    pub const SURE: f64 = 0.8;

    /// The revealed labels, with every other node unreachable.
    pub(crate) fn new(known: &Labels, properties: Properties, with_scores: bool) -> Self {
        let nodes = known.node_count();
        let status = |node| known.get(node).map_or(Status::Unreachable, |_| Status::Revealed);
        Self {
            labels: known.clone(),
            status: (0..nodes).map(status).collect(),
            assessment: None,
            localisation: None,
            gives_probabilities: properties.gives_probabilities,
            confidence: properties.gives_confidence.then(|| vec![1.0; nodes]),
            scores: with_scores.then(|| vec![f64::NAN; nodes * known.class_count()]),
        }
    }

    /// Records a decision, unless the node was revealed.
    #[inline]
    pub(crate) fn decide(&mut self, node: usize, class: Option<usize>, confidence: f64) {
        if self.status[node] != Status::Revealed {
            self.status[node] = class.map_or(Status::Tied, |_| Status::Predicted);
            self.labels.set(node, class);
            if let Some(all) = &mut self.confidence {
                all[node] = confidence as f32;
            }
        }
    }

    #[inline]
    fn keep_scores(&mut self, node: usize, classes: &[usize], score: impl Fn(usize) -> f64) {
        if let Some(all) = &mut self.scores {
            let row = &mut all[node * self.labels.class_count()..];
            for (index, &class) in classes.iter().enumerate() {
                row[class] = score(index);
            }
        }
    }

    /// Records the scores of a part of the graph, given the nodes and classes that it stands for.
    /// The confidence is the winner's score times `discount`.
    pub(crate) fn record(
        &mut self,
        nodes: &[u32],
        classes: &[usize],
        scores: &Scores,
        discount: f64,
    ) {
        for (local, &node) in nodes.iter().enumerate() {
            let node = node as usize;
            let winner = scores.winner(local);
            let confidence = winner.map_or(0.0, |index| discount * scores.get(local, index));
            self.decide(node, winner.map(|index| classes[index]), confidence);
            self.keep_scores(node, classes, |index| scores.get(local, index));
        }
    }

    /// Records a part that has one class, or no unrevealed node.
    pub(crate) fn record_uncontested(&mut self, nodes: &[u32], classes: &[usize], confidence: f64) {
        for node in nodes.iter().map(|&node| node as usize) {
            self.decide(node, Some(classes[0]), confidence);
            if self.gives_probabilities {
                let own = self.labels.get(node);
                self.keep_scores(node, classes, |index| f64::from(own == Some(classes[index])));
            }
        }
    }

    /// Whether the method gives a confidence, which of ours only `auto` does.
    pub fn has_confidence(&self) -> bool {
        self.confidence.is_some()
    }

    /// The chance that the node's label is right, if it has a label. A revealed node has 1.
    #[inline]
    pub fn confidence(&self, node: usize) -> Option<f64> {
        self.labels.get(node).and(self.confidence.as_ref()).map(|all| all[node].into())
    }

    /// Whether all scores for these labels fit in 256 MB, and so are worth keeping unasked.
    pub fn has_few_scores(known: &Labels) -> bool {
        known.node_count() * known.class_count() <= 1 << 25
    }

    /// Whether scores were kept.
    pub fn has_scores(&self) -> bool {
        self.scores.is_some()
    }

    /// Each class's score at `node`, if [`Options::scores`](crate::Options::scores) was set. A class
    /// with no revealed node in the component has NaN.
    pub fn scores(&self, node: usize) -> Option<&[f64]> {
        let width = self.labels.class_count();
        self.scores.as_ref().map(|all| &all[node * width..][..width])
    }

    /// The same for all nodes, row after row.
    pub fn all_scores(&self) -> Option<&[f64]> {
        self.scores.as_deref()
    }

    /// A few lines for the user: what `method` decided, and how far to trust it.
    pub fn summary(&self, method: impl Display) -> String {
        self.summary_naming(method, |class| class)
    }

    /// The same, in which classes go by their names.
    pub fn summary_naming<N: Display>(
        &self,
        method: impl Display,
        class_name: impl Fn(usize) -> N,
    ) -> String {
        let [predicted, tied, unreachable] =
            [Status::Predicted, Status::Tied, Status::Unreachable].map(|status| self.count(status));
        let mut lines = vec![format!(
            "{method}: {predicted} predicted, {tied} tied, {unreachable} unreachable"
        )];
        lines.extend(self.localisation.map(|localisation| format!("warning: {localisation}")));
        lines.extend(self.assessment.as_ref().map(|assessment| assessment.describe(class_name)));
        lines.join("\n")
    }

    /// How many nodes have this status.
    pub fn count(&self, status: Status) -> usize {
        self.status.iter().filter(|&&other| other == status).count()
    }
}
