//! A sweep's error rates over two parameters.

use qsd_sim::distinct;
use qsd_sim::sweep::{Row, Verdict};

use crate::sweep_axes::{
    MAX_PANELS, NAMES, create_title, fit_titles, get_values, list_values, rank_axes,
    select_title_axes,
};
use crate::{Axis, Colour, Figure, Mark, Panel, Series};

/// Maximum number of colour bins.
const MAX_BINS: usize = 7;
/// The opacities of the bins of the lowest and the highest error rates.
const OPACITIES: (f64, f64) = (0.12, 1.0);
/// Maximum number of labelled ticks on an axis.
const MAX_TICKS: usize = 7;

/// Error rates over the two parameters with the most values. Each method, and each combination of the other
/// parameters, gets a panel, up to the first 36.
pub(crate) fn create_heat_map(rows: &[Row]) -> Figure {
    let [x_axis, y_axis, ..] = rank_axes(rows);
    let axes = [x_axis, y_axis].map(|axis| (axis, list_values(rows, axis)));
    let title_axes = select_title_axes(rows, &[x_axis, y_axis]);
    let get_title =
        |row: &Row| format!("{}: {}", row.method.name(), create_title(row, &title_axes));
    let edges = choose_bin_edges(rows);
    let titles = distinct(rows.iter().map(get_title));
    let panels = titles.iter().take(MAX_PANELS).map(|title| {
        let panel_rows: Vec<&Row> = rows.iter().filter(|row| get_title(row) == *title).collect();
        create_panel(&panel_rows, &axes, &edges).titled(title)
    });
    let figure =
        Figure::grid(panels.collect(), if matches!(titles.len(), 3 | 5..) { 3 } else { 2 });
    let width = figure.panel_size.0.max(280.0);
    fit_titles(figure.sized(width, 260.0))
}

/// The finest round edges that cover every measured error rate in at most `MAX_BINS` bins.
fn choose_bin_edges(rows: &[Row]) -> Vec<f64> {
    let rates = || rows.iter().filter_map(|row| row.error.mean);
    let (Some(min), Some(max)) = (rates().reduce(f64::min), rates().reduce(f64::max)) else {
        return Vec::new();
    };
    let powers = min.log10().floor() as i32..=max.log10().floor() as i32 + 1;
    let list_edges = |(factors, stride): (&[f64], usize)| -> Vec<f64> {
        let powers = (*powers.start()..*powers.end() + stride as i32).step_by(stride);
        let create_edge =
            |factor, power| format!("{factor}e{power}").parse().expect("it is a number");
        let all: Vec<f64> = powers
            .flat_map(|power| factors.iter().map(move |factor| create_edge(factor, power)))
            .collect();
        let first = all.partition_point(|&edge| edge <= min).saturating_sub(1);
        all[first..=all.partition_point(|&edge| edge <= max).min(all.len() - 1)].to_vec()
    };
    let subdivisions: [&[f64]; 4] = [
        &[1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 6.0, 8.0],
        &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
        &[1.0, 2.0, 5.0],
        &[1.0, 3.0],
    ];
    let scales = subdivisions
        .into_iter()
        .map(|factors| (factors, 1))
        .chain((1..).map(|stride| (&[1.0][..], stride)));
    scales
        .map(list_edges)
        .find(|edges| edges.len() <= MAX_BINS + 1)
        .expect("the strides do not end")
}

/// `axes` has each parameter's index and values. A value's coordinate is its rank.
fn create_panel(rows: &[&Row], axes: &[(usize, Vec<f64>); 2], edges: &[f64]) -> Panel {
    let locate = |row: &&Row| {
        let [x, y] = axes
            .each_ref()
            .map(|(axis, values)| values.partition_point(|&value| value < get_values(row)[*axis]));
        (x as f64, y as f64)
    };
    let format_edge = |edge: f64| if edge < 1e-3 { format!("{edge:e}") } else { edge.to_string() };
    let mut series = Vec::new();
    for (index, &[low, high]) in edges.array_windows().enumerate() {
        let members = rows
            .iter()
            .filter(|row| row.error.mean.is_some_and(|rate| (low..high).contains(&rate)));
        let corners =
            members.map(locate).flat_map(|(x, y)| [(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)]);
        let position = index as f64 / (edges.len() - 2).max(1) as f64;
        let mark = Mark::Boxes(OPACITIES.0 + position * (OPACITIES.1 - OPACITIES.0));
        let name = format!(
            "{}{} to {}",
            if index == 0 { "error rate " } else { "" },
            format_edge(low),
            format_edge(high)
        );
        series.push(Series::new(name, Colour::BLUE, mark, corners));
    }
    let without_errors = rows.iter().filter(|row| row.error.mean.is_none());
    let failing =
        rows.iter().filter(|row| row.bound.is_some_and(|check| check.verdict == Verdict::Fails));
    let markers = [
        Series::new("no errors", Colour::GREY, Mark::Dots(1.8), without_errors.map(locate)),
        Series::new("the bound fails", Colour::VERMILION, Mark::Markers, failing.map(locate)),
    ];
    series.extend(markers.into_iter().filter(|series| !series.points.is_empty()));
    let [x, y] = axes.each_ref().map(|(axis, values)| {
        let ticks = values.iter().enumerate().step_by(values.len().div_ceil(MAX_TICKS));
        let ticks = ticks.map(|(rank, &value)| (rank as f64, (value as f32).to_string()));
        Axis::linear(NAMES[*axis]).range(-0.5, values.len() as f64 - 0.5).ticks(ticks.collect())
    });
    Panel::new(x, y, series)
}
