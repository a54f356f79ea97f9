//! The number of labels to reveal, and stratified sampling.

use qsd_graph::{Error, Labels, Stream};
use rand::seq::{IndexedRandom, SliceRandom};

/// How many labels of each class to reveal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reveal {
    amount: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Amount {
    Fraction(f64),
    PerClass(usize),
}

impl Reveal {
    /// This fraction of each class, rounded to the nearest node and at least one.
    pub fn fraction(fraction: f64) -> Result<Self, Error> {
        let is_valid = fraction > 0.0 && fraction < 1.0;
        Error::unless(is_valid, "the revealed fraction", fraction, "above 0 and below 1")?;
        Ok(Self { amount: Amount::Fraction(fraction) })
    }

    /// This many nodes of each class, leaving one hidden where a class has more than one.
    pub fn per_class(count: usize) -> Result<Self, Error> {
        Error::unless(count > 0, "the number revealed a class", count as f64, "at least 1")?;
        Ok(Self { amount: Amount::PerClass(count) })
    }

    /// The fraction, which is below 1, or the count for each class.
    pub fn amount(self) -> f64 {
        match self.amount {
            Amount::Fraction(fraction) => fraction,
            Amount::PerClass(count) => count as f64,
        }
    }

    /// How many nodes are revealed in a class of this size.
    pub fn count(self, size: usize) -> usize {
        let requested = match self.amount {
            Amount::Fraction(fraction) => (fraction * size as f64).round() as usize,
            Amount::PerClass(count) => count.min(size.saturating_sub(1)),
        };
        requested.max(1).min(size)
    }

    /// The requested count for a class of `size` nodes, before rounding.
    pub(super) fn expected_count(self, size: f64) -> f64 {
        match self.amount {
            Amount::Fraction(fraction) => fraction * size,
            Amount::PerClass(count) => count as f64,
        }
    }

    /// The size of an unstratified sample from classes of these `sizes`.
    pub(super) fn total_count(self, sizes: &[usize]) -> usize {
        match self.amount {
            Amount::Fraction(_) => self.divided_count(1.0, sizes.iter().sum()),
            Amount::PerClass(_) => sizes.iter().map(|&size| self.count(size)).sum(),
        }
    }

    /// The count for a class of `size` nodes if the amount is divided by `divisor`. One node stays hidden.
    pub(super) fn divided_count(self, divisor: f64, size: usize) -> usize {
        let requested = match self.amount {
            Amount::Fraction(fraction) => fraction / divisor * size as f64,
            Amount::PerClass(count) => count as f64 / divisor,
        };
        (requested.round_ties_even() as usize).min(size.saturating_sub(1))
    }

    /// Draws a stratified sample of `truth`, and hides every other label.
    pub fn sample(self, truth: &Labels, rng: &mut Stream) -> Labels {
        let mut known = Labels::unknown(truth.node_count(), truth.class_count());
        for (class, mut members) in truth.members().into_iter().enumerate() {
            let count = self.count(members.len());
            let (sampled, _) = members.partial_shuffle(rng, count);
            for &node in &*sampled {
                known.set(node as usize, Some(class));
            }
        }
        known
    }

    /// Draws a uniform sample of all nodes. A class that it misses reveals one random node.
    pub(crate) fn sample_unstratified(self, truth: &Labels, rng: &mut Stream) -> Labels {
        let mut known = Labels::unknown(truth.node_count(), truth.class_count());
        let count = self.total_count(&truth.class_sizes());
        for node in rand::seq::index::sample(rng, truth.node_count(), count) {
            known.set(node, truth.get(node));
        }
        for (members, revealed_count) in truth.members().into_iter().zip(known.class_sizes()) {
            if revealed_count == 0
                && let Some(&node) = members.choose(rng)
            {
                known.set(node as usize, truth.get(node as usize));
            }
        }
        known
    }
}

impl std::fmt::Display for Reveal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.amount {
            Amount::Fraction(fraction) => write!(formatter, "{}%", (100.0 * fraction) as f32),
            Amount::PerClass(count) => write!(formatter, "{count} a class"),
        }
    }
}
