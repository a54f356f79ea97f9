//! Mistakes that a derivation or a program could make.

/// One mistake in the maths. The checks must catch each, and each check must catch one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[allow(missing_docs)]
pub enum Mutation {
    #[strum(to_string = "ρ → 1")]
    RhoOne,
    #[strum(to_string = "ρ → 1/ρ")]
    RhoInverse,
    #[strum(to_string = "ρ → 1.05ρ")]
    RhoLarger,
    #[strum(to_string = "γ → 1.02γ")]
    Gamma,
    #[strum(to_string = "λ̄ → 0.995λ̄")]
    Lambda,
    #[strum(to_string = "The eigengap 1% wider")]
    Eigengap,
    #[strum(to_string = "κ → 1.05κ")]
    Kappa,
    #[strum(to_string = "Exponents halved")]
    ExponentHalved,
    #[strum(to_string = "Exponents doubled")]
    ExponentDoubled,
    #[strum(to_string = "The vote added in place of subtracted")]
    VoteAdded,
    #[strum(to_string = "The vote's weight halved")]
    VoteHalved,
    #[strum(to_string = "Q's sign reversed")]
    SignReversed,
    #[strum(to_string = "Left and right eigenvectors swapped")]
    SidesSwapped,
    #[strum(to_string = "Degrees taken in the subgraph")]
    SubgraphDegrees,
    #[strum(to_string = "Remark 1 reversed, to I − β > 1")]
    RemarkReversed,
    #[strum(to_string = "p and q swapped in Ā")]
    RatesSwapped,
    #[strum(to_string = "Every node's edges replaced by their mean, not one node's")]
    AllLeftOut,
    #[strum(to_string = "Davis–Kahan without its gap")]
    GapDropped,
    #[strum(to_string = "Ties given to the first class")]
    TiesToFirst,
    #[strum(to_string = "mixed not rescaled")]
    NotRescaled,
    #[strum(to_string = "The neighbours' noise ignored")]
    NoiseIgnored,
    #[strum(to_string = "teleport without its second step")]
    NoMajorityStep,
    #[strum(to_string = "teleport without its jumps")]
    NoJumps,
    #[strum(to_string = "balanced left out of the estimators")]
    BalancedLeftOut,
    #[strum(to_string = "Independent classes given fixed sizes")]
    SizesFixed,
    #[strum(to_string = "2I in place of 2I − 1")]
    PartnersNotCounted,
    #[strum(to_string = "The proofs' exponent (a + b)/2 − 1 taken for the true one")]
    ProvedExponent,
    #[strum(to_string = "The cavity equations without the second step")]
    CavityFirstStep,
    #[strum(to_string = "The limit at bounded degree with δ → δ/10")]
    LimitWithFewerLabels,
}

impl Mutation {
    /// Whether it changes the eigenvectors of a graph.
    pub(crate) fn changes_walks(self) -> bool {
        matches!(self, Self::SidesSwapped | Self::SubgraphDegrees)
    }

    /// Whether it can change κQ + wS, or the mean field that this is compared with.
    pub(crate) fn changes_scores(self) -> bool {
        let is_rho = matches!(self, Self::RhoOne | Self::RhoInverse | Self::RhoLarger);
        let is_constant = matches!(self, Self::Gamma | Self::Lambda | Self::Kappa);
        let is_weight = matches!(self, Self::VoteAdded | Self::VoteHalved | Self::SignReversed);
        is_rho || is_constant || is_weight || self.changes_walks()
    }
}
