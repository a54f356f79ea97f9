//! What goes to standard error.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use qsd::{ClassShare, Classification, Contradiction, Distribution, Method};
use qsd_io::{Names, Network, quoted};

use crate::flags::as_flag;

/// Prints a line to standard error. Unlike `eprintln!`, it survives a closed pipe.
macro_rules! say {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        if $crate::report::speaks() {
            let _ = writeln!(std::io::stderr(), $($argument)*);
        }
    }};
}
pub(crate) use say;

/// Of several ranks, only the first writes messages.
pub fn speaks() -> bool {
    crate::launch::launched().is_none_or(|launch| launch.rank == 0)
}

/// A bar that shows only on a terminal, and clears itself.
pub fn progress(total: usize, done: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {elapsed} so far");
    let bar = ProgressBar::new(total as u64).with_position(done as u64);
    bar.with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear)
}

/// The same for work that reports the share that is done.
pub fn share_done(what: &'static str) -> impl Fn(f64) + Sync {
    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {elapsed} so far");
    let bar = progress(STEPS as usize, 0)
        .with_style(style.expect("the template is valid"))
        .with_message(what);
    move |share| bar.set_position((share * STEPS as f64) as u64)
}

/// "1 edge", "2 edges".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// Says what was read, merged and dropped. With a `distribution`, the graph is one rank's part.
pub fn describe(network: &Network, distribution: Option<&Distribution>) {
    for note in &network.notes {
        say!("note: {}", note.worded(as_flag));
    }
    let graph = &network.graph;
    let cleaning = network.cleaning;
    let is_weighted = distribution.map_or(graph.is_weighted(), Distribution::is_weighted);
    let edge_count = distribution.map_or(graph.edge_count(), Distribution::edge_count);
    let edges = if is_weighted { "weighted edge" } else { "edge" };
    let mut line =
        format!("graph: {}, {}", counted(graph.node_count(), "node"), counted(edge_count, edges));
    for (verb, count, noun) in [
        ("merged", cleaning.merged, "repeated or reversed arc"),
        ("dropped", cleaning.self_loops, "self-loop"),
        ("dropped", cleaning.zero_weights, "zero weight"),
    ] {
        if count > 0 {
            line += &format!("; {verb} {}", counted(count, noun));
        }
    }
    say!("{line}");
    let labelled = network.labels.iter().count();
    let classes = network.classes.len();
    if labelled > 0 {
        say!("labels: {} in {}", counted(labelled, "node"), counted(classes, "class"));
    }
}

/// Says what was decided, and how far to trust it.
pub fn summarise(method: Method, result: &Classification, names: &Names, classes: &Names) {
    const SHOWN: usize = 5;
    say!("{}", result.summary_naming(method, |class| quoted(classes.get(class))));
    let Some(assessment) = &result.assessment else { return };
    let doubts = &assessment.contradictions;
    if !doubts.is_empty() {
        let rest =
            if doubts.len() > SHOWN { " (--contradictions FILE lists them all)" } else { "" };
        say!("the graph contradicts {}{rest}:", counted(doubts.len(), "revealed label"));
    }
    for &Contradiction { node, suggested, confidence, .. } in doubts.iter().take(SHOWN) {
        let given = result.labels.get(node).map_or("", |class| classes.get(class));
        let [node, given, suggested] = [names.get(node), given, classes.get(suggested)].map(quoted);
        say!(
            "  {node} is labelled {given}, but looks like {suggested} ({:.0}%)",
            100.0 * confidence
        );
    }
}

/// Says which signals `auto` chose, and the shares that it took the classes to have.
pub fn give_details(result: &Classification, classes: &Names) {
    let Some(assessment) = &result.assessment else { return };
    say!("{}", assessment.describe_choice());
    for &ClassShare { class, labels, nodes, .. } in
        assessment.sampling.iter().flat_map(|found| &found.shares)
    {
        let [labels, nodes] = [labels, nodes].map(|share| 100.0 * share);
        say!(
            "class {}: {labels:.1}% of the labels, about {nodes:.1}% of the nodes",
            quoted(classes.get(class))
        );
    }
}
