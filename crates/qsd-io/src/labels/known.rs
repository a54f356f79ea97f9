//! The rules for labels, wherever they come from.

use std::collections::BTreeSet;

use qsd_graph::Labels;

use super::LabelOptions;
use crate::error::quoted;
use crate::message::message;
use crate::names::NameIndex;
use crate::spelling::{check_spellings, look_alike, near_twins};
use crate::{Error, Message, Names, Setting, Value, missing};

/// Where labels come from, which decides what stands for a missing one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A file, in which `NA` and the like do.
    File,
    /// A program's map from nodes to labels. It has a missing value of its own, so `NA` is a class.
    Map,
    /// A program's array, in which scikit-learn's −1 does too.
    Array,
}

/// Labels as they are collected.
pub(crate) struct Known {
    file: String,
    pub origin: Origin,
    /// The title of their column or attribute. No feature may have it.
    pub title: Option<String>,
    unknown: Option<Vec<String>>,
    classes: NameIndex,
    of_node: Vec<Option<u16>>,
    /// The markers that were taken for unknown. The user's list replaces them, so advice repeats them.
    markers_met: BTreeSet<String>,
    failed_formulas: usize,
}

impl Known {
    pub fn new(file: &str, options: &LabelOptions, exact_names: bool) -> Self {
        Self {
            file: file.into(),
            origin: Origin::File,
            title: None,
            unknown: options.unknown.clone(),
            classes: NameIndex::new(exact_names),
            of_node: Vec::new(),
            markers_met: BTreeSet::new(),
            failed_formulas: 0,
        }
    }

    pub fn is_unknown(&self, label: &str) -> bool {
        label.is_empty()
            || missing::is_failed_formula(label)
            || match &self.unknown {
                Some(markers) => markers.iter().any(|marker| marker == label),
                None => match self.origin {
                    Origin::File => missing::is_marker(label),
                    Origin::Map => false,
                    Origin::Array => label == "-1",
                },
            }
    }

    /// Gives a node a label, unless that means unknown.
    pub fn set(&mut self, node: u32, name: &str, label: &str) -> Result<(), Message> {
        if self.is_unknown(label) {
            if missing::is_failed_formula(label) {
                self.failed_formulas += 1;
            } else if !label.is_empty() && !self.markers_met.contains(label) {
                self.markers_met.insert(label.into());
            }
            return Ok(());
        }
        missing::check_calculated(label)?;
        let class = self.classes.insert(label);
        if class as usize >= Labels::MAX_CLASSES {
            return Err(format!(
                "there are over {} classes, the limit. Is this the column of labels?",
                Labels::MAX_CLASSES
            )
            .into());
        }
        self.of_node.resize(self.of_node.len().max(node as usize + 1), None);
        match self.of_node[node as usize].replace(class as u16) {
            Some(earlier) if u32::from(earlier) != class => Err(format!(
                "node {} is labelled both {} and {}: keep one",
                quoted(name),
                quoted(self.classes.names.get(earlier.into())),
                quoted(label)
            )
            .into()),
            _ => Ok(()),
        }
    }

    /// What was passed over that the user may want to know.
    pub fn note(&self) -> Option<Message> {
        let count = self.failed_formulas;
        let note = || {
            format!("{}: {count} label(s) are errors such as #N/A, and count as unknown", self.file)
        };
        (count > 0).then(|| note().into())
    }

    /// The labels and the names of the classes, which are sorted so that row order plays no part.
    pub fn finish(self, nodes: usize) -> Result<(Labels, Names), Error> {
        let names = &self.classes.names;
        let values: Option<Vec<f64>> = names.iter().map(|name| name.parse().ok()).collect();
        let fault = |problem| Error::new(&self.file, problem);
        if self.unknown.is_none() {
            self.check_placeholders(values.as_deref()).map_err(fault)?;
            self.check_signs().map_err(fault)?;
        }
        if !self.classes.is_exact {
            self.check_look_alikes().map_err(fault)?;
        }
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by_key(|&class| (names.get(class).to_lowercase(), names.get(class)));
        if let Some(values) = values {
            order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        }
        let mut rank = vec![0; order.len()];
        for (position, &class) in order.iter().enumerate() {
            rank[class] = position;
        }
        let mut labels = Labels::unknown(nodes, order.len());
        for (node, class) in self.of_node.iter().enumerate() {
            labels.set(node, class.map(|class| rank[usize::from(class)]));
        }
        Ok((labels, order.iter().map(|&class| names.get(class)).collect()))
    }

    /// Refuses classes that may mean unknown: words such as `None`, and scikit-learn's −1 beside
    /// two or more other whole numbers. `values` are the classes, if all are numbers.
    fn check_placeholders(&self, values: Option<&[f64]>) -> Result<(), Message> {
        let are_codes =
            values.is_some_and(|all| all.len() > 2 && all.iter().all(|v| v.fract() == 0.0));
        let is_sign = |name: &str| name == "-" && self.classes.find("+").is_some();
        let is_doubtful = |name: &&str| {
            are_codes && name.parse() == Ok(-1.0)
                || missing::may_mean_unknown(name) && !is_sign(name)
                || self.origin != Origin::File && missing::is_stringified(name)
        };
        let doubtful: Vec<&str> = self.classes.names.iter().filter(is_doubtful).collect();
        let Some(first) = doubtful.first() else { return Ok(()) };
        let met = self.markers_met.iter().map(String::as_str);
        let if_unknown = match doubtful[..] {
            [only] if met.len() == 0 => {
                only.parse().map_or_else(|_| Value::Text(only.into()), Value::Number)
            }
            _ => {
                Value::List(doubtful.iter().copied().chain(met.clone()).map(String::from).collect())
            }
        };
        let if_class = match self.origin {
            Origin::File if met.len() == 0 => Value::Text("NA".into()),
            _ => Value::List(met.map(String::from).collect()),
        };
        Err(message![
            format!("the label {} is ambiguous. If it means unknown, pass ", quoted(first)),
            Setting::Unknown.set_to(if_unknown),
            ". If it is a class, pass ",
            Setting::Unknown.set_to(if_class)
        ])
    }

    /// Refuses an array of only −1 and 1, which are more likely two classes than one.
    fn check_signs(&self) -> Result<(), Message> {
        if self.markers_met.contains("-1") && self.classes.names.iter().eq(["1"]) {
            return Err(message![
                "the labels are only -1 and 1, and -1 means unknown. If they are two classes, mark \
                 the unknown nodes with another value, and name it with ",
                Setting::Unknown
            ]);
        }
        Ok(())
    }

    fn check_look_alikes(&self) -> Result<(), Message> {
        check_spellings(&self.classes, "classes")?;
        near_twins(&self.classes.names)
            .map_or(Ok(()), |[one, other]| Err(look_alike("classes", one, other)))
    }
}
