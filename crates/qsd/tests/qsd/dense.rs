//! Agreement with faer's dense decompositions on random graphs.

use faer::{Mat, Side};
use qsd::methods::{self, Matrix, SpectralSplit};
use qsd::{Error, Graph, Method, QuasiStationary, Settings};
use quickcheck::TestResult;

use crate::cases::{Case, assert_close, check, run};

pub fn adjacency(graph: &Graph) -> Mat<f64> {
    let mut matrix = Mat::zeros(graph.node_count(), graph.node_count());
    for (u, v, weight) in graph.edges() {
        matrix[(u, v)] = weight;
        matrix[(v, u)] = weight;
    }
    matrix
}

/// The eigenvalues of a symmetric matrix with their eigenvectors, largest first.
pub fn eigenpairs(matrix: &Mat<f64>) -> Vec<(f64, Vec<f64>)> {
    let eigen = matrix.self_adjoint_eigen(Side::Lower).unwrap();
    let pair = |j: usize| (eigen.S()[j], eigen.U().col(j).iter().copied().collect());
    (0..matrix.nrows()).rev().map(pair).collect()
}

/// The nodes of the pieces of largest volume, by flooding.
fn kept(case: &Case, class: usize) -> Vec<usize> {
    let mut pieces: Vec<Vec<usize>> = Vec::new();
    let present = |node: &usize| case.known.get(*node) != Some(class);
    for start in (0..case.graph.node_count()).filter(present) {
        let (touching, apart): (Vec<_>, Vec<_>) = (pieces.into_iter())
            .partition(|piece| case.graph.arcs(start).any(|(other, _)| piece.contains(&other)));
        pieces = apart;
        pieces.push([touching.concat(), vec![start]].concat());
    }
    pieces.retain(|piece| piece.len() > 1);
    let volume = |piece: &Vec<usize>| piece.iter().map(|&n| case.graph.degree(n)).sum::<f64>();
    let largest = pieces.iter().map(volume).fold(0.0, f64::max);
    pieces.retain(|piece| volume(piece) > largest - 1e-9);
    pieces.concat()
}

/// λ, μ and the mixed amount. The start is projected onto the top eigenspace, which covers twins.
fn walk(case: &Case, class: usize) -> (f64, Vec<f64>, Vec<f64>) {
    let a = adjacency(&case.graph);
    let degrees = case.graph.degrees();
    let kept = kept(case, class);
    let mut mu = vec![0.0; degrees.len()];
    if kept.is_empty() {
        return (0.0, mu.clone(), mu);
    }
    let root: Vec<f64> = kept.iter().map(|&node| degrees[node].sqrt()).collect();
    let entry = |i: usize, j: usize| a[(kept[i], kept[j])] / root[i] / root[j];
    let pairs = eigenpairs(&Mat::from_fn(kept.len(), kept.len(), entry));
    let (lambda, _) = pairs[0];
    for (_, vector) in pairs.iter().filter(|(value, _)| *value > lambda - 1e-12) {
        let overlap: f64 = vector.iter().zip(&root).map(|(v, r)| v * r).sum();
        for (i, &node) in kept.iter().enumerate() {
            mu[node] += overlap * vector[i] * root[i];
        }
    }
    let total: f64 = mu.iter().sum();
    for mass in &mut mu {
        *mass /= total;
    }
    let absorbing = &case.known.members()[class];
    let volume: f64 = absorbing.iter().map(|&node| degrees[node as usize]).sum();
    let mut filled = mu.clone();
    for &node in &kept {
        let votes: f64 = absorbing.iter().map(|&other| a[(node, other as usize)]).sum();
        filled[node] += (1.0 - lambda) / (lambda * lambda * volume) * votes;
    }
    let total: f64 =
        (0..mu.len()).filter(|&u| case.known.get(u).is_none()).map(|u| filled[u]).sum();
    (
        lambda,
        mu,
        filled.iter().map(|amount| if total > 0.0 { amount / total } else { 0.0 }).collect(),
    )
}

#[test]
fn scores_match_a_dense_decomposition() {
    fn property(case: Case) {
        let walks = QuasiStationary::solve(&case.graph, &case.known, &Settings::default()).unwrap();
        for class in 0..case.known.class_count() {
            let (lambda, mu, filled) = walk(&case, class);
            assert_close(&[walks.eigenvalue(class)], &[lambda], 1e-12);
            for (method, expected) in [(Method::Qsd, mu), (Method::Mixed, filled)] {
                let result = run(method, &case.graph, &case.known).unwrap();
                let amount = |node| -result.scores(node).unwrap()[class];
                assert_close(&(0..expected.len()).map(amount).collect::<Vec<_>>(), &expected, 1e-8);
            }
        }
    }
    check(property as fn(_));
}

#[test]
fn mu_and_pi_are_left_and_right_eigenvectors_and_mu_is_proportional_to_d_pi() {
    fn property(case: Case) -> TestResult {
        let walks = QuasiStationary::solve(&case.graph, &case.known, &Settings::default()).unwrap();
        let a = adjacency(&case.graph);
        let d = case.graph.degrees();
        let kept = kept(&case, 0);
        if kept.is_empty() {
            return TestResult::discard();
        }
        let mu = walks.left_eigenvector(0);
        let pi = walks.right_eigenvector(0);
        let total: f64 = kept.iter().map(|&u| d[u] * pi[u]).sum();
        for &u in &kept {
            let left: f64 = kept.iter().map(|&v| mu[v] * a[(v, u)] / d[v]).sum();
            let right: f64 = kept.iter().map(|&v| a[(u, v)] / d[u] * pi[v]).sum();
            let expected = [walks.eigenvalue(0) * mu[u], walks.eigenvalue(0) * pi[u], mu[u]];
            assert_close(&[left, right, d[u] * pi[u] / total], &expected, 1e-8);
        }
        assert_close(&[mu.iter().sum(), pi.iter().map(|p| p * p).sum()], &[1.0, 1.0], 1e-12);
        TestResult::passed()
    }
    check(property as fn(_) -> _);
}

#[test]
fn the_kappa_form_is_kappa_q_minus_s() {
    fn property(case: Case) {
        let mut walks = QuasiStationary::solve(&case.graph, &case.known, &Settings::default());
        let scores = methods::mixed_with_kappa(walks.as_mut().unwrap(), 7.0).unwrap();
        let a = adjacency(&case.graph);
        let (_, plus, _) = walk(&case, 0);
        let (_, minus, _) = walk(&case, 1);
        for u in 0..case.graph.node_count() {
            let sign = |class: usize| *[1.0, -1.0].get(class).unwrap_or(&0.0);
            let s: f64 = case.known.iter().map(|(v, class)| sign(class) * a[(u, v)]).sum();
            let difference = scores.row(u)[0] - scores.row(u)[1];
            assert_close(&[difference], &[7.0 * (minus[u] - plus[u]) - s], 1e-7);
        }
    }
    check(property as fn(_));
}

#[test]
fn spectral_splits_match_a_dense_decomposition() {
    fn property(case: Case, normalised: bool) -> TestResult {
        if case.known.class_count() != 2 {
            return TestResult::discard();
        }
        let a = adjacency(&case.graph);
        let d = case.graph.degrees();
        let scale = |u: usize| if normalised { d[u].sqrt() } else { 1.0 };
        let pairs =
            eigenpairs(&Mat::from_fn(d.len(), d.len(), |u, v| a[(u, v)] / scale(u) / scale(v)));
        let matrix = if normalised { Matrix::Normalised } else { Matrix::Adjacency };
        let split = SpectralSplit::solve(&case.graph, matrix, &Settings::default());
        let (second, vector) = &pairs[1];
        let (third, _) = pairs[2];
        if second - third < 1e-12 {
            return TestResult::from_bool(matches!(split, Err(Error::RepeatedEigenvalue)));
        }
        let scores = split.unwrap().named_by(&case.known).unwrap();
        let found: Vec<f64> = (0..d.len()).map(|node| scores.row(node)[0]).collect();
        let overlap: f64 = found.iter().zip(vector).map(|(x, y)| x * y).sum();
        let lean: f64 = case.known.iter().map(|(u, c)| [1.0, -1.0][c] * vector[u]).sum();
        assert!(overlap != 0.0 || lean.abs() < 1e-9);
        let expected: Vec<f64> = vector.iter().map(|entry| entry * overlap.round()).collect();
        assert_close(&found, &expected, 1e-8);
        TestResult::passed()
    }
    check(property as fn(_, _) -> _);
}

#[test]
fn the_bethe_hessian_matches_a_dense_decomposition() {
    let (sample, known) = crate::cases::block_model(300, 5.0, 1.0, qsd::graph::Regime::Bounded);
    let a = adjacency(&sample.graph);
    let d = sample.graph.degrees();
    let r = (d.iter().map(|d| d * d).sum::<f64>() / d.iter().sum::<f64>() - 1.0).sqrt();
    let negated = |u: usize, v: usize| r * a[(u, v)] - f64::from(u == v) * (r * r - 1.0 + d[u]);
    let (_, vector) = &eigenpairs(&Mat::from_fn(d.len(), d.len(), negated))[1];
    let problem = qsd::Problem::builder(&sample.graph, &known)
        .simulated(&sample.truth, None)
        .build()
        .unwrap();
    let model = problem.fit(&Method::BetheHessian, &Settings::default()).unwrap();
    let scores = model.components().next().unwrap().fit.scores();
    let overlap: f64 =
        vector.iter().enumerate().map(|(node, entry)| entry * scores.get(node, 0)).sum();
    assert_close(&[overlap.abs()], &[1.0], 1e-9);
}
