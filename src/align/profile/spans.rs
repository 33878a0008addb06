//! Finds where a profile needs bridges and tunnels.

use glam::{DVec2, Vec3Swizzles};

use super::grid::ProfileGrid;
use super::problem::{ProfileProblem, StretchRule};
use crate::curve::Spline;
use crate::road::{ABUTMENT_SHARE, Alignment, Span, SpanKind, Standard, inspect};

/// A span is planned this share of the longest, since its ends have yet to settle.
const PLANNED_SHARE: f64 = 0.85;

/// The road's height over the ground at a distance along its plan.
pub(super) struct Depth {
    at_m: f64,
    above_m: f64,
}

impl ProfileProblem<'_> {
    /// It counts as 0 over water and voids, and on what was asked to be a span.
    pub(super) fn depth(&self, at_m: f64, at: DVec2, height_m: f64) -> Depth {
        let above_m = height_m - self.terrain.heights().height_at(at);
        let is_grounded =
            !above_m.is_nan() && self.terrain.is_dry_by(at, at, 0.0) && self.forced_span_at(at_m).is_none();
        Depth { at_m, above_m: if is_grounded { above_m } else { 0.0 } }
    }

    fn depths(&self, grid: &ProfileGrid, unknowns: &[f64]) -> Vec<Depth> {
        let step_m = (self.spacing_m() / 6.0).min(self.terrain.heights().detail_m() / 2.0).max(self.spacing_m() / 24.0);
        let depth = |at_m: f64| {
            let probe = grid.probe_at(at_m);
            self.depth(at_m, probe.at, probe.height.of(unknowns))
        };
        self.line.spline.stations(step_m).filter(|&at_m| self.is_loose_at(at_m)).map(depth).collect()
    }

    /// Before it has any heights. A road that is only mended has its spans already.
    pub(super) fn plan_spans(&mut self) {
        let is_all_loose =
            self.loose_m.iter().any(|range_m| range_m.contains(&0.0) && range_m.contains(&self.length_m()));
        if let Some(limits) =
            self.limits.filter(|limits| limits.bridge.is_some() && is_all_loose && self.found_spans.is_empty())
        {
            self.add_spans(&self.outline(&limits));
        }
    }

    /// Wherever these heights show more to be needed. Returns whether they do.
    pub(super) fn find_spans(&mut self, grid: &ProfileGrid, unknowns: &[f64]) -> bool {
        self.add_spans(&self.depths(grid, unknowns))
    }

    /// Gives up on the ground wherever it is out of reach, from abutment to abutment.
    fn add_spans(&mut self, depths: &[Depth]) -> bool {
        let (Some(limits), [first, second, ..]) = (self.limits, depths) else { return false };
        let (step_m, mut found) = ((second.at_m - first.at_m).min(self.length_m()), Vec::new());
        let kind_of = |depth: &Depth| {
            let kind = if depth.above_m > 0.0 { SpanKind::Bridge } else { SpanKind::Tunnel };
            let is_deep = depth.above_m.abs() > ABUTMENT_SHARE * limits.max_earthwork_m;
            (is_deep && self.may_span_at(depth.at_m, kind)).then_some(kind)
        };
        for mut run in depths.chunk_by(|a, b| kind_of(a) == kind_of(b) && b.at_m - a.at_m < 1.5 * step_m) {
            let Some((kind, rule)) = kind_of(&run[0]).and_then(|kind| Some((kind, limits.span_rule(kind)?))) else {
                continue;
            };
            // The shallower end of one that would be too long goes back to earthwork, as far as that can be dug.
            while let [first, .., last] = run
                && last.at_m - first.at_m + step_m > PLANNED_SHARE * rule.longest_m
                && first.above_m.abs().min(last.above_m.abs()) < 3.0 * limits.max_earthwork_m
            {
                run = if first.above_m.abs() < last.above_m.abs() { &run[1..] } else { &run[..run.len() - 1] };
            }
            let is_news = |depth: &Depth| {
                depth.above_m.abs() > limits.max_earthwork_m
                    && Span::kind_at(&self.found_spans, depth.at_m) != Some(kind)
            };
            if run.iter().any(is_news) {
                found.push(Span {
                    kind,
                    from_m: run[0].at_m - step_m / 2.0,
                    to_m: run[run.len() - 1].at_m + step_m / 2.0,
                });
            }
        }
        self.found_spans.extend(&found);
        !found.is_empty()
    }

    /// The sum, over evenly spaced points, of how far it is beyond the limit on earthwork.
    pub(super) fn excess_earthwork_m(&self, grid: &ProfileGrid, unknowns: &[f64]) -> f64 {
        let Some(limits) = self.limits else { return 0.0 };
        let depths =
            self.depths(grid, unknowns).into_iter().filter(|own| Span::kind_at(&self.found_spans, own.at_m).is_none());
        depths.map(|depth| (depth.above_m.abs() - limits.max_earthwork_m).max(0.0)).sum()
    }

    /// With the spans that were asked for, and then those that the audit finds it needs.
    pub(super) fn spanned(&self, grid: &ProfileGrid, spline: Spline) -> Alignment {
        let knots_m = spline.knot_distances().to_vec();
        let [in_space_m, in_plan_m] = [[&grid.knots_m, &knots_m], [&knots_m, &grid.knots_m]].map(|[from_m, to_m]| {
            move |at_m: f64| {
                let before = from_m.partition_point(|&own_m| own_m <= at_m).clamp(1, from_m.len() - 1) - 1;
                let share = (at_m - from_m[before]) / (from_m[before + 1] - from_m[before]).max(1e-9);
                to_m[before] + share * (to_m[before + 1] - to_m[before])
            }
        });
        let ends =
            self.stretches.iter().filter(|own| matches!(own.rule, StretchRule::Span(_) | StretchRule::Passing(_)));
        let mut edges_m: Vec<f64> = ends.flat_map(|own| [*own.range_m.start(), *own.range_m.end()]).collect();
        edges_m.sort_by(f64::total_cmp);
        let mut alignment = Alignment { spline, spans: Vec::new() };
        for pair in edges_m.windows(2) {
            if let Some(kind) = self.forced_span_at(pair[0].midpoint(pair[1])) {
                alignment.add_span(Span { kind, from_m: in_space_m(pair[0]), to_m: in_space_m(pair[1]) });
            }
        }
        let needed = match self.limits {
            Some(_) => inspect(self.terrain, self.request, &alignment.spline, &[], Standard::Drivable).spans,
            None => self.over_water(&alignment.spline),
        };
        let kept =
            self.found_spans.iter().filter(|span| !self.is_loose_at(span.from_m) && !self.is_loose_at(span.to_m));
        let kept: Vec<Span> =
            kept.map(|span| Span { from_m: in_space_m(span.from_m), to_m: in_space_m(span.to_m), ..*span }).collect();
        let is_new = |span: &Span| kept.iter().all(|old| old.to_m < span.from_m || span.to_m < old.from_m);
        for span in needed.into_iter().filter(is_new).chain(kept.iter().copied()) {
            if self.may_span_at(in_plan_m(span.from_m.midpoint(span.to_m)), span.kind) {
                alignment.add_span(span);
            }
        }
        alignment
    }

    /// A road with no limits lies on the ground wherever there is any.
    fn over_water(&self, spline: &Spline) -> Vec<Span> {
        let stations_m: Vec<f64> =
            spline.stations((self.terrain.heights().detail_m() / 2.0).max(spline.length() / 1e6)).collect();
        let is_wet =
            |pair: &&[f64]| !self.terrain.is_dry_by(spline.point_at(pair[0]).xy(), spline.point_at(pair[1]).xy(), 0.0);
        stations_m
            .windows(2)
            .filter(is_wet)
            .map(|pair| Span { kind: SpanKind::Bridge, from_m: pair[0], to_m: pair[1] })
            .collect()
    }
}
