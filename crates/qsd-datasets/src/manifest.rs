use std::io::Cursor;
use std::path::Path;

use qsd_graph::Labels;
use qsd_io::{Error, Source};
use serde::Deserialize;
use sha2::{Digest, Sha256};

#[derive(Debug)]
pub(crate) struct Manifest {
    entries: Vec<Entry>,
}

/// One bundled file.
#[derive(Debug, Deserialize)]
pub(crate) struct Entry {
    dataset: String,
    pub file: String,
    pub content: Content,
    /// Whether `auto` may be tuned on the data set.
    tuning: bool,
    rows: usize,
    nodes: usize,
    classes: usize,
    sha256: String,
}

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Content {
    Features,
    Neighbours,
    Edges,
    Labels,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let entries =
            csv::Reader::from_path(path).and_then(|mut file| file.deserialize().collect());
        entries
            .map(|entries| Self { entries })
            .map_err(|error| Error::new(path.display(), error.to_string()))
    }

    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.entries.iter().map(|entry| entry.dataset.as_str()).collect();
        names.dedup();
        names
    }

    pub fn allows_tuning(&self, dataset: &str) -> bool {
        self.entries.iter().all(|entry| entry.dataset != dataset || entry.tuning)
    }

    pub fn find_entry(&self, dataset: &str, content: Content) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.dataset == dataset && entry.content == content)
    }
}

impl Entry {
    /// [`Self::read_verified`], as a source for the readers.
    pub fn open(&self, directory: &Path) -> Result<Source, Error> {
        Source::new(&self.file, Cursor::new(self.read_verified(directory)?))
    }

    /// Reads the file, and fails unless it has the manifest's checksum.
    pub fn read_verified(&self, directory: &Path) -> Result<Vec<u8>, Error> {
        let path = directory.join(&self.file);
        let bytes = std::fs::read(&path).map_err(|error| Error::io(path.display(), &error))?;
        if hex::encode(Sha256::digest(&bytes)) != self.sha256 {
            let problem = "the file's checksum is not the manifest's: restore it with git checkout";
            return Err(Error::new(path.display(), problem));
        }
        Ok(bytes)
    }

    pub fn check_counts(&self, rows: usize, labels: &Labels) -> Result<(), Error> {
        let found = (rows, labels.node_count(), labels.class_count());
        let listed = (self.rows, self.nodes, self.classes);
        if found == listed {
            return Ok(());
        }
        let problem =
            format!("its rows, nodes and classes are {found:?}, but the manifest has {listed:?}");
        Err(Error::new(&self.file, problem))
    }
}
