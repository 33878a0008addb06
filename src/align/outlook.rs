//! What can be said about a road without laying it.

use glam::DVec2;

use crate::road::{Class, CostWeights, Ellipse, Lambda, Neighbours, OffsetBand, RoadRequest, Stop};
use crate::route::{HybridAStar, PriceField};
use crate::task::{Cancelled, Task};
use crate::terrain::Terrain;

/// How much dearer than the best a way may look and still turn out better, as a share. It covers the error of the
/// grid for a geodesic, and that of the heuristic for a road with limits.
const GEODESIC_DOUBT: f32 = 0.03;
const HEURISTIC_DOUBT: f32 = 0.1;

/// The ground that a better road could cross.
pub struct PromisingGround {
    pub through: PriceField,
    pub highest_price: f64,
}

/// To everywhere from one point. `None` for a class with no limits, which gets anywhere that is dry.
pub fn prices_from(
    terrain: &Terrain,
    class: &Class,
    lambda: Lambda,
    from: DVec2,
    task: &Task,
) -> Result<Option<PriceField>, Cancelled> {
    let request = RoadRequest::new(vec![from.into()], *class, lambda);
    heuristic_prices(terrain, &request, None, [DVec2::ZERO, terrain.heights().extent_m()], task)
}

/// For the leg of a road that has this detour limit.
pub fn promising_ground(
    terrain: &Terrain,
    request: &RoadRequest,
    limit: &Ellipse,
    task: &Task,
) -> Result<Option<PromisingGround>, Cancelled> {
    let (field, doubt) = if request.class.is_engineered {
        let corner = |side: f64| {
            (limit.centre() + side * (limit.half_extent_m() + request.class.bend_m()))
                .clamp(DVec2::ZERO, terrain.heights().extent_m())
        };
        let leg = request.through(limit.foci.map(Stop::from).to_vec());
        (heuristic_prices(terrain, &leg, request.band.as_deref(), [-1.0, 1.0].map(corner), task)?, HEURISTIC_DOUBT)
    } else {
        (PriceField::of_geodesics(terrain, request.lambda, limit, 2.0 * GEODESIC_DOUBT, task)?, GEODESIC_DOUBT)
    };
    let ground =
        field.map(|through| PromisingGround { highest_price: through.least() * f64::from(1.0 + doubt), through });
    Ok(ground.filter(|ground| ground.highest_price.is_finite()))
}

fn heuristic_prices(
    terrain: &Terrain,
    request: &RoadRequest,
    band: Option<&OffsetBand>,
    bounds: [DVec2; 2],
    task: &Task,
) -> Result<Option<PriceField>, Cancelled> {
    let Some((limits, costs)) = request.class.limits().zip(CostWeights::of(&request.class, request.lambda)) else {
        return Ok(None);
    };
    let search = HybridAStar { terrain, neighbours: &Neighbours::default(), limits: &limits, band, costs, task };
    search.price_field(&request.stops, bounds).map(Some)
}
