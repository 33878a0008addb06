//! What the result of each piece of file work does to the editor.

use super::jobs::{Done, JobResult, Opening};
use super::{Files, Step};
use crate::editor::notices::{Notices, Severity};
use crate::editor::panels::ScaleDialog;
use crate::editor::session::Session;
use crate::editor::workspace::Workspace;
use crate::project::{Edit, HeightSource};

impl Files {
    pub(super) fn finish(&mut self, result: JobResult, workspace: &mut Option<Workspace>, notices: &mut Notices) {
        self.ctx.request_repaint();
        match result {
            Err(error) => {
                self.queued = None;
                notices.post(Severity::Error, error);
            }
            Ok(Done::NeedsOptions { path, read, reason }) => self.step = Step::AskingHowToRead { path, read, reason },
            Ok(Done::Stranded(opening, error)) => {
                (self.stranded, self.step) = (Some((opening, error)), Step::AskingToLocate)
            }
            Ok(Done::Opened(opening, terrain)) => {
                let Opening { document, path, memory, file_time, mut warnings, is_unsaved, recovered } = *opening;
                recovered.into_iter().for_each(|slot| self.autosave.adopt(slot));
                let asks_scale = path.is_none() && ScaleDialog::is_needed(&terrain);
                if path.is_none() && !asks_scale {
                    warnings.extend(terrain.notes.iter().cloned());
                }
                path.as_deref()
                    .or(document.terrain.heightmap.path())
                    .into_iter()
                    .for_each(|path| self.recent.add(path));
                notices.clear();
                if !warnings.is_empty() {
                    notices.post(Severity::Warning, warnings[..warnings.len().min(6)].join("\n"));
                }
                let ctx = self.ctx.clone();
                let mut session = Session::new(document, path, terrain, memory, move || ctx.request_repaint());
                (session.file_time, session.began_unsaved) = (file_time, is_unsaved);
                let settings = workspace.take().map_or_else(|| self.first_settings.clone(), |old| old.settings);
                let opened = workspace.insert(Workspace::new(&self.ctx, session, settings));
                opened.scale_dialog = asks_scale.then(|| ScaleDialog::new(&opened.session.solution.terrain));
            }
            Ok(Done::Reloaded(terrain)) => {
                notices.clear_errors();
                notices.post(Severity::Confirmation, "Reloaded the heightmap");
                if let Some(workspace) = workspace {
                    let news =
                        terrain.notes.iter().filter(|note| !workspace.session.solution.terrain.notes.contains(note));
                    news.for_each(|note| notices.post(Severity::Warning, note));
                    workspace.session.replace_terrain(terrain);
                    workspace.scenery.read_picture_again();
                }
            }
            Ok(Done::Imported(imported)) => {
                notices.post(Severity::Confirmation, format!("Imported {}", imported.contents));
                imported.notes.iter().take(3).for_each(|note| notices.post(Severity::Warning, note));
                if let Some(workspace) = workspace {
                    workspace.apply(imported.edit);
                }
            }
            Ok(Done::Saved { path, document, file_time, is_lock_current, warning }) => {
                warning.into_iter().for_each(|warning| notices.post(Severity::Warning, warning));
                notices.post(Severity::Confirmation, format!("Saved {}", path.display()));
                self.recent.add(&path);
                if let Some(workspace) = workspace {
                    let mut terrain = workspace.session.document().terrain.clone();
                    if terrain.heightmap == HeightSource::Demo {
                        (terrain.heightmap, terrain.read) =
                            (document.terrain.heightmap.clone(), document.terrain.read.clone());
                        workspace.session.history.apply_unrecorded(Edit::set_terrain(terrain));
                    }
                    workspace.session.mark_saved(path, document, is_lock_current);
                    workspace.session.file_time = file_time;
                }
            }
            Ok(Done::Exported { path, contents, warnings }) => {
                warnings.iter().take(3).for_each(|warning| notices.post(Severity::Warning, warning));
                notices.post(Severity::Confirmation, format!("Exported {contents} to {}", path.display()));
            }
        }
        if let Some(departure) = self.queued.take() {
            self.depart(departure, workspace.as_ref().map(|workspace| &workspace.session));
        }
    }
}
