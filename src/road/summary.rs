//! A road measured along its length.

use glam::{DVec3, Vec3Swizzles};

use super::section::{Earthwork, Section};
use super::{Class, Span};
use crate::curve::Spline;
use crate::route::{Effort, SpanKind};
use crate::terrain::Heightmap;

#[derive(Clone, Copy, Debug)]
pub struct Station {
    pub distance_m: f64,
    pub position: DVec3,
    /// NaN over a void.
    pub ground_m: f64,
    /// Rise over plan distance.
    pub grade: f64,
    /// In plan, and positive to the left.
    pub curvature_per_m: f64,
    pub section: Section,
    pub span: Option<SpanKind>,
}

impl Station {
    /// Positive on fill, negative in cut, and 0 on a span.
    pub fn earthwork_m(&self) -> f64 {
        if self.span.is_some() || self.ground_m.is_nan() { 0.0 } else { self.position.z - self.ground_m }
    }
}

#[derive(Debug)]
pub struct Summary {
    /// At equal steps from the start to the end.
    pub stations: Vec<Station>,
    pub climb_m: f64,
    pub descent_m: f64,
    pub steepest_grade: f64,
    pub tightest_radius_m: f64,
    /// The deepest cut and the highest fill.
    pub depths_m: Earthwork,
    pub volumes_m3: Earthwork,
}

impl Summary {
    pub fn of(spline: &Spline, spans: &[Span], class: &Class, heights: &Heightmap, effort: Effort) -> Self {
        let length_m = spline.length();
        let max_stations = if effort == Effort::Full { 6000.0 } else { 1500.0 };
        let step_m =
            (heights.detail_m() / 2.0).min(class.min_radius.0 / 8.0).clamp(length_m / max_stations, length_m / 64.0);
        let station = |distance_m: f64| {
            let jet = spline.jet_at(distance_m);
            Station {
                distance_m,
                position: jet.position,
                ground_m: heights.height_at(jet.position.xy()),
                grade: jet.grade(),
                curvature_per_m: jet.curvature_per_m(),
                section: class.section(jet.curvature_per_m()),
                span: Span::kind_at(spans, distance_m),
            }
        };
        let stations: Vec<Station> = spline.stations(step_m).map(station).collect();
        let rises_m = || stations.windows(2).map(|pair| pair[1].position.z - pair[0].position.z);
        let largest = |value: fn(&Station) -> f64| stations.iter().map(value).fold(0.0, f64::max);
        Self {
            climb_m: rises_m().map(|rise_m| rise_m.max(0.0)).sum(),
            descent_m: rises_m().map(|rise_m| (-rise_m).max(0.0)).sum(),
            steepest_grade: largest(|at| at.grade.abs()),
            tightest_radius_m: largest(|at| at.curvature_per_m.abs()).recip(),
            depths_m: Earthwork { cut: largest(|at| -at.earthwork_m()), fill: largest(Station::earthwork_m) },
            volumes_m3: if class.is_engineered { volumes_m3(&stations, class, heights) } else { Earthwork::default() },
            stations,
        }
    }

    pub fn station_near(&self, distance_m: f64) -> &Station {
        let index = (distance_m / self.stations[1].distance_m).round() as usize;
        &self.stations[index.min(self.stations.len() - 1)]
    }
}

fn volumes_m3(stations: &[Station], class: &Class, heights: &Heightmap) -> Earthwork {
    let mut volumes = Earthwork::default();
    for pair in stations.windows(2).filter(|pair| pair[0].span.is_none()) {
        let step = (pair[1].position - pair[0].position).xy();
        let centre = pair[0].position.midpoint(pair[1].position);
        let areas = class.earthwork_areas(heights, centre, step.normalize_or_zero().perp(), pair[0].section);
        volumes.cut += areas.cut * step.length();
        volumes.fill += areas.fill * step.length();
    }
    volumes
}
