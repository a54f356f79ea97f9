//! What the theory says at the paper's parameters.

use qsd_theory::Report;

use crate::experiments::recovery::{NODES, paper_parameters};
use crate::table::{cells, significant};
use crate::{Artefact, Built, Context, Table};

pub const ARTEFACT: Artefact =
    Artefact { name: "constants", about: "The theory's values in the setting of Table 1", build };

fn build(_: &Context) -> anyhow::Result<Built> {
    let mut numbers = Table::new(["name", "value"]);
    let report = Report::new(&paper_parameters(), Some(NODES as u64))?.json();
    for (name, value) in report.as_object().into_iter().flatten() {
        // The slack is rounding, whose digits differ between CPUs.
        let wanted = !name.starts_with("log10_") && !name.ends_with("_slack");
        if let Some(value) = value.as_f64().filter(|_| wanted) {
            numbers.push(cells![name, significant(value, 5)]);
        }
    }
    let notes = "`qsd theory --a 5 --b 1 --delta 0.1 --n 2000` explains each of them.".into();
    Ok(Built::Table { display: numbers.clone(), numbers, notes })
}
