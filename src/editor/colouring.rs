//! Colours that show a road's grade, curvature or earthwork against its limits.

use eframe::egui::Color32;
use serde::{Deserialize, Serialize};

use super::theme;
use crate::quantity::units;
use crate::road::{LaidRoad, Limits, ProfilePoint};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Colouring {
    Plain,
    Grade,
    Curvature,
    Earthwork,
}

/// Bands of colour, with labels spread evenly from one end to the other.
pub struct Ramp {
    pub title: &'static str,
    pub colours: Vec<Color32>,
    pub labels: Vec<String>,
}

/// Both read in order without telling red from green.
const RISING: [Color32; 4] =
    [theme::ROAD, Color32::from_rgb(255, 214, 84), Color32::from_rgb(244, 116, 44), Color32::from_rgb(170, 22, 70)];
const DIVERGING: [Color32; 3] = [theme::CUT, theme::ROAD, theme::FILL];
/// Few enough that a road is drawn in long runs of one colour.
const STEPS: f64 = 12.0;

/// The values at the ends of the ramps: a road's limits or, where it has none, values that stand out.
struct ColourScale {
    grade: f64,
    radius_m: f64,
    earthwork_m: f64,
}

impl ColourScale {
    fn of(road: &LaidRoad) -> Self {
        let of_limits = |limits: Limits| Self {
            grade: limits.max_grade,
            radius_m: limits.min_radius_m,
            earthwork_m: limits.max_earthwork_m,
        };
        road.request.class.limits().map_or(Self { grade: 0.3, radius_m: 10.0, earthwork_m: 3.0 }, of_limits)
    }
}

impl Colouring {
    pub const ALL: [Self; 4] = [Self::Plain, Self::Grade, Self::Curvature, Self::Earthwork];

    pub fn label(self) -> &'static str {
        match self {
            Self::Plain => "Plain",
            Self::Grade => "Grade",
            Self::Curvature => "Curvature",
            Self::Earthwork => "Earthwork",
        }
    }

    /// `None` for plain roads.
    pub fn colour(self, road: &LaidRoad, at: &ProfilePoint) -> Option<Color32> {
        let scale = ColourScale::of(road);
        let share = match self {
            Self::Plain => return None,
            Self::Grade => at.grade.abs() / scale.grade,
            Self::Curvature => at.curvature_per_m.abs() * scale.radius_m,
            Self::Earthwork => 0.5 + 0.5 * at.earthwork_m() / scale.earthwork_m,
        };
        Some(self.ramp((share * STEPS).round() / STEPS))
    }

    fn ramp(self, share: f64) -> Color32 {
        theme::along_ramp(if self == Self::Earthwork { &DIVERGING } else { &RISING }, share)
    }

    /// With the limits of the selected road, if there is one.
    pub fn ramp_for(self, selected: Option<&LaidRoad>) -> Option<Ramp> {
        let labels: [String; 2] = match (self, selected.map(ColourScale::of)) {
            (Self::Plain, _) => return None,
            (Self::Grade, None) => ["level".into(), "steepest allowed".into()],
            (Self::Grade, Some(scale)) => {
                ["level".into(), format!("{}% grade", units::rounded(100.0 * scale.grade, 1))]
            }
            (Self::Curvature, None) => ["straight".into(), "tightest allowed".into()],
            (Self::Curvature, Some(scale)) => ["straight".into(), format!("{} radius", units::metres(scale.radius_m))],
            (Self::Earthwork, None) => ["deepest cut".into(), "highest fill".into()],
            (Self::Earthwork, Some(scale)) => {
                ["cut", "fill"].map(|kind| format!("{} {kind}", units::metres(scale.earthwork_m)))
            }
        };
        let colours = (0..=STEPS as u8).map(|step| self.ramp(f64::from(step) / STEPS)).collect();
        Some(Ramp { title: "Roads", colours, labels: labels.into() })
    }
}
