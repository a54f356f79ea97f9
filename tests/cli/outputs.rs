use std::process::Stdio;

use crate::scratch::Scratch;

#[test]
fn a_failure_leaves_an_existing_file_alone_and_no_other_behind() {
    let scratch =
        Scratch::with(&[("e.csv", "a,b\nb,c\n"), ("k.csv", "a,x\n"), ("out.csv", "precious")]);
    scratch.fails("classify e.csv --labels k.csv -o out.csv", 1, "only one class");
    scratch.fails("generate -o out.csv --truth absent/t.csv", 1, "absent/t.csv");
    assert_eq!((scratch.read("out.csv").as_str(), scratch.file_count()), ("precious", 3));
}

#[test]
fn an_output_that_is_an_input_or_another_output_is_refused() {
    let scratch = Scratch::with(&[("e.csv", "a,b\nb,c\n"), ("k.csv", "a,x\nc,y\n")]);
    scratch.fails("classify e.csv --labels k.csv -o ./k.csv", 1, "choose another output");
    scratch.fails("generate -o g.csv --known ./g.csv", 1, "choose another output");
    assert_eq!(scratch.read("k.csv"), "a,x\nc,y\n");
}

const PATH: [(&str, &str); 2] = [("e.csv", "a,b\nb,c\nc,d\n"), ("k.csv", "a,x\nd,y\n")];
const CLASSIFY: &str = "classify e.csv --labels k.csv --method vote";
const RESULT: &str =
    "node,label,status\na,x,revealed\nb,x,predicted\nc,y,predicted\nd,y,revealed\n";

#[cfg(unix)]
#[test]
fn descriptors_and_pipes_are_written_in_place() {
    for line in [
        "echo before > log; QSD -o /dev/stdout >> log; echo after >> log",
        "{ echo before; QSD -o /dev/stdout; echo after; } > log",
        "{ echo before >&3; QSD -o /dev/fd/3; echo after >&3; } 3> log",
        "ln -s /dev/stdout out.csv; { echo before; QSD -o out.csv; echo after; } > log",
        "mkfifo pipe; { echo before; cat pipe; echo after; } > log & QSD -o pipe; wait",
    ] {
        let scratch = Scratch::with(&PATH);
        scratch.shell(&line.replace("QSD", &format!("qsd {CLASSIFY}")));
        assert_eq!(scratch.read("log"), format!("before\n{RESULT}after\n"), "{line}");
    }
    let scratch = Scratch::with(&[]);
    let ran = scratch.shell("qsd simulate --n 100 --trials 1 -o /dev/stdout > log");
    assert_eq!(ran.stderr, "1 trial\n", "no store lies beside a descriptor");
}

#[cfg(unix)]
#[test]
fn an_input_is_safe_under_every_name() {
    for line in [
        "qsd classify - --labels k.csv -o e.csv < e.csv",
        "qsd classify /dev/stdin --labels k.csv -o e.csv < e.csv",
        "qsd classify k.csv --labels - --contradictions e.csv < e.csv",
        "qsd classify e.csv --labels k.csv >> e.csv",
        "qsd knn - -o e.csv < e.csv",
        "ln e.csv hard.csv; qsd classify e.csv --labels k.csv -o hard.csv",
        "ln -s e.csv soft.csv; qsd evaluate e.csv --labels k.csv -o soft.csv",
    ] {
        let scratch = Scratch::with(&PATH);
        assert!(scratch.shell(line).stderr.contains("choose another output"), "{line}");
        let (_, edges) = PATH[0];
        assert_eq!(scratch.read("e.csv"), edges, "{line}");
    }
}

#[cfg(unix)]
#[test]
fn links_survive() {
    for link in [
        "ln -s real.csv link.csv",
        "mkdir sub; ln -s ../real.csv sub/next; ln -s sub/next link.csv",
        "seq 100 > real.csv; ln -s real.csv link.csv",
        "seq 100 > real.csv; ln real.csv link.csv",
    ] {
        let scratch = Scratch::with(&PATH);
        let ran = scratch
            .shell(&format!("{link}; qsd {CLASSIFY} -o link.csv; test link.csv -ef real.csv"));
        assert_eq!((ran.code, scratch.read("real.csv").as_str()), (Some(0), RESULT), "{link}");
    }
    let ran = Scratch::with(&PATH).shell(&format!("ln -s o.csv o.csv; qsd {CLASSIFY} -o o.csv"));
    assert!(ran.stderr.contains("loop"), "{}", ran.stderr);
}

#[test]
fn a_file_holds_what_its_name_says_or_the_name_is_refused() {
    let scratch = Scratch::with(&PATH);
    for name in ["x.gml", "x.feather", "x.PNG", "x.docx", "x.csv.xz", "x.xls", "x.gml.gz"] {
        scratch.fails(&format!("{CLASSIFY} -o {name}"), 2, "cannot be written as");
        scratch.fails(&format!("generate --known {name}"), 2, "cannot be written as");
    }
    scratch.fails(&format!("{CLASSIFY} -o x.csv --format json"), 2, "End the name in .json");
    scratch.fails("simulate --store x.xlsx", 2, "End the name in .csv");
    scratch.fails("simulate --store x.csv.gz", 1, "regular .csv file");
    assert_eq!(scratch.file_count(), 2);

    for (name, delimiter) in [("x.tsv", "\t"), ("x.TAB", "\t"), ("x.txt", ","), ("tmp.Xq3z", ",")] {
        scratch.succeeds(&format!("{CLASSIFY} -o {name}"));
        assert_eq!(scratch.read(name), RESULT.replace(',', delimiter));
    }
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let scratch = Scratch::with(&[]);
    let mut command = scratch.command("generate --n 20000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop((child.stdout.take(), child.stderr.take()));
    assert!(child.wait().unwrap().success());
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_shell_in_slurm_is_no_rank_and_pmix_has_ranks() {
    let scratch = Scratch::with(&[]);
    let step = "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 PMIX_RANK=0";
    for (variables, code) in [
        (format!("{step} SLURM_PTY_PORT=4000 PMI_SIZE=4"), 0),
        (format!("{step} SLURM_STEP_ID=4294967290"), 0),
        (format!("{step} SLURM_STEP_ID=0"), 2),
        (format!("{step} SLURM_PTY_PORT=4000 SLURM_PROCID=1 PMIX_RANK=1"), 2),
        (format!("{step} SLURM_PTY_PORT=4000 PMI_SIZE=2 MPI_LOCALNRANKS=2"), 2),
        ("PMIX_RANK=0".into(), 0),
        ("PMIX_RANK=1".into(), 2),
    ] {
        let ran = scratch.shell(&format!("export {variables}; qsd simulate --n 100 --trials 1"));
        assert_eq!(ran.code, Some(code), "{variables}: {}", ran.stderr);
    }
    assert!(
        scratch
            .shell("export PMIX_RANK=1; qsd simulate --n 100 --trials 1")
            .stderr
            .contains("several ranks")
    );
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_refuses_to_run_as_several_ranks() {
    let scratch = Scratch::with(&[]);
    let ran =
        scratch.command("simulate --trials 1 -o s.csv").env("PMI_SIZE", "2").output().unwrap();
    assert!(String::from_utf8(ran.stderr).unwrap().contains("--features mpi"));
    assert_eq!((ran.status.code(), scratch.file_count()), (Some(2), 0));
}
