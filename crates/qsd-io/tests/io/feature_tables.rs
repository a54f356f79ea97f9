use qsd_features::{Kind, RawFeatures, Scaling, Table};
use qsd_io::{FeatureOptions, FeatureTable, GraphFile, Network};

use crate::text::{assert_mentions, source};

fn read_with(text: &str, options: &FeatureOptions) -> Result<Table, String> {
    match FeatureTable::read(source(text), options).map_err(|error| error.to_string())?.features {
        RawFeatures::Table(table) => Ok(table),
        RawFeatures::Sparse(_) => panic!("a table came back sparse"),
    }
}

fn read(text: &str) -> Result<Table, String> {
    read_with(text, &FeatureOptions::default())
}

/// The kind and the values of a column with these cells, where a gap is none.
fn column(cells: &[&str]) -> Result<(Kind, Vec<Option<f64>>), String> {
    let rows: String = cells.iter().map(|cell| format!("1\t{cell}\t2\n")).collect();
    let table = read(&format!("x\ty\tz\n{rows}"))?;
    let values = table.rows().map(|row| Some(row[1]).filter(|value| !value.is_nan())).collect();
    Ok((table.columns()[1].kind.clone(), values))
}

#[test]
fn ids_and_labels_are_never_features() {
    for text in [
        "acid,y\n0.5,1\n2,3\n",
        "0.5 1\n2 3\n",
        "Sample ID;x;y;Class\n9;0,5;1;a\n7;2;3;\n",
        "A title\n\n,PassengerId,x,y,label\n0,9,0.5,1,a\n1,7,2,3,NA\n",
    ] {
        assert_eq!(
            read(text).unwrap().rows().collect::<Vec<_>>(),
            [[0.5, 1.0], [2.0, 3.0]],
            "{text:?}"
        );
    }
}

#[test]
fn a_large_whole_number_is_taken_for_an_id_only_where_it_would_drown_the_rest() {
    let rows = (0..30).map(|row| format!("{},{}\n", 1_000_000 + row * 7919 % 10_007, row % 4));
    let text = "price,x\n".to_owned() + &rows.collect::<String>();
    assert!(read(&text).is_ok());
    let unscaled = FeatureOptions { scaling: Scaling::None, ..FeatureOptions::default() };
    assert_mentions(&read_with(&text, &unscaled).unwrap_err(), &["\"price\"", "`keep_columns"]);
    let kept = FeatureOptions { keep: vec!["price".into()], ..unscaled };
    assert_eq!(read_with(&text, &kept).unwrap().columns().len(), 2);
}

#[test]
fn gaps_and_marks_beside_numbers_leave_a_column_numeric() {
    for gap in ["", "n/a", "NaN", "?", "#N/A", "NULL"] {
        let expected = vec![Some(1200.5), None, Some(-3.0), Some(7000.0)];
        assert_eq!(column(&["$1,200.50", gap, "-$3", "7 000 €"]), Ok((Kind::Numbers, expected)));
    }
}

#[test]
fn categories_ignore_case_and_may_be_partly_numbers() {
    let (kind, codes) = column(&["Yes", "no", "YES", ""]).unwrap();
    assert_eq!(kind, Kind::Categories(vec!["yes".into(), "no".into()]));
    assert_eq!(codes, [Some(0.0), Some(1.0), Some(0.0), None]);
    let children = [["0", "1", "2"].repeat(10), vec!["3+"; 2]].concat();
    assert!(matches!(column(&children), Ok((Kind::Categories(names), _)) if names.len() == 4));
}

#[test]
fn dates_in_any_usual_layout_are_the_same_moments() {
    let seconds = vec![Some(1_709_251_200.0), Some(1_711_843_200.0)];
    for dates in [
        ["2024-03-01", "2024-03-31 00:00:00"],
        ["2024-03-01T01:00:00+01:00", "2024-03-31T00:00"],
        ["1.3.2024", "31.03.2024"],
        ["3/1/24 12:00 AM", "3/31/24"],
        ["1-Mar-24", "March 31, 2024"],
    ] {
        assert_eq!(column(&dates), Ok((Kind::Dates, seconds.clone())), "{dates:?}");
    }
    assert_mentions(&column(&["1/1/2024", "3/1/2024"]).unwrap_err(), &["line 3", "month first"]);
}

#[test]
fn a_slip_is_named_by_line_and_column() {
    for cell in ["1O", "inf", "1e999"] {
        assert_mentions(&column(&["2", cell, "8"]).unwrap_err(), &["line 3", "column \"y\""]);
    }
    let dates = [vec!["2024-03-01"; 20], vec!["2024-02-31"]].concat();
    assert_mentions(&column(&dates).unwrap_err(), &["line 22", "not a date"]);
}

fn beside(edges: &str, features: &str, labels: &str) -> Result<Network, String> {
    let options = FeatureOptions { has_other_labels: true, ..FeatureOptions::default() };
    GraphFile::read(source(edges), &Default::default())
        .and_then(|file| file.with_features(source(features), &options))
        .and_then(|file| file.with_labels(source(labels), &Default::default()))
        .map_err(|error| error.to_string())
}

/// The nodes that have features, from the least first feature to the greatest.
fn in_order(network: &Network) -> Vec<&str> {
    let features = network.features.as_ref().unwrap();
    let mut nodes: Vec<_> =
        (0..network.names.len()).filter(|&node| features.is_present(node)).collect();
    nodes.sort_by(|&a, &b| features.linear().row(a)[0].total_cmp(&features.linear().row(b)[0]));
    nodes.into_iter().map(|node| network.names.get(node)).collect()
}

#[test]
fn rows_find_their_nodes_by_name_and_the_labels_are_no_feature() {
    let features = "party,age,user\nred,30,cy\n,20,ann\nblue,40,dee\n";
    let network = beside("ann,bo\nbo,cy\n", features, "node,party\ncy,red\ndee,blue\n").unwrap();
    assert_eq!(in_order(&network), ["ann", "cy", "dee"]);
    assert_eq!(network.features.unwrap().linear().column_count(), 1);
}

#[test]
fn a_matrix_counts_its_rows_as_the_graph_does() {
    let matrix = "%%MatrixMarket matrix array real general\n3 1\n5\n-1\n0\n";
    assert_eq!(in_order(&beside("2,1\n1,0\n", matrix, "1,a\n2,b\n").unwrap()), ["1", "2", "0"]);
    assert_eq!(in_order(&beside("2,1\n3,2\n", matrix, "1,a\n2,b\n").unwrap()), ["2", "3", "1"]);
    assert_mentions(
        &beside("0,1\n2,3\n", matrix, "1,a\n2,b\n").unwrap_err(),
        &["3 rows", "node 3"],
    );
}

#[test]
fn rows_that_cannot_be_matched_are_refused() {
    for (features, cause) in [
        ("node,x\n0,1\n1,2\n0,3\n", "second row"),
        ("node,x\nn0,1\nn1,2\n", "only 0 of the 2 rows"),
        ("x,y\n0.5,1.5\n0.7,2.5\n", "which column"),
        (",user,x\n0,2,0.5\n1,0,0.7\n2,1,0.9\n", "which column"),
    ] {
        assert_mentions(&beside("0,1\n1,2\n", features, "0,a\n2,b\n").unwrap_err(), &[cause]);
    }
}
