//! The methods that the paper does not have, on its data.

use qsd::{Method, Settings};
use qsd_datasets::Recipe;
use qsd_graph::LabelledGraph;
use qsd_plot::{Figure, evaluation_panel};
use qsd_sim::{Evaluation, Reveal};
use rayon::prelude::*;

use super::table1::{Data, ROWS};
use crate::experiments::recovery::{self, Recovery, record};
use crate::table::{cells, yes_no};
use crate::{Artefact, Built, Context, Table};

pub const TABLE: Artefact = Artefact {
    name: "extensions",
    about: "Recovery rates of the methods that the paper does not have",
    build: table,
};

pub const MANY_CLASSES: Artefact = Artefact {
    name: "many_classes",
    about: "Recovery rates on networks with weights or more than two classes",
    build: many_classes,
};

pub const FIGURE: Artefact = Artefact {
    name: "revealed_fraction",
    about: "Accuracy against the revealed fraction on the bundled data",
    build: figure,
};

const METHODS: [Method; 6] =
    [Method::Qsd, Method::Teleport, Method::Harmonic, Method::Poisson, Method::Bp, Method::Auto];
/// The first of Table 1's trials. `auto` would take too long on them all.
const TRIALS: usize = 25;

fn table(context: &Context) -> anyhow::Result<Built> {
    let mut numbers = Recovery::numbers();
    let mut display = Table::new(["Data set"].into_iter().chain(METHODS.map(Method::name)));
    for row in ROWS {
        let (_, recovery) = row.run(context, &METHODS, TRIALS)?;
        let mut shown = cells![row.name];
        shown.extend(METHODS.map(|method| {
            record(&mut numbers, row.name, method.name(), &recovery.summary(method))
        }));
        display.push(shown);
    }
    let notes = format!(
        "The trials are the first {TRIALS} of Table 1, and a tie is half an error. No method is told a model's parameters."
    );
    Ok(Built::Table { numbers, display, notes })
}

fn many_classes(context: &Context) -> anyhow::Result<Built> {
    let methods = [Method::Vote, Method::Qsd, Method::Mixed, Method::Teleport, Method::Auto];
    let mut display = Table::new(
        ["Network", "Nodes", "Classes", "Weights"].into_iter().chain(methods.map(Method::name)),
    );
    let mut numbers = Recovery::numbers();
    for name in ["karate", "polbooks", "football"] {
        let dataset = context.dataset(name, Recipe::default())?;
        let LabelledGraph { graph, truth } = &dataset.giant.sample;
        let recovery =
            Recovery::on_graph(&dataset.giant, &methods, recovery::TRIALS, context.seed_for(name))?;
        let mut shown =
            cells![name, graph.node_count(), truth.class_count(), yes_no(graph.is_weighted())];
        shown
            .extend(methods.map(|method| {
                record(&mut numbers, name, method.name(), &recovery.summary(method))
            }));
        display.push(shown);
    }
    let notes =
        "A tenth of each class is revealed, and a tie is half an error, as in Table 1.".into();
    Ok(Built::Table { numbers, display, notes })
}

fn figure(context: &Context) -> anyhow::Result<Built> {
    let evaluation = Evaluation {
        picking: None,
        methods: vec![
            Method::Qsd,
            Method::Teleport,
            Method::Harmonic,
            Method::Poisson,
            Method::Auto,
        ],
        reveals: [0.01, 0.03, 0.1, 0.3]
            .into_iter()
            .map(Reveal::fraction)
            .collect::<Result<_, _>>()?,
        trials: 6,
        seed: context.seed_for("fractions"),
        solver: Settings::default(),
    };
    let mut datasets = Vec::new();
    for row in ROWS {
        if let Data::Bundled(name) = row.data {
            datasets
                .push((row.name, context.dataset(name, Recipe::default())?.giant.sample.clone()));
        }
    }
    let panels = datasets.par_iter().map(|(title, sample)| {
        let rows = evaluation.run(&sample.graph, &sample.truth, || ())?;
        anyhow::Ok(evaluation_panel(&rows).titled(*title))
    });
    Ok(Built::Figure(Figure::grid(panels.collect::<Result<_, _>>()?, 3)))
}
