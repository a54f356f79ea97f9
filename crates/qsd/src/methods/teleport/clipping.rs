//! Clipping of outlying weights. The two ends of a very heavy edge would hold a walk, however it teleports.

use crate::Component;
use crate::random_walk::RandomWalk;

/// The largest weight that is kept, as a multiple of the median over the nodes of their mean weight.
const MAX_RELATIVE_WEIGHT: f64 = 10.0;

/// A copy of `component` with clipped weights, if any weight is above the limit.
pub(super) fn clip_weights<'a>(component: &'a Component) -> Option<Component<'a>> {
    let walk = &component.walk;
    if !walk.adjacency.is_weighted() {
        return None;
    }
    let nodes = walk.degrees.iter().zip(walk.neighbour_counts()).filter(|&(_, count)| count > 0);
    let mut mean_weights: Vec<f64> =
        nodes.map(|(degree, count)| degree / f64::from(count)).collect();
    let middle = mean_weights.len().checked_sub(1)? / 2;
    let limit =
        MAX_RELATIVE_WEIGHT * *mean_weights.select_nth_unstable_by(middle, f64::total_cmp).1;
    (find_max_weight(walk) > limit).then(|| {
        Component::new(
            walk.adjacency.with_max_weight(limit),
            std::borrow::Cow::Borrowed(component.known()),
        )
    })
}

/// The largest weight in the whole graph, or 1 if it has no weights.
pub(super) fn find_max_weight(walk: &RandomWalk) -> f64 {
    let graph = walk.graph();
    let unweighted_max = f64::from(!graph.targets().is_empty());
    let local_max = graph
        .weights()
        .map_or(unweighted_max, |weights| weights.iter().copied().fold(0.0, f64::max));
    let max = walk.adjacency.all_gather_uneven(vec![local_max]).into_iter().fold(0.0, f64::max);
    if max > 0.0 { max } else { 1.0 }
}
