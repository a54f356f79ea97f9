use std::path::PathBuf;

use qsd::Method;
use qsd_graph::Regime;
use qsd_io::{Cell, Files, Output, Records, TableOutput};
use qsd_plot::PlotStyle;
use qsd_sim::Assignment;
use qsd_sim::sweep::{Bound, Entry, Grid, Plan, Row, Sweep, Verdict};

use crate::cluster::Cluster;
use crate::distributed_sweep;
use crate::failure::usage;
use crate::model_args::{ModelArgs, VALUES_HELP, Values, parse_node_counts, parse_real_values};
use crate::parsers::{create_method_parser, parse_count};
use crate::plot::{self, PlotOutput};
use crate::report::{counted, say};
use crate::store::Store;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = VALUES_HELP)]
pub struct Args {
    /// The numbers of nodes
    #[arg(long, default_value = "2000", value_name = "VALUES", value_parser = parse_node_counts)]
    n: Values,
    /// The rates of edges inside a community
    #[arg(long, default_value = "5", value_name = "VALUES", value_parser = parse_real_values)]
    a: Values,
    /// The rates of edges across
    #[arg(long, default_value = "1", value_name = "VALUES", value_parser = parse_real_values)]
    b: Values,
    /// The revealed shares
    #[arg(long, default_value = "0.1", value_name = "VALUES", value_parser = parse_real_values)]
    delta: Values,
    /// connected: probabilities are a ln n / n and b ln n / n. bounded: a / n and b / n
    #[arg(long, default_value = "connected")]
    regime: Regime,
    #[command(flatten)]
    model: ModelArgs,
    /// exact: each class has exactly its share of the nodes. independent: each node draws its class
    #[arg(long, default_value = "exact")]
    assignment: Assignment,
    /// The chances that a revealed label is wrong
    #[arg(long, default_value = "0", value_name = "VALUES", value_parser = parse_real_values)]
    noise: Values,
    /// Give degrees a power law with these exponents, above 2
    #[arg(long, value_name = "VALUES", value_parser = parse_real_values)]
    power_law: Option<Values>,
    /// Measure error rates too small to count, by importance sampling
    #[arg(long)]
    rare: bool,
    /// An upper bound to hold each error rate against, such as 'n^(1-2*I)'. Start it with >= for a lower bound
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    bound: Option<Bound>,
    /// The methods to run
    #[arg(long, alias = "method", value_delimiter = ',', default_value = "vote,qsd,mixed", value_parser = create_method_parser(Method::all_for_simulation()))]
    methods: Vec<Method>,
    /// The number of graphs in each cell
    #[arg(long, default_value_t = 100, value_parser = parse_count)]
    trials: u64,
    /// The same seed gives the same results
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Where to write the table, as .csv, .tsv, .json, .xlsx, .parquet or .tex [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where to draw it, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE", value_parser = plot::path)]
    plot: Option<PathBuf>,
    /// curves or heatmap [default: heatmap if just two parameters vary, with three values or more each]
    #[arg(long, value_name = "STYLE", requires = "plot")]
    plot_style: Option<PlotStyle>,
    /// Where to keep each trial, so that the same command resumes [default: beside --output]
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// Drop the stored trials and start again
    #[arg(long)]
    restart: bool,
}

impl Args {
    fn sweep(&self) -> anyhow::Result<Sweep> {
        let grid = Grid {
            n: self.n.clone(),
            a: self.a.clone(),
            b: self.b.clone(),
            delta: self.delta.clone(),
        };
        let plan = Plan {
            grid,
            regime: self.regime,
            shares: self.model.resolve_shares(2),
            noise: self.noise.clone(),
            power_law: self.power_law.clone().unwrap_or_default(),
            methods: self.methods.clone(),
            trials: self.trials as usize,
            seed: self.seed,
            rare: self.rare,
            assignment: self.assignment,
            matrix: self.model.matrix.clone(),
            edge_weights: self.model.edge_weights,
            bound: self.bound.clone(),
        };
        Ok(plan.check().map_err(usage)?)
    }

    fn store_path(&self) -> Option<PathBuf> {
        let output = self.output.as_deref().filter(|path| Output::is_file(path));
        self.store.clone().or(output.map(|path| path.with_extension("trials.csv")))
    }

    fn outputs(&self) -> anyhow::Result<(TableOutput, Option<PlotOutput>)> {
        let mut files = Files::default();
        let table = files.table(self.output.as_deref(), None)?;
        let picture = PlotOutput::prepare(&mut files, self.plot.as_deref())?;
        if let Some(path) = self.store_path() {
            Store::check_path(&mut files, &path)?;
        }
        Ok((table, picture))
    }

    /// Only the first rank has a file.
    fn open_store<'a>(&self, sweep: &'a Sweep, cluster: &Cluster) -> anyhow::Result<Store<'a>> {
        if !cluster.leads() {
            return Store::open(sweep, None, false);
        }
        // The outputs are tried now and opened again at the end. A sweep may well be killed, so no
        // temporary file stays open while it runs.
        drop(self.outputs()?);
        Store::open(sweep, self.store_path().as_deref(), self.restart)
    }
}

pub fn run(args: &Args, cluster: &Cluster) -> anyhow::Result<()> {
    let sweep = args.sweep()?;
    let mut store = cluster.agree(args.open_store(&sweep, cluster))?;
    let resumed = store.finished.len();
    cluster.agree(distributed_sweep::run(&sweep, &mut store, cluster))?;
    if !cluster.leads() {
        return Ok(());
    }
    let rows = sweep.rows(&store.close()?);
    write(args, &rows)?;
    let kept = args
        .store_path()
        .map(|path| format!(", {resumed} of them resumed from {}", path.display()));
    say!("{}{}", counted(sweep.trial_count(), "trial"), kept.unwrap_or_default());
    if let Some(bound) = &args.bound {
        let count_rows = |verdict| {
            rows.iter()
                .filter(|row| row.bound.is_some_and(|check| check.verdict == verdict))
                .count()
        };
        let [holds, fails, inconclusive] =
            [Verdict::Holds, Verdict::Fails, Verdict::Inconclusive].map(count_rows);
        say!(
            "bound {bound}: holds in {}, fails in {fails}, inconclusive in {inconclusive}",
            counted(holds, "row")
        );
    }
    Ok(())
}

fn write(args: &Args, rows: &[Row]) -> anyhow::Result<()> {
    let (table, picture) = args.outputs()?;
    let picture = picture
        .map(|file| {
            file.write(|format| qsd_plot::create_sweep_figure(rows, args.plot_style).bytes(format))
        })
        .transpose()?;
    let entries: Vec<_> = rows.iter().map(Row::entries).collect();
    let records =
        Records::new(entries[0].iter().map(|&(name, _)| name), rows.len(), |index, cells| {
            cells.extend(entries[index].iter().map(|(_, entry)| match entry {
                Entry::Text(text) => Cell::Text(text),
                Entry::Count(count) => Cell::Number(*count as f64),
                Entry::Number(value) => value.map_or(Cell::EMPTY, Cell::Number),
            }));
        });
    let records = records.for_print(&Row::PRINTED_SETTINGS, &Row::PRINTED_RESULTS);
    Ok([table.write(&records)?].into_iter().chain(picture).try_for_each(Output::commit)?)
}
