//! NumPy's arrays, and the archives of them that SciPy's `save_npz` writes. Nothing is ever unpickled.

use std::io::{self, BufReader, Cursor, Read};

use npyz::half::f16;
use npyz::{DType, NpyFile, NpyHeader, Order, TypeChar};
use zip::ZipArchive;

use crate::error::{examples, quoted};
use crate::message::message;
use crate::{Error, Message, Source};

/// Twice what NumPy takes to describe an array of plain numbers.
const MOST_HEADER_BYTES: u64 = 256;
const UNEVEN: &str = "the matrix is damaged: its arrays differ in length";

/// An array of real numbers.
pub(crate) struct Array {
    pub values: Vec<f64>,
    pub shape: Vec<u64>,
    pub is_by_column: bool,
    is_boolean: bool,
}

/// A sparse matrix, entry by entry.
pub(crate) struct Entries {
    pub shape: [u64; 2],
    pub rows: Vec<u64>,
    pub columns: Vec<u64>,
    pub values: Vec<f64>,
    pub is_boolean: bool,
}

pub(crate) struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
}

/// An array, with its kind of value and their size in bytes. Messages call it `name`.
fn open(bytes: impl Read, name: &str) -> Result<(NpyFile<impl Read>, TypeChar, u64), Message> {
    let mut bytes = BufReader::with_capacity(1 << 16, bytes);
    let header = NpyHeader::from_reader(bytes.by_ref().take(MOST_HEADER_BYTES));
    let header = header.map_err(|error| damaged(name, error))?;
    let DType::Plain(kind) = header.dtype() else { return Err(not_numbers(name).into()) };
    Ok((NpyFile::with_header(header, bytes), kind.type_char(), kind.size_field()))
}

impl Array {
    pub fn read(bytes: impl Read, name: &str) -> Result<Self, Message> {
        let (array, kind, size) = open(bytes, name)?;
        let shape = array.shape().to_vec();
        let is_by_column = array.order() == Order::Fortran;
        let values = match (kind, size) {
            (TypeChar::Bool, _) => values(array, |value: bool| value.into()),
            (TypeChar::Int, 1) => values(array, |value: i8| value.into()),
            (TypeChar::Int, 2) => values(array, |value: i16| value.into()),
            (TypeChar::Int, 4) => values(array, |value: i32| value.into()),
            (TypeChar::Int, 8) => values(array, |value: i64| value as f64),
            (TypeChar::Uint, 1) => values(array, |value: u8| value.into()),
            (TypeChar::Uint, 2) => values(array, |value: u16| value.into()),
            (TypeChar::Uint, 4) => values(array, |value: u32| value.into()),
            (TypeChar::Uint, 8) => values(array, |value: u64| value as f64),
            (TypeChar::Float, 2) => values(array, |value: f16| value.into()),
            (TypeChar::Float, 4) => values(array, |value: f32| value.into()),
            (TypeChar::Float, 8) => values(array, |value: f64| value),
            _ => return Err(not_numbers(name).into()),
        };
        let values = values.map_err(|error| damaged(name, error))?;
        Ok(Self { values, shape, is_by_column, is_boolean: kind == TypeChar::Bool })
    }
}

impl Archive {
    pub fn open(source: Source) -> Result<Self, Error> {
        let name = source.name.clone();
        let zip = ZipArchive::new(Cursor::new(source.all_bytes()?))
            .map_err(|error| Error::new(&name, format!("this is no whole .npz file: {error}")))?;
        Ok(Self { zip })
    }

    /// Its array, if it holds just one.
    pub fn only_array(&mut self) -> Option<Result<Array, Message>> {
        let member =
            self.zip.file_names().flatten().next().filter(|_| self.zip.len() == 1)?.to_string();
        Some(self.array(&member))
    }

    pub fn sparse_matrix(&mut self) -> Result<Entries, Message> {
        let layout = self.layout()?;
        let shape = self.indices("shape.npy", u64::MAX)?;
        let [height, width] = shape[..] else {
            return Err(
                format!("the array has {} dimension(s), but a matrix has 2", shape.len()).into()
            );
        };
        let Array { values, is_boolean, .. } = self.array("data.npy")?;
        let mut expanded =
            |count| expand(&self.indices("indptr.npy", values.len() as u64 + 1)?, count);
        let [rows, columns] = match layout.as_str() {
            "coo" => [self.indices("row.npy", height)?, self.indices("col.npy", width)?],
            "csr" => [expanded(height)?, self.indices("indices.npy", width)?],
            "csc" => {
                let columns = expanded(width)?;
                [self.indices("indices.npy", height)?, columns]
            }
            other => {
                let problem = format!("the matrix's format is {}", quoted(other));
                return Err(message![problem, ": save matrix.tocsr() instead"]);
            }
        };
        if [rows.len(), columns.len()] != [values.len(); 2] {
            return Err(UNEVEN.into());
        }
        Ok(Entries { shape: [height, width], rows, columns, values, is_boolean })
    }

    fn member(&mut self, name: &str) -> Result<impl Read, Message> {
        if self.zip.index_for_name(name).is_none() {
            let names: Vec<String> =
                self.zip.file_names().flatten().take(7).map(String::from).collect();
            return Err(format!(
                "this is no sparse matrix from scipy.sparse.save_npz: it has no {name}, only {}",
                examples(names.iter().map(String::as_str), 6)
            )
            .into());
        }
        Ok(self.zip.by_name(name).map_err(|error| damaged(name, error.into()))?)
    }

    fn array(&mut self, name: &str) -> Result<Array, Message> {
        Array::read(self.member(name)?, name)
    }

    /// An array of whole numbers below `limit`.
    fn indices(&mut self, name: &str, limit: u64) -> Result<Vec<u64>, Message> {
        let index = |value: f64| {
            let is_valid = value >= 0.0 && value < limit as f64 && value as u64 as f64 == value;
            let problem = || format!("the matrix is damaged: it has the index {value}").into();
            is_valid.then_some(value as u64).ok_or_else(problem)
        };
        self.array(name)?.values.into_iter().map(index).collect()
    }

    /// The three letters that say how the matrix is stored.
    fn layout(&mut self) -> Result<String, Message> {
        let text = match open(self.member("format.npy")?, "format.npy")? {
            (array, TypeChar::ByteStr | TypeChar::UnicodeStr, 3) => array.into_vec::<String>(),
            _ => return Err("format.npy is not an array of three letters".into()),
        };
        Ok(text.map_err(|error| damaged("format.npy", error))?.concat())
    }
}

fn damaged(name: &str, error: io::Error) -> String {
    format!("{name} is damaged: {error}")
}

fn not_numbers(name: &str) -> String {
    format!("{name} is not an array of real numbers")
}

/// The vector grows with the data, so that a header that claims more allocates nothing.
fn values<T: npyz::Deserialize>(
    array: NpyFile<impl Read>,
    widen: impl Fn(T) -> f64,
) -> io::Result<Vec<f64>> {
    let mut all = Vec::new();
    for value in array.data().map_err(io::Error::other)? {
        all.push(widen(value?));
    }
    Ok(all)
}

/// Each entry's row, from the offsets at which `rows` rows start and the last one ends.
fn expand(offsets: &[u64], rows: u64) -> Result<Vec<u64>, Message> {
    if offsets.len() as u64 != rows.saturating_add(1) {
        return Err(UNEVEN.into());
    }
    if offsets[0] != 0 || !offsets.is_sorted() {
        return Err("the matrix is damaged: its indptr does not rise from 0".into());
    }
    let mut row_of = Vec::new();
    for (row, &end) in (0..).zip(&offsets[1..]) {
        row_of.resize(end as usize, row);
    }
    Ok(row_of)
}
