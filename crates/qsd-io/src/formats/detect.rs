//! Which format a file is in.

use super::{Format, adjacency_list, content_lines, lgl, networkx, sif};
use crate::output::Ending;
use crate::{Container, Error, GraphOptions, Message, Source};

impl Format {
    /// The format in `options`, or else the one that the content shows, or else the file's ending.
    /// The source comes back unread.
    pub fn of(mut source: Source, options: &GraphOptions) -> Result<(Self, Source), Error> {
        match source.container()? {
            Container::Text => {}
            Container::Npz => return Ok((options.format.unwrap_or(Self::Npz), source)),
            _ => return Ok((options.format.unwrap_or(Self::Edges), source)),
        }
        let mut source = source.decoded(options.text.encoding.as_deref())?;
        let start = source.start()?;
        let named = Ending::of(&source.name).text.parse().ok();
        let telling_name = named.filter(|&format| format != Self::Edges);
        let format = match options.format.or(Self::by_keywords(&start)).or(telling_name) {
            Some(format) => format,
            None => Self::by_shape(&start).map_err(|problem| Error::new(&source.name, problem))?,
        };
        Ok((format, source))
    }

    pub(crate) fn by_keywords(start: &str) -> Option<Self> {
        let start = start.to_lowercase();
        if start.trim_start().trim_start_matches(['%', ' ']).starts_with("matrixmarket") {
            return Some(Self::MatrixMarket);
        }
        let first = content_lines(&start).next()?;
        let opens = |words: &[&str]| words.iter().any(|word| first.starts_with(word));
        let has_graph =
            || start.split("graph").skip(1).any(|rest| rest.trim_start().starts_with('['));
        if opens(&["<?xml", "<graphml", "<!--", "<!doctype"]) {
            Some(Self::GraphMl)
        } else if opens(&[
            "*vertices",
            "*network",
            "*partition",
            "*vector",
            "*cluster",
            "*permutation",
        ]) {
            Some(Self::Pajek)
        } else if opens(&["graph", "creator", "version", "comment"]) && has_graph() {
            Some(Self::Gml)
        } else {
            networkx::split(first).map(|_| Self::Networkx)
        }
    }

    /// The formats that have no keywords, and that an edge list could be taken for.
    fn by_shape(start: &str) -> Result<Self, Message> {
        Ok(if adjacency_list::is_from_networkx(start) {
            Self::AdjacencyList
        } else if sif::is_sif(start) {
            Self::Sif
        } else if lgl::is_lgl(start)? {
            Self::Lgl
        } else {
            Self::Edges
        })
    }
}
