use crate::Parameters;

/// The eigensystem of the expected transition submatrix (Definition 4, Lemmas 4 and 5).
///
/// It acts on a class's unrevealed nodes and the other community as
/// [[(1−δ)a, b], [(1−δ)b, a]] / (a + b).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanField {
    /// The ratio of the eigenvector's two values: the positive root of bρ² − δaρ − (1−δ)b.
    pub rho: f64,
    /// ρ − 1, with all its digits.
    pub rho_excess: f64,
    /// √((1 − δ + ρ²)/2). The unit eigenvector is 1/(γ√n) on the class, and ρ/(γ√n) off it.
    pub gamma: f64,
    /// The principal eigenvalue, 1 − δ/(1 + ρ).
    pub lambda1: f64,
    /// The second eigenvalue.
    pub lambda2: f64,
    /// λ₁ − λ₂.
    pub eigengap: f64,
    /// (2 − δ)b/(a + b), which the eigengap never falls below.
    pub eigengap_bound: f64,
}

impl Parameters {
    /// The mean-field constants.
    pub fn mean_field(&self) -> MeanField {
        let Self { a, b, delta } = *self;
        let root = (delta * a).hypot(2.0 * b * (1.0 - delta).sqrt());
        // ρ − 1 solves bx² + (2b − δa)x − δ(a − b) = 0.
        let linear = 2.0 * b - delta * a;
        let rho_excess = if linear > 0.0 {
            2.0 * delta * (a - b) / (linear + root)
        } else {
            (root - linear) / (2.0 * b)
        };
        let rho = 1.0 + rho_excess;
        let lambda1 = 1.0 - delta / (1.0 + rho);
        MeanField {
            rho,
            rho_excess,
            gamma: rho.hypot((1.0 - delta).sqrt()) / std::f64::consts::SQRT_2,
            lambda1,
            lambda2: (1.0 - delta) * (a - b) / (a + b) / lambda1,
            eigengap: root / (a + b),
            eigengap_bound: (2.0 - delta) * b / (a + b),
        }
    }
}
