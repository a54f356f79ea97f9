//! Several ranks against one process. `cargo test --features mpi --test mpi` runs it.

#[allow(dead_code)]
#[path = "cli/scratch.rs"]
mod scratch;

use std::process::{Command, Stdio};
use std::time::Duration;

use scratch::{Ran, Scratch, rows};

/// Ranks on this machine alone, which are ended if they hang.
fn launch(scratch: &Scratch, ranks: usize, arguments: &str) -> Command {
    let mut command = Command::new("mpiexec");
    command
        .current_dir(scratch.folder.path())
        .env("UCX_TLS", "self,sm")
        .env("MPIEXEC_TIMEOUT", "120");
    command.args(["-n", &ranks.to_string(), env!("CARGO_BIN_EXE_qsd")]).args(arguments.split(' '));
    command.stdin(Stdio::null());
    command
}

fn run(scratch: &Scratch, ranks: usize, arguments: &str) -> Ran {
    Ran::of(&mut launch(scratch, ranks, arguments))
}

/// A sparse graph with many components, split remainders, weights and repeated arcs.
fn sparse_graph() -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.succeeds(
        "generate --n 3000 --regime bounded --a 7 --classes 3 -o plain.csv --known k.csv",
    );
    let line = |(index, edge): (usize, &Vec<String>)| {
        let u = &edge[0];
        let v = &edge[1];
        format!("{u},{v},{}\n", 1 + index % 3)
            + &format!("{v},{u},2\n").repeat(usize::from(index % 50 == 0))
    };
    let lines: String = rows(&scratch.read("plain.csv")).iter().enumerate().map(line).collect();
    scratch.write("weighted.csv", format!("source,target,weight\n{lines}5,5,1\n"));
    scratch
}

#[test]
fn ranks_give_one_processs_scores_labels_and_summary() {
    let scratch = sparse_graph();
    scratch.write("path.csv", "a,b\nb,c\n");
    scratch.write("ends.csv", "a,x\nc,y\n");
    for method in ["qsd", "mixed", "teleport", "vote", "harmonic", "poisson"] {
        for (files, ranks) in [
            ("plain.csv --labels k.csv", 1),
            ("plain.csv --labels k.csv", 2),
            ("weighted.csv --labels k.csv", 3),
            ("path.csv --labels ends.csv", 4),
        ] {
            let line = format!("classify {files} --method {method} --scores");
            let one = scratch.succeeds(&line);
            let many = run(&scratch, ranks, &line);
            assert_eq!((many.code, &many.stderr), (Some(0), &one.stderr), "{line}");
            let one = rows(&one.stdout);
            let many = rows(&many.stdout);
            assert_eq!(one.len(), many.len());
            for (a, b) in one.iter().zip(&many) {
                assert_eq!(a[..3], b[..3], "{line}");
                let close = |(a, b): (&String, &String)| {
                    a == b || (a.parse::<f64>().unwrap() - b.parse::<f64>().unwrap()).abs() < 1e-7
                };
                assert!(a.iter().zip(b).all(close), "{line}: {a:?} against {b:?}");
            }
        }
    }
}

/// Rings of cliques with a few shortcuts, on which `auto` blends.
fn clustered_graph(nodes: usize, every: usize) -> Scratch {
    let near = |node: usize| (1..4).map(move |step| (node, (node + step) % nodes));
    let far = (0..nodes).step_by(3).map(|node| (node, node * node % 9973 * 7 % nodes));
    let edges = (0..nodes).flat_map(near).chain(far);
    let labels = (0..nodes).filter(|node| node * node % 9973 % every == 0);
    Scratch::with(&[
        ("e.csv", &edges.map(|(u, v)| format!("n{u},n{v}\n")).collect::<String>()),
        ("k.csv", &labels.map(|node| format!("n{node},{}\n", node / 50 % 3)).collect::<String>()),
    ])
}

#[test]
fn auto_gives_one_processs_labels_and_estimate() {
    let sparse = sparse_graph();
    let [small, few_labels, large] =
        [(400, 20), (3000, 100), (30_000, 4)].map(|(nodes, every)| clustered_graph(nodes, every));
    for (scratch, graph, ranks, chosen) in [
        (&small, "e.csv", 2, "chose: a blend"),
        (&few_labels, "e.csv", 3, "chose: a blend"),
        (&large, "e.csv", 4, "chose: a blend"),
        (&sparse, "plain.csv", 2, "chose: belief"),
        (&sparse, "weighted.csv", 3, "chose: "),
    ] {
        let line = &format!("classify {graph} --labels k.csv -v");
        let (one, many) = (scratch.succeeds(line), run(scratch, ranks, line));
        assert!(many.stderr.contains(chosen), "{}", many.stderr);
        let nodes = one.stdout.lines().count() - 1;
        let estimate = |ran: &Ran| {
            ran.stderr.lines().find(|line| line.starts_with("estimated")).unwrap().to_string()
        };
        assert_eq!(estimate(&one), estimate(&many));
        let pairs = rows(&one.stdout).into_iter().zip(rows(&many.stdout));
        let confidence = |row: &[String]| row[3].parse().unwrap_or(0.0f64);
        let alike =
            pairs.filter(|(a, b)| a[..3] == b[..3] && (confidence(a) - confidence(b)).abs() < 0.01);
        assert!(alike.count() >= nodes - nodes / 1000);
    }
}

#[test]
fn a_file_that_is_read_in_parts_gives_what_one_process_reads() {
    let scratch = clustered_graph(30_000, 10);
    let plain = scratch.read("e.csv");
    let weighted = plain.lines().enumerate().map(|(row, line)| format!("{line},{}\r\n", row % 4));
    let long_name = format!("n1,\"{}\"\n", "a,b\n".repeat(200_000));
    for text in [
        format!("\u{feff}# From,To\nsource,target\né,n1\n{plain}e\u{301},n2\nn5,n5\nn9,n8"),
        weighted.collect(),
        format!("{plain}{long_name}"),
        plain.replace('\n', "\r"),
        format!("{plain}n1,\n"),
        format!("{plain}Total,12\n"),
        format!("{plain}#tag,n1\n# n1,n2\n"),
    ] {
        scratch.write("e.csv", &text);
        let line = "classify e.csv --labels k.csv --method vote --scores";
        let (one, many) = (scratch.run(line), run(&scratch, 3, line));
        assert_eq!((one.code, one.stderr), (many.code, many.stderr));
        assert!(one.stdout == many.stdout);
    }
}

#[test]
fn a_failure_on_any_rank_ends_the_job_with_one_message() {
    let scratch = sparse_graph();
    scratch.write("negative.csv", scratch.read("weighted.csv") + "7,8,-1\n");
    scratch.write("huge.csv", scratch.read("weighted.csv") + "p,q,1e308\np,q,1e308\n");
    for (arguments, code, words) in [
        ("classify negative.csv --labels k.csv --method qsd", 1, "the weight is -1"),
        ("classify huge.csv --labels k.csv --method qsd", 1, "on rank 2: "),
        ("classify plain.csv --labels k.csv --method qsd -o absent/r.csv", 1, "absent/r.csv"),
        ("classify plain.csv --labels k.csv --method qsd --max-steps 3", 1, "did not converge"),
        ("classify absent.csv --labels k.csv --method spectral", 2, "mixed"),
        ("classify - --labels k.csv --method qsd", 2, "ordinary files"),
        ("classify --nonsense", 2, "--nonsense"),
        ("generate", 2, "only classify and simulate"),
        ("simulate --n 3", 2, "n is 3"),
        (
            "simulate --n 20 --a 20 --b 20 --regime bounded --methods spectral --trials 100000",
            1,
            "trial",
        ),
    ] {
        let ran = run(&scratch, 3, arguments);
        assert_eq!(
            (ran.code, ran.stderr.matches("error:").count()),
            (Some(code), 1),
            "{arguments}: {}",
            ran.stderr
        );
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_sweep_survives_a_killed_rank_and_ends_as_one_processs_does() {
    let scratch = Scratch::with(&[]);
    let sweep = "simulate --n 1000,2000 --trials 1500 -o";
    scratch.succeeds(&format!("{sweep} one.csv"));
    // The last rank notes its process id, and becomes qsd.
    let program = env!("CARGO_BIN_EXE_qsd");
    let arguments = format!("{sweep} many.csv");
    let mut job = launch(&scratch, 1, &arguments);
    job.args([
        ":",
        "-n",
        "1",
        "sh",
        "-c",
        &format!("echo $$ > pid && exec \"$0\" {arguments}"),
        program,
    ]);
    let mut job = job.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let stored = || {
        std::fs::read_to_string(scratch.folder.path().join("many.trials.csv"))
            .unwrap_or_default()
            .lines()
            .count()
    };
    while stored() < 100 {
        assert!(job.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    Command::new("sh").args(["-c", "kill -9 $0", scratch.read("pid").trim()]).status().unwrap();
    assert!(!job.wait().unwrap().success());
    let finished = stored() - 2;
    assert!(finished < 3000);

    let ran = run(&scratch, 3, &arguments);
    assert!(ran.stderr.contains(&format!("{finished} of them resumed")), "{}", ran.stderr);
    for ending in ["csv", "trials.csv"] {
        assert_eq!(scratch.read(&format!("many.{ending}")), scratch.read(&format!("one.{ending}")));
    }
}
