//! The deepest cut and the highest fill on a short interval of road.
//!
//! Both tend to lie on a crease of the ground, between any evenly spaced samples.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::curve::hermite::Jet;
use crate::terrain::Heightmap;

/// Where the road is furthest below or above the ground.
#[derive(Clone, Copy)]
pub struct Peak {
    pub above_ground_m: f64,
    /// The parameter, from the middle of the interval.
    pub offset: f64,
}

pub struct ProbeInterval<'a> {
    pub heights: &'a Heightmap,
    /// At its middle.
    pub jet: Jet,
    /// The parameter at its ends, from its middle.
    pub offsets: [f64; 2],
}

impl ProbeInterval<'_> {
    #[inline]
    fn position(&self, offset: f64) -> DVec3 {
        self.jet.position + offset * (self.jet.velocity + offset / 2.0 * self.jet.acceleration)
    }

    /// The lowest and the highest, with the interval moved by `shift` in plan. Voids are left out.
    pub fn peaks(&self, shift: DVec2) -> [Peak; 2] {
        let mut peaks = [f64::INFINITY, f64::NEG_INFINITY].map(|above_ground_m| Peak { above_ground_m, offset: 0.0 });
        for end in self.offsets {
            let (from, to) = (self.jet.position.xy() + shift, self.position(end).xy() + shift);
            let offset_per_m = end / from.distance(to).max(1e-12);
            for point in [from].into_iter().chain(self.heights.crossings(from, to)) {
                let offset = offset_per_m * from.distance(point);
                let position = self.position(offset);
                let peak = Peak { above_ground_m: position.z - self.heights.height_at(position.xy() + shift), offset };
                if peak.above_ground_m < peaks[0].above_ground_m {
                    peaks[0] = peak;
                }
                if peak.above_ground_m > peaks[1].above_ground_m {
                    peaks[1] = peak;
                }
            }
        }
        peaks
    }
}
