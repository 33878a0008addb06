//! Handing each piece of file work to a thread, with what it needs of the editor.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::SystemTime;

use super::chooser::Purpose;
use super::jobs::{self, Done, Exporting, JobResult, OpenRequest, Product, Saving};
use super::recovery::{Autosave, Orphan};
use super::state::{Activity, FileStep, Files};
use crate::advice::Note;
use crate::editor::design::Design;
use crate::editor::notices::control_of;
use crate::editor::session::Session;
use crate::editor::workspace::Workspace;
use crate::import::{Wanted, import};
use crate::road::GEODESIC;
use crate::solve::LoadedTerrain;
use crate::task::Task;

impl Files {
    pub(super) fn start(&mut self, activity: Activity, job: impl FnOnce(&Task) -> JobResult + Send + 'static) {
        let (sender, result) = channel();
        let (task, ctx) = (Task::default(), self.ctx.clone());
        self.step = FileStep::Working { activity, task: task.clone(), result };
        std::thread::spawn(move || {
            // Nobody is listening if the job was cancelled.
            let _ = sender.send(job(&task));
            ctx.request_repaint();
        });
    }

    /// Offers first to recover any work that an editor left in `autosaves`.
    pub fn begin(&mut self, request: OpenRequest, autosaves: Option<PathBuf>) {
        self.autosave = Autosave::new(&self.ctx, autosaves.clone());
        let autosaves = autosaves.filter(|_| !matches!(request, OpenRequest::HandedOver(_)));
        self.start(Activity::Opening, move |task| match autosaves.as_deref().and_then(Orphan::find) {
            Some(orphan) => Ok(Done::FoundOrphan(orphan, request)),
            None => jobs::open(request, task),
        });
    }

    pub fn reload(&mut self, session: &Session) {
        let (source, changes) = (session.document().terrain.clone(), Arc::clone(&self.watcher.changes));
        self.start(Activity::Reloading, move |task| {
            changes.forget();
            match LoadedTerrain::load(&source, None, task) {
                Ok(terrain) => Ok(Done::Reloaded(terrain)),
                Err(error) => Err(format!("the old ground is kept: {error}").into()),
            }
        });
    }

    pub(super) fn start_importing(&mut self, session: &Session, path: PathBuf, wanted: Wanted) {
        let (document, terrain) = (Arc::clone(session.document()), Arc::clone(&session.solution.terrain));
        self.start(Activity::Importing, move |_| {
            Ok(Done::Imported(import(&path, &document, &terrain, Some(wanted), GEODESIC)?))
        });
    }

    /// During other work, it waits its turn.
    pub fn save(&mut self, session: &Session) {
        self.is_save_due = !self.is_idle() && !self.forbids_edits();
        match session.path() {
            _ if !self.is_idle() => {}
            Some(path) => self.start_saving(session, path.to_owned(), session.file_time),
            None => self.choose(Purpose::Save, Some(session)),
        }
    }

    pub(super) fn start_saving(&mut self, session: &Session, path: PathBuf, expected_time: Option<SystemTime>) {
        let saving = Saving {
            document: Arc::clone(session.document()),
            heights: Arc::clone(session.terrain().heights()),
            cache: session.cache(),
            is_lock_current: session.is_settled(),
            expected_time,
        };
        self.start(Activity::Saving, move |_| jobs::save(saving, path));
    }

    /// Repeats the project's last export to engines or, if it has had none, asks.
    pub fn export_again(&mut self, session: &Session) {
        let exports = session.document().exports.clone().unwrap_or_default();
        match exports.folder.clone() {
            Some(folder) => {
                self.step = FileStep::AwaitingRoads { product: Product::Targets(exports), path: folder.path }
            }
            None => self.ask_what_to_export(session),
        }
    }

    pub(super) fn start_exporting(&mut self, workspace: &Workspace, product: Product, path: PathBuf) {
        let Workspace { design: Design { session, .. }, settings, .. } = workspace;
        let exporting = Exporting {
            product,
            document: Arc::clone(session.document()),
            solution: Arc::clone(&session.solution),
            title: session.title(),
            spacing_m: settings.export_spacing_m,
            has_details: settings.exports_details,
        };
        let failure = session.failure.clone();
        self.start(Activity::Exporting, move |task| {
            let result = failure.map_or_else(|| jobs::export(exporting, path, task), |failure| Err(failure.into()));
            result
                .map_err(|error| format!("nothing was exported: {}", Note::of_error(&*error).worded(control_of)).into())
        });
    }
}
