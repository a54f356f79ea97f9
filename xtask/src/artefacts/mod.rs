//! One file for each table or figure.

mod blocks;
mod bounded_degree;
pub(crate) mod claims;
mod constants;
mod counterexample;
mod eigenvectors;
mod error_rates;
mod estimators;
mod exponents;
mod extensions;
mod lemmas;
mod localisation;
mod mixed_constant;
mod phase_diagram;
mod sensitivity;
pub(crate) mod table1;
mod unequal;
pub(crate) mod verdict_map;

use crate::Artefact;

/// Everything that `reproduce` makes, in order.
pub const ALL: &[Artefact] = &[
    table1::ARTEFACT,
    estimators::ARTEFACT,
    sensitivity::ARTEFACT,
    blocks::ADJACENCY,
    blocks::SUBMATRICES,
    eigenvectors::ARTEFACT,
    constants::ARTEFACT,
    counterexample::ARTEFACT,
    claims::VERDICTS,
    claims::CHECKS,
    claims::MUTATIONS,
    exponents::ARTEFACT,
    error_rates::AGAINST_N,
    error_rates::AGAINST_WEIGHT,
    phase_diagram::ARTEFACT,
    lemmas::AGAINST_N,
    lemmas::AGAINST_DEGREE,
    bounded_degree::ARTEFACT,
    localisation::ARTEFACT,
    unequal::ARTEFACT,
    mixed_constant::FIGURE,
    mixed_constant::TABLE,
    extensions::TABLE,
    extensions::MANY_CLASSES,
    extensions::FIGURE,
];
