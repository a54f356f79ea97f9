//! Pajek's networks, and the partitions of its project files.

use html_escape::decode_html_entities;

use super::{Fault, at, lines, weight, whole_number};
use crate::error::quoted;
use crate::graph_file::check_node_count;
use crate::write_back::{Kind, Owner};
use crate::{GraphFile, GraphOptions, Message, Names};

const SHAPES: [&str; 9] =
    ["ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman"];
/// The drawing options that most often follow a vertex's label directly.
const VERTEX_OPTIONS: [&str; 8] = ["ic", "bc", "lc", "bw", "fos", "x_fact", "y_fact", "s_size"];

#[derive(Clone, Copy, PartialEq)]
enum Section {
    /// Before the first keyword, or behind `*Network`.
    Start,
    Vertices,
    Pairs {
        is_directed: bool,
    },
    Lists,
    Matrix {
        entries: u64,
    },
    /// The last of [`Parser::partitions`].
    Partition,
    Skipped,
}

/// A partition or a vector: a value for each vertex. It may come before its network.
struct Partition<'a> {
    name: &'a str,
    values: Vec<&'a str>,
    offset: usize,
}

#[derive(Clone, Copy, Default)]
struct Vertices {
    count: u64,
    /// How many are in the first mode of a two-mode network, or 0.
    first_mode: u64,
}

struct Parser<'a> {
    file: &'a mut GraphFile,
    options: &'a GraphOptions,
    section: Section,
    vertices: Option<Vertices>,
    partitions: Vec<Partition<'a>>,
    arcs: usize,
    is_weighted: bool,
}

pub(super) fn parse(text: &str, file: &mut GraphFile, options: &GraphOptions) -> Result<(), Fault> {
    let mut parser = Parser {
        file,
        options,
        section: Section::Start,
        vertices: None,
        partitions: Vec::new(),
        arcs: 0,
        is_weighted: false,
    };
    let is_content = |line: &str| !line.is_empty() && !line.starts_with(['%', '#', '/']);
    for (offset, line) in lines(text).filter(|(_, line)| is_content(line)) {
        let done =
            if line.starts_with('*') { parser.begin(line, offset) } else { parser.row(line) };
        done.map_err(at(offset))?;
    }
    parser.end_section().map_err(at(text.len()))?;
    parser.finish()
}

/// The words of a line. Quotes hold spaces, and igraph writes a quote inside them as an entity.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let word;
        (word, rest) = match rest.strip_prefix('"') {
            _ if rest.is_empty() => return None,
            Some(inside) => inside.split_once('"').unwrap_or((inside, "")),
            None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        Some(word)
    })
}

/// A vertex's label, and the rest of its line. Without quotes, the label runs up to the first
/// coordinate, shape or drawing option.
fn split_label(text: &str) -> (&str, &str) {
    if let Some(inside) = text.strip_prefix('"') {
        return inside.split_once('"').unwrap_or((inside, ""));
    }
    let ends_label = |word: &&str| is_placement(word) || VERTEX_OPTIONS.contains(word);
    let after = text.split_whitespace().skip(1).find(ends_label);
    text.split_at(after.map_or(text.len(), |word| word.as_ptr().addr() - text.as_ptr().addr()))
}

/// A coordinate, a shape, or the times at which something exists, such as `[1-5]`.
fn is_placement(word: &str) -> bool {
    word.parse().is_ok_and(f64::is_finite) || SHAPES.contains(&word) || word.starts_with('[')
}

impl<'a> Parser<'a> {
    fn begin(&mut self, line: &'a str, offset: usize) -> Result<(), Message> {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let keyword = keyword.to_lowercase();
        let is_new_partition = self.partitions.last().is_some_and(|last| last.values.is_empty());
        let states_size = self.section == Section::Partition && is_new_partition
            || self.section == Section::Skipped;
        if keyword == "*vertices" && states_size {
            return Ok(());
        }
        self.end_section()?;
        self.section = match (keyword.as_str(), self.vertices) {
            ("*network" | "*vertices", Some(_)) => {
                return Err("a second network starts here: save each in a file of its own".into());
            }
            ("*network", None) => Section::Start,
            ("*vertices", None) => {
                let mut words = words(rest);
                let count =
                    whole_number(words.next().unwrap_or_default(), "the number of vertices")?;
                check_node_count(count, usize::MAX)?;
                let first_mode = words.next().and_then(|word| word.parse().ok());
                let first_mode = first_mode.filter(|&first| first < count).unwrap_or(0);
                self.vertices = Some(Vertices { count, first_mode });
                Section::Vertices
            }
            ("*partition" | "*vector", _) => {
                let name = Some(rest.trim().trim_matches('"')).filter(|name| !name.is_empty());
                self.partitions.push(Partition {
                    name: name.unwrap_or("partition"),
                    values: Vec::new(),
                    offset,
                });
                Section::Partition
            }
            ("*cluster" | "*permutation" | "*hierarchy", _) => Section::Skipped,
            (_, None) => return Err("the line *Vertices must come before this one".into()),
            ("*arcs", _) => Section::Pairs { is_directed: true },
            ("*edges", _) => Section::Pairs { is_directed: false },
            ("*arcslist" | "*edgeslist", _) => Section::Lists,
            ("*matrix", _) => Section::Matrix { entries: 0 },
            _ => return Err(format!("{} is no section of a Pajek file", quoted(&keyword)).into()),
        };
        Ok(())
    }

    /// A matrix's rows and columns, and the node of its first column.
    fn matrix_shape(&self) -> (u64, u64, u64) {
        match self.vertices.unwrap_or_default() {
            Vertices { count, first_mode: 0 } => (count, count, 0),
            Vertices { count, first_mode } => (first_mode, count - first_mode, first_mode),
        }
    }

    fn end_section(&self) -> Result<(), Message> {
        let (rows, columns, _) = self.matrix_shape();
        match self.section {
            Section::Matrix { entries } if entries != rows * columns => Err(format!(
                "the matrix that ends here has {entries} entries, and needs {rows} × {columns}"
            )
            .into()),
            _ => Ok(()),
        }
    }

    fn node(&self, word: Option<&str>) -> Result<u32, Message> {
        let number = whole_number(word.unwrap_or_default(), "a vertex")?;
        let count = self.vertices.unwrap_or_default().count;
        let problem =
            || format!("there is no vertex {number}: they are numbered from 1 to {count}").into();
        (1..=count).contains(&number).then(|| number as u32 - 1).ok_or_else(problem)
    }

    fn link(
        &mut self,
        ends: [u32; 2],
        value: Option<&str>,
        is_directed: bool,
    ) -> Result<(), Message> {
        let value = value.map(|text| weight(text, self.options)).transpose()?.flatten();
        self.arcs += 1;
        self.is_weighted |= value.is_some();
        self.file.link(ends, value, is_directed);
        Ok(())
    }

    fn row(&mut self, line: &'a str) -> Result<(), Message> {
        // In a network of several relations, a line may start with its relation, as in `2: 5 7`.
        let is_relation = |number: &str| number.trim_end().parse::<u32>().is_ok();
        let ends = line.split_once(':').filter(|(first, _)| is_relation(first));
        let mut words = words(ends.map_or(line, |(_, ends)| ends));
        match self.section {
            Section::Vertices => self.vertex(line)?,
            Section::Pairs { is_directed } => {
                let ends = [self.node(words.next())?, self.node(words.next())?];
                // A drawing option, such as `c Blue`, may stand where the weight would.
                let third = words.next();
                let has_more = words.next().is_some();
                let is_option = |word: &str| {
                    let is_key = word.len() <= 4 && word.starts_with(char::is_alphabetic);
                    has_more && is_key && word.parse::<f64>().is_err() || word.starts_with('[')
                };
                self.link(ends, third.filter(|word| !is_option(word)), is_directed)?;
            }
            Section::Lists => {
                let source = self.node(words.next())?;
                for word in words {
                    self.link([source, self.node(Some(word))?], None, true)?;
                }
            }
            Section::Matrix { mut entries } => {
                let (rows, columns, first) = self.matrix_shape();
                for word in words {
                    if entries >= rows * columns {
                        return Err(
                            format!("the matrix has more than {rows} × {columns} entries").into()
                        );
                    }
                    if word.parse() != Ok(0.0) {
                        let ends = [entries / columns, first + entries % columns];
                        self.link(ends.map(|node| node as u32), Some(word), true)?;
                    }
                    entries += 1;
                }
                self.section = Section::Matrix { entries };
            }
            Section::Partition => self.partitions.last_mut().expect("it began").values.push(line),
            Section::Start | Section::Skipped => {}
        }
        Ok(())
    }

    fn vertex(&mut self, line: &str) -> Result<(), Message> {
        let (number, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let node = self.node(Some(number))?;
        let (label, rest) = split_label(rest.trim_start());
        if !label.is_empty() {
            self.file.attributes.set(node, "label", &decode_html_entities(label));
        }
        // Coordinates and a shape come first, and then pairs of a key and its value.
        let mut pairs = words(rest).skip_while(|word| is_placement(word));
        while let Some((key, value)) = pairs.next().zip(pairs.next()) {
            self.file.attributes.set(node, key, value);
            self.file.attributes.record(Owner::Node(node), key, Kind::of_word(value), value);
        }
        Ok(())
    }

    fn finish(self) -> Result<(), Fault> {
        let Self { file, options, .. } = self;
        let problem = "a Pajek file needs a network, with a line *Vertices";
        let count = self.vertices.ok_or(problem).map_err(at(0))?.count;
        check_node_count(count, self.arcs).map_err(at(0))?;
        let first = options.index_base.unwrap_or(1);
        file.index.insert_all(&Names::counting(first..first + count));
        file.first_number = Some(first);
        for Partition { name, values, offset } in self.partitions {
            if values.len() as u64 == count {
                for (node, value) in (0..).zip(values) {
                    file.attributes.set(node, name, value);
                    file.attributes.record(Owner::Node(node), name, Kind::of_word(value), value);
                }
            } else if file.attributes.wants(name) {
                let problem =
                    format!("{} has {} values, for {count} vertices", quoted(name), values.len());
                return Err(Fault::new(offset, problem));
            }
        }
        let names: &[&str] = if options.index_base.is_some() { &[] } else { &["label"] };
        let weights = self.is_weighted.then_some("the edges' values");
        file.settle(names, weights, &GraphOptions { weight: None, ..options.clone() })
    }
}
