/// Why nodes could not be classified.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A solver missed its tolerance.
    #[error(
        "the solver did not converge: after {steps} steps its residual is {residual:.1e}, above \
         the tolerance {tolerance:.1e}. Allow more steps, or use another method"
    )]
    NotConverged {
        /// The true residual that it reached.
        residual: f64,
        /// The residual that was required.
        tolerance: f64,
        /// The steps that it took.
        steps: usize,
    },
    /// No node has a label.
    #[error("no node has a label: reveal at least one node in each of two classes")]
    NothingRevealed,
    /// All labels are the same.
    #[error(
        "only one class is revealed: reveal at least one node of a second class, or use rank to find more like these"
    )]
    OneClass,
    /// No node lacks a label.
    #[error("every node already has a label: leave those to be classified unlabelled")]
    EverythingRevealed,
    /// A two-class method was given another number of classes.
    #[error("{method} handles two classes, but {classes} are revealed: use another method")]
    NotTwoClasses {
        /// The method's name.
        method: &'static str,
        /// The number of classes.
        classes: usize,
    },
    /// A method was given more classes than it handles.
    #[error(
        "{method} handles up to {most} classes, but {classes} are revealed: use another method"
    )]
    TooManyClasses {
        /// The method's name.
        method: &'static str,
        /// The number of classes.
        classes: usize,
        /// The most that it handles.
        most: usize,
    },
    /// The job was refused before it began.
    #[error(
        "{what} would need about {:.1} GB of memory, which is more than is free. Memory grows with \
         nodes × classes, except under auto with many classes",
        *needed as f64 / 1e9
    )]
    OutOfMemory {
        /// The method's name, or what else was asked for.
        what: &'static str,
        /// The bytes that it needs.
        needed: usize,
    },
    /// The method needs the whole graph in one process.
    #[error("the method {method} cannot run across ranks. These can: {others}")]
    NotShared {
        /// The method's name.
        method: &'static str,
        /// The methods that can.
        others: String,
    },
    /// The problem has features, and the method cannot use them.
    #[error("{method} takes no features: use auto, or leave them out")]
    TakesNoFeatures {
        /// The method's name.
        method: &'static str,
    },
    /// The problem has features, and is distributed.
    #[error("features need the whole graph in one process")]
    FeaturesAcrossRanks,
    /// [`Settings::interrupt`](crate::Settings::interrupt) was raised.
    #[error("the solve was interrupted")]
    Interrupted,
    /// The spectral split is not unique.
    #[error(
        "the second eigenvalue is repeated, so the spectral split is not unique: use another method"
    )]
    RepeatedEigenvalue,
    /// The method is for simulations, and the problem lacks what it needs.
    #[error("{method} needs {needs}, which only a simulation has")]
    NeedsSimulation {
        /// The method's name.
        method: &'static str,
        /// What it lacks.
        needs: &'static str,
    },
    /// An [`Estimator`](crate::Estimator) failed for a reason of its own.
    #[error("{method} failed: {reason}")]
    Failed {
        /// The method's name.
        method: &'static str,
        /// What went wrong.
        reason: String,
    },
    /// An invalid graph, labelling or parameter.
    #[error(transparent)]
    Invalid(#[from] qsd_graph::Error),
}

impl From<qsd_solver::Error> for Error {
    fn from(error: qsd_solver::Error) -> Self {
        match error {
            qsd_solver::Error::NotConverged { residual, tolerance, steps } => {
                Self::NotConverged { residual, tolerance, steps }
            }
            qsd_solver::Error::Interrupted => Self::Interrupted,
            qsd_solver::Error::Invalid(error) => Self::Invalid(error),
        }
    }
}

impl Error {
    /// Whether another method might succeed on the same graph and labels.
    pub fn is_the_methods_own(&self) -> bool {
        matches!(
            self,
            Self::NotConverged { .. }
                | Self::NotTwoClasses { .. }
                | Self::TooManyClasses { .. }
                | Self::OutOfMemory { .. }
                | Self::RepeatedEigenvalue
                | Self::Failed { .. }
        )
    }
}
