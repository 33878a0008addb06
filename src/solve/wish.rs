//! One road of a document, with its names looked up.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::digest::{Digest, Digester};
use super::land::Ground;
use super::{Land, RoadProblem, Source};
use crate::curve::plan;
use crate::network::Purpose;
use crate::project::{Anchor, Document, Place, Road, RoadId};
use crate::road::{Class, Flaw, LaidRoad, RoadError, RoadRequest, Shape, Stretch, check_stops};
use crate::route::{Effort, Stop};

#[derive(Clone)]
pub(super) struct Wish {
    pub label: Label,
    /// Its class without the road's own overrides, which decides when it is laid.
    pub tier: Class,
    pub ground: Arc<Ground>,
    pub request: RoadRequest,
    pub landings: Vec<Landing>,
    pub purpose: Purpose,
    pub is_last_resort: bool,
    /// It is a link that had a road before one of its places moved.
    pub was_built: bool,
    /// Of everything above that decides its shape, but the ground.
    pub inputs: Digest,
    /// Of its limits, λ and sketch alone.
    pub rules: Digest,
}

#[derive(Clone, Debug)]
pub(super) struct Label {
    pub id: RoadId,
    /// For the part after a shared stretch. A link never has one.
    pub second_id: RoadId,
    pub name: String,
    pub class: String,
    pub source: Source,
    /// Its place in the output.
    pub order: usize,
}

/// A stop that is to be moved onto another road.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub stop: usize,
    pub road: RoadId,
}

/// Turns roads into wishes.
pub(super) struct Reader<'a> {
    pub document: &'a Document,
    pub land: &'a Land,
    place_indices: FxHashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document, land: &'a Land) -> Self {
        Self {
            document,
            land,
            place_indices: document.places.iter().map(|place| place.name.as_str()).zip(0..).collect(),
        }
    }

    pub fn place_index(&self, name: &str) -> Option<usize> {
        self.place_indices.get(name).copied()
    }

    fn place(&self, name: &str) -> Result<&Place, RoadProblem> {
        self.place_index(name)
            .map(|index| &self.document.places[index])
            .ok_or_else(|| RoadProblem::UnknownPlace(name.into()))
    }

    pub fn class(&self, name: &str) -> Result<Class, RoadProblem> {
        let document = self.document;
        document.class(name).ok_or_else(|| RoadProblem::UnknownClass {
            name: name.into(),
            known: document.class_names().filter(|name| document.class(name).is_some()).collect::<Vec<_>>().join(", "),
        })
    }

    pub fn wish(&self, road: &Road, label: Label, purpose: Purpose) -> Result<Wish, RoadProblem> {
        let tier = self.class(road.class_name())?;
        let class = tier.with(&road.overrides);
        let (mut stops, mut stretches, mut landings) = (Vec::<Stop>::new(), Vec::new(), Vec::new());
        for waypoint in road.waypoints() {
            let stop = match &waypoint.anchor {
                Anchor::Point(point) => Stop::from(*point),
                Anchor::Place(name) => {
                    self.place(name).map(|place| Stop { pad_m: place.pad_m(), ..place.at.into() })?
                }
                Anchor::OnRoad { road, at } => {
                    landings.push(Landing { stop: stops.len(), road: *road });
                    Stop::from(*at)
                }
                Anchor::Locked(locked) => {
                    let mut shape = Shape { spline: locked.knots.clone(), spans: Vec::new() };
                    locked.spans.iter().flatten().for_each(|&span| shape.add_span(span));
                    stretches.push(Stretch {
                        after_stop: stops.len().saturating_sub(1),
                        shape,
                        spans_freely: locked.spans.is_none(),
                    });
                    continue;
                }
            };
            let fixed = waypoint.fixed;
            let heading = fixed.heading.map(|heading| heading.direction());
            stops.push(Stop {
                heading,
                height_m: fixed.height.map(f64::from),
                tangent_m: fixed.tangent_length.map(f64::from),
                ..stop
            });
        }
        let request =
            RoadRequest { stops, stretches, lambda: road.lambda, class, tolerance_m: road.tolerance.map(f64::from) };
        let mut digester = rules_of(&request);
        let mut ground = self.land.ground_for(road.class_name(), &class);
        if let Some(sketch) = road.sketch.as_ref().filter(|sketch| !sketch.points.is_empty()) {
            digester.add_sketch(sketch);
            ground = self.land.along(sketch, &ground);
        }
        let rules = digester.finish();
        add_course(&mut digester, &request);
        digester.add(landings.iter().flat_map(|landing| [landing.stop as f64, u32::from(landing.road).into()]));
        let inputs = digester.add([f64::from(road.reuse)]).finish();
        if let Err(stray @ RoadError::StrayKnot(_)) = check_stops(ground.terrain(), &request) {
            return Err(stray.into());
        }
        let purpose = if road.reuse { purpose } else { Purpose::Alone };
        let is_last_resort = matches!(label.source, Source::Drawn(_));
        Ok(Wish { label, tier, ground, request, landings, purpose, is_last_resort, was_built: false, inputs, rules })
    }
}

impl Label {
    pub fn of(road: &Road, second_id: RoadId, source: Source, order: usize) -> Self {
        Self { id: road.id, second_id, name: road.title(), class: road.class_name().into(), source, order }
    }

    pub fn ids(&self) -> [RoadId; 2] {
        [self.id, self.second_id]
    }
}

impl Wish {
    /// The indices of its first stop and its last.
    pub fn end_stops(&self) -> [usize; 2] {
        [0, self.request.stops.len() - 1]
    }

    pub fn ends(&self) -> [DVec2; 2] {
        self.end_stops().map(|stop| self.request.stops[stop].at)
    }

    pub fn lands_at(&self, stop: usize) -> bool {
        self.landings.iter().any(|landing| landing.stop == stop)
    }

    pub fn height_m(&self, stop: &Stop) -> f64 {
        stop.height_on(self.ground.terrain())
    }

    /// A road of a known shape on its ground, flagged where its locked stretches break a limit.
    pub fn road_of(&self, request: &RoadRequest, shape: Shape, effort: Effort) -> LaidRoad {
        let mut road = LaidRoad::measured(self.ground.terrain(), request, shape, effort);
        if !request.stretches.is_empty() {
            road.flaws = Flaw::gather(road.breaches(self.ground.terrain()), request.class.bend_m());
        }
        road
    }

    /// How much of it the designer has tied down, besides its waypoints.
    pub fn ties(&self) -> usize {
        self.landings.len()
            + self.request.stretches.iter().map(|stretch| stretch.shape.spline.knots().len()).sum::<usize>()
    }

    /// The box in which it is likely to run.
    pub fn bounds(&self) -> [DVec2; 2] {
        let knots = self.request.stretches.iter().flat_map(|stretch| stretch.shape.spline.knots());
        let [min, max] =
            plan::bounds(self.request.stops.iter().map(|stop| stop.at).chain(knots.map(|knot| knot.point().xy())));
        let margin_m = 0.3 * min.distance(max) + 5.0 * self.request.class.bend_m();
        [min - margin_m, max + margin_m]
    }
}

/// A value added later must count only when it is set, or every locked road would be laid afresh.
fn rules_of(RoadRequest { class, lambda, tolerance_m, .. }: &RoadRequest) -> Digester {
    let lengths =
        [class.min_radius, class.max_earthwork, class.width, class.max_bridge, class.max_tunnel, class.slope_reach];
    let mut digester = Digester::default();
    digester
        .add(
            [class.is_engineered.into(), class.is_railway.into(), class.structures as u8, class.crossings as u8]
                .map(f64::from),
        )
        .add(lengths.map(f64::from))
        .add([class.max_grade.into(), class.max_bank.into(), class.bridge_cost.into(), class.tunnel_cost.into()])
        .add([class.cut_slope.into(), class.fill_slope.into(), lambda.get()])
        .add_optional([*tolerance_m]);
    digester
}

fn add_course(digester: &mut Digester, request: &RoadRequest) {
    for stop in &request.stops {
        let heading = [0, 1].map(|axis| stop.heading.map(|heading| heading[axis]));
        digester
            .add([stop.at.x, stop.at.y, stop.pad_m])
            .add_optional(heading)
            .add_optional([stop.height_m, stop.tangent_m]);
    }
    for Stretch { after_stop, shape, spans_freely } in &request.stretches {
        digester.add([*after_stop as f64, f64::from(*spans_freely)]).add_shape(shape);
    }
}
