//! The stored form of a sweep's trials: a line that names the format and the plan, a CSV header,
//! and one line for each trial.

use qsd::{Estimator, Method};

use super::run::{Finished, Sweep};
use crate::trial::Errors;

const MAGIC: &str = "# qsd trials, format ";
/// Format 2 adds the model, the way of sampling and each method's revision to the first line. Format 3 adds the
/// assignment, the matrix and the edge weights.
const VERSIONS: [&str; 3] = ["1", "2", "3"];
/// The value of each parameter in a format that lacks it.
const PAPER_MODEL: [(&str, &str); 7] = [
    ("shares", "1,1"),
    ("noise", "0"),
    ("power-law", "none"),
    ("rare", "no"),
    ("assignment", "exact"),
    ("matrix", "none"),
    ("edge-weights", "none"),
];

/// Why stored trials cannot be resumed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LogError {
    /// The text is something else.
    #[error("this is no store of trials: choose another file")]
    NotAStore,
    /// A later release wrote it, in this format.
    #[error("its format is {0}, and this qsd reads formats 1 to 3")]
    OtherFormat(String),
    /// It belongs to another sweep.
    #[error("it holds a sweep with other parameters ({parameter} is {stored}, not {wanted})")]
    OtherSweep {
        /// The first parameter that differs.
        parameter: &'static str,
        /// Its value in the store.
        stored: String,
        /// Its value in this sweep.
        wanted: String,
    },
    /// This line, counted from 1, is no trial of the sweep.
    #[error("line {0} is damaged: delete it, and its trial runs again")]
    Damaged(usize),
}

impl Sweep {
    fn parameters(&self) -> Vec<(&'static str, String)> {
        let list = |values: &[f64]| values.iter().map(f64::to_string).collect::<Vec<_>>().join(",");
        let plan = &self.plan;
        vec![
            ("regime", plan.regime.name().into()),
            ("n", list(&plan.grid.n)),
            ("a", list(&plan.grid.a)),
            ("b", list(&plan.grid.b)),
            ("delta", list(&plan.grid.delta)),
            ("methods", self.method_names()),
            ("trials", plan.trials.to_string()),
            ("seed", plan.seed.to_string()),
            ("shares", list(&plan.shares)),
            ("noise", list(&plan.noise)),
            (
                "power-law",
                if plan.power_law.is_empty() { "none".into() } else { list(&plan.power_law) },
            ),
            ("rare", if plan.rare { "yes" } else { "no" }.into()),
            ("assignment", plan.assignment.name().into()),
            ("matrix", plan.matrix.as_ref().map_or("none".into(), ToString::to_string)),
            ("edge-weights", plan.edge_weights.as_ref().map_or("none".into(), ToString::to_string)),
        ]
    }

    fn method_names(&self) -> String {
        self.plan.methods.iter().map(|method| method.name()).collect::<Vec<_>>().join(",")
    }

    /// Whether text is a store of any sweep.
    pub fn is_log(text: &str) -> bool {
        text.starts_with(MAGIC)
    }

    /// The lines that open a store.
    pub fn log_header(&self) -> String {
        let plan: String =
            self.parameters().iter().map(|(k, value)| format!(" --{k} {value}")).collect();
        let revisions: Vec<_> =
            self.plan.methods.iter().map(|method| method.revision().to_string()).collect();
        let columns = format!("index,n,a,b,delta,trial,hidden,{}", self.method_names());
        format!("{MAGIC}3:{plan} --revisions {}\n{columns}\n", revisions.join(","))
    }

    /// The methods whose trials in this store were made by another revision of them.
    pub fn revised_since(&self, text: &str) -> Vec<Method> {
        let first_line = text.lines().next().unwrap_or_default();
        let stored = stored_value(first_line, "revisions").map(|list| list.split(','));
        let stored = stored.into_iter().flatten().chain(std::iter::repeat("1"));
        let pairs = self.plan.methods.iter().zip(stored);
        let revised = pairs.filter(|(method, stored)| method.revision().to_string() != *stored);
        revised.map(|(&method, _)| method).collect()
    }

    /// The line for one trial.
    pub fn log_line(&self, index: usize, errors: &[Errors]) -> String {
        let [n, a, b, delta] = self.cells[index / self.plan.trials].values();
        let trial = index % self.plan.trials;
        let wrong: Vec<_> = errors.iter().map(|errors| errors.wrong.to_string()).collect();
        format!("{index},{n},{a},{b},{delta},{trial},{},{}\n", errors[0].hidden, wrong.join(","))
    }

    /// The trials in a store. A last line without its end was cut off, and is left out.
    pub fn read_log(&self, text: &str) -> Result<Finished, LogError> {
        if self.log_header().starts_with(text) {
            return Ok(Finished::new());
        }
        let mut lines = text[..text.rfind('\n').unwrap_or(0)].lines();
        self.check_plan(lines.next().unwrap_or_default())?;
        // The line after the plan names the columns.
        let numbered = (2..).zip(lines).skip(1);
        numbered
            .map(|(number, line)| self.read_trial(line).ok_or(LogError::Damaged(number)))
            .collect()
    }

    /// A trial's index and errors, if the line is exactly what this sweep would write for them.
    fn read_trial(&self, line: &str) -> Option<(usize, Vec<Errors>)> {
        let cells: Vec<_> = line.split(',').collect();
        let [index, _n, _a, _b, _delta, _trial, hidden, counts @ ..] = &cells[..] else {
            return None;
        };
        let index = index.parse().ok().filter(|&index| index < self.trial_count())?;
        let hidden = hidden.parse().ok()?;
        // A weighted error may exceed 1.
        let most = if self.plan.rare { f64::MAX } else { hidden as f64 };
        let count = |cell: &&str| {
            let wrong = cell.parse().ok().filter(|wrong| (0.0..=most).contains(wrong))?;
            Some(Errors { wrong, hidden })
        };
        let errors: Vec<_> = counts.iter().map(count).collect::<Option<_>>()?;
        let is_whole = errors.len() == self.plan.methods.len();
        (is_whole && self.log_line(index, &errors).trim_end() == line).then_some((index, errors))
    }

    fn check_plan(&self, first_line: &str) -> Result<(), LogError> {
        let parts = first_line.strip_prefix(MAGIC).and_then(|rest| rest.split_once(": "));
        let (version, plan) = parts.ok_or(LogError::NotAStore)?;
        if !VERSIONS.contains(&version) {
            return Err(LogError::OtherFormat(version.into()));
        }
        for (parameter, wanted) in self.parameters() {
            let implied = PAPER_MODEL
                .into_iter()
                .find_map(|(name, value)| (name == parameter).then_some(value));
            let stored = stored_value(plan, parameter).or(implied).unwrap_or_default();
            if stored != wanted {
                return Err(LogError::OtherSweep { parameter, stored: stored.into(), wanted });
            }
        }
        Ok(())
    }
}

/// The word after `--name`.
fn stored_value<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').skip_while(|word| word.strip_prefix("--") != Some(name)).nth(1)
}
