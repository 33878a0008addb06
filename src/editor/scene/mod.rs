//! The 3D view. It looks at the middle of the map's own camera, so moving either view moves both.

mod following;
mod labels;
mod pipelines;
mod props;
mod quadtree;
mod renderer;
#[cfg(test)]
mod tests;
mod tile;
mod tiler;
mod view;

use eframe::egui::{Color32, Context, CursorIcon, PointerButton, Rect, Response, Sense, Ui, pos2};
use eframe::egui_wgpu::RenderState;
use glam::Vec3Swizzles;

use super::background::{Background, Pace, Same};
use super::drive::CAR_DIAMETER_M;
use super::map::scroll_zoom;
use super::selection::Selection;
use super::settings::{Viewpoint, Views};
use super::theme;
use super::workspace::Workspace;
use renderer::{Frame, GpuTile, Renderer};
use tiler::{Order, Placed, Tiler};
pub use view::{Orbit, View};

pub const HINT: &str =
    "Drag to orbit  ·  Right-drag pans  ·  Scroll zooms  ·  Click selects a road  ·  Double-click goes there";

const MOST_VEHICLES: usize = 200;

pub enum Scene {
    /// Nothing is asked of the GPU until the view is first shown.
    Unopened(Option<RenderState>),
    Open(Box<Stage>),
    Unavailable(String),
}

pub struct Stage {
    renderer: Renderer,
    tiler: Background<Order, Result<Vec<Placed<GpuTile>>, String>>,
    tiles: Vec<Placed<GpuTile>>,
    /// What the renderer's image shows.
    drawn: Option<Drawn>,
}

#[derive(PartialEq)]
struct Drawn {
    view: View,
    size_pixels: [u32; 2],
    props: Vec<u8>,
}

impl Scene {
    #[cfg(any(test, feature = "unstable"))]
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Open(stage) if stage.tiler.running().is_some())
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Self::Unopened(gpu) = self {
            let stage =
                gpu.take().ok_or("there is no graphics device".into()).and_then(|gpu| Stage::new(ui.ctx(), gpu));
            *self = stage.map_or_else(Self::Unavailable, |stage| Self::Open(Box::new(stage)));
        }
        match self {
            Self::Open(stage) => {
                if let Err(cause) = stage.ui(ui, workspace) {
                    *self = Self::Unavailable(cause);
                    ui.ctx().request_repaint();
                }
            }
            Self::Unavailable(cause) => {
                ui.add_space(0.4 * ui.available_height());
                ui.vertical_centered(|ui| {
                    ui.label("The 3D view can't run here; a newer graphics driver may help. Everything else works.");
                    ui.weak(&**cause);
                });
            }
            Self::Unopened(_) => {}
        }
    }
}

impl Stage {
    fn new(ctx: &Context, gpu: RenderState) -> Result<Self, String> {
        let renderer = Renderer::new(gpu)?;
        let (mut tiler, upload) = (Tiler::new(), renderer.uploader());
        let tiler = Background::start(ctx, Pace::Quick, move |order, _, deliver| deliver(tiler.tiles(&order, &upload)));
        Ok(Self { renderer, tiler, tiles: Vec::new(), drawn: None })
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Result<(), String> {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        if !response.rect.is_positive() {
            return Ok(());
        }
        let view = take_input(ui, &response, workspace);
        let (terrain, solution) = (workspace.session.terrain(), Same::of(&workspace.session.solution));
        let look =
            workspace.scenery.look(&workspace.settings).filter(|look| look.terrain == Same::of(&solution.terrain));
        if self
            .tiler
            .wanted()
            .is_some_and(|order| order.solution.terrain.source.heightmap != solution.terrain.source.heightmap)
        {
            self.tiler.want(None);
            self.tiles.clear();
            self.drawn = None;
        }
        if let Some(look) = look {
            self.tiler.want(Some(Order { solution, look, view }));
        }
        if let Some(tiles) = self.tiler.take() {
            (self.tiles, self.drawn) = (tiles?, None);
        }
        let (mut props, mut water) = (Vec::new(), Vec::new());
        if !self.tiles.is_empty() {
            props::add_water(&mut water, terrain);
            let selected = workspace.selection.road_id().and_then(|id| workspace.session.solution.laid(id));
            selected
                .filter(|_| !is_following(workspace))
                .into_iter()
                .for_each(|road| props::add_edging(&mut props, road, &view));
            add_vehicles(&mut props, workspace, &view);
        }
        let size_pixels =
            <[f32; 2]>::from(response.rect.size() * ui.pixels_per_point()).map(|side| side.round() as u32);
        let wanted = Drawn { view, size_pixels, props: bytemuck::cast_slice(&props).to_vec() };
        if self.drawn.as_ref() != Some(&wanted) {
            let above_m = view.eye.z - view::surface_m(terrain, view.eye.xy());
            self.renderer.draw(&Frame {
                view,
                size_pixels,
                near_m: (0.01 * above_m).max(0.2),
                haze_per_m: 0.12 / (above_m.max(0.0) * 3.0 + 1500.0),
                tiles: &self.tiles,
                props: &props,
                water: &water,
            })?;
            self.drawn = Some(wanted);
        }
        if let Some(image) = self.renderer.image() {
            painter.image(image, response.rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
        labels::paint_labels(&painter, workspace, &view);
        Ok(())
    }
}

fn is_following(workspace: &Workspace) -> bool {
    workspace.test_drive.trip.is_some() && workspace.settings.viewpoint != Viewpoint::Orbit
}

fn add_vehicles(props: &mut Vec<tile::Vertex>, workspace: &Workspace, view: &View) {
    let is_inside = is_following(workspace) && workspace.settings.viewpoint == Viewpoint::Driver;
    if let Some(pose) = workspace.test_drive.car().filter(|_| !is_inside) {
        props::add_vehicle(props, pose, CAR_DIAMETER_M, theme::CAR, view);
    }
    let in_view = workspace.sightings().filter(|seen| view.sees(seen.motion.position.into(), seen.diameter_m));
    for seen in in_view.take(MOST_VEHICLES) {
        let pose = [seen.motion.position.into(), seen.motion.forward.into()];
        props::add_vehicle(props, pose, seen.diameter_m, workspace.colour_of(&seen), view);
    }
}

fn take_input(ui: &Ui, response: &Response, workspace: &mut Workspace) -> View {
    let Workspace { camera, orbit, session, settings, selection, .. } = workspace;
    let terrain = session.terrain();
    if settings.views == Views::Scene {
        camera.frame(response.rect, terrain.heights().extent_m());
        (workspace.pointer, workspace.map_hover_m) = (None, None);
    }
    workspace.is_over_scene = response.hovered();
    if response.hovered() && scroll_zoom(ui) != 1.0 {
        camera.zoom(scroll_zoom(ui), camera.screen().center(), terrain.heights());
    }
    if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
        orbit.turn(response.drag_delta());
    } else if response.dragged() {
        orbit.pan(camera, response.drag_delta());
    }
    response.clone().on_hover_and_drag_cursor(if response.dragged() { CursorIcon::Grabbing } else { CursorIcon::Grab });
    // The map was drawn earlier in this frame, so it is one behind.
    if orbit.settle(camera, terrain, ui.input(|input| input.stable_dt).into())
        || response.drag_delta().length_sq() > 0.0
    {
        ui.ctx().request_repaint();
    }
    let trip = workspace.test_drive.trip.as_ref();
    // Taking hold of the view lets go of the car, where it is.
    if let Some(trip) = trip.filter(|_| response.drag_started() && settings.viewpoint != Viewpoint::Orbit) {
        camera.look_at(glam::DVec2::from_slice(&trip.motion().position), 0.3);
        settings.viewpoint = Viewpoint::Orbit;
    }
    let followed =
        trip.and_then(|trip| following::view(trip, session.terrain().heights(), settings.viewpoint, response.rect));
    let view = followed.unwrap_or_else(|| orbit.view(camera, terrain, response.rect));
    let pointer = response.interact_pointer_pos().filter(|_| response.clicked());
    if let Some(hit) = pointer.and_then(|pointer| view.ground_hit(terrain, view.ray(pointer), 1e7)) {
        let reach_m = 0.02 * hit.distance(view.eye);
        let near = session
            .solution
            .network
            .neighbours()
            .feet(hit.xy(), reach_m)
            .min_by(|a, b| a.1.apart_m.total_cmp(&b.1.apart_m));
        *selection = near.map_or(Selection::Nothing, |(road, _)| Selection::road(session.solution.network_ids[road]));
        if response.double_clicked() {
            camera.look_at(hit.xy(), (camera.metres_per_point() / 2.0).max(0.05));
        }
        ui.ctx().request_repaint();
    }
    view
}
