//! Finds the nearest of many points, with a k-d tree.

use kurbo::Point;

/// Each slice of the list has its median in the middle: by x in the whole, by y in its two halves,
/// and so on. Each point has the index that it was given at.
pub struct Nearest(Vec<(Point, usize)>);

/// A squared distance, and an index.
type Found = (f64, usize);

impl Nearest {
    pub fn new(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points: Vec<_> = points.into_iter().zip(0..).collect();
        // No split parts equal points, so a search would visit them all.
        points.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        points.dedup_by_key(|(point, _)| *point);
        split(&mut points, true);
        Self(points)
    }

    /// The index of the nearest point; of several, the lowest.
    pub fn to(&self, place: Point) -> Option<usize> {
        search(&self.0, true, place, None).map(|(_, index)| index)
    }
}

fn along(point: Point, by_x: bool) -> f64 {
    if by_x { point.x } else { point.y }
}

fn split(points: &mut [(Point, usize)], by_x: bool) {
    if points.len() > 1 {
        let (low, _, high) = points.select_nth_unstable_by(points.len() / 2, |a, b| {
            along(a.0, by_x).total_cmp(&along(b.0, by_x))
        });
        split(low, !by_x);
        split(high, !by_x);
    }
}

fn search(
    points: &[(Point, usize)],
    by_x: bool,
    place: Point,
    best: Option<Found>,
) -> Option<Found> {
    let (low, rest) = points.split_at(points.len() / 2);
    let Some((&(median, index), high)) = rest.split_first() else { return best };
    let own = (median.distance_squared(place), index);
    let gap = along(place, by_x) - along(median, by_x);
    let (near, far) = if gap < 0.0 { (low, high) } else { (high, low) };
    let best = search(near, !by_x, place, best.filter(|best| *best < own).or(Some(own)));
    if best?.0 < gap * gap { best } else { search(far, !by_x, place, best) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_trying_every_point() {
        let point = |n: u32| Point::new((n * n % 13).into(), (n * 7 % 11).into());
        for count in 0..60 {
            let tree = Nearest::new((0..count).map(point));
            for place in (0..200).map(|n| Point::new(f64::from(n % 15) - 1.0, f64::from(n / 15))) {
                let distance = |&n: &u32| point(n).distance_squared(place) as u32;
                assert_eq!(tree.to(place), (0..count).min_by_key(distance).map(|n| n as usize));
            }
        }
    }
}
