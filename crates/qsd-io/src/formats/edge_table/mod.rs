//! Edge lists: one arc a row.

mod columns;
mod kept;
mod overlap;
mod part;
mod rows;

pub use columns::EdgeColumns;
use kept::Titles;
use overlap::Overlap;
pub(crate) use part::Part;
use rows::{Arcs, Parser};

use crate::graph_file::Side;
use crate::message::message;
use crate::table::{Opened, OwnedRow, Shape, Vocabulary, comment_or_row, is_number, uncommented};
use crate::titles::{
    LETTERS, NODE_LIKE, RATINGS, SOURCES, TARGETS, WEIGHTS, is_kind, is_one_of, knows,
    may_name_column,
};
use crate::{Error, GraphFile, GraphOptions, Setting, Source, missing};

/// Lends `task` what edge lists know of their headers.
fn with_vocabulary<T>(options: &GraphOptions, task: impl FnOnce(&Vocabulary) -> T) -> T {
    let is_chosen =
        |cell: &str, chosen: &Option<String>| chosen.as_deref() == Some(cell) && !is_number(cell);
    let has = |cells: &[String], chosen: &Option<String>, words: &[&str]| {
        cells.iter().any(|cell| is_chosen(cell, chosen) || is_one_of(cell, words))
    };
    task(&Vocabulary {
        knows: &|name| {
            let chosen = [&options.source_column, &options.target_column, &options.weight];
            may_name_column(name) || chosen.iter().any(|chosen| is_chosen(name, chosen))
        },
        is_header: &|cells| {
            // `v1,v2` and `nodeA,nodeB` are as often edges, so `is_data` settles those.
            let node_like = cells.len() < 4 && cells.iter().any(|cell| is_one_of(cell, NODE_LIKE));
            has(cells, &options.source_column, SOURCES)
                && has(cells, &options.target_column, TARGETS)
                && !node_like
                || has(cells, &None, RATINGS)
                    && cells.iter().filter(|cell| is_kind(cell)).count() > 1
        },
        is_data: &|cells, recurs| {
            let names_ends = has(cells, &None, SOURCES) && has(cells, &None, TARGETS)
                || LETTERS.iter().any(|letters| cells == letters)
                || cells.len() > 1 && cells[..2].iter().all(|cell| is_kind(cell));
            let names_weight = cells.get(2).is_some_and(|cell| is_one_of(cell, WEIGHTS));
            if cells[0].is_empty() || names_weight {
                Some(false)
            } else if recurs {
                Some(true)
            } else {
                names_ends.then_some(false)
            }
        },
        option: Setting::Header,
    })
}

pub(super) fn open(source: Source, options: &GraphOptions) -> Result<Opened, Error> {
    with_vocabulary(options, |words| Opened::new(source, &options.text, words))
}

/// Which columns of an edge table play which part.
pub fn edge_columns(source: Source, options: &GraphOptions) -> Result<EdgeColumns, Error> {
    let opened = open(source, options)?;
    EdgeColumns::find(&with_vocabulary(options, |words| opened.table(words))?.shape, options)
}

pub(super) fn read(opened: Opened, options: &GraphOptions) -> Result<GraphFile, Error> {
    let may_be_lists = looks_like_lists(&opened.top.rows);
    read_edges(opened, options).map_err(|mut error| {
        if may_be_lists && options.format.is_none() {
            let advice = Setting::GraphFormat.text("adjlist");
            error.problem =
                message![error.problem, ". If this is an adjacency list, pass ", advice];
        }
        error
    })
}

/// Whether rows differ in length as an adjacency list's do, or have names where a weight would be.
fn looks_like_lists(rows: &[OwnedRow]) -> bool {
    let is_head = |name: &str| !is_number(name) && rows.iter().any(|row| row.get(0) == name);
    let changes = rows.windows(2).filter(|pair| pair[0].cells.len() != pair[1].cells.len()).count();
    !rows.iter().any(|row| row.cells.iter().any(|cell| knows(cell)))
        && rows.iter().any(|row| row.cells.len() > 2)
        && (changes > 0 || rows.iter().any(|row| is_head(row.get(2))))
}

fn read_edges(opened: Opened, options: &GraphOptions) -> Result<GraphFile, Error> {
    let table = with_vocabulary(options, |words| opened.table(words))?;
    let shape = &table.shape;
    let columns = EdgeColumns::find(shape, options)?;
    let parser = Parser::new(shape, &columns, options);
    let titles = Titles::new(shape, &parser.kept, columns.weight.is_some());
    let mut file = empty_file(shape, &columns, options);
    let mut overlap = columns.may_merge_modes(options).then(Overlap::default);
    let mut new_in_last_row = None;
    let comments = table.skim(
        |lines| parser.skim(lines),
        |arcs: &mut Arcs, row| parser.parse(row, arcs),
        |arcs| {
            let known_nodes = file.index.names.len();
            let nodes = file.pairs_of_nodes(&arcs.ends)?;
            let (pairs, _) = nodes.as_chunks();
            for (index, &ends) in pairs.iter().enumerate() {
                file.link(ends, arcs.weights.get(index).copied(), !columns.is_undirected);
            }
            if let Some(original) = &mut file.attributes.original {
                titles.keep(&arcs, pairs, !columns.is_undirected, original);
            }
            if let Some(overlap) = &mut overlap {
                overlap.add(pairs, file.index.names.len());
            }
            if let Some(([source, _], earlier)) = pairs.split_last() {
                let is_new =
                    *source as usize >= known_nodes && !earlier.as_flattened().contains(source);
                new_in_last_row = is_new.then_some(*source as usize);
            }
            Ok(())
        },
    )?;
    if let Some(row) = comments.iter().find(|row| may_be_edge(row, &columns, &file)) {
        return Err(comment_or_row(&file.name, row));
    }
    let names = &file.index.names;
    if let Some(name) = new_in_last_row.map(|node| names.get(node))
        && missing::is_total(name)
        && !options.exact_names
    {
        let problem = message!["in the last row, ", missing::total_or_node(name)];
        return Err(Error::new(&file.name, problem));
    }
    if let Some(node) = overlap.and_then(|overlap| overlap.first()) {
        let note = columns.check_overlap(&file.name, names.get(node))?;
        file.notes.push(note);
    }
    Ok(file)
}

/// The graph before its first edge, with what the top of the table says of it.
fn empty_file(shape: &Shape, columns: &EdgeColumns, options: &GraphOptions) -> GraphFile {
    let mut file = GraphFile::new(&shape.file, options);
    file.notes.extend(shape.notes());
    if let Some(column) = columns.weight {
        file.notes.push(
            format!("{}: weights are from column {}", shape.file, shape.title(column)).into(),
        );
    }
    if let Some(titles) = shape.header() {
        file.title_sides(columns.ends.map(|column| titles[column].as_str()));
    }
    file
}

/// Whether a comment may be an edge whose first name starts with `#`. An edge that was put out of
/// use is not: behind its mark stands a node or a number.
fn may_be_edge(comment: &OwnedRow, columns: &EdgeColumns, file: &GraphFile) -> bool {
    let other_end = match columns.ends {
        [0, other] | [other, 0] => comment.get(other),
        _ => return false,
    };
    let is_node = |name: &str| {
        [Side::First, Side::Second]
            .iter()
            .any(|&side| file.index.find(&file.key(side, name)).is_some())
    };
    let bare = uncommented(comment.get(0));
    is_node(comment.get(0))
        || !bare.is_empty() && !is_number(bare) && !is_node(bare) && is_node(other_end)
}
