//! The parameters that a sweep may vary, and the titles of its panels.

use qsd_sim::sweep::Row;
use qsd_sim::{Assignment, distinct};

use crate::Figure;
use crate::theme::text_width;

/// The parameters, in the order of [`get_values`].
pub(crate) const NAMES: [&str; 6] = ["n", "a", "b", "δ", "noise", "power law"];
pub(crate) const MAX_PANELS: usize = 36;
/// Pixels beside a title, which is centred over the axes and not over the panel.
const TITLE_MARGIN: f64 = 30.0;

pub(crate) fn get_values(row: &Row) -> [f64; 6] {
    let [n, a, b, delta] = row.cell.values();
    [n, a, b, delta, row.cell.noise, row.cell.power_law.unwrap_or(0.0)]
}

/// The distinct values of the parameter `axis`, in increasing order.
pub(crate) fn list_values(rows: &[Row], axis: usize) -> Vec<f64> {
    let mut values = distinct(rows.iter().map(|row| get_values(row)[axis]));
    values.sort_by(f64::total_cmp);
    values
}

/// Every parameter's index, from the most distinct values to the fewest.
pub(crate) fn rank_axes(rows: &[Row]) -> [usize; 6] {
    let mut axes = std::array::from_fn(|axis| axis);
    axes.sort_by_cached_key(|&axis| std::cmp::Reverse(list_values(rows, axis).len()));
    axes
}

/// The parameters for a title: those that are neither `plotted` nor absent from the model.
pub(crate) fn select_title_axes(rows: &[Row], plotted: &[usize]) -> Vec<usize> {
    let is_used = |row: &Row, axis: usize| {
        get_values(row)[axis] > 0.0 || matches!(NAMES[axis], "a" | "b") && row.cell.matrix.is_none()
    };
    (0..NAMES.len())
        .filter(|axis| !plotted.contains(axis) && rows.iter().any(|row| is_used(row, *axis)))
        .collect()
}

/// The values of the parameters `axes` in `row`, and whatever departs from the paper's model.
pub(crate) fn create_title(row: &Row, axes: &[usize]) -> String {
    let cell = &row.cell;
    let mut parts: Vec<_> =
        axes.iter().map(|&axis| format!("{} = {}", NAMES[axis], get_values(row)[axis])).collect();
    parts.extend(cell.matrix.as_ref().map(|matrix| match matrix.class_count() {
        ..=3 => format!("matrix {matrix}"),
        size => format!("{size} × {size} matrix"),
    }));
    match &cell.shares[..] {
        [_, _] if cell.has_two_equal_classes() => {}
        [first, rest @ ..] if rest.iter().all(|share| share == first) => {
            parts.push(format!("{} classes", cell.shares.len()))
        }
        _ => parts.push(format!("shares {}", cell.shares_text())),
    }
    parts
        .extend((cell.assignment == Assignment::Independent).then(|| "independent classes".into()));
    parts.extend(cell.edge_weights.map(|weights| format!("weights {weights}")));
    parts.join(", ")
}

/// Widens the panels until every title fits.
pub(crate) fn fit_titles(figure: Figure) -> Figure {
    let (width, height) = figure.panel_size;
    let title_widths = figure.panels.iter().map(|panel| text_width(&panel.title) + TITLE_MARGIN);
    let width = title_widths.fold(width, f64::max);
    figure.sized(width, height)
}
