//! The benchmark data sets, checked against their manifest and restricted to giant components.

mod gisette;
mod manifest;
mod neighbour_table;

use std::path::{Path, PathBuf};

use qsd_features::{Features, default_neighbour_count, nearest_neighbour_graph};
use qsd_graph::{LabelledGraph, Labels};
use qsd_io::{Error, FeatureOptions, FeatureTable, GraphFile};

use manifest::{Content, Entry, Manifest};

pub use gisette::compute_gisette_neighbours;
pub use neighbour_table::NeighbourTable;

/// A directory of data sets with its `manifest.csv`.
#[derive(Debug)]
pub struct Datasets {
    directory: PathBuf,
    manifest: Manifest,
}

/// How a feature table becomes a graph. The default is the one recipe behind Table 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    /// The number of neighbours, in place of [`default_neighbour_count`].
    pub k: Option<usize>,
    /// Whether to scale each feature to variance 1.
    pub standardise: bool,
    /// Whether to treat the `Id` column as a feature, which is a mistake worth measuring.
    pub keep_id: bool,
}

/// The giant component of a data set.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The number of nodes before the restriction.
    pub all_nodes: usize,
    /// The giant component and its true labels.
    pub giant: LabelledGraph,
}

impl Dataset {
    fn restrict(whole: LabelledGraph) -> Self {
        Self { all_nodes: whole.graph.node_count(), giant: whole.giant_component() }
    }

    fn from_features(
        name: &str,
        features: Features,
        truth: Labels,
        recipe: Recipe,
    ) -> Result<Self, Error> {
        let features = if recipe.standardise { features.standardised() } else { features };
        let k = recipe.k.unwrap_or(default_neighbour_count(features.row_count()));
        let graph =
            nearest_neighbour_graph(&features, k).map_err(|error| Error::new(name, error))?;
        Ok(Self::restrict(LabelledGraph { graph, truth }))
    }
}

impl Datasets {
    /// Reads the manifest in `directory`.
    pub fn open(directory: impl AsRef<Path>) -> Result<Self, Error> {
        let directory = directory.as_ref().to_owned();
        Ok(Self { manifest: Manifest::read(&directory.join("manifest.csv"))?, directory })
    }

    /// The names of the bundled data sets.
    pub fn names(&self) -> Vec<&str> {
        self.manifest.names()
    }

    /// The names of those that `auto` may be tuned on. The others are held out.
    pub fn tuning_names(&self) -> Vec<&str> {
        self.names().into_iter().filter(|name| self.manifest.allows_tuning(name)).collect()
    }

    /// Loads a bundled data set. A network ignores the recipe.
    pub fn load(&self, name: &str, recipe: Recipe) -> Result<Dataset, Error> {
        let find = |content| self.manifest.find_entry(name, content);
        if let Some(entry) = find(Content::Neighbours) {
            let table = self.decode_neighbour_table(entry)?;
            let k = recipe.k.unwrap_or(default_neighbour_count(table.row_count()));
            let graph = table.build_graph(k, recipe.standardise);
            let graph = graph.map_err(|error| Error::new(name, error))?;
            entry.check_counts(table.row_count(), &graph.truth)?;
            Ok(Dataset::restrict(graph))
        } else if let Some(entry) = find(Content::Features) {
            let keep = Vec::from_iter(recipe.keep_id.then(|| "Id".to_owned()));
            let options = FeatureOptions { keep, ..FeatureOptions::default() };
            let table = FeatureTable::read(entry.open(&self.directory)?, &options)?;
            entry.check_counts(table.names.len(), &table.labels)?;
            let unscaled = qsd_features::Recipe::fit(table.features, qsd_features::Scaling::None);
            let (_, features) = unscaled.map_err(|error| Error::new(name, error))?;
            Dataset::from_features(name, features, table.labels, recipe)
        } else if let Some((edges, labels)) = find(Content::Edges).zip(find(Content::Labels)) {
            let network = GraphFile::read(edges.open(&self.directory)?, &Default::default())?
                .with_labels(labels.open(&self.directory)?, &Default::default())?;
            let graph = network.graph;
            let truth = network.labels;
            let cleaning = network.cleaning;
            edges
                .check_counts(graph.edge_count() + cleaning.merged + cleaning.self_loops, &truth)?;
            labels.check_counts(truth.iter().count(), &truth)?;
            Ok(Dataset::restrict(LabelledGraph { graph, truth }))
        } else {
            Err(Error::new(name, format!("no such data set: try {}", self.names().join(", "))))
        }
    }

    /// Reads the [`NeighbourTable`] of the data set `name`.
    pub fn read_neighbour_table(&self, name: &str) -> Result<NeighbourTable, Error> {
        let message = "the manifest lists no neighbour table for this data set";
        let entry = self.manifest.find_entry(name, Content::Neighbours);
        self.decode_neighbour_table(entry.ok_or_else(|| Error::new(name, message))?)
    }

    fn decode_neighbour_table(&self, entry: &Entry) -> Result<NeighbourTable, Error> {
        NeighbourTable::decode(&entry.file, &entry.read_verified(&self.directory)?[..])
    }
}
