//! Makes the pictures in `screenshots/`.

use eframe::egui::Theme;
use serde_json::json;

use super::*;
use crate::editor::selection::Selection;
use crate::editor::settings::{Overlay, SideTab, Viewpoint};

fn window(size: [f32; 2], theme: Theme, request: OpenRequest, folder: TempDir) -> Designer {
    let builder = Harness::builder().with_size(size).with_theme(theme).with_render_cursor(false).wgpu();
    Designer::in_window(builder, request, folder)
}

impl Designer {
    fn look_at(&mut self, point: [f64; 2], metres_per_point: f64) {
        self.workspace_mut().camera.show([point.into(); 2], metres_per_point);
        self.harness.run_steps(80);
    }

    fn shoot(&mut self, name: &str) {
        self.settle();
        self.harness.run_steps(20);
        let picture = image::DynamicImage::from(self.harness.render().unwrap()).into_rgb8();
        let path =
            std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("screenshots").join(name).with_extension("png");
        let (file, best) = (fs::File::create(path).unwrap(), image::codecs::png::CompressionType::Best);
        picture
            .write_with_encoder(image::codecs::png::PngEncoder::new_with_quality(file, best, Default::default()))
            .unwrap();
        assert!(!self.shows("can't run here"));
    }
}

#[test]
#[ignore = "writes into the project, and needs a GPU or a software driver"]
fn screenshots() {
    let mut dark = window([1440.0, 900.0], Theme::Dark, OpenRequest::Demo, TempDir::new().unwrap());
    dark.choose("Harbour – Quarry");
    dark.press(Modifiers::NONE, Key::Num2);
    dark.look_at([1950.0, 1000.0], 3.0);
    dark.shoot("editor");
    dark.press(Modifiers::NONE, Key::Num3);
    let road = dark.workspace().design.selected_whole().unwrap().alignment.clone();
    let abutment = road.spline.point_at(road.spans[0].from_m + 35.0).truncate();
    dark.workspace_mut().settings.dock = None;
    dark.workspace_mut().orbit.turn(vec2(215.0, -62.0));
    dark.workspace_mut().design.selection = Selection::Nothing;
    dark.look_at(abutment.into(), 0.075);
    dark.shoot("3d");
    dark.choose("Harbour – Quarry");
    dark.click("Price");
    dark.click("Selected road");
    dark.click("Look of this road");
    dark.workspace_mut().orbit.turn(vec2(40.0, 35.0));
    dark.look_at(road.spline.point_at(road.spans[0].to_m).truncate().into(), 0.08);
    dark.shoot("section");

    dark.press(Modifiers::NONE, Key::D);
    dark.press(Modifiers::NONE, Key::Space);
    dark.press(Modifiers::NONE, Key::Space);
    dark.click("Slow down");
    dark.workspace_mut().test_drive.trip.iter_mut().for_each(|trip| trip.time_s = 0.47 * trip.drive.duration());
    dark.click("Traffic");
    dark.look_at([1950.0, 1000.0], 3.0);
    dark.shoot("drive");
    dark.press(Modifiers::NONE, Key::Num3);
    let settings = &mut dark.workspace_mut().settings;
    (settings.viewpoint, settings.dock) = (Viewpoint::Driver, None);
    dark.workspace_mut().test_drive.trip.iter_mut().for_each(|trip| trip.time_s = 0.205 * trip.drive.duration());
    dark.shoot("driver");

    let hill = Designer::on_a_hill();
    let request = OpenRequest::File { path: hill.path("hill.r32"), read: hill.document().terrain.read.clone() };
    let mut drawing = window([1280.0, 800.0], Theme::Dark, request, hill.folder);
    let corners = [[20, 60], [490, 330], [490, 60], [20, 330]].map(|at| json!({"at": at, "radius": 40}));
    let marks = json!([{"at": [490, 195], "height": 7}, {"at": [490, 230], "to": [490, 160], "span": "bridge"}]);
    let eight = json!({"id": 1, "name": "Circuit", "from": corners[0], "via": corners[1..], "to": corners[0],
        "class": "mountain", "plan": "drawn", "marks": marks});
    drawing.workspace_mut().design.put_road(serde_json::from_value(eight).unwrap());
    let id = drawing.document().roads[0].id;
    drawing.workspace_mut().design.selection = Selection::road(id);
    drawing.settle();
    drawing.look_at([255.0, 195.0], 0.65);
    drawing.shoot("drawing");

    let mut light = window([1280.0, 720.0], Theme::Light, OpenRequest::Demo, TempDir::new().unwrap());
    light.press(Modifiers::NONE, Key::X);
    light.press(Modifiers::SHIFT, Key::F);
    light.shoot("explorer");
    light.press(Modifiers::NONE, Key::X);
    let settings = &mut light.workspace_mut().settings;
    (settings.shows_searched_ground, settings.shows_legend) = (true, true);
    light.press(Modifiers::NONE, Key::F);
    light.shoot("bound");
    let settings = &mut light.workspace_mut().settings;
    (settings.shows_searched_ground, settings.shows_legend, settings.shows_ellipses) = (false, false, false);
    (settings.overlay, settings.side_tab) = (Overlay::Earthwork, SideTab::Review);
    light.look_at([2000.0, 830.0], 1.2);
    light.shoot("review");

    let (folder, demo) = (TempDir::new().unwrap(), crate::terrain::demo_heightmap());
    let [lowest_m, highest_m] = demo.range_m();
    let level = |x: u32, y: u32| {
        255.0 * (f64::from(demo.sample(x as usize, demo.rows() - 1 - y as usize)) - lowest_m) / (highest_m - lowest_m)
    };
    let path = folder.path().join("valley.png");
    image::GrayImage::from_fn(demo.cols() as u32, demo.rows() as u32, |x, y| [level(x, y) as u8].into())
        .save(&path)
        .unwrap();
    window([1280.0, 720.0], Theme::Dark, OpenRequest::file(path), folder).shoot("opening");
}
