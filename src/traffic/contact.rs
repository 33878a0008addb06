//! Whether two vehicles touch during one tick, and when.

use glam::{DVec3, Vec3Swizzles};

use super::pairing::Bounds;
use crate::road::HEADROOM_M;

/// Vehicles this much further above each other than their slope explains are on different roads, however large they are.
const LEVELS_APART_M: f64 = HEADROOM_M - 1.0;

/// A vehicle's straight move through the part of a tick for which it exists.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub ends: [DVec3; 2],
    pub times_s: [f64; 2],
    pub radius_m: f64,
}

impl Sweep {
    pub fn bounds(&self) -> Bounds {
        let [from, to] = self.ends.map(|end| end.xy());
        Bounds([from.min(to) - self.radius_m, from.max(to) + self.radius_m])
    }

    fn point_at(&self, time_s: f64) -> DVec3 {
        self.ends[0].lerp(self.ends[1], (time_s - self.times_s[0]) / (self.times_s[1] - self.times_s[0]).max(1e-12))
    }

    fn slope(&self) -> f64 {
        let step = self.ends[1] - self.ends[0];
        step.z.abs() / step.xy().length().max(1e-9)
    }

    /// The first time at which the two are within reach and on one level.
    pub fn contact_s(&self, other: &Self) -> Option<f64> {
        let times_s = [self.times_s[0].max(other.times_s[0]), self.times_s[1].min(other.times_s[1])];
        let [apart, later] = times_s.map(|time_s| other.point_at(time_s) - self.point_at(time_s));
        let reach_m = self.radius_m + other.radius_m;
        let [near, level] =
            [(DVec3::ONE, reach_m), (DVec3::Z, LEVELS_APART_M + reach_m * self.slope().min(other.slope()))]
                .map(|(axes, reach_m)| shares_within(apart * axes, (later - apart) * axes, reach_m));
        let (near, level) = near.zip(level).filter(|_| times_s[0] <= times_s[1])?;
        let share = near[0].max(level[0]).max(0.0);
        (share <= near[1].min(level[1]).min(1.0)).then(|| times_s[0] + share * (times_s[1] - times_s[0]))
    }
}

/// The shares of `step` between which `start` plus that share is shorter than `reach_m`.
fn shares_within(start: DVec3, step: DVec3, reach_m: f64) -> Option<[f64; 2]> {
    let (a, b, c) = (step.length_squared(), start.dot(step), start.length_squared() - reach_m * reach_m);
    if a < 1e-18 {
        return (c < 0.0).then_some([0.0, 1.0]);
    }
    let root = Some(b * b - a * c).filter(|&square| square > 0.0)?.sqrt();
    Some([(-b - root) / a, (-b + root) / a])
}
