//! Places for the nodes. Edges pull and random pairs push, one at a time, as in LargeVis (Tang, Liu, Zhang and Mei).
//! The labels play no part, so the picture can show where they go against the graph.

use qsd::Graph;
use qsd::graph::mix;

use super::canvas::Point;

/// Each node is pulled this many times, or fewer if that would exceed `MOST_PULLS` in all.
const ROUNDS: usize = 2000;
const MOST_PULLS: usize = 3_000_000;
/// Pushes for each pull. In this first share of the rounds they are weak, so that communities can gather.
const PUSHES: u64 = 4;
const GATHERING_SHARE: f64 = 0.25;
const GATHERING_PUSH: f64 = 0.1;
/// Keeps a push between close nodes finite.
const SOFTENING: f64 = 0.1;
/// Draws each node to the middle, or small components would drift away.
const GRAVITY: f64 = 0.0005;
/// This share of the nodes keep their distances. The others are drawn in to a rim.
const INNER_SHARE: f64 = 0.97;
const RIM: f64 = 0.12;

/// A point in the unit disc for each node. It is the same on every run.
pub(super) fn layout(graph: &Graph) -> Vec<Point> {
    let nodes = graph.node_count();
    let mut draws = (1..).map(mix);
    let mut draw = |count: usize| (draws.next().unwrap_or_default() % count as u64) as usize;
    let mut points: Vec<Point> =
        (0..nodes).map(|_| [(); 2].map(|()| draw(1000) as f64 / 500.0 - 1.0)).collect();
    let rounds = ROUNDS.min(MOST_PULLS / nodes.max(1));
    for round in 0..rounds {
        let done = round as f64 / rounds as f64;
        let rate = 1.0 - done;
        let push = if done < GATHERING_SHARE { GATHERING_PUSH } else { 1.0 };
        for node in 0..nodes {
            let around = graph.neighbours(node);
            if !around.is_empty() {
                let other = around[draw(around.len())] as usize;
                nudge(&mut points, node, other, |squared| -rate * 0.5 / (1.0 + squared).sqrt());
            }
            for _ in 0..PUSHES {
                let other = draw(nodes);
                nudge(&mut points, node, other, |squared| {
                    rate * push * 0.5 / ((SOFTENING + squared) * (1.0 + squared).sqrt())
                });
            }
            points[node] = points[node].map(|x| x * (1.0 - rate * GRAVITY));
        }
    }
    in_unit_disc(points)
}

/// Moves a node away from another, by their offset times `factor(squared distance)`.
fn nudge(points: &mut [Point], node: usize, other: usize, factor: impl Fn(f64) -> f64) {
    let [x, y] = [0, 1].map(|axis| points[node][axis] - points[other][axis]);
    let factor = factor(x * x + y * y);
    points[node][0] += factor * x;
    points[node][1] += factor * y;
}

fn in_unit_disc(points: Vec<Point>) -> Vec<Point> {
    let centre = [0, 1]
        .map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64);
    let offsets: Vec<Point> =
        points.iter().map(|point| [point[0] - centre[0], point[1] - centre[1]]).collect();
    let radius = |[x, y]: &Point| (x * x + y * y).sqrt().max(f64::MIN_POSITIVE);
    let mut radii: Vec<f64> = offsets.iter().map(radius).collect();
    radii.sort_by(f64::total_cmp);
    let inner = radii.get((INNER_SHARE * radii.len() as f64) as usize).copied().unwrap_or(1.0);
    let place = |offset: &Point| {
        let own = radius(offset) / inner;
        let beyond = (own - 1.0).max(0.0);
        let shown = (own.min(1.0) + RIM * beyond / (RIM + beyond)) / (1.0 + RIM);
        offset.map(|x| x / radius(offset) * shown)
    };
    offsets.iter().map(place).collect()
}
