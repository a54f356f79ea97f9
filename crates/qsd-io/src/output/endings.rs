//! What a file's name promises.

use std::path::Path;

use crate::TableFormat;

/// The endings of formats that a table is not written in. An ending that names no format, such as
/// `.txt`, `.out` or the random one of `mktemp`, promises nothing.
const OTHER_FORMATS: [&str; 6] = [
    // Graphs.
    "adjlist clu dl dot g6 gdf gexf gml graphml graphmlz gv lgl mtx ncol net paj pajek sif xgmml",
    // Tables and arrays.
    "arff arrow avro db dbf dta duckdb feather h5 hdf hdf5 ipc jsonl mat nc ndjson npy npz numbers \
     ods orc pickle pkl psv rda rdata rds sas7bdat sav sql sqlite sqlite3 xls xlsb \
     xlsm xltx",
    // Pictures.
    "avif bmp emf eps gif heic jpeg jpg png ps svg svgz tif tiff webp",
    // Documents.
    "doc docx htm html ipynb markdown md odt pdf pptx rst rtf typ",
    // Other structured text.
    "geojson toml xml yaml yml",
    // Archives.
    "7z br bz2 lz4 lzma rar tar tgz xz zip zst zstd",
];

/// A name's last ending in lower case, or the one before a final `.gz`.
pub(crate) struct Ending {
    pub text: String,
    pub is_gzipped: bool,
}

impl Ending {
    pub fn of(path: impl AsRef<Path>) -> Self {
        let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let unpacked = name.strip_suffix(".gz");
        let (_, text) = unpacked.unwrap_or(&name).rsplit_once('.').unwrap_or_default();
        Self { text: text.into(), is_gzipped: unpacked.is_some() }
    }

    /// The format of a table under this name. One that was `chosen` must agree with it.
    pub fn table_format(&self, chosen: Option<TableFormat>) -> Result<TableFormat, String> {
        let ending = &self.text;
        if OTHER_FORMATS.iter().flat_map(|list| list.split(' ')).any(|other| other == ending) {
            return Err(format!(
                "a table cannot be written as .{ending}. End the name in .csv, .tsv, .json, \
                 .xlsx, .parquet or .tex, and add .gz to pack it"
            ));
        }
        match (ending.parse::<TableFormat>().ok(), chosen) {
            (Some(named), Some(chosen)) if named != chosen => Err(format!(
                "the name says {named}, but the file would hold {chosen}. End the name in .{chosen}"
            )),
            (named, chosen) => Ok(named.or(chosen).unwrap_or_default()),
        }
    }
}
