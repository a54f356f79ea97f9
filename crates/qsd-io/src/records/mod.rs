//! Results, graphs and labels as tables. Names are written exactly as they were read.

mod formats;
mod latex;
#[cfg(feature = "workbooks")]
mod workbook;

use qsd::{Classification, Suggestion};
use qsd_graph::{Graph, Labels};
use rayon::prelude::*;

pub use formats::TableFormat;
use latex::Printed;

use crate::{Names, Network};

/// One value of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// Text, which stays text in every format.
    Text(&'a str),
    /// A number, or NaN for an empty cell.
    Number(f64),
}

impl Cell<'_> {
    /// An empty cell.
    pub const EMPTY: Self = Self::Number(f64::NAN);

    /// A probability to four decimals.
    fn chance(value: f64) -> Self {
        Self::Number((value * 1e4).round() / 1e4)
    }
}

type Fill<'a> = dyn Fn(usize, &mut Vec<Cell<'a>>) + Sync + 'a;

/// A table that is made as it is written.
pub struct Records<'a> {
    header: Vec<String>,
    items: usize,
    fill: Box<Fill<'a>>,
    /// The columns that LaTeX shows, if not all.
    for_print: Option<Printed>,
}

impl<'a> Records<'a> {
    /// A table in which `fill(item, cells)` adds the cells of any number of whole rows.
    pub fn new(
        header: impl IntoIterator<Item = impl Into<String>>,
        items: usize,
        fill: impl Fn(usize, &mut Vec<Cell<'a>>) + Sync + 'a,
    ) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { header, items, fill: Box::new(fill), for_print: None }
    }

    /// Names the columns that LaTeX shows, since a page has no room for all. The `settings` come first and
    /// keep their digits, and one that never varies goes into a comment. The `results` are rounded.
    pub fn for_print(self, settings: &[&str], results: &[&str]) -> Self {
        let places = |names: &[&str]| -> Vec<usize> {
            names
                .iter()
                .filter_map(|name| self.header.iter().position(|other| other == name))
                .collect()
        };
        Self {
            for_print: Some(Printed { settings: places(settings), results: places(results) }),
            ..self
        }
    }

    /// `node,label,status`, then `confidence` if the method has one, `side` if the graph has
    /// sides, and a `score_<class>` column for each class if scores were kept.
    pub fn classification(result: &'a Classification, network: &'a Network) -> Self {
        let Network { names, classes, sides, .. } = network;
        let mut header = Vec::from(["node", "label", "status"].map(String::from));
        header.extend(result.has_confidence().then(|| "confidence".into()));
        header.extend(sides.is_some().then(|| "side".into()));
        if result.has_scores() {
            header.extend(classes.iter().map(|class| format!("score_{class}")));
        }
        Self::new(header, names.len(), move |node, cells| {
            let label =
                result.labels.get(node).map_or(Cell::EMPTY, |class| Cell::Text(classes.get(class)));
            cells.extend([
                Cell::Text(names.get(node)),
                label,
                Cell::Text(result.status[node].name()),
            ]);
            if result.has_confidence() {
                cells.push(result.confidence(node).map_or(Cell::EMPTY, Cell::chance));
            }
            cells.extend(sides.as_ref().map(|sides| Cell::Text(sides.title_of(node))));
            cells.extend(result.scores(node).unwrap_or_default().iter().copied().map(Cell::Number));
        })
    }

    /// `node,label,suggested,confidence` for each revealed label that the graph contradicts.
    pub fn contradictions(
        result: &'a Classification,
        names: &'a Names,
        classes: &'a Names,
    ) -> Self {
        let doubts = result.assessment.as_ref().map_or(&[][..], |found| &found.contradictions);
        Self::new(
            ["node", "label", "suggested", "confidence"],
            doubts.len(),
            move |index, cells| {
                let doubt = doubts[index];
                let label = result.labels.get(doubt.node).map_or("", |class| classes.get(class));
                cells.extend(
                    [names.get(doubt.node), label, classes.get(doubt.suggested)].map(Cell::Text),
                );
                cells.push(Cell::chance(doubt.confidence));
            },
        )
    }

    /// `node,guess,confidence,reason`, with each suggestion's reason in words.
    pub fn suggestions(
        batch: &'a [Suggestion],
        result: Option<&'a Classification>,
        reasons: &'a Names,
        network: &'a Network,
    ) -> Self {
        Self::new(["node", "guess", "confidence", "reason"], batch.len(), move |index, cells| {
            let node = batch[index].node;
            let guess = result.and_then(|result| result.labels.get(node));
            cells.extend([
                Cell::Text(network.names.get(node)),
                guess.map_or(Cell::EMPTY, |class| Cell::Text(network.classes.get(class))),
                result.and_then(|result| result.confidence(node)).map_or(Cell::EMPTY, Cell::chance),
                Cell::Text(reasons.get(index)),
            ]);
        })
    }

    /// `node,score` for each node but the seeds, the closest first.
    pub fn ranking(closeness: &'a [f64], seeds: &Labels, names: &'a Names) -> Self {
        let mut order: Vec<usize> =
            (0..names.len()).filter(|&node| seeds.get(node).is_none()).collect();
        order.par_sort_by(|&a, &b| closeness[b].total_cmp(&closeness[a]));
        Self::new(["node", "score"], order.len(), move |place, cells| {
            cells.extend([
                Cell::Text(names.get(order[place])),
                Cell::Number(closeness[order[place]]),
            ]);
        })
    }

    /// `source,target`, and `weight` if the graph has weights, with each edge once.
    pub fn edges(graph: &'a Graph, names: &'a Names) -> Self {
        let weighted = graph.is_weighted();
        let header = ["source", "target", "weight"].into_iter().take(2 + usize::from(weighted));
        Self::new(header, graph.node_count(), move |node, cells| {
            for (other, weight) in graph.arcs(node).filter(|&(other, _)| other > node) {
                cells.extend([names.get(node), names.get(other)].map(Cell::Text));
                cells.extend(weighted.then_some(Cell::Number(weight)));
            }
        })
    }

    /// `node,label` for each labelled node.
    pub fn labels(labels: &'a Labels, names: &'a Names, classes: &'a Names) -> Self {
        Self::new(["node", "label"], labels.node_count(), move |node, cells| {
            let row = labels.get(node).map(|class| [names.get(node), classes.get(class)]);
            cells.extend(row.into_iter().flatten().map(Cell::Text));
        })
    }
}
