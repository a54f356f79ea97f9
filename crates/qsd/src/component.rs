use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use qsd_features::NodeFeatures;
use qsd_graph::{Graph, Labels};
use qsd_solver::{Adjacency, Settings};

use crate::diffusion::Diffusion;
use crate::random_walk::RandomWalk;
use crate::{DenseMatrix, Eigenvectors, Error};

/// What an [`Estimator`](crate::Estimator) is given: a connected graph in which every class has a
/// revealed node. Its nodes and classes are numbered from 0, in an order of its own.
///
/// Only an [undivided](crate::ProblemBuilder::undivided) problem, or one with [features](Self::features),
/// gives any other graph.
#[derive(Clone, Debug)]
pub struct Component<'a> {
    pub(crate) walk: RandomWalk<'a>,
    known: Cow<'a, Labels>,
    pub(crate) truth: Option<Labels>,
    pub(crate) kappa: Option<f64>,
    pub(crate) prior: Option<GivenShares>,
    features: Option<&'a NodeFeatures>,
    eigenvectors: Cache,
}

/// The shares that the user gave a component's classes.
#[derive(Clone, Debug)]
pub(crate) struct GivenShares {
    pub shares: Vec<f64>,
    /// The component's share of the nodes that labels reach. What holds of the whole graph says little
    /// of a small part.
    pub weight: f64,
}

/// The eigenvectors that have been solved so far, which several estimators share.
#[derive(Debug, Default)]
struct Cache {
    solved: Mutex<Option<Arc<Eigenvectors>>>,
}

impl Cache {
    fn lock(&self) -> MutexGuard<'_, Option<Arc<Eigenvectors>>> {
        self.solved.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self { solved: Mutex::new(self.lock().clone()) }
    }
}

impl<'a> Component<'a> {
    pub(crate) fn new(adjacency: Adjacency<'a>, known: Cow<'a, Labels>) -> Self {
        Self::on(RandomWalk::new(adjacency), known)
    }

    fn on(walk: RandomWalk<'a>, known: Cow<'a, Labels>) -> Self {
        Self {
            walk,
            known,
            truth: None,
            kappa: None,
            prior: None,
            features: None,
            eigenvectors: Cache::default(),
        }
    }

    pub(crate) fn with_features(self, features: &'a NodeFeatures) -> Self {
        Self { features: Some(features), walk: self.walk.with_isolated_nodes_as_leaves(), ..self }
    }

    /// The same labels under the walk that [teleports](RandomWalk::teleporting).
    pub(crate) fn teleporting(&self, tau: f64) -> Component<'_> {
        Component::on(self.walk.teleporting(tau), Cow::Borrowed(&self.known))
    }

    /// The graph.
    pub fn graph(&self) -> &Graph {
        self.walk.graph()
    }

    /// The revealed labels.
    pub fn known(&self) -> &Labels {
        &self.known
    }

    /// What is known of each node, if the problem has features that bear on it.
    pub fn features(&self) -> Option<&NodeFeatures> {
        self.features
    }

    /// Each node's total weight of edges.
    pub fn degrees(&self) -> &[f64] {
        &self.walk.degrees
    }

    /// In a simulation, every node's true class.
    pub fn truth(&self) -> Option<&Labels> {
        self.truth.as_ref()
    }

    /// In a simulation of the paper's block model, the weight κ.
    pub fn kappa(&self) -> Option<f64> {
        self.kappa
    }

    /// PX, for the random walk's transition matrix P = D⁻¹A: each row becomes the mean of its
    /// neighbours' rows. It fails unless `matrix` has a row for each node.
    pub fn step(&self, matrix: &DenseMatrix) -> Result<DenseMatrix, Error> {
        self.check_rows(matrix)?;
        Ok(self.walk.step(matrix))
    }

    /// The solution of X = αPX + `sources`, for α from 0 to below 1, to the tolerance in `settings`.
    pub fn diffuse(
        &self,
        alpha: f64,
        sources: DenseMatrix,
        settings: &Settings,
    ) -> Result<DenseMatrix, Error> {
        qsd_graph::Error::unless((0.0..1.0).contains(&alpha), "alpha", alpha, "from 0 to below 1")?;
        self.check_rows(&sources)?;
        let odd = sources.find(|source| !source.is_finite());
        qsd_graph::Error::unless(odd.is_none(), "a source", odd.unwrap_or(0.0), "finite")?;
        let mut system = Diffusion::new(&self.walk, alpha, sources);
        system.refine(settings.tolerance, settings)?;
        Ok(system.values)
    }

    /// The eigenvectors of each class's absorbed walk, to the tolerance in `settings` or better.
    /// Estimators on the same problem share one solve.
    pub fn eigenvectors(&self, settings: &Settings) -> Result<Arc<Eigenvectors>, Error> {
        self.eigenvectors_to(settings.tolerance, settings)
    }

    /// The same, refined towards the residual `goal`.
    pub(crate) fn eigenvectors_to(
        &self,
        goal: f64,
        settings: &Settings,
    ) -> Result<Arc<Eigenvectors>, Error> {
        settings.check()?;
        // The lock is not held during a solve, whose thread may pick up another fit meanwhile.
        let cached = self.eigenvectors.lock().take();
        let mut solved =
            cached.unwrap_or_else(|| Eigenvectors::unsolved(&self.walk, &self.known).into());
        if !solved.meets(goal, settings) {
            Arc::make_mut(&mut solved).refine(&self.walk, goal, settings)?;
        }
        *self.eigenvectors.lock() = Some(solved.clone());
        Ok(solved)
    }

    fn check_rows(&self, matrix: &DenseMatrix) -> Result<(), Error> {
        let rows = matrix.row_count();
        let nodes = self.walk.node_count();
        let range = format_args!("the number of nodes, {nodes}");
        Ok(qsd_graph::Error::unless(rows == nodes, "the number of rows", rows as f64, range)?)
    }
}
