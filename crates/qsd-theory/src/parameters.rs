/// A parameter outside its range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name} is {}, but it must be {range}", readable(*value))]
pub struct Error {
    /// What the parameter is called.
    pub name: &'static str,
    /// The value that was given.
    pub value: f64,
    /// The values that are allowed, in words.
    pub range: String,
}

fn readable(value: f64) -> String {
    let plain = value == 0.0 || (1e-6..1e16).contains(&value.abs());
    if plain { value.to_string() } else { format!("{value:e}") }
}

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    value: f64,
    range: impl std::fmt::Display,
) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error { name, value, range: range.to_string() }) }
}

pub(crate) fn check_delta(delta: f64) -> Result<(), Error> {
    let is_valid = (Parameters::LEAST..1.0).contains(&delta);
    require(is_valid, "delta", delta, "above 0 (from 1e-100) and below 1")
}

/// The rates a > b > 0 of edges inside and across communities, and the revealed share δ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    pub(crate) a: f64,
    pub(crate) b: f64,
    pub(crate) delta: f64,
}

impl Parameters {
    /// The least value of any parameter. Its reciprocal is the greatest.
    pub const LEAST: f64 = 1e-100;

    /// Checks the parameters.
    pub fn new(a: f64, b: f64, delta: f64) -> Result<Self, Error> {
        for (name, rate) in [("a", a), ("b", b)] {
            let valid = (Self::LEAST..=1.0 / Self::LEAST).contains(&rate);
            require(valid, name, rate, "positive, from 1e-100 to 1e100")?;
        }
        require(a > b, "a", a, format_args!("above b, which is {}", readable(b)))?;
        check_delta(delta)?;
        Ok(Self { a, b, delta })
    }

    /// a, b and δ.
    pub fn values(&self) -> [f64; 3] {
        [self.a, self.b, self.delta]
    }

    /// Whether the graph is connected at p = a ln n / n, as Theorems 2 and 4 need.
    pub fn is_connected(&self) -> bool {
        self.a + self.b > 2.0
    }

    /// (a − b)² / (2(a + b)). At bounded degree, detection without labels needs it above 1.
    pub fn snr(&self) -> f64 {
        (self.a - self.b).powi(2) / (2.0 * (self.a + self.b))
    }
}
