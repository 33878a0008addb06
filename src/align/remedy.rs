//! A change to a request that makes a road possible.

use std::fmt;

use crate::quantity::units;
use crate::road::values::{Grade, Metres};
use crate::road::{ClassValues, RoadRequest, Stop, Structures};

/// A change that was tried, and gave a road that passed the audit.
#[derive(Clone, Debug, PartialEq)]
pub struct Remedy(pub(super) Vec<Loosening>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loosening {
    Grade(f64),
    Radius(f64),
    Earthwork(f64),
    Structures(Structures),
    LongestBridge(f64),
    LongestTunnel(f64),
    /// No fixed tangent is longer than this.
    Tangents(f64),
    FreeWaypoints,
}

impl Remedy {
    pub fn apply_to(&self, values: &mut ClassValues) {
        for change in &self.0 {
            match *change {
                Loosening::Grade(percent) => values.max_grade = Some(Grade(percent)),
                Loosening::Radius(radius_m) => values.min_radius = Some(Metres(radius_m)),
                Loosening::Earthwork(depth_m) => values.max_earthwork = Some(Metres(depth_m)),
                Loosening::Structures(structures) => values.structures = Some(structures),
                Loosening::LongestBridge(length_m) => values.max_bridge = Some(Metres(length_m)),
                Loosening::LongestTunnel(length_m) => values.max_tunnel = Some(Metres(length_m)),
                Loosening::Tangents(_) | Loosening::FreeWaypoints => {}
            }
        }
    }

    /// Whether it unfixes every waypoint's heading, height and tangent length.
    pub fn frees_waypoints(&self) -> bool {
        self.0.contains(&Loosening::FreeWaypoints)
    }

    /// A fixed tangent's length after the change.
    pub fn shortened(&self, tangent: Metres) -> Metres {
        self.0.iter().fold(tangent, |tangent, change| match *change {
            Loosening::Tangents(longest_m) => Metres(tangent.0.min(longest_m)),
            _ => tangent,
        })
    }

    pub fn applied_to(&self, request: &RoadRequest) -> RoadRequest {
        let mut values = ClassValues::default();
        self.apply_to(&mut values);
        let changed = |stop: &Stop| match self.frees_waypoints() && stop.is_fixed() {
            true => Stop { pad_m: stop.pad_m, ..stop.at.into() },
            false => Stop { tangent_m: stop.tangent_m.map(|length_m| self.shortened(Metres(length_m)).0), ..*stop },
        };
        let stops = request.stops.iter().map(changed).collect();
        RoadRequest { stops, class: request.class.with(&values), ..request.clone() }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let phrase = |change: &Loosening| match *change {
            Loosening::Grade(percent) => format!("a steepest grade of {percent}%"),
            Loosening::Radius(radius_m) => format!("a tightest turn of {radius_m} m"),
            Loosening::Earthwork(depth_m) => format!("{depth_m} m of cut and fill"),
            Loosening::Structures(Structures::Both) => "bridges and tunnels".into(),
            Loosening::Structures(_) => "bridges".into(),
            Loosening::LongestBridge(length_m) => format!("a bridge of up to {}", units::metres(length_m)),
            Loosening::LongestTunnel(length_m) => format!("a tunnel of up to {}", units::metres(length_m)),
            Loosening::Tangents(length_m) => format!("fixed tangents of at most {length_m} m"),
            Loosening::FreeWaypoints => "waypoints with no fixed heading, height or tangent".into(),
        };
        out.write_str(&match &self.0.iter().map(phrase).collect::<Vec<_>>()[..] {
            [most @ .., last] if !most.is_empty() => format!("{}, and {last}", most.join(", ")),
            one => one.concat(),
        })
    }
}
