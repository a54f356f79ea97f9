//! Any matrix of rates, edge weights and the limits at bounded degree, against their definitions.

use qsd_theory::{Classes, EdgeWeights, Parameters, RateMatrix, Score, Weights};

const LAWS: [&str; 6] = [
    "exponential",
    "exponential:3/1",
    "gamma:2,1/4,0.2",
    "uniform:1,3/0.5,2",
    "uniform",
    "lognormal:0.5,0.4/0,0.6",
];

/// The midpoint rule in ln x, from 1e-7 to 1e3.
fn integrate(function: impl Fn(f64) -> f64) -> f64 {
    const POINT_COUNT: u32 = 40_000;
    let step = 1e10f64.ln() / f64::from(POINT_COUNT);
    let points = (0..POINT_COUNT).map(|index| 1e-7 * ((f64::from(index) + 0.5) * step).exp());
    points.map(|x| function(x) * x * step).sum()
}

#[test]
fn weighted_exponents_match_numerical_integrals() {
    let (a, b) = (5.0, 1.0);
    let model = Parameters::new(a, b, 0.1).unwrap();
    for law in LAWS {
        let weights: EdgeWeights = law.parse().unwrap();
        assert_eq!(weights.to_string().parse(), Ok(weights));
        let [f, g] = [0, 1].map(|class| move |x: f64| weights.between(0, class).ln_density(x));
        assert!(
            (integrate(|x| x * g(x).exp()) / weights.between(0, 1).mean() - 1.0).abs() < 2e-3,
            "{law}"
        );
        let expected = (a + b) / 2.0 - (a * b).sqrt() * integrate(|x| f(x).midpoint(g(x)).exp());
        let best = Classes::new(model, &[1.0, 1.0])
            .unwrap()
            .with_edge_weights(Some(weights))
            .hardest_pair()
            .exponent;
        assert!((best - expected).abs() < 3e-3, "{law}: {best} for {expected}");

        let majority = weights.compute_exponent(&model, Weights::GENIE);
        let compute_at = |theta: f64| {
            (a + b
                - a * integrate(|x| (f(x) - theta * x).exp())
                - b * integrate(|x| (g(x) + theta * x).exp()))
                / 2.0
        };
        let supremum =
            || (0..70).map(|step| compute_at(0.02 * f64::from(step))).fold(0.0, f64::max);
        // The lognormal integral diverges, which a finite range cannot show.
        let expected = if law.starts_with("lognormal") { 0.0 } else { supremum() };
        assert!(
            (majority - expected).abs() < 5e-3 && majority <= best,
            "{law}: {majority} for {expected}"
        );
    }
}

#[test]
fn nearly_constant_weights_give_the_unweighted_exponents() {
    let model = Parameters::new(7.0, 2.0, 0.3).unwrap();
    let weights: EdgeWeights = "uniform:3,3.0001".parse().unwrap();
    for score in Score::ALL {
        assert!(
            (weights.compute_exponent(&model, model.weights(score)) - model.exponent(score)).abs()
                < 1e-6
        );
    }
}

#[test]
fn any_matrix_has_the_mean_field_and_the_divergence_of_the_definitions() {
    let shares = [0.5, 0.3, 0.2];
    for matrix in ["1,9,9;9,1,9;9,9,1", "8,1,3;1,0,6;3,6,4"] {
        let rates: RateMatrix = matrix.parse().unwrap();
        let classes = Classes::from_matrix(rates.clone(), &shares, 0.2).unwrap();
        let field = classes.mean_field(1);
        assert!(field.eigenvector.iter().all(|&entry| entry > 0.0) && field.eigenvector[1] == 1.0);
        for (k, degree) in classes.degrees().into_iter().enumerate() {
            let step: f64 = (0..3)
                .map(|l| shares[l] * [1.0, 0.8, 1.0][l] * rates.get(k, l) * field.eigenvector[l])
                .sum();
            assert!((step / degree - field.lambda1 * field.eigenvector[k]).abs() < 1e-12);
        }
        let compute_at = |i: usize, j: usize, t: f64| -> f64 {
            let term = |x: f64, y: f64| t * x + (1.0 - t) * y - x.powf(t) * y.powf(1.0 - t);
            (0..3).map(|k| shares[k] * term(rates.get(i, k), rates.get(j, k))).sum()
        };
        let divergence =
            |(i, j)| (1..100_000).map(|t| compute_at(i, j, f64::from(t) / 1e5)).fold(0.0, f64::max);
        let expected =
            [(0, 1), (0, 2), (1, 2)].map(divergence).into_iter().fold(f64::MAX, f64::min);
        assert!((classes.hardest_pair().exponent - expected).abs() < 1e-4, "{matrix}");
    }
}

#[test]
fn invalid_matrices_and_weights_name_their_fault() {
    for (text, expected) in [
        ("5,1;2,5", "row 1, column 2 is 1"),
        ("5,1;1", "row 2"),
        ("5,x;1,5", "\"x\""),
        ("5,-1;-1,5", "-1"),
        ("5", "2 to 100 rows"),
        ("0,0;0,1", "no edges"),
    ] {
        assert!(text.parse::<RateMatrix>().unwrap_err().contains(expected), "{text}");
    }
    assert_eq!("5 1\n1  5\n".parse::<RateMatrix>(), "5, 1; 1, 5;".parse());
    for (text, expected) in [
        ("normal", "not a distribution"),
        ("gamma:1", "wrong number"),
        ("exponential:nan", "out of range"),
        ("uniform:2,1", "LOW < HIGH"),
    ] {
        assert!(text.parse::<EdgeWeights>().unwrap_err().contains(expected), "{text}");
    }
}

/// Planted 5-colouring is hard between the reconstruction threshold, near the degree 13, and the Kesten–Stigum
/// threshold at (5 − 1)² = 16.
#[test]
fn planted_colouring_has_a_hard_phase_that_labels_remove() {
    let compute_limit = |degree: f64, delta| {
        Classes::from_planted(0.0, degree * 1.25, &[1.0; 5], delta)
            .unwrap()
            .compute_bounded_limit()
            .unwrap()
            .all_nodes
    };
    let hard = compute_limit(14.0, 0.001);
    assert!(hard.value < 0.3 && hard.slack > 0.5, "{hard:?}");
    for (degree, delta, is_recovered) in
        [(10.0, 0.001, false), (17.0, 0.001, true), (14.0, 0.1, true)]
    {
        let accuracy = compute_limit(degree, delta);
        assert!(
            accuracy.slack < 0.002 && (accuracy.value > 0.8) == is_recovered,
            "{accuracy:?} at the degree {degree}"
        );
    }
}

#[test]
fn sampled_predictions_are_withheld_where_the_population_cannot_support_them() {
    let create = |b, shares: &[f64], delta| Classes::from_planted(5.0, b, shares, delta).unwrap();
    assert_eq!(create(1.0, &[1.0; 2], 1e-6).predict_teleport(), None);
    assert_eq!(create(0.0, &[1.0; 2], 0.1).predict_teleport(), None);
    assert_eq!(create(1.0, &[1.0; 3], 1e-6).compute_bounded_limit(), None);
}

#[test]
fn with_nearly_all_labels_the_limit_is_the_bayes_accuracy_on_poisson_counts() {
    let (shares, rates) = ([0.7, 0.3], [[6.0, 1.0], [1.0, 3.0]]);
    let poisson = |mean: f64, count: i32| {
        (1..=count).fold((-mean).exp(), |mass, k| mass * mean / f64::from(k))
    };
    let joint = |class: usize, counts: [i32; 2]| {
        shares[class]
            * poisson(shares[0] * rates[class][0], counts[0])
            * poisson(shares[1] * rates[class][1], counts[1])
    };
    let counts = (0..30).flat_map(|first| (0..30).map(move |second| [first, second]));
    let expected: f64 = counts.map(|counts| joint(0, counts).max(joint(1, counts))).sum();
    let classes = Classes::from_matrix("6,1;1,3".parse().unwrap(), &shares, 0.9999).unwrap();
    let actual = classes.compute_bounded_limit().unwrap().all_nodes.value;
    assert!((actual - expected).abs() < 0.002, "{actual} for {expected}");
}
