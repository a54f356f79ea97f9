//! Cytoscape's SIF: a node, a kind of interaction, and the nodes that it has it with.

use super::{Fault, at, content_lines, lines, named_node};
use crate::graph_file::Side;
use crate::titles::is_one_of;
use crate::{GraphFile, GraphOptions};

/// The kinds that Cytoscape's manual lists or that it writes by default, and some of pathways.
const INTERACTIONS: [&str; 14] = [
    "pp",
    "pd",
    "pr",
    "rc",
    "cr",
    "gl",
    "pm",
    "mp",
    "interacts",
    "interactswith",
    "activates",
    "inhibits",
    "incomplexwith",
    "controlsstatechangeof",
];

/// Tabs separate the words if the file has any, so that names may hold spaces.
fn words(line: &str, has_tabs: bool) -> impl Iterator<Item = &str> {
    line.split(if has_tabs { '\t' } else { ' ' }).map(str::trim).filter(|word| !word.is_empty())
}

/// Whether the first lines of a file are interactions, mostly of known kinds, and lone nodes.
pub(super) fn is_sif(start: &str) -> bool {
    let has_tabs = start.contains('\t');
    if !has_tabs && !start.contains(' ') {
        return false;
    }
    let mut known = 0;
    let mut others = 0;
    for line in content_lines(start) {
        let mut words = words(line, has_tabs).skip(1);
        match (words.next(), words.next()) {
            (None, _) => {}
            (Some(_), None) => return false,
            (Some(kind), Some(_)) if is_one_of(kind, &INTERACTIONS) => known += 1,
            // A table's header.
            (Some(_), Some(_)) if known == 0 => return false,
            (Some(_), Some(_)) => others += 1,
        }
    }
    known > others
}

pub(super) fn parse(text: &str, file: &mut GraphFile, options: &GraphOptions) -> Result<(), Fault> {
    let has_tabs = text.contains('\t');
    let is_comment = |line: &str| line.starts_with("# ") && options.text.comments != Some(false);
    for (offset, line) in lines(text).filter(|(_, line)| !is_comment(line)) {
        let mut words = words(line, has_tabs);
        let Some(name) = words.next() else { continue };
        let node = named_node(file, Side::First, name).map_err(at(offset))?;
        let has_kind = words.next().is_some();
        let mut targets = words.peekable();
        if has_kind && targets.peek().is_none() {
            let problem =
                "a line of SIF is a node alone, or a node, an interaction and its targets";
            return Err(Fault::new(offset, problem));
        }
        for name in targets {
            let target = named_node(file, Side::Second, name).map_err(at(offset))?;
            file.arc(node, target, None);
        }
    }
    file.settle(&[], None, options)
}
