//! How much Table 1 depends on the way that feature tables become graphs.

use std::rc::Rc;

use qsd::Method;
use qsd_datasets::Recipe;
use qsd_features::default_neighbour_count;

use super::table1::{Data, Measured, ROWS, Row, within};
use crate::experiments::recovery::{Recovery, SPECTRAL, TRIALS, with_margin};
use crate::table::{cells, fixed, yes_no};
use crate::{Artefact, Built, Context, Table};

pub const ARTEFACT: Artefact = Artefact {
    name: "sensitivity",
    about: "Sensitivity of Table 1 to k, to scaling and to WDBC's Id column",
    build,
};

fn recipes(dataset: &str, rows: usize) -> Vec<(&'static str, usize, Recipe)> {
    let plain = Recipe::default();
    let usual = default_neighbour_count(rows);
    let mut recipes = Vec::from([5, 10, 20].map(|k| {
        if k == usual {
            ("unscaled (Table 1)", k, plain)
        } else {
            ("unscaled", k, Recipe { k: Some(k), ..plain })
        }
    }));
    recipes.push(("standardised", usual, Recipe { standardise: true, ..plain }));
    if dataset == "wdbc" {
        recipes.extend(
            [5, 10]
                .map(|k| ("unscaled, with Id", k, Recipe { k: Some(k), keep_id: true, ..plain })),
        );
    }
    recipes
}

/// Runs Table 1's trials on the graph of `recipe`, or reuses them if that is Table 1's own.
fn measure_recipe(
    context: &Context,
    row: Row,
    dataset: &str,
    recipe: Recipe,
) -> anyhow::Result<Rc<Measured>> {
    if recipe == Recipe::default() {
        return row.measure(context);
    }
    let loaded = context.dataset(dataset, recipe)?;
    let methods = [SPECTRAL[1], Method::Qsd];
    let recovery = Recovery::on_graph(&loaded.giant, &methods, TRIALS, context.seed_for(row.name))?;
    Ok(Rc::new((loaded.all_nodes, recovery)))
}

fn build(context: &Context) -> anyhow::Result<Built> {
    let columns = "dataset features k giant_nodes spectral_normalised qsd qsd_low qsd_high paper_qsd paper_within_spread";
    let mut numbers = Table::new(columns.split(' '));
    let columns = "Data set|Features|k|Giant|Spectral, normalised|QSD|Paper's QSD|In spread";
    let mut display = Table::new(columns.split('|'));
    for row @ Row { name, data, printed: [_, _, paper] } in ROWS {
        let Data::Bundled(dataset @ ("ionosphere" | "diabetes" | "wdbc" | "spam" | "gisette")) =
            data
        else {
            continue;
        };
        for (features, k, recipe) in
            recipes(dataset, context.dataset(dataset, Recipe::default())?.all_nodes)
        {
            let (_, recovery) = &*measure_recipe(context, row, dataset, recipe)?;
            let spectral = recovery.summary(SPECTRAL[1]);
            let qsd = recovery.summary(Method::Qsd);
            let inside = within(paper, recovery.spread(Method::Qsd)).map_or("", yes_no);
            let start = cells![name, features, k, recovery.nodes()];
            let end = cells![paper, inside];
            let (low, high) = qsd.interval();
            let values = [spectral.mean, qsd.mean, low, high].map(|v| fixed(v, 6));
            numbers.push([&start[..], &values, &end].concat());
            display.push([&start[..], &[spectral, qsd].each_ref().map(with_margin), &end].concat());
        }
    }
    let notes = "Each graph joins two rows when either is among the other's k nearest. Trials, intervals \
                 and \"In spread\" are as in Table 1, which keeps one recipe for all its rows.";
    Ok(Built::Table { numbers, display, notes: notes.into() })
}
