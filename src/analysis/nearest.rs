//! Each point's distance to its nearest neighbor, by a k-d tree that also looks across seams.

use glam::DVec3;

use super::space::{Period, check_vectors};
use crate::Result;

#[derive(Clone, Copy)]
struct Node {
    point: DVec3,
    /// Its place in the caller's list.
    row: usize,
    /// The axis along which it splits its part of the tree.
    axis: usize,
}

/// The distance from each point to the nearest other one. It is NaN for a missing point, and for one that is alone.
pub fn nearest_neighbor_distances(points: &[DVec3], period: Period) -> Result<Vec<f64>> {
    check_vectors("positions", points)?;
    let present = points.iter().enumerate().filter(|(_, point)| !point.is_nan());
    let mut tree: Vec<Node> = present.map(|(row, &point)| Node { point: period.wrap(point), row, axis: 0 }).collect();
    arrange(&mut tree);
    let mut distances = vec![f64::NAN; points.len()];
    for node in &tree {
        let mut nearest = f64::INFINITY;
        search(&tree, node, period, &mut nearest);
        if nearest.is_finite() {
            distances[node.row] = nearest;
        }
    }
    Ok(distances)
}

/// Puts the median along the widest axis in the middle, and does the same on each side of it.
fn arrange(nodes: &mut [Node]) {
    let points = nodes.iter().map(|node| node.point);
    let Some((low, high)) = points.clone().reduce(DVec3::min).zip(points.reduce(DVec3::max)) else { return };
    let axis = (high - low).max_position();
    let (below, median, above) =
        nodes.select_nth_unstable_by(nodes.len() / 2, |a, b| a.point[axis].total_cmp(&b.point[axis]));
    median.axis = axis;
    arrange(below);
    arrange(above);
}

fn search(nodes: &[Node], from: &Node, period: Period, nearest: &mut f64) {
    let (below, rest) = nodes.split_at(nodes.len() / 2);
    let Some((median, above)) = rest.split_first() else { return };
    if median.row != from.row {
        *nearest = nearest.min(period.distance(from.point, median.point));
    }
    let (here, split, length) = (from.point[median.axis], median.point[median.axis], period.0[median.axis]);
    let (near, far, to_seam) = if here < split { (below, above, here) } else { (above, below, length - here) };
    search(near, from, period, nearest);
    // The far side begins at the split and, where the axis wraps, also at the seam.
    let gap = if length.is_finite() { (here - split).abs().min(to_seam) } else { (here - split).abs() };
    if gap < *nearest {
        search(far, from, period, nearest);
    }
}
