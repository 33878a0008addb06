//! Opening, saving, exporting and quitting, as one step at a time that never blocks the window.

mod asking;
mod chooser;
mod finishing;
mod jobs;
mod questions;
mod recovery;
mod starting;

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError};

use eframe::egui::{Context, ViewportCommand};

use super::notices::{Notices, Severity};
use super::session::Session;
use super::settings::{RecentFiles, Settings};
use super::watcher::Watcher;
use super::workspace::Workspace;
use crate::storage::atomic::WriteError;
use crate::task::Task;
use asking::Question;
pub use chooser::{Dialogs, Purpose};
pub use jobs::OpenRequest;
use jobs::{JobResult, Product};
use recovery::Autosave;

pub struct Files {
    ctx: Context,
    dialogs: Dialogs,
    step: Step,
    /// Save was asked for during other work.
    is_save_due: bool,
    /// Where to go once the step in hand and any due save are done.
    departure: Option<Departure>,
    watcher: Watcher,
    autosave: Autosave,
    pub recent: RecentFiles,
    /// For the first document that is opened.
    pub first_settings: Settings,
}

/// A way of leaving the open document.
pub enum Departure {
    Open(OpenRequest),
    Quit,
}

enum Step {
    Idle,
    Asking(Question),
    /// Drafts are never exported.
    AwaitingRoads {
        product: Product,
        path: PathBuf,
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
    Importing,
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
            is_save_due: false,
            departure: None,
            watcher: Watcher::default(),
            autosave: Autosave::new(ctx, None),
            recent,
            first_settings,
        }
    }

    pub fn activity(&self) -> Option<Activity> {
        match &self.step {
            Step::Working { activity, .. } => Some(*activity),
            Step::AwaitingRoads { .. } => Some(Activity::AwaitingRoads),
            Step::Idle | Step::Asking(_) | Step::Quitting => None,
        }
    }

    /// Of the activity, from 0 to 1.
    pub fn progress(&self) -> f32 {
        if let Step::Working { task, .. } = &self.step { task.progress() } else { 0.0 }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.step, Step::Idle)
    }

    pub fn is_asking(&self) -> bool {
        matches!(self.step, Step::Asking(_))
    }

    /// What is being read would replace an edit, or clash with it.
    pub fn forbids_edits(&self) -> bool {
        matches!(self.activity(), Some(Activity::Opening | Activity::Importing))
    }

    pub fn has_agreed_to_quit(&self) -> bool {
        matches!(self.step, Step::Quitting)
    }

    #[cfg(any(test, feature = "unstable"))]
    pub fn is_busy(&self) -> bool {
        self.activity().is_some() || self.autosave.is_busy()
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
        (self.step, self.departure) = (Step::Idle, None);
    }

    /// Lets a save or an export finish, and then asks about unsaved changes.
    pub fn depart(&mut self, departure: Departure, session: Option<&Session>) {
        if self.activity() != Some(Activity::AwaitingRoads) {
            self.cancel();
        }
        self.departure = Some(departure);
        self.start_what_waits(session);
    }

    /// The save goes first, while the document that it was meant for is still open.
    fn start_what_waits(&mut self, session: Option<&Session>) {
        if !self.is_idle() {
            return;
        }
        if let Some(session) = session.filter(|_| self.is_save_due) {
            self.save(session);
        } else if let Some(departure) = self.departure.take() {
            if session.is_some_and(Session::has_unsaved_changes) {
                self.ask(Question::WhetherToSave(departure));
            } else {
                self.leave(departure);
            }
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

    /// For when the program ends without having asked. Returns where the session was copied to.
    pub fn hand_over(&mut self, session: &Session) -> Result<Option<PathBuf>, WriteError> {
        self.autosave.hand_over(session)
    }

    /// Shows the current question, if any.
    pub fn question_ui(&mut self, workspace: Option<&mut Workspace>) {
        match std::mem::replace(&mut self.step, Step::Idle) {
            Step::Asking(question) => self.show(question, workspace),
            other => self.step = other,
        }
    }

    /// Autosaves, and moves on when a job is finished. It draws nothing, so it also runs while the window is hidden.
    pub fn update(&mut self, workspace: &mut Option<Workspace>, notices: &mut Notices) {
        if let Some(Workspace { session, gesture, .. }) = workspace {
            let is_held = session.history.is_mid_gesture() && self.ctx.input(|input| input.pointer.any_down());
            if let Some(error) = self.autosave.update(session, gesture.is_editing() || is_held) {
                notices.post(Severity::Warning, format!("autosave is not working, so save often: {error}"));
            }
            self.watcher.watch(&self.ctx, session.document().inputs());
            if self.is_idle() && !session.history.is_mid_gesture() && self.watcher.take_change(&self.ctx) {
                self.reload(session);
            }
        }
        match std::mem::replace(&mut self.step, Step::Idle) {
            Step::AwaitingRoads { product, path } => match workspace {
                Some(workspace) if workspace.session.is_settled() && !workspace.gesture.is_editing() => {
                    self.start_exporting(workspace, product, path);
                }
                _ => self.step = Step::AwaitingRoads { product, path },
            },
            Step::Working { activity, task, result } => match result.try_recv() {
                Err(TryRecvError::Empty) => self.step = Step::Working { activity, task, result },
                finished => {
                    let fault = |_| Err("that stopped on a fault in Switchback; please report it".into());
                    self.finish(finished.unwrap_or_else(fault), workspace, notices);
                }
            },
            resting @ (Step::Idle | Step::Asking(_) | Step::Quitting) => self.step = resting,
        }
        self.start_what_waits(workspace.as_ref().map(|workspace| &workspace.session));
    }
}
