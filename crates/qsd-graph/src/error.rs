/// Why a graph, a labelling or a model could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// A parameter lies outside its range.
    #[error("{name} is {value}, but it must be {range}")]
    Parameter {
        /// What the parameter is called.
        name: &'static str,
        /// The value that was given.
        value: f64,
        /// The values that are allowed, in words.
        range: String,
    },
    /// The weights cannot be summed in double precision.
    #[error("the weights add up to more than 1e308: divide them all by a constant")]
    WeightOverflow,
}

impl Error {
    /// Fails unless `holds`, naming the parameter, its value and its range.
    pub fn unless(
        holds: bool,
        name: &'static str,
        value: f64,
        range: impl std::fmt::Display,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Parameter { name, value, range: range.to_string() }) }
    }
}
