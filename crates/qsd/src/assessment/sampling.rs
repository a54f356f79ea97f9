use std::fmt::Display;

/// A smaller power of the degree or the density is not worth a mention, however certain.
const NOTABLE_POWER: f64 = 0.5;
/// Fewer held-out labels than this could show only the grossest bias.
const FEWEST_LABELS: usize = 10;

/// What `auto` found of how the labels were picked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampling {
    /// One for each class.
    pub shares: Vec<ClassShare>,
    /// Whether some classes were labelled at a higher rate than others.
    pub is_lopsided: bool,
    /// Whether the labelled nodes are in more doubt than most, as suggested ones are.
    pub are_hard: bool,
    /// The chance of being labelled grows as this power of a node's degree. A fair sample has 0.
    pub by_degree: f64,
    /// And as this power of the density of other labels around it.
    pub by_density: f64,
    /// The share of the unrevealed nodes that are unlike any labelled one in those two ways.
    pub unlike_labels: f64,
    /// How many labels were held out to find this.
    pub held_out: usize,
}

/// One class's share of the labels, and of the nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClassShare {
    /// The class.
    pub class: usize,
    /// Its share of the labels.
    pub labels: f64,
    /// The share of the nodes that it was taken to have.
    pub nodes: f64,
}

impl Sampling {
    /// One line for the user.
    pub(crate) fn describe<N: Display>(&self, class_name: impl Fn(usize) -> N) -> String {
        let mut findings = Vec::new();
        if self.by_degree.abs() > NOTABLE_POWER {
            let which = if self.by_degree > 0.0 { "well" } else { "poorly" };
            findings.push(format!("they favour {which} connected nodes"));
        }
        // A lopsided sample gathers in the favoured class, which is no news.
        let notable_density = if self.is_lopsided { 3.0 * NOTABLE_POWER } else { NOTABLE_POWER };
        if self.by_density > notable_density {
            findings.push("they gather in parts of the graph".into());
        }
        let excess = |share: &&ClassShare| share.labels - share.nodes;
        let favoured = self.shares.iter().max_by(|a, b| excess(a).total_cmp(&excess(b)));
        if let Some(share) = favoured.filter(|_| self.is_lopsided) {
            findings.push(format!(
                "class {} has {:.0}% of them but about {:.0}% of the nodes",
                class_name(share.class),
                100.0 * share.labels,
                100.0 * share.nodes
            ));
        }
        match findings[..] {
            [] if self.are_hard => "the labels are no fair sample".into(),
            [] if self.held_out < FEWEST_LABELS => "too few labels to tell if they are fair".into(),
            [] => "nothing shows that the labels are an unfair sample".into(),
            _ => format!(
                "the labels are no fair sample, which was allowed for: {}",
                findings.join("; ")
            ),
        }
    }
}
