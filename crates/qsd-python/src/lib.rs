//! `pyqsd._core`: arrays in, the libraries' functions, arrays out. `_core.pyi` describes it.

mod advice;
mod classify;
mod feature_networks;
mod features;
mod function;
mod graph;
mod job;
mod keywords;
mod model_options;
mod names;
mod read;
mod simulate;
mod theory;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::advice::{Explanation, plot, rank, suggest, write_graph};
    #[pymodule_export]
    use super::classify::{Classification, classify, evaluate, quasi_stationary, takes_features};
    #[pymodule_export]
    use super::feature_networks::{attach, join};
    #[pymodule_export]
    use super::features::{NodeFeatures, Recipe};
    #[pymodule_export]
    use super::graph::{Graph, default_neighbours, generate};
    #[pymodule_export]
    use super::job::ConvergenceError;
    #[pymodule_export]
    use super::names::{find_absent, merge_names, read_classes};
    #[pymodule_export]
    use super::read::{EdgeColumns, Network, is_matrix, name_sides, read};
    #[pymodule_export]
    use super::simulate::{simulate, simulation_methods};
    #[pymodule_export]
    use super::theory::{exact_error, exponent, theory};

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const version: &str = env!("CARGO_PKG_VERSION");
}
