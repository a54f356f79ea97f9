//! Single cells of a sweep, as `qsd simulate` runs them.

use std::rc::Rc;

use qsd::Method;
use qsd_sim::Errors;
use qsd_sim::sweep::{Cell, Grid, Plan};

use crate::Context;

/// The plan for one method in one cell. Every method sees the same graphs there.
pub fn plan(context: &Context, cell: &Cell, method: Method, trials: usize) -> Plan {
    let [n, a, b, delta] = cell.values().map(|value| vec![value]);
    Plan {
        grid: Grid { n, a, b, delta },
        regime: cell.model.regime,
        shares: cell.shares.to_vec(),
        assignment: cell.assignment,
        methods: vec![method],
        trials,
        seed: context.seed_for("cell"),
        ..Plan::default()
    }
}

/// Its errors on each graph.
pub fn errors(context: &Context, plan: Plan) -> anyhow::Result<Rc<Vec<Errors>>> {
    context.once(&format!("{plan:?}"), || {
        Ok(plan.check()?.run_trials()?.values().map(|errors| errors[0]).collect())
    })
}

/// Methods, each with its error rate in every trial.
pub type MethodRates = Rc<Vec<(Method, Vec<f64>)>>;

/// Runs all the methods of `plan` on the same graphs.
pub fn run_methods(context: &Context, plan: Plan) -> anyhow::Result<MethodRates> {
    context.once(&format!("rates of {plan:?}"), || {
        let methods = plan.methods.clone();
        let trials = plan.check()?.run_trials()?;
        let collect_rates =
            |column: usize| trials.values().map(|errors| errors[column].rate()).collect();
        Ok(methods
            .into_iter()
            .enumerate()
            .map(|(column, method)| (method, collect_rates(column)))
            .collect())
    })
}
