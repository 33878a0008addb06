//! A road measured along its length.

use glam::{DVec3, Vec3Swizzles};

use crate::curve::Spline;
use crate::terrain::Heightmap;

/// Enough for a profile across a wide screen.
const MAX_STATIONS: f64 = 4000.0;

#[derive(Clone, Copy, Debug)]
pub struct Station {
    pub distance_m: f64,
    pub position: DVec3,
    pub ground_m: f64,
    /// Rise over plan distance.
    pub grade: f64,
}

#[derive(Debug)]
pub struct Summary {
    /// At equal steps from the start to the end.
    pub stations: Vec<Station>,
    pub climb_m: f64,
    pub descent_m: f64,
    pub steepest_grade: f64,
}

impl Summary {
    pub fn station_near(&self, distance_m: f64) -> &Station {
        let index = (distance_m / self.stations[1].distance_m).round() as usize;
        &self.stations[index.min(self.stations.len() - 1)]
    }

    pub fn of(spline: &Spline, heights: &Heightmap) -> Self {
        let length_m = spline.length();
        let step_m = (heights.detail_m() / 2.0).clamp(length_m / MAX_STATIONS, length_m / 64.0);
        let station = |distance_m: f64| {
            let (position, tangent) = (spline.point_at(distance_m), DVec3::from(spline.tangent_at(distance_m)));
            let grade = tangent.z / tangent.xy().length().max(1e-9);
            Station { distance_m, position, ground_m: heights.height_at(position.xy()), grade }
        };
        let stations: Vec<Station> = spline.stations(step_m).map(station).collect();
        let steps = || stations.windows(2).map(|pair| pair[1].position - pair[0].position);
        Self {
            climb_m: steps().map(|step| step.z.max(0.0)).sum(),
            descent_m: steps().map(|step| (-step.z).max(0.0)).sum(),
            steepest_grade: stations.iter().map(|station| station.grade.abs()).fold(0.0, f64::max),
            stations,
        }
    }
}
