//! An edge table's rows with all their columns, for writing them back.

use super::rows::Arcs;
use crate::table::Shape;
use crate::write_back::{Kind, Original, Owner};

const WEIGHT: &str = "weight";

/// The names under which the kept columns are written.
pub(super) struct Titles {
    all: Vec<String>,
}

impl Titles {
    pub fn new(shape: &Shape, kept: &[usize], has_weights: bool) -> Self {
        let mut all: Vec<String> = Vec::new();
        for &column in kept {
            let title = shape.header().map_or("", |titles| &titles[column]);
            let is_taken = all.iter().any(|other| other == title) || has_weights && title == WEIGHT;
            all.push(if title.is_empty() || is_taken {
                format!("column {}", column + 1)
            } else {
                title.into()
            });
        }
        Self { all }
    }

    /// Without further columns the merged graph says all, so nothing is kept.
    pub fn keep(&self, arcs: &Arcs, pairs: &[[u32; 2]], is_directed: bool, to: &mut Original) {
        let mut cells = arcs.others.iter();
        for (index, &ends) in pairs.iter().enumerate().filter(|_| !self.all.is_empty()) {
            if let Some(weight) = arcs.weights.get(index) {
                to.set(Owner::NextEdge, WEIGHT, Kind::Double, &format!("{weight:?}"));
            }
            for (title, cell) in self.all.iter().zip(cells.by_ref()) {
                to.set(Owner::NextEdge, title, Kind::of_word(cell), cell);
            }
            to.add_edge(ends, is_directed);
        }
    }
}
