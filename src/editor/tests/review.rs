use super::*;
use crate::editor::settings::Overlay;

#[test]
fn the_explorer_finds_the_trade_and_a_click_takes_exactly_that_route() {
    let mut designer = Designer::on_a_hill();
    designer.choose_class("geodesic");
    designer.lay_road();
    designer.press(Modifiers::NONE, Key::X);
    let routes = designer.workspace().explorer.routes.clone();
    let (direct, level) = (&routes[0], routes.last().unwrap());
    assert!(routes.len() < crate::solve::SWEPT_LAMBDAS.len(), "routes that are alike count once");
    let [over, round] = [direct, level].map(|route| Totals::of([&*route.parts[0]]));
    assert!(over.needless_climb_m() > 18.0 && round.needless_climb_m() < 3.0 && round.length_m > 1.1 * over.length_m);

    let spline = &level.parts[0].alignment.spline;
    let on_ghost = spline.point_at(spline.length() / 2.0).truncate().into();
    designer.hover(on_ghost);
    assert_eq!(designer.workspace().explorer.hovered(), Some(routes.len() - 1));
    designer.tap(&[on_ghost]);
    assert!(designer.road().alignment == level.parts[0].alignment && designer.document().roads.len() == 1);
    designer.choose("A  λ 0");
    assert!(designer.road().alignment == direct.parts[0].alignment && designer.document().roads[0].lambda.get() == 0.0);
    assert!(Arc::ptr_eq(&designer.workspace().explorer.routes[0].cache, &direct.cache), "it swept only once");
    designer.drag(EAST, [450.0, 100.0]);
    assert_near(&designer.workspace().explorer.routes[0].parts[0].alignment.spline.position_at(1e9), [450.0, 100.0]);
}

#[test]
fn an_ellipse_explains_itself() {
    let mut designer = Designer::on_a_hill();
    designer.choose_class("geodesic");
    designer.lay_road();
    let tight = designer.road().legs[0].bound.tight;
    designer.hover(
        (tight.centre() + tight.axis().rotate(DVec2::new(0.6 * tight.semi_major_m, 0.8 * tight.semi_minor_m))).into(),
    );
    designer.harness.run_steps(60);
    assert!(designer.shows("a detour is too long"));
}

#[test]
fn a_click_on_a_problem_goes_to_it() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    designer.press(Modifiers::NONE, Key::K);
    let [x, y, _] = designer.road().alignment.spline.knots()[1].position;
    designer.drag([x, y], [30.0, 280.0]);
    designer.press(Modifiers::NONE, Key::Escape);
    designer.choose("Review (");
    let violation = designer.workspace().design.session.solution.roads[0].violations[0];
    designer.choose(&violation.to_string());
    assert!(
        designer.workspace().camera.centre() == violation.at
            && designer.workspace().design.selection != Selection::Nothing
    );
}

#[test]
fn a_picture_is_saved_with_the_project_and_a_bad_one_is_named() {
    let mut designer = Designer::on_a_hill();
    image::RgbImage::from_pixel(4, 4, [200, 0, 0].into()).save(designer.path("colours.png")).unwrap();
    designer.click("Layers");
    designer.click("Your picture");
    designer.type_path("colours.png");
    let workspace = designer.workspace();
    assert_eq!(workspace.settings.overlay, Overlay::Picture);
    assert!(matches!(workspace.scenery.look(&workspace.settings).unwrap().tint(), crate::terrain::Tint::Picture(..)));
    designer.save_as_level();
    assert!(fs::read_to_string(designer.path("level.switchback")).unwrap().contains(r#""picture": "colours.png""#));
    fs::write(designer.path("colours.png"), "not a picture").unwrap();
    designer.wait_until(|designer| designer.shows("colours.png: "));
}

#[test]
fn with_no_gpu_the_3d_view_says_so_and_the_map_still_works() {
    let mut designer = Designer::on_a_hill();
    designer.press(Modifiers::NONE, Key::Num2);
    designer.lay_road();
    assert!(designer.shows("The 3D view can't run here") && designer.shapes().len() == 1);
}

#[test]
#[ignore = "needs a GPU or a software driver"]
fn the_3d_view_shows_a_new_road_where_it_lies() {
    let mut designer = on_a_hill_with_a_gpu();
    designer.lay_road();
    let middle = designer.point_on_road(0.5);
    designer.press(Modifiers::NONE, Key::Num3);
    designer.workspace_mut().camera.look_at(middle.into(), 0.05);
    designer.harness.run_steps(80);
    let greenness = |designer: &mut Designer| {
        designer.settle();
        let centre = designer.workspace().camera.screen().center();
        let [red, green, blue, _] =
            designer.harness.render().unwrap().get_pixel(centre.x as u32, centre.y as u32 + 8).0;
        2 * i32::from(green) - i32::from(red) - i32::from(blue)
    };
    assert!(greenness(&mut designer).abs() < 10, "asphalt is grey");
    designer.press(Modifiers::COMMAND, Key::Z);
    assert!(greenness(&mut designer) > 25);
}

#[test]
#[ignore = "needs a GPU or a software driver"]
fn a_waypoint_is_dragged_over_the_ground_in_the_3d_view_as_one_undo_step() {
    let mut designer = on_a_hill_with_a_gpu();
    designer.lay_road();
    designer.press(Modifiers::NONE, Key::Num3);
    designer.harness.run_steps(40);
    let on_screen = |designer: &Designer, point: DVec2| {
        let Workspace { orbit, camera, design, .. } = designer.workspace();
        let (terrain, view) = (design.session.terrain(), orbit.view(camera, design.session.terrain(), camera.screen()));
        view.screen_from_map(point.extend(terrain.heights().height_at(point))).unwrap()
    };
    let start = |designer: &Designer| designer.road().alignment.ends()[0].truncate();
    let (from, to) = (start(&designer), DVec2::new(120.0, 150.0));
    designer.stroke(&[from, from.midpoint(to), to].map(|point| on_screen(&designer, point)));
    assert!(start(&designer).distance(to) < 2.0, "{}", start(&designer));
    designer.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(start(&designer), from);
}

fn on_a_hill_with_a_gpu() -> Designer {
    let hill = Designer::on_a_hill();
    let request = OpenRequest::File { path: hill.path("hill.r32"), read: hill.document().terrain.read.clone() };
    Designer::in_window(Harness::builder().with_size(vec2(1280.0, 720.0)).wgpu(), request, hill.folder)
}
