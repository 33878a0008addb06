use super::*;

const A: [f64; 2] = [110.0, 150.0];
const B: [f64; 2] = [400.0, 160.0];
const C: [f64; 2] = [250.0, 390.0];

/// Runs a test on the fitted map, and again after zooming in and panning with the mouse.
fn in_both_views(test: impl Fn(&mut Designer)) {
    test(&mut Designer::on_a_hill());
    let mut designer = Designer::on_a_hill();
    let (fitted, middle) = (designer.workspace().camera, designer.workspace().camera.screen().center());
    designer.harness.hover_at(middle);
    designer.harness.event(Event::Zoom(1.35));
    designer.button(PointerButton::Secondary, middle, true, Modifiers::NONE);
    designer.harness.hover_at(middle + vec2(20.0, 10.0));
    designer.harness.hover_at(middle + vec2(45.0, 20.0));
    designer.button(PointerButton::Secondary, middle + vec2(45.0, 20.0), false, Modifiers::NONE);
    designer.settle();
    let camera = designer.workspace().camera;
    assert!(
        camera.metres_per_point() < 0.8 * fitted.metres_per_point() && camera.centre().distance(fitted.centre()) > 15.0
    );
    test(&mut designer);
}

impl Designer {
    fn draw(&mut self, points: impl IntoIterator<Item = DVec2>) {
        let points: Vec<Pos2> = points.into_iter().map(|point| self.on_screen(point.into())).collect();
        self.stroke(&points);
    }

    /// Escape halfway through the drag must leave no trace; the whole drag must be one undo step.
    fn drag_undoably(&mut self, from: [f64; 2], to: [f64; 2]) {
        let (before, [start, end]) = (self.document().clone(), [from, to].map(|point| self.on_screen(point)));
        self.harness.hover_at(start);
        self.harness.drag_at(start);
        [0.4, 0.7].into_iter().for_each(|share| self.harness.hover_at(start.lerp(end, share)));
        self.press(Modifiers::NONE, Key::Escape);
        self.harness.drop_at(end);
        self.settle();
        assert_eq!(*self.document(), before);
        self.drag(from, to);
        let after = self.document().clone();
        self.press(Modifiers::COMMAND, Key::Z);
        assert!(*self.document() == before && before != after);
        self.press(Modifiers::COMMAND, Key::Y);
        assert_eq!(*self.document(), after);
    }
}

#[test]
fn the_select_tool_boxes_moves_tunes_and_deletes_several() {
    in_both_views(|designer| {
        designer.press(Modifiers::NONE, Key::P);
        designer.tap(&[A, B, C]);
        designer.press(Modifiers::NONE, Key::V);
        designer.drag([70.0, 95.0], [440.0, 215.0]);
        assert_eq!(designer.workspace().design.selection.group().places.len(), 2);
        designer.drag_undoably(A, [130.0, 130.0]);
        for (place, expected) in designer.document().places.iter().zip([[130.0, 130.0], [420.0, 140.0], C]) {
            assert_near(&place.at.to_array(), expected);
        }
        let third = designer.on_screen(C);
        designer.harness.hover_at(third);
        [true, false]
            .into_iter()
            .for_each(|pressed| designer.button(PointerButton::Primary, third, pressed, Modifiers::SHIFT));
        designer.settle();
        assert!(designer.shows("3 places and"));
        designer.press(Modifiers::NONE, Key::Delete);
        assert!(designer.document().places.is_empty() && designer.shapes().is_empty());
    });
}

#[test]
fn lambda_is_set_on_the_selected_roads_and_no_other() {
    let mut designer = Designer::on_a_hill();
    designer.tap(&[[40.0, 130.0], [200.0, 130.0], [300.0, 130.0], [470.0, 130.0], [40.0, 430.0], [300.0, 430.0]]);
    designer.press(Modifiers::NONE, Key::V);
    designer.drag([10.0, 10.0], [500.0, 220.0]);
    let slider = designer.harness.get_by_role(Role::Slider).rect();
    designer.stroke(&[slider.center(), slider.left_center()]);
    assert_eq!(designer.document().roads.iter().map(|road| road.lambda.get()).collect::<Vec<_>>(), [0.0, 0.0, 20.0]);
}

#[test]
fn the_road_tool_snaps_to_places_and_roads() {
    in_both_views(|designer| {
        designer.press(Modifiers::NONE, Key::P);
        designer.tap(&[A]);
        designer.press(Modifiers::NONE, Key::R);
        designer.tap(&[[A[0] + 2.0, A[1] - 2.0], B]);
        assert_eq!(designer.document().roads[0].from.anchor, Anchor::Place("Place 1".into()));
        let [x, y] = designer.point_on_road(0.7);
        designer.tap(&[[400.0, 380.0], [x, y + 1.5]]);
        assert!(matches!(designer.document().roads[1].to.anchor, Anchor::OnRoad { .. }));
        designer.drag_undoably([400.0, 380.0], [430.0, 330.0]);
    });
}

#[test]
fn the_place_brush_leaves_spaced_places_that_are_joined() {
    in_both_views(|designer| {
        designer.press(Modifiers::NONE, Key::P);
        designer.drag_undoably(A, B);
        let workspace = designer.workspace();
        let (places, spacing_m) =
            (&designer.document().places, workspace.brush_m(workspace.settings.place_spacing_points));
        assert_eq!(places.len(), (290.0 / (spacing_m + 1.0)) as usize + 1);
        for pair in places.windows(2) {
            assert!((spacing_m..spacing_m + 4.0).contains(&pair[0].at.distance(pair[1].at)));
            assert!(workspace.design.session.solution.network.way([pair[0].at, pair[1].at], |_| true).is_some());
        }
    });
}

#[test]
fn a_shaky_stroke_becomes_a_calm_road_that_follows_it() {
    in_both_views(|designer| {
        designer.press(Modifiers::NONE, Key::S);
        let arc =
            |step: u8| 256.0 + (135.0 + 4.0 * f64::from(step % 2)) * DVec2::from_angle(-0.6 + f64::from(step) / 9.0);
        designer.draw((0..40).map(arc));
        let road = designer.road();
        assert!(
            road.summary
                .stations
                .iter()
                .all(|at| (at.position.truncate().distance(DVec2::splat(256.0)) - 137.0).abs() < 16.0)
        );
        assert!(road.alignment.spline.length() > 520.0 && road.summary.tightest_radius_m > 40.0);
        designer.choose("Forget the sketch");
        assert!(designer.road().alignment.spline.length() < 400.0);
        designer.drag_undoably([70.0, 330.0], [110.0, 400.0]);
    });
}

#[test]
fn the_zone_brush_paints_where_the_pointer_goes() {
    in_both_views(|designer| {
        designer.press(Modifiers::NONE, Key::B);
        designer.drag_undoably(A, B);
        let area_m2 = |at: [f64; 2]| {
            designer.workspace().design.session.solution.zoned.zones[0]
                .region
                .area_m2(crate::curve::plan::box_around(at.into(), 1.0))
        };
        assert!(area_m2([255.0, 155.0]) > 3.9 && area_m2([255.0, 190.0]) == 0.0);
    });
}

#[test]
fn the_knot_and_lock_tools_act_on_the_road_under_the_pointer() {
    in_both_views(|designer| {
        designer.tap(&[A, B]);
        designer.press(Modifiers::NONE, Key::L);
        designer.drag_undoably(designer.point_on_road(0.2), designer.point_on_road(0.4));
        assert!(designer.road().locked_segments().contains(&true));
        designer.press(Modifiers::NONE, Key::K);
        let [x, y, _] = designer.road().alignment.spline.knots()[1].position;
        designer.drag_undoably([x, y], [x, y - 25.0]);
        assert_near(&designer.road().alignment.spline.knots()[1].position, [x, y - 25.0]);
    });
}

#[test]
fn a_selected_knot_does_not_pass_to_another_road() {
    let mut designer = Designer::on_a_hill();
    designer.tap(&[A, B, [60.0, 450.0], [450.0, 450.0]]);
    designer.press(Modifiers::NONE, Key::K);
    let [x, y, _] = designer.workspace().design.selected_laid().unwrap().alignment.spline.knots()[0].position;
    designer.tap(&[[x, y]]);
    assert!(designer.shows("Selected knot"));
    designer.choose("Road 1");
    assert_eq!(designer.workspace().design.selection.road_id(), Some(designer.document().roads[0].id));
    assert!(!designer.shows("Selected knot"));
}
