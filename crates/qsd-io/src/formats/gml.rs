//! GML: nested lists of keys and values.

use std::borrow::Cow;

use html_escape::decode_html_entities;

use super::{Fault, at, check_structure, weight, weight_rank, without_numpy};
use crate::error::quoted;
use crate::write_back::{Kind, Owner};
use crate::{GraphFile, GraphOptions};

#[derive(Clone, Copy)]
enum Token<'a> {
    Open,
    Close,
    Word(&'a str),
    Text(&'a str),
}

struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    fn next(&mut self) -> Result<Option<(usize, Token<'a>)>, Fault> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            let (_comment, after) = self.rest.split_once('\n').unwrap_or_default();
            self.rest = after.trim_start();
        }
        let (offset, token);
        offset = self.text.len() - self.rest.len();
        (token, self.rest) = match self.rest.as_bytes().first() {
            None => return Ok(None),
            Some(b'[') => (Token::Open, &self.rest[1..]),
            Some(b']') => (Token::Close, &self.rest[1..]),
            Some(b'"') => {
                let closed = self.rest[1..].split_once('"');
                let (text, rest) =
                    closed.ok_or("a quote opens here and is never closed").map_err(at(offset))?;
                (Token::Text(text), rest)
            }
            Some(_) => {
                let end =
                    self.rest.find(|c: char| c.is_whitespace() || matches!(c, '[' | ']' | '"'));
                let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
                (Token::Word(word), rest)
            }
        };
        Ok(Some((offset, token)))
    }

    /// The value of a key at `offset` that starts its line. Gephi writes ids without quotes and
    /// labels without escapes, so only the line's end closes them.
    fn rest_of_own_line(&mut self, offset: usize) -> Option<&'a str> {
        if !self.text[..offset].trim_end_matches([' ', '\t']).ends_with('\n') {
            return None;
        }
        let (line, rest) = self.rest.split_once('\n')?;
        let value = match line.trim().strip_prefix('"') {
            Some(inside) => inside.strip_suffix('"')?,
            None => line.trim(),
        };
        self.rest = rest;
        Some(value)
    }
}

/// A list that is open.
struct List<'a> {
    key: &'a str,
    offset: usize,
}

impl List<'_> {
    fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }
}

struct Field<'a> {
    key: &'a str,
    value: Cow<'a, str>,
    kind: Kind,
    offset: usize,
}

/// An edge waits for the end of the file, which may yet say whether the graph is directed.
struct Edge {
    ends: [u32; 2],
    weight: Option<f64>,
    is_directed: Option<bool>,
}

struct Parser<'a, 'f> {
    tokens: Tokens<'a>,
    file: &'f mut GraphFile,
    options: &'f GraphOptions,
    open: Vec<List<'a>>,
    /// Those of the node or edge that is open.
    fields: Vec<Field<'a>>,
    edges: Vec<Edge>,
    /// The key of the weights.
    weights: Option<&'a str>,
    graphs: usize,
    is_directed: bool,
    is_from_gephi: bool,
}

pub(super) fn parse(text: &str, file: &mut GraphFile, options: &GraphOptions) -> Result<(), Fault> {
    let mut parser = Parser {
        tokens: Tokens { text, rest: text },
        file,
        options,
        open: Vec::new(),
        fields: Vec::new(),
        edges: Vec::new(),
        weights: None,
        graphs: 0,
        is_directed: false,
        is_from_gephi: false,
    };
    while let Some((offset, token)) = parser.tokens.next()? {
        match token {
            Token::Word(key) if key.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                parser.value_of(key, offset)?;
            }
            Token::Close => parser.close(offset)?,
            Token::Word(found) | Token::Text(found) => {
                let problem =
                    format!("GML needs a key here, not {}. Is a quote missing?", quoted(found));
                return Err(Fault::new(offset, problem));
            }
            Token::Open => return Err(Fault::new(offset, "this [ has no key before it")),
        }
    }
    parser.finish()
}

impl<'a> Parser<'a, '_> {
    fn value_of(&mut self, key: &'a str, offset: usize) -> Result<(), Fault> {
        let is_verbatim = self.is_from_gephi && ["id", "label", "source", "target"].contains(&key);
        let verbatim = is_verbatim.then(|| self.tokens.rest_of_own_line(offset)).flatten();
        let token = match verbatim {
            Some(text) => Some(Token::Text(text)),
            None => self.tokens.next()?.map(|(_, token)| token),
        };
        let value = match token {
            Some(Token::Word(word)) => Cow::Borrowed(without_numpy(word)),
            Some(Token::Text(text)) => decode_html_entities(text),
            Some(Token::Open) => {
                let list = List { key, offset };
                self.graphs += usize::from(self.open.is_empty() && list.is("graph"));
                self.open.push(list);
                return check_structure(self.graphs, self.open.len()).map_err(at(offset));
            }
            Some(Token::Close) | None => {
                return Err(Fault::new(offset, format!("{} has no value", quoted(key))));
            }
        };
        let is_nan = matches!(token, Some(Token::Word(_))) && value.parse().is_ok_and(f64::is_nan);
        let kind =
            if matches!(token, Some(Token::Word(_))) { Kind::of_word(&value) } else { Kind::Text };
        match &self.open[..] {
            [_, list] if list.is("node") && is_nan && key != "id" => {
                self.fields.push(Field { key, value: "".into(), kind, offset });
            }
            [graph, _] if graph.is("graph") => self.fields.push(Field { key, value, kind, offset }),
            [_] if key.eq_ignore_ascii_case("directed") => self.is_directed = value != "0",
            [] | [_] if key == "Creator" => self.is_from_gephi = value.starts_with("Gephi"),
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, offset: usize) -> Result<(), Fault> {
        let list = self.open.pop().ok_or("this ] closes nothing").map_err(at(offset))?;
        if matches!(&self.open[..], [graph] if graph.is("graph")) {
            if list.is("node") {
                self.node(list.offset)?;
            } else if list.is("edge") {
                self.edge(list.offset)?;
            }
            self.fields.clear();
        }
        Ok(())
    }

    /// Removes the one field with this key. Another case of letters will do if there is none, but
    /// beside it, `ID` or `Source` is an attribute of the user's.
    fn take(&mut self, key: &str, offset: usize) -> Result<Cow<'a, str>, Fault> {
        let has_exact = self.fields.iter().any(|field| field.key == key);
        let is_it = |field: &Field| {
            if has_exact { field.key == key } else { field.key.eq_ignore_ascii_case(key) }
        };
        match (self.fields.iter().position(is_it), self.fields.iter().rposition(is_it)) {
            (Some(first), Some(last)) if first == last => Ok(self.fields.remove(first).value),
            _ => Err(Fault::new(offset, format!("this entry needs one {key}"))),
        }
    }

    fn node(&mut self, offset: usize) -> Result<(), Fault> {
        let id = self.take("id", offset)?;
        let node = self.file.declare_node(&id, offset)?;
        for field in &self.fields {
            self.file.attributes.set(node, field.key, &field.value);
            self.file.attributes.record(Owner::Node(node), field.key, field.kind, &field.value);
        }
        Ok(())
    }

    fn edge(&mut self, offset: usize) -> Result<(), Fault> {
        let ids = [self.take("source", offset)?, self.take("target", offset)?];
        let ends = ids.map(|id| self.file.use_node(&id, offset));
        let mut is_directed = None;
        for field in &self.fields {
            match field.key {
                "id" | "key" => {}
                "directed" => is_directed = Some(field.value != "0"),
                key => {
                    self.file.attributes.saw_on_edge(key);
                    self.file.attributes.record(
                        Owner::Edge(self.edges.len()),
                        key,
                        field.kind,
                        &field.value,
                    );
                }
            }
        }
        let ranked = self
            .fields
            .iter()
            .filter_map(|field| Some((weight_rank(field.key, self.options)?, field)));
        let mut value = None;
        if let Some((_, field)) = ranked.min_by_key(|&(rank, _)| rank) {
            value = weight(&field.value, self.options).map_err(at(field.offset))?;
            self.weights = Some(field.key);
        }
        self.edges.push(Edge { ends, weight: value, is_directed });
        Ok(())
    }

    fn finish(self) -> Result<(), Fault> {
        if let Some(List { key, offset }) = self.open.last() {
            let problem =
                format!("{} opens here and is never closed. Is the file cut short?", quoted(key));
            return Err(Fault::new(*offset, problem));
        }
        for Edge { ends, weight, is_directed } in self.edges {
            self.file.declared_edge(ends, weight, is_directed.unwrap_or(self.is_directed));
        }
        self.file.settle(&["label", "name"], self.weights, self.options)
    }
}
