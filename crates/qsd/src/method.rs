//! The registry of estimators.

use std::fmt;
use std::hash::{Hash, Hasher};

use qsd_solver::Settings;

use crate::{Component, Error, Estimator, Fit, Labels, Properties};

/// Lists start with these, roughly the most accurate first. The others follow by name.
const LISTED_FIRST: [&str; 8] =
    ["auto", "teleport", "poisson", "harmonic", "bp", "mixed", "qsd", "vote"];

/// A handle to an [`Estimator`], which is cheap to copy. Two are equal if their names are.
///
/// Every front end takes its methods from [`Method::all`].
///
/// ```
/// use qsd::Method;
///
/// assert_eq!("mixed".parse(), Ok(Method::Mixed));
/// assert_eq!(Method::all()[0], Method::default());
/// ```
#[derive(Clone, Copy)]
pub struct Method {
    estimator: &'static dyn Estimator,
}

inventory::collect!(Method);

/// Adds an [`Estimator`](crate::Estimator) to [`Method::all`](crate::Method::all), from any crate
/// of the program. Write it beside the estimator, outside any function.
///
/// ```
/// # use qsd::{Component, DenseMatrix, Error, Estimator, Fit, Method, Scores, Settings};
/// struct Mine;
///
/// qsd::register!(Mine);
///
/// impl Estimator for Mine {
///     fn name(&self) -> &'static str {
///         "mine"
///     }
///     # fn fit(&self, component: &Component, _: &Settings) -> Result<Fit, Error> {
///     #     Ok(Scores::new(DenseMatrix::one_hot(component.known()), 0.0).into())
///     # }
///     // …
/// }
///
/// # fn main() {
/// assert_eq!("mine".parse(), Ok(Method::new(&Mine)));
/// # }
/// ```
#[macro_export]
macro_rules! register {
    ($estimator:expr) => {
        $crate::submit!($crate::Method::new(&$estimator));
    };
}

impl Method {
    /// A handle to any estimator, registered or not. For one that is made at run time, use
    /// [`Box::leak`], or pass it straight to [`Problem::fit`](crate::Problem::fit).
    pub const fn new(estimator: &'static dyn Estimator) -> Self {
        Self { estimator }
    }

    /// Every registered method that needs only a graph and its labels.
    pub fn all() -> Vec<Self> {
        let mut all = Self::all_for_simulation();
        all.retain(|method| !method.properties().is_for_simulation());
        all
    }

    /// Those, and then the baselines and oracles that only a simulation can run.
    pub fn all_for_simulation() -> Vec<Self> {
        let mut all: Vec<Self> = inventory::iter::<Self>().copied().collect();
        all.sort_by_key(|method| {
            let place = LISTED_FIRST.iter().position(|&name| name == method.name());
            (place.unwrap_or(usize::MAX), method.properties().is_for_simulation(), method.name())
        });
        all
    }

    /// The name on the command line and in files.
    pub fn name(self) -> &'static str {
        self.estimator.name()
    }

    /// What its scores mean, and what it can run on.
    pub fn properties(self) -> Properties {
        self.estimator.properties()
    }

    /// Whether the scores are probabilities.
    pub fn gives_probabilities(self) -> bool {
        self.properties().gives_probabilities
    }

    /// Fails unless the method can run on a [distributed](crate::Distribution) graph.
    pub fn check_shared(self) -> Result<(), Error> {
        check_distributed(self.estimator)
    }
}

pub(crate) fn check_distributed(estimator: &dyn Estimator) -> Result<(), Error> {
    if estimator.properties().runs_distributed {
        return Ok(());
    }
    let able = Method::all().into_iter().filter(|method| method.properties().runs_distributed);
    Err(Error::NotShared { method: estimator.name(), others: listed(able) })
}

fn listed(methods: impl IntoIterator<Item = Method>) -> String {
    methods.into_iter().map(Method::name).collect::<Vec<_>>().join(", ")
}

impl Estimator for Method {
    fn name(&self) -> &'static str {
        self.estimator.name()
    }

    fn properties(&self) -> Properties {
        self.estimator.properties()
    }

    fn revision(&self) -> u32 {
        self.estimator.revision()
    }

    fn memory(&self, known: &Labels) -> usize {
        self.estimator.memory(known)
    }

    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error> {
        self.estimator.fit(component, settings)
    }
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Method {}

impl Hash for Method {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::str::FromStr for Method {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::all().into_iter().find(|method| method.name() == name);
        found.ok_or_else(|| format!("no method is called {name:?}: use {}", listed(Self::all())))
    }
}
