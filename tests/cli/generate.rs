use crate::scratch::{Scratch, rows};

#[test]
fn a_generated_graph_is_seeded_and_can_be_classified() {
    let scratch = Scratch::with(&[]);
    let model = "generate --n 900 --a 20 --shares 2,1,1 --power-law 4";
    scratch.succeeds(&format!("{model} --seed 5 -o e.csv --truth t.csv --known k.csv"));
    assert_eq!(
        scratch.succeeds(&format!("{model} --seed 5 --threads 1")).stdout,
        scratch.read("e.csv")
    );
    assert_ne!(scratch.succeeds(&format!("{model} --seed 6")).stdout, scratch.read("e.csv"));
    let truth = rows(&scratch.read("t.csv"));
    let found = scratch.succeeds("classify e.csv --labels k.csv");
    let right = rows(&found.stdout).into_iter().filter(|row| truth.contains(&row[..2].to_vec()));
    assert!(right.count() > 880);
    scratch.fails("generate --n 10 --a 50", 2, "a is 50");
}

#[test]
fn knn_names_nodes_by_their_ids_and_keeps_ids_out_of_the_distance() {
    let table = "x,Id,label\n0,500,a\n1,1,\n5,501,NA\n7,2,b\n";
    let scratch = Scratch::with(&[("t.csv", table), ("bad.csv", "x,y\n1,2\n3,4O\n5,6\n")]);
    let ran = scratch.succeeds("knn t.csv -k 1 --labels-output k.csv");
    assert_eq!(ran.stdout, "source,target\n500,1\n501,2\n");
    assert_eq!(scratch.read("k.csv"), "node,label\n500,a\n2,b\n");
    scratch.fails("knn t.csv -k 4", 1, "k is 4");
    scratch.fails("knn bad.csv", 1, "line 3: in column \"y\"");
}
