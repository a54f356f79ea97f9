//! Arithmetic expressions in named variables.
//!
//! The grammar is that of mathematics: `-x^2` is −(x²), and `2^3^2` is 2⁹. exmex reads `-x^2` as (−x)², and evalexpr
//! is under the AGPL, so neither is used.

use std::ops::Range;

/// Maximum number of characters, which bounds the depth of recursion.
const MAX_LENGTH: usize = 500;

type UnaryFunction = fn(f64) -> f64;
type BinaryFunction = fn(f64, f64) -> f64;

const UNARY_FUNCTIONS: [(&str, UnaryFunction); 7] = [
    ("ln", f64::ln),
    ("log", f64::ln),
    ("log2", f64::log2),
    ("log10", f64::log10),
    ("exp", f64::exp),
    ("sqrt", f64::sqrt),
    ("abs", f64::abs),
];
/// Unlike `f64::min` and `f64::max`, these do not drop a NaN.
const BINARY_FUNCTIONS: [(&str, BinaryFunction); 2] = [
    ("min", |x, y| if x < y || x.is_nan() { x } else { y }),
    ("max", |x, y| if x > y || x.is_nan() { x } else { y }),
];
const CONSTANTS: [(&str, f64); 2] = [("e", std::f64::consts::E), ("pi", std::f64::consts::PI)];

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Number(f64),
    /// An index into the variables that were given to [`Expression::parse`].
    Variable(usize),
    Unary(UnaryFunction, Box<Self>),
    Binary(BinaryFunction, Box<[Self; 2]>),
}

impl Expression {
    /// Parses `text` from the character `start` on. An error repeats `text`, with the fault marked below it.
    pub fn parse(text: &str, start: usize, variables: &[&str]) -> Result<Self, String> {
        let characters: Vec<char> =
            text.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
        if characters.len() > MAX_LENGTH {
            return Err(format!(
                "the expression has {} characters: expected at most {MAX_LENGTH}",
                characters.len()
            ));
        }
        let mut parser = Parser { characters, position: start, variables };
        let expression = parser.parse_sum()?;
        match parser.peek() {
            None => Ok(expression),
            Some(')') => Err(parser.describe_error_here("this parenthesis closes nothing")),
            Some(_) => {
                Err(parser.describe_error_here("expected one of + - * / ^. Write a product as 2*I"))
            }
        }
    }

    /// The value, given that of each variable by its index. The first error of `get_variable` is returned.
    pub fn evaluate<E>(&self, get_variable: &impl Fn(usize) -> Result<f64, E>) -> Result<f64, E> {
        Ok(match self {
            Self::Number(value) => *value,
            Self::Variable(index) => get_variable(*index)?,
            Self::Unary(function, operand) => function(operand.evaluate(get_variable)?),
            Self::Binary(function, operands) => {
                function(operands[0].evaluate(get_variable)?, operands[1].evaluate(get_variable)?)
            }
        })
    }
}

/// A recursive-descent parser.
struct Parser<'a> {
    characters: Vec<char>,
    position: usize,
    variables: &'a [&'a str],
}

type Parsed = Result<Expression, String>;

impl Parser<'_> {
    fn parse_sum(&mut self) -> Parsed {
        let mut left = self.parse_product()?;
        while let Some(operator) = self.accept("+-−") {
            let function: BinaryFunction =
                if operator == '+' { |x, y| x + y } else { |x, y| x - y };
            left = Expression::Binary(function, [left, self.parse_product()?].into());
        }
        Ok(left)
    }

    fn parse_product(&mut self) -> Parsed {
        let mut left = self.parse_signed()?;
        while let Some(operator) = self.accept("*·×/") {
            let function: BinaryFunction =
                if operator == '/' { |x, y| x / y } else { |x, y| x * y };
            left = Expression::Binary(function, [left, self.parse_signed()?].into());
        }
        Ok(left)
    }

    fn parse_signed(&mut self) -> Parsed {
        match self.accept("+-−") {
            Some('+') => self.parse_signed(),
            Some(_) => Ok(Expression::Unary(|x| -x, self.parse_signed()?.into())),
            None => self.parse_power(),
        }
    }

    fn parse_power(&mut self) -> Parsed {
        let base = self.parse_operand()?;
        if self.peek().is_some() && self.characters[self.position..].starts_with(&['*', '*']) {
            self.position += 2;
        } else if self.accept("^").is_none() {
            return Ok(base);
        }
        Ok(Expression::Binary(f64::powf, [base, self.parse_signed()?].into()))
    }

    fn parse_operand(&mut self) -> Parsed {
        match self.peek() {
            Some('(') => self.parse_arguments().map(|[inner]| inner),
            Some('0'..='9' | '.') => self.parse_number(),
            Some(first) if first.is_alphabetic() => self.parse_name(),
            _ => Err(self.describe_error_here("expected a number, a name or (")),
        }
    }

    fn parse_number(&mut self) -> Parsed {
        let start = self.position;
        self.skip_while(|c| c.is_ascii_digit() || c == '.');
        if let ['e' | 'E', '0'..='9', ..] | ['e' | 'E', '+' | '-', '0'..='9', ..] =
            self.characters[self.position..]
        {
            self.position += 2;
            self.skip_while(|c| c.is_ascii_digit());
        }
        let text = String::from_iter(&self.characters[start..self.position]);
        text.parse()
            .map(Expression::Number)
            .map_err(|_| self.describe_error(start..self.position, "this is not a number"))
    }

    fn parse_name(&mut self) -> Parsed {
        let start = self.position;
        self.skip_while(|c| c.is_alphanumeric() || c == '_');
        let name = String::from_iter(&self.characters[start..self.position]);
        if let Some(index) = self.variables.iter().position(|&variable| variable == name) {
            Ok(Expression::Variable(index))
        } else if let Some(value) = find_by_name(&CONSTANTS, &name) {
            Ok(Expression::Number(value))
        } else if let Some(function) = find_by_name(&UNARY_FUNCTIONS, &name) {
            self.parse_arguments().map(|[operand]| Expression::Unary(function, operand.into()))
        } else if let Some(function) = find_by_name(&BINARY_FUNCTIONS, &name) {
            self.parse_arguments().map(|operands| Expression::Binary(function, Box::new(operands)))
        } else {
            let functions = UNARY_FUNCTIONS
                .iter()
                .map(|(name, _)| *name)
                .chain(BINARY_FUNCTIONS.map(|(name, _)| name));
            let message = format!(
                "unknown name {name}. The variables are {}, and the functions {}",
                self.variables.join(", "),
                Vec::from_iter(functions).join(", ")
            );
            Err(self.describe_error(start..self.position, &message))
        }
    }

    /// Parses `COUNT` expressions, separated by commas and in parentheses.
    fn parse_arguments<const COUNT: usize>(&mut self) -> Result<[Expression; COUNT], String> {
        let mut arguments = Vec::new();
        for index in 0..COUNT {
            self.expect(if index == 0 { "(" } else { "," })?;
            arguments.push(self.parse_sum()?);
        }
        self.expect(")")?;
        Ok(arguments.try_into().expect("there are COUNT arguments"))
    }

    fn expect(&mut self, symbol: &str) -> Result<(), String> {
        let alternative = if symbol == "(" { "" } else { " or an operator" };
        self.accept(symbol)
            .map(drop)
            .ok_or_else(|| self.describe_error_here(&format!("expected {symbol}{alternative}")))
    }

    /// Consumes the next character if it is one of `symbols`.
    fn accept(&mut self, symbols: &str) -> Option<char> {
        let symbol = self.peek().filter(|&next| symbols.contains(next))?;
        self.position += 1;
        Some(symbol)
    }

    /// Skips spaces, and returns the next character.
    fn peek(&mut self) -> Option<char> {
        self.skip_while(|c| c == ' ');
        self.characters.get(self.position).copied()
    }

    fn skip_while(&mut self, predicate: fn(char) -> bool) {
        self.position +=
            self.characters[self.position..].iter().take_while(|&&c| predicate(c)).count();
    }

    fn describe_error_here(&self, message: &str) -> String {
        self.describe_error(self.position..self.position + 1, message)
    }

    fn describe_error(&self, span: Range<usize>, message: &str) -> String {
        let text = String::from_iter(&self.characters);
        let marker = " ".repeat(span.start) + &"^".repeat(span.len());
        format!("at character {}: {message}\n  {text}\n  {marker}", span.start + 1)
    }
}

fn find_by_name<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find_map(|&(candidate, value)| (candidate == name).then_some(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(text: &str) -> Result<f64, String> {
        Expression::parse(text, 0, &["x"])?.evaluate(&|_| Ok(3.0))
    }

    #[test]
    fn precedence_and_associativity_are_those_of_mathematics() {
        for (text, expected) in [
            ("-x^2", -9.0),
            ("2^x^2", 512.0),
            ("2 ** -1 * 4", 2.0),
            ("1 - 2 − x", -4.0),
            ("12/x/2 + 2*x", 8.0),
            ("1.5e1 - 2E-1*10", 13.0),
            ("max(min(x, 1), ln(e) / 2) * sqrt(abs(-4))", 2.0),
        ] {
            assert_eq!(evaluate(text), Ok(expected), "{text}");
        }
        assert!(evaluate("min(sqrt(-1), 1)").unwrap().is_nan());
    }

    #[test]
    fn an_error_marks_its_position() {
        for (text, marker) in [
            ("2x", " ^"),
            ("x^(1-2*y1)", "       ^^"),
            ("(x", "  ^"),
            ("x)", " ^"),
            ("", "^"),
            ("x * * 2", "    ^"),
            ("1.2.3", "^^^^^"),
            ("min(x)", "     ^"),
            ("ln x", "   ^"),
        ] {
            let message = evaluate(text).unwrap_err();
            assert!(message.ends_with(&format!("\n  {text}\n  {marker}")), "{message}");
        }
        assert!(evaluate(&"(".repeat(100_000)).unwrap_err().contains("at most 500"));
    }
}
