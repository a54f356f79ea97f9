//! What is written is read back, whatever the names.

use qsd_graph::{Graph, Labels};
use qsd_io::{FeatureTable, GraphFile, GraphOptions, Modes, Names, Network, Records, TableFormat};
use quickcheck::{Arbitrary, Gen, QuickCheck};

use rayon::prelude::*;

use crate::text::{edges, read, read_with, source};
use crate::writers;

#[derive(Clone, Debug)]
pub struct Random(pub Network);

impl Arbitrary for Random {
    fn arbitrary(random: &mut Gen) -> Self {
        let mut below = |limit: usize| usize::from(u16::arbitrary(random)) % limit;
        let pieces = [
            "a", "Z", "0", " ", ",", ";", "\"", "'", "é", "禁", "<", "&", "=", "#", "%", "[", "\\",
        ];
        let nodes = 2 + below(12);
        let mut name = |index: usize| {
            let middle: String = (0..below(9)).map(|_| pieces[below(pieces.len())]).collect();
            format!("n{middle}x{index}")
        };
        let names: Names = (0..nodes).map(&mut name).collect();
        let classes: Names = (0..3).map(&mut name).collect();
        let weighted = below(2) == 1;
        let arc = |node: usize| {
            let weight = if weighted { (1 + below(999)) as f64 / 7.0 } else { 1.0 };
            (node as u32, below(node) as u32, weight)
        };
        let graph = Graph::from_weighted_edges(nodes, (1..nodes).map(arc)).unwrap();
        let labels = Labels::new(
            (0..nodes).map(|node| Some(below(4)).filter(|&c| c < 3).or((node == 0).then_some(0))),
        );
        let labels = labels.unwrap();
        let cleaning = Default::default();
        Self(Network {
            graph,
            names,
            sides: None,
            labels,
            classes,
            features: None,
            original: None,
            cleaning,
            notes: Vec::new(),
        })
    }
}

#[track_caller]
pub fn assert_same(found: &Network, expected: &Network) {
    assert_eq!(edges(found), edges(expected));
    assert_eq!(found.labels.iter().count(), expected.labels.iter().count());
    for (node, class) in expected.labels.iter() {
        let node = found.names.iter().position(|name| name == expected.names.get(node)).unwrap();
        assert_eq!(
            found.labels.get(node).map(|c| found.classes.get(c)),
            Some(expected.classes.get(class))
        );
    }
}

pub fn check(property: fn(Random)) {
    QuickCheck::new().rng(Gen::from_size_and_seed(50, 3)).tests(300).quickcheck(property);
}

#[test]
fn csv_and_xlsx() {
    check(|Random(network)| {
        for format in [TableFormat::Csv, TableFormat::Xlsx] {
            let mut edge_file = Vec::new();
            let mut label_file = Vec::new();
            Records::edges(&network.graph, &network.names).write(&mut edge_file, format).unwrap();
            let labels = Records::labels(&network.labels, &network.names, &network.classes);
            labels.write(&mut label_file, format).unwrap();
            let graph = GraphFile::read(source(edge_file), &Default::default()).unwrap();
            assert_same(
                &graph.with_labels(source(label_file), &Default::default()).unwrap(),
                &network,
            );
        }
    });
}

#[test]
fn formats_with_attributes() {
    check(|Random(network)| {
        let options = GraphOptions { label_attribute: Some("class".into()), ..Default::default() };
        for text in [writers::gml, writers::graphml, writers::pajek].map(|write| write(&network)) {
            let graph = GraphFile::read(source(text), &options).unwrap();
            assert_same(&graph.with_own_labels(&Default::default()).unwrap(), &network);
        }
    });
}

#[test]
fn lists_and_matrices() {
    check(|Random(network)| {
        let weighted = edges(&network);
        let pairs = network.graph.edges().map(|(u, v, _)| (u as u32, v as u32, 1.0));
        let graph = Graph::from_weighted_edges(network.names.len(), pairs).unwrap();
        let unweighted = edges(&Network { graph, ..network.clone() });
        for (has_weights, text) in writers::lists_and_matrices(&network) {
            assert_eq!(&read(&text), if has_weights { &weighted } else { &unweighted }, "{text}");
        }
    });
}

#[test]
fn formats_that_number_their_nodes() {
    check(|Random(network)| {
        let numbered = Network { names: Names::numbered(network.names.len()), ..network };
        let options = GraphOptions { index_base: Some(0), ..Default::default() };
        for bytes in writers::numbered(&numbered) {
            assert_eq!(edges(&read_with(bytes, &options).unwrap()), edges(&numbered));
        }
    });
}

/// `QSD_FUZZ=100000 cargo test --test io damaged` makes a long run of it.
#[test]
fn damaged_files_never_panic() {
    let rounds = std::env::var("QSD_FUZZ").map_or(300, |count| count.parse().unwrap());
    let pieces: Vec<&str> = "[|]|\"|<|>|</|&|&#|*Matrix\n|*Vertices 3 2\n|*Partition p\n|\n|\r|,|;| |{'|}|-1|0|1e999|nan|4294967296|18446744073709551615|%|#|é|\u{feff}|\u{a0}".split('|').collect();
    let options = GraphOptions { label_attribute: Some("class".into()), ..Default::default() };
    let two_modes = GraphOptions { modes: Modes::Two { labelled: None }, ..Default::default() };
    (0..rounds).into_par_iter().for_each(|seed| {
        let random = &mut Gen::from_size_and_seed(50, seed);
        let Random(network) = Random::arbitrary(random);
        let mut below = |limit: usize| usize::arbitrary(random) % 1_000_003 % limit;
        let mut files = writers::numbered(&Network {
            names: Names::numbered(network.names.len()),
            ..network.clone()
        });
        files.extend(
            [writers::gml, writers::graphml, writers::pajek]
                .map(|write| write(&network).into_bytes()),
        );
        files.extend(writers::lists_and_matrices(&network).map(|(_, text)| text.into_bytes()));
        Records::edges(&network.graph, &network.names)
            .write(files.push_mut(Vec::new()), TableFormat::Csv)
            .unwrap();
        for mut bytes in files {
            for _ in 0..=below(3) {
                let start = below(bytes.len() + 1);
                let end = bytes.len().min(start + [0, 1, 2, 9, 999][below(5)]);
                bytes.splice(start..end, pieces[below(pieces.len())].bytes().skip(below(8) / 7));
            }
            let _ = GraphFile::read(source(&bytes), &two_modes)
                .and_then(|graph| graph.with_labels(source("1,x\nn,y\n"), &Default::default()));
            let read = || GraphFile::read(source(&bytes), &options);
            let _ = read().and_then(|graph| graph.with_own_labels(&Default::default()));
            let _ = read().and_then(|graph| graph.with_labels(source(&bytes), &Default::default()));
            let _ = FeatureTable::read(source(&bytes), &Default::default());
        }
    });
}
