//! The one step of file work that is in hand, and what waits for it.

use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use eframe::egui::Context;

use super::chooser::{Chooser, Dialogs};
use super::jobs::{JobResult, OpenRequest, Product, Stranded, Unread};
use super::recovery::{Autosave, Orphan};
use crate::editor::settings::{RecentFiles, Settings};
use crate::editor::watcher::Watcher;
use crate::project::Exports;
use crate::task::Task;

pub struct Files {
    pub(super) ctx: Context,
    pub(super) dialogs: Dialogs,
    pub(super) step: FileStep,
    /// Save was asked for during other work.
    pub(super) is_save_due: bool,
    /// Where to go once the step in hand and any due save are done.
    pub(super) departure: Option<Leaving>,
    pub(super) watcher: Watcher,
    pub(super) autosave: Autosave,
    pub recent: RecentFiles,
    /// For the first document that is opened.
    pub first_settings: Settings,
}

/// A way of leaving the open document.
pub enum Leaving {
    Open(OpenRequest),
    Quit,
}

pub(super) enum FileStep {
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

pub(super) enum Question {
    Path(Chooser),
    WhatToExport(Exports),
    /// With the choices to go back to.
    ExportFolder(Chooser, Exports),
    WhetherToSave(Leaving),
    /// With what to open instead.
    WhetherToRecover(Orphan, OpenRequest),
    WhetherToLocate(Stranded),
    Location(Chooser, Stranded),
    HowToRead(Unread),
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
            step: FileStep::Idle,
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
            FileStep::Working { activity, .. } => Some(*activity),
            FileStep::AwaitingRoads { .. } => Some(Activity::AwaitingRoads),
            FileStep::Idle | FileStep::Asking(_) | FileStep::Quitting => None,
        }
    }

    /// Of the activity, from 0 to 1.
    pub fn progress(&self) -> f32 {
        if let FileStep::Working { task, .. } = &self.step { task.progress() } else { 0.0 }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.step, FileStep::Idle)
    }

    pub fn is_asking(&self) -> bool {
        matches!(self.step, FileStep::Asking(_))
    }

    /// What is being read would replace an edit, or clash with it.
    pub fn forbids_edits(&self) -> bool {
        matches!(self.activity(), Some(Activity::Opening | Activity::Importing))
    }

    pub fn has_agreed_to_quit(&self) -> bool {
        matches!(self.step, FileStep::Quitting)
    }

    #[cfg(any(test, feature = "unstable"))]
    pub fn is_busy(&self) -> bool {
        self.activity().is_some() || self.autosave.is_busy()
    }

    /// The Stop button. An export is all or nothing, so stopping it leaves the old one whole.
    pub fn stop(&mut self) {
        match &self.step {
            FileStep::Working { activity: Activity::Exporting, task, .. } => task.cancel(),
            _ => self.cancel(),
        }
    }

    /// Abandons anything but a file that is being written.
    pub(super) fn cancel(&mut self) {
        match &self.step {
            FileStep::Working { activity: Activity::Saving | Activity::Exporting, .. } => return,
            FileStep::Working { task, .. } => task.cancel(),
            _ => {}
        }
        (self.step, self.departure) = (FileStep::Idle, None);
    }
}
