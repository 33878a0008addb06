//! The bed that each stretch of road or pad asks for, with slopes out to the ground.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::window::bounds;
use crate::road::{Hand, Station};
use crate::surface::build::Surface;
use crate::surface::corridor::LONGEST_STEP_M;
use crate::surface::junction::Patch;
use crate::surface::pad::Pad;

/// A corner that stands out less is on its road's own bed.
const LEAST_CORNER_M: f64 = 0.3;
const PAD_SLOPES: Slopes = Slopes { cut_run: 1.0, fill_run: 1.5, reaches_m: [Pad::SLOPE_REACH_M; 2] };

pub(super) struct SideSlopes {
    pub footprint: Footprint,
    pub slopes: Slopes,
    pub shoulder_m: f64,
    /// Level ground reaches this far from the edge. It takes in every cell that the road touches, since a heightmap
    /// can't change slope inside one.
    pub verge_m: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Slopes {
    pub cut_run: f64,
    pub fill_run: f64,
    /// To the right, and to the left.
    pub reaches_m: [f64; 2],
}

pub(super) enum Footprint {
    /// The ground to both sides of the road between two stations.
    Segment([BedSection; 2]),
    /// The ground beyond a road's end. The sign says which way that is. At a junction the end is round.
    End {
        section: BedSection,
        /// Away from the road.
        grade: f64,
        sign: f64,
        is_round: bool,
    },
    Pad(Pad),
    /// The ground around a point of a junction's rounded corner, which stands out from its roads.
    Corner(Pad),
}

/// As much of a station as a bed needs, worked out once for all the samples beside it.
#[derive(Clone, Copy)]
pub(super) struct BedSection {
    pub centre: DVec3,
    pub left: DVec2,
    /// To the right, and to the left.
    pub edges_m: [f64; 2],
    pub bank: f64,
    pub crown: f64,
}

impl BedSection {
    fn of(station: &Station) -> Self {
        let (bank, crown) = (station.section.bank, station.section.crown);
        Self { centre: station.position, left: station.left(), edges_m: station.edge_offsets_m(), bank, crown }
    }

    pub fn width_m(&self) -> f64 {
        self.edges_m[0] + self.edges_m[1]
    }
}

/// An earthwork reaches over up to `stride` steps between stations, where those are short.
pub(super) fn earthworks(surface: &Surface, cell_m: DVec2, stride: usize) -> Vec<SideSlopes> {
    let pad = |&pad: &Pad| SideSlopes {
        footprint: Footprint::Pad(pad),
        slopes: PAD_SLOPES,
        shoulder_m: 0.0,
        verge_m: 0.7 * cell_m.length(),
    };
    let mut earthworks: Vec<SideSlopes> = surface.pads.iter().map(pad).collect();
    for corridor in &surface.corridors {
        let class = &corridor.road.request.class;
        let shoulder_m = corridor.verge_m();
        let mut add = |footprint: Footprint, across: DVec2, at_m: f64| {
            let slopes = Slopes {
                cut_run: class.cut_slope.into(),
                fill_run: class.fill_slope.into(),
                reaches_m: Hand::BOTH.map(|hand| corridor.slope_reach_m(at_m, hand)),
            };
            earthworks.push(SideSlopes {
                footprint,
                slopes,
                shoulder_m,
                verge_m: shoulder_m.max(across.abs().dot(cell_m)),
            });
        };
        for (_, stations) in corridor.runs().into_iter().filter(|(segment, _)| segment.span.is_none()) {
            let mut rest = stations;
            while let [first, next, ..] = *rest {
                let is_near = |own: &&Station| own.distance_m <= next.distance_m.max(first.distance_m + LONGEST_STEP_M);
                rest = &rest[rest[1..].iter().take(stride).take_while(is_near).count()..];
                add(Footprint::Segment([&first, &rest[0]].map(BedSection::of)), first.left(), first.distance_m);
            }
            for (end, sign) in [(stations[0], -1.0), (stations[stations.len() - 1], 1.0)] {
                if end.distance_m == 0.0 || end.distance_m == corridor.length_m() {
                    let grade = sign * end.tangent().z / end.tangent().xy().length().max(0.1);
                    add(
                        Footprint::End {
                            section: BedSection::of(&end),
                            grade,
                            sign,
                            is_round: corridor.segment_at(end.distance_m).is_cut,
                        },
                        cell_m.normalize(),
                        end.distance_m,
                    );
                }
            }
        }
    }
    earthworks.extend(surface.patches.iter().flat_map(|patch| around_corners(surface, patch, cell_m)));
    earthworks
}

fn around_corners(surface: &Surface, patch: &Patch, cell_m: DVec2) -> Vec<SideSlopes> {
    let at_corner = |&point: &DVec3| {
        let near = patch.nearest(&surface.corridors, point);
        let (corridor, station) = (&surface.corridors[near.road], near.station);
        let out_m = station.position.xy().distance(point.xy()) - station.half_width_m();
        let class = &corridor.road.request.class;
        let gradient = station.forward * station.grade - station.left() * station.section.bank;
        // A disc that touches the outline from inside fills the corner.
        let radius_m = out_m.min(patch.corner_m / 2.0) / 2.0;
        let inward = (station.position - point).xy().normalize_or_zero() * radius_m;
        let centre = point + inward.extend(gradient.dot(inward));
        (out_m > LEAST_CORNER_M && station.span.is_none() && !patch.is_on_island(point)).then(|| SideSlopes {
            footprint: Footprint::Corner(Pad { centre, radius_m, gradient, is_bed: true }),
            slopes: Slopes {
                cut_run: class.cut_slope.into(),
                fill_run: class.fill_slope.into(),
                reaches_m: [class.slope_reach.into(); 2],
            },
            shoulder_m: corridor.verge_m(),
            verge_m: corridor.verge_m().max(0.7 * cell_m.length()),
        })
    };
    patch.borders.iter().flat_map(|border| border.iter().step_by(2)).filter_map(at_corner).collect()
}

impl SideSlopes {
    fn furthest_m(&self) -> f64 {
        self.furthest_on_m(Hand::Right).max(self.furthest_on_m(Hand::Left))
    }

    pub fn furthest_on_m(&self, hand: Hand) -> f64 {
        self.verge_m.max(self.shoulder_m + self.slopes.reaches_m[usize::from(hand == Hand::Left)])
    }

    pub fn bounds(&self) -> [DVec2; 2] {
        match &self.footprint {
            Footprint::Segment(sections) => {
                let tips = |own: &BedSection| {
                    let offsets_m = [-own.edges_m[0] - self.furthest_m(), own.edges_m[1] + self.furthest_m()];
                    offsets_m.map(|offset_m| own.centre + (own.left * offset_m).extend(0.0))
                };
                // In a bend the far edge bulges beyond the sections' tips.
                let bulge_m = 0.5 + self.furthest_m() * sections[0].left.distance_squared(sections[1].left);
                bounds(sections.iter().flat_map(tips), DVec2::splat(bulge_m))
            }
            Footprint::End { section, .. } => {
                bounds([section.centre], DVec2::splat(section.width_m() + self.furthest_m()))
            }
            Footprint::Pad(pad) | Footprint::Corner(pad) => {
                bounds([pad.centre], DVec2::splat(pad.radius_m + self.furthest_m()))
            }
        }
    }

    /// At least those of `cols` that have a bearing. A segment's strip is a small part of its box.
    pub fn cols_in(&self, row: i32, cols: RangeInclusive<i32>, cell_m: DVec2) -> RangeInclusive<i32> {
        let (mut west, mut east) = cols.into_inner();
        let [first, second] = match &self.footprint {
            Footprint::Segment(sections) => sections,
            Footprint::End { .. } => return west..=east,
            Footprint::Pad(pad) | Footprint::Corner(pad) => {
                let (reach_m, north_m) = (pad.radius_m + self.furthest_m(), f64::from(row) * cell_m.y - pad.centre.y);
                let half_m = (reach_m * reach_m - north_m * north_m).max(0.0).sqrt();
                let [from, to] = [-half_m, half_m].map(|by_m| ((pad.centre.x + by_m) / cell_m.x) as i32);
                return west.max(from)..=east.min(to + 1);
            }
        };
        for (section, inward) in [(first, -first.left.perp()), (second, second.left.perp())] {
            let north_m = f64::from(row) * cell_m.y - section.centre.y;
            let edge_col = (section.centre.x * inward.x - north_m * inward.y) / (inward.x * cell_m.x);
            if inward.x > 1e-3 {
                west = west.max(edge_col as i32);
            } else if inward.x < -1e-3 {
                east = east.min((edge_col + 1.0) as i32);
            }
        }
        west..=east
    }
}
