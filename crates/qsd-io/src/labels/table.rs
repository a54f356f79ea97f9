//! Tables of node names and their labels.

use std::collections::HashSet;

use super::{LabelOptions, Rows};
use crate::error::quoted;
use crate::message::message;
use crate::table::{Shape, Table, Vocabulary, is_number};
use crate::titles::is_one_of;
use crate::{Container, Delimiter, Error, GraphFile, Message, Setting, Source, TextOptions};

const SEED: &str = "seed";

pub(crate) const NODES: &[&str] =
    &["node", "nodeid", "nodename", "id", "vertex", "vertexid", "name", "nodes"];
pub(crate) const LABELS: &[&str] =
    &["label", "labels", "class", "community", "category", "group", "cluster", "target"];

pub(super) fn read(
    source: Source,
    graph: &mut GraphFile,
    options: &LabelOptions,
) -> Result<Rows, Error> {
    let in_graph = |name: &str| graph.has_node(name);
    let table = open(source, options, &in_graph)?;
    let (node_column, label_column) = columns(&table.shape, options, &in_graph)?;
    let node_title = table.shape.header().map(|titles| titles[node_column].clone());
    graph.notes.extend(table.shape.notes());
    graph.follow_names(table.shape.sample(node_column));

    let label_title =
        table.shape.header().zip(label_column).map(|(titles, column)| titles[column].clone());
    let mut all = Rows { label_title, ..Rows::default() };
    let comments = table.read(
        |rows: &mut Rows, row| {
            let label = label_column.map_or(SEED, |column| row.get(column));
            if row.get(node_column).is_empty() {
                return Err(
                    format!("the row has the label {} but names no node", quoted(label)).into()
                );
            }
            rows.push(row.get(node_column), label, row.line);
            Ok(())
        },
        |rows| {
            for (node, label, line) in rows.iter() {
                all.push(node, label, line);
            }
            Ok(())
        },
    )?;
    // A line that starts with a node's name is no comment.
    for row in comments.iter().filter(|row| node_column == 0 && graph.has_node(row.get(0))) {
        all.push(row.get(0), label_column.map_or(SEED, |column| row.get(column)), row.line);
    }
    graph.choose_side(&all.nodes, node_title.as_deref())?;
    Ok(all)
}

fn open(
    mut source: Source,
    options: &LabelOptions,
    in_graph: &dyn Fn(&str) -> bool,
) -> Result<Table, Error> {
    let is_chosen = |cell: &str| {
        let chosen = [&options.node_column, &options.label_column];
        !is_number(cell) && chosen.iter().any(|name| name.as_deref() == Some(cell))
    };
    let words = Vocabulary {
        knows: &|name| is_one_of(name, NODES) || is_one_of(name, LABELS) || is_chosen(name),
        is_header: &|cells| {
            let has = |words| cells.iter().any(|cell| is_one_of(cell, words));
            let named = cells.iter().any(|cell| is_chosen(cell));
            let heads_list = options.are_seeds && has(NODES) && !in_graph(&cells[0]);
            heads_list
                || cells.len() > 1 && (named || has(NODES) && (has(LABELS) || !in_graph(&cells[0])))
        },
        is_data: &|cells, recurs| {
            let named = cells[0].is_empty() || cells.iter().any(|cell| is_one_of(cell, LABELS));
            let data = in_graph(&cells[0]) || recurs && !named || is_number(&cells[0]);
            Some(data)
        },
        option: Setting::LabelHeader,
    };
    let text = text_options(&mut source, options)?;
    Table::open(source, &text, &words)
}

/// The names in a bare list may hold spaces, which would pass for separators.
fn text_options(source: &mut Source, options: &LabelOptions) -> Result<TextOptions, Error> {
    const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
    let mut delimiter = options.text.delimiter;
    if options.are_seeds && source.container()? == Container::Text {
        let start = source.start()?;
        let mut lines = start.split(['\n', '\r']);
        let is_list = lines.all(|line| !line.trim_end_matches(SEPARATORS).contains(SEPARATORS));
        let trailing = start.chars().find(|c| SEPARATORS.contains(c)).unwrap_or(',');
        delimiter = delimiter.or(is_list.then_some(Delimiter::Byte(trailing as u8)));
    }
    Ok(TextOptions { delimiter, ..options.text.clone() })
}

/// The columns of nodes and of labels. Seeds need no labels.
fn columns(
    shape: &Shape,
    options: &LabelOptions,
    in_graph: &dyn Fn(&str) -> bool,
) -> Result<(usize, Option<usize>), Error> {
    let refuse =
        |problem: Message| Error::new(&shape.file, message![problem, ". ", shape.listing()]);
    let chosen_label =
        options.label_column.as_deref().map(|name| shape.chosen(name)).transpose()?;
    let node = match &options.node_column {
        Some(name) => shape.chosen(name)?,
        None => {
            // Of several columns such as `id` and `name`, the one that the graph uses is meant.
            let mut named = Vec::new();
            for word in NODES {
                named.extend(shape.find(&[word], chosen_label.as_slice())?);
            }
            let matches = |&column: &usize| shape.sample(column).filter(|c| in_graph(c)).count();
            let label = chosen_label.or(shape.find(LABELS, &[])?);
            let skip_index =
                shape.has_row_names() && shape.width() + usize::from(options.are_seeds) > 2;
            let first_other = (usize::from(skip_index)..shape.width()).find(|&c| Some(c) != label);
            named.into_iter().rev().max_by_key(matches).or(first_other).unwrap_or(0)
        }
    };
    let others = shape.spare(&[node]);
    if options.are_seeds && (shape.header().is_some() || shape.sample(1).next().is_none()) {
        return Ok((node, chosen_label.or(shape.find(LABELS, &[node])?)));
    }
    let label = match (chosen_label, shape.find(LABELS, &[node])?, &others[..]) {
        (Some(column), ..) | (None, None, &[column]) => column,
        // Gephi's `Label` column holds each node's display name.
        (None, Some(column), _) if others.len() > 1 && all_differ(shape, column) => {
            return Err(refuse(message![
                format!(
                    "column {} differs in every row, so it looks like names: ",
                    shape.title(column)
                ),
                "name the column of classes with ",
                Setting::LabelColumn
            ]));
        }
        (None, Some(column), _) => column,
        _ => {
            return Err(refuse(message![
                "cannot tell which column holds the labels: name it with ",
                Setting::LabelColumn
            ]));
        }
    };
    if node == label {
        return Err(refuse("the nodes and the labels need a column each".into()));
    }
    Ok((node, Some(label)))
}

fn all_differ(shape: &Shape, column: usize) -> bool {
    let distinct = shape.sample(column).collect::<HashSet<_>>().len();
    distinct > 20 && distinct * 10 >= shape.sample(column).count() * 9
}
