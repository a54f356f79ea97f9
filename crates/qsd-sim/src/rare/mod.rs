//! Error rates far too small to count, by importance sampling.
//!
//! The error rate is the chance that a random unrevealed node is wrong. So one such node, the probe,
//! has its edges drawn afresh with odds that are tilted towards a wrong class. The real estimator runs
//! on the result, and the probe's error is weighed by the likelihood ratio of its edges. That is
//! unbiased for any tilt. An estimator that errs only in pairs gets a pair of probes.

mod pairs;
mod prober;
mod tilts;

use qsd::{Error, Method, Needs};
use qsd_graph::{Graph, LabelledGraph, Labels, Stream, stream};
use qsd_theory::Score;
use rand::Rng;

use self::pairs::sample_pair_error;
pub use prober::{Probe, Prober};

use crate::assignment::Assignment;
use crate::cell::Cell;
use crate::distinct::distinct;
use crate::genie::Genie;
use crate::linear_score::select_tilting_score;
use crate::trial::Errors;
use crate::trial::Instance;

/// Probes in one trial. A hundred trials then give about ±15% at an error of 1e-12.
const PROBES: usize = 48;
/// The same for a local method, whose probes cost next to nothing.
const LOCAL_PROBES: usize = 256;

/// What a method's probes depend on. Methods that agree in this share their probes, and their solves.
#[derive(Clone, Copy, PartialEq)]
struct Design {
    score: Option<Score>,
    is_local: bool,
    /// Whether the method errs only when two nodes swap classes, which one probe would almost never show.
    errs_in_pairs: bool,
}

impl Design {
    fn new(cell: &Cell, method: Method) -> Self {
        let properties = method.properties();
        let errs_in_pairs =
            properties.needs == Needs::EqualClasses && cell.assignment == Assignment::Exact;
        Self { score: select_tilting_score(method), is_local: properties.is_local, errs_in_pairs }
    }

    /// A stream of its own, so that no method's result depends on which others run.
    fn stream(self, seed: u64) -> Stream {
        stream(seed, self.score.map_or(0, |score| score as u64 + 1))
    }
}

/// Each method's weighted share of errors in one trial, as errors on a single node.
pub(crate) fn trial(
    cell: &Cell,
    methods: &[Method],
    kappa: Option<f64>,
    rng: &mut Stream,
) -> Result<Vec<Errors>, Error> {
    run_trial(cell, methods, kappa, &|method| Design::new(cell, method), rng)
}

/// Each method's weighted error rate in one trial, in which all share the tilt that suits the genie. That is the
/// most precise for a method that errs about as rarely as the genie. `cell` must be valid for a sweep with `rare`.
pub fn sample_with_genie_tilt(
    cell: &Cell,
    methods: &[Method],
    rng: &mut Stream,
) -> Result<Vec<f64>, Error> {
    let kappa = cell.theory().ok().map(|(_, finite)| finite.kappa());
    let select_design = |method| Design { score: Some(Score::Mixed), ..Design::new(cell, method) };
    Ok(run_trial(cell, methods, kappa, &select_design, rng)?
        .into_iter()
        .map(Errors::rate)
        .collect())
}

fn run_trial(
    cell: &Cell,
    methods: &[Method],
    kappa: Option<f64>,
    select_design: &dyn Fn(Method) -> Design,
    rng: &mut Stream,
) -> Result<Vec<Errors>, Error> {
    let model = cell.block_model(rng)?;
    let known = cell.reveal(model.truth(), rng)?;
    let seed = rng.next_u64();
    let needs_graph = methods.iter().any(|method| !method.properties().is_local);
    let graph = needs_graph.then(|| model.sample(rng).graph);
    let genie = cell.create_genie(&model);
    let scene = Scene { truth: model.truth(), known: &known, kappa, genie };

    let mut errors = vec![Errors { wrong: 0.0, hidden: 1 }; methods.len()];
    for design in distinct(methods.iter().map(|&method| select_design(method))) {
        let (columns, own): (Vec<usize>, Vec<Method>) = methods
            .iter()
            .copied()
            .enumerate()
            .filter(|&(_, method)| select_design(method) == design)
            .unzip();
        let prober = Prober::new(cell, design.score, model.truth(), &known);
        let mut rng = design.stream(seed);
        let count = if design.is_local { LOCAL_PROBES } else { PROBES };
        for _ in 0..count {
            if let Some(graph) = graph.as_ref().filter(|_| design.errs_in_pairs) {
                let rates =
                    sample_pair_error(&prober, graph, (scene.truth, &known), &own, &mut rng)?;
                for (&column, rate) in columns.iter().zip(rates) {
                    errors[column].wrong += rate / count as f64;
                }
                continue;
            }
            let probe = prober.draw(&mut rng);
            let guesses = match &graph {
                Some(graph) if !design.is_local => scene.guesses_in(graph, &probe, &own)?,
                _ => own
                    .iter()
                    .map(|&method| scene.local_guess(&probe, method))
                    .collect::<Result<_, _>>()?,
            };
            for (&column, guess) in columns.iter().zip(guesses) {
                errors[column].wrong += probe.error(guess) / count as f64;
            }
        }
    }
    Ok(errors)
}

/// What the probes of one trial share.
struct Scene<'a> {
    truth: &'a Labels,
    known: &'a Labels,
    kappa: Option<f64>,
    genie: Genie<'a>,
}

impl Scene<'_> {
    /// Each method's label for the probe, with its edges in place in `graph`.
    fn guesses_in(
        &self,
        graph: &Graph,
        probe: &Probe,
        methods: &[Method],
    ) -> Result<Vec<Option<usize>>, Error> {
        let sample = LabelledGraph { graph: probe.placed_in(graph), truth: self.truth.clone() };
        let mut instance = Instance::from(sample);
        instance.kappa = self.kappa;
        Ok(instance
            .guesses(self.known, methods)?
            .iter()
            .map(|labels| labels.get(probe.node))
            .collect())
    }

    /// A local method's label for the probe, from the star of its edges.
    fn local_guess(&self, probe: &Probe, method: Method) -> Result<Option<usize>, Error> {
        if method == Method::Genie {
            let arcs: Vec<_> =
                probe.neighbours.iter().map(|&other| (other as usize, 1.0)).collect();
            return Ok(self.genie.classify_node(probe.node, &arcs));
        }
        let nodes = [&[probe.node as u32], &probe.neighbours[..]].concat();
        let graph = Graph::from_edges(nodes.len(), (1..nodes.len() as u32).map(|leaf| (0, leaf)))?;
        let star = LabelledGraph { graph, truth: self.truth.of(&nodes) };
        Ok(Instance::from(star).undivided_guesses(&self.known.of(&nodes), method)?.get(0))
    }
}
