//! Independent classes, edge weights, any matrix and the limits at bounded degree, against simulation.

use qsd::Method;
use qsd_graph::Regime;
use qsd_sim::sweep::{Grid, Plan, Row, Verdict};
use qsd_sim::{Assignment, Generator, Summary};

fn create_plan([n, a, b, delta]: [f64; 4], methods: &[Method], trials: usize) -> Plan {
    let grid = Grid { n: vec![n], a: vec![a], b: vec![b], delta: vec![delta] };
    Plan { grid, methods: methods.into(), trials, ..Plan::default() }
}

fn run_plan(plan: Plan) -> Vec<Row> {
    plan.check().unwrap().run().unwrap()
}

#[track_caller]
fn assert_error_near(row: &Row, expected: f64, tolerance: f64) {
    assert!(
        (row.error.mean.unwrap() - expected).abs() < tolerance,
        "expected {expected} in {row:?}"
    );
}

#[test]
fn balanced_beats_the_genie_only_under_exact_balance() {
    let plan = Plan {
        rare: true,
        ..create_plan([200.0, 7.0, 1.0, 0.3], &[Method::Genie, Method::Balanced], 40)
    };
    let exact = run_plan(plan.clone());
    assert!(exact[1].error.high < exact[0].error.low / 10.0, "{exact:?}");
    let independent = run_plan(Plan { assignment: Assignment::Independent, trials: 20, ..plan });
    assert!(
        independent[1].error.mean.unwrap() > 10.0 * independent[0].error.high,
        "{independent:?}"
    );
}

#[test]
fn tilting_a_pair_agrees_with_counting() {
    let plan = create_plan([60.0, 5.0, 1.0, 0.3], &[Method::Balanced], 8000);
    let counted = run_plan(plan.clone())[0].error.mean.unwrap();
    assert_error_near(
        &run_plan(Plan { rare: true, trials: 200, ..plan })[0],
        counted,
        0.2 * counted,
    );
}

fn compute_binomial(count: usize, probability: f64) -> Vec<f64> {
    let convolve = |masses: Vec<f64>, _| {
        let get = |index: usize| masses.get(index).copied().unwrap_or(0.0);
        (0..=masses.len())
            .map(|k| (1.0 - probability) * get(k) + probability * get(k.wrapping_sub(1)))
            .collect()
    };
    (0..count).fold(vec![1.0], convolve)
}

#[test]
fn with_independent_classes_the_genie_has_the_bayes_error() {
    let plan = create_plan([30.0, 4.0, 1.0, 0.3], &[Method::Genie], 30_000);
    let row =
        &run_plan(Plan { assignment: Assignment::Independent, shares: vec![3.0, 2.0], ..plan })[0];
    let (p, q) = row.cell.model.probabilities();
    let mut bayes_error = 0.0;
    for (size, size_mass) in compute_binomial(29, 0.6).into_iter().enumerate() {
        let [first, second] = [[p, q], [q, p]]
            .map(|[x, y]| (compute_binomial(size, x), compute_binomial(29 - size, y)));
        for (i, j) in (0..=size).flat_map(|i| (0..=29 - size).map(move |j| (i, j))) {
            bayes_error += size_mass
                * f64::min(0.6 * first.0[i] * first.1[j], 0.4 * second.0[i] * second.1[j]);
        }
    }
    assert_error_near(row, bayes_error, 0.03 * bayes_error);
}

#[test]
fn independent_classes_vary_in_size_and_the_labels_do_not_disclose_it() {
    let generator = Generator { assignment: Assignment::Independent, ..Generator::default() };
    let samples: Vec<_> = (0..200).map(|seed| generator.sample(seed).unwrap()).collect();
    let sizes = Summary::of(samples.iter().map(|(sample, _)| sample.truth.class_sizes()[0] as f64));
    let revealed = Summary::of(samples.iter().map(|(_, known)| known.class_sizes()[0] as f64));
    assert!(
        (sizes.sd / 500f64.sqrt() - 1.0).abs() < 0.15
            && (revealed.sd / 50f64.sqrt() - 1.0).abs() < 0.15
    );
}

#[test]
fn edge_weights_have_their_means_and_the_genie_uses_them() {
    for (law, means) in [
        ("gamma:2,3/4,0.5", [6.0, 2.0]),
        ("lognormal:0,0.5/1,0.5", [1.133, 3.080]),
        ("uniform:1,3/0,1", [2.0, 0.5]),
    ] {
        let (sample, _) =
            Generator { edge_weights: Some(law.parse().unwrap()), ..Generator::default() }
                .sample(0)
                .unwrap();
        for (is_inside, expected) in [true, false].into_iter().zip(means) {
            let edges = sample
                .graph
                .edges()
                .filter(|&(u, v, _)| (sample.truth.get(u) == sample.truth.get(v)) == is_inside);
            assert!(
                (Summary::of(edges.map(|(.., weight)| weight)).mean / expected - 1.0).abs() < 0.03,
                "{law}"
            );
        }
    }
    let measure_error = |law: Option<&str>| {
        let plan = create_plan([300.0, 3.0, 1.0, 0.1], &[Method::Genie], 200);
        run_plan(Plan { edge_weights: law.map(|law| law.parse().unwrap()), ..plan })[0]
            .error
            .mean
            .unwrap()
    };
    let unweighted = measure_error(None);
    assert!((measure_error(Some("exponential")) / unweighted - 1.0).abs() < 0.05);
    assert!(measure_error(Some("exponential:1/8")) < unweighted / 10.0);
}

#[test]
fn a_planted_matrix_gives_the_rows_of_its_two_rates() {
    let plan = create_plan([200.0, 1.0, 6.0, 0.2], &[Method::Teleport, Method::Genie], 5);
    let with_matrix = Plan {
        matrix: Some("1,6;6,1".parse().unwrap()),
        ..create_plan([200.0, 5.0, 1.0, 0.2], &plan.methods, 5)
    };
    assert_eq!(run_plan(with_matrix), run_plan(plan));
}

#[test]
fn belief_propagation_reaches_the_limit_of_any_matrix() {
    let plan = create_plan([30_000.0, 0.0, 0.0, 0.15], &[Method::Bp], 4);
    let matrix = Some("2,10,3;10,1,4;3,4,8".parse().unwrap());
    let row = &run_plan(Plan { regime: Regime::Bounded, shares: vec![1.0; 3], matrix, ..plan })[0];
    assert_error_near(row, row.theory.limit.unwrap(), 0.01);
}

#[test]
fn the_cavity_equations_predict_teleport() {
    for model in [[50_000.0, 9.0, 2.0, 0.05], [50_000.0, 7.0, 3.0, 0.5]] {
        let row = &run_plan(Plan {
            regime: Regime::Bounded,
            ..create_plan(model, &[Method::Teleport], 6)
        })[0];
        assert_error_near(row, row.theory.predicted.unwrap(), 0.005);
    }
}

#[test]
fn a_bound_gets_its_verdict_from_the_interval() {
    let create = |bound: &str| Plan {
        bound: Some(bound.parse().unwrap()),
        ..create_plan([400.0, 5.0, 1.0, 0.1], &[Method::Vote], 20)
    };
    let row = &run_plan(create("exp(p) * n^-exponent_vote"))[0];
    assert!((row.bound.unwrap().value / row.theory.chernoff.unwrap() - 1.0).abs() < 1e-12);
    let mean = row.error.mean.unwrap().to_string();
    for (bound, expected) in [
        ("n^-exponent_vote", Verdict::Holds),
        ("n^-I", Verdict::Fails),
        (">= n^-I", Verdict::Holds),
        (">= 1", Verdict::Fails),
        (&mean, Verdict::Inconclusive),
    ] {
        assert_eq!(run_plan(create(bound))[0].bound.unwrap().verdict, expected, "{bound}");
    }
    assert!(create("ln(b - 1)").check().unwrap_err().to_string().contains("is -inf at n = 400"));
    assert!(
        Plan { shares: vec![3.0, 1.0], ..create("rho") }
            .check()
            .unwrap_err()
            .to_string()
            .contains("rho is not defined")
    );
}

#[test]
fn teleport_is_near_the_limit_on_a_sparse_disassortative_model() {
    let plan = create_plan([10_000.0, 1.0, 7.0, 0.1], &[Method::Teleport], 4);
    let row = &run_plan(Plan { regime: Regime::Bounded, ..plan })[0];
    assert_error_near(row, row.theory.limit.unwrap(), 0.04);
}

#[test]
fn the_upper_limit_of_balanced_allows_for_a_pair_of_errors() {
    let rows =
        run_plan(create_plan([200.0, 20.0, 1.0, 0.3], &[Method::Mixed, Method::Balanced], 5));
    assert_eq!((rows[1].error.mean, rows[1].error.high), (None, 2.0 * rows[0].error.high));
}
