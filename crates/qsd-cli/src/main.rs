//! The `qsd` command. It parses arguments, calls the libraries and prints, and holds no logic.

mod cluster;
mod commands;
mod distributed_sweep;
mod failure;
mod features;
mod fit;
mod flags;
mod input;
mod launch;
mod model_args;
mod parsers;
mod plot;
mod prior;
mod report;
mod store;
mod table;

use std::num::NonZeroU16;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use cluster::Cluster;
use commands::{classify, evaluate, explain, generate, knn, rank, simulate, suggest, theory};
use failure::{exit_code, usage, worded};
use report::{say, speaks};

/// Label the nodes of a graph from a few revealed ones.
#[derive(Parser)]
#[command(name = "qsd", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroU16>,
}

#[derive(Subcommand)]
enum Command {
    /// Label the unrevealed nodes of a graph
    Classify(classify::Args),
    /// List the nodes whose labels would help most
    Suggest(suggest::Args),
    /// Say why nodes got their labels
    Explain(explain::Args),
    /// Order the nodes by closeness to a few of one class
    Rank(rank::Args),
    /// Hide most of the true labels, and compare the methods on the rest
    Evaluate(evaluate::Args),
    /// Print the constants, exponents, thresholds and exact errors of a block model
    Theory(theory::Args),
    /// Sweep a block model's parameters, and set simulation beside theory
    Simulate(simulate::Args),
    /// Write a random graph and its labels
    Generate(generate::Args),
    /// Write the nearest-neighbour graph of a feature table
    Knn(knn::Args),
}

fn run(cli: Cli, cluster: &Cluster) -> anyhow::Result<()> {
    let threads = cli.threads.map_or(cluster.threads(), |threads| threads.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    cluster.agree(pool.build_global().map_err(Into::into))?;
    match cli.command {
        Command::Classify(args) => classify::run(args, cluster),
        Command::Simulate(args) => simulate::run(&args, cluster),
        _ if cluster.ranks.is_some() => {
            Err(usage("only classify and simulate run across ranks").into())
        }
        Command::Suggest(args) => suggest::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Rank(args) => rank::run(args),
        Command::Evaluate(args) => evaluate::run(&args),
        Command::Theory(args) => theory::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Knn(args) => knn::run(&args),
    }
}

fn main() -> ExitCode {
    qsd_numerics::hints::retain_freed_memory();
    // It outlives the last message, since a launcher may end all ranks once one has left.
    let cluster = Cluster::join();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            let _ = speaks().then(|| error.print());
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    let cluster = match cluster {
        Ok(cluster) => cluster,
        Err(error) => {
            // Ranks that cannot reach each other all speak: none knows which will be heard.
            eprintln!("error: {}", worded(&error));
            return ExitCode::from(exit_code(&error));
        }
    };
    let Err(error) = run(cli, &cluster) else { return ExitCode::SUCCESS };
    say!("error: {}", worded(&error));
    ExitCode::from(exit_code(&error))
}
