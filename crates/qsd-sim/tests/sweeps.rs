//! Sweeps against the exact theory, and their stored form.

use qsd::Method;
use qsd_graph::Regime;
use qsd_sim::sweep::{Grid, LogError, Sweep, parse_values};

fn sweep(regime: Regime, n: f64, a: f64, b: f64, trials: usize) -> Sweep {
    let grid = Grid { n: vec![n], a: vec![a], b: vec![b], delta: vec![0.1] };
    let methods = vec![Method::Vote, Method::Genie, Method::Qsd];
    Sweep::new(&grid, regime, methods, trials, 0).unwrap()
}

#[test]
fn the_vote_and_the_genie_meet_their_exact_errors() {
    for row in &sweep(Regime::Connected, 300.0, 4.0, 1.0, 400).run().unwrap()[..2] {
        let exact = row.theory.exact.unwrap();
        assert!(row.error.covers(exact) && !row.error.covers(1.3 * exact), "{row:?}");
    }
}

#[test]
fn theory_that_does_not_apply_is_left_out() {
    let given = |regime, a, b| {
        let rows = sweep(regime, 200.0, a, b, 2).run().unwrap();
        let vote = rows[0].theory;
        let qsd = rows[2].theory;
        assert_eq!(qsd.chernoff, None);
        [vote.chernoff, qsd.linear_score_chernoff, qsd.exact, qsd.genie, qsd.limit]
            .map(|value| value.is_some())
    };
    assert_eq!(given(Regime::Connected, 5.0, 1.0), [true, true, true, true, false]);
    assert_eq!(given(Regime::Connected, 1.5, 0.3), [true, false, false, true, false]);
    assert_eq!(given(Regime::Connected, 1.0, 5.0), [false; 5]);
    assert_eq!(given(Regime::Bounded, 5.0, 1.0), [false, false, false, false, true]);
}

#[test]
fn format_1_opens_and_a_cut_line_is_dropped() {
    let text = "# qsd trials, format 1: --regime connected --n 200 --a 5 --b 1 --delta 0.1 \
                --methods vote,genie,qsd --trials 3 --seed 0\n\
                index,n,a,b,delta,trial,hidden,vote,genie,qsd\n\
                2,200,5,1,0.1,2,180,36.5,0,3\n0,200,5,1,0.1,0,180,31,1,1";
    let own = sweep(Regime::Connected, 200.0, 5.0, 1.0, 3);
    let finished = own.read_log(text).unwrap();
    assert_eq!((finished.len(), finished[&2][0].wrong), (1, 36.5));
    assert!(text.contains(&own.log_line(2, &finished[&2])));
    assert_eq!(
        own.read_log(&(own.log_header() + &own.log_line(2, &finished[&2]))).unwrap(),
        finished
    );
    let refusal = |from, to| own.read_log(&text.replace(from, to)).unwrap_err();
    assert_eq!(refusal("36.5", "x"), LogError::Damaged(3));
    assert_eq!(refusal("format 1", "format 4"), LogError::OtherFormat("4".into()));
    assert!(refusal("seed 0", "seed 7").to_string().contains("seed is 7, not 0"));
}

#[test]
fn ranges_reach_their_ends_and_bad_ones_are_refused() {
    assert_eq!(parse_values("0.1:0.3:0.1, 0.5,0.3", false).unwrap(), [0.1, 0.2, 0.3, 0.5]);
    assert_eq!(parse_values("100:400:x1.5,1e4", true).unwrap(), [100.0, 150.0, 226.0, 338.0, 1e4]);
    for bad in ["", "1:2", "1:5:0", "5:1:1", "0:1:1e-12", "0:8:x2", "nan"] {
        assert!(parse_values(bad, false).is_err(), "{bad}");
    }
}
