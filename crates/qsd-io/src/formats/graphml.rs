//! GraphML. No entity of a document type is expanded, and nothing outside the file is opened.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Fault, at, check_structure, weight, weight_rank, without_numpy};
use crate::error::quoted;
use crate::write_back::{Kind, Owner};
use crate::{GraphFile, GraphOptions, Message};

/// A declared attribute.
#[derive(Default)]
struct Key {
    name: String,
    domain: String,
    kind: Kind,
    default: Option<String>,
}

impl Key {
    fn open(id: String, element: &BytesStart) -> Result<Open, Message> {
        let name = attribute(element, "attr.name")?.map_or(id.clone(), String::from);
        let domain = attribute(element, "for")?.unwrap_or("all".into()).into();
        let kind = Kind::of_graphml(&attribute(element, "attr.type")?.unwrap_or_default());
        Ok(Open::Key(id, Self { name, domain, kind, default: None }))
    }
}

/// An element that is open.
enum Open {
    Key(String, Key),
    Default,
    Node(u32),
    Graph {
        is_directed: bool,
    },
    Edge {
        ends: [u32; 2],
        weight: Option<f64>,
        is_directed: bool,
    },
    /// A value, with its key's id.
    Data(String),
    /// The text that yEd draws on a node.
    DrawnLabel,
    Other,
}

struct Parser<'a> {
    file: &'a mut GraphFile,
    options: &'a GraphOptions,
    keys: HashMap<String, Key>,
    /// The name of the edge attribute that holds weights, and its default.
    weights: Option<(String, Option<f64>)>,
    open: Vec<Open>,
    graphs: usize,
    /// The text of the value that is open.
    value: String,
    /// The text that yEd draws on each node that has any.
    drawn_labels: BTreeMap<u32, String>,
}

pub(super) fn parse(text: &str, file: &mut GraphFile, options: &GraphOptions) -> Result<(), Fault> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser {
        file,
        options,
        keys: HashMap::new(),
        weights: None,
        open: Vec::new(),
        graphs: 0,
        value: String::new(),
        drawn_labels: BTreeMap::new(),
    };
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event();
        let broken = |error| {
            Fault::new(reader.error_position() as usize, format!("this is not valid XML: {error}"))
        };
        let in_value =
            matches!(parser.open.last(), Some(Open::Data(_) | Open::Default | Open::DrawnLabel));
        match event.map_err(broken)? {
            Event::Start(element) => parser.start(&element, offset)?,
            Event::End(_) => parser.end().map_err(at(offset))?,
            Event::Text(text) if in_value => parser.value += &text.xml10_content(),
            Event::CData(text) if in_value => parser.value += &text.xml10_content(),
            Event::GeneralRef(name) if in_value => {
                let entity = format!("&{};", name.xml10_content());
                let unknown = |_| {
                    Fault::new(offset, format!("{} is no entity of XML itself", quoted(&entity)))
                };
                parser.value += &unescape(&entity).map_err(unknown)?;
            }
            Event::Eof if parser.open.is_empty() => return parser.finish(),
            Event::Eof => {
                return Err(Fault::new(
                    offset,
                    "the file ends inside an element. Is it cut short?",
                ));
            }
            _ => {}
        }
    }
}

fn attribute<'a>(element: &'a BytesStart, name: &str) -> Result<Option<Cow<'a, str>>, Message> {
    let mut all = element.attributes();
    // Looking for repeats takes time in the square of their number.
    all.with_checks(false);
    let invalid = |error: &dyn std::fmt::Display| format!("this is not valid XML: {error}");
    for found in all {
        let found = found.map_err(|error| invalid(&error))?;
        if found.key.into_inner() == name {
            return found
                .normalized_value(XmlVersion::Explicit1_0)
                .map(Some)
                .map_err(|error| invalid(&error).into());
        }
    }
    Ok(None)
}

impl Parser<'_> {
    fn start(&mut self, element: &BytesStart, offset: usize) -> Result<(), Fault> {
        let tag = element.local_name().into_inner();
        let optional = |name| attribute(element, name).map_err(at(offset));
        let required =
            |name| optional(name)?.ok_or(Fault::new(offset, format!("this {tag} has no {name}")));
        // A drawing program may put any XML inside a value.
        let foreign = self.open.iter().any(|open| matches!(open, Open::Data(_) | Open::Default));
        let opened = match tag {
            _ if self.open.is_empty() && tag != "graphml" => {
                let problem =
                    format!("this XML is {}, not GraphML: export it as GraphML", quoted(tag));
                return Err(Fault::new(offset, problem));
            }
            "NodeLabel" | "Label.Text" if foreign => Open::DrawnLabel,
            "Label" if foreign => {
                self.draw(&optional("Text")?.unwrap_or_default());
                Open::Other
            }
            _ if foreign => Open::Other,
            "key" => Key::open(required("id")?.into(), element).map_err(at(offset))?,
            "graph" => Open::Graph {
                is_directed: optional("edgedefault")?.as_deref() != Some("undirected"),
            },
            "default" => Open::Default,
            "data" => Open::Data(required("key")?.into()),
            "node" => Open::Node(self.file.declare_node(&required("id")?, offset)?),
            "edge" => {
                let ids = [required("source")?, required("target")?];
                let by_default =
                    !matches!(self.open.last(), Some(Open::Graph { is_directed: false }));
                Open::Edge {
                    ends: ids.map(|id| self.file.use_node(&id, offset)),
                    weight: self.weights.as_ref().and_then(|&(_, default)| default),
                    is_directed: optional("directed")?
                        .map_or(by_default, |said| said == "true" || said == "1"),
                }
            }
            "hyperedge" => {
                return Err(Fault::new(offset, "hyperedges cannot be read: replace each by edges"));
            }
            _ => Open::Other,
        };
        self.graphs += usize::from(tag == "graph" && self.open.len() == 1);
        if !foreign || matches!(opened, Open::DrawnLabel) {
            self.value.clear();
        }
        self.open.push(opened);
        check_structure(self.graphs, self.open.len()).map_err(at(offset))
    }

    /// Keeps the first text that is drawn on the node that is open.
    fn draw(&mut self, text: &str) {
        let owner =
            self.open.iter().rfind(|open| matches!(open, Open::Node(_) | Open::Edge { .. }));
        if let Some(&Open::Node(node)) = owner.filter(|_| !text.trim().is_empty()) {
            self.drawn_labels.entry(node).or_insert_with(|| text.into());
        }
    }

    fn end(&mut self) -> Result<(), Message> {
        let closed = self.open.pop();
        let value = self.value.trim();
        match (closed, self.open.last_mut()) {
            (Some(Open::DrawnLabel), _) => {
                let text = std::mem::take(&mut self.value);
                self.draw(&text);
            }
            (Some(Open::Default), Some(Open::Key(_, key))) => key.default = Some(value.into()),
            (Some(Open::Key(id, key)), _) => {
                let rank = |name: &str| weight_rank(name, self.options).unwrap_or(usize::MAX);
                let best = self.weights.as_ref().map_or(usize::MAX, |(name, _)| rank(name));
                if ["edge", "all"].contains(&&*key.domain) && rank(&key.name) < best {
                    let default = key.default.as_deref().map(|text| weight(text, self.options));
                    self.weights = Some((key.name.clone(), default.transpose()?.flatten()));
                }
                if let (Some(original), Some(default)) =
                    (&mut self.file.attributes.original, &key.default)
                {
                    original.set_default(&key.domain, &key.name, key.kind, default);
                }
                self.keys.insert(id, key);
            }
            (Some(Open::Edge { ends, weight, is_directed }), _) => {
                self.file.declared_edge(ends, weight, is_directed)
            }
            (Some(Open::Data(id)), _) => {
                self.data(&id)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives the value that has just closed to the node or the edge that is open.
    fn data(&mut self, id: &str) -> Result<(), Message> {
        // Gephi leaves some of its keys undeclared.
        let key = self.keys.get(id);
        let name = key.map_or(id, |key| &key.name);
        let kind = key.map_or(Kind::Text, |key| key.kind);
        let value = without_numpy(self.value.trim());
        let is_nan = kind == Kind::Double && value.parse().is_ok_and(f64::is_nan);
        let weighs = match &self.weights {
            Some((chosen, _)) => chosen == name,
            None => weight_rank(name, self.options).is_some(),
        };
        let attributes = &mut self.file.attributes;
        match self.open.last_mut() {
            Some(&mut Open::Node(node)) => {
                attributes.set(node, name, if is_nan { "" } else { value });
                attributes.record(Owner::Node(node), name, kind, &self.value);
            }
            Some(Open::Edge { weight: slot, .. }) => {
                attributes.record(Owner::NextEdge, name, kind, &self.value);
                if weighs {
                    *slot = weight(value, self.options)?;
                    self.weights.get_or_insert_with(|| (name.into(), None));
                } else {
                    attributes.saw_on_edge(name);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(self) -> Result<(), Fault> {
        let file = &mut self.file.attributes;
        let ids = &self.file.index.names;
        let mut keys: Vec<_> =
            self.keys.iter().filter(|(_, key)| ["node", "all"].contains(&&*key.domain)).collect();
        keys.retain(|(_, key)| key.default.is_some());
        keys.sort_by_key(|(id, key)| (&key.name, *id));
        keys.dedup_by_key(|(_, key)| &key.name);
        for (_, key) in keys {
            file.set_default(ids.len(), &key.name, key.default.as_deref().unwrap_or_default());
        }
        // igraph numbers its nodes n0, n1 and so on, and keeps their names in an attribute.
        let numbered = ids.iter().enumerate().all(|(index, id)| id == format!("n{index}"));
        let mut preferred = if numbered { vec!["name"] } else { Vec::new() };
        let has_labels = self.keys.values().any(|key| key.name == "label" && key.domain != "edge");
        if !self.drawn_labels.is_empty() {
            preferred.push("label");
        }
        for (&node, text) in self.drawn_labels.iter().filter(|_| !has_labels) {
            file.set(node, "label", text);
        }
        let weights = self.weights.as_ref().map(|(name, _)| name.as_str());
        self.file.settle(&preferred, weights, self.options)
    }
}
