//! A graph's matrix as SciPy's `save_npz` writes it.

use crate::arrays::{Archive, Entries};
use crate::graph_file::check_weight;
use crate::message::message;
use crate::{Error, GraphFile, GraphOptions, Message, Source};

pub(super) fn read(source: Source, options: &GraphOptions) -> Result<GraphFile, Error> {
    let name = source.name.clone();
    let fault = |problem| Error::new(&name, problem);
    let mut file = GraphFile::new(&name, options);
    let entries = Archive::open(source)?.sparse_matrix().map_err(fault)?;
    add_entries(&entries, &mut file, options).map_err(fault)?;
    file.number_matrix(options.index_base.unwrap_or(0), entries.shape, entries.values.len())?;
    Ok(file)
}

fn add_entries(
    entries: &Entries,
    file: &mut GraphFile,
    options: &GraphOptions,
) -> Result<(), Message> {
    let [rows, columns] = entries.shape;
    let first_column = file.first_column(rows, columns)?;
    for ((&row, &column), &value) in entries.rows.iter().zip(&entries.columns).zip(&entries.values)
    {
        let value = if options.unweighted || entries.is_boolean {
            (value == 0.0).then_some(0.0)
        } else {
            let located = |problem| message![format!("in row {row}, column {column}, "), problem];
            Some(check_weight(value).map_err(located)?)
        };
        file.entry(row as u32, first_column + column as u32, value);
    }
    Ok(())
}
