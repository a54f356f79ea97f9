use std::io::Write;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use crate::Cell;

const GROUP_ROWS: usize = 1 << 18;

/// A column with any text holds strings, and the others doubles. An empty cell is null.
pub(crate) fn write(out: impl Write + Send, header: &[String], cells: &[Cell]) -> Result<()> {
    let width = header.len();
    let holds_text =
        |column| cells.iter().skip(column).step_by(width).any(|cell| matches!(cell, Cell::Text(_)));
    let are_texts: Vec<bool> = (0..width).map(holds_text).collect();
    let field = |(title, &is_text): (&String, &bool)| {
        let physical = if is_text { Physical::BYTE_ARRAY } else { Physical::DOUBLE };
        let builder = Type::primitive_type_builder(title, physical);
        builder.with_logical_type(is_text.then_some(LogicalType::String)).build().map(Arc::new)
    };
    let fields = header.iter().zip(&are_texts).map(field).collect::<Result<_>>()?;
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut file = SerializedFileWriter::new(out, schema.into(), properties.into())?;
    for rows in cells.chunks(GROUP_ROWS * width) {
        let mut group = file.next_row_group()?;
        for (index, &is_text) in are_texts.iter().enumerate() {
            let column = group.next_column()?.expect("the schema has this column");
            let cells = rows[index..].iter().step_by(width);
            if is_text {
                write_column::<ByteArrayType>(column, cells.map(text))?;
            } else {
                write_column::<DoubleType>(column, cells.map(number))?;
            }
        }
        group.close()?;
    }
    file.close().map(drop)
}

fn number(cell: &Cell) -> Option<f64> {
    match *cell {
        Cell::Number(value) if !value.is_nan() => Some(value),
        _ => None,
    }
}

fn text(cell: &Cell) -> Option<ByteArray> {
    match *cell {
        Cell::Text(text) => Some(text.into()),
        Cell::Number(_) => number(cell).map(|value| value.to_string().into_bytes().into()),
    }
}

fn write_column<T: DataType>(
    mut column: SerializedColumnWriter,
    cells: impl Iterator<Item = Option<T::T>>,
) -> Result<()> {
    let mut is_present = Vec::new();
    let values: Vec<_> =
        cells.inspect(|cell| is_present.push(i16::from(cell.is_some()))).flatten().collect();
    column.typed::<T>().write_batch(&values, Some(&is_present), None)?;
    column.close()
}
