use super::*;

#[test]
fn places_connect_and_undo_and_reopening_give_back_the_same_roads() {
    let mut designer = Designer::with_places(&[WEST, EAST, [250.0, 460.0]]);
    designer.tap(&[[250.0, 60.0]]);
    let before = designer.shapes();
    assert_eq!(before.len(), 3);
    designer.drag(WEST, [80.0, 120.0]);
    let after = designer.shapes();
    assert_ne!(after, before);
    designer.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(designer.shapes(), before);
    designer.press(Modifiers::COMMAND, Key::Y);
    designer.save_as_level();
    let reopened = Designer::opening(OpenRequest::file(designer.path("level.switchback")), TempDir::new().unwrap());
    assert!(reopened.shapes() == after && !reopened.workspace().design.session.has_unsaved_changes());
}

#[test]
fn a_click_on_a_road_ends_the_new_one_there() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    let on_road = designer.point_on_road(0.3);
    designer.tap(&[[150.0, 30.0], on_road]);
    assert!(matches!(designer.document().roads[1].to.anchor, Anchor::OnRoad { .. }));
    assert_near(&designer.workspace().design.session.solution.junctions[0].position.to_array(), on_road);
}

#[test]
fn a_painted_stroke_moves_the_road_and_is_one_undo_step() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    let (before, [x, y]) = (designer.shapes(), designer.point_on_road(0.5));
    designer.press(Modifiers::NONE, Key::B);
    designer.drag([x, y - 30.0], [x, y + 30.0]);
    assert!(designer.road().centreline().project([x, y].into()).apart_m > 30.0 && designer.shows("Roads moved"));
    designer.press(Modifiers::COMMAND, Key::Z);
    assert!(designer.document().zones.is_empty() && designer.shapes() == before);
}

#[test]
fn a_dragged_knot_locks_the_road_and_a_broken_limit_is_listed() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    designer.press(Modifiers::NONE, Key::K);
    let [x, y, _] = designer.road().alignment.spline.knots()[1].position;
    designer.drag([x, y], [30.0, 280.0]);
    assert_near(&designer.road().alignment.spline.knots()[1].position, [30.0, 280.0]);
    assert!(designer.document().roads[0].has_locks() && designer.shows("Turns too tightly"));
    let knots = designer.road().alignment.spline.knots().len();
    designer.press(Modifiers::NONE, Key::Delete);
    assert_eq!(designer.road().alignment.spline.knots().len(), knots - 1);
}

#[test]
fn a_drag_locks_a_stretch_of_an_automatic_road_without_moving_it() {
    let mut designer = Designer::with_places(&[WEST, EAST]);
    let before = designer.shapes();
    designer.press(Modifiers::NONE, Key::L);
    designer.drag(designer.point_on_road(0.45), designer.point_on_road(0.55));
    let locked = designer.road().locked_segments();
    assert!(locked.contains(&true) && locked.contains(&false) && designer.shapes() == before);
}

#[test]
fn reloading_a_changed_heightmap_tells_what_moved_and_importing_adds_a_drawn_road() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    let (top, old) =
        (DVec2::from(designer.point_on_road(0.5)), Arc::clone(designer.workspace().design.session.terrain().heights()));
    let raised = Heightmap::from_fn(513, 513, DVec2::ONE, |at| old.height_at(at) + (30.0 - at.distance(top)).max(0.0));
    write_r32(&raised, &mut fs::File::create(designer.path("hill.r32")).unwrap()).unwrap();
    designer.press(Modifiers::NONE, Key::F5);
    // The watcher saw the same save, and a second reading would wipe the report.
    std::thread::sleep(2 * watcher::QUIET);
    designer.settle();
    assert!(designer.shows("because its ground changed"));
    fs::write(designer.path("lane.csv"), "name,x,y\nLane,20,20\nLane,200,30\n").unwrap();
    designer.press(Modifiers::COMMAND, Key::I);
    designer.type_path("lane.csv");
    assert!(designer.document().roads[1].is_drawn() && designer.shapes().len() == 2);
}

/// The second road joins the first and leaves it again.
fn with_a_road_in_two_parts() -> Designer {
    let mut designer = Designer::on_a_hill();
    designer.choose_class("14%, radius");
    designer.tap(&[[10.0, 450.0], [500.0, 450.0], [40.0, 475.0], [470.0, 425.0]]);
    assert_eq!((designer.document().roads.len(), designer.shapes().len()), (2, 3));
    designer
}

#[test]
fn a_road_in_two_parts_is_one_road_in_the_list_the_profile_and_on_the_map() {
    let mut designer = with_a_road_in_two_parts();
    let [start, end] = designer.workspace().design.selected_whole().unwrap().alignment.ends();
    assert_near(&start.to_array(), [40.0, 475.0]);
    assert_near(&end.to_array(), [470.0, 425.0]);
    assert!(designer.shows("The whole trip is 4") && designer.shows("Roads  2") && !designer.shows("continued"));
    let later = designer.shapes()[2].spline.clone();
    designer.press(Modifiers::NONE, Key::Escape);
    designer.press(Modifiers::NONE, Key::V);
    designer.tap(&[later.point_at(0.6 * later.length()).truncate().into()]);
    assert_eq!(designer.workspace().design.selection, Selection::road(designer.document().roads[1].id));
}

#[test]
fn every_tab_of_the_side_panel_fits_its_width() {
    let mut designer = with_a_road_in_two_parts();
    let window_right = designer.harness.ctx.content_rect().right();
    for opened in [
        "Limits of this road",
        "Look of this road",
        "Waypoints",
        "Detour limit",
        "Review",
        "Traffic",
        "Project",
        "Export settings",
    ] {
        designer.click(opened);
        for role in [Role::Button, Role::CheckBox, Role::ComboBox, Role::Label, Role::SpinButton, Role::TextInput] {
            for widget in designer.harness.query_all_by_role(role) {
                assert!(widget.rect().right() <= window_right, "under {opened}, this is cut off: {widget:?}");
            }
        }
    }
}

#[test]
fn tuning_a_later_part_changes_its_road_and_adds_none() {
    let lambdas = |designer: &Designer| Vec::from_iter(designer.document().roads.iter().map(|road| road.lambda));
    let mut designer = with_a_road_in_two_parts();
    designer.workspace_mut().design.selection =
        Selection::road(designer.workspace().design.session.solution.roads[2].id);
    designer.workspace_mut().design.set_lambda(Lambda::ZERO);
    assert_eq!(lambdas(&designer), [Lambda::DEFAULT, Lambda::ZERO]);
    assert_eq!(designer.workspace().design.selection, Selection::road(designer.document().roads[1].id));
    designer.settle();
    designer.press(Modifiers::COMMAND, Key::A);
    designer.workspace_mut().design.set_lambda(Lambda::ZERO);
    assert_eq!(lambdas(&designer), [Lambda::ZERO; 2]);
}

#[test]
fn deleting_a_group_with_a_later_part_deletes_its_road() {
    let mut designer = with_a_road_in_two_parts();
    let [trunk, later] =
        [0, 2].map(|index| Selection::road(designer.workspace().design.session.solution.roads[index].id));
    designer.workspace_mut().design.selection = trunk.toggled(&later);
    designer.press(Modifiers::NONE, Key::Delete);
    assert!(designer.document().roads.is_empty());
}
