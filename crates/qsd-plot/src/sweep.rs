//! The figure of a sweep.

use qsd_sim::distinct;
use qsd_sim::sweep::Row;

use crate::heat_map::create_heat_map;
use crate::sweep_axes::{
    MAX_PANELS, NAMES, create_title, fit_titles, get_values, list_values, rank_axes,
    select_title_axes,
};
use crate::{Axis, Colour, Figure, Mark, Panel, Series};

/// Half the length of the line for a lone value, as a share of where it lies.
const LONE_REACH: f64 = 0.05;
/// Theory this many times below what any trial could show would squash the measurements.
const DEPTH: f64 = 1e4;
/// The two limits at bounded degree are drawn apart only if they differ by more than this.
const MIN_VISIBLE_GAP: f64 = 0.002;

/// How a sweep is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase", parse_err_ty = String, parse_err_fn = describe_unknown_style)]
pub enum PlotStyle {
    /// Error rates against one parameter, as [`sweep_figure`] draws them.
    Curves,
    /// Error rates over the two parameters with the most values, with a panel for each method.
    Heatmap,
}

fn describe_unknown_style(name: &str) -> String {
    format!("the plot style is {name:?}: expected curves or heatmap")
}

/// The figure of a sweep. The default style is a heat map if just two parameters vary, with three values or more each.
pub fn create_sweep_figure(rows: &[Row], style: Option<PlotStyle>) -> Figure {
    let is_surface =
        || matches!(rank_axes(rows).map(|axis| list_values(rows, axis).len()), [_, (3..), 1, ..]);
    let is_heat_map = style.map_or_else(is_surface, |style| style == PlotStyle::Heatmap);
    if is_heat_map { create_heat_map(rows) } else { sweep_figure(rows) }
}

/// Error rates against the parameter with the most values. Each combination of the others gets a
/// panel, up to the first 36.
pub fn sweep_figure(rows: &[Row]) -> Figure {
    let [across, ..] = rank_axes(rows);
    let title_axes = select_title_axes(rows, &[across]);
    let titles = distinct(rows.iter().map(|row| create_title(row, &title_axes)));
    let panels = titles.iter().take(MAX_PANELS).map(|title| {
        let panel_rows =
            rows.iter().filter(|row| create_title(row, &title_axes) == *title).collect();
        Slice::new(panel_rows, across).panel().titled(title)
    });
    fit_titles(Figure::grid(panels.collect(), if titles.len() > 4 { 3 } else { 2 }))
}

/// Rows that differ in only their method and one parameter, in order of that parameter.
struct Slice<'a> {
    rows: Vec<&'a Row>,
    across: usize,
    /// No theory is drawn below this.
    floor: f64,
}

impl<'a> Slice<'a> {
    fn new(mut rows: Vec<&'a Row>, across: usize) -> Self {
        rows.sort_by(|a, b| get_values(a)[across].total_cmp(&get_values(b)[across]));
        let floor = rows.iter().map(|row| row.error.high).fold(1.0, f64::min) / DEPTH;
        Self { rows, across, floor }
    }

    fn x(&self, row: &Row) -> f64 {
        get_values(row)[self.across]
    }

    fn of_method(&self, name: &str) -> Self {
        let rows = self.rows.iter().copied().filter(|row| row.method.name() == name).collect();
        Self { rows, ..*self }
    }

    fn panel(&self) -> Panel {
        let names = distinct(self.rows.iter().map(|row| row.method.name()));
        let mut series = Vec::new();
        let mut keys = Vec::new();
        for (&name, colour) in names.iter().zip(Colour::of_methods(&names)) {
            let own = self.of_method(name);
            let curve = |kind: &str, mark, value| {
                own.curve(&format!("{name}, {kind}"), colour, mark, value)
            };
            for (key, extra) in [
                (
                    "exact error",
                    curve("exact", Mark::Line, |row| row.theory.chernoff.and(row.theory.exact)),
                ),
                ("Chernoff bound", curve("bound", Mark::Dashed, |row| row.theory.chernoff)),
                (
                    "prediction, not a bound",
                    curve("predicted", Mark::Dotted, |Row { theory, .. }| {
                        theory.predicted.or(theory.linear_score_chernoff.and(theory.exact))
                    }),
                ),
                ("upper limit: no errors", own.upper_limits(name, colour)),
            ] {
                if let Some(extra) = extra {
                    keys.push(Series::key(key, extra.mark));
                    series.push(extra.unlisted());
                }
            }
            series.push(own.measurements(name, colour));
        }
        let any = self.of_method(names[0]);
        // It goes behind the prediction for mixed, which it equals.
        let floor = any.curve("genie, exact", Colour::BLACK, Mark::Line, |row| row.theory.genie);
        series.splice(..0, floor.filter(|_| !names.contains(&"genie")));
        series.extend(any.create_limit_curves());
        series.extend(keys);
        Panel::new(self.axis(), Axis::log("Error rate"), series)
    }

    /// The limits at bounded degree and the user's bound, which are the same for every method.
    fn create_limit_curves(&self) -> impl Iterator<Item = Series> {
        let curve = |name, mark, value| self.curve(name, Colour::BLACK, mark, value);
        let has_gap = |row: &&Row| {
            row.theory.limit > row.theory.limit_informed.map(|limit| limit + MIN_VISIBLE_GAP)
        };
        let lower_limit =
            curve("lower bound, as n grows", Mark::Dotted, |row| row.theory.limit_informed);
        let curves = [
            curve("belief propagation, as n grows", Mark::Line, |row| row.theory.limit),
            lower_limit.filter(|_| self.rows.iter().any(has_gap)),
            self.curve("your bound", Colour::SKY, Mark::Dashed, |row| Some(row.bound?.value)),
        ];
        curves.into_iter().flatten()
    }

    /// Logarithmic where the values span a wide ratio. Sizes usually go by factors, so they need less.
    fn axis(&self) -> Axis {
        let name = NAMES[self.across];
        let wide_ratio = if name == "n" { 4.0 } else { 30.0 };
        let first = self.x(self.rows[0]);
        let last = self.x(self.rows[self.rows.len() - 1]);
        if first > 0.0 && last >= first * wide_ratio { Axis::log(name) } else { Axis::linear(name) }
    }

    fn measurements(&self, name: &str, colour: Colour) -> Series {
        let point =
            |row: &&Row| Some((self.x(row), row.error.mean?, (row.error.low, row.error.high)));
        Series::new(name, colour, Mark::Markers, self.rows.iter().filter_map(point))
    }

    fn upper_limits(&self, name: &str, colour: Colour) -> Option<Series> {
        let faultless = self.rows.iter().filter(|row| row.error.mean.is_none());
        let limits: Vec<_> = faultless.map(|row| (self.x(row), row.error.high)).collect();
        (!limits.is_empty())
            .then(|| Series::new(format!("{name}, limit"), colour, Mark::UpperLimits, limits))
    }

    fn curve(
        &self,
        name: &str,
        colour: Colour,
        mark: Mark,
        value: fn(&Row) -> Option<f64>,
    ) -> Option<Series> {
        let y = |row: &Row| value(row).filter(|&y| y > self.floor).unwrap_or(f64::NAN);
        let mut points: Vec<_> = self.rows.iter().map(|row| (self.x(row), y(row))).collect();
        let visible: Vec<_> = points.iter().copied().filter(|(_, y)| !y.is_nan()).collect();
        // A lone point becomes a short level line.
        if let [(x, y)] = visible[..] {
            let reach =
                LONE_REACH * if x > 0.0 { x } else { self.x(self.rows[self.rows.len() - 1]) };
            points = vec![(x - reach, y), (x + reach, y)];
        }
        points.iter().any(|(_, y)| !y.is_nan()).then(|| Series::new(name, colour, mark, points))
    }
}
