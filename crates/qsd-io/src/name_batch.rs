//! Names on their way into an index. Most large files number their nodes, and a number needs no text.

use crate::Names;

/// A 1 in each byte of a word.
const EACH_BYTE: u64 = u64::MAX / 0xff;

#[derive(Default)]
pub(crate) struct NameBatch {
    /// The names up to the first that is no [plain number](plain_number).
    pub numbers: Vec<u32>,
    pub others: Names,
}

impl NameBatch {
    #[inline(always)]
    pub fn push(&mut self, name: &str) {
        if self.others.is_empty()
            && let Some(number) = plain_number(name)
        {
            self.numbers.push(number);
        } else {
            self.others.push(name);
        }
    }

    /// The names in lines that each hold two plain numbers and nothing else, if all lines do.
    pub fn of_pairs(lines: &str, delimiter: u8) -> Option<Self> {
        let mut numbers = Vec::new();
        let mut rest = lines.as_bytes();
        while !rest.is_empty() {
            let (first, after) = leading_number(rest)?;
            let (second, after) = leading_number(after.strip_prefix(&[delimiter])?)?;
            rest = after.strip_prefix(b"\n").or_else(|| after.strip_prefix(b"\r\n"))?;
            numbers.extend([first, second]);
        }
        Some(Self { numbers, others: Names::default() })
    }

    /// Visits each name in turn.
    pub fn for_each(&self, mut visit: impl FnMut(&str)) {
        for &number in &self.numbers {
            visit(itoa::Buffer::new().format(number));
        }
        self.others.iter().for_each(visit);
    }
}

/// The value of up to seven digits without a leading zero.
#[inline(always)]
pub(crate) fn plain_number(name: &str) -> Option<u32> {
    let may_be_one = name.starts_with(|first: char| first.is_ascii_digit());
    let (number, rest) = may_be_one.then(|| leading_number(name.as_bytes()))??;
    rest.is_empty().then_some(number)
}

/// The plain number that `bytes` start with, and what follows it. All its digits are read as one word.
#[inline(always)]
fn leading_number(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let short = || bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let word = bytes.first_chunk().map_or_else(short, |&eight| u64::from_le_bytes(eight));
    let digits = word ^ (EACH_BYTE * u64::from(b'0'));
    // A byte above 9 has its top bit set, or gains it from the sum.
    let others = (digits | digits.wrapping_add(EACH_BYTE * (0x7f - 9))) & (EACH_BYTE * 0x80);
    let length = others.trailing_zeros() as usize / 8;
    if !(1..=7).contains(&length) || length > 1 && digits as u8 == 0 {
        return None;
    }
    // Neighbours join into numbers of two, four and eight digits.
    let ones = digits << (64 - 8 * length);
    let twos = (ones.wrapping_mul(10).wrapping_add(ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100).wrapping_add(twos >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32, &bytes[length..]))
}
