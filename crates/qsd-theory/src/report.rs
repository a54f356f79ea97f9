//! Everything that the theory says of one set of parameters, for people and for programs.

use std::fmt;

use serde_json::Value;

use crate::parameters::require;
use crate::{Classes, Error, Finite, Parameters, Score, Weights};

/// Named values in sections. It prints readably, and [`Report::json`] has the same keys.
#[derive(Clone, Debug, Default)]
pub struct Report {
    sections: Vec<(&'static str, Vec<Entry>)>,
}

#[derive(Clone, Debug)]
struct Entry {
    key: String,
    value: Value,
    meaning: String,
    /// The base-10 logarithm of a value that may be too small for a double.
    log10: Option<f64>,
}

impl Report {
    /// The report on the paper's model, with the values at one size if `n` is given.
    pub fn new(model: &Parameters, n: Option<u64>) -> Result<Self, Error> {
        Self::with_shares(model, &[1.0, 1.0], n)
    }

    /// The report on classes of these relative sizes.
    pub fn with_shares(model: &Parameters, shares: &[f64], n: Option<u64>) -> Result<Self, Error> {
        Self::from_classes(&Classes::new(*model, shares)?, n)
    }

    /// The report on any block model. Only the paper's own takes an `n`.
    pub fn from_classes(classes: &Classes, n: Option<u64>) -> Result<Self, Error> {
        let mut report = Self::default();
        report.add_parameters(classes);
        if let Some(model) = classes.as_two_equal().filter(|_| classes.edge_weights.is_none()) {
            let finite = n.map(|n| model.connected(n)).transpose()?;
            report.add_mean_field(&model);
            report.add_exponents(&model);
            if let (Some(n), Some(finite)) = (n, finite) {
                report.section("Connected regime at this n");
                report.add("n", n, "nodes");
                report.add_finite(&model, &finite)?;
            }
        } else {
            let range = "left out: values at one size need two equal classes, a > b > 0 and no edge weights";
            require(n.is_none(), "n", n.unwrap_or(0) as f64, range)?;
            report.add("shares", classes.shares.clone(), "each class's share of the nodes");
            report.add_classes(classes);
        }
        report.add_bounded(classes);
        Ok(report)
    }

    fn add_parameters(&mut self, classes: &Classes) {
        self.section("Parameters");
        if let Some((a, b)) = classes.rates.as_planted() {
            self.add("a", a, "rate of edges inside a community");
            self.add("b", b, "rate of edges across");
        } else {
            self.add("matrix", classes.rates.to_string(), "rates of edges between the classes");
        }
        self.add("delta", classes.delta, "share of nodes revealed");
        if let Some(weights) = classes.edge_weights {
            self.add(
                "edge_weights",
                weights.to_string(),
                "distribution of weights inside a class / across",
            );
        }
    }

    /// One flat object. What does not exist or apply is null.
    pub fn json(&self) -> Value {
        let entries = self.sections.iter().flat_map(|(_, entries)| entries);
        let pairs = entries.flat_map(|Entry { key, value, log10, .. }| {
            let logarithm = log10.map(|log10| (format!("log10_{key}"), log10.into()));
            [(key.clone(), value.clone())].into_iter().chain(logarithm)
        });
        Value::Object(pairs.collect())
    }

    fn section(&mut self, title: &'static str) {
        self.sections.push((title, Vec::new()));
    }

    fn add(&mut self, key: &str, value: impl Into<Value>, meaning: &str) -> &mut Entry {
        let (_, entries) = self.sections.last_mut().expect("a section comes first");
        entries.push_mut(Entry {
            key: key.into(),
            value: value.into(),
            meaning: meaning.into(),
            log10: None,
        })
    }

    fn add_tiny(&mut self, key: &str, ln_value: Option<f64>, meaning: &str) {
        self.add(key, ln_value.map(f64::exp), meaning).log10 =
            ln_value.map(|ln| ln / std::f64::consts::LN_10);
    }

    fn add_each<T: Into<Value>>(&mut self, key: &str, meaning: &str, value: impl Fn(Score) -> T) {
        for (score, meaning) in Score::ALL.into_iter().zip([meaning, "", ""]) {
            self.add(&format!("{key}_{}", score.name()), value(score), meaning);
        }
    }

    fn add_mean_field(&mut self, model: &Parameters) {
        let field = model.mean_field();
        self.section("Mean field");
        self.add("rho", field.rho, "ratio of the eigenvector's two values");
        self.add("gamma", field.gamma, "its normaliser");
        self.add("lambda1", field.lambda1, "principal eigenvalue");
        self.add("lambda2", field.lambda2, "second eigenvalue");
        self.add("eigengap", field.eigengap, "their difference");
        self.add("eigengap_bound", field.eigengap_bound, "Lemma 5's lower bound on it");
    }

    fn add_classes(&mut self, classes: &Classes) {
        self.section("Mean field of the walk that each class absorbs");
        for class in 0..classes.shares.len() {
            let field = classes.mean_field(class);
            let meaning = |text| if class == 0 { text } else { "" };
            self.add(&format!("lambda1_{class}"), field.lambda1, meaning("principal eigenvalue"));
            self.add(
                &format!("eigengap_{class}"),
                field.eigengap,
                meaning("its distance from the next"),
            );
            let key = format!("eigenvector_{class}");
            self.add(&key, field.eigenvector, meaning("right eigenvector's value on each class"));
        }
        self.section("Connected regime: p = a ln n / n");
        self.add("degrees", classes.degrees(), "each class's expected degree over ln n");
        self.add("connected", classes.is_connected(), "whether all of those exceed 1");
        let pair = classes.hardest_pair();
        self.add("hardest_pair", pair.classes.to_vec(), "the classes that are most alike");
        let meaning = "their Chernoff-Hellinger divergence: the genie's exponent, and the best with independent classes";
        self.add("exponent_minimax", pair.exponent, meaning);
        self.add(
            "exact_recovery",
            pair.exponent > 1.0,
            "whether that exceeds 1, so that it is possible",
        );
        if let Some(weights) = classes.edge_weights {
            let majority = classes
                .as_two_equal()
                .map(|model| weights.compute_exponent(&model, Weights::GENIE));
            self.section("Edge weights");
            self.add(
                "exponent_majority",
                majority,
                "the weighted majority's, for two equal classes with a > b",
            );
            self.add(
                "exponent_best_test",
                pair.exponent,
                "the likelihood test's, which knows both distributions",
            );
        }
    }

    fn add_exponents(&mut self, model: &Parameters) {
        self.section("Connected regime: p = a ln n / n");
        let meaning = "whether (a + b)/2 > 1, which the theorems on qsd and mixed need";
        self.add("connected", model.is_connected(), meaning);
        self.add_each("exponent", "I, where the error is n^(-I + o(1))", |s| model.exponent(s));
        let theta = |score| model.chernoff(model.weights(score)).theta;
        self.add_each("theta", "optimal tilt, for weights (1, 0), (rho, rho - 1), (1, 1)", theta);
        self.add(
            "exponent_minimax",
            model.exponent(Score::Mixed),
            "the genie's, and the best with independent classes",
        );
        let meaning = "maximum likelihood's with exactly n/2 nodes a class: 2I - 1 where I > 1";
        self.add("exponent_balanced", model.exact_balance_exponent(), meaning);
        let meaning = "what the proof of Theorem 4 gives, as we read it: below I where ab < 1";
        self.add("exponent_proved", model.proved_exponent(Score::Mixed), meaning);
        let meaning = "mixed's error over the genie's as n grows: our heuristic, not proved";
        self.add("mixed_constant", model.is_connected().then(|| model.mixed_constant()), meaning);
        self.section("Exact recovery");
        self.add_each("exact_recovery", "whether I > 1", |s| model.recovers_exactly(s));
        self.add_each("least_delta", "threshold at this a and b", |s| model.least_delta(s));
        self.add_each("least_a", "threshold at this b and delta", |s| model.least_a(s));
        self.add("least_beta", model.least_beta(), "threshold when delta = 1 - n^(-beta)");
    }

    fn add_finite(&mut self, model: &Parameters, finite: &Finite) -> Result<(), Error> {
        let (p, q) = finite.probabilities();
        self.add("p", p, "edge probability inside a community");
        self.add("q", q, "edge probability across");
        self.add("mean_degree", finite.mean_degree(), "expected degree");
        self.add("kappa", finite.kappa(), "weight of Q in the mixed score");
        for (score, name, meaning) in [
            (Score::Vote, "vote", "exact error rate"),
            (Score::Qsd, "qsd", "exact for its linear score, a first-order prediction"),
            (Score::Mixed, "genie", "exact, and mixed to first order"),
        ] {
            let error = finite.ln_error(model.weights(score))?;
            self.add_tiny(&format!("error_{name}"), Some(error), meaning);
        }
        let predicted = finite.mixed_error().filter(|_| model.is_connected());
        self.add("predicted_mixed", predicted, "mixed's error by our heuristic, and no bound");
        for (score, key, meaning) in [
            (Score::Vote, "bound_vote", "Chernoff bound e^p n^(-I) on that error"),
            (
                Score::Qsd,
                "bound_linear_score",
                "the same for weights (rho, rho - 1): no bound on qsd itself",
            ),
            (Score::Mixed, "bound_genie", "the same for the genie: no bound on mixed itself"),
        ] {
            self.add_tiny(key, Some(finite.ln_chernoff_bound(model.weights(score))), meaning);
        }
        let meaning = "exp(-nJ/2): an asymptotic rate, and no lower bound";
        self.add_tiny("minimax_rate", Some(-finite.minimax_exponent()), meaning);
        Ok(())
    }

    fn add_bounded(&mut self, classes: &Classes) {
        if classes.edge_weights.is_some() {
            return;
        }
        self.section("Bounded degree: p = a / n, as n grows");
        let model = classes.as_two_equal();
        if let Some(model) = model {
            self.add("snr", model.snr(), "without labels, detection needs more than 1");
        }
        let limit = classes.compute_bounded_limit();
        let all = limit.map(|limit| limit.all_nodes);
        let giant = limit.and_then(|limit| limit.giant);
        self.add(
            "giant_share",
            limit.map(|limit| limit.giant_share),
            "share in the giant component",
        );
        self.add(
            "best_accuracy",
            all.map(|all| all.value),
            "belief propagation's, by density evolution",
        );
        self.add(
            "best_accuracy_giant",
            giant.map(|giant| giant.value),
            "the same on the giant component",
        );
        let slack = giant.or(all).map(|accuracy| accuracy.slack);
        let meaning =
            "how much higher the bound on all estimators is: over 0.002 marks the hard phase";
        self.add("best_accuracy_slack", slack, meaning);
        let prediction = classes.predict_teleport();
        if model.is_some() || prediction.is_some() {
            let meaning = "teleport's on the giant component, by the cavity equations";
            self.add(
                "teleport_accuracy",
                prediction.map(|prediction| prediction.accuracy),
                meaning,
            );
        }
    }
}

impl Entry {
    fn shown(&self) -> String {
        match self.log10 {
            Some(log10) if log10 < -300.0 => {
                format!("{:.4}e{}", 10f64.powf(log10 - log10.floor()), log10.floor())
            }
            _ => shown(&self.value),
        }
    }
}

fn shown(value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::Array(values), _) => values.iter().map(shown).collect::<Vec<_>>().join(", "),
        (Value::String(text), _) => text.clone(),
        (Value::Bool(holds), _) => if *holds { "yes" } else { "no" }.into(),
        (_, None) => "none".into(),
        (_, Some(value)) if value.fract() == 0.0 && value < 1e16 => value.to_string(),
        (_, Some(value)) if !(1e-4..1e9).contains(&value) => format!("{value:.6e}"),
        (_, Some(value)) => {
            let decimals = (6.0 - value.log10().floor()).max(1.0) as usize;
            format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, (title, entries)) in self.sections.iter().enumerate() {
            writeln!(out, "{}{title}", if index > 0 { "\n" } else { "" })?;
            for entry in entries {
                let line = format!("  {:21} {:14} {}", entry.key, entry.shown(), entry.meaning);
                writeln!(out, "{}", line.trim_end())?;
            }
        }
        Ok(())
    }
}
