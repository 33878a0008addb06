use super::*;

#[test]
fn two_clicks_lay_a_road_that_exports() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    designer.harness.get_by_label("Export").click();
    designer.settle();
    designer.choose("Splines as JSON");
    designer.type_path("roads");
    assert!(designer.shows("Exported 1 road"));
    let file: serde_json::Value = serde_json::from_slice(&fs::read(designer.path("roads.json")).unwrap()).unwrap();
    let spline: crate::curve::Spline = serde_json::from_value(file["roads"][0]["knots"].clone()).unwrap();
    assert_near(&spline.position_at(0.0), WEST);
    assert_near(&spline.position_at(spline.length()), EAST);
    assert_eq!(spline, designer.road().alignment.spline);
}

#[test]
fn the_road_follows_the_pointer_until_escape_takes_it_back() {
    let mut designer = Designer::on_a_hill();
    designer.tap(&[WEST]);
    for end in [[300.0, 100.0], [400.0, 480.0]] {
        designer.hover(end);
        assert_near(&designer.road().alignment.spline.position_at(f64::INFINITY), end);
    }
    designer.press(Modifiers::NONE, Key::Escape);
    assert!(designer.document().roads.is_empty() && !designer.workspace().design.session.history.can_undo());
}

#[test]
fn dragging_lambda_takes_the_road_round_the_hill_in_one_undo_step() {
    let mut designer = Designer::on_a_hill();
    designer.choose_class("geodesic");
    designer.lay_road();
    let before = designer.road();
    let slider = designer.harness.get_by_role(Role::Slider).rect();
    designer.stroke(&[slider.center(), slider.left_center()]);
    assert!(designer.road().request.lambda.get() == 0.0 && designer.road().summary.climb_m > 18.0);
    designer.stroke(&[slider.left_center(), slider.center(), slider.right_center()]);
    assert!(designer.road().request.lambda.get() == 10_000.0 && designer.road().summary.climb_m < 3.0);
    designer.press(Modifiers::COMMAND, Key::Z);
    designer.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(designer.road().alignment.spline, before.alignment.spline);
}

#[test]
fn points_drag_and_roads_bend_and_delete() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    designer.drag(EAST, [460.0, 100.0]);
    assert_near(&designer.road().alignment.spline.position_at(f64::INFINITY), [460.0, 100.0]);
    let [x, y, _] = designer.road().alignment.spline.position_at(200.0);
    designer.drag([x, y], [200.0, 60.0]);
    let Anchor::Point(via) = designer.document().roads[0].via[0].anchor else { panic!("the via point is a place") };
    assert_near(&via.to_array(), [200.0, 60.0]);
    designer.press(Modifiers::NONE, Key::Delete);
    assert!(designer.document().roads[0].via.is_empty());
    designer.press(Modifiers::NONE, Key::Delete);
    assert!(designer.document().roads.is_empty());
    designer.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(designer.document().roads.len(), 1);
}

#[test]
fn an_impossible_road_offers_a_remedy_that_lays_it() {
    let mut designer = Designer::on_a_hill();
    designer.choose_class("2.5%, radius 200 m");
    designer.tap(&[[150.0, 200.0], [256.0, 256.0]]);
    assert!(designer.shows("No route found at a 2.5% grade"));
    designer.choose("Allow a tightest turn");
    let (allowed_m, summary) =
        (f64::from(designer.document().roads[0].overrides.min_radius.unwrap()), &designer.road().summary);
    assert!(allowed_m < 200.0 && summary.tightest_radius_m >= allowed_m && summary.steepest_grade <= 0.025);
}

#[test]
fn a_new_road_is_a_mountain_road_whose_heading_can_be_fixed() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    assert!(designer.document().roads[0].class_name() == "mountain" && designer.road().summary.steepest_grade <= 0.1);
    designer.choose("Waypoints");
    designer.harness.run_steps(20);
    designer.harness.get_all_by_role_and_label(Role::CheckBox, "Heading").next().unwrap().click();
    designer.settle();
    let heading = designer.document().roads[0].from.fixed.heading.unwrap().direction();
    assert!(DVec2::from_slice(&designer.road().alignment.spline.tangent_at(0.0)).normalize().distance(heading) < 1e-9);
}

#[test]
fn escape_closes_a_menu_without_deselecting() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    designer.harness.get_by_role_and_label(Role::ComboBox, "Class").click();
    designer.settle();
    designer.press(Modifiers::NONE, Key::Escape);
    assert!(designer.workspace().design.selected_road().is_some() && !designer.shows("no limits"));
}

#[test]
fn the_map_and_the_profile_share_the_pointer() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    let [x, y, _] = designer.road().alignment.spline.position_at(120.0);
    designer.hover([x, y]);
    assert!(designer.shows("at 120 m"));
    designer.harness.hover_at(designer.workspace().camera.screen().center_bottom() + vec2(30.0, 100.0));
    designer.settle();
    let share = designer.workspace().hover.profile_m.unwrap() / designer.road().alignment.spline.length();
    assert!((share - 0.5).abs() < 0.03, "{share}");
}
