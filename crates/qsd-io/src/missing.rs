//! What programs and people write where a value is missing, or where a row is no row of data.

use crate::error::quoted;
use crate::message::message;
use crate::titles::is_one_of;
use crate::{Message, Setting};

/// What R, pandas, NumPy, databases and typists write for a missing value, and for nothing else.
const MARKERS: [&str; 13] = [
    "NA",
    "NaN",
    "nan",
    "NAN",
    "<NA>",
    "NaT",
    "N/A",
    "n/a",
    "n.a.",
    "\\N",
    "np.nan",
    "np.float64(nan)",
    "(blank)",
];
/// What Python, igraph, SQL and JSON write for one, but which are also ordinary words.
const NULLS: [&str; 3] = ["None", "NULL", "null"];
/// What people, Weka and Stata put for an unknown class, but which may also be a class.
const PLACEHOLDERS: [&str; 6] = ["?", ".", "-", "unknown", "unlabelled", "unlabeled"];
/// The values of a spreadsheet's failed formulas, and of the usual ones in German, French and Spanish.
const ERRORS: [&str; 17] = [
    "#N/A",
    "#REF!",
    "#VALUE!",
    "#NAME?",
    "#DIV/0!",
    "#NUM!",
    "#NULL!",
    "#SPILL!",
    "#CALC!",
    "#ERROR!",
    "#NV",
    "#BEZUG!",
    "#WERT!",
    "#VALEUR!",
    "#N/D",
    "#¡REF!",
    "#¡VALOR!",
];

/// Stands for a workbook's formula that has no stored value.
pub(crate) const UNCALCULATED: &str = "#UNCALCULATED!";

pub(crate) fn is_marker(cell: &str) -> bool {
    MARKERS.contains(&cell)
}

/// Whether this is what a missing value becomes when NumPy or pandas turns an array into text.
pub(crate) fn is_stringified(label: &str) -> bool {
    ["nan", "NaN", "<NA>"].contains(&label)
}

pub(crate) fn is_failed_formula(cell: &str) -> bool {
    // LibreOffice numbers the rest.
    ERRORS.contains(&cell)
        || cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// Whether a label may mean unknown, and may be a class.
pub(crate) fn may_mean_unknown(label: &str) -> bool {
    NULLS.contains(&label) || PLACEHOLDERS.iter().any(|word| word.eq_ignore_ascii_case(label))
}

/// Whether a cell that should name a node may say that it has none.
#[inline(always)]
pub(crate) fn may_be_no_node(cell: &str) -> bool {
    // Every edge of a large file comes through here.
    match cell.as_bytes() {
        [b'0'..=b'9', ..] => false,
        b"-" | b"?" => true,
        [b'N', ..] | [b'n', b'a' | b'u' | b'p' | b'/' | b'.', ..] | [b'<' | b'\\' | b'(', ..] => {
            is_marker(cell) || NULLS.contains(&cell)
        }
        [b'#' | b'E', ..] => is_failed_formula(cell) || cell == UNCALCULATED,
        _ => false,
    }
}

/// The message for such a cell. As a name, it would join every row that lacks a node.
pub(crate) fn no_node(cell: &str) -> Message {
    check_calculated(cell).err().unwrap_or_else(|| {
        message![
            quoted(cell),
            " marks a missing value, so this row lacks a node. Delete the row or, if that is a \
             name, pass ",
            Setting::ExactNames.on()
        ]
    })
}

pub(crate) fn check_calculated(cell: &str) -> Result<(), Message> {
    if cell == UNCALCULATED {
        return Err("a formula has no stored value. Open the workbook in a spreadsheet program, \
                    recalculate it and save it"
            .into());
    }
    Ok(())
}

/// Whether a name is what spreadsheets and pandas call a row or a column of sums.
pub(crate) fn is_total(name: &str) -> bool {
    is_one_of(name, &["total", "totals", "grandtotal", "subtotal", "sum"])
}

/// The message for such a name where it comes last.
pub(crate) fn total_or_node(name: &str) -> Message {
    message![
        quoted(name),
        " looks like a total of the others. Delete it or, if it is a node, pass ",
        Setting::ExactNames.on()
    ]
}
