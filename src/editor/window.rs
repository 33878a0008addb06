//! The native window, and what becomes of the work when it is lost.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use eframe::egui::{Context, IconData, Ui, Vec2, ViewportBuilder, ViewportCommand};
use eframe::egui_wgpu::{WgpuError, WgpuSetup};
use eframe::wgpu;

use super::app::Editor;
use super::files::{Dialogs, OpenRequest};
use super::finder::FinderInbox;
use crate::storage::atomic::WriteError;
use crate::terrain::ReadOptions;

/// Set for the editor that takes over from one whose graphics device was lost: the copy to open, or nothing.
const HANDOVER_VARIABLE: &str = "SWITCHBACK_HANDOVER";
/// A successor that loses its device sooner than this would only do so again.
const MIN_SUCCESSOR_LIFE: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error(
        "cannot open a window: {0}; check the display and graphics driver, or use `switchback route`, which needs neither"
    )]
    Open(String),
    #[error("the window was lost: {0}; the next start offers any unsaved work")]
    Lost(String),
    #[error("the window was lost, and the last edits could not be kept: {0}")]
    Autosave(#[from] WriteError),
}

impl WindowError {
    /// For when there is no console to print it in.
    pub fn show(&self) {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Switchback");
        dialog.set_description(self.to_string()).show();
    }
}

/// The editor is borrowed, so that it outlives a panic in the window.
struct NativeWindow<'a> {
    editor: &'a mut Editor,
    device_loss: Arc<OnceLock<String>>,
    finder: Rc<FinderInbox>,
}

/// Opens a project or a heightmap or, with no file, offers a choice, and returns when the window closes.
pub fn run(file: Option<PathBuf>, read: ReadOptions) -> Result<(), WindowError> {
    let (handover, began) = (std::env::var_os(HANDOVER_VARIABLE), Instant::now());
    let request = match handover.as_ref().filter(|copy| !copy.is_empty()) {
        Some(copy) => OpenRequest::HandedOver(copy.into()),
        None => file.map_or(OpenRequest::Nothing, |path| OpenRequest::File { path, read }),
    };
    let data_folder = eframe::storage_dir("switchback").unwrap_or_else(|| std::env::temp_dir().join("switchback"));
    let (mut editor, device_loss) = (None, Arc::<OnceLock<String>>::default());
    let (slot, loss) = (&mut editor, Arc::clone(&device_loss));
    let finder = FinderInbox::listen();
    let create: eframe::AppCreator = Box::new(move |creation| {
        if let Some(gpu) = &creation.wgpu_render_state {
            watch_device(&gpu.device, &creation.egui_ctx, &loss);
        }
        finder.attach(&creation.egui_ctx);
        // Opening a launch's file any later would dismiss the offer to recover unsaved work.
        let request = match (request, finder.take()) {
            (OpenRequest::Nothing, Some(path)) => OpenRequest::file(path),
            (request, _) => request,
        };
        let dialogs = Dialogs::Native(rfd::AsyncFileDialog::new().set_parent(creation));
        let editor = Option::insert(slot, Editor::new(creation, request, dialogs, Some(data_folder.join("autosaves"))));
        Ok(Box::new(NativeWindow { editor, device_loss: loss, finder }))
    });
    // egui's renderer panics if the device is lost during a frame.
    let ended = catch_unwind(AssertUnwindSafe(|| eframe::run_native("Switchback", native_options(), create)));
    let failure = match ended {
        Ok(result) => result.err().map(|error| cause_of(&error)),
        Err(_) => Some("see the message above".into()),
    };
    let Some(cause) = device_loss.get().cloned().or(failure) else { return Ok(()) };
    let Some(mut editor) = editor else { return Err(WindowError::Open(cause)) };
    if editor.files.has_agreed_to_quit() {
        return Ok(());
    }
    let has_successor = device_loss.get().is_some() && (handover.is_none() || began.elapsed() > MIN_SUCCESSOR_LIFE);
    let copy = editor.hand_over(has_successor)?;
    if has_successor && restart(copy.unwrap_or_default()).is_ok() { Ok(()) } else { Err(WindowError::Lost(cause)) }
}

/// In a new process, since winit's event loop can't be used again after a panic.
fn restart(copy: PathBuf) -> std::io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1)).env(HANDOVER_VARIABLE, copy);
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    command.spawn().map(drop)
}

fn native_options() -> eframe::NativeOptions {
    let viewport = ViewportBuilder::default()
        .with_title("Switchback")
        .with_app_id("switchback")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([960.0, 600.0])
        .with_drag_and_drop(true)
        .with_icon(icon());
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        let usual = Arc::clone(&setup.device_descriptor);
        // egui asks for textures of 8192 pixels, which is too few for some windows and too many for some devices.
        setup.device_descriptor = Arc::new(move |adapter| {
            let mut descriptor = usual(adapter);
            descriptor.required_limits.max_texture_dimension_2d = adapter.limits().max_texture_dimension_2d;
            descriptor
        });
    }
    options
}

fn watch_device(device: &wgpu::Device, ctx: &Context, loss: &Arc<OnceLock<String>>) {
    let (ctx, loss) = (ctx.clone(), Arc::clone(loss));
    let report = move |cause: String| {
        let _ = loss.set(format!("the graphics device failed ({cause})"));
        ctx.request_repaint();
    };
    let report_loss = report.clone();
    device.set_device_lost_callback(move |_, cause| report_loss(cause));
    // wgpu's own handler panics. A frame that is not valid, as when the window is too large, is only left out.
    device.on_uncaptured_error(Arc::new(move |error| {
        if !matches!(error, wgpu::Error::Validation { .. }) {
            report(error.to_string());
        }
    }));
}

fn cause_of(error: &eframe::Error) -> String {
    let text = match error {
        eframe::Error::Wgpu(WgpuError::CreateSurfaceError(_) | WgpuError::RequestAdapterError(_)) => {
            "no Vulkan, Metal, DirectX 12 or OpenGL driver can draw on this display".into()
        }
        eframe::Error::Wgpu(error) => error.to_string(),
        eframe::Error::Winit(error) => error.to_string(),
        eframe::Error::WinitEventLoop(error) => error.to_string(),
        other => other.to_string(),
    };
    // winit starts its message with a line of its own source.
    let located = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    located.map_or(&*text, |(_, cause)| cause).trim_end_matches('.').into()
}

/// Nothing can be drawn in a window that is larger than the device's largest texture.
fn keep_within_texture_limit(ctx: &Context) {
    let size = ctx.input(|input| input.viewport_rect().size());
    let limit = (ctx.input(|input| input.max_texture_side) as f32 / ctx.pixels_per_point()).floor();
    if size.max_elem() > limit + 0.5 {
        ctx.send_viewport_cmd(ViewportCommand::Maximized(false));
        ctx.send_viewport_cmd(ViewportCommand::InnerSize(size.min(Vec2::splat(limit - 1.0))));
    }
}

impl NativeWindow<'_> {
    fn open_file_from_finder(&mut self, ctx: &Context) {
        if let Some(path) = self.finder.take() {
            self.editor.open_from_desktop(path);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            ctx.send_viewport_cmd(ViewportCommand::Focus);
        }
    }
}

impl eframe::App for NativeWindow<'_> {
    fn logic(&mut self, ctx: &Context, frame: &mut eframe::Frame) {
        match self.device_loss.get() {
            Some(_) => ctx.send_viewport_cmd(ViewportCommand::Close),
            None => {
                self.open_file_from_finder(ctx);
                self.editor.logic(ctx, frame);
            }
        }
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        if self.device_loss.get().is_none() {
            keep_within_texture_limit(ui.ctx());
            self.editor.ui(ui, frame);
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.editor.save(storage);
    }

    /// On macOS, quitting from the Dock or logging out ends the program right after this.
    fn on_exit(&mut self) {
        if self.device_loss.get().is_none() {
            self.editor.on_exit();
        }
    }
}

fn icon() -> IconData {
    image::load_from_memory(include_bytes!("../../assets/icon.png")).map_or_else(
        |_| IconData::default(),
        |icon| IconData { width: icon.width(), height: icon.height(), rgba: icon.into_rgba8().into_raw() },
    )
}
