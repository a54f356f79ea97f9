use std::io::{self, Write};

use super::{Annotated, Column, Kind, escaped, values};

pub(super) fn write(out: &mut dyn Write, graph: &Annotated) -> io::Result<()> {
    // Version 1.2 is the one that all readers know.
    writeln!(out, r#"<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">"#)?;
    writeln!(out, r#"<graph mode="static" defaultedgetype="{}">"#, graph.direction())?;
    // The format has places of its own for these two.
    let label = graph.of_nodes.iter().position(|column| column.name == "label");
    let is_weight = |column: &Column| {
        column.name == "weight" && [Kind::Long, Kind::Double].contains(&column.kind)
    };
    let weight = graph.of_edges.iter().position(is_weight);
    declare(out, "node", &graph.of_nodes, label)?;
    declare(out, "edge", &graph.of_edges, weight)?;

    writeln!(out, "<nodes>")?;
    for node in 0..graph.network.names.len() {
        let name = graph.name(node)?;
        let mut values = values(&graph.of_nodes, node)?;
        write!(
            out,
            r#"<node id="{name}" label="{}">"#,
            take(&mut values, label).as_deref().unwrap_or(&name)
        )?;
        close(out, "node", values)?;
    }
    writeln!(out, "</nodes>\n<edges>")?;
    for (edge, &[source, target]) in graph.edges.iter().enumerate() {
        let mut values = values(&graph.of_edges, edge)?;
        let weight = take(&mut values, weight)
            .map(|weight| format!(r#" weight="{weight}""#))
            .unwrap_or_default();
        write!(
            out,
            r#"<edge id="{edge}" source="{}" target="{}"{weight}>"#,
            graph.name(source as usize)?,
            graph.name(target as usize)?
        )?;
        close(out, "edge", values)?;
    }
    writeln!(out, "</edges>\n</graph>\n</gexf>")
}

fn take(values: &mut Vec<(usize, String)>, column: Option<usize>) -> Option<String> {
    let (_, value) = values.remove(values.iter().position(|&(place, _)| Some(place) == column)?);
    Some(value)
}

fn declare(
    out: &mut dyn Write,
    class: &str,
    columns: &[Column],
    but: Option<usize>,
) -> io::Result<()> {
    writeln!(out, r#"<attributes class="{class}" mode="static">"#)?;
    for (place, column) in columns.iter().enumerate().filter(|&(place, _)| Some(place) != but) {
        writeln!(
            out,
            r#"<attribute id="{class}{place}" title="{}" type="{}"/>"#,
            escaped(&column.name)?,
            column.kind.name()
        )?;
    }
    writeln!(out, "</attributes>")
}

fn close(out: &mut dyn Write, class: &str, values: Vec<(usize, String)>) -> io::Result<()> {
    if !values.is_empty() {
        write!(out, "<attvalues>")?;
        for (place, value) in values {
            write!(out, r#"<attvalue for="{class}{place}" value="{value}"/>"#)?;
        }
        write!(out, "</attvalues>")?;
    }
    writeln!(out, "</{class}>")
}
