use crate::scratch::Scratch;

const EDGES: &str = "from,to\nAnn Lee,bo\nbo,cy\ncy,dee\nx,y\ny,z\n";

fn nodes(table: &str) -> Vec<&str> {
    table.lines().skip(1).filter_map(|line| line.split(',').next()).collect()
}

#[cfg(unix)]
#[test]
fn the_tutorial_runs_as_written_and_gets_the_blogs_right() {
    use std::path::Path;

    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let page = std::fs::read_to_string(root.join("docs/tutorial.md")).unwrap();
    let script: String =
        page.split("```sh").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root.join("datasets"), folder.path().join("datasets")).unwrap();
    let ran = std::process::Command::new("sh")
        .args(["-ec", &format!("qsd() {{ \"$QSD\" \"$@\"; }}\n{script}")])
        .env("QSD", env!("CARGO_BIN_EXE_qsd"))
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));

    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let truth = read("datasets/polblogs/labels.csv");
    let is_true = |row: &&str| truth.lines().any(|label| row.starts_with(&format!("{label},")));
    assert_eq!(read("known.csv").lines().count(), 31);
    assert!(read("result.csv").lines().filter(is_true).count() > 1150);
    let closest = read("closest.csv");
    let is_conservative =
        |node: &&&str| truth.lines().any(|row| row == format!("{node},conservative"));
    assert!(nodes(&closest)[..100].iter().filter(is_conservative).count() > 75);
}

#[test]
fn seeds_may_be_a_bare_list_and_one_class_points_to_rank() {
    for seeds in [
        "Ann Lee\n",
        "node;\nAnn Lee;\n",
        "node\r\nAnn Lee\r\n",
        "id,note\nAnn Lee,\n",
        "node,label\nAnn Lee,bad\nz,\n",
    ] {
        let scratch = Scratch::with(&[("e.csv", EDGES), ("s.csv", seeds)]);
        let ranked = scratch.succeeds("rank e.csv --seeds s.csv").stdout;
        assert_eq!(nodes(&ranked)[..3], ["bo", "cy", "dee"], "{seeds:?}");
        assert_eq!(nodes(&ranked).len(), 6);
    }
    let quoted = Scratch::with(&[
        ("e.csv", "1,2\n2,3\n3,4\n"),
        ("s.csv", "\"node\"\n\"1\"\n\"2\"\n\"3\"\n"),
    ]);
    assert_eq!(nodes(&quoted.succeeds("rank e.csv --seeds s.csv").stdout), ["4"]);
    let scratch =
        Scratch::with(&[("e.csv", EDGES), ("one.csv", "bo,a\n"), ("two.csv", "bo,a\ny,b\n")]);
    scratch.fails("classify e.csv --labels one.csv", 1, "rank");
    scratch.fails("rank e.csv --seeds two.csv", 1, "number of classes");
}

#[test]
fn a_component_without_a_label_is_suggested_first() {
    for labels in ["bo,a\n", "bo,a\ndee,b\n"] {
        let scratch = Scratch::with(&[("e.csv", EDGES), ("k.csv", labels)]);
        let asked = scratch.succeeds("suggest e.csv --labels k.csv --count 99").stdout;
        assert!(asked.contains("reason\ny,,,its component of 3 nodes has no label\n"), "{asked}");
        assert_eq!(nodes(&asked).len() + labels.lines().count(), 7);
    }
}

#[test]
fn names_stay_text_in_a_picture() {
    let scratch = Scratch::with(&[("e.csv", "<b>,x&y\nx&y,z\n"), ("k.csv", "<b>,</svg>\nz,b\n")]);
    scratch.succeeds("classify e.csv --labels k.csv --plot g.pdf");
    scratch.succeeds("classify e.csv --labels k.csv --plot g.svg");
    let svg = scratch.read("g.svg");
    assert!(
        svg.contains("&lt;b&gt;") && svg.contains("x&amp;y") && svg.matches("</svg>").count() == 1
    );
}

#[test]
fn suggestions_need_no_labels_beside_features() {
    let features = "node,x\nAnn Lee,1\nbo,2\ncy,3\ndee,4\nx,9\ny,8\nz,9\n";
    let scratch = Scratch::with(&[("e.csv", EDGES), ("f.csv", features)]);
    assert_eq!(nodes(&scratch.succeeds("suggest e.csv --features f.csv -n 2").stdout).len(), 2);
}

#[test]
fn labels_that_were_suggested_get_no_false_estimate() {
    let blogs = concat!(env!("CARGO_MANIFEST_DIR"), "/../../datasets/polblogs");
    let read = |name| std::fs::read_to_string(format!("{blogs}/{name}")).unwrap();
    let truth = read("labels.csv");
    let fair: String = truth.lines().step_by(25).map(|row| format!("{row}\n")).collect();
    let scratch = Scratch::with(&[("e.csv", &read("edges.csv")), ("k.csv", &fair)]);
    assert!(scratch.succeeds("classify e.csv --labels k.csv").stderr.contains("interval"));
    for _ in 0..4 {
        let asked = scratch.succeeds("suggest e.csv --labels k.csv --count 15").stdout;
        let answers = nodes(&asked).into_iter().map(|node| {
            let row = truth.lines().find(|row| row.starts_with(&format!("{node},")));
            format!("{}\n", row.unwrap())
        });
        scratch.write("k.csv", scratch.read("k.csv") + &answers.collect::<String>());
    }
    let summary = scratch.succeeds("classify e.csv --labels k.csv").stderr;
    assert!(summary.contains("harder than most") && !summary.contains("interval"), "{summary}");
}
