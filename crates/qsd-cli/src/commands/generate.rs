use std::path::PathBuf;

use qsd_graph::{LabelledGraph, Labels, Planted, Regime};
use qsd_io::{Files, Names, Output, Records};
use qsd_sim::{Assignment, Generator};

use crate::failure::usage;
use crate::model_args::ModelArgs;
use crate::parsers::parse_count;
use crate::report::{counted, say};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The number of nodes
    #[arg(long, alias = "nodes", default_value_t = 2000, value_parser = parse_count)]
    n: u64,
    /// The rate of edges inside a class
    #[arg(long, default_value_t = 5.0)]
    a: f64,
    /// The rate of edges across classes
    #[arg(long, default_value_t = 1.0)]
    b: f64,
    /// connected: probabilities are a ln n / n and b ln n / n. bounded: a / n and b / n
    #[arg(long, default_value = "connected")]
    regime: Regime,
    /// The number of equal classes
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..), conflicts_with_all = ["shares", "matrix"])]
    classes: u16,
    #[command(flatten)]
    model: ModelArgs,
    /// exact: each class has exactly its share of the nodes. independent: each node draws its class
    #[arg(long, default_value = "exact")]
    assignment: Assignment,
    /// Give degrees a power law with this exponent, above 2
    #[arg(long, value_name = "EXPONENT")]
    power_law: Option<f64>,
    /// The share of each class that --known reveals
    #[arg(long, alias = "reveal", default_value_t = 0.1)]
    delta: f64,
    /// Keep only the giant component
    #[arg(long)]
    giant: bool,
    /// The same seed gives the same files
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Where to write the edges [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where to write every node's true label
    #[arg(long, alias = "labels", value_name = "FILE")]
    truth: Option<PathBuf>,
    /// Where to write the revealed labels
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
}

fn sample(args: &Args) -> Result<(LabelledGraph, Labels), qsd_graph::Error> {
    let Args { a, b, regime, power_law, giant, delta, assignment, .. } = *args;
    let shares = args.model.resolve_shares(args.classes.into());
    let (matrix, edge_weights) = (args.model.matrix.clone(), args.model.edge_weights);
    let planted = Planted { nodes: args.n as usize, a, b, regime };
    Generator { planted, shares, power_law, giant, delta, assignment, matrix, edge_weights }
        .sample(args.seed)
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut files = Files::default();
    let edges = files.table(args.output.as_deref(), None)?;
    let truth_file = files.optional_table(args.truth.as_deref())?;
    let known_file = files.optional_table(args.known.as_deref())?;
    let (LabelledGraph { graph, truth }, known) = sample(args).map_err(usage)?;
    let names = Names::numbered(graph.node_count());
    let classes = Names::numbered(truth.class_count());
    let mut written = vec![edges.write(&Records::edges(&graph, &names))?];
    for (file, labels) in [(truth_file, &truth), (known_file, &known)] {
        written
            .extend(file.map(|f| f.write(&Records::labels(labels, &names, &classes))).transpose()?);
    }
    written.into_iter().try_for_each(Output::commit)?;
    let nodes = counted(graph.node_count(), "node");
    let edges = counted(graph.edge_count(), "edge");
    say!("graph: {nodes}, {edges}, {}", counted(truth.class_count(), "class"));
    Ok(())
}
