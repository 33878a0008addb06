//! Opening, saving, exporting and quitting, as one step at a time that never blocks the window.

mod chooser;
mod finishing;
mod jobs;
mod questions;
mod recovery;
mod watcher;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use eframe::egui::{Context, ViewportCommand};

use super::notices::{Notices, Severity};
use super::session::Session;
use super::settings::{Overlay, RecentFiles, Settings};
use super::workspace::Workspace;
use crate::export::{ExportOptions, Format};
use crate::import::Wanted;
use crate::project::{Document, Edit, Exports, HeightSource, LinkedFile};
use crate::solve::LoadedTerrain;
use crate::task::Task;
use crate::terrain::{ReadError, ReadOptions};
use chooser::{Choice, Chooser, Purpose};
pub use chooser::{Dialogs, Linked};
pub use jobs::OpenRequest;
use jobs::{Done, JobResult, Opening};
use questions::Answer;
use recovery::{Autosave, Orphan};
pub use watcher::Watcher;

pub struct Files {
    ctx: Context,
    dialogs: Dialogs,
    step: Step,
    /// Where to go once the step in hand is done.
    queued: Option<Departure>,
    /// Save was asked for during other work.
    is_save_due: bool,
    watcher: Watcher,
    pub(super) autosave: Autosave,
    /// A project that waits while one of its files is looked for.
    stranded: Option<(Box<Opening>, ReadError)>,
    pub recent: RecentFiles,
    /// For the first document that is opened.
    pub first_settings: Settings,
}

/// A way of leaving the open document.
pub enum Departure {
    Open(OpenRequest),
    Quit,
}

/// What an export writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Roads(Format),
    /// The document's targets, into a folder.
    Targets,
    Forecast,
}

enum Step {
    Idle,
    Choosing(Chooser),
    AskingWhatToExport(Exports),
    AskingToSave(Departure),
    /// With what to open instead.
    AskingToRecover(Orphan, OpenRequest),
    AskingToLocate,
    AskingHowToRead {
        path: PathBuf,
        read: ReadOptions,
        reason: String,
    },
    /// Drafts are never exported.
    AwaitingRoads {
        path: PathBuf,
        product: Product,
    },
    Working {
        activity: Activity,
        task: Task,
        result: Receiver<JobResult>,
    },
    Quitting,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    Opening,
    Reloading,
    Saving,
    AwaitingRoads,
    Exporting,
}

impl Files {
    pub fn new(ctx: &Context, dialogs: Dialogs, recent: RecentFiles, first_settings: Settings) -> Self {
        Self {
            ctx: ctx.clone(),
            dialogs,
            step: Step::Idle,
            queued: None,
            is_save_due: false,
            watcher: Default::default(),
            autosave: Autosave::new(ctx, None),
            stranded: None,
            recent,
            first_settings,
        }
    }

    /// Offers first to recover any work that an editor left in `autosaves`.
    pub fn begin(&mut self, request: OpenRequest, autosaves: Option<PathBuf>) {
        match autosaves.as_deref().and_then(Orphan::find) {
            Some(orphan) => self.step = Step::AskingToRecover(orphan, request),
            None => self.leave(Departure::Open(request)),
        }
        self.autosave = Autosave::new(&self.ctx, autosaves);
    }

    /// What is being worked on, and its progress from 0 to 1.
    pub fn activity(&self) -> Option<(Activity, f32)> {
        match &self.step {
            Step::Working { activity, task, .. } => Some((*activity, task.progress())),
            Step::AwaitingRoads { .. } => Some((Activity::AwaitingRoads, 0.0)),
            _ => None,
        }
    }

    pub fn is_asking(&self) -> bool {
        matches!(
            self.step,
            Step::Choosing(_)
                | Step::AskingWhatToExport(_)
                | Step::AskingToSave(_)
                | Step::AskingHowToRead { .. }
                | Step::AskingToRecover(..)
                | Step::AskingToLocate
        )
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.step, Step::Idle)
    }

    /// The open document is about to be replaced, so edits to it would be lost.
    pub fn is_opening(&self) -> bool {
        matches!(self.step, Step::Working { activity: Activity::Opening, .. })
    }

    pub fn has_agreed_to_quit(&self) -> bool {
        matches!(self.step, Step::Quitting)
    }

    /// The Stop button. An export is all or nothing, so stopping it leaves the old one whole.
    pub fn stop(&mut self) {
        match &self.step {
            Step::Working { activity: Activity::Exporting, task, .. } => task.cancel(),
            _ => self.cancel(),
        }
    }

    /// Abandons anything but a file that is being written.
    fn cancel(&mut self) {
        match &self.step {
            Step::Working { activity: Activity::Saving | Activity::Exporting, .. } => return,
            Step::Working { task, .. } => task.cancel(),
            _ => {}
        }
        (self.step, self.queued) = (Step::Idle, None);
    }

    /// Asks about unsaved changes first, and lets a save or an export finish.
    pub fn depart(&mut self, departure: Departure, session: Option<&Session>) {
        if !matches!(self.step, Step::AwaitingRoads { .. }) {
            self.cancel();
        }
        if !self.is_idle() {
            self.queued = Some(departure);
        } else if session.is_some_and(Session::has_unsaved_changes) {
            self.step = Step::AskingToSave(departure);
        } else {
            self.leave(departure);
        }
    }

    pub fn choose_file_to_open(&mut self, session: Option<&Session>) {
        self.choose(Purpose::Open, session);
    }

    pub fn choose_linked(&mut self, linked: Linked, session: &Session) {
        self.choose(Purpose::Link(linked), Some(session));
    }

    pub fn choose_import(&mut self, wanted: Wanted, session: &Session) {
        self.choose(Purpose::Import(wanted), Some(session));
    }

    pub fn reload(&mut self, session: &Session) {
        let source = session.document().terrain.clone();
        self.start(Activity::Reloading, move |task| match LoadedTerrain::load(&source, None, task) {
            Ok(terrain) => Ok(Done::Reloaded(terrain)),
            Err(error) => Err(format!("the old ground is kept: {error}").into()),
        });
    }

    fn start_importing(&mut self, workspace: &Workspace, path: PathBuf, wanted: Wanted) {
        let (document, terrain) =
            (Arc::clone(workspace.session.document()), Arc::clone(&workspace.session.solution.terrain));
        self.start(Activity::Opening, move |_| {
            Ok(Done::Imported(crate::import::import(&path, &document, &terrain, Some(wanted), crate::road::GEODESIC)?))
        });
    }

    pub fn save(&mut self, session: &Session) {
        self.is_save_due = !self.is_idle() && !self.is_opening();
        match session.path() {
            Some(path) if self.is_idle() => self.start_saving(session, path.to_owned(), session.file_time),
            _ => self.save_as(session),
        }
    }

    pub fn save_as(&mut self, session: &Session) {
        self.choose(Purpose::Save, Some(session));
    }

    pub fn choose_export(&mut self, product: Product, session: &Session) {
        self.choose(Purpose::Export(product), Some(session));
    }

    /// Repeats the last export of this project, unless there was none or `asks` is set.
    pub fn export_targets(&mut self, session: &Session, asks: bool) {
        let mut exports = session.document().exports.clone().unwrap_or_default();
        self.step = match &exports.folder {
            Some(folder) if !asks => Step::AwaitingRoads { path: folder.path.clone(), product: Product::Targets },
            _ => {
                let beside = std::path::absolute(session.nearest_file().unwrap_or("demo".as_ref())).unwrap_or_default();
                exports.folder.get_or_insert_with(|| LinkedFile::new(&beside.with_file_name("export")));
                Step::AskingWhatToExport(exports)
            }
        };
    }

    fn choose(&mut self, purpose: Purpose, session: Option<&Session>) {
        if self.is_idle() {
            self.step =
                Step::Choosing(Chooser::new(&self.ctx, self.dialogs, purpose, session.and_then(Session::nearest_file)));
        }
    }

    fn leave(&mut self, departure: Departure) {
        match departure {
            Departure::Open(request) => self.start(Activity::Opening, move |task| jobs::open(request, task)),
            Departure::Quit => {
                self.autosave.close();
                self.step = Step::Quitting;
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn start_saving(&mut self, session: &Session, path: PathBuf, expected_time: Option<std::time::SystemTime>) {
        let (document, heights) = (Arc::clone(session.document()), Arc::clone(session.terrain().heights()));
        let saving = jobs::Saving {
            document,
            heights,
            memory: session.memory(),
            is_lock_current: session.is_settled(),
            expected_time,
        };
        self.start(Activity::Saving, move |_| jobs::save(saving, path));
    }

    fn start(&mut self, activity: Activity, job: impl FnOnce(&Task) -> JobResult + Send + 'static) {
        let (sender, result) = channel();
        let (task, ctx) = (Task::default(), self.ctx.clone());
        self.step = Step::Working { activity, task: task.clone(), result };
        std::thread::spawn(move || {
            // Nobody is listening if the job was cancelled.
            let _ = sender.send(job(&task));
            ctx.request_repaint();
        });
    }

    /// Shows the current question, if any, and moves on when it or a job is finished.
    pub fn update(&mut self, workspace: &mut Option<Workspace>, notices: &mut Notices) {
        let session = workspace.as_ref().map(|workspace| &workspace.session);
        if let Some(session) = session {
            if let Some(error) = self.autosave.update(&self.ctx, session) {
                notices.post(Severity::Warning, format!("autosave is not working, so save often: {error}"));
            }
            if self.is_save_due && self.is_idle() {
                self.save(session);
            }
            self.watcher.watch(&self.ctx, session.document().inputs());
            if self.is_idle() && !session.history.is_mid_gesture() && self.watcher.take_change(&self.ctx) {
                self.reload(session);
            }
        }
        match std::mem::replace(&mut self.step, Step::Idle) {
            Step::Choosing(mut chooser) => match (chooser.poll(&self.ctx, &mut self.dialogs), chooser.purpose, session)
            {
                (Choice::Pending, ..) => self.step = Step::Choosing(chooser),
                (Choice::Chosen(path), Purpose::Open, _) => {
                    self.depart(Departure::Open(OpenRequest::file(path)), session)
                }
                (Choice::Chosen(path), Purpose::Link(linked), Some(session)) => {
                    if let Some((edit, workspace)) = link(session.document(), linked, &path).zip(workspace.as_mut()) {
                        workspace.apply(edit);
                        if linked == Linked::Picture {
                            workspace.settings.overlay = Overlay::Picture;
                        }
                    }
                }
                (Choice::Chosen(path), Purpose::Locate, _) => {
                    if let Some((mut opening, error)) = self.stranded.take() {
                        opening.document.relink(error.path(), &path);
                        opening.is_unsaved = true;
                        self.start(Activity::Opening, move |task| jobs::load(opening, task));
                    }
                }
                (_, Purpose::Locate, _) => self.step = Step::AskingToLocate,
                (choice, Purpose::ExportFolder, _) => {
                    let mut exports = chooser.exports.unwrap_or_default();
                    if let Choice::Chosen(path) = choice {
                        exports.folder = Some(LinkedFile::new(&path));
                    }
                    self.step = Step::AskingWhatToExport(exports);
                }
                (Choice::Chosen(path), Purpose::Import(wanted), _) => {
                    workspace.iter().for_each(|workspace| self.start_importing(workspace, path.clone(), wanted))
                }
                (Choice::Chosen(path), Purpose::Save, Some(session)) => self.start_saving(session, path, None),
                (Choice::Chosen(path), Purpose::Export(product), _) => {
                    self.step = Step::AwaitingRoads { path, product }
                }
                _ => self.queued = None,
            },
            Step::AskingWhatToExport(mut exports) => {
                match (
                    questions::targets_ui(&self.ctx, &mut exports, self.dialogs == Dialogs::Native),
                    exports.folder.clone(),
                    workspace,
                ) {
                    (None, ..) => self.step = Step::AskingWhatToExport(exports),
                    (Some(Answer::Browse), folder, _) => {
                        let mut chooser = Chooser::new(
                            &self.ctx,
                            self.dialogs,
                            Purpose::ExportFolder,
                            folder.as_ref().map(|folder| &*folder.path),
                        );
                        chooser.exports = Some(exports);
                        self.step = Step::Choosing(chooser);
                    }
                    (Some(Answer::Yes), Some(folder), Some(workspace)) => {
                        workspace.apply(Edit::Exports(Some(Box::new(exports))));
                        self.step = Step::AwaitingRoads { path: folder.path, product: Product::Targets };
                    }
                    _ => {}
                }
            }
            Step::AskingToSave(departure) => {
                match (questions::save_changes_ui(&self.ctx, &session.map(Session::title).unwrap_or_default()), session)
                {
                    (None, _) => self.step = Step::AskingToSave(departure),
                    (Some(Answer::Yes), Some(session)) => {
                        self.queued = Some(departure);
                        self.save(session);
                    }
                    (Some(Answer::Cancel), _) => {}
                    _ => self.leave(departure),
                }
            }
            Step::AskingToRecover(orphan, request) => match questions::recover_ui(&self.ctx, &orphan.origin.title) {
                None => self.step = Step::AskingToRecover(orphan, request),
                Some(Answer::Yes) => self.start(Activity::Opening, move |task| jobs::recover(orphan, task)),
                Some(answer) => {
                    if matches!(answer, Answer::No) {
                        orphan.slot.discard();
                    }
                    self.leave(Departure::Open(request));
                }
            },
            Step::AskingToLocate => match self
                .stranded
                .as_ref()
                .map(|(opening, error)| (questions::locate_ui(&self.ctx, &error.to_string()), opening))
            {
                Some((None, _)) => self.step = Step::AskingToLocate,
                Some((Some(Answer::Yes), opening)) => {
                    self.step =
                        Step::Choosing(Chooser::new(&self.ctx, self.dialogs, Purpose::Locate, opening.path.as_deref()));
                }
                _ => self.stranded = None,
            },
            Step::AskingHowToRead { path, mut read, reason } => {
                match questions::retry_ui(&self.ctx, &reason, &mut read) {
                    None => self.step = Step::AskingHowToRead { path, read, reason },
                    Some(Answer::Yes) => self.leave(Departure::Open(OpenRequest::File { path, read })),
                    Some(_) => {}
                }
            }
            Step::AwaitingRoads { path, product } => match workspace {
                Some(workspace) if workspace.session.is_settled() && !workspace.gesture.is_editing() => {
                    self.start_exporting(workspace, path, product);
                }
                _ => self.step = Step::AwaitingRoads { path, product },
            },
            Step::Working { activity, task, result } => match result.try_recv() {
                Err(TryRecvError::Empty) => self.step = Step::Working { activity, task, result },
                finished => {
                    let fault = |_| Err("that stopped on a fault in Switchback; please report it".into());
                    self.finish(finished.unwrap_or_else(fault), workspace, notices);
                }
            },
            resting @ (Step::Idle | Step::Quitting) => self.step = resting,
        }
    }

    fn start_exporting(&mut self, workspace: &Workspace, path: PathBuf, product: Product) {
        let Workspace { session, settings, .. } = workspace;
        let exports = session.document().exports.clone().filter(|_| product == Product::Targets);
        let format = if let Product::Roads(format) = product { format } else { Format::Json };
        let (document, title) = (Arc::clone(session.document()), session.title());
        let options = ExportOptions {
            format,
            spacing_m: settings.export_spacing_m,
            has_details: settings.exports_details,
            skips_failures: false,
        };
        let (solution, failure) = (Arc::clone(&session.solution), session.failure.clone());
        self.start(Activity::Exporting, move |task| match failure {
            Some(failure) => Err(format!("nothing was exported: {failure}").into()),
            None if product == Product::Forecast => jobs::export_forecast(&solution, &document, path, task)
                .map_err(|error| format!("nothing was exported: {error}").into()),
            None => jobs::export(&solution, options, exports.as_ref(), &title, path, task)
                .map_err(|error| format!("nothing was exported: {error}").into()),
        });
    }
}

fn link(document: &Document, linked: Linked, path: &std::path::Path) -> Option<Edit> {
    let mut terrain = document.terrain.clone();
    match linked {
        Linked::Heightmap => terrain.heightmap = HeightSource::file(path),
        Linked::WaterMask => terrain.water_mask = Some(LinkedFile::new(path)),
        Linked::Picture => return Some(Edit::Picture(Some(LinkedFile::new(path)))),
        Linked::ZoneMask(id) => {
            let mut zone = document.zone(id)?.clone();
            zone.mask = Some(LinkedFile::new(path));
            return Some(Edit::replace_zone(zone));
        }
    }
    Some(Edit::set_terrain(terrain))
}
