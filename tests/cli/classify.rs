use crate::scratch::{Scratch, rows};

const EDGES: &str = "source,target\n007,b\nb,\"x,y\"\nb,007\n007,007\nc,d\n007,e\n";
const KNOWN: &str = "node,label\n007,9\n\"x,y\",5\nc,NA\n";

#[test]
fn the_output_follows_the_contract() {
    let scratch = Scratch::with(&[("e.csv", EDGES), ("k.csv", KNOWN)]);
    let ran = scratch.succeeds("classify e.csv --labels k.csv --method vote --scores");
    let expected = "node,label,status,score_5,score_9\n007,9,revealed,0,0\nb,,tied,1,1\n\
                    \"x,y\",5,revealed,0,0\nc,,unreachable,,\nd,,unreachable,,\ne,9,predicted,0,1\n";
    assert_eq!(ran.stdout, expected);
    for words in [
        "6 nodes, 4 edges",
        "merged 1",
        "dropped 1 self-loop",
        "1 predicted, 1 tied, 2 unreachable",
    ] {
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[test]
fn the_readme_example_recovers_the_karate_club() {
    let scratch = Scratch::with(&[]);
    let ran = scratch.succeeds("classify $DATA/karate/edges.csv --labels $DATA/karate/known.csv");
    let truth = rows(
        &std::fs::read_to_string(format!("{}/karate/labels.csv", crate::scratch::DATASETS))
            .unwrap(),
    );
    assert!(
        rows(&ran.stdout).iter().filter(|row| truth.contains(&row[..2].to_vec())).count() >= 32
    );
}

#[test]
fn bad_data_exits_with_1_and_bad_usage_with_2() {
    let scratch = Scratch::with(&[
        ("e.csv", EDGES),
        ("k.csv", KNOWN),
        ("negative.csv", "source,target,weight\n007,b,1\n\nb,c,-0.5\n"),
        ("one.csv", "node,label\nb,x\n"),
    ]);
    scratch.fails(
        "classify negative.csv --labels k.csv",
        1,
        "negative.csv, line 4: the weight is -0.5",
    );
    scratch.fails("classify e.csv --labels one.csv", 1, "only one class");
    scratch.fails("classify absent.csv --labels k.csv", 1, "absent.csv");
    let karate = "classify $DATA/karate/edges.csv --labels $DATA/karate/known.csv --method qsd";
    scratch.fails(&format!("{karate} --max-steps 3"), 1, "did not converge");
    scratch.fails("classify e.csv --labels k.csv --method magic", 2, "mixed");
    scratch.fails("classify e.csv --labels k.csv --tolerance 7", 2, "the tolerance is 7");
    scratch.fails("classify e.csv --labels k.csv --threads 0", 2, "--threads");
}

#[test]
fn the_default_gives_confidence_an_estimate_and_the_labels_that_it_doubts() {
    let scratch = Scratch::with(&[]);
    scratch.succeeds("generate --a 12 -o e.csv --known k.csv");
    let mut known = rows(&scratch.read("k.csv"));
    known[0][1] = known.last().unwrap()[1].clone();
    scratch.write("k.csv", known.iter().map(|row| row.join(",") + "\n").collect::<String>());
    let ran = scratch.succeeds("classify e.csv --labels k.csv --contradictions doubts.csv");
    assert!(ran.stdout.starts_with("node,label,status,confidence\n"));
    assert!(ran.stderr.contains("estimated accuracy: 99.5%"), "{}", ran.stderr);
    let doubts = rows(&scratch.read("doubts.csv"));
    assert_eq!((doubts.len(), &doubts[0][..2]), (1, &known[0][..]));
}

#[test]
fn a_prior_is_matched_to_the_classes_by_name() {
    let scratch = Scratch::with(&[("k.csv", "node,label\n0,\"x,y=z\"\n33,b\n")]);
    let karate = "classify $DATA/karate/edges.csv --labels k.csv";
    let ran = scratch.succeeds(&format!("{karate} --verbose --prior b=25%,x,y=z=75%"));
    assert!(ran.stderr.contains("x,y=z\": 50.0% of the labels, about 75.0%"), "{}", ran.stderr);
    assert!(ran.stderr.contains("chose: ") && !scratch.succeeds(karate).stderr.contains("chose"));
    for (prior, problem) in [
        ("b=1", "no share for the class"),
        ("b=1,c=1", "no label has that class"),
        ("b=1,b=2,x,y=z=1", "twice"),
        ("b=0", "above 0"),
        ("b=0,9", "above 0"),
        ("0.9,0.1", "as in a=0.9"),
        ("b=1 --method vote", "needs --method auto"),
    ] {
        scratch.fails(&format!("{karate} --prior {prior}"), 2, problem);
    }
}

/// A hundred labels are not plentiful for the class that has one.
#[test]
fn a_lone_label_wins_its_side_of_the_blogs() {
    let truth = include_str!("../../datasets/polblogs/labels.csv");
    let side = |name: &'static str| truth.lines().filter(move |row| row.ends_with(name));
    let many: Vec<&str> = side(",liberal").step_by(5).take(100).collect();
    for lone in side(",conservative").step_by(90).skip(1).take(3) {
        let scratch = Scratch::with(&[("k.csv", &format!("{lone}\n{}\n", many.join("\n")))]);
        let ran = scratch.succeeds("classify $DATA/polblogs/edges.csv --labels k.csv");
        let won = ran.stdout.matches("conservative,predicted").count();
        assert!((580..700).contains(&won), "{lone} won {won} of the 636");
    }
}
