//! How each kind of road looks on a map. It goes by a class's values, so that a designer's own classes get a look too.

use eframe::egui::Color32;

use super::theme;
use crate::road::Class;

#[derive(Clone, Copy, PartialEq)]
pub enum RoadStyle {
    Railway,
    Highway,
    Main,
    Minor,
    Track,
    Trail,
    /// It has no limits, and lies on the ground.
    Geodesic,
}

impl RoadStyle {
    pub fn of(class: &Class) -> Self {
        match f64::from(class.width) {
            _ if class.is_railway => Self::Railway,
            _ if !class.is_engineered => Self::Geodesic,
            ..2.5 => Self::Trail,
            ..5.0 => Self::Track,
            ..7.0 => Self::Minor,
            ..12.0 => Self::Main,
            _ => Self::Highway,
        }
    }

    pub fn fill(self) -> Color32 {
        match self {
            Self::Railway | Self::Minor | Self::Trail => theme::ROAD,
            Self::Highway => Color32::from_rgb(236, 128, 146),
            Self::Main => Color32::from_rgb(255, 244, 140),
            Self::Track => Color32::from_rgb(214, 178, 128),
            Self::Geodesic => Color32::from_rgb(190, 216, 240),
        }
    }

    /// The length of the dark dashes along it, in points.
    pub fn dash_points(self) -> Option<f32> {
        match self {
            Self::Railway => Some(9.0),
            Self::Trail => Some(3.0),
            _ => None,
        }
    }
}
