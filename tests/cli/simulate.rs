use crate::scratch::{Scratch, rows};

const SWEEP: &str = "simulate --n 100:400:x2 --a 4,12 --trials 6 -o out.csv";

#[test]
fn theory_prints_text_or_json_and_names_a_bad_value() {
    let scratch = Scratch::with(&[]);
    let model = "theory --a 5 --b 1 --delta 0.1";
    assert!(scratch.succeeds(model).stdout.contains("1.231071"));
    let json = scratch.succeeds(&format!("{model} --n 2e3 --json")).stdout;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert!((json["error_genie"].as_f64().unwrap() - 0.0003356044797).abs() < 1e-12);
    assert!(json["least_delta_qsd"].is_null());
    assert!(scratch.succeeds(&format!("{model} --shares 3,1,1")).stdout.contains("eigenvector_2"));
    scratch.fails("theory --a 5 --b 1 --delta 1.5", 2, "delta is 1.5");
}

#[test]
fn an_interrupted_sweep_resumes_to_the_same_files() {
    let scratch = Scratch::with(&[]);
    scratch.succeeds(SWEEP);
    let whole = ["out.csv", "out.trials.csv"].map(|name| scratch.read(name));
    for cut in [0, 30, whole[1].len() / 2, whole[1].len() - 2] {
        scratch.write("out.trials.csv", &whole[1][..cut]);
        scratch.succeeds(&format!("{SWEEP} --threads 1"));
        assert_eq!(["out.csv", "out.trials.csv"].map(|name| scratch.read(name)), whole);
    }
    assert!(scratch.succeeds(SWEEP).stderr.contains("36 of them resumed"));
    scratch.fails(&format!("{SWEEP} --b 2"), 1, "--b 1, not 2");
    assert_eq!(scratch.read("out.trials.csv"), whole[1]);
    assert!(scratch.succeeds(&format!("{SWEEP} --b 2 --restart")).stderr.contains(" 0 of them"));
}

#[test]
fn a_cell_without_errors_has_an_upper_limit_and_is_drawn() {
    let scratch = Scratch::with(&[]);
    scratch.succeeds(&format!("{SWEEP} --plot p.svg"));
    let last = rows(&scratch.read("out.csv")).pop().unwrap();
    assert_eq!(last[5..10], ["mixed", "6", "0", "", "0"]);
    assert!(last[10].parse::<f64>().unwrap() > 0.0);
    assert!(scratch.read("p.svg").contains("upper limit"));
    scratch.succeeds(&format!("{SWEEP} --plot p.png"));
    assert!(std::fs::read(scratch.folder.path().join("p.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_sweep_goes_into_a_paper_as_latex_and_pdf() {
    let scratch = Scratch::with(&[]);
    scratch.succeeds(
        "simulate --a 16,16.00001 --methods genie --rare --trials 5 -o t.tex --plot p.pdf",
    );
    let table = scratch.read("t.tex");
    for part in [
        "% n = $2000$",
        r"a & error & low & high & exact & chernoff \\",
        "$16.00001$ & $",
        r"{\cdot}10^{-1",
    ] {
        assert!(table.contains(part), "{table}");
    }
    assert!(std::fs::read(scratch.folder.path().join("p.pdf")).unwrap().starts_with(b"%PDF"));
}

#[test]
fn a_bad_sweep_is_refused_before_it_starts() {
    let scratch = Scratch::with(&[("notes.txt", "precious\n")]);
    scratch.fails("simulate --n 2000,10 -o out.csv", 2, "a is 5");
    scratch.fails("simulate --b 7 --methods kappa", 2, "above b");
    scratch.fails("simulate --rare --regime bounded", 2, "needs the connected regime");
    scratch.fails("simulate --shares 1,1,1 --methods spectral", 2, "needs two classes");
    scratch.fails("simulate --shares 3,0", 2, "must be positive");
    scratch.fails("simulate --noise 1.5", 2, "from 0 to 1");
    scratch.fails("simulate --store notes.txt --restart", 1, "no store of trials");
    assert_eq!((scratch.read("notes.txt").as_str(), scratch.file_count()), ("precious\n", 1));
}

/// The store is as version 0.1.0 wrote it. Its first line holds the command's arguments.
#[test]
fn a_store_of_format_1_opens_whole_and_resumes_to_the_same_trials() {
    let stored = include_str!("../stores/format1.trials.csv");
    let (_, arguments) = stored.lines().next().unwrap().split_once(": ").unwrap();
    let sweep = format!("simulate {arguments} -o out.csv");
    let scratch = Scratch::with(&[("out.trials.csv", stored)]);
    assert!(scratch.succeeds(&sweep).stderr.contains("8 trials, 8 of them resumed"));
    let table = scratch.read("out.csv");
    let renewed = scratch.read("out.trials.csv");
    assert_eq!(scratch.read("out.trials.old1.csv"), stored);
    // The columns of mixed and auto are left out.
    let unrevised = |text: &str| -> Vec<Vec<String>> {
        let cells = |line: &str| line.split(',').map(String::from).collect::<Vec<_>>();
        let all = text.lines().skip(1).map(cells);
        all.map(|row| [&row[..9], &row[10..14], &row[15..]].concat()).collect()
    };
    assert_eq!(unrevised(&renewed), unrevised(stored));
    scratch.succeeds(&format!("{sweep} --restart"));
    assert_eq!(scratch.read("out.trials.csv"), renewed);

    let kept =
        stored.split_inclusive('\n').enumerate().filter(|(line, _)| line % 2 == 0 || *line == 1);
    scratch.write("out.trials.csv", kept.map(|(_, text)| text).collect::<String>());
    assert!(scratch.succeeds(&sweep).stderr.contains("8 trials, 4 of them resumed"));
    assert_eq!(scratch.read("out.trials.csv"), renewed);
    assert_eq!(scratch.read("out.csv"), table);
}

/// The store is as version 0.2.0 wrote it.
#[test]
fn a_store_of_format_2_opens_whole_and_only_a_revised_method_runs_again() {
    let stored = include_str!("../stores/format2.trials.csv");
    let sweep = "simulate --n 300 --a 6,9 --shares 3,1,1 --noise 0,0.1 --power-law 3 \
                 --methods vote,mixed,genie,teleport --trials 3 -o out.csv";
    let scratch = Scratch::with(&[("out.trials.csv", stored)]);
    scratch.fails(
        &format!("{sweep} --assignment independent"),
        1,
        "--assignment exact, not independent",
    );
    let stderr = scratch.succeeds(sweep).stderr;
    assert!(
        stderr.contains("run again: teleport.") && stderr.contains("12 trials, 12 of them resumed"),
        "{stderr}"
    );
    assert_eq!(scratch.read("out.trials.old1.csv"), stored);
    let renewed = scratch.read("out.trials.csv");
    let drop_last_column = |text: &str| {
        Vec::from_iter(text.lines().skip(1).map(|line| line.rsplit_once(',').unwrap().0.to_owned()))
    };
    assert_eq!(drop_last_column(&renewed), drop_last_column(stored));
    scratch.succeeds(&format!("{sweep} --restart"));
    assert_eq!(scratch.read("out.trials.csv"), renewed);
}

#[test]
fn a_store_belongs_to_its_matrix_and_weights_but_not_to_its_bound() {
    let scratch = Scratch::with(&[]);
    let sweep = "simulate --n 100 --trials 3 --methods genie -o out.csv --matrix 1,6;6,3";
    scratch.succeeds(&format!("{sweep} --edge-weights exponential:2/1"));
    scratch.fails(sweep, 1, "--edge-weights exponential:2/1, not none");
    let stderr =
        scratch.succeeds(&format!("{sweep} --edge-weights gamma:1,2/1,1 --bound 1/2")).stderr;
    assert!(stderr.contains("3 of them resumed") && stderr.contains("holds in 1 row"), "{stderr}");
    let table = scratch.read("out.csv");
    assert!(
        table.contains(",bound,bound_verdict\nconnected,100,,,0.1,genie,")
            && table.ends_with(",0.5,holds\n"),
        "{table}"
    );
}

#[test]
fn invalid_models_and_bounds_are_refused_with_their_cause() {
    let scratch = Scratch::with(&[]);
    for (arguments, message) in [
        ("simulate --bound n^(1-2I)", "n^(1-2I)\n        ^"),
        ("simulate --matrix 5,1;1,5 --a 3", "cannot be used with"),
        ("simulate --matrix 5,1;1,5 --shares 1,1,1", "the number of shares is 3"),
        ("simulate --matrix 500,1;1,5 --n 100", "a rate of the matrix is 500"),
        ("simulate --matrix 5,1;1,6 --methods kappa", "needs the rates a and b"),
        ("simulate --rare --edge-weights exponential", "without weights"),
        ("simulate --methods balanced --shares 3,1", "needs two equal classes"),
        ("generate --matrix 5,1;2,5", "must be symmetric"),
        ("theory --a 1 --b 5 --delta 0.1 --n 2000", "a > b > 0"),
        ("theory --a 1:900:1 --b 1:900:1 --delta 0.1", "at most 10000"),
    ] {
        scratch.fails(arguments, 2, message);
    }
}

#[test]
fn two_varying_parameters_give_a_heat_map() {
    let scratch = Scratch::with(&[]);
    let sweep =
        "simulate --n 100 --a 3,6,12 --delta 0.1,0.3,0.5 --trials 2 --bound 0.001 --plot p.svg";
    scratch.succeeds(sweep);
    let picture = scratch.read("p.svg");
    assert!(
        ["mixed: n = 100, b = 1", "no errors", "the bound fails"]
            .iter()
            .all(|text| picture.contains(text))
    );
    scratch.succeeds(&format!("{sweep} --plot-style curves"));
    assert!(scratch.read("p.svg").contains("your bound"));
}

#[test]
fn theory_over_ranges_is_a_table_or_a_list() {
    let scratch = Scratch::with(&[]);
    let command = "theory --a 1,4,9 --b 4 --delta 0.1 --edge-weights exponential";
    let table = scratch.succeeds(command).stdout;
    let column = table
        .lines()
        .next()
        .unwrap()
        .split(',')
        .position(|name| name == "exponent_best_test")
        .unwrap();
    let json: serde_json::Value =
        serde_json::from_str(&scratch.succeeds(&format!("{command} --json")).stdout).unwrap();
    for (index, expected) in [0.5, 0.0, 0.5].into_iter().enumerate() {
        assert!(
            (rows(&table)[index][column].parse::<f64>().unwrap() - expected).abs() < 1e-12,
            "{table}"
        );
        assert!((json[index]["exponent_best_test"].as_f64().unwrap() - expected).abs() < 1e-12);
    }
    assert!((json[2]["exponent_majority"].as_f64().unwrap() - 0.25).abs() < 1e-12);
}
