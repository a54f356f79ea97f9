//! Shapes as SVG.

use crate::theme::{FONT, TEXT};

/// The picture is a square of this side, with a legend to its right.
pub(super) const SIDE: f64 = 600.0;
const LEGEND_WIDTH: f64 = 290.0;
const LEGEND_ROW: f64 = 21.0;
/// A longer name is cut.
const MOST_LETTERS: usize = 20;

pub(super) type Point = [f64; 2];
pub(super) type Rgb = [u8; 3];

pub(super) const BLACK: Rgb = [0; 3];
pub(super) const WHITE: Rgb = [255; 3];
pub(super) const GREY: Rgb = [140; 3];

#[derive(Default)]
pub(super) struct Canvas {
    body: String,
    legend_rows: usize,
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The colour at this strength, from white at 0.
pub(super) fn faded(colour: Rgb, strength: f64) -> Rgb {
    colour.map(|channel| (255.0 - strength * f64::from(255 - channel)).round() as u8)
}

/// A user's name, short enough to draw and without what XML cannot hold.
pub(super) fn shortened(name: &str) -> String {
    let mut letters = name
        .chars()
        .map(|c| if c.is_control() || ['\u{fffe}', '\u{ffff}'].contains(&c) { ' ' } else { c });
    let shown: String = letters.by_ref().take(MOST_LETTERS).collect();
    shown + if letters.next().is_some() { "…" } else { "" }
}

impl Canvas {
    pub fn circle(&mut self, [x, y]: Point, radius: f64, fill: Rgb, outline: Option<Rgb>) {
        let stroke = outline.map(|colour| {
            format!(r#" stroke="{}" stroke-width="{:.1}""#, hex(colour), (radius / 5.0).min(1.0))
        });
        let stroke = stroke.unwrap_or_default();
        self.body += &format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{}"{stroke}/>"#,
            hex(fill)
        );
        self.body.push('\n');
    }

    /// A square with a black outline.
    pub fn square(&mut self, [x, y]: Point, radius: f64, fill: Rgb) {
        let [x, y, side, width] = [x - radius, y - radius, 2.0 * radius, (radius / 3.0).min(1.5)];
        self.body += &format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{side:.1}" height="{side:.1}" fill="{}" stroke="black" stroke-width="{width:.1}"/>"#,
            hex(fill)
        );
        self.body.push('\n');
    }

    pub fn lines(&mut self, lines: &[[Point; 2]], width: f64, opacity: f64) {
        let path: String = lines
            .iter()
            .map(|[[x, y], [to_x, to_y]]| format!("M{x:.1} {y:.1}L{to_x:.1} {to_y:.1}"))
            .collect();
        self.body += &format!(
            r#"<path d="{path}" fill="none" stroke="black" stroke-width="{width:.2}" stroke-opacity="{opacity:.2}"/>"#
        );
        self.body.push('\n');
    }

    /// Text that starts at a point, or is centred on it.
    pub fn text(&mut self, [x, y]: Point, text: &str, is_centred: bool) {
        let anchor = if is_centred { "middle" } else { "start" };
        let baseline = y + TEXT / 3.0;
        self.body += &format!(
            r#"<text x="{x:.1}" y="{baseline:.1}" text-anchor="{anchor}">{}</text>"#,
            html_escape::encode_text(text)
        );
        self.body.push('\n');
    }

    /// Adds a row to the legend, and returns the place for its mark.
    pub fn legend(&mut self, text: &str) -> Point {
        self.legend_rows += 1;
        let y = LEGEND_ROW * (self.legend_rows + 1) as f64;
        self.text([SIDE + 24.0, y], text, false);
        [SIDE + 10.0, y]
    }

    pub fn finish(self) -> String {
        let width = SIDE + LEGEND_WIDTH;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{SIDE}" viewBox="0 0 {width} {SIDE}" font-family="{FONT}" font-size="{TEXT}">
<rect width="{width}" height="{SIDE}" fill="white"/>
{}</svg>
"#,
            self.body
        )
    }
}
