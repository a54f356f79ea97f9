//! Agreement with values from a dense non-symmetric decomposition in NumPy.

use qsd::{Graph, Labels, Method, QuasiStationary, Settings};

use crate::cases::{assert_close, run};

fn rows(case: &str, file: &str) -> Vec<csv::StringRecord> {
    let path = format!("{}/../../tests/reference/{case}/{file}.csv", env!("CARGO_MANIFEST_DIR"));
    csv::Reader::from_path(path).unwrap().records().map(Result::unwrap).collect()
}

#[test]
fn every_reference_case_agrees() {
    for case in ["karate", "polbooks", "bipartite", "pocket"] {
        let edge = |row: &csv::StringRecord| -> (u32, u32, f64) { row.deserialize(None).unwrap() };
        let edges: Vec<_> = rows(case, "edges").iter().map(edge).collect();
        let nodes = edges.iter().map(|&(u, v, _)| u.max(v) as usize + 1).max().unwrap();
        let graph = Graph::from_weighted_edges(nodes, edges).unwrap();
        let eigenvalues = rows(case, "eigenvalues");
        let class = |name: &str| eigenvalues.iter().position(|row| &row[0] == name).unwrap();
        let mut known = Labels::unknown(nodes, eigenvalues.len());
        for row in rows(case, "known") {
            known.set(row[0].parse().unwrap(), Some(class(&row[1])));
        }

        let walks = QuasiStationary::solve(&graph, &known, &Settings::default()).unwrap();
        for (class, row) in eigenvalues.iter().enumerate() {
            assert_close(&[walks.eigenvalue(class)], &[row[1].parse().unwrap()], 1e-11);
        }
        let results =
            [Method::Qsd, Method::Mixed, Method::Teleport].map(|m| run(m, &graph, &known).unwrap());
        let expected = rows(case, "expected");
        assert_eq!(expected.len(), (nodes - known.iter().count()) * eigenvalues.len());
        for row in expected {
            let (node, name, mu, _, mixed, teleport): (usize, &str, f64, f64, f64, f64) =
                row.deserialize(None).unwrap();
            let found = results.each_ref().map(|result| -result.scores(node).unwrap()[class(name)]);
            // The reference has τ in units of the mean weight, and the method in units of the largest.
            let count = if graph.is_weighted() { 2 } else { 3 };
            assert_close(&found[..count], &[mu, mixed, teleport][..count], 1e-9);
        }
    }
}
