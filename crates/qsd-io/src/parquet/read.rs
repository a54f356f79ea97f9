use chrono::DateTime;
use npyz::half::f16;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{
    BoolType, ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, FloatType, Int32Type,
    Int64Type, Int96Type,
};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;
use rayon::prelude::*;

use crate::error::quoted;
use crate::{Columnar, Error, Names, Source, Values};

type File = SerializedFileReader<bytes::Bytes>;

/// What pandas calls an index that has no name. In CSV it writes that first, with no title.
const PANDAS_INDEX: &str = "__index_level_0__";
/// Rows are read this many at a time, so that a header that claims more allocates nothing.
const BATCH_ROWS: usize = 4096;
/// Whole numbers from here on, such as long ids, are kept as text, which holds all their digits.
const LEAST_LONG_NUMBER: u128 = 1_000_000_000_000_000;
const SECONDS_A_DAY: i64 = 86_400;

impl Columnar {
    /// A column of lists becomes one column for each place in them.
    pub(crate) fn from_parquet(source: Source) -> Result<Self, Error> {
        let name = source.name.clone();
        let unreadable = |error: ParquetError| match error {
            ParquetError::NYI(problem) => Error::new(&name, problem),
            other => Error::new(&name, format!("this Parquet file cannot be read ({other})")),
        };
        let file = File::new(source.all_bytes()?.into()).map_err(unreadable)?;
        let leaves = file.metadata().file_metadata().schema_descr().columns();
        let read = |(index, leaf): (usize, &std::sync::Arc<_>)| {
            Leaf { file: &file, index, leaf }.columns()
        };
        let columns: Vec<_> = leaves.par_iter().enumerate().map(read).collect();
        let columns = columns.into_iter().collect::<Result<Vec<_>>>().map_err(unreadable)?;
        let mut columns: Vec<_> = columns.into_iter().flatten().collect();
        if let Some(place) = columns.iter().position(|(title, _)| title == PANDAS_INDEX) {
            let (_, index) = columns.remove(place);
            columns.insert(0, (String::new(), index));
        }
        Ok(Self { columns })
    }
}

/// A column as the file stores it.
struct Leaf<'a> {
    file: &'a File,
    index: usize,
    leaf: &'a ColumnDescriptor,
}

impl Leaf<'_> {
    fn columns(&self) -> Result<Vec<(String, Values)>> {
        let logical = self.leaf.logical_type_ref();
        let is_unsigned =
            matches!(self.leaf.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
        let values = match self.leaf.physical_type() {
            Physical::BOOLEAN => self.read::<BoolType>(|all| texts(all, ToString::to_string)),
            Physical::FLOAT => self.read::<FloatType>(|all| numbers(all, |&value| value.into())),
            Physical::DOUBLE => self.read::<DoubleType>(|all| numbers(all, |&value| value)),
            Physical::INT32 => self.read::<Int32Type>(|all| {
                self.whole(
                    all,
                    |&value| if is_unsigned { (value as u32).into() } else { value.into() },
                )
            }),
            Physical::INT64 => self.read::<Int64Type>(|all| {
                self.whole(
                    all,
                    |&value| if is_unsigned { (value as u64).into() } else { value.into() },
                )
            }),
            Physical::INT96 => {
                self.read::<Int96Type>(|all| texts(all, |value| moment(value.to_seconds())))
            }
            Physical::BYTE_ARRAY => {
                self.read::<ByteArrayType>(|all| self.bytes(all, |value| value.data()))
            }
            Physical::FIXED_LEN_BYTE_ARRAY if logical == Some(&LogicalType::Float16) => {
                self.read::<FixedLenByteArrayType>(|all| {
                    numbers(all, |value| {
                        value
                            .data()
                            .try_into()
                            .map_or(f64::NAN, |bytes| f16::from_le_bytes(bytes).into())
                    })
                })
            }
            Physical::FIXED_LEN_BYTE_ARRAY => {
                self.read::<FixedLenByteArrayType>(|all| self.bytes(all, |value| value.data()))
            }
        }?;
        let titles: Vec<String> = if self.leaf.max_rep_level() == 0 {
            vec![self.leaf.path().string()]
        } else {
            (0..values.len())
                .map(|place| format!("{}[{place}]", self.leaf.path().parts()[0]))
                .collect()
        };
        Ok(titles.into_iter().zip(values).collect())
    }

    /// The cells at each place of the rows' lists. A plain column has one place.
    fn read<T: DataType>(
        &self,
        convert: impl Fn(&[Option<T::T>]) -> Values,
    ) -> Result<Vec<Values>> {
        let mut places: Vec<Vec<Option<T::T>>> = vec![Vec::new()];
        let mut rows = 0;
        for group in 0..self.file.num_row_groups() {
            let reader = self.file.get_row_group(group)?.get_column_reader(self.index)?;
            let mut reader = get_typed_column_reader::<T>(reader);
            loop {
                let (mut depths, mut repeats, mut values) = (Vec::new(), Vec::new(), Vec::new());
                let (.., levels) = reader.read_records(
                    BATCH_ROWS,
                    Some(&mut depths),
                    Some(&mut repeats),
                    &mut values,
                )?;
                if levels == 0 {
                    break;
                }
                let mut values = values.into_iter();
                let mut place = 0;
                for level in 0..levels {
                    let starts_row = repeats.get(level).is_none_or(|&repeat| repeat == 0);
                    rows += usize::from(starts_row);
                    place = if starts_row { 0 } else { place + 1 };
                    let is_present =
                        depths.get(level).is_none_or(|&depth| depth == self.leaf.max_def_level());
                    places.resize_with(places.len().max(place + 1), Vec::new);
                    places[place].resize(rows.saturating_sub(1), None);
                    places[place].push(if is_present { values.next() } else { None });
                }
            }
        }
        self.check_lengths(&places)?;
        let finish = |mut cells: Vec<_>| {
            cells.resize(rows, None);
            convert(&cells)
        };
        Ok(places.into_iter().map(finish).collect())
    }

    /// A list may be missing, but one that stops short is no row of a matrix.
    fn check_lengths<T>(&self, places: &[Vec<Option<T>>]) -> Result<()> {
        let filled = |cells: &Vec<Option<T>>| cells.iter().flatten().count();
        if places.last().map(filled) == places.first().map(filled) {
            return Ok(());
        }
        let title = quoted(&self.leaf.path().parts()[0]);
        Err(ParquetError::NYI(format!(
            "the lists in column {title} differ in length: leave it out, or give them one length"
        )))
    }

    fn whole<T>(&self, cells: &[Option<T>], value: impl Fn(&T) -> i128) -> Values {
        let ticks = match (self.leaf.logical_type_ref(), self.leaf.converted_type()) {
            (Some(LogicalType::Timestamp(stamp)), _) if stamp.unit == TimeUnit::NANOS => {
                1_000_000_000
            }
            (_, ConvertedType::TIMESTAMP_MICROS) => 1_000_000,
            (_, ConvertedType::TIMESTAMP_MILLIS) => 1_000,
            (_, ConvertedType::DATE) => {
                return texts(cells, |cell| moment(value(cell) as i64 * SECONDS_A_DAY));
            }
            (_, ConvertedType::DECIMAL) if self.leaf.type_scale() > 0 => {
                return numbers(cells, |cell| {
                    value(cell) as f64 / 10f64.powi(self.leaf.type_scale())
                });
            }
            _ if cells
                .iter()
                .flatten()
                .all(|cell| value(cell).unsigned_abs() < LEAST_LONG_NUMBER) =>
            {
                return numbers(cells, |cell| value(cell) as f64);
            }
            _ => return texts(cells, |cell| value(cell).to_string()),
        };
        texts(cells, |cell| moment((value(cell) / ticks) as i64))
    }

    fn bytes<T>(&self, cells: &[Option<T>], bytes: impl Fn(&T) -> &[u8]) -> Values {
        if self.leaf.converted_type() == ConvertedType::DECIMAL {
            return self.whole(cells, |cell| {
                let sign = -i128::from(bytes(cell).first().is_some_and(|&byte| byte > 127));
                bytes(cell).iter().fold(sign, |value, &byte| value << 8 | i128::from(byte))
            });
        }
        let is_uuid = self.leaf.logical_type_ref() == Some(&LogicalType::Uuid);
        texts(cells, |cell| match str::from_utf8(bytes(cell)) {
            Ok(text) if !is_uuid => text.into(),
            _ => {
                let dash = |place| if is_uuid && [4, 6, 8, 10].contains(&place) { "-" } else { "" };
                bytes(cell)
                    .iter()
                    .enumerate()
                    .map(|(place, byte)| format!("{}{byte:02x}", dash(place)))
                    .collect()
            }
        })
    }
}

fn numbers<T>(cells: &[Option<T>], number: impl Fn(&T) -> f64) -> Values {
    Values::Numbers(cells.iter().map(|cell| cell.as_ref().map_or(f64::NAN, &number)).collect())
}

fn texts<T>(cells: &[Option<T>], text: impl Fn(&T) -> String) -> Values {
    Values::Texts(Names::from_iter(
        cells.iter().map(|cell| cell.as_ref().map(&text).unwrap_or_default()),
    ))
}

fn moment(seconds: i64) -> String {
    DateTime::from_timestamp(seconds, 0)
        .map(|moment| moment.naive_utc().to_string())
        .unwrap_or_default()
}
