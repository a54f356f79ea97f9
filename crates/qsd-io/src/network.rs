//! The steps from a graph file and its labels to a [`Network`].

use qsd_features::NodeFeatures;
use qsd_graph::{Cleaning, Graph, Labels};

use crate::labels::{self, Known};
use crate::unicode::as_shown;
use crate::{
    Error, Format, GraphFile, GraphOptions, Keep, LabelOptions, Message, Names, Original, Sides,
    Source,
};

/// A graph with its names and labels, ready to classify.
#[derive(Clone, Debug)]
pub struct Network {
    /// The graph.
    pub graph: Graph,
    /// Each node's name.
    pub names: Names,
    /// Each node's side, if the graph was read as bipartite.
    pub sides: Option<Sides>,
    /// The labels that were given.
    pub labels: Labels,
    /// Each class's name, sorted: by value if all are numbers, else as text.
    pub classes: Names,
    /// What is known of each node apart from its edges, if anything.
    pub features: Option<NodeFeatures>,
    /// The attributes and edges as the file had them, if they were kept.
    pub original: Option<Original>,
    /// What was merged and dropped.
    pub cleaning: Cleaning,
    /// What the readers decided that the user may want to know.
    pub notes: Vec<Message>,
}

impl Network {
    /// The node with this name, or with one that shows alike.
    pub fn node(&self, name: &str) -> Option<usize> {
        let shown = as_shown(name.trim());
        let find = |is_it: &dyn Fn(&str) -> bool| self.names.iter().position(is_it);
        find(&|own| own == name).or_else(|| find(&|own| as_shown(own) == shown))
    }
}

impl GraphFile {
    /// Reads a graph in any [`Format`].
    pub fn read(source: Source, options: &GraphOptions) -> Result<Self, Error> {
        let (format, source) = Format::of(source, options)?;
        let file = format.read(source, options)?;
        if file.index.names.is_empty() {
            return Err(Error::new(&file.name, "the file holds no edges"));
        }
        Ok(file)
    }

    /// Builds the graph, with labels from a table or a Pajek partition.
    pub fn with_labels(mut self, source: Source, options: &LabelOptions) -> Result<Network, Error> {
        let known = labels::read(source, &mut self, options)?;
        self.finish(known)
    }

    /// Builds the graph, with the labels in [`GraphOptions::label_attribute`], or else those among its
    /// [features](Self::with_features). It fails if there are none, unless [`LabelOptions::may_be_absent`].
    pub fn with_own_labels(mut self, options: &LabelOptions) -> Result<Network, Error> {
        let mut known = Known::new(&self.name, options, self.exact_names);
        let may_lack_labels = options.may_be_absent && self.attributes.label.is_none();
        if self.label_by_features(&mut known)? || may_lack_labels {
            return self.finish(known);
        }
        known.title.clone_from(&self.attributes.label);
        for (node, label) in self.label_values()? {
            let name = self.index.names.get(node as usize);
            known.set(node, name, label).map_err(|problem| Error::new(&self.name, problem))?;
        }
        self.finish(known)
    }

    /// Builds the graph, with no labels.
    pub fn without_labels(self) -> Result<Network, Error> {
        let known = Known::new(&self.name, &LabelOptions::default(), self.exact_names);
        self.finish(known)
    }

    fn finish(mut self, known: Known) -> Result<Network, Error> {
        self.choose_side(&Names::default(), None)?;
        let features = self.finish_features(known.title.as_deref())?;
        self.notes.extend(self.naming_note().into_iter().chain(known.note()));
        if !self.exact_names {
            self.check_names()?;
        }
        let Self { name, index, notes, edges, keep, sides, attributes, .. } = self;
        let original = attributes.original;
        let names = index.into_names();
        let (labels, classes) = known.finish(names.len())?;
        let own = if let Keep::Rows(rows) = keep { rows } else { 0..names.len() };
        let (graph, cleaning) =
            edges.build_rows(names.len(), own).map_err(|error| Error::new(&name, error))?;
        Ok(Network { graph, names, sides, labels, classes, features, original, cleaning, notes })
    }
}
