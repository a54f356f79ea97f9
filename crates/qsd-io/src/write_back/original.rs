//! What a graph file said beyond the graph.

use std::collections::BTreeMap;

/// The type of an attribute. Each can hold the numbers of those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Boolean,
    Long,
    Double,
    #[default]
    Text,
}

impl Kind {
    pub fn of_graphml(name: &str) -> Self {
        match name {
            "boolean" => Self::Boolean,
            "int" | "long" => Self::Long,
            "float" | "double" => Self::Double,
            _ => Self::Text,
        }
    }

    /// That of a value without quotes. `007` is text.
    pub fn of_word(word: &str) -> Self {
        match (word.parse::<i64>(), word.parse::<f64>()) {
            (Ok(number), _) if number.to_string() == word => Self::Long,
            (Err(_), Ok(_)) => Self::Double,
            _ if word.is_empty() => Self::Long,
            _ => Self::Text,
        }
    }

    /// Its name in both GraphML and GEXF.
    pub fn name(self) -> &'static str {
        match self {
            Self::Boolean => "boolean",
            Self::Long => "long",
            Self::Double => "double",
            Self::Text => "string",
        }
    }
}

/// What a value belongs to.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Node(u32),
    Edge(usize),
    /// The edge that is added next.
    NextEdge,
}

#[derive(Clone, Debug)]
pub(super) struct Attribute {
    pub name: String,
    pub kind: Kind,
    pub default: Option<String>,
    pub values: BTreeMap<usize, String>,
}

/// The attributes of a GML, GraphML or Pajek file or of an edge table, and its edges before any were merged.
#[derive(Clone, Debug, Default)]
pub struct Original {
    pub(super) of_nodes: Vec<Attribute>,
    pub(super) of_edges: Vec<Attribute>,
    /// Each edge's ends, and whether it is directed.
    pub(super) edges: Vec<([u32; 2], bool)>,
}

fn named<'a>(all: &'a mut Vec<Attribute>, name: &str, kind: Kind) -> &'a mut Attribute {
    let place = all.iter().position(|attribute| attribute.name == name).unwrap_or_else(|| {
        all.push(Attribute { name: name.into(), kind, default: None, values: BTreeMap::new() });
        all.len() - 1
    });
    let attribute = &mut all[place];
    let mixes_booleans = attribute.kind != kind && attribute.kind.min(kind) == Kind::Boolean;
    attribute.kind = if mixes_booleans { Kind::Text } else { attribute.kind.max(kind) };
    attribute
}

impl Original {
    pub(crate) fn set(&mut self, owner: Owner, name: &str, kind: Kind, value: &str) {
        let (all, index) = match owner {
            Owner::Node(node) => (&mut self.of_nodes, node as usize),
            Owner::Edge(edge) => (&mut self.of_edges, edge),
            Owner::NextEdge => (&mut self.of_edges, self.edges.len()),
        };
        if !value.trim().is_empty() {
            named(all, name, kind).values.insert(index, plain(kind, value));
        }
    }

    /// `domain` is GraphML's.
    pub(crate) fn set_default(&mut self, domain: &str, name: &str, kind: Kind, value: &str) {
        for (own, all) in [("node", &mut self.of_nodes), ("edge", &mut self.of_edges)] {
            if [own, "all"].contains(&domain) && !value.is_empty() {
                named(all, name, kind).default = Some(plain(kind, value));
            }
        }
    }

    pub(crate) fn add_edge(&mut self, ends: [u32; 2], is_directed: bool) {
        self.edges.push((ends, is_directed));
    }
}

fn plain(kind: Kind, value: &str) -> String {
    match kind {
        Kind::Text => value.into(),
        Kind::Boolean => value.trim().to_lowercase(),
        Kind::Long | Kind::Double => crate::formats::without_numpy(value.trim()).into(),
    }
}
