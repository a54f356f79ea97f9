//! What `auto` says of itself, against the truth that it cannot see.

use qsd::graph::{Planted, Regime, stream};
use qsd::methods::Auto;
use qsd::{Choice, Estimate, Graph, Labels, Method, Problem, Settings, Status};
use qsd_sim::{Generator, Reveal};

use crate::cases::{accuracy, block_model, one_a_class, path, run};

/// A ring whose nodes join their ten nearest, in arcs of two classes. It is full of triangles.
fn ring(nodes: u32, class: impl Fn(u32) -> usize) -> (Graph, Labels) {
    let edges = (0..nodes).flat_map(|node| (1..=5).map(move |step| (node, (node + step) % nodes)));
    let truth = Labels::new((0..nodes).map(|node| Some(class(node)))).unwrap();
    (Graph::from_edges(nodes as usize, edges).unwrap(), truth)
}

#[test]
fn confidence_and_the_interval_match_the_accuracy() {
    let (sample, _) = block_model(20_000, 5.0, 1.0, Regime::Bounded);
    let noisy = |node: u32| usize::from((node / 200).is_multiple_of(3) != (node * node % 101 < 15));
    for ((graph, truth), blends) in
        [((sample.graph, sample.truth), false), (ring(12_000, noisy), true)]
    {
        let mut error = 0.0;
        let mut covered = 0;
        for split in 0..8 {
            let known = Reveal::fraction(0.1).unwrap().sample(&truth, &mut stream(3, split));
            let result = run(Method::Auto, &graph, &known).unwrap();
            let mut gaps = [0.0; 10];
            for (node, class) in
                truth.iter().filter(|&(n, _)| result.status[n] == Status::Predicted)
            {
                let confidence = result.confidence(node).unwrap();
                let gap = confidence - f64::from(result.labels.get(node) == Some(class));
                gaps[(confidence * 9.999) as usize] += gap;
            }
            error +=
                gaps.map(f64::abs).iter().sum::<f64>() / result.count(Status::Predicted) as f64;
            let assessment = result.assessment.clone().unwrap();
            let Estimate { interval: (low, high), beats_majority, .. } =
                assessment.estimate.unwrap();
            covered += usize::from((low..high).contains(&accuracy(&result, &truth)));
            assert!(beats_majority && high - low < 0.08, "{assessment}");
            assert_eq!(matches!(assessment.choice, Some(Choice::Blend(_))), blends);
        }
        assert!(error / 8.0 < 0.03 && covered >= 7, "{error}, {covered}");
    }
}

#[test]
fn a_lone_fold_serves_both_beliefs_and_a_blend() {
    let planted = Planted { nodes: 9000, a: 40.0, b: 4.0, regime: Regime::Bounded };
    let model = Generator { planted, shares: vec![1.0; 3], giant: true, ..Generator::default() };
    let (sample, known) = model.sample(0).unwrap();
    let problem = Problem::new(&sample.graph, &known).unwrap();
    for blends in [false, true] {
        let mut auto = Auto::default();
        auto.tuning.enough_held_out = 100;
        auto.tuning.confirming_labels = 100;
        if blends {
            auto.tuning.most_blank_share = 0.0;
        }
        let result = problem.fit(&auto, &Settings::default()).unwrap().classification();
        assert!(accuracy(&result, &sample.truth) > 0.98);
        let assessment = result.assessment.unwrap();
        assert!(assessment.estimate.unwrap().held_out < 400);
        assert_eq!(matches!(assessment.choice, Some(Choice::Blend(_))), blends);
    }
}

#[test]
fn planted_mistakes_are_the_contradictions() {
    // The larger graph has more labels than are held out.
    for nodes in [2000, 40_000] {
        let (sample, mut known) = block_model(nodes, 30.0, 3.0, Regime::Bounded);
        let wrong: Vec<_> = known.iter().step_by(40).collect();
        for &(node, class) in &wrong {
            known.set(node, Some(1 - class));
        }
        let result = run(Method::Auto, &sample.graph, &known).unwrap();
        let found = result.assessment.unwrap().contradictions;
        let right =
            found.iter().filter(|doubt| wrong.contains(&(doubt.node, doubt.suggested))).count();
        assert!(10 * right >= 9 * wrong.len().max(found.len()), "{right} of {}", wrong.len());
    }
}

#[test]
fn labels_that_ignore_the_graph_give_the_majority_and_a_warning() {
    let (sample, _) = block_model(4000, 16.0, 4.0, Regime::Bounded);
    let truth =
        Labels::new(sample.truth.iter().map(|(n, _)| Some(usize::from(n % 5 == 0)))).unwrap();
    let known = Reveal::fraction(0.1).unwrap().sample(&truth, &mut stream(3, 0));
    let result = run(Method::Auto, &sample.graph, &known).unwrap();
    assert!(accuracy(&result, &truth) > 0.78);
    assert!(result.assessment.unwrap().to_string().contains("no better than always guessing"));
}

#[test]
fn a_few_labels_give_an_answer_and_no_estimate() {
    let (graph, truth) = ring(600, |node| (node / 200) as usize);
    let mut known = one_a_class(&graph, &[100, 300, 500]);
    known.set(90, Some(0));
    let result = run(Method::Auto, &graph, &known).unwrap();
    assert!(accuracy(&result, &truth) > 0.85);
    assert!(result.assessment.unwrap().to_string().contains("too few labels to tell"));
}

#[test]
fn beliefs_that_fade_out_are_not_taken() {
    let class = |node: usize| (!(30..2970).contains(&node)).then_some(node / 1500);
    let result =
        run(Method::Auto, &path(3000), &Labels::new((0..3000).map(class)).unwrap()).unwrap();
    assert!((0..3000).all(|node| result.labels.get(node) == Some(node / 1500)));
}

#[test]
fn only_a_localised_distribution_is_reported() {
    for (nodes, regime, localised) in
        [(100_000, Regime::Bounded, true), (2000, Regime::Connected, false)]
    {
        let (sample, known) = block_model(nodes, 5.0, 1.0, regime);
        for method in [Method::Qsd, Method::Mixed] {
            assert_eq!(
                run(method, &sample.graph, &known).unwrap().localisation.is_some(),
                localised
            );
        }
    }
}

#[test]
fn single_precision_neither_follows_the_order_of_nodes_nor_breaks_a_symmetry() {
    let (graph, truth) = ring(3000, |node| (node / 100 % 3) as usize);
    let known = Reveal::fraction(0.05).unwrap().sample(&truth, &mut stream(5, 0));
    // 7 shares no factor with 3000.
    let moved = |node: usize| node * 7 % 3000;
    let edges = graph.edges().map(|(u, v, _)| (moved(u) as u32, moved(v) as u32));
    let mut moved_known = Labels::unknown(3000, 3);
    for (node, class) in known.iter() {
        moved_known.set(moved(node), Some(class));
    }
    let before = run(Method::Auto, &graph, &known).unwrap();
    let after = run(Method::Auto, &Graph::from_edges(3000, edges).unwrap(), &moved_known).unwrap();
    assert!(
        (0..3000).filter(|&node| before.labels.get(node) != after.labels.get(moved(node))).count()
            < 3
    );

    let star = Graph::from_edges(2000, (1..2000).map(|leaf| (0, leaf))).unwrap();
    let known =
        Labels::new((0..2000).map(|node| (node % 19 == 1 && node < 1900).then_some(node % 2)))
            .unwrap();
    assert_eq!(run(Method::Auto, &star, &known).unwrap().count(Status::Tied), 1900);
}
