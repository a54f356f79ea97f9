//! The attributes of nodes and edges in GML, GraphML and Pajek files.

use std::collections::{BTreeSet, HashSet};

use crate::error::{Fault, examples, quoted};
use crate::message::message;
use crate::names::NameIndex;
use crate::write_back::{Kind, Original, Owner};
use crate::{Error, GraphFile, GraphOptions, Message, Names, Setting};

/// The attributes that may name nodes, in order of preference.
const NAMING: [&str; 2] = ["label", "name"];
/// How many attribute names are kept for messages.
const MOST_SEEN: usize = 20;

/// One attribute's values, at the nodes that have it.
#[derive(Default)]
struct Column {
    name: String,
    nodes: Vec<u32>,
    values: Names,
}

/// The node attributes that may name or label nodes, and the names of the others.
#[derive(Default)]
pub(crate) struct Attributes {
    /// The attributes to keep, in any case of letters.
    wanted: Vec<String>,
    columns: Vec<Column>,
    of_nodes: BTreeSet<String>,
    of_edges: BTreeSet<String>,
    pub label: Option<String>,
    exact_names: bool,
    /// Other ways to name the nodes, which a label file may use.
    aliases: Vec<(String, NameIndex)>,
    /// The attribute that would name the nodes, if its values did not repeat.
    repeated: Option<String>,
    /// All that the file says, if it is to be written back.
    pub original: Option<Original>,
    /// For each node, the offset of its first use, until it is declared.
    undeclared: Vec<Option<usize>>,
}

fn remember(seen: &mut BTreeSet<String>, name: &str) {
    if seen.len() < MOST_SEEN && !seen.contains(name) {
        seen.insert(name.into());
    }
}

fn listing(seen: &BTreeSet<String>) -> String {
    if seen.is_empty() { "none".into() } else { examples(seen.iter().map(String::as_str), 12) }
}

impl Attributes {
    pub fn new(options: &GraphOptions) -> Self {
        let chosen = [&options.label_attribute, &options.node_attribute];
        let names = chosen.into_iter().flatten().map(String::as_str).chain(NAMING);
        Self {
            wanted: names.map(String::from).collect(),
            label: options.label_attribute.clone(),
            exact_names: options.exact_names,
            original: options.keeps_attributes.then(Original::default),
            ..Self::default()
        }
    }

    pub(crate) fn set(&mut self, node: u32, name: &str, value: &str) {
        remember(&mut self.of_nodes, name);
        if let Some(column) = self.kept_column(name) {
            column.nodes.push(node);
            column.values.push(value.trim());
        }
    }

    /// Keeps a value, if the file is to be written back.
    pub(crate) fn record(&mut self, owner: Owner, name: &str, kind: Kind, value: &str) {
        if let Some(original) = &mut self.original {
            original.set(owner, name, kind, value);
        }
    }

    pub(crate) fn wants(&self, name: &str) -> bool {
        self.wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(name))
    }

    /// The column of exactly this name, if it is one to keep.
    fn kept_column(&mut self, name: &str) -> Option<&mut Column> {
        if self.wants(name) && self.columns.iter().all(|column| column.name != name) {
            self.columns.push(Column { name: name.into(), ..Column::default() });
        }
        self.columns.iter_mut().find(|column| column.name == name)
    }

    /// Gives `value` to each of the `nodes` that lacks the attribute.
    pub(crate) fn set_default(&mut self, nodes: usize, name: &str, value: &str) {
        let Some(column) = self.kept_column(name) else { return };
        let mut lacking = vec![true; nodes];
        for &node in &column.nodes {
            lacking[node as usize] = false;
        }
        for node in (0..nodes).filter(|&node| lacking[node]) {
            self.set(node as u32, name, value);
        }
    }

    pub(crate) fn saw_on_edge(&mut self, name: &str) {
        remember(&mut self.of_edges, name);
    }

    /// The column of this name or, failing that, of one that differs by case.
    fn column(&self, name: &str) -> Option<&Column> {
        let alike = self.columns.iter().filter(|column| column.name.eq_ignore_ascii_case(name));
        alike.min_by_key(|column| column.name != name)
    }

    /// An attribute as names, if every node has a value of its own.
    fn as_names(&self, name: &str, nodes: usize) -> Option<NameIndex> {
        let column = self.column(name).filter(|column| column.nodes.len() == nodes)?;
        let mut values = vec![""; nodes];
        for (&node, value) in column.nodes.iter().zip(column.values.iter()) {
            values[node as usize] = value;
        }
        let mut index = NameIndex::new(self.exact_names);
        index.insert_all(&values.into_iter().collect());
        (index.names.len() == nodes && index.find("").is_none()).then_some(index)
    }

    /// Whether `name` is some node's under one of the other ways to name them.
    pub fn is_alias(&self, name: &str) -> bool {
        self.aliases.iter().any(|(_, index)| index.find(name).is_some())
    }
}

impl GraphFile {
    /// The node with this id, which an edge at `offset` uses.
    pub(crate) fn use_node(&mut self, id: &str, offset: usize) -> u32 {
        let node = self.index.insert(id.trim());
        self.attributes.undeclared.resize(self.index.names.len(), Some(offset));
        node
    }

    pub(crate) fn declare_node(&mut self, id: &str, offset: usize) -> Result<u32, Fault> {
        let node = self.use_node(id, offset);
        match self.attributes.undeclared[node as usize].take() {
            Some(_) if !id.trim().is_empty() => Ok(node),
            Some(_) => Err(Fault::new(offset, "this node's id is empty")),
            None => {
                Err(Fault::new(offset, format!("two nodes have the id {}: change one", quoted(id))))
            }
        }
    }

    /// Ends a file with attributes. Nodes take the names in the first `preferred` attribute that
    /// tells them all apart, or else keep their ids.
    pub(crate) fn settle(
        &mut self,
        preferred: &[&str],
        weights: Option<&str>,
        options: &GraphOptions,
    ) -> Result<(), Fault> {
        self.check_declared()?;
        self.report_weights(weights, options)?;
        match &options.node_attribute {
            Some(name) => self.name_by_chosen(name)?,
            None => self.name_by_preferred(preferred),
        }
        Ok(())
    }

    fn check_declared(&self) -> Result<(), Fault> {
        let mut uses = self.attributes.undeclared.iter().enumerate();
        if let Some((node, offset)) = uses.find_map(|(node, offset)| Some((node, (*offset)?))) {
            let id = self.index.names.get(node);
            let problem = format!("this edge ends at {}, but no node has that id", quoted(id));
            return Err(Fault::new(offset, problem));
        }
        Ok(())
    }

    fn report_weights(
        &mut self,
        weights: Option<&str>,
        options: &GraphOptions,
    ) -> Result<(), Fault> {
        let attributes = &self.attributes;
        let others = listing(&attributes.of_edges);
        match (weights, &options.weight) {
            _ if options.unweighted => {}
            (Some(name), _) => {
                self.notes.push(format!("{}: weights are from {name}", self.name).into())
            }
            (None, Some(name)) => {
                return Err(Fault::new(
                    0,
                    format!("no edge has {}. Their attributes are: {others}", quoted(name)),
                ));
            }
            (None, None) if attributes.of_edges.is_empty() => {}
            (None, None) => self.notes.push(message![
                format!("{}: the edges have {others}, and count as unweighted; ", self.name),
                Setting::Weight,
                " names the weights"
            ]),
        }
        Ok(())
    }

    fn name_by_chosen(&mut self, name: &str) -> Result<(), Fault> {
        let attributes = &self.attributes;
        let nodes = self.index.names.len();
        let problem = format!(
            "{} does not give each node a name of its own. The nodes' attributes are: {}",
            quoted(name),
            listing(&attributes.of_nodes)
        );
        if name != "id" && (attributes.column(name).is_some() || !name.eq_ignore_ascii_case("id")) {
            self.index = attributes.as_names(name, nodes).ok_or(Fault::new(0, problem))?;
        }
        Ok(())
    }

    fn name_by_preferred(&mut self, preferred: &[&str]) {
        let attributes = &mut self.attributes;
        let nodes = self.index.names.len();
        let spelling = |name: &str| attributes.column(name).map(|column| &column.name);
        let labels = attributes.label.as_deref().and_then(spelling);
        let mut aliases = Vec::new();
        let mut repeated = None;
        for name in NAMING.into_iter().filter(|name| spelling(name) != labels) {
            let is_everywhere =
                attributes.column(name).is_some_and(|column| column.nodes.len() == nodes);
            match attributes.as_names(name, nodes) {
                Some(index) => aliases.push((name.to_owned(), index)),
                None if is_everywhere && preferred.contains(&name) => repeated = Some(name.into()),
                None => {}
            }
        }
        let first = aliases.iter().position(|(name, _)| preferred.contains(&name.as_str()));
        attributes.aliases = aliases;
        attributes.repeated = repeated.filter(|_| first.is_none());
        if let Some(first) = first {
            self.take_alias(first);
        }
    }

    fn take_alias(&mut self, position: usize) {
        let (name, index) = &mut self.attributes.aliases[position];
        std::mem::swap(index, &mut self.index);
        std::mem::swap(name, &mut self.named_by);
    }

    /// Names the nodes in another way if most of a label file's names call for that.
    pub(crate) fn follow_names<'a>(&mut self, sample: impl Iterator<Item = &'a str> + Clone) {
        let hits =
            |index: &NameIndex| sample.clone().filter(|name| index.find(name).is_some()).count();
        let aliases = self.attributes.aliases.iter().enumerate().rev();
        let best = aliases
            .map(|(position, (_, index))| (position, hits(index)))
            .max_by_key(|&(_, count)| count);
        if let Some((position, _)) = best.filter(|&(_, count)| count > 2 * hits(&self.index)) {
            self.take_alias(position);
        }
    }

    /// Refuses a label file's names if they fit the ids, and also an attribute that repeats.
    pub(crate) fn check_naming(&self, labelled: &Names) -> Result<(), Message> {
        let repeated = self.attributes.repeated.as_deref().filter(|_| self.named_by == "id");
        let Some(column) = repeated.and_then(|name| self.attributes.column(name)) else {
            return Ok(());
        };
        let mut values = HashSet::new();
        let mut differs = HashSet::new();
        for (&node, value) in column.nodes.iter().zip(column.values.iter()) {
            values.insert(value);
            differs.extend((self.index.names.get(node as usize) != value).then_some(value));
        }
        if labelled.iter().all(|name| values.contains(name))
            && labelled.iter().any(|name| differs.contains(name))
        {
            return Err(message![
                format!(
                    "these names fit the attribute {} of {}, ",
                    quoted(&column.name),
                    self.name
                ),
                "but some nodes share one. Make them differ or, if the ids are meant, pass ",
                Setting::NodeAttribute.text("id")
            ]);
        }
        Ok(())
    }

    /// Says how the nodes are named, if there was a choice.
    pub(crate) fn naming_note(&self) -> Option<Message> {
        if let Some(name) = self.attributes.repeated.as_ref().filter(|_| self.named_by == "id") {
            return Some(
                format!("{}: nodes are named by their id, since some share a {name}", self.name)
                    .into(),
            );
        }
        let (other, _) = self.attributes.aliases.first()?;
        Some(message![
            format!("{}: nodes are named by their {}; ", self.name, self.named_by),
            Setting::NodeAttribute.text(other),
            " changes that"
        ])
    }

    /// The attribute that [`GraphOptions::label_attribute`] named: each node that has it, and its value.
    pub(crate) fn label_values(&self) -> Result<impl Iterator<Item = (u32, &str)>, Error> {
        let attributes = &self.attributes;

        let column = attributes.label.as_deref().and_then(|name| attributes.column(name));
        let Some(column) = column.filter(|column| !column.nodes.is_empty()) else {
            let have = listing(&attributes.of_nodes);
            return Err(match &attributes.label {
                Some(name) => Error::new(
                    &self.name,
                    format!("no node has {}. Their attributes are: {have}", quoted(name)),
                ),
                None => Error::usage(
                    &self.name,
                    message![
                        "where are the labels? Pass their file with ",
                        Setting::Labels,
                        ", or name a node attribute with ",
                        Setting::LabelAttribute,
                        format!(". The nodes' attributes are: {have}")
                    ],
                ),
            });
        };
        Ok(column.nodes.iter().copied().zip(column.values.iter()))
    }
}
