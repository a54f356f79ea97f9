//! Which columns of a feature table are ids, labels and features.

use std::collections::HashSet;

use qsd_features::{Kind, Scaling, Table};

use crate::labels::{LABELS, LabelOptions, NODES};
use crate::message::message;
use crate::table::{OwnedRow, Shape, is_number, uncommented};
use crate::titles::{canonical, is_one_of, names_edges};
use crate::{Error, GraphFile, Message, Setting};

const ROW_COUNTERS: &[&str] = &["index", "row", "rowid", "rownames"];

/// Which columns of a feature table play which part.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FeatureOptions {
    /// How the text is written, the column of names, and the column of labels.
    pub labels: LabelOptions,
    /// Columns to leave out.
    pub drop: Vec<String>,
    /// Columns that are features although they look like ids.
    pub keep: Vec<String>,
    /// Whether it is an error to have no column of labels.
    pub needs_labels: bool,
    /// Whether the labels come from elsewhere. The columns that `labels` names may then be absent.
    pub has_other_labels: bool,
    /// What to do about the sizes of the numbers.
    pub scaling: Scaling,
    /// Whether classes such as `Red` and `red` really are different.
    pub exact_names: bool,
}

pub(super) struct Columns {
    pub id: Option<usize>,
    pub label: Option<usize>,
    pub features: Vec<usize>,
    pub titles: Vec<String>,
    pub notes: Vec<Message>,
    kept: Vec<usize>,
}

impl Columns {
    /// Beside a `graph`, the ids are the column that best matches its nodes.
    pub fn find(
        shape: &Shape,
        options: &FeatureOptions,
        graph: Option<&GraphFile>,
    ) -> Result<Self, Error> {
        let chosen =
            |names: &[String]| names.iter().map(|n| shape.chosen(n)).collect::<Result<Vec<_>, _>>();
        let dropped = chosen(&options.drop)?;
        let kept = chosen(&options.keep)?;
        let settled = [dropped.as_slice(), &kept].concat();
        let label = find_labels(shape, options, &settled)?;
        let open = |column: &usize| !settled.contains(column) && Some(*column) != label;
        let ids = find_ids(shape, options, graph, open)?;
        let mut notes: Vec<Message> = shape.notes().collect();
        let used = |c: &usize| kept.contains(c) || open(c) && !ids.contains(c);
        let features: Vec<usize> = (0..shape.width()).filter(used).collect();
        for &column in ids.iter().chain(&label) {
            let part = if Some(column) == label { "labels" } else { "ids" };
            notes.push(
                format!(
                    "{}: column {} holds {part}, and is no feature",
                    shape.file,
                    shape.title(column)
                )
                .into(),
            );
        }
        if features.is_empty() {
            return Err(Error::new(
                &shape.file,
                format!("no column is left as a feature. {}", shape.listing()),
            ));
        }
        let titles = features.iter().map(|&column| shape.title(column)).collect();
        Ok(Self { id: ids.first().copied(), label, features, titles, notes, kept })
    }

    /// A row that was put out of use has a feature or a name of the usual kind behind its mark.
    pub fn may_be_row(&self, comment: &OwnedRow) -> bool {
        let first = uncommented(comment.get(0));
        !self.features.contains(&0)
            && !first.is_empty()
            && !is_number(first)
            && self.features.iter().all(|&column| is_number(comment.get(column)))
    }

    /// An id under another name shows as whole numbers that hardly repeat, and that either count
    /// the rows or, left unscaled, drown every other feature.
    pub fn refuse_hidden_ids(&self, table: &Table, scaling: Scaling) -> Result<(), Message> {
        let column = |index: usize| table.rows().map(move |row| row[index]);
        if table.row_count() < 20 || table.columns().len() < 2 {
            return Ok(());
        }
        let mut bounds = vec![(f64::MAX, f64::MIN); table.columns().len()];
        for row in table.rows() {
            for ((least, most), &value) in bounds.iter_mut().zip(row) {
                *least = least.min(value);
                *most = most.max(value);
            }
        }
        let ranges: Vec<f64> = bounds.iter().map(|(least, most)| (most - least).max(0.0)).collect();
        let total: f64 = ranges.iter().sum();
        for (index, range) in ranges.iter().enumerate() {
            let wide = *range >= 0.9 * (table.row_count() - 1) as f64;
            if !wide
                || table.columns()[index].kind != Kind::Numbers
                || self.kept.contains(&self.features[index])
                || column(index).any(|v| v.fract() != 0.0)
            {
                continue;
            }
            let mut values: Vec<i64> = column(index).map(|value| value as i64).collect();
            let rises = values.is_sorted_by(|a, b| a < b);
            values.sort_unstable();
            values.dedup();
            let counts = values.len() == table.row_count() && *range + 1.0 == values.len() as f64;
            let drowns =
                values.len() * 10 >= table.row_count() * 9 && *range > 10.0 * (total - range);
            if rises || counts || drowns && scaling == Scaling::None {
                return Err(message![
                    format!("column {} looks like an id, ", self.titles[index]),
                    "which would distort every distance. Name it with ",
                    Setting::NodeColumn,
                    " or ",
                    Setting::DropColumns,
                    " or, if it is a feature, with ",
                    Setting::KeepColumns
                ]);
            }
        }
        Ok(())
    }
}

/// The column that the options name, unless they name one of another file.
fn named<'a>(shape: &Shape, options: &FeatureOptions, name: &'a Option<String>) -> Option<&'a str> {
    let is_here = |name: &&str| !is_number(name) && shape.chosen(name).is_ok();
    name.as_deref().filter(|name| !options.has_other_labels || is_here(name))
}

fn find_labels(
    shape: &Shape,
    options: &FeatureOptions,
    taken: &[usize],
) -> Result<Option<usize>, Error> {
    let chosen = named(shape, options, &options.labels.label_column);
    // Beside labels from elsewhere, a column such as `category` is more likely a feature.
    let words =
        if options.has_other_labels { &["label", "labels", "class", "target"] } else { LABELS };
    let label = shape.column(chosen, words, taken)?;
    let edges = shape.header().is_some_and(names_edges) && chosen.is_none();
    if options.needs_labels && (label.is_none() || edges) {
        return Err(Error::usage(
            &shape.file,
            message![
                "where are the labels? For an edge list, pass their file with ",
                Setting::Labels,
                ". For a table of features, name their column with ",
                Setting::LabelColumn,
                ". ",
                shape.listing()
            ],
        ));
    }
    Ok(label)
}

/// The columns of ids among the `open` ones. The first names the rows.
fn find_ids(
    shape: &Shape,
    options: &FeatureOptions,
    graph: Option<&GraphFile>,
    open: impl Fn(&usize) -> bool,
) -> Result<Vec<usize>, Error> {
    let names = shape.header().unwrap_or_default();
    let mut ids: Vec<usize> =
        (0..names.len()).filter(|c| open(c) && is_id_name(&names[*c])).collect();
    ids.extend(Some(0).filter(|column| shape.has_row_names() && open(column)));
    let chosen = named(shape, options, &options.labels.node_column);
    let first = match (chosen, graph) {
        (Some(name), _) => shape.chosen(name)?,
        (None, None) => return Ok(ids),
        (None, Some(graph)) => column_of_nodes(shape, graph, &ids, open).ok_or_else(|| {
            let problem = message![
                "cannot tell which column names the nodes: name it with ",
                Setting::NodeColumn
            ];
            Error::new(&shape.file, message![problem, ". ", shape.listing()])
        })?,
    };
    ids.retain(|&column| column != first);
    ids.insert(0, first);
    Ok(ids)
}

/// The column that best matches a graph's nodes. Those that are `titled` as ids come first.
fn column_of_nodes(
    shape: &Shape,
    graph: &GraphFile,
    titled: &[usize],
    open: impl Fn(&usize) -> bool,
) -> Option<usize> {
    let distinct = |column: usize| shape.sample(column).collect::<HashSet<_>>();
    let matches =
        |&column: &usize| distinct(column).into_iter().filter(|cell| graph.has_node(cell)).count();
    // A feature's small numbers may be nodes' names too, but they repeat.
    let may_name = |column: &usize| {
        open(column) && distinct(*column).len() == shape.top.rows.len() && matches(column) > 0
    };
    // pandas and R count the rows, whether or not the next column names them.
    let counts_rows = |column: usize| {
        shape.has_row_names() && column == 0 || is_one_of(&shape.title(column), ROW_COUNTERS)
    };
    let best = titled.iter().copied().rev().max_by_key(matches);
    let Some(best) = best.filter(|best| matches(best) > 0 || !counts_rows(*best)) else {
        return (0..shape.width()).rev().filter(may_name).max_by_key(matches).or(best);
    };
    let next = (0..shape.width()).find(|column| *column != best && open(column)).filter(may_name);
    let rival = next.filter(|next| {
        matches(next) >= matches(&best) && !shape.sample(*next).eq(shape.sample(best))
    });
    (!counts_rows(best) || rival.is_none()).then_some(best)
}

/// `id`, `Sample ID`, `user_id` and `PassengerId`, but not `acid` or `grid`.
fn is_id_name(name: &str) -> bool {
    let last_word = name.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let camel = name.strip_suffix("Id").or(name.strip_suffix("ID"));
    is_one_of(name, NODES)
        || is_one_of(name, ROW_COUNTERS)
        || is_one_of(name, &["uuid", "identifier"])
        || canonical(last_word) == "id"
        || camel.is_some_and(|stem| stem.ends_with(char::is_lowercase))
}
