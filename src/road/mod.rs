//! A road as plain data: what is asked of it, its alignment and cross-section, its price and its audit.
//!
//! Nothing here knows how a road is found.

mod alignment;
mod audit;
mod band;
mod bound;
mod centreline;
mod class;
mod design_speed;
mod laid;
mod lead;
mod legs;
mod limits;
mod mark;
mod meeting;
mod metric;
mod neighbours;
mod price;
mod remedy;
mod request;
mod roadside;
mod sections;
mod span;
mod station;
mod stop;
mod summary;
mod template;
mod totals;
pub mod values;

pub use alignment::Alignment;
pub use audit::{
    ABUTMENT_SHARE, Audit, HEIGHT_SHARE, Standard, Violation, ViolationKind, ViolationPoint, audit, for_each_near_pair,
    inspect, inspect_overlaps, likely_spans, roads_near, violations_against,
};
pub use band::OffsetBand;
pub use bound::{DetourBound, Ellipse, Incumbent};
pub use centreline::{Centreline, Projection};
pub use class::{BUILT_IN_CLASSES, Class, ClassValues, CrossingStyle, GEODESIC, Structures};
pub use design_speed::VerticalCurves;
pub use laid::LaidRoad;
pub use lead::Switch;
pub use legs::Leg;
pub use limits::{Crossings, Limits, SpanRule};
pub use mark::{GradeRule, Mark, PlacedMark};
pub use meeting::{Meeting, Passage, meetings, self_crossings};
pub use metric::Lambda;
pub use neighbours::{HEADROOM_M, KeepOut, Neighbours, TOUCH_M};
pub use price::{CostWeights, Price, RecentTurning};
pub use remedy::{Loosening, Remedy};
pub use request::{LegRequest, LockedAlignment, Plan, RoadRequest, default_tolerance_m};
pub use roadside::{CentreLine, Furniture, Hand, Placing, RoadsideValues};
pub use span::{Span, SpanChoice, SpanKind};
pub use station::Station;
pub use stop::{Corner, CornerAnchor, Stop};
pub use summary::{ProfilePoint, Sampling};
pub use template::{CrossSection, Template};
pub use totals::Totals;
