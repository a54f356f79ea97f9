use qsd_graph::{Graph, Labels};

use super::vote::{from_votes, vote};
use crate::{
    Component, Error, Estimator, Fit, Method, Needs, Properties, Scores, Settings, register,
};

/// The majority over all neighbours' true classes, which no real estimator knows.
///
/// It is the likelihood test for two equal classes with a > b. A sweep knows its model, and runs that model's test
/// instead. No estimator beats the test when classes are drawn independently. When their sizes are fixed,
/// [`Method::Balanced`] can.
pub fn genie(graph: &Graph, truth: &Labels) -> Scores {
    vote(graph, truth)
}

struct Genie;

register!(Genie);

impl Method {
    /// For simulations: [`genie`].
    pub const Genie: Self = Self::new(&Genie);
}

impl Estimator for Genie {
    fn name(&self) -> &'static str {
        "genie"
    }

    fn properties(&self) -> Properties {
        Properties {
            needs: Needs::Truth,
            takes_any_graph: true,
            is_one_pass: true,
            is_local: true,
            ignores_labels: true,
            ..Properties::default()
        }
    }

    fn revision(&self) -> u32 {
        2
    }

    fn fit(&self, component: &Component, _: &Settings) -> Result<Fit, Error> {
        let missing = Error::NeedsSimulation { method: self.name(), needs: "the true classes" };
        let truth = component.truth().ok_or(missing)?;
        Ok(from_votes(&component.walk, truth, |_, _, votes| votes).into())
    }
}
