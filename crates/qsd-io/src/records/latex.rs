//! A table as a LaTeX `tabular` with the rules of booktabs. It compiles with pdfLaTeX.

use super::{Cell, Records};

/// Results are printed to this many significant digits.
const DIGITS: i32 = 3;
/// A column with longer text is set as paragraphs.
const LONGEST_LINE: usize = 40;
/// The share of the line's width that such columns have between them.
const PARAGRAPH_SHARE: f64 = 0.55;

/// Characters that LaTeX would obey or misprint, and how to write each as text.
const TEXT: &str = r"\=\textbackslash{} {=\{ }=\} $=\$ &=\& #=\# %=\% _=\_ ^=\textasciicircum{} ~=\textasciitilde{} <=\textless{} >=\textgreater{} |=\textbar{} [={[} *={*} `=\textasciigrave{}";
/// Symbols that pdfLaTeX has only in formulas.
const MATH: &str = r"α=\alpha β=\beta γ=\gamma δ=\delta θ=\theta κ=\kappa λ=\lambda μ=\mu π=\pi ρ=\rho τ=\tau Σ=\Sigma −=- ±=\pm ≤=\leq ≥=\geq √=\surd ‖=\| ∞=\infty ∠=\angle →=\to ·=\cdot ×=\times ₁=_1 ₂=_2 ₊=_+ ₋=_- ᵖ=^p ⁰=^0 ⁴=^4 ⁵=^5 ⁶=^6";
const MACRON: char = '\u{304}';

/// Columns by their places.
#[derive(Clone)]
pub(super) struct Printed {
    pub settings: Vec<usize>,
    pub results: Vec<usize>,
}

impl Records<'_> {
    /// The columns for print, without those that are empty.
    pub(super) fn latex(&self, cells: &[Cell]) -> String {
        let width = self.header.len();
        let column = |index: usize| cells.iter().skip(index).step_by(width);
        let is_filled = |&index: &usize| {
            cells.is_empty()
                || column(index).any(|cell| !matches!(cell, Cell::Number(value) if value.is_nan()))
        };
        let all = || Printed { settings: Vec::new(), results: (0..width).collect() };
        let Printed { settings, results } = self.for_print.clone().unwrap_or_else(all);
        let (fixed, mut shown): (Vec<usize>, Vec<usize>) = (settings.into_iter().filter(is_filled))
            .partition(|&index| {
                cells.len() > width && column(index).all(|cell| *cell == cells[index])
            });
        shown.extend(results.iter().copied().filter(is_filled));

        let line = |row: &[Cell]| {
            let texts: Vec<_> =
                shown.iter().map(|index| written(row[*index], results.contains(index))).collect();
            texts.join(" & ") + " \\\\\n"
        };
        let comment = |&index: &usize| {
            format!("% {} = {}\n", escaped(&self.header[index]), written(cells[index], false))
        };
        let header: Vec<_> = self.header.iter().map(|name| Cell::Text(name)).collect();
        format!(
            "% Needs \\usepackage{{booktabs}}.\n{}\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
            fixed.iter().map(comment).collect::<String>(),
            alignments(&shown.iter().map(|&index| longest_text(column(index))).collect::<Vec<_>>()),
            line(&header),
            cells.chunks(width).map(line).collect::<String>(),
        )
    }
}

/// Nothing, if the column has only numbers.
fn longest_text<'a>(column: impl Iterator<Item = &'a Cell<'a>>) -> Option<usize> {
    column
        .filter_map(
            |cell| if let Cell::Text(text) = cell { Some(text.chars().count()) } else { None },
        )
        .max()
}

fn alignments(longest_texts: &[Option<usize>]) -> String {
    let paragraphs = longest_texts.iter().filter(|&&longest| longest > Some(LONGEST_LINE)).count();
    let alignment = |longest: &Option<usize>| match longest {
        None => "r".into(),
        Some(0..=LONGEST_LINE) => "l".into(),
        Some(_) => format!(r"p{{{:.2}\linewidth}}", PARAGRAPH_SHARE / paragraphs as f64),
    };
    longest_texts.iter().map(alignment).collect()
}

fn written(cell: Cell, is_rounded: bool) -> String {
    match cell {
        Cell::Text(text) => escaped(text),
        Cell::Number(value) if value.is_finite() => format!("${}$", number(value, is_rounded)),
        Cell::Number(_) => String::new(),
    }
}

fn number(value: f64, is_rounded: bool) -> String {
    let size = value.abs();
    if !is_rounded || size == 0.0 {
        return value.to_string();
    }
    if !(1e-3..1e15).contains(&size) {
        return format!("{value:.*e}", DIGITS as usize - 1).replace('e', r"{\cdot}10^{") + "}";
    }
    format!("{value:.*}", (DIGITS - 1 - size.log10().floor() as i32).max(0) as usize)
}

fn look_up(table: &'static str, character: char) -> Option<&'static str> {
    // Most characters are such, and no table has them.
    if character.is_ascii_alphanumeric() {
        return None;
    }
    table.split(' ').find_map(|entry| entry.strip_prefix(character)?.strip_prefix('='))
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let symbol = look_up(MATH, character);
        if (symbol.is_some() || character.is_ascii_alphabetic())
            && characters.next_if_eq(&MACRON).is_some()
        {
            out += &format!(r"$\bar{{{}}}$", symbol.map_or(character.to_string(), String::from));
        } else if let Some(symbol) = symbol {
            out += &format!("${symbol}$");
        } else if let Some(command) = look_up(TEXT, character) {
            out += command;
        } else if character == '-' && characters.peek() == Some(&'-') {
            out += "-{}";
        } else {
            out.push(if character.is_control() { ' ' } else { character });
        }
    }
    out
}
