//! Overlap of convex shapes in `f64`. It shares no code with any engine that it judges.

pub type Point = [f64; 2];

/// All within `radius` of the convex polygon or segment through `corners`.
#[derive(Clone, Debug)]
pub struct Convex {
    pub corners: Vec<Point>,
    pub radius: f64,
}

impl Convex {
    pub fn rect([left, top]: Point, [right, bottom]: Point) -> Self {
        let corners = vec![[left, top], [right, top], [right, bottom], [left, bottom]];
        Self { corners, radius: 0.0 }
    }

    /// As round as the box allows.
    pub fn capsule([left, top]: Point, [right, bottom]: Point) -> Self {
        let radius = (right - left).min(bottom - top) / 2.0;
        let corners = vec![[left + radius, top + radius], [right - radius, bottom - radius]];
        Self { corners, radius }
    }

    pub fn shifted(mut self, [dx, dy]: Point) -> Self {
        self.corners.iter_mut().for_each(|[x, y]| (*x, *y) = (*x + dx, *y + dy));
        self
    }

    /// The least and the greatest corner of its bounding box.
    pub fn bounds(&self) -> [Point; 2] {
        let [[left, right], [top, bottom]] = [[1.0, 0.0], [0.0, 1.0]].map(|axis| self.span(axis));
        [[left - self.radius, top - self.radius], [right + self.radius, bottom + self.radius]]
    }

    /// How far the two overlap; if negative, how far apart they are.
    pub fn depth(&self, other: &Self) -> f64 {
        let overlaps = self.edges().chain(other.edges()).filter_map(|[from, to]| {
            let [x, y] = minus(to, from);
            let length = x.hypot(y);
            (length > 0.0).then(|| {
                let normal = [y / length, -x / length];
                let ([low, high], [other_low, other_high]) =
                    (self.span(normal), other.span(normal));
                (high - other_low).min(other_high - low)
            })
        });
        let least = overlaps.fold(f64::INFINITY, f64::min);
        let core = if least > 0.0 { least } else { -self.gap(other).min(other.gap(self)) };
        core + self.radius + other.radius
    }

    fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|(&from, &to)| [from, to])
    }

    fn span(&self, axis: Point) -> [f64; 2] {
        let along = self.corners.iter().map(|&corner| dot(corner, axis));
        along
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)])
    }

    /// From the nearest of its corners to the other's outline.
    fn gap(&self, other: &Self) -> f64 {
        let distances = self.corners.iter().flat_map(|&corner| {
            other.edges().map(move |[from, to]| {
                let (edge, offset) = (minus(to, from), minus(corner, from));
                let along = dot(offset, edge) / dot(edge, edge).max(f64::MIN_POSITIVE);
                let [x, y] = minus(offset, edge.map(|part| part * along.clamp(0.0, 1.0)));
                x.hypot(y)
            })
        });
        distances.fold(f64::INFINITY, f64::min)
    }
}

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}
