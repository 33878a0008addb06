//! What designers expect from other editors.

use super::*;

const PLACES: [[f64; 2]; 3] = [[60.0, 60.0], [250.0, 60.0], [450.0, 60.0]];

impl Designer {
    fn names(&self) -> Vec<&str> {
        self.document().places.iter().map(|place| &*place.name).collect()
    }

    fn type_and_enter(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter);
    }
}

#[test]
fn a_place_is_renamed_in_its_list_nudged_and_duplicated() {
    let mut designer = Designer::with_places(&[WEST]);
    designer.press(Modifiers::NONE, Key::F2);
    designer.type_and_enter("Dale");
    let before = designer.document().places[0].at;
    designer.press(Modifiers::NONE, Key::ArrowUp);
    designer.press(Modifiers::SHIFT, Key::ArrowRight);
    assert!((designer.document().places[0].at - before).distance(DVec2::new(10.0, 1.0)) < 1e-9);
    designer.press(Modifiers::COMMAND, Key::D);
    assert_eq!(designer.names(), ["Dale", "Dale 2"]);
    designer.press(Modifiers::COMMAND, Key::Z);
    assert!(designer.shows("Undid adding Dale 2"));
}

#[test]
fn a_copied_road_is_pasted_at_the_pointer_and_other_text_is_refused() {
    let mut designer = Designer::on_a_hill();
    designer.tap(&[[60.0, 60.0], [200.0, 80.0]]);
    let text = serde_json::to_string(&designer.workspace().design.copy().unwrap()).unwrap();
    designer.hover([330.0, 440.0]);
    for text in [text, "a shopping list".into()] {
        designer.harness.event(Event::Paste(text));
        designer.settle();
    }
    let shapes = designer.shapes();
    assert!(shapes.len() == 2 && designer.shows("holds no places or roads"));
    assert_near(&shapes[1].ends()[0].to_array(), [260.0, 430.0]);
}

#[test]
fn a_list_takes_a_range_and_a_search() {
    let mut designer = Designer::with_places(&PLACES);
    designer.harness.get_all_by_label_contains("Place 1").next().unwrap().click_modifiers(Modifiers::SHIFT);
    designer.settle();
    assert_eq!(designer.workspace().design.selection.group().places.len(), 3);
    designer.harness.get_by_role(Role::TextInput).click();
    designer.settle();
    designer.type_and_enter("ce 2");
    assert!(designer.shows("Place 2") && !designer.shows("Place 3"));
}

#[test]
fn a_right_click_picks_a_zone_and_its_menu_deletes_it() {
    let mut designer = Designer::on_a_hill();
    designer.press(Modifiers::NONE, Key::B);
    designer.drag(WEST, EAST);
    designer.press(Modifiers::NONE, Key::Escape);
    let at = designer.on_screen([250.0, 250.0]);
    designer.hover([250.0, 250.0]);
    [true, false]
        .into_iter()
        .for_each(|pressed| designer.button(PointerButton::Secondary, at, pressed, Modifiers::NONE));
    designer.settle();
    assert!(matches!(designer.workspace().design.selection, Selection::Zone(_)));
    designer.harness.get_all_by_label_contains("Delete").last().unwrap().click();
    designer.settle();
    assert!(designer.document().zones.is_empty());
}

#[test]
fn a_position_is_typed_with_a_unit_and_nonsense_gets_a_reason() {
    let mut designer = Designer::with_places(&[WEST]);
    for typed in ["0.3 km", "far"] {
        designer.harness.get_all_by_role_and_label(Role::SpinButton, "Position").next().unwrap().click();
        designer.settle();
        designer.type_and_enter(typed);
        assert_eq!((designer.document().places[0].at.x, designer.shows("is no number")), (300.0, typed == "far"));
    }
}

#[test]
fn a_limit_is_changed_on_every_selected_road_and_their_others_are_kept() {
    let mut designer = Designer::on_a_hill();
    designer.tap(&[[60.0, 60.0], [200.0, 80.0], [60.0, 460.0], [200.0, 440.0]]);
    designer.workspace_mut().design.tune(|road| road.overrides.width = 9.0.try_into().ok());
    designer.press(Modifiers::COMMAND, Key::A);
    designer.click("Limits of the selected roads");
    designer.harness.run_steps(20);
    designer.harness.get_by_role_and_label(Role::CheckBox, "Steepest grade").click();
    designer.settle();
    let values = designer
        .document()
        .roads
        .iter()
        .map(|road| (road.overrides.max_grade.is_some(), road.overrides.width.is_some()));
    assert_eq!(values.collect::<Vec<_>>(), [(true, false), (true, true)]);
}

#[test]
fn it_starts_with_a_choice() {
    let mut designer = Designer::opening(OpenRequest::Nothing, TempDir::new().unwrap());
    assert!(designer.harness.state().workspace.is_none() && designer.shows("Open a heightmap"));
    designer.click("Help");
    assert!(designer.shows(env!("CARGO_PKG_VERSION")) && designer.shows("Manual"));
}
