//! A road measured along its length.

use std::ops::Deref;

use glam::Vec3Swizzles;
use rayon::prelude::*;

use super::alignment::Alignment;
use super::class::Class;
use super::sections::Sections;
use super::station::Station;
use super::template::{CutAndFill, Template};
use crate::terrain::Heightmap;

const STATIONS_PER_JOB: usize = 512;
const MAX_STEPS_PER_SLICE: f64 = 5.0;

/// How closely a road is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampling {
    Coarse,
    Fine,
}

/// A station with the ground under it.
#[derive(Clone, Copy, Debug)]
pub struct ProfilePoint {
    pub station: Station,
    /// NaN over a void, as the heightmap has it.
    pub ground_m: f64,
}

impl Deref for ProfilePoint {
    type Target = Station;

    fn deref(&self) -> &Station {
        &self.station
    }
}

impl ProfilePoint {
    /// At equal steps from the start to the end.
    pub fn along(
        alignment: &Alignment,
        class: &Class,
        sections: &Sections,
        heights: &Heightmap,
        sampling: Sampling,
    ) -> Vec<Self> {
        let length_m = alignment.spline.length();
        let max_stations = if sampling == Sampling::Fine { 6000.0 } else { 1500.0 };
        let step_m =
            (heights.detail_m() / 2.0).min(class.min_radius.0 / 8.0).clamp(length_m / max_stations, length_m / 64.0);
        let point = |distance_m: f64| {
            let station = alignment.station_at(sections, distance_m);
            Self { station, ground_m: heights.height_at(station.position.xy()) }
        };
        alignment
            .spline
            .stations(step_m)
            .collect::<Vec<_>>()
            .into_par_iter()
            .with_min_len(STATIONS_PER_JOB)
            .map(point)
            .collect()
    }

    /// Positive on fill, negative in cut, and 0 on a span.
    pub fn earthwork_m(&self) -> f64 {
        if self.span.is_some() || self.ground_m.is_nan() { 0.0 } else { self.position.z - self.ground_m }
    }
}

#[derive(Debug)]
pub struct Summary {
    /// At equal steps from the start to the end.
    pub stations: Vec<ProfilePoint>,
    pub climb_m: f64,
    pub descent_m: f64,
    pub steepest_grade: f64,
    pub tightest_radius_m: f64,
    /// The deepest cut and the highest fill.
    pub depths_m: CutAndFill,
    pub volumes_m3: CutAndFill,
}

impl Summary {
    pub fn of(
        alignment: &Alignment,
        class: &Class,
        sections: &Sections,
        heights: &Heightmap,
        sampling: Sampling,
    ) -> Self {
        let stations = ProfilePoint::along(alignment, class, sections, heights, sampling);
        let rises_m = || stations.windows(2).map(|pair| pair[1].position.z - pair[0].position.z);
        let largest = |value: fn(&ProfilePoint) -> f64| stations.iter().map(value).fold(0.0, f64::max);
        Self {
            climb_m: rises_m().map(|rise_m| rise_m.max(0.0)).sum(),
            descent_m: rises_m().map(|rise_m| (-rise_m).max(0.0)).sum(),
            steepest_grade: largest(|at| at.grade.abs()),
            tightest_radius_m: largest(|at| at.curvature_per_m.abs()).recip(),
            depths_m: CutAndFill { cut: largest(|at| -at.earthwork_m()), fill: largest(ProfilePoint::earthwork_m) },
            volumes_m3: if class.is_engineered {
                volumes_m3(&stations, &class.template(), heights)
            } else {
                CutAndFill::default()
            },
            stations,
        }
    }

    pub fn station_near(&self, distance_m: f64) -> &ProfilePoint {
        let index = (distance_m / self.stations[1].distance_m).round() as usize;
        &self.stations[index.min(self.stations.len() - 1)]
    }
}

fn volumes_m3(stations: &[ProfilePoint], template: &Template, heights: &Heightmap) -> CutAndFill {
    // An odd number of steps share the section of the middle one. A span's end starts a new slice.
    let steps_per_slice = (template.width_m / stations[1].distance_m).clamp(1.0, MAX_STEPS_PER_SLICE) as usize | 1;
    let steps: Vec<&[ProfilePoint; 2]> = stations.array_windows().collect();
    let grounded = steps.split(|[start, _]| start.span.is_some());
    let slices: Vec<&[&[ProfilePoint; 2]]> = grounded.flat_map(|run| run.chunks(steps_per_slice)).collect();
    let slice_m3 = |slice: &[&[ProfilePoint; 2]]| {
        let [start, end] = slice[slice.len() / 2];
        let (step, centre) = ((end.position - start.position).xy(), start.position.midpoint(end.position));
        let areas = template.earthwork_areas(heights, centre, step.normalize_or_zero().perp(), start.section);
        let length_m = step.length() * slice.len() as f64;
        CutAndFill { cut: areas.cut * length_m, fill: areas.fill * length_m }
    };
    // Summed in order, so that the threads leave no trace in the result.
    let slices_m3: Vec<CutAndFill> = slices.into_par_iter().with_min_len(STATIONS_PER_JOB / 2).map(slice_m3).collect();
    CutAndFill { cut: slices_m3.iter().map(|step| step.cut).sum(), fill: slices_m3.iter().map(|step| step.fill).sum() }
}
