//! Recomputes every table and figure, and compares its numbers with `snapshots/`.
//!
//! A snapshot shows only that nothing changed. The oracles and properties are in each crate.

use std::collections::BTreeMap;
use std::panic::catch_unwind;

use qsd_numerics::simd::force_scalar;
use xtask::{Context, Generated, Table, artefacts, claims};

/// One test, so that the first two parts share their simulations, and the third has the process to itself.
#[test]
fn results_match_their_snapshots_and_every_mutation_is_caught() {
    let context = Context::new(Context::SEED).unwrap();
    let simd_tables = compare_snapshots(&context);
    run_mutations(&context);
    compare_scalar_path(&simd_tables);
}

/// Recomputes, with our kernels on their scalar path, the tables that between them run every method and
/// both exact neighbour searches. faer has no such switch, and keeps its own choice.
fn compare_scalar_path(simd_tables: &BTreeMap<&str, Table>) {
    force_scalar(true);
    let context = Context::new(Context::SEED).unwrap();
    for name in ["table1", "estimators", "extensions", "many_classes"] {
        let artefact = artefacts::ALL.iter().find(|artefact| artefact.name == name).unwrap();
        assert_eq!((artefact.build)(&context).unwrap().numbers(), simd_tables[name], "{name}");
    }
}

fn run_mutations(context: &Context) {
    let mut uncaught = context.mutations.to_vec();
    for claim in claims::all() {
        let is_refuted = claim.test(context, None).unwrap().verdict == claims::Verdict::Fails;
        assert_eq!(is_refuted, claim.name == "Theorem 1, exact balance", "{}", claim.name);
        let caught = claim.catches(context).unwrap();
        assert!(!caught.is_empty(), "{} catches no mutation", claim.name);
        uncaught.retain(|mutation| !caught.contains(mutation));
    }
    assert!(uncaught.is_empty(), "no claim catches {uncaught:?}");
}

/// Returns each artefact's numbers by its name.
fn compare_snapshots(context: &Context) -> BTreeMap<&'static str, Table> {
    let mut tables = BTreeMap::new();
    let mut changed = Vec::new();
    let mut generated = Generated::new(xtask::root(), true);
    for artefact in artefacts::ALL {
        let built = (artefact.build)(context).unwrap();
        for (path, content) in artefact.files(&built).unwrap() {
            generated.put(&path, &content).unwrap();
        }
        let numbers = built.numbers().markdown();
        tables.insert(artefact.name, built.numbers());
        let compare = || {
            insta::with_settings!({
                snapshot_path => xtask::root().join("tests/snapshots"),
                prepend_module_to_snapshot => false,
                omit_expression => true,
                description => artefact.about,
            }, { insta::assert_snapshot!(artefact.name, numbers) });
        };
        changed.extend(catch_unwind(compare).is_err().then_some(artefact.name));
    }
    assert!(
        changed.is_empty(),
        "these changed: {changed:?}. `cargo xtask review` shows how, and `cargo xtask accept` accepts it"
    );
    // This spares CI a second run of everything in `cargo xtask reproduce --check`.
    if std::env::var_os("QSD_CHECK_FILES").is_some() {
        generated.finish("cargo xtask reproduce").unwrap();
    }
    tables
}
