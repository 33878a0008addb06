//! Moves on from one step of file work to the next.

use std::path::PathBuf;
use std::sync::mpsc::TryRecvError;

use eframe::egui::ViewportCommand;

use super::jobs;
use super::state::{Activity, FileStep, Files, Leaving, Question};
use crate::editor::design::Design;
use crate::editor::notices::{Notices, Severity};
use crate::editor::session::Session;
use crate::editor::workspace::Workspace;
use crate::storage::atomic::WriteError;

impl Files {
    /// Lets a save or an export finish, and then asks about unsaved changes.
    pub fn depart(&mut self, departure: Leaving, session: Option<&Session>) {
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

    pub(super) fn leave(&mut self, departure: Leaving) {
        match departure {
            Leaving::Open(request) => self.start(Activity::Opening, move |task| jobs::open(request, task)),
            Leaving::Quit => {
                self.autosave.close();
                self.step = FileStep::Quitting;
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
        match std::mem::replace(&mut self.step, FileStep::Idle) {
            FileStep::Asking(question) => self.show(question, workspace),
            other => self.step = other,
        }
    }

    /// Autosaves, and moves on when a job is finished. It draws nothing, so it also runs while the window is hidden.
    pub fn update(&mut self, workspace: &mut Option<Workspace>, notices: &mut Notices) {
        if let Some(Workspace { design: Design { session, .. }, gesture, .. }) = workspace {
            let is_held = session.history.is_mid_gesture() && self.ctx.input(|input| input.pointer.any_down());
            if let Some(error) = self.autosave.update(session, gesture.is_editing() || is_held) {
                notices.post(Severity::Warning, format!("autosave is not working, so save often: {error}"));
            }
            self.watcher.watch(&self.ctx, session.document().inputs());
            if self.is_idle() && !session.history.is_mid_gesture() && self.watcher.take_change(&self.ctx) {
                self.reload(session);
            }
        }
        match std::mem::replace(&mut self.step, FileStep::Idle) {
            FileStep::AwaitingRoads { product, path } => match workspace {
                Some(workspace) if workspace.design.session.is_settled() && !workspace.gesture.is_editing() => {
                    self.start_exporting(workspace, product, path);
                }
                _ => self.step = FileStep::AwaitingRoads { product, path },
            },
            FileStep::Working { activity, task, result } => match result.try_recv() {
                Err(TryRecvError::Empty) => self.step = FileStep::Working { activity, task, result },
                finished => {
                    let fault = |_| Err("that stopped on a fault in Switchback; please report it".into());
                    self.finish(finished.unwrap_or_else(fault), workspace, notices);
                }
            },
            resting @ (FileStep::Idle | FileStep::Asking(_) | FileStep::Quitting) => self.step = resting,
        }
        self.start_what_waits(workspace.as_ref().map(|workspace| &workspace.design.session));
    }
}
