//! From the rows of an edge list to names and weights.

use super::EdgeColumns;
use crate::graph_file::check_weight;
use crate::message::message;
use crate::name_batch::NameBatch;
use crate::table::{Numbers, Row, Shape};
use crate::{Delimiter, GraphOptions, Message, Names, Setting, missing};

#[derive(Default)]
pub(super) struct Arcs {
    /// Each arc's first and second end in turn.
    pub ends: NameBatch,
    pub weights: Vec<f64>,
    /// Each arc's cells in the [kept](Parser::kept) columns in turn.
    pub others: Names,
}

pub(super) struct Parser {
    ends: [usize; 2],
    weight: Option<(usize, Numbers)>,
    /// The table's width, if tabs separate its cells and its first names hold no space.
    tabbed_width: Option<usize>,
    exact_names: bool,
    /// What separates the ends, if a row that holds only them is an arc.
    between_ends: Option<u8>,
    /// The columns beside the ends and the weight, if they are to be written back.
    pub kept: Vec<usize>,
}

impl Parser {
    pub fn new(shape: &Shape, columns: &EdgeColumns, options: &GraphOptions) -> Self {
        let mut names = columns.ends.iter().flat_map(|&column| shape.sample(column));
        let is_tabbed = shape.top.syntax.delimiter == Delimiter::Byte(b'\t');
        let mut kept = shape.spare(&[&columns.ends, columns.weight.as_slice()].concat());
        kept.retain(|_| options.keeps_attributes);
        let has_only_ends = columns.ends == [0, 1] && shape.width() == 2;
        Self {
            between_ends: has_only_ends.then(|| shape.top.syntax.delimiter.byte()),
            kept,
            ends: columns.ends,
            weight: columns.weight.map(|column| (column, shape.numbers(&[column]))),
            tabbed_width: (is_tabbed && !names.any(|name| name.contains(' ')))
                .then(|| shape.width()),
            exact_names: options.exact_names,
        }
    }

    /// The arcs of lines that are all pairs of plain numbers. It is far faster than cutting them into cells.
    pub fn skim(&self, lines: &str) -> Option<Arcs> {
        Some(Arcs { ends: NameBatch::of_pairs(lines, self.between_ends?)?, ..Arcs::default() })
    }

    #[inline(always)]
    pub fn parse(&self, row: &Row, arcs: &mut Arcs) -> Result<(), Message> {
        // An editor turns a tab into spaces, and the two look alike.
        if self.tabbed_width.is_some_and(|width| row.len() < width) {
            return self.parse_spaced(row, arcs);
        }
        self.parse_cells(row, |column| row.get(column), arcs)
    }

    #[cold]
    fn parse_spaced(&self, row: &Row, arcs: &mut Arcs) -> Result<(), Message> {
        let words: Vec<&str> = row.cells().flat_map(str::split_whitespace).collect();
        let fits = Some(words.len()) == self.tabbed_width;
        self.parse_cells(row, |column| if fits { words[column] } else { row.get(column) }, arcs)
    }

    #[inline(always)]
    fn parse_cells<'a>(
        &self,
        row: &Row,
        cell: impl Fn(usize) -> &'a str,
        arcs: &mut Arcs,
    ) -> Result<(), Message> {
        for column in self.ends {
            let name = cell(column);
            if name.is_empty() {
                return Err(
                    format!("an edge needs two nodes, but column {} is empty", column + 1).into()
                );
            }
            // R writes the name NA in quotes, and a missing value without.
            if missing::may_be_no_node(name)
                && !self.exact_names
                && !(name == "NA" && row.text.contains("\"NA\""))
            {
                return Err(missing::no_node(name));
            }
            arcs.ends.push(name);
        }
        for &column in &self.kept {
            arcs.others.push(cell(column));
        }
        if let Some((column, numbers)) = &self.weight {
            let advice = |problem| {
                message![
                    "the weight is unusable: ",
                    problem,
                    ". Mend it, or pass ",
                    Setting::Unweighted.on()
                ]
            };
            arcs.weights.push(check_weight(numbers.parse(cell(*column)).map_err(advice)?)?);
        }
        Ok(())
    }
}
