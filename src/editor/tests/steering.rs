//! λ, the bounds and the offers.

use super::*;
use crate::editor::gesture::{Gesture, Handle};

impl Designer {
    fn drag_lambda_to(&mut self, share: f32) {
        let slider = self.harness.get_by_role(Role::Slider).rect();
        self.stroke(&[slider.center(), slider.left_center().lerp(slider.right_center(), share)]);
    }

    fn lambdas(&self) -> Vec<f64> {
        self.document().roads.iter().map(|road| road.lambda.get()).collect()
    }

    fn shift_click(&mut self, point: [f64; 2]) {
        self.hover(point);
        [true, false]
            .into_iter()
            .for_each(|pressed| self.button(PointerButton::Primary, self.on_screen(point), pressed, Modifiers::SHIFT));
        self.settle();
    }
}

#[test]
fn the_slider_acts_on_the_selection_alone_and_new_roads_keep_their_own_lambda() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    designer.drag_lambda_to(1.0);
    assert!(designer.shows("was λ 20") && designer.shows("Needless climb"));
    designer.tap(&[[40.0, 470.0], [300.0, 480.0]]);
    assert!(designer.lambdas() == [10_000.0, 20.0] && !designer.shows("was λ"));
    designer.press(Modifiers::NONE, Key::Escape);
    designer.drag_lambda_to(0.0);
    assert!(designer.lambdas() == [10_000.0, 20.0] && designer.shows("Select a road to tune it"));
    designer.press(Modifiers::COMMAND, Key::A);
    designer.drag_lambda_to(0.0);
    assert_eq!(designer.lambdas(), [0.0; 2]);
    designer.press(Modifiers::COMMAND, Key::Z);
    assert!(designer.shows("Undid the λ of 2 roads"));
}

#[test]
fn legs_are_measured_once_for_each_lambda_that_the_solver_has_not_reached() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    let road = designer.road();
    let design = &mut designer.workspace_mut().design;
    for lambda in [500.0, 3000.0].map(|value| Lambda::new(value).unwrap()) {
        design.set_lambda(lambda);
        let (first, again) = (design.bounding_legs(), design.bounding_legs());
        assert!(Arc::ptr_eq(&first[0], &again[0]));
        assert_eq!(first[0].cost, road.legs_at(design.session.terrain(), lambda)[0].cost);
    }
}

#[test]
fn a_locked_road_says_why_lambda_does_nothing() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    designer.press(Modifiers::COMMAND, Key::L);
    designer.drag_lambda_to(0.0);
    assert!(designer.lambdas() == [20.0] && designer.shows("It is locked"));
}

#[test]
fn a_handle_on_the_ellipse_confines_the_road() {
    let mut designer = Designer::on_a_hill();
    designer.choose_class("geodesic");
    designer.lay_road();
    designer.drag_lambda_to(1.0);
    let offset_m = |designer: &Designer| {
        designer.road().summary.stations.iter().map(|at| (at.position.y - 250.0).abs()).fold(0.0, f64::max)
    };
    assert!(offset_m(&designer) > 100.0);
    let (_, at) = designer
        .workspace()
        .handles()
        .find(|(handle, _)| matches!(handle, Handle::Offset { is_left: true, .. }))
        .unwrap();
    designer.drag(at.into(), [255.0, 300.0]);
    assert_eq!(designer.document().roads[0].overrides.max_offset.map(f64::from), Some(50.0));
    assert!((45.0..=50.0).contains(&offset_m(&designer)));
}

#[test]
fn a_road_that_was_dragged_round_the_wrong_side_is_offered_the_other_and_undo_takes_it_back() {
    let mut designer = Designer::on_a_hill();
    designer.workspace_mut().settings.lambda = Lambda::new(3000.0).unwrap();
    designer.tap(&[[60.0, 290.0], [450.0, 290.0]]);
    let passes_north = |designer: &Designer| designer.road().centreline().bounds()[1].y > 300.0;
    for (from, to) in [
        ([60.0, 290.0], [60.0, 235.0]),
        ([450.0, 290.0], [450.0, 235.0]),
        ([60.0, 235.0], [60.0, 190.0]),
        ([450.0, 235.0], [450.0, 190.0]),
    ] {
        designer.drag(from, to);
    }
    let (before, offer) = (designer.road(), designer.workspace().offers.best.as_ref().unwrap());
    let (saving, ghost) = (offer.saving, offer.parts[0].alignment.clone());
    assert!(passes_north(&designer));
    let on_ghost = ghost.spline.point_at(0.35 * ghost.spline.length()).truncate().into();
    designer.hover(on_ghost);
    designer.tap(&[on_ghost]);
    assert!(
        designer.road().alignment == ghost && !passes_north(&designer) && designer.workspace().offers.best.is_none()
    );
    assert!((1.0 - designer.road().price.total() / before.price.total() - saving).abs() < 1e-6);
    designer.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(designer.road().alignment, before.alignment);
    designer.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(designer.road().alignment, ghost);
    designer.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(designer.road().alignment, before.alignment);
    designer.press(Modifiers::COMMAND, Key::R);
    assert_eq!(designer.road().alignment, ghost);
}

#[test]
fn only_a_road_with_limits_has_a_button_for_a_better_one() {
    for is_geodesic in [false, true] {
        let mut designer = Designer::on_a_hill();
        if is_geodesic {
            designer.choose_class("geodesic");
        }
        designer.lay_road();
        assert!(designer.shows("Lock road"));
        assert_eq!(designer.shows("Take the better road"), !is_geodesic);
    }
}

#[test]
fn backspace_takes_one_point_out_of_a_half_drawn_road_which_shows_its_prices() {
    let mut designer = Designer::on_a_hill();
    designer.tap(&[WEST]);
    designer.shift_click([100.0, 60.0]);
    designer.shift_click([300.0, 60.0]);
    designer.hover([450.0, 100.0]);
    assert!(designer.document().roads[0].via.len() == 2 && designer.workspace().layers.price_interval().is_some());
    designer.press(Modifiers::NONE, Key::Backspace);
    assert_eq!(designer.document().roads[0].via.len(), 1);
    designer.press(Modifiers::COMMAND, Key::Z);
    assert!(designer.document().roads[0].via.is_empty());
    designer.press(Modifiers::NONE, Key::Backspace);
    assert!(designer.document().roads.is_empty() && designer.workspace().gesture == Gesture::Idle);
}

#[test]
fn laying_nothing_afresh_is_no_undo_step() {
    let mut designer = Designer::on_a_hill();
    designer.press(Modifiers::COMMAND, Key::R);
    assert!(!designer.workspace().design.session.can_undo());
}

#[test]
fn the_last_300_new_routes_are_undone_and_redone_in_order_with_the_edits() {
    let mut designer = Designer::on_a_hill();
    let place = designer.document().new_place(WEST.into());
    let session = &mut designer.workspace_mut().design.session;
    session.history.apply(project::Edit::add_place(place));
    for _ in 0..310 {
        session.rebase(Arc::default());
    }
    let mut expected = vec!["the new route"; 300];
    expected.push("adding Place 1");
    assert_eq!(std::iter::from_fn(|| session.undo()).collect::<Vec<_>>(), expected);
    expected.reverse();
    assert_eq!(std::iter::from_fn(|| session.redo()).collect::<Vec<_>>(), expected);
}
