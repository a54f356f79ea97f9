use std::io::Write;

use qsd_io::{Decimal, GraphOptions, TextOptions};

use crate::text::{assert_mentions, edges, read, read_with};

#[test]
fn every_way_to_save_a_table_gives_the_same_graph() {
    for text in [
        "source,target,weight\na,b,0.5\nb,c,2\n",
        "a,b,0.5\nb,c,2",
        "\u{feff}Source,Target,Weight\r\na,b,0.5\r\n\r\nb,c,2\r\n,,\r\n",
        "weight;TO;From\r0,5;b;a\r2;c;b\r",
        "a;b;0,5\nb;c;2\n",
        "a b 0,5\nb c 2\n",
        "a\tb\t5e-1\n   \nb\tc\t2\n",
        "# SNAP \"comment\n# From\tTo\n  a  b\t0.5 \n# more\nb c 2\n",
        "% sym weighted\na b 0.5\nb c 2\n",
        "My network, exported today\n\nsource,target,weight\na,b,0.5\nb,c,2\n",
        "My network\na,b,0.5\nb,c,2\n",
        "sep=;\nsource;target;weight;\na;b;0.5;\nb;c;2;\n",
        " source , target , weight \n a , \"b\", \"0,5\"\nb, c ,2\n",
        ",source,target,weight\n0,a,b,0.5\n1,b,c,2.0\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",\"a\",\"b\",0.5\n\"2\",\"b\",\"c\",2\n",
        "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 0.5\n\"2\" \"b\" \"c\" 2\n",
        "Source,Target,Type,Id,Label,timeset,Weight\na,b,Undirected,0,,,0.5\nb,c,Undirected,1,,,2\n",
        "# weight source target\n0.5 a b\n2 b c\n",
        "# Made today\n#source,target,time,weight\na,b,7,0.5\nb,c,9,2\n",
        "% Columns: time, from, to, weight\n7\ta\tb\t0.5\n9\tb\tc\t2\n",
        "% sym posweighted\n% 3 3 3\na b 0.25 1000000000\nb a 0.25 1000000001\nb c 2 1000000002\n",
        "Source,Target,Type,Weight\na,b,Undirected,0.25\nb,a,Undirected,0.25\nb,c,Undirected,2\n",
        "# weight = count\na b 0.5\nb c 2\n",
        "# Road travel time\na b 0.5\nb c 2\n",
        "# Zachary karate club\na b 0.5\nb c 2\n",
        "# t i j w\n7 a b 0.5\n9 b c 2\n",
        "w,u,v\n0.5,a,b\n2,b,c\n",
        "source,target,weight\na,b,0.5\n# a,c,9\nb,c,2\n",
        "person,friend,weight\na,b,0.5\nb,c,2\n",
        "source,target,weight\na,b,0.5\nsource,target,weight\nb,c,2\n",
    ] {
        assert_eq!(read(text), "a-b:0.5 b-c:2", "{text:?}");
    }
}

#[test]
fn encodings_and_gzip_are_undone() {
    let text = "Zoë,Åke\r\nÅke,Bo\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&utf16).unwrap();
    assert_eq!([read(&utf16), read(gzip.finish().unwrap())], [read(text), read(text)]);

    let legacy: Vec<u8> = text.chars().map(|c| c as u8).collect();
    assert_mentions(&read(&legacy), &["line 1", "`encoding"]);
    let text_options = TextOptions { encoding: Some("latin1".into()), ..TextOptions::default() };
    let options = GraphOptions { text: text_options, ..GraphOptions::default() };
    assert_eq!(edges(&read_with(&legacy, &options).unwrap()), read(text));
}

#[test]
fn names_stay_text() {
    assert_eq!(read("007,7\n7,1000000000\n"), "007-7:1 1000000000-7:1");
    assert_eq!(read("#rust,#go\n#go,\"NA\"\n"), "#go-#rust:1 #go-NA:1");
    assert_eq!(
        read("Ann Lee,Bo Li\n\"Li, \"\"Cy\"\"\",Bo Li\n"),
        "Ann Lee-Bo Li:1 Bo Li-Li, \"Cy\":1"
    );
    assert_eq!(read("\"p\nq\",a\n\"p\rq\",a\n"), "a-p\nq:1 a-p\rq:1");
    assert_eq!(read("source,target\n\"# of kids\",b\n"), "# of kids-b:1");
    assert_eq!(read("v1,v2\nv2,v3\n"), "v1-v2:1 v2-v3:1");
    assert_eq!(read("user,friend\n1,2\n#2,9\n2,3\n3,4\n"), "1-2:1 2-3:1 3-4:1");
}

#[test]
fn faults_and_ambiguities_name_their_cause() {
    for (text, words) in [
        ("", &["empty"][..]),
        ("source,target\n", &["no edges"]),
        ("a,b,1\r\rb,c,NaN\r", &["line 3", "NaN"]),
        ("a,b,1\r\nb,c,heavy\r\n", &["line 2", "\"heavy\""]),
        ("source,target,weight\na,b,1\nb,c,\n", &["line 3", "empty"]),
        ("source,target\na,b\nc\n", &["line 3", "two nodes"]),
        ("source,target,weight\na,b,0,5\n", &["line 2", "decimal comma"]),
        ("source,target\na,b\n\"c,d\ne,f\n", &["line 3", "never closed"]),
        ("a;b;1,250\n", &["line 1", "`decimal"]),
        ("source,target,distance\na,b,3\n", &["\"distance\"", "`weight", "`unweighted"]),
        ("1 2 1 1700000000\n2 3 1 1700000001\n", &["`weight"]),
        ("year,paper,cited\n1999,a,b\n", &["`source_column"]),
        ("\"from\",\"to\"\n\"a\",\"b\"\nNA,\"b\"\n", &["line 3", "\"NA\"", "missing"]),
        ("a,b\nb,-\n", &["line 2", "missing"]),
        ("a,b\nb,None\n", &["line 2", "`exact_names"]),
        ("source,target\na,b\n#REF!,b\n", &["line 3", "#REF!"]),
        ("source,target\na,b\n# of kids,b\n", &["line 3", "# of kids", "`comments"]),
        ("1 2 1082040961\n2 3 1082155839\n", &["time", "`unweighted", "weight = \"3\""]),
        ("a,b,1999\nb,c,2004\n", &["time"]),
        ("1082040961 1 2\n1082155839 2 3\n", &["`source_column"]),
        ("source,target\na,b\nb,c\nTotal,2\n", &["\"Total\""]),
        ("1 2 3 4\n2 3\n3 4 5\n4 5\n", &["adjacency list"]),
        ("0 1 2 3 4\n1 2 3 4\n2 3 4\n3 4\n4\n", &["adjacency list"]),
        ("1,2.0\n2,3.0\n", &["\"2\" and \"2.0\"", "`exact_names"]),
    ] {
        assert_mentions(&read(text), words);
    }
}

#[test]
fn options_settle_ambiguities() {
    let text = TextOptions { decimal: Some(Decimal::Comma), ..TextOptions::default() };
    let options = GraphOptions { text, weight: Some("Distance".into()), ..GraphOptions::default() };
    assert_eq!(edges(&read_with("from;to;distance\na;b;1,250\n", &options).unwrap()), "a-b:1.25");
    let options = GraphOptions { unweighted: true, ..GraphOptions::default() };
    assert_eq!(edges(&read_with("a,b,-1\n", &options).unwrap()), "a-b:1");
}

#[test]
fn names_that_show_alike_are_one_node_and_keep_their_first_spelling() {
    for [first, second] in
        [["caf\u{e9}", "cafe\u{301}"], ["Ann Lee", "Ann\u{a0}Lee"], ["b", "\u{feff}b"]]
    {
        for [first, second] in [[first, second], [second, first]] {
            let text = format!("source,target\nA,{first}\n{second},D\n");
            let network = read_with(&text, &GraphOptions::default()).unwrap();
            assert!(network.names.iter().eq(["A", first, "D"]));
            assert_mentions(&crate::text::notes(&network), &["one node", "`exact_names"]);
            let exact = GraphOptions { exact_names: true, ..GraphOptions::default() };
            assert_eq!(read_with(&text, &exact).unwrap().names.len(), 4);
        }
    }
    let notes =
        crate::text::notes(&read_with("Ann,Cy\nCY,Di\n", &GraphOptions::default()).unwrap());
    assert_mentions(&notes, &["\"Cy\" and \"CY\"", "two nodes"]);
}

#[test]
fn times_are_no_weights() {
    assert_eq!(read("# source,target,time\n1,2,0\n2,3,900\n"), "1-2:1 2-3:1");
    assert_eq!(read("# SRC DST UNIXTS\n1 2 1082040961\n"), "1-2:1");
    let clock: String = (0..20).map(|tick| format!("a b {}\n", 60 * tick)).collect();
    assert_mentions(&read(clock), &["time"]);
    let options = GraphOptions { weight: Some("3".into()), ..GraphOptions::default() };
    assert_eq!(edges(&read_with("a,b,1999\n", &options).unwrap()), "a-b:1999");
}

#[test]
fn the_user_may_say_what_starts_a_comment() {
    let with = |comments| {
        let text = TextOptions { comments: Some(comments), ..TextOptions::default() };
        let options = GraphOptions { text, ..GraphOptions::default() };
        edges(&read_with("source,target\na,b\n# of kids,b\n#x,a\n", &options).unwrap())
    };
    assert_eq!(with(true), "a-b:1");
    assert_eq!(with(false), "# of kids-b:1 #x-a:1 a-b:1");
}

#[test]
fn a_file_of_many_blocks_keeps_its_order_and_line_numbers() {
    let row = |n: usize| format!("\"a long\r\nname {n}\",\"a long\r\nname {}\"\r\n", n + 1);
    let text = "source,target\r\n".to_owned() + &(0..150_000).map(row).collect::<String>();
    let network = read_with(&text, &GraphOptions::default()).unwrap();
    assert!(network.graph.edges().eq((0..150_000).map(|n| (n, n + 1, 1.0))));
    assert_eq!(network.names.get(150_000), "a long\r\nname 150000");
    assert_mentions(&read(text + "\"lone\r\nly\"\r\n"), &["line 450002:"]);
}

#[test]
fn a_late_line_with_a_space_for_its_tab_is_still_an_edge() {
    assert_eq!(read("1\t2\n".repeat(500) + "2 3\n"), "1-2:1 2-3:1");
}

/// Lines of two numbers are skimmed, and quoted ones are cut into cells.
#[test]
fn numbers_are_the_same_names_with_and_without_quotes() {
    let odd_names =
        ["0", "007", "00", "9999999", "10000000", "123456789", "12a", "1:", "1/", "1é", "-1"];
    for (rows, odd_name) in odd_names.map(|name| (40, name)).into_iter().chain([(60_000, "x")]) {
        let name = |key: u64| match qsd_graph::mix(key) {
            _ if key == 2 * rows - 3 => odd_name.to_string(),
            bits => (100 + (bits >> 8) % 10u64.pow(1 + bits as u32 % 7) * 9 / 10).to_string(),
        };
        for (header, between, end) in [("source,target\n", ",", "\n"), ("", "\t", "\r\n")] {
            let graph = |quote: &str| {
                let cell = |key| format!("{quote}{}{quote}", name(key));
                let line = |row| format!("{}{between}{}{end}", cell(2 * row), cell(2 * row + 1));
                let text = header.to_string() + &(0..rows).map(line).collect::<String>();
                let network = read_with(text, &GraphOptions::default()).unwrap();
                (network.names, network.graph)
            };
            let mut expected: Vec<String> = (0..2 * rows).map(name).collect();
            let mut seen = std::collections::HashSet::new();
            expected.retain(|name| seen.insert(name.clone()));
            let (names, skimmed) = graph("");
            assert!(names.iter().eq(&expected), "{odd_name}");
            assert!((names, skimmed) == graph("\""), "{odd_name}");
        }
    }
}
