use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Plotters rounds to whole units, so figures are drawn this much larger and scaled down.
pub(crate) const ZOOM: f64 = 10.0;
/// The size of text, in pixels.
pub(crate) const TEXT: f64 = 13.0;
pub(crate) const FONT: &str =
    "Libertinus Serif, Linux Libertine, Times New Roman, Liberation Serif, serif";

pub(crate) type Area<'a> = DrawingArea<SVGBackend<'a>, plotters::coord::Shift>;
pub(crate) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A colour of the Okabe–Ito palette, which colour-blind readers can tell apart. Each has a marker
/// shape of its own, for print in grey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour {
    pub(crate) index: usize,
}

#[allow(missing_docs)]
impl Colour {
    pub const BLUE: Self = Self { index: 0 };
    pub const VERMILION: Self = Self { index: 1 };
    pub const GREEN: Self = Self { index: 2 };
    pub const PURPLE: Self = Self { index: 3 };
    pub const ORANGE: Self = Self { index: 4 };
    pub const SKY: Self = Self { index: 5 };
    pub const BLACK: Self = Self { index: 6 };
    pub const GREY: Self = Self { index: 7 };

    /// The colours in turn.
    pub fn nth(index: usize) -> Self {
        Self { index: index % 8 }
    }

    /// The colour of the method with this name, which is the same in every figure.
    pub fn of_method(name: &str) -> Self {
        match name {
            "qsd" => Self::BLUE,
            "mixed" => Self::VERMILION,
            "vote" => Self::GREEN,
            "teleport" | "two-means" => Self::PURPLE,
            "poisson" | "kappa" => Self::ORANGE,
            "harmonic" => Self::SKY,
            "auto" | "genie" => Self::BLACK,
            _ => Self::GREY,
        }
    }

    /// The colours of these methods. One whose own is grey or taken gets one that is free, while any is.
    pub fn of_methods(names: &[&str]) -> Vec<Self> {
        let own: Vec<Self> = names.iter().map(|name| Self::of_method(name)).collect();
        let spare =
            [Self::PURPLE, Self::ORANGE, Self::SKY, Self::GREEN, Self::VERMILION, Self::BLUE];
        let mut free = spare.into_iter().filter(|colour| !own.contains(colour));
        let chosen = |(place, &colour): (usize, &Self)| {
            let needs_another = colour == Self::GREY || own[..place].contains(&colour);
            if needs_another { free.next().unwrap_or(colour) } else { colour }
        };
        own.iter().enumerate().map(chosen).collect()
    }

    pub(crate) fn rgb(self) -> RGBColor {
        let hex = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x8c8c8c];
        let [_, red, green, blue] = u32::to_be_bytes(hex[self.index]);
        RGBColor(red, green, blue)
    }
}

/// Pixels as drawing units.
pub(crate) fn units(pixels: f64) -> i32 {
    (pixels * ZOOM).round() as i32
}

pub(crate) fn stroke(colour: impl Color, pixels: f64) -> ShapeStyle {
    colour.stroke_width(units(pixels) as u32)
}

pub(crate) fn text(anchor: HPos) -> TextStyle<'static> {
    // The SVG backend divides font sizes by 1.24.
    let font = (FONT, TEXT * ZOOM * 1.24).into_font();
    font.color(&BLACK).pos(Pos::new(anchor, VPos::Center))
}

/// A generous width for text in pixels. No font is opened, so layout is the same on any machine.
pub(crate) fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * TEXT * 0.5
}
