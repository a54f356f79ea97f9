use std::path::PathBuf;

use qsd_io::{Cell, Files, Output, Records};
use qsd_numerics::parallel::try_map_items;
use qsd_sim::distinct;
use qsd_theory::{Classes, Report};
use serde_json::Value;

use crate::failure::usage;
use crate::model_args::{ModelArgs, VALUES_HELP, Values, parse_node_counts, parse_real_values};

/// Maximum number of combinations. Each takes about half a second.
const MAX_COMBINATIONS: usize = 10_000;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = VALUES_HELP)]
pub struct Args {
    /// The rates of edges inside a community
    #[arg(long, required_unless_present = "matrix", value_name = "VALUES", value_parser = parse_real_values)]
    a: Option<Values>,
    /// The rates of edges across
    #[arg(long, required_unless_present = "matrix", value_name = "VALUES", value_parser = parse_real_values)]
    b: Option<Values>,
    /// The shares of each community that are revealed
    #[arg(long, required = true, value_name = "VALUES", value_parser = parse_real_values)]
    delta: Values,
    #[command(flatten)]
    model: ModelArgs,
    /// Also give κ, exact errors and bounds at these numbers of nodes
    #[arg(long, value_name = "VALUES", value_parser = parse_node_counts)]
    n: Option<Values>,
    /// Print JSON: an object or, for several combinations, a list of them
    #[arg(long, conflicts_with = "output")]
    json: bool,
    /// Write a table with a row for each combination, as .csv, .tsv, .json, .xlsx, .parquet or .tex [default: standard
    /// output, if there are several combinations]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    /// Each combination's model and number of nodes, with δ varying fastest.
    fn list_combinations(&self) -> anyhow::Result<Vec<(Classes, Option<u64>)>> {
        // A parameter that was not given has one value, which is not used.
        let [n, a, b] =
            [&self.n, &self.a, &self.b].map(|values| values.as_deref().unwrap_or(&[0.0]));
        let count: f64 = [n, a, b, &self.delta].iter().map(|values| values.len() as f64).product();
        if count > MAX_COMBINATIONS as f64 {
            return Err(usage(format!(
                "there are {count} combinations: expected at most {MAX_COMBINATIONS}"
            ))
            .into());
        }
        if let Some(value) = n.iter().find(|value| value.fract() != 0.0 || **value < 0.0) {
            return Err(usage(format!("n is {value}: expected a positive whole number")).into());
        }
        let shares = self.model.resolve_shares(2);
        let mut combinations = Vec::new();
        for (&n, &a) in n.iter().flat_map(|n| a.iter().map(move |a| (n, a))) {
            for (&b, &delta) in
                b.iter().flat_map(|b| self.delta.iter().map(move |delta| (b, delta)))
            {
                let classes = match &self.model.matrix {
                    Some(matrix) => Classes::from_matrix(matrix.clone(), &shares, delta),
                    None => Classes::from_planted(a, b, &shares, delta),
                };
                let classes = classes.map_err(usage)?.with_edge_weights(self.model.edge_weights);
                combinations.push((classes, self.n.is_some().then_some(n as u64)));
            }
        }
        Ok(combinations)
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let combinations = args.list_combinations()?;
    let is_table = args.output.is_some() || combinations.len() > 1 && !args.json;
    let table =
        is_table.then(|| Files::default().table(args.output.as_deref(), None)).transpose()?;
    let reports = try_map_items(combinations, 1, |(classes, n)| Report::from_classes(&classes, n))
        .map_err(usage)?;
    let objects: Vec<Value> = reports.iter().map(Report::json).collect();
    if let Some(table) = table {
        return Ok(table.write(&create_records(&flatten_lists(objects)))?.commit()?);
    }
    let text = match &reports[..] {
        [report] if !args.json => report.to_string(),
        [_] => format!("{:#}\n", objects[0]),
        _ => format!("{:#}\n", Value::Array(objects)),
    };
    Ok(Output::create(None)?.write(|out| out.write_all(text.as_bytes()))?.commit()?)
}

type Object = serde_json::Map<String, Value>;

/// Gives each element of a list a key of its own, such as `shares_0`.
fn flatten_lists(objects: Vec<Value>) -> Vec<Object> {
    let flatten_entry = |(key, value): (&String, &Value)| match value {
        Value::Array(items) => {
            (0..).zip(items).map(|(index, item)| (format!("{key}_{index}"), item.clone())).collect()
        }
        _ => vec![(key.clone(), value.clone())],
    };
    objects
        .iter()
        .map(|object| object.as_object().into_iter().flatten().flat_map(flatten_entry).collect())
        .collect()
}

/// A table with a column for every key that any of `objects` has.
fn create_records(objects: &[Object]) -> Records<'_> {
    let keys = distinct(objects.iter().flat_map(Object::keys));
    Records::new(keys.clone(), objects.len(), move |index, cells| {
        cells.extend(keys.iter().map(|&key| match objects[index].get(key) {
            Some(Value::String(text)) => Cell::Text(text),
            Some(Value::Bool(holds)) => Cell::Text(if *holds { "yes" } else { "no" }),
            value => value.and_then(Value::as_f64).map_or(Cell::EMPTY, Cell::Number),
        }));
    })
}
