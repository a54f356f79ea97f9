//! Problems, models, and estimators from outside the crate.

use qsd::graph::Regime;
use qsd::methods::{Auto, Combiner};
use qsd::{
    Choice, Component, DenseMatrix, Error, Estimator, Fit, Graph, Labels, Method, Problem, Scores,
    Settings,
};

use crate::cases::{assert_close, block_model, one_a_class, path, run};

/// Personalised PageRank. Being registered, it is also held to the contract of every method.
struct PageRank;

qsd::register!(PageRank);

impl Estimator for PageRank {
    fn name(&self) -> &'static str {
        "page-rank"
    }

    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error> {
        let ranks = component.diffuse(0.5, DenseMatrix::one_hot(component.known()), settings)?;
        Ok(Scores::new(ranks, 1e-6).into())
    }
}

/// Gives so many rows, all of this value.
struct Constant(usize, f64);

impl Estimator for Constant {
    fn name(&self) -> &'static str {
        "constant"
    }

    fn fit(&self, _: &Component, _: &Settings) -> Result<Fit, Error> {
        let Self(rows, value) = *self;
        Ok(Scores::new(DenseMatrix::zeros(rows, 2).map(|_| value), 0.0).into())
    }
}

#[test]
fn an_estimator_from_outside_is_found_by_name_and_answers_in_the_graphs_own_numbers() {
    let (sample, known) = block_model(10_000, 7.0, 1.0, Regime::Bounded);
    let graph = &sample.graph;
    assert!(graph.faster_order().is_some());
    let result = run("page-rank".parse().unwrap(), graph, &known).unwrap();
    let rank = |node| result.scores(node).unwrap()[1];
    for node in 0..graph.node_count() {
        let mean = graph.arcs(node).map(|(other, _)| rank(other)).sum::<f64>() / graph.degree(node);
        assert_close(&[rank(node)], &[0.5 * mean + f64::from(known.get(node) == Some(1))], 1e-7);
    }
}

#[test]
fn registered_names_differ_and_can_stand_in_a_store() {
    let names: Vec<_> = Method::all_for_simulation().into_iter().map(Method::name).collect();
    for (index, name) in names.iter().enumerate() {
        assert!(!names[..index].contains(name) && !name.contains([',', ' ']), "{name}");
    }
    assert!(names.contains(&"genie") && "genie".parse::<Method>().is_err());
}

#[test]
fn misuse_is_an_error() {
    let graph = path(5);
    let known = one_a_class(&graph, &[0, 4]);
    let problem = Problem::new(&graph, &known).unwrap();
    let refusal = |estimator: &dyn Estimator| {
        problem.fit(estimator, &Settings::default()).unwrap_err().to_string()
    };
    assert!(refusal(&Constant(1, 0.0)).contains("1 × 2 scores for 5 nodes"));
    assert!(refusal(&Constant(5, f64::NAN)).contains("NaN as a score"));
    assert!(refusal(&Method::Genie).contains("only a simulation"));
    let mut auto = Auto::default();
    auto.tuning.folds = 0;
    assert!(refusal(&auto).contains("folds is 0"));
}

#[test]
fn fits_of_one_problem_agree_with_separate_runs() {
    let (sample, known) = block_model(6000, 9.0, 1.0, Regime::Bounded);
    let problem = Problem::new(&sample.graph, &known).unwrap();
    for method in Method::all() {
        let shared = problem.fit(&method, &Settings::default()).unwrap().labels();
        assert_eq!(shared, run(method, &sample.graph, &known).unwrap().labels, "{method}");
    }
}

#[test]
fn a_model_says_what_its_components_stand_for() {
    let graph = Graph::from_edges(7, [(0, 1), (2, 4), (4, 6), (6, 5)]).unwrap();
    let known = Labels::new([Some(0), None, Some(2), None, None, Some(1), None]).unwrap();
    let problem = Problem::new(&graph, &known).unwrap();
    let model = problem.fit(&Method::Harmonic, &Settings::default()).unwrap();
    let [component] = model.components().collect::<Vec<_>>()[..] else {
        panic!("one is contested")
    };
    assert_eq!((component.nodes, component.classes), (&[2, 4, 5, 6][..], &[1, 2][..]));
    assert_close(component.fit.scores().row(1), &[1.0 / 3.0, 2.0 / 3.0], 1e-9);
}

#[test]
fn auto_reports_where_its_solvers_stopped() {
    let (sample, known) = block_model(20_000, 5.0, 1.0, Regime::Bounded);
    let problem = Problem::new(&sample.graph, &known).unwrap();
    let assess =
        |auto: &Auto| problem.fit(auto, &Settings::default()).unwrap().assessment().unwrap();
    let mut auto = Auto::default();
    let settled = assess(&auto);
    assert_eq!(settled.choice, Some(Choice::BeliefPropagation));
    assert!(settled.residuals.beliefs.unwrap() <= auto.tuning.belief_residual);
    assert!(!settled.to_string().contains("settled"));

    auto.tuning.belief_residual = 1e-12;
    auto.tuning.most_sweeps = 20;
    assert!(assess(&auto).to_string().contains("had not settled"));

    auto.tuning.most_belief_classes = 0;
    let model = problem.fit(&auto, &Settings::default()).unwrap();
    let residuals = model.assessment().unwrap().residuals;
    assert!((1e-5..=auto.tuning.plentiful_residual).contains(&residuals.linear.unwrap()));
    let combiner: &Combiner = model.components().next().unwrap().fit.state().unwrap();
    assert!(combiner.weights().all(|(name, _)| name != "belief propagation"));
}

/// A number that the code forgot to read would make a search for it meaningless.
#[test]
fn every_searched_number_moves_the_probabilities() {
    let (sample, _) = block_model(600, 12.0, 2.0, Regime::Bounded);
    let nodes = sample.graph.node_count() as u32;
    let hub = (1..60).map(|other| (0, other));
    let edges = sample.graph.edges().map(|(u, v, _)| (u as u32, v as u32)).chain(hub);
    let graph = Graph::from_edges(nodes as usize, edges).unwrap();
    // Few labels of three lopsided classes, and many with mistakes, bring every rule into play.
    let lopsided = |node: usize| match node {
        1..30 | 100 | 110 | 120 => Some(0),
        400..403 => Some(1),
        500..506 => Some(2),
        _ => None,
    };
    let mistaken = |node: usize| {
        let class = sample.truth.get(node).filter(|_| node.is_multiple_of(7))?;
        Some(if node.is_multiple_of(10) { 1 - class } else { class })
    };
    let all = 0..nodes as usize;
    let samples =
        [Labels::new(all.clone().map(lopsided)).unwrap(), Labels::new(all.map(mistaken)).unwrap()];
    let problems = samples.each_ref().map(|known| Problem::new(&graph, known).unwrap());
    let scores = |auto: &Auto| {
        problems.each_ref().map(|problem| {
            let model = problem.fit(auto, &Settings::default()).unwrap();
            model.components().next().unwrap().fit.scores().clone()
        })
    };
    let mut blending = Auto::default();
    blending.tuning.spare_triangles = f64::MAX;
    blending.tuning.most_blank_share = 0.0;
    for index in 0..blending.numbers_mut().len() {
        let with = |pick: fn(&std::ops::RangeInclusive<f64>) -> &f64| {
            let mut auto = blending.clone();
            let number = auto.numbers_mut().swap_remove(index);
            *number.value = *pick(&number.range);
            scores(&auto)
        };
        assert!(
            with(|range| range.start()) != with(|range| range.end()),
            "{}",
            blending.numbers_mut()[index].name
        );
    }
}
