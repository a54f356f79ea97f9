//! Which node each row of features belongs to.

use qsd_features::NodeFeatures;

use super::{FeatureOptions, FeatureSource, FeatureTable, encoded};
use crate::error::examples;
use crate::labels::Known;
use crate::message::message;
use crate::{Error, GraphFile, Message, Names, Setting};

/// A graph's features, while it is being read.
pub(crate) struct Attached {
    table: FeatureTable,
    /// Each row's node. It waits for the labels, which may decide how the nodes are named.
    nodes: Option<Vec<usize>>,
}

impl GraphFile {
    /// Adds features: a table with a column of node names, or a matrix whose row i is the node named i.
    /// Nodes that only they name are added to the graph.
    pub fn with_features(
        mut self,
        source: impl Into<FeatureSource>,
        options: &FeatureOptions,
    ) -> Result<Self, Error> {
        let table = FeatureTable::read_beside(source.into(), options, Some(&self))?;
        if !options.has_other_labels && table.id_column.is_some() {
            self.follow_names(table.names.iter());
            self.choose_side(&table.names, None)?;
        }
        self.features = Some(Attached { table, nodes: None });
        Ok(self)
    }

    /// Finds each row's node, if that has not been done.
    pub(crate) fn place_features(&mut self) -> Result<(), Error> {
        let Some(Attached { mut table, nodes }) = self.features.take() else { return Ok(()) };
        let nodes = match nodes {
            Some(nodes) => nodes,
            None => {
                self.nodes_of(&mut table).map_err(|problem| Error::new(&table.file, problem))?
            }
        };
        self.features = Some(Attached { table, nodes: Some(nodes) });
        Ok(())
    }

    /// Takes the labels from the features' own column, and says whether no attribute was to hold them.
    pub(crate) fn label_by_features(&mut self, known: &mut Known) -> Result<bool, Error> {
        self.place_features()?;
        let Some(Attached { table, nodes: Some(nodes) }) = &self.features else { return Ok(false) };
        for (row, class) in table.labels.iter() {
            let set = known.set(nodes[row] as u32, table.names.get(row), table.classes.get(class));
            set.map_err(|problem| Error::new(&table.file, problem))?;
        }
        Ok(self.attributes.label.is_none())
    }

    pub(crate) fn finish_features(
        &mut self,
        label_title: Option<&str>,
    ) -> Result<Option<NodeFeatures>, Error> {
        self.place_features()?;
        let Some(Attached { table, nodes: Some(nodes) }) = self.features.take() else {
            return Ok(None);
        };
        let FeatureTable { features, notes, file, scaling, .. } =
            table.without_column(label_title)?;
        self.notes.extend(notes);
        let features = NodeFeatures::new(&encoded(features, scaling, &file, &mut self.notes)?);
        let count = self.index.names.len();
        if nodes.len() < count {
            self.notes
                .push(format!("{file}: {} node(s) have no features", count - nodes.len()).into());
        }
        features.for_nodes(&nodes, count).map(Some).map_err(|error| Error::new(&file, error))
    }

    fn nodes_of(&mut self, table: &mut FeatureTable) -> Result<Vec<usize>, Message> {
        if table.id_column.is_none() {
            self.number_rows(table)?;
        }
        let own_nodes = self.index.names.len();
        let node_of = |name| self.index.insert(self.without_side(name)) as usize;
        let nodes: Vec<usize> = table.names.iter().map(node_of).collect();
        let found = nodes.iter().filter(|&&node| node < own_nodes).count();
        let added = || examples(self.index.names.iter().skip(own_nodes), 3);
        // Either may be a part of the other, but they must mostly be about the same nodes.
        if 2 * found < nodes.len().min(own_nodes) {
            return Err(format!(
                "only {found} of the {} rows name a node of {}. The features have {}, and the graph has {}. \
                 Write the names alike in both",
                nodes.len(),
                self.name,
                added(),
                examples(self.index.names.iter().take(own_nodes), 3),
            )
            .into());
        }
        if found < nodes.len() {
            let count = nodes.len() - found;
            table
                .notes
                .push(format!("{}: {count} node(s) have no edges: {}", table.file, added()).into());
        }
        Ok(nodes)
    }

    /// Names a matrix's rows from 0, unless the graph counts from 1.
    fn number_rows(&self, table: &mut FeatureTable) -> Result<(), Message> {
        let rows = table.names.len() as u64;
        let has = |number: u64| self.index.find(&number.to_string()).is_some();
        let first =
            self.first_number.or(self.index_base).unwrap_or(u64::from(!has(0) && has(rows)));
        if has(first + rows) {
            return Err(format!(
                "the matrix has {rows} rows, but {} has a node {}. It needs one row for each node",
                self.name,
                first + rows
            )
            .into());
        }
        table.names = Names::counting(first..first + rows);
        if first != 0 {
            let note = format!("{}: the first row is node {first}; ", table.file);
            table.notes.push(message![note, Setting::IndexBase, " changes that"]);
        }
        Ok(())
    }
}
