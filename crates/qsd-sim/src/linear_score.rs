//! The linear score of the theory that corresponds to each method.

use qsd::Method;
use qsd_theory::Score;

/// The linear score that a method's errors follow, if any. Those of `teleport` and `balanced` are empirical.
pub(crate) fn select_tilting_score(method: Method) -> Option<Score> {
    select_linear_score(method)
        .or([Method::Teleport, Method::Balanced].contains(&method).then_some(Score::Mixed))
}

/// The linear score that the theory takes a method for, if any.
pub(crate) fn select_linear_score(method: Method) -> Option<Score> {
    let scores = [
        (Method::Vote, Score::Vote),
        (Method::Qsd, Score::Qsd),
        (Method::Mixed, Score::Mixed),
        (Method::Kappa, Score::Mixed),
        (Method::Genie, Score::Mixed),
    ];
    scores.into_iter().find_map(|(candidate, score)| (candidate == method).then_some(score))
}
