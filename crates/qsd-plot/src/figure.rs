use crate::{Axis, Colour};

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// A solid curve.
    Line,
    /// A dashed curve.
    Dashed,
    /// A dotted curve.
    Dotted,
    /// A cloud of small dots, with this radius in pixels.
    Dots(f64),
    /// Markers with their intervals.
    Markers,
    /// Markers with their intervals, joined by a line.
    Joined,
    /// Downward arrows, for values known only to lie lower.
    UpperLimits,
    /// A rectangle for each pair of points, its opposite corners, with this opacity.
    Boxes(f64),
    /// The series' name, written at each point.
    Text,
}

/// A point, and maybe an interval around its y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Across.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// The low and high ends of the interval.
    pub interval: Option<(f64, f64)>,
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y, interval: None }
    }
}

impl From<(f64, f64, (f64, f64))> for Point {
    fn from((x, y, interval): (f64, f64, (f64, f64))) -> Self {
        Self { x, y, interval: Some(interval).filter(|(low, high)| low <= high) }
    }
}

/// Points drawn alike. Those that an axis cannot show, such as NaN, are left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// The name. Series with one name share an entry in the legend.
    pub name: String,
    /// The colour.
    pub colour: Colour,
    /// The way it is drawn.
    pub mark: Mark,
    /// The points.
    pub points: Vec<Point>,
    /// Whether the legend lists it.
    pub listed: bool,
}

impl Series {
    /// A series from `(x, y)` or `(x, y, (low, high))` points.
    pub fn new(
        name: impl Into<String>,
        colour: Colour,
        mark: Mark,
        points: impl IntoIterator<Item = impl Into<Point>>,
    ) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        Self { name: name.into(), colour, mark, points, listed: mark != Mark::Text }
    }

    /// An entry for the legend alone, to explain a kind of line that several series use.
    pub fn key(name: impl Into<String>, mark: Mark) -> Self {
        Self::new(name, Colour::GREY, mark, [(f64::NAN, f64::NAN); 0])
    }

    /// Leaves the series out of the legend.
    pub fn unlisted(self) -> Self {
        Self { listed: false, ..self }
    }
}

/// One pair of axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// The title, which may be empty.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The series, from back to front.
    pub series: Vec<Series>,
}

impl Panel {
    /// A panel without a title.
    pub fn new(x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self { title: String::new(), x, y, series }
    }

    /// Sets the title.
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }
}

/// A grid of panels under one legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// The panels, row by row.
    pub panels: Vec<Panel>,
    /// The number of columns.
    pub columns: usize,
    /// Each panel's width and height in pixels.
    pub panel_size: (f64, f64),
}

impl Figure {
    /// Panels side by side.
    pub fn row(panels: Vec<Panel>) -> Self {
        let columns = panels.len();
        Self::grid(panels, columns)
    }

    /// Panels in rows of `columns`, sized so that text is alike in every figure on a page.
    pub fn grid(panels: Vec<Panel>, columns: usize) -> Self {
        let columns = columns.clamp(1, panels.len().max(1));
        let panel_size = match columns {
            1 => (440.0, 280.0),
            2 => (340.0, 270.0),
            _ => (226.0, 185.0),
        };
        Self { panels, columns, panel_size }
    }

    /// Sets the size of each panel.
    pub fn sized(self, width: f64, height: f64) -> Self {
        Self { panel_size: (width, height), ..self }
    }
}
