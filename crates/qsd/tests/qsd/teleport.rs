//! `teleport` against a dense computation, and on graphs that trap a walk or link unlike classes.

use faer::Mat;
use qsd::graph::{LabelledGraph, Planted, Regime, stream};
use qsd::{Graph, Labels, Method};
use qsd_sim::{Errors, Generator, Reveal};

use crate::cases::{Case, assert_close, check, run};
use crate::dense::{adjacency, eigenpairs};

/// λ_c and μ_c of the walk on `matrix` that `class` absorbs.
fn solve_walk(matrix: &Mat<f64>, known: &Labels, class: usize) -> (f64, Vec<f64>) {
    let roots: Vec<f64> = matrix.row_iter().map(|row| row.sum().sqrt()).collect();
    let is_live = |u: usize| known.get(u) != Some(class);
    let entry = |u: usize, v: usize| {
        f64::from(is_live(u) && is_live(v)) * matrix[(u, v)] / roots[u] / roots[v]
    };
    let (lambda, vector) =
        eigenpairs(&Mat::from_fn(roots.len(), roots.len(), entry)).swap_remove(0);
    let masses = || vector.iter().zip(&roots).map(|(entry, root)| entry * root);
    (lambda, masses().map(|mass| mass / masses().sum::<f64>()).collect())
}

/// The adjacency matrix, clipped at ten times the median of the nodes' mean weights.
fn compute_clipped_matrix(graph: &Graph) -> Mat<f64> {
    let size = graph.node_count();
    let mut means: Vec<f64> =
        (0..size).map(|u| graph.degree(u) / graph.neighbours(u).len() as f64).collect();
    means.sort_by(f64::total_cmp);
    let matrix = adjacency(graph);
    Mat::from_fn(size, size, |u, v| matrix[(u, v)].min(10.0 * means[(size - 1) / 2]))
}

/// The teleporting matrix, and each class's λ_c and μ_c on it.
fn solve_teleporting_walks(clipped: &Mat<f64>, known: &Labels) -> (Mat<f64>, Vec<(f64, Vec<f64>)>) {
    let (size, max_weight) = (known.node_count(), clipped.norm_max());
    let mut tau = known.iter().count() as f64 / size as f64;
    loop {
        let matrix =
            Mat::from_fn(size, size, |u, v| clipped[(u, v)] + tau * max_weight / size as f64);
        let walks: Vec<_> =
            (0..known.class_count()).map(|class| solve_walk(&matrix, known, class)).collect();
        if walks.iter().all(|(lambda, _)| lambda * (1.0 + tau).sqrt() > 1.0) {
            return (matrix, walks);
        }
        tau *= 2.0;
    }
}

/// The first step's scores for each class: with outliers discounted and, if that matters, also without.
fn compute_first_scores(clipped: &Mat<f64>, known: &Labels) -> Vec<Vec<Vec<f64>>> {
    let (matrix, walks) = solve_teleporting_walks(clipped, known);
    let nodes = || 0..known.node_count();
    let degree = |u: usize| matrix.row(u).sum();
    let mut discounts = vec![1.0f64; known.node_count()];
    for (class, (_, mu)) in walks.iter().enumerate() {
        let others = known.iter().filter(|&(_, other)| other != class);
        let mut entries: Vec<f64> = others.map(|(u, _)| mu[u] / degree(u)).collect();
        entries.sort_by(f64::total_cmp);
        for u in nodes() {
            discounts[u] = discounts[u]
                .min((2.0 * entries[entries.len() * 9 / 10] * degree(u) / mu[u]).powi(2));
        }
    }
    let compute_scores = |weights: &Vec<f64>| {
        let score_class = |(class, (lambda, mu)): (usize, &(f64, Vec<f64>))| {
            let absorbing = &known.members()[class];
            let votes = |u: usize| absorbing.iter().map(|&v| matrix[(u, v as usize)]).sum::<f64>();
            let leak: f64 = nodes().map(|u| weights[u] * votes(u) * mu[u] / degree(u)).sum();
            let volume: f64 = absorbing.iter().map(|&v| degree(v as usize)).sum();
            let mixed = |u: usize| {
                if known.get(u) == Some(class) {
                    0.0
                } else {
                    mu[u] + leak / (lambda * lambda * volume) * votes(u)
                }
            };
            let total: f64 =
                nodes().filter(|&u| known.get(u).is_none()).map(|u| weights[u] * mixed(u)).sum();
            nodes().map(|u| -mixed(u) / total).collect()
        };
        walks.iter().enumerate().map(score_class).collect()
    };
    let does_matter = walks
        .iter()
        .any(|(_, mu)| nodes().map(|u| (1.0 - discounts[u]) * mu[u]).sum::<f64>() > 0.01);
    let variants = [discounts, vec![1.0; known.node_count()]];
    variants[..1 + usize::from(does_matter)].iter().map(compute_scores).collect()
}

/// Those of `classes` whose value is within `tolerance` of the largest.
fn select_best(classes: Vec<usize>, value: impl Fn(usize) -> f64, tolerance: f64) -> Vec<usize> {
    let best = classes.iter().map(|&class| value(class)).fold(f64::MIN, f64::max);
    classes.into_iter().filter(|&class| value(class) > best - tolerance).collect()
}

/// Every node's label after the second step, given the first step's `scores`.
fn compute_labels(
    Case { graph, known }: &Case,
    clipped: &Mat<f64>,
    scores: &[Vec<f64>],
) -> Vec<Option<usize>> {
    let (nodes, class_count) = (|| 0..graph.node_count(), known.class_count());
    let classes = || Vec::from_iter(0..class_count);
    let decide =
        |node: usize, candidates| match select_best(candidates, |class| scores[class][node], 1e-11)
            [..]
        {
            [winner] => Some(winner),
            _ => None,
        };
    let first: Vec<_> =
        nodes().map(|node| known.get(node).or_else(|| decide(node, classes()))).collect();
    let mean_weight = clipped.sum() / (2 * graph.edge_count()) as f64;
    let mut votes = Mat::<f64>::zeros(graph.node_count(), class_count);
    let mut counts = Mat::from_fn(class_count, class_count, |r, s| {
        1.0 / class_count as f64 + 4.0 * f64::from(r == s)
    });
    for (u, v) in nodes().flat_map(|u| nodes().map(move |v| (u, v))) {
        let Some(s) = first[v] else { continue };
        votes[(u, s)] += clipped[(u, v)] / mean_weight;
        if let Some(r) = first[u].filter(|_| known.get(u).is_some() == known.get(v).is_some()) {
            counts[(r, s)] += clipped[(u, v)] / mean_weight;
        }
    }
    let log_posterior = |node: usize, r: usize| {
        let volume = counts.row(r).sum();
        volume.ln()
            + (0..class_count)
                .map(|s| votes[(node, s)] * (counts[(r, s)] / volume).ln())
                .sum::<f64>()
    };
    nodes()
        .map(|node| decide(node, select_best(classes(), |r| log_posterior(node, r), 0.5)))
        .collect()
}

#[test]
fn scores_and_labels_match_a_dense_computation() {
    fn property(mut case: Case) {
        // The alternating walk needs ten labels in classes that have several.
        let spare =
            case.known.members().into_iter().flat_map(|members| members.into_iter().skip(1));
        for node in spare.skip(4) {
            case.known.set(node as usize, None);
        }
        let clipped = compute_clipped_matrix(&case.graph);
        let variants = compute_first_scores(&clipped, &case.known).into_iter();
        let (labels, scores) = variants
            .map(|scores| (compute_labels(&case, &clipped, &scores), scores))
            .min_by_key(|(labels, _)| {
                case.known.iter().filter(|&(node, class)| labels[node] != Some(class)).count()
            })
            .unwrap();
        let result = run(Method::Teleport, &case.graph, &case.known).unwrap();
        for node in (0..labels.len()).filter(|&node| case.known.get(node).is_none()) {
            assert_close(
                result.scores(node).unwrap(),
                &Vec::from_iter(scores.iter().map(|all| all[node])),
                1e-7,
            );
            assert_eq!(result.labels.get(node), labels[node]);
        }
    }
    check(property as fn(_));
}

fn sample_model(a: f64, b: f64, shares: &[f64], seed: u64) -> (LabelledGraph, Labels) {
    let planted = Planted { nodes: 2000, a, b, regime: Regime::Connected };
    Generator { planted, shares: shares.into(), ..Generator::default() }.sample(seed).unwrap()
}

/// The error rate on the model's own nodes, once `extra_edges` are added. They may bring new nodes.
fn measure_error(
    (sample, known): &(LabelledGraph, Labels),
    extra_edges: &[(u32, u32, f64)],
) -> f64 {
    let edges = sample.graph.edges().map(|(u, v, weight)| (u as u32, v as u32, weight));
    let node_count =
        extra_edges.iter().map(|&(u, v, _)| u.max(v) as usize + 1).fold(2000, usize::max);
    let graph =
        Graph::from_weighted_edges(node_count, edges.chain(extra_edges.iter().copied())).unwrap();
    let padded =
        Labels::new((0..node_count).map(|node| (node < 2000).then(|| known.get(node)).flatten()))
            .unwrap();
    let result = run(Method::Teleport, &graph, &padded).unwrap();
    Errors::count(&sample.truth, known, |node| result.labels.get(node)).rate()
}

#[test]
fn dangling_paths_trees_and_cliques_do_not_spoil_the_other_nodes() {
    let create_path = |length: u32, weight| {
        Vec::from_iter((1999..1999 + length).map(|node| (node, node + 1, weight)))
    };
    let binary_tree = Vec::from_iter((1..255).map(|node| (1999 + node / 2, 1999 + node, 1.0)));
    let create_clique = |size: u32| {
        let pairs = (0..size).flat_map(|u| (0..u).map(move |v| (2000 + u, 2000 + v, 1.0)));
        Vec::from_iter(pairs.chain([(0, 2000, 1.0)]))
    };
    let traps = [
        create_path(30, 1.0),
        create_path(600, 1.0),
        create_path(30, 8.0),
        binary_tree,
        create_clique(10),
        create_clique(60),
    ];
    for (seed, shares) in (0..).zip([&[3.0, 1.0][..], &[1.0, 1.0], &[3.0, 2.0, 1.5]]) {
        let model = sample_model(9.0, 1.0, shares, seed);
        let errors = traps.each_ref().map(|trap| measure_error(&model, trap));
        assert!(errors.iter().all(|&error| error < 0.01), "{errors:?} at the shares {shares:?}");
    }
}

#[test]
fn heavy_edges_do_not_spoil_the_other_nodes() {
    for (seed, shares) in (0..).zip([[1.0, 1.0], [3.0, 1.0]]) {
        let model = sample_model(9.0, 1.0, &shares, seed);
        let (revealed, _) = model.1.iter().next().unwrap();
        for weight in [30.0, 1e3, 1e12] {
            let many =
                Vec::from_iter((0..20).map(|index| (100 * index + 1, 100 * index + 52, weight)));
            for edges in [vec![(5, 1900, weight)], vec![(revealed as u32, 1901, weight)], many] {
                let error = measure_error(&model, &edges);
                assert!(error < 0.01, "{error} with {} edges of weight {weight}", edges.len());
            }
        }
    }
}

#[test]
fn the_second_step_follows_the_block_model_of_the_graph() {
    // In the last two, the plain minority or majority would give one class all the nodes.
    let models = [
        (1.0, 5.0, &[1.0, 1.0][..]),
        (1.0, 9.0, &[3.0, 1.0]),
        (1.0, 9.0, &[1.0; 3]),
        (15.0, 35.0, &[3.0, 1.0]),
        (35.0, 15.0, &[3.0, 1.0]),
    ];
    let errors = models.map(|(a, b, shares)| measure_error(&sample_model(a, b, shares, 1), &[]));
    assert!(errors.iter().all(|&error| error < 0.01), "{errors:?}");
}

#[test]
fn a_clique_around_a_revealed_node_does_not_spoil_the_other_nodes() {
    let model = sample_model(9.0, 1.0, &[3.0, 1.0], 4);
    for members in model.1.members() {
        let nodes = Vec::from_iter((2000..2080).chain([members[0]]));
        let pairs = (0..nodes.len()).flat_map(|u| (0..u).map(move |v| (u, v)));
        let error =
            measure_error(&model, &Vec::from_iter(pairs.map(|(u, v)| (nodes[u], nodes[v], 1.0))));
        assert!(error < 0.01, "{error}");
    }
}

#[test]
fn twenty_labels_suffice_on_a_disassortative_model() {
    let planted = Planted { nodes: 2000, a: 1.0, b: 5.0, regime: Regime::Connected };
    let model = Generator { planted, delta: 0.01, ..Generator::default() }.sample(0).unwrap();
    assert!(measure_error(&model, &[]) < 0.01);
}

#[test]
fn a_grid_is_not_taken_for_disassortative() {
    const SIDE: u32 = 40;
    let rows = (0..SIDE * SIDE).filter(|node| node % SIDE > 0).map(|node| (node - 1, node));
    let columns = (SIDE..SIDE * SIDE).map(|node| (node - SIDE, node));
    let graph = Graph::from_edges(1600, rows.chain(columns)).unwrap();
    let truth = Labels::new((0..1600).map(|node| Some(node / 800))).unwrap();
    for seed in 0..10 {
        let known = Reveal::fraction(0.03).unwrap().sample(&truth, &mut stream(seed, 0));
        let result = run(Method::Teleport, &graph, &known).unwrap();
        assert!(Errors::count(&truth, &known, |node| result.labels.get(node)).rate() < 0.2);
    }
}
