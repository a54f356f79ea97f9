use std::any::Any;
use std::sync::Arc;

use qsd_solver::Settings;

use crate::assessment::Review;
use crate::{Component, Error, Labels, Scores};

/// A way to score each class at each node. Every method of this crate is one, and so can yours be.
///
/// ```
/// use qsd::{Component, DenseMatrix, Error, Estimator, Fit, Graph, Labels, Problem, Scores, Settings};
///
/// /// Scores each class by the chance that two steps of a random walk end on one of its labels.
/// struct TwoSteps;
///
/// impl Estimator for TwoSteps {
///     fn name(&self) -> &'static str {
///         "two-steps"
///     }
///
///     fn fit(&self, component: &Component, _: &Settings) -> Result<Fit, Error> {
///         let one_step = component.step(&DenseMatrix::one_hot(component.known()))?;
///         Ok(Scores::new(component.step(&one_step)?, 1e-12).into())
///     }
/// }
///
/// let path = Graph::from_edges(6, (1..6).map(|node| (node - 1, node)))?;
/// let known = Labels::new([Some(0), None, None, None, None, Some(1)])?;
/// let problem = Problem::new(&path, &known)?;
/// let labels = problem.fit(&TwoSteps, &Settings::default())?.labels();
/// assert_eq!((labels.get(2), labels.get(3)), (Some(0), Some(1)));
/// # Ok::<(), Error>(())
/// ```
pub trait Estimator: Sync {
    /// The name on the command line and in files. It holds no comma and no space.
    fn name(&self) -> &'static str;

    /// What its scores mean, and what it can run on. The default promises nothing.
    fn properties(&self) -> Properties {
        Properties::default()
    }

    /// Raise it whenever the results change, so that a stored sweep runs this method's trials again.
    fn revision(&self) -> u32 {
        1
    }

    /// The most bytes that a fit to a component with these labels takes. A problem that would not fit
    /// is refused at once. The default allows for three matrices of scores, which a linear solve has.
    fn memory(&self, known: &Labels) -> usize {
        3 * size_of::<f64>() * known.node_count() * known.class_count()
    }

    /// Scores one component, with a row for each of its nodes and a column for each of its classes.
    /// The largest score wins. For a failure of your own, return [`Error::Failed`].
    ///
    /// The component has several classes and an unrevealed node, unless the caller wants scores
    /// everywhere and they are not [probabilities](Properties::gives_probabilities).
    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error>;
}

/// What callers must know of an [`Estimator`]. Start from the default, in which nothing is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Properties {
    /// A node's scores are not negative, and sum to 1.
    pub gives_probabilities: bool,
    /// The winner's probability is calibrated, and is reported as the confidence.
    pub gives_confidence: bool,
    /// It reads [`Component::features`], and so copes with a graph of several components.
    pub takes_features: bool,
    /// It is refused more than two classes.
    pub two_classes_only: bool,
    /// It reads the edges only through [`Component`]'s products and solves, and not through
    /// [`Component::graph`]. So it can run on a [distributed](crate::Distribution) graph.
    pub runs_distributed: bool,
    /// It makes only a pass or two over the edges, which cannot earn back a renumbering of the nodes.
    pub is_one_pass: bool,
    /// A node's label rests on its own edges and its neighbours' labels alone. Sampling of rare errors
    /// then needs no more of the graph, and is far quicker.
    pub is_local: bool,
    /// It can score a graph of several components as one. Simulations then give it the whole graph,
    /// which is what the paper's theory describes.
    pub takes_any_graph: bool,
    /// It finds two clusters, but not their names. So it serves only simulations, which name them in
    /// the better of the two ways.
    pub is_clustering: bool,
    /// It does not read the revealed labels, so a simulation fits it once for each graph.
    pub ignores_labels: bool,
    /// What it must be told.
    pub needs: Needs,
    /// Each fit holds a [`Review`].
    pub(crate) assesses_itself: bool,
}

/// What an [`Estimator`] must be told. Only a simulation has more than the labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Needs {
    /// The graph and the revealed labels.
    #[default]
    Labels,
    /// Also [`Component::truth`].
    Truth,
    /// Also [`Component::kappa`].
    Kappa,
    /// Also that the two classes have the same expected size.
    EqualClasses,
}

impl Properties {
    /// Whether it is a baseline or an oracle that no real problem can use.
    pub fn is_for_simulation(&self) -> bool {
        self.is_clustering || self.needs != Needs::Labels
    }
}

/// What an [`Estimator`] found on one component. Make it from [`Scores`].
#[derive(Clone, Debug)]
pub struct Fit {
    pub(crate) scores: Scores,
    pub(crate) review: Option<Review>,
    state: Option<Arc<dyn Any + Send + Sync>>,
}

impl From<Scores> for Fit {
    fn from(scores: Scores) -> Self {
        Self { scores, review: None, state: None }
    }
}

impl Fit {
    /// Keeps what was solved or learned, for [`Self::state`] to give back.
    pub fn with_state<T: Any + Send + Sync>(self, state: Arc<T>) -> Self {
        Self { state: Some(state), ..self }
    }

    pub(crate) fn with_review(self, review: Review) -> Self {
        Self { review: Some(review), ..self }
    }

    /// The scores, with nodes and classes numbered as in the component.
    pub fn scores(&self) -> &Scores {
        &self.scores
    }

    /// The solved state, if it is a `T`: [`Eigenvectors`](crate::Eigenvectors) for `qsd`, `mixed` and `teleport`,
    /// [`Affinities`](crate::methods::Affinities) for `bp`, and
    /// [`Combiner`](crate::methods::Combiner) where `auto` blends.
    pub fn state<T: Any>(&self) -> Option<&T> {
        self.state.as_deref()?.downcast_ref()
    }
}
