//! Writing a road's geometry into the document, and taking it out again.

use std::sync::Arc;

use glam::Vec3Swizzles;

use super::{Anchor, LockedStretch, Road, Waypoint};
use crate::road::Alignment;

impl Road {
    pub fn has_locks(&self) -> bool {
        self.via.iter().any(Waypoint::is_locked)
    }

    /// Whether its locked stretches get a bridge or a tunnel wherever they need one.
    pub fn spans_freely(&self) -> bool {
        self.via.iter().any(|via| matches!(&via.anchor, Anchor::Locked(stretch) if stretch.spans.is_none()))
    }

    pub fn with_free_spans(&self) -> Self {
        let mut road = self.clone();
        for via in &mut road.via {
            if let Anchor::Locked(stretch) = &mut via.anchor {
                Arc::make_mut(stretch).spans = None;
            }
        }
        road
    }

    pub fn unlocked(&self) -> Self {
        Self { via: self.via.iter().filter(|via| !via.is_locked()).cloned().collect(), ..self.clone() }
    }

    /// The road with just the marked segments of `alignment` locked. `stop_knots` has the knot at each of its waypoints,
    /// and a plain point moves with its knot, unless it is a drawn corner. Stretches end at via points, so that unlocking gives those back.
    pub fn locked_to(&self, alignment: &Alignment, stop_knots: &[usize], is_locked: &[bool]) -> Option<Self> {
        let mut road = self.unlocked();
        if stop_knots.len() != road.via.len() + 2 {
            return None;
        }
        let corners = road.corners();
        for ((waypoint, &knot), is_corner) in road.waypoints_mut().zip(stop_knots).zip(corners) {
            if let (Anchor::Point(point), false) = (&mut waypoint.anchor, is_corner) {
                *point = alignment.spline.knots()[knot].point().xy();
            }
        }
        let spans_freely = self.spans_freely();
        let mut vias = std::mem::take(&mut road.via).into_iter();
        for leg in stop_knots.windows(2) {
            let mut first = leg[0];
            for run in is_locked.get(leg[0]..leg[1])?.chunk_by(bool::eq) {
                if run[0] {
                    let Alignment { spline, spans } = alignment.between_knots(first, first + run.len())?;
                    let stretch = LockedStretch { knots: spline, spans: (!spans_freely).then_some(spans) };
                    road.via.push(Anchor::Locked(Arc::new(stretch)).into());
                }
                first += run.len();
            }
            road.via.extend(vias.next());
        }
        Some(road)
    }
}
