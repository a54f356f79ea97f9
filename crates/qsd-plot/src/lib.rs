//! Draws the rows that `qsd-sim` gives, and any other figure, in one theme.
//!
//! A [`Figure`] is plain data, so the numbers behind a picture can be tested and compared.
//!
//! ```
//! use qsd_plot::{Axis, Colour, Figure, Mark, Panel, Series};
//!
//! let square = Series::new("x²", Colour::BLUE, Mark::Line, (1..9).map(f64::from).map(|x| (x, x * x)));
//! let panel = Panel::new(Axis::linear("x"), Axis::log("y"), vec![square]);
//! assert!(Figure::row(vec![panel]).svg()?.contains("x²"));
//! # Ok::<(), qsd_plot::Error>(())
//! ```

mod axis;
mod draw;
mod evaluation;
mod figure;
mod formats;
mod heat_map;
mod legend;
mod marks;
mod network;
mod svg;
mod sweep;
mod sweep_axes;
mod theme;

pub use axis::Axis;
pub use evaluation::{evaluation_figure, evaluation_panel};
pub use figure::{Figure, Mark, Panel, Point, Series};
pub use formats::Format;
pub use network::NetworkPicture;
pub use sweep::{PlotStyle, create_sweep_figure, sweep_figure};
pub use theme::Colour;

/// A figure that could not be drawn.
#[derive(Debug, thiserror::Error)]
#[error("cannot draw the figure: {0}")]
pub struct Error(String);
