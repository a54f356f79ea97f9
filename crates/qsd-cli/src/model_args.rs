//! The options of a block model that `simulate`, `generate` and `theory` share.

use qsd_sim::sweep::parse_values;
use qsd_theory::{EdgeWeights, RateMatrix};

/// The values of one parameter. The alias keeps clap from reading a `Vec` as a repeated option.
pub type Values = Vec<f64>;

pub const VALUES_HELP: &str = "VALUES is a list (2,4,8), a range with a step (2:8:0.5) or one with a factor \
                               (1000:64000:x2). Every combination is used.";

pub fn parse_real_values(text: &str) -> Result<Values, String> {
    parse_values(text, false)
}

/// Like [`parse_real_values`], but a range with a factor gives even numbers.
pub fn parse_node_counts(text: &str) -> Result<Values, String> {
    parse_values(text, true)
}

#[derive(clap::Args)]
pub struct ModelArgs {
    /// The classes' relative sizes, such as 3,1 [default: equal]
    #[arg(long, value_delimiter = ',')]
    shares: Option<Vec<f64>>,
    /// The rates of edges between the classes, in place of --a and --b. Rows end in semicolons, as in '5,1;1,5'
    #[arg(long, conflicts_with_all = ["a", "b"])]
    pub matrix: Option<RateMatrix>,
    /// Random weights: exponential[:MEAN], gamma:SHAPE,SCALE, lognormal[:MU,SIGMA] or uniform[:LOW,HIGH]. Values after
    /// a slash are for edges across classes, as in exponential:2/1
    #[arg(long, value_name = "LAW")]
    pub edge_weights: Option<EdgeWeights>,
}

impl ModelArgs {
    /// `--shares`, or else equal ones: one for each row of the matrix or, without one, `default_count`.
    pub fn resolve_shares(&self, default_count: usize) -> Vec<f64> {
        let count = self.matrix.as_ref().map_or(default_count, RateMatrix::class_count);
        self.shares.clone().unwrap_or_else(|| vec![1.0; count])
    }
}
