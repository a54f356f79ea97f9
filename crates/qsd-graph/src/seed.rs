use rand::SeedableRng;

/// The random number generator behind every seeded result.
pub type Stream = rand_pcg::Pcg64Dxsm;

/// The stream of trial `index` under a master seed. It depends on nothing else, so trials give
/// the same result in any order and on any thread.
pub fn stream(master_seed: u64, index: u64) -> Stream {
    // Hashing the master seed first keeps (seed, index + 1) unrelated to (seed + 1, index).
    let base = rand::Rng::next_u64(&mut Stream::seed_from_u64(master_seed));
    Stream::seed_from_u64(base ^ index)
}

/// Scrambles a number, by the finaliser of SplitMix64.
#[inline]
pub fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
