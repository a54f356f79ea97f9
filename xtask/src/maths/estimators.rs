//! Our own estimators with one part left out.

use qsd::{Component, DenseMatrix, Error, Estimator, Fit, Method, Properties, Scores, Settings};

/// The mixed score before it is rescaled, as the paper has it.
pub const UNSCALED_MIXED: Method = Method::new(&UnscaledMixed);
/// `teleport` before its second step.
pub const FIRST_STEP: Method = Method::new(&FirstStep);

struct UnscaledMixed;

impl Estimator for UnscaledMixed {
    fn name(&self) -> &'static str {
        "unscaled"
    }

    fn properties(&self) -> Properties {
        Method::Mixed.properties()
    }

    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error> {
        let known = component.known();
        let degrees = component.degrees();
        let solved = component.eigenvectors(settings)?;
        let mut scores = component.step(&DenseMatrix::one_hot(known))?;
        for (class, members) in known.members().iter().enumerate() {
            let volume: f64 = members.iter().map(|&node| degrees[node as usize]).sum();
            let lambda = solved.eigenvalue(class);
            let weight = (1.0 - lambda) / (lambda * lambda * volume);
            let mu = solved.left_eigenvector(class);
            scores = scores.map_rows(|node, row| {
                row[class] = -(mu[node] + weight * row[class] * degrees[node])
            });
        }
        Ok(Scores::new(scores, 0.0).into())
    }
}

struct FirstStep;

impl Estimator for FirstStep {
    fn name(&self) -> &'static str {
        "first-step"
    }

    fn properties(&self) -> Properties {
        Method::Teleport.properties()
    }

    fn fit(&self, component: &Component, settings: &Settings) -> Result<Fit, Error> {
        let fit = Method::Teleport.fit(component, settings)?;
        let scores = fit.scores();
        let copy = |node, row: &mut [f64]| row.copy_from_slice(scores.row(node));
        Ok(Scores::new(
            DenseMatrix::from_rows(scores.node_count(), scores.class_count(), copy),
            0.0,
        )
        .into())
    }
}
