//! Parquet tables.

mod read;
mod write;

pub(crate) use write::write;
