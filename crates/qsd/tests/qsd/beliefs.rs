//! Belief propagation against enumeration, and against the limit that theory gives.

use qsd::graph::Regime;
use qsd::methods::BeliefPropagation;
use qsd::{Error, Graph, Labels, Method, Settings};
use quickcheck::Gen;

use crate::cases::{accuracy, assert_close, below, block_model, check, path, run};

#[test]
fn beliefs_on_a_tree_are_the_exact_marginals_of_the_learned_model() {
    fn property(seed: u64) {
        let source = &mut Gen::from_size_and_seed(1, seed);
        let classes = [2, 3, 4, 5, 6, 7, 9][below(7, source)];
        let hidden = 2 + below(if classes < 5 { 4 } else { 2 }, source);
        let nodes = hidden + classes.max(3);
        let edge = |node| (node as u32, below(node, source) as u32, 1.0 + below(3, source) as f64);
        let graph = Graph::from_weighted_edges(nodes, (1..nodes).map(edge)).unwrap();
        let known = Labels::new((0..nodes).map(|n| (n >= hidden).then_some(n % classes))).unwrap();
        let model = BeliefPropagation::solve(&graph, &known, &Settings::default()).unwrap();

        let heaviest = |node| graph.arcs(node).fold(0.0, |most, (_, weight)| weight.max(most));
        let mut marginals = vec![vec![0.0; classes]; nodes];
        for code in 0..classes.pow(hidden as u32) {
            let class = |n: usize| known.get(n).unwrap_or(code / classes.pow(n as u32) % classes);
            let edges = graph.edges().map(|(u, v, weight)| {
                let strength = weight / (heaviest(u) * heaviest(v)).sqrt();
                1.0 + strength * (model.affinity(class(u), class(v)) - 1.0)
            });
            let priors = (0..nodes).map(|node| known.class_sizes()[class(node)] as f64);
            let weight: f64 = edges.chain(priors).product();
            for node in 0..nodes {
                marginals[node][class(node)] += weight;
            }
        }
        for (node, row) in marginals.iter().enumerate() {
            let expected: Vec<f64> = row.iter().map(|x| x / row.iter().sum::<f64>()).collect();
            assert_close(model.scores().row(node), &expected, 1e-3);
        }
    }
    check(property as fn(_));
}

/// Density evolution gives 0.813 for both, and a sample this large is within a point of it.
#[test]
fn a_sparse_block_model_is_learned_whichever_way_it_links() {
    for (a, b) in [(5.0, 1.0), (1.0, 5.0)] {
        let (sample, known) = block_model(100_000, a, b, Regime::Bounded);
        let model = BeliefPropagation::solve(&sample.graph, &known, &Settings::default()).unwrap();
        assert_close(&[model.affinity(0, 0), model.affinity(0, 1)], &[a / 3.0, b / 3.0], 0.05);
        for method in [Method::Bp, Method::Auto] {
            let result = run(method, &sample.graph, &known).unwrap();
            assert_close(&[accuracy(&result, &sample.truth)], &[0.813], 0.01);
        }
    }
}

#[test]
fn a_hub_with_thousands_of_witnesses_does_not_overflow() {
    let star = Graph::from_edges(5001, (1..=5000).map(|leaf| (0, leaf))).unwrap();
    let known = Labels::new((0..5001).map(|n| (n > 1).then_some(usize::from(n > 2400)))).unwrap();
    let result = run(Method::Bp, &star, &known).unwrap();
    assert_close(&[result.scores(0).unwrap().iter().sum()], &[1.0], 1e-6);
}

#[test]
fn too_many_classes_are_refused() {
    let known = Labels::new((0..70).map(|node| (node < 65).then_some(node))).unwrap();
    assert!(matches!(run(Method::Bp, &path(70), &known), Err(Error::TooManyClasses { .. })));
    assert!(run(Method::Auto, &path(70), &known).is_ok());
}
