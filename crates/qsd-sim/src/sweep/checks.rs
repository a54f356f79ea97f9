//! Whether a cell's parameters are valid for a sweep's methods.

use std::fmt;

use qsd::{Method, Needs};
use qsd_graph::{BlockModel, Regime};
use qsd_theory::Classes;

use super::error::{Error, create_invalid_error};
use crate::cell::Cell;
use crate::sampling::Reveal;

impl Cell {
    pub(super) fn check(&self, methods: &[Method]) -> Result<(), Error> {
        if self.reveals_every_node().map_err(create_invalid_error)? {
            return Err(create_invalid_error(format!("at {self} no node is left unrevealed")));
        }
        let classes = self.shares.len();
        let needs_two_classes = |method: &&Method| {
            method.properties().two_classes_only || method.properties().is_clustering
        };
        if let Some(method) = methods.iter().find(needs_two_classes).filter(|_| classes > 2) {
            return Err(create_invalid_error(format!(
                "the method {method} needs two classes, and there are {classes}"
            )));
        }
        let needs_equal_classes =
            |method: &&Method| method.properties().needs == Needs::EqualClasses;
        if let Some(method) =
            methods.iter().find(needs_equal_classes).filter(|_| !self.has_two_equal_classes())
        {
            let shares = self.shares_text();
            return Err(create_invalid_error(format!(
                "the method {method} needs two equal classes, and the shares are {shares}"
            )));
        }
        self.compute_kappa(methods).map(drop)
    }

    /// Whether no node stays unrevealed. It fails on a parameter outside its range.
    fn reveals_every_node(&self) -> Result<bool, qsd_graph::Error> {
        let unless = qsd_graph::Error::unless;
        let classes = self.shares.len();
        let range = format!("from 2 to {}", Classes::MOST);
        unless(
            (2..=Classes::MOST).contains(&classes),
            "the number of classes",
            classes as f64,
            range,
        )?;
        unless((0.0..=1.0).contains(&self.noise), "the noise", self.noise, "from 0 to 1".into())?;
        self.power_law.map(BlockModel::check_power_law).transpose()?;
        let reveal = Reveal::fraction(self.delta)?;
        Ok(self.model.class_sizes(&self.shares)?.into_iter().all(|size| reveal.count(size) == size))
    }

    /// Fails unless a probe's edges can be tilted.
    pub(super) fn check_rare(&self) -> Result<(), Error> {
        let (p, q) = self.model.probabilities();
        let requirement = if self.model.regime == Regime::Bounded {
            "the connected regime. At bounded degree errors are never rare"
        } else if self.power_law.is_some() {
            "degrees without a power law"
        } else if self.edge_weights.is_some() {
            "edges without weights"
        } else if self.matrix.is_some() {
            "one rate inside the classes and one across"
        } else if !(0.0 < q && q < p && p < 1.0) {
            "a > b > 0, and an edge probability below 1"
        } else {
            return Ok(());
        };
        Err(create_invalid_error(format!("at {self}: sampling of rare errors needs {requirement}")))
    }

    /// The cell's κ, if one of the methods needs it.
    pub(super) fn compute_kappa(&self, methods: &[Method]) -> Result<Option<f64>, Error> {
        let Some(method) = methods.iter().find(|method| method.properties().needs == Needs::Kappa)
        else {
            return Ok(None);
        };
        let to_error = |reason: &dyn fmt::Display| {
            create_invalid_error(format!("the method {method} is not defined here: {reason}"))
        };
        if !self.has_two_equal_classes() {
            return Err(to_error(&"it needs two equal classes"));
        }
        if self.matrix.is_some() || self.edge_weights.is_some() {
            return Err(to_error(&"it needs the rates a and b, and no edge weights"));
        }
        let (_, finite) = self.theory().map_err(|reason| to_error(&reason))?;
        Ok(Some(finite.kappa()))
    }
}
