//! How each column of a table becomes numbers in one unit.

use std::collections::HashMap;

use qsd_graph::Error;
use qsd_numerics::parallel::map_items;
use qsd_numerics::{Matrix, Moments};

use crate::features::Features;
use crate::scaling::Scaling;
use crate::table::{Column, Kind, Table};
use crate::units::{Profile, share_a_unit};

/// Only a column's commonest categories get a column each. Few labels could speak for the others.
const MOST_CATEGORIES: usize = 32;
/// A column is taken for names or free text if those categories cover less than this share of it.
const LEAST_COVERED_SHARE: f64 = 0.2;
/// The summary names this many columns of each kind.
const MOST_TITLES: usize = 6;

#[derive(Clone, Debug)]
pub(crate) struct Encoding {
    columns: Vec<(Column, Treatment)>,
    /// The columns that have gaps. Each gets one more, which says where they are.
    gapped: Vec<usize>,
    /// Whether the numbers keep their sizes beside each other.
    keeps_sizes: bool,
}

#[derive(Clone, Debug)]
enum Treatment {
    Constant,
    FreeText,
    /// A number is divided by `scale`, once `centre` is taken off. A gap gets `fill` first.
    Linear {
        centre: f64,
        scale: f64,
        fill: f64,
    },
    /// The same for asinh((x − median)/spread), which draws long tails in.
    Squashed {
        median: f64,
        spread: f64,
        centre: f64,
        scale: f64,
    },
    /// A column of zeros and ones for each of these categories. A gap gets their shares.
    Indicators(Vec<(String, f64)>),
}

impl Encoding {
    pub fn fit(table: &Table, scaling: Scaling) -> Self {
        let profiles = Profile::of_columns(table);
        let is_number = |&index: &usize| table.columns[index].kind == Kind::Numbers;
        let varying = || (0..profiles.len()).filter(|&index| profiles[index].varies());
        let numbers: Vec<&Profile> = varying().filter(is_number).map(|i| &profiles[i]).collect();
        let keeps_sizes =
            scaling == Scaling::None || scaling == Scaling::Automatic && share_a_unit(&numbers);
        let is_gapped = |profile: &Profile| (1..table.row_count()).contains(&profile.gaps);
        let gapped: Vec<usize> = (0..profiles.len()).filter(|&i| is_gapped(&profiles[i])).collect();

        // Beside columns of zeros and ones, numbers that share a unit are scaled as one.
        let stand_alone = gapped.is_empty() && varying().count() == numbers.len();
        let variance: f64 = numbers.iter().map(|profile| profile.deviation.powi(2)).sum();
        let common_scale = if stand_alone || scaling == Scaling::None {
            1.0
        } else {
            (variance / numbers.len() as f64).sqrt()
        };
        let treat = |(index, (column, profile)): (usize, (&Column, &Profile))| {
            let values = table.rows().map(|row| row[index]).filter(|value| !value.is_nan());
            let fill = profile.mean;
            let treatment = match &column.kind {
                // An angle depends on a constant column too.
                Kind::Numbers if scaling == Scaling::None => {
                    Treatment::Linear { centre: 0.0, scale: 1.0, fill }
                }
                _ if !profile.varies() => Treatment::Constant,
                Kind::Categories(names) => Treatment::of_categories(names, values),
                Kind::Numbers if keeps_sizes => {
                    Treatment::Linear { centre: 0.0, scale: common_scale, fill }
                }
                _ if scaling == Scaling::Standardise => {
                    Treatment::Linear { centre: fill, scale: profile.deviation, fill }
                }
                _ => Treatment::squashed(profile, values),
            };
            (column.clone(), treatment)
        };
        let columns = map_items(table.columns.iter().zip(&profiles).enumerate(), 1, treat);
        Self { columns, gapped, keeps_sizes }
    }

    pub fn column_count(&self) -> usize {
        self.columns.len()
    }

    pub fn apply(&self, table: Table) -> Result<Features, Error> {
        let treatments = || self.columns.iter().map(|(_, treatment)| treatment);
        if self.gapped.is_empty()
            && treatments().all(Treatment::changes_nothing)
            && table.values.find(f64::is_nan).is_none()
        {
            return Features::new(table.values.into_vec(), self.columns.len());
        }
        let places: Vec<_> = treatments().zip(&table.columns).map(Treatment::places).collect();
        // A table in which nothing varies keeps one column of zeros.
        let width = (treatments().map(Treatment::width).sum::<usize>() + self.gapped.len()).max(1);
        let encoded = Matrix::from_rows(table.row_count(), width, |index, mut out| {
            let row = table.values.row(index);
            for ((treatment, places), &value) in treatments().zip(&places).zip(row) {
                let (own, rest) = out.split_at_mut(treatment.width());
                treatment.write(value, places, own);
                out = rest;
            }
            for (slot, &column) in out.iter_mut().zip(&self.gapped) {
                *slot = f64::from(row[column].is_nan());
            }
        });
        Features::new(encoded.into_vec(), width)
    }

    /// A line for each way in which columns were treated.
    pub fn describe(&self) -> Vec<String> {
        let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
        let treated = self
            .columns
            .iter()
            .map(|(column, treatment)| (treatment.words(&column.kind, self.keeps_sizes), column));
        let gapped = self.gapped.iter().map(|&index| {
            let (column, _) = &self.columns[index];
            ("with gaps, which get the mean and are marked", column)
        });
        for (words, Column { title, .. }) in treated.chain(gapped) {
            match groups.iter_mut().find(|(other, _)| *other == words) {
                Some((_, titles)) => titles.push(title),
                None => groups.push((words, vec![title])),
            }
        }
        let line = |(words, titles): &(&str, Vec<&str>)| {
            let noun = if titles.len() == 1 { "column" } else { "columns" };
            let shown = titles[..titles.len().min(MOST_TITLES)].join(", ");
            let rest = if titles.len() > MOST_TITLES { ", …" } else { "" };
            format!("{} {noun} {words}: {shown}{rest}", titles.len())
        };
        groups.iter().map(line).collect()
    }
}

impl Treatment {
    fn squashed(profile: &Profile, values: impl Iterator<Item = f64>) -> Self {
        let Profile { median, spread, .. } = *profile;
        let moments =
            Moments::from_values(values.map(|value| ((value - median) / spread).asinh()).collect());
        Self::Squashed { median, spread, centre: moments.mean, scale: moments.standard_deviation }
    }

    fn of_categories(names: &[String], codes: impl Iterator<Item = f64>) -> Self {
        let mut counts: Vec<(usize, &String)> = names.iter().map(|name| (0, name)).collect();
        let mut total = 0.0;
        for code in codes {
            if let Some((count, _)) = counts.get_mut(code as usize) {
                *count += 1;
            }
            total += 1.0;
        }
        counts.retain(|&(count, _)| count > 1);
        counts.sort_by_key(|&(count, name)| (std::cmp::Reverse(count), name));
        counts.truncate(MOST_CATEGORIES);
        let shares: Vec<_> =
            counts.into_iter().map(|(count, name)| (name.clone(), count as f64 / total)).collect();
        let covered: f64 = shares.iter().map(|(_, share)| share).sum();
        if covered < LEAST_COVERED_SHARE { Self::FreeText } else { Self::Indicators(shares) }
    }

    fn changes_nothing(&self) -> bool {
        matches!(self, Self::Linear { centre: 0.0, scale: 1.0, .. })
    }

    fn width(&self) -> usize {
        match self {
            Self::Constant | Self::FreeText => 0,
            Self::Linear { .. } | Self::Squashed { .. } => 1,
            Self::Indicators(categories) => categories.len(),
        }
    }

    /// The indicator of each of a column's categories. Another table may number them in another way.
    fn places((treatment, column): (&Self, &Column)) -> Vec<Option<usize>> {
        let (Self::Indicators(kept), Kind::Categories(names)) = (treatment, &column.kind) else {
            return Vec::new();
        };
        let index: HashMap<_, _> = kept.iter().map(|(name, _)| name).zip(0..).collect();
        names.iter().map(|name| index.get(name).copied()).collect()
    }

    fn write(&self, value: f64, places: &[Option<usize>], out: &mut [f64]) {
        match *self {
            Self::Constant | Self::FreeText => {}
            Self::Linear { centre, scale, fill } => {
                out[0] = (if value.is_nan() { fill } else { value } - centre) / scale;
            }
            Self::Squashed { .. } if value.is_nan() => {}
            Self::Squashed { median, spread, centre, scale } => {
                out[0] = (((value - median) / spread).asinh() - centre) / scale;
            }
            Self::Indicators(ref categories) if value.is_nan() => {
                for (slot, (_, share)) in out.iter_mut().zip(categories) {
                    *slot = *share;
                }
            }
            Self::Indicators(_) => {
                if let Some(&Some(place)) = places.get(value as usize) {
                    out[place] = 1.0;
                }
            }
        }
    }

    fn words(&self, kind: &Kind, keeps_sizes: bool) -> &'static str {
        match self {
            Self::Constant => "of one value, left out",
            Self::FreeText => "of names or free text, left out",
            Self::Indicators(_) => "of categories, with an indicator for each",
            _ if *kind == Kind::Dates => "of dates, taken as times and scaled",
            Self::Linear { .. } if keeps_sizes => "of numbers in one unit, which keep their sizes",
            Self::Linear { .. } => "of numbers, scaled to variance 1",
            Self::Squashed { .. } => {
                "of numbers in different units, scaled with long tails drawn in"
            }
        }
    }
}
