//! `auto` with features, on block models whose features are Gaussian.

use qsd::graph::{Features, LabelledGraph, Planted, Regime, mix};
use qsd::{
    Classification, Error, FeatureUse, Graph, Labels, Method, NodeFeatures, Options, Problem,
    Status,
};
use qsd_sim::Generator;

const NODES: usize = 2000;
const COLUMNS: usize = 16;

/// A fixed draw that is nearly standard normal.
fn normal(index: usize) -> f64 {
    (0..12).map(|draw| mix(12 * index as u64 + draw + 1) as f64 / u64::MAX as f64).sum::<f64>()
        - 6.0
}

fn block_model(a: f64, b: f64, delta: f64) -> (LabelledGraph, Labels) {
    let planted = Planted { nodes: NODES, a, b, regime: Regime::Bounded };
    Generator { planted, delta, ..Generator::default() }.sample(0).unwrap()
}

/// The classes' means lie `distance` apart.
fn gaussian(truth: &Labels, distance: f64) -> NodeFeatures {
    let shift = |node| truth.get(node).unwrap() as f64 * distance / (COLUMNS as f64).sqrt();
    let values = (0..NODES * COLUMNS).map(|index| normal(index) + shift(index / COLUMNS));
    NodeFeatures::new(&Features::new(values.collect(), COLUMNS).unwrap())
}

fn classify(graph: &Graph, known: &Labels, features: Option<&NodeFeatures>) -> Classification {
    Problem::builder(graph, known).features(features).classify(&Options::default()).unwrap()
}

fn accuracy(result: &Classification, truth: &Labels) -> f64 {
    let hidden = truth.iter().filter(|&(node, _)| result.status[node] != Status::Revealed);
    let hits: Vec<f64> =
        hidden.map(|(node, class)| f64::from(result.labels.get(node) == Some(class))).collect();
    hits.iter().sum::<f64>() / hits.len() as f64
}

#[test]
fn without_useful_edges_it_nears_the_bayes_rate_and_says_so() {
    // Φ(1), for means that lie two deviations apart.
    const BAYES: f64 = 0.841;
    let (LabelledGraph { graph, truth }, known) = block_model(3.0, 3.0, 0.1);
    for graph in [graph, Graph::from_edges(NODES, []).unwrap()] {
        let result = classify(&graph, &known, Some(&gaussian(&truth, 2.0)));
        let found = accuracy(&result, &truth);
        assert!((found - BAYES).abs() < 0.03, "{found}");
        let assessment = result.assessment.unwrap();
        let (low, high) = assessment.estimate.unwrap().interval;
        assert!((low..high).contains(&found), "{found} is outside {low} to {high}");
        assert!(matches!(assessment.features, Some(FeatureUse::Tested { is_clear: true, .. })));
    }
}

#[test]
fn edges_and_features_together_beat_either() {
    let (LabelledGraph { graph, truth }, known) = block_model(7.0, 1.5, 0.05);
    let features = gaussian(&truth, 2.0);
    let [edges, both] = [None, Some(&features)]
        .map(|features| accuracy(&classify(&graph, &known, features), &truth));
    assert!(both > edges.max(0.841) + 0.04, "{both} against {edges}");
}

#[test]
fn noise_changes_no_label_that_the_edges_gave() {
    let (LabelledGraph { graph, truth }, known) = block_model(5.0, 1.0, 0.01);
    let alone = classify(&graph, &known, None);
    let result = classify(&graph, &known, Some(&gaussian(&truth, 0.0)));
    assert!(alone.labels.iter().all(|(node, class)| result.labels.get(node) == Some(class)));
    assert!(alone.count(Status::Unreachable) > 0 && result.count(Status::Unreachable) == 0);
    assert_eq!(result.assessment.unwrap().features, Some(FeatureUse::Unrelated));
}

#[test]
fn the_thread_count_changes_no_bit() {
    let (LabelledGraph { graph, truth }, known) = block_model(5.0, 1.0, 0.05);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let result = pool.install(|| classify(&graph, &known, Some(&gaussian(&truth, 1.0))));
        (0..NODES).map(|node| result.confidence(node)).collect::<Vec<_>>()
    });
    assert_eq!(one, three);
}

#[test]
fn a_method_that_would_ignore_them_is_refused() {
    let (LabelledGraph { graph, truth }, known) = block_model(5.0, 1.0, 0.05);
    let options = Options { method: Method::Poisson, ..Options::default() };
    let result =
        Problem::builder(&graph, &known).features(Some(&gaussian(&truth, 1.0))).classify(&options);
    assert_eq!(result.unwrap_err(), Error::TakesNoFeatures { method: "poisson" });
}
