use std::io::{self, Write};

use super::{Annotated, escaped, values};

pub(super) fn write(out: &mut dyn Write, graph: &Annotated) -> io::Result<()> {
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    for (domain, columns) in [("node", &graph.of_nodes), ("edge", &graph.of_edges)] {
        for (place, column) in columns.iter().enumerate() {
            let name = escaped(&column.name)?;
            let kind = column.kind.name();
            writeln!(
                out,
                r#"<key id="{domain}{place}" for="{domain}" attr.name="{name}" attr.type="{kind}"/>"#
            )?;
        }
    }
    writeln!(out, r#"<graph edgedefault="{}">"#, graph.direction())?;
    let close = |out: &mut dyn Write, domain: &str, values: Vec<(usize, String)>| {
        for (place, value) in values {
            write!(out, r#"<data key="{domain}{place}">{value}</data>"#)?;
        }
        writeln!(out, "</{domain}>")
    };
    for node in 0..graph.network.names.len() {
        write!(out, r#"<node id="{}">"#, graph.name(node)?)?;
        close(out, "node", values(&graph.of_nodes, node)?)?;
    }
    for (edge, &[source, target]) in graph.edges.iter().enumerate() {
        write!(
            out,
            r#"<edge source="{}" target="{}">"#,
            graph.name(source as usize)?,
            graph.name(target as usize)?
        )?;
        close(out, "edge", values(&graph.of_edges, edge)?)?;
    }
    writeln!(out, "</graph>\n</graphml>")
}
