//! One labelled graph.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use qsd::{Estimator, NodeFeatures, Problem, Settings};
use qsd_datasets::{Datasets, Recipe};
use qsd_graph::{LabelledGraph, Labels};
use qsd_io::{FeatureOptions, FeatureTable, GraphFile, Joining, Names, Network, Source};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::outcome::Outcome;
use super::splits::{Amount, Named};
use crate::full_build::require_full_build;

/// A graph with more edges than this gets fewer splits. Each already has little noise.
const MANY_EDGES: usize = 100_000;
const SPLITS: usize = 10;
/// Labels that are picked as people do get as few.
const SPLITS_IF_LARGE: usize = 4;

pub struct Benchmark {
    pub name: String,
    named: Named,
    features: Option<NodeFeatures>,
}

impl Benchmark {
    /// The graphs in these folders or, with none, the giant components of the bundled data sets that allow tuning.
    pub fn load(folders: &[PathBuf]) -> anyhow::Result<Vec<Self>> {
        if !folders.is_empty() {
            // `graphs/*` also matches any notes that lie beside the folders.
            let folders: Vec<_> = folders.iter().filter(|path| !path.is_file()).collect();
            anyhow::ensure!(
                !folders.is_empty(),
                "name folders that each hold edges.csv and labels.csv"
            );
            return folders.into_iter().map(|folder| Self::read(folder)).collect();
        }
        let datasets = Datasets::open(crate::root().join("datasets"))?;
        let load = |name: &str| {
            let sample = datasets.load(name, Recipe::default())?.giant;
            let nodes = Names::numbered(sample.graph.node_count());
            let classes = Names::numbered(sample.truth.class_count());
            Ok(Self::new(name.into(), sample, nodes, &classes))
        };
        datasets.tuning_names().into_iter().map(load).collect()
    }

    pub fn read(folder: &Path) -> anyhow::Result<Self> {
        if folder.join("features.npz").exists() {
            require_full_build()?;
        }
        let network = network_in(folder)?;
        let name = folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into();
        let sample = LabelledGraph { graph: network.graph, truth: network.labels };
        Ok(Self {
            features: network.features,
            ..Self::new(name, sample, network.names, &network.classes)
        })
    }

    fn new(name: String, mut sample: LabelledGraph, nodes: Names, class_names: &Names) -> Self {
        let mut classes: Vec<String> = class_names.iter().map(String::from).collect();
        classes.sort();
        for (node, class) in sample.truth.clone().iter() {
            let place = classes.partition_point(|name| name.as_str() < class_names.get(class));
            sample.truth.set(node, Some(place));
        }
        Self { name, named: Named { sample, nodes, classes }, features: None }
    }

    pub fn into_sample(self) -> LabelledGraph {
        self.named.sample
    }

    /// The splits that figures are reported on.
    pub fn splits(&self, amount: Amount) -> std::ops::Range<usize> {
        let is_large = self.named.sample.graph.edge_count() > MANY_EDGES;
        let count =
            if is_large || matches!(amount, Amount::Picked(_)) { SPLITS_IF_LARGE } else { SPLITS };
        0..count
    }

    /// A hash of the edges and the classes, by the nodes' names. Two copies of a graph have the same
    /// one only if they also have the same splits.
    pub fn fingerprint(&self) -> String {
        let name = |node: usize| self.named.nodes.get(node);
        let edge =
            |(u, v, weight)| format!("{},{},{weight}", name(u).min(name(v)), name(u).max(name(v)));
        let mut lines: Vec<String> = self.named.sample.graph.edges().map(edge).collect();
        for members in self.named.sample.truth.members() {
            let names = || members.iter().map(|&node| name(node as usize));
            let first = names().min().unwrap_or_default();
            lines.extend(names().map(|name| format!("{name} with {first}")));
        }
        lines.par_sort_unstable();
        hex::encode(&Sha256::digest(lines.join("\n"))[..6])
    }

    /// Each estimator's mean outcome on these splits.
    pub fn outcomes(
        &self,
        estimators: &[&dyn Estimator],
        amount: Amount,
        splits: std::ops::Range<usize>,
    ) -> anyhow::Result<Vec<Outcome>> {
        let on_split = |split| Ok(self.on_split(estimators, &amount.reveal(&self.named, split)?)?);
        let by_split: anyhow::Result<Vec<Vec<Outcome>>> = splits.map(on_split).collect();
        let by_split = by_split.with_context(|| format!("{} with {amount} revealed", self.name))?;
        let mean = |index: usize| Outcome::mean(by_split.iter().map(|all| all[index]));
        Ok((0..estimators.len()).map(mean).collect())
    }

    /// A method that fails has every node wrong.
    fn on_split(
        &self,
        estimators: &[&dyn Estimator],
        known: &Labels,
    ) -> Result<Vec<Outcome>, qsd::Error> {
        let LabelledGraph { graph, truth } = &self.named.sample;
        let problem = Problem::new(graph, known)?;
        let with_features =
            |features| Problem::builder(graph, known).features(Some(features)).build();
        let featured = self.features.as_ref().map(with_features).transpose()?;
        let outcome = |&estimator: &&dyn Estimator| {
            let problem = featured
                .as_ref()
                .filter(|_| estimator.properties().takes_features)
                .unwrap_or(&problem);
            match problem.fit(estimator, &Settings::default()) {
                Ok(model) => Ok(Outcome::of(&model.classification(), truth, known)),
                Err(error) if error.is_the_methods_own() => Ok(Outcome::default()),
                Err(error) => Err(error),
            }
        };
        estimators.par_iter().map(outcome).collect()
    }
}

/// A folder holds `labels.csv`, and either `table.csv` or `edges.csv` with any `features.npz`.
fn network_in(folder: &Path) -> Result<Network, qsd_io::Error> {
    let open = |name: &str| Source::open(folder.join(name));
    let options = FeatureOptions { has_other_labels: true, ..FeatureOptions::default() };
    if folder.join("table.csv").exists() {
        let table = FeatureTable::read(open("table.csv")?, &options)?;
        let joining = Joining { keeps_features: true, ..Joining::default() };
        return table
            .with_labels(open("labels.csv")?, &Default::default(), false)?
            .into_network(&joining, &|_| ());
    }
    let mut file = GraphFile::read(open("edges.csv")?, &Default::default())?;
    if folder.join("features.npz").exists() {
        file = file.with_features(open("features.npz")?, &options)?;
    }
    file.with_labels(open("labels.csv")?, &Default::default())
}
