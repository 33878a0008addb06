//! Junctions: each road's ribbon is cut back, and one patch with rounded corners fills the space between the cuts.

use std::ops::RangeInclusive;

use glam::{DMat2, DVec2, DVec3, Vec3Swizzles};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};
use petgraph::unionfind::UnionFind;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::mesh::{Material, Mesh, Vertex};
use super::roadway::{Rib, Roadway, Twist, smoothstep};
use super::structures::add_wall;
use crate::network::{Junction, Spot};
use crate::route::{TOUCH_M, direction};

/// Roads that are still not clear of each other after this many widths run side by side, and are left to overlap.
const LONGEST_CUT_WIDTHS: f64 = 8.0;
/// A junction's plane leans no more than this, unless one of its roads is steeper.
const USUAL_STEEPEST_PLANE: f64 = 0.12;
/// The longest edge of a patch's outline, in widths.
const OUTLINE_STEP_WIDTHS: f64 = 0.2;
/// The polygon operations round their points by far less than this.
const SNAP_M: f64 = 0.002;

/// Junctions so close together that they share a patch.
#[derive(Default)]
pub(super) struct Cluster {
    cuts: Vec<Cut>,
    /// Where roads only end, a disc fills the wedge on the outside of the corner, and rounds off the wider road.
    hubs: Vec<Hub>,
}

struct Cut {
    road: usize,
    range_m: RangeInclusive<f64>,
}

struct Hub {
    centre: DVec2,
    radius_m: f64,
}

pub(super) struct Patch {
    pub top: Mesh,
    pub kerb: Mesh,
}

/// The radius of a corner between two roads, from their half widths.
pub(super) fn fillet_m(half_widths_m: impl Iterator<Item = f64>) -> f64 {
    half_widths_m.fold(f64::INFINITY, f64::min)
}

fn half_width_m(roadway: &Roadway) -> f64 {
    f64::from(roadway.road.request.class.width) / 2.0
}

/// Gives each roadway its cuts and twists.
pub(super) fn cut_back(roadways: &mut [Roadway], junctions: &[Junction]) -> Vec<Cluster> {
    let mut wanted: Vec<Vec<(RangeInclusive<f64>, usize)>> = vec![Vec::new(); roadways.len()];
    for (index, junction) in junctions.iter().enumerate() {
        let gradient = plane_of(roadways, junction);
        let widest_m = junction.spots.iter().map(|spot| half_width_m(&roadways[spot.road])).fold(0.0, f64::max);
        for spot in &junction.spots {
            let range_m = clear_m(roadways, junction, spot, -1.0)..=clear_m(roadways, junction, spot, 1.0);
            roadways[spot.road].twists.push(Twist {
                at_m: spot.distance_m,
                gradient,
                reach_m: [1.3 * widest_m, 7.0 * widest_m],
            });
            wanted[spot.road].push((range_m, index));
        }
    }
    let (mut joined, mut cuts) = (UnionFind::new(junctions.len()), Vec::new());
    for (road, mut ranges) in wanted.into_iter().enumerate() {
        ranges.sort_by(|a, b| a.0.start().total_cmp(b.0.start()));
        ranges.dedup_by(|later, earlier| {
            let is_merged = *later.0.start() < earlier.0.end() + 1.0;
            if is_merged {
                earlier.0 = *earlier.0.start()..=earlier.0.end().max(*later.0.end());
                joined.union(earlier.1, later.1);
            }
            is_merged
        });
        roadways[road].cuts = ranges.iter().map(|(range_m, _)| range_m.clone()).collect();
        cuts.extend(ranges.into_iter().map(|(range_m, junction)| (junction, Cut { road, range_m })));
    }
    let mut clusters: Vec<Cluster> = junctions.iter().map(|_| Cluster::default()).collect();
    cuts.into_iter().for_each(|(junction, cut)| clusters[joined.find(junction)].cuts.push(cut));
    for (index, junction) in junctions.iter().enumerate() {
        let half_widths_m = || junction.spots.iter().map(|spot| half_width_m(&roadways[spot.road]));
        let is_end =
            |spot: &Spot| spot.distance_m < TOUCH_M || spot.distance_m > roadways[spot.road].length_m() - TOUCH_M;
        let radius_m = 0.999
            * if junction.spots.iter().all(is_end) {
                half_widths_m().fold(0.0, f64::max)
            } else {
                fillet_m(half_widths_m())
            };
        clusters[joined.find(index)].hubs.push(Hub { centre: junction.position.xy(), radius_m });
    }
    clusters.retain(|cluster| !cluster.cuts.is_empty());
    clusters
}

/// The gradient of the plane that best holds every road's grade and, far less firmly, its bank.
fn plane_of(roadways: &[Roadway], junction: &Junction) -> DVec2 {
    let (mut normal, mut sum, mut steepest) = (DMat2::ZERO, DVec2::ZERO, USUAL_STEEPEST_PLANE);
    for spot in &junction.spots {
        let road = roadways[spot.road].road;
        let foot = road.centreline().foot_at(spot.distance_m);
        // A road that just lies on the ground must not tip one that was engineered.
        let firmness = if road.request.class.is_engineered { 1.0 } else { 1e-3 };
        for (axis, slope, weight) in
            [(foot.forward, foot.grade, firmness), (foot.forward.perp(), -foot.bed.bank, 0.02 * firmness)]
        {
            normal += DMat2::from_cols(axis * axis.x, axis * axis.y) * weight;
            sum += axis * slope * weight;
        }
        steepest = steepest.max(foot.grade.abs());
    }
    (normal.inverse() * sum).clamp_length_max(steepest)
}

/// Where a road that leaves a junction one way is clear of the others and of their rounded corners, or meets a span.
fn clear_m(roadways: &[Roadway], junction: &Junction, spot: &Spot, side: f64) -> f64 {
    let own = &roadways[spot.road];
    let others = || junction.spots.iter().filter(|other| other.road != spot.road).map(|other| &roadways[other.road]);
    let step_m = half_width_m(own) / 4.0;
    let longest_m = 2.0 * LONGEST_CUT_WIDTHS * others().map(half_width_m).fold(half_width_m(own), f64::max);
    let mut at_m = spot.distance_m;
    while (at_m - spot.distance_m).abs() < longest_m {
        let next_m = at_m + side * step_m;
        if !(step_m..=own.length_m() - step_m).contains(&next_m) && (side > 0.0) == (next_m > own.length_m() - step_m) {
            return if side > 0.0 { own.length_m() } else { 0.0 };
        }
        let rib = own.rib_at(next_m);
        let is_clear_of = |other: &Roadway| {
            let foot = other.road.centreline().foot(rib.centre.xy());
            foot.apart_m
                > rib.width_m() / 2.0
                    + foot.bed.half_width_m
                    + 2.0 * fillet_m([own, other].into_iter().map(half_width_m))
        };
        if own.road.shape.span_at(next_m).is_some() && at_m != spot.distance_m {
            break;
        }
        at_m = next_m;
        if others().all(is_clear_of) {
            break;
        }
    }
    at_m
}

type Contour = Vec<[f64; 2]>;

struct Arm<'a> {
    ribs: &'a [Rib],
    /// Where its ribbon goes on.
    seams: Vec<Rib>,
    is_engineered: bool,
}

/// The roads of one patch.
struct Arms<'a> {
    arms: Vec<Arm<'a>>,
    seams: Vec<Rib>,
    kerb_m: f64,
    /// Polygon operations work from here, for precision.
    origin: DVec2,
    width_m: f64,
}

pub(super) fn fill(roadways: &[Roadway], cluster: &Cluster, kerb_m: f64) -> Patch {
    let ribs_of = |cut: &Cut| {
        let ribs = &roadways[cut.road].ribs;
        &ribs[ribs.partition_point(|rib| rib.distance_m < *cut.range_m.start())
            ..ribs.partition_point(|rib| rib.distance_m <= *cut.range_m.end())]
    };
    let half_widths_m = || cluster.cuts.iter().map(|cut| half_width_m(&roadways[cut.road]));
    let arm = |cut: &Cut| {
        let roadway = &roadways[cut.road];
        let inner_ends = [*cut.range_m.start(), *cut.range_m.end()]
            .into_iter()
            .filter(|&at_m| 0.0 < at_m && at_m < roadway.length_m());
        Arm {
            ribs: ribs_of(cut),
            seams: inner_ends.map(|at_m| roadway.rib_at(at_m)).collect(),
            is_engineered: roadway.road.request.class.is_engineered,
        }
    };
    let arms: Vec<Arm> = cluster.cuts.iter().map(arm).filter(|arm| arm.ribs.len() > 1).collect();
    let seams = arms.iter().flat_map(|arm| arm.seams.iter().copied()).collect();
    let arms = Arms { arms, seams, kerb_m, origin: cluster.hubs[0].centre, width_m: 2.0 * fillet_m(half_widths_m()) };
    let widest =
        cluster.cuts.iter().map(|cut| &roadways[cut.road]).max_by(|a, b| half_width_m(a).total_cmp(&half_width_m(b)));
    let mut patch = Patch {
        top: Mesh::new(Material::Junction(widest.map_or(0, |roadway| roadway.paving))),
        kerb: Mesh::new(Material::Structure),
    };
    let outlines: Vec<Vec<Vertex>> =
        arms.outline(&cluster.hubs).iter().map(|contour| arms.stitch(contour, &mut patch.kerb)).collect();
    arms.triangulate(&outlines, &mut patch.top);
    patch
}

/// The height that one road would give a point.
struct Say {
    height_m: f64,
    weight: f64,
    half_widths_off: f64,
    is_engineered: bool,
}

impl Arm<'_> {
    fn say_at(&self, point: DVec2) -> Option<Say> {
        let on_bay = |pair: &[Rib]| {
            let step = pair[1].centre - pair[0].centre;
            let share = (point - pair[0].centre.xy()).dot(step.xy()) / step.xy().length_squared().max(1e-12);
            let (within, half_width_m) = (share.clamp(0.0, 1.0), pair[0].width_m() / 2.0);
            let offset = (point - (pair[0].centre + step * within).xy()) / half_width_m;
            let bank = pair[0].bank + (pair[1].bank - pair[0].bank) * within;
            let height_m = pair[0].centre.z + step.z * share - bank * half_width_m * offset.dot(pair[0].left);
            // Beyond its end a road has far less to say than beside it.
            let remoteness = offset.length_squared() + 8.0 * offset.perp_dot(pair[0].left).powi(2);
            Say {
                height_m,
                weight: (remoteness + 1e-6).powi(-2),
                half_widths_off: offset.length(),
                is_engineered: self.is_engineered,
            }
        };
        let say = self.ribs.windows(2).map(on_bay).min_by(|a, b| a.half_widths_off.total_cmp(&b.half_widths_off))?;
        let from_seam = |rib: &Rib| {
            let across_m = (point - rib.centre.xy()).dot(rib.left).clamp(-rib.half_widths_m[0], rib.half_widths_m[1]);
            point.distance(rib.across(across_m).xy()) / rib.width_m()
        };
        let pull = self.seams.iter().map(|rib| (from_seam(rib) + 1e-3).powi(-2)).sum::<f64>();
        Some(Say { weight: say.weight * (1.0 + pull), ..say })
    }
}

impl Arms<'_> {
    /// The roads' union, with its inside corners rounded by growing it and shrinking it again.
    fn outline(&self, hubs: &[Hub]) -> Vec<Contour> {
        let local = |point: DVec2| (point - self.origin).to_array();
        let strip = |Arm { ribs, .. }: &Arm| -> Contour {
            let edge = |side: usize| ribs.iter().map(move |rib| local(rib.edges()[side].xy()));
            edge(0).chain(edge(1).rev()).collect()
        };
        let disc = |hub: &Hub| {
            (0..24)
                .map(|step| {
                    local(hub.centre + hub.radius_m * direction(f64::from(step) * std::f64::consts::TAU / 24.0))
                })
                .collect()
        };
        let mut parts: Vec<Contour> = self.arms.iter().map(strip).chain(hubs.iter().map(disc)).collect();
        let offset = |by_m: f64| OutlineStyle::new(by_m).line_join(LineJoin::Round(0.2));
        // Shrinking a little further keeps the result inside the roads, except at the corners.
        let rounded = parts
            .simplify_shape(FillRule::NonZero)
            .outline(&offset(self.width_m / 2.0))
            .outline(&offset(-0.51 * self.width_m));
        parts.extend(rounded.into_iter().flatten());
        parts.simplify_shape(FillRule::NonZero).into_iter().flatten().collect()
    }

    /// An outline's vertices, which at each seam are exactly the ribbon's. Everywhere else it gets a kerb.
    fn stitch(&self, contour: &Contour, kerb: &mut Mesh) -> Vec<Vertex> {
        let seams = &self.seams;
        let corner_of =
            |rib: &Rib, point: DVec2| rib.edges().into_iter().find(|edge| edge.xy().distance(point) < SNAP_M);
        let is_inside_seam = |point: &DVec2| {
            let is_on = |rib: &Rib| {
                let offset = *point - rib.centre.xy();
                offset.perp_dot(rib.left).abs() < SNAP_M
                    && (-rib.half_widths_m[0]..rib.half_widths_m[1]).contains(&offset.dot(rib.left))
            };
            seams.iter().any(|rib| is_on(rib) && corner_of(rib, *point).is_none())
        };
        let points: Vec<DVec2> = contour
            .iter()
            .map(|&point| self.origin + DVec2::from(point))
            .filter(|point| !is_inside_seam(point))
            .collect();
        let on_seam = |position: DVec3, rib: &Rib| Vertex { normal: rib.up(), position, uv: self.uv(position.xy()) };
        let vertex = |point: DVec2| {
            seams
                .iter()
                .find_map(|rib| Some(on_seam(corner_of(rib, point)?, rib)))
                .unwrap_or_else(|| self.vertex(point))
        };
        let mut outline = Vec::new();
        for (index, &start) in points.iter().enumerate() {
            let end = points[(index + 1) % points.len()];
            let is_seam = |rib: &&Rib| {
                corner_of(rib, start).zip(corner_of(rib, end)).is_some_and(|(first, second)| first != second)
            };
            if let Some(rib) = seams.iter().find(is_seam) {
                outline.extend([vertex(start), on_seam(rib.centre, rib)]);
                continue;
            }
            let steps = (start.distance(end) / (OUTLINE_STEP_WIDTHS * self.width_m)).ceil().clamp(1.0, 1000.0);
            let edge: Vec<Vertex> =
                (0..=steps as u32).map(|step| vertex(start.lerp(end, f64::from(step) / steps))).collect();
            edge.windows(2).for_each(|pair| add_wall(kerb, [pair[0].position, pair[1].position], self.kerb_m));
            outline.extend(&edge[..edge.len() - 1]);
        }
        outline
    }

    fn uv(&self, point: DVec2) -> DVec2 {
        (point - self.origin) / self.width_m
    }

    /// Each road's own surface counts by its nearness, so its centre line and its seams lie on the patch. A road that
    /// just lies on the ground has no say on an engineered one.
    fn height_m(&self, point: DVec2) -> f64 {
        let says: Vec<Say> = self.arms.iter().filter_map(|arm| arm.say_at(point)).collect();
        let off_engineered =
            says.iter().filter(|say| say.is_engineered).map(|say| say.half_widths_off - 1.0).fold(1.0, f64::min);
        let weight = |say: &Say| say.weight * if say.is_engineered { 1.0 } else { smoothstep(off_engineered) };
        says.iter().map(|say| weight(say) * say.height_m).sum::<f64>() / says.iter().map(weight).sum::<f64>()
    }

    fn vertex(&self, point: DVec2) -> Vertex {
        let step_m = self.width_m / 8.0;
        let rise = |axis: DVec2| {
            (self.height_m(point + axis * step_m) - self.height_m(point - axis * step_m)) / (2.0 * step_m)
        };
        Vertex {
            position: point.extend(self.height_m(point)),
            normal: DVec3::new(-rise(DVec2::X), -rise(DVec2::Y), 1.0).normalize(),
            uv: self.uv(point),
        }
    }

    fn triangulate(&self, outlines: &[Vec<Vertex>], mesh: &mut Mesh) {
        let edges = || {
            outlines.iter().flat_map(|outline| {
                outline.iter().zip(outline.iter().cycle().skip(1)).map(|(a, b)| [a, b].map(|end| end.position.xy()))
            })
        };
        let is_inside = |point: DVec2| {
            let passes_east = |[a, b]: &[DVec2; 2]| {
                (a.y > point.y) != (b.y > point.y) && a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) > point.x
            };
            edges().filter(passes_east).count() % 2 == 1
        };
        let mut triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        let insert = |triangulation: &mut ConstrainedDelaunayTriangulation<_>, mesh: &mut Mesh, vertex: Vertex| {
            let handle = triangulation
                .insert(spade::mitigate_underflow(Point2::new(vertex.position.x, vertex.position.y)))
                .ok()?;
            mesh.vertices.extend((handle.index() == mesh.vertices.len()).then_some(vertex));
            Some(handle)
        };
        for outline in outlines {
            let handles: Vec<_> =
                outline.iter().filter_map(|&vertex| insert(&mut triangulation, mesh, vertex)).collect();
            for (&from, &to) in handles.iter().zip(handles.iter().cycle().skip(1)).filter(|(from, to)| from != to) {
                triangulation.try_add_constraint(from, to);
            }
        }
        let spacing_m = 0.1 * self.width_m;
        for share in [0.0, 0.25, -0.25] {
            for point in self.arms.iter().flat_map(|arm| arm.ribs).map(|rib| rib.across(share * rib.width_m()).xy()) {
                let is_on_edge = |[a, b]: [DVec2; 2]| {
                    point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
                        < spacing_m
                };
                if mesh.vertices.iter().all(|vertex| vertex.position.xy().distance(point) > spacing_m)
                    && is_inside(point)
                    && !edges().any(is_on_edge)
                {
                    insert(&mut triangulation, mesh, self.vertex(point));
                }
            }
        }
        let triangles =
            triangulation.inner_faces().map(|face| face.vertices().map(|vertex| vertex.fix().index() as u32));
        // Points on a straight edge leave slivers outside it, whose middles can be on either side.
        let is_kept = |triangle: &[u32; 3]| {
            let [a, b, c] = mesh.corners(*triangle).map(DVec3::truncate);
            (b - a).perp_dot(c - a) > 1e-9 && is_inside((a + b + c) / 3.0)
        };
        mesh.triangles = triangles.filter(is_kept).collect();
    }
}
