use super::{OwnedRow, Syntax, Top, Vocabulary, is_number, layout};
use crate::source::Block;

/// What separates the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// One ASCII character.
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
}

impl Delimiter {
    pub(crate) fn byte(self) -> u8 {
        match self {
            Self::Byte(byte) => byte,
            Self::Spaces => b' ',
        }
    }

    /// The delimiter that yields a known header or, failing that, the most rows of several cells.
    /// Names hold spaces more often than commas, and commas more often than tabs, so ties go to
    /// the rarer one.
    pub(super) fn detect(first: &Block, comments: Option<bool>, words: &Vocabulary) -> Self {
        let sample = |delimiter| Top::of(first, Syntax { delimiter, comments }).rows;
        let merit = |delimiter| {
            let rows = sample(delimiter);
            let named =
                rows.iter().take(layout::MOST_TITLES).any(|row| (words.is_header)(&row.cells));
            let split = rows.iter().filter(|row| row.cells.len() > 1).count() as f64;
            let bias = match delimiter {
                Self::Spaces if has_decimal_commas(&rows) => 0.1,
                Self::Spaces => -0.6,
                Self::Byte(_) => 0.0,
            };
            2.0 * f64::from(named) + split / rows.len().max(1) as f64 + bias
        };
        let tabs_and_spaces = || {
            let rows = sample(Self::Byte(b'\t'));
            let unsplit = |row: &OwnedRow| row.cells.len() == 1 && row.cells[0].contains(' ');
            rows.iter().skip_while(|row| row.cells.len() == 1).any(unsplit)
                && sample(Self::Spaces).windows(2).all(|w| w[0].cells.len() == w[1].cells.len())
        };
        let candidates =
            [Self::Spaces, Self::Byte(b'|'), Self::Byte(b','), Self::Byte(b';'), Self::Byte(b'\t')];
        let best = candidates.map(|delimiter| (merit(delimiter), delimiter));
        match best.into_iter().max_by(|(a, _), (b, _)| a.total_cmp(b)) {
            Some((_, Self::Byte(b'\t'))) if tabs_and_spaces() => Self::Spaces,
            best => best.map_or(Self::Spaces, |(_, delimiter)| delimiter),
        }
    }
}

/// Whether the rows look like `a b 0,5`, which a comma would also split evenly.
fn has_decimal_commas(rows: &[OwnedRow]) -> bool {
    let weighted = |row: &OwnedRow| match &row.cells[..] {
        [source, target, weight] => {
            !source.contains(',') && !target.contains(',') && is_number(weight)
        }
        _ => false,
    };
    rows.iter().all(weighted) && rows.iter().any(|row| row.cells[2].contains(','))
}

impl std::str::FromStr for Delimiter {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.as_bytes() {
            b"comma" => Ok(Self::Byte(b',')),
            b"semicolon" => Ok(Self::Byte(b';')),
            b"tab" | b"\\t" => Ok(Self::Byte(b'\t')),
            b"space" | b"spaces" | b" " => Ok(Self::Spaces),
            &[byte] if !b"\"\n\r".contains(&byte) => Ok(Self::Byte(byte)),
            _ => Err("use comma, semicolon, tab, space or one ASCII character".into()),
        }
    }
}
