//! One open document, and the solver that keeps its roads up to date.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::project::{Document, History};
use crate::solve::{Job, LoadedTerrain, Solution, Worker};
use crate::terrain::Terrain;

pub struct Session {
    pub history: History,
    /// The newest roads, which may lag behind the document.
    pub solution: Arc<Solution>,
    /// Why the solver could not bring the solution up to date.
    pub failure: Option<String>,
    path: Option<PathBuf>,
    saved: Arc<Document>,
    worker: Worker,
    submitted: Option<Arc<Document>>,
    is_settled: bool,
}

impl Session {
    pub fn new(
        document: Document,
        path: Option<PathBuf>,
        terrain: Arc<LoadedTerrain>,
        notify: impl Fn() + Send + 'static,
    ) -> Self {
        let history = History::new(document);
        Self {
            saved: Arc::clone(history.document()),
            history,
            solution: Arc::new(Solution::empty(terrain)),
            failure: None,
            path,
            worker: Worker::start(notify),
            submitted: None,
            is_settled: false,
        }
    }

    pub fn document(&self) -> &Arc<Document> {
        self.history.document()
    }

    pub fn terrain(&self) -> &Terrain {
        &self.solution.terrain.ground
    }

    /// Hands the solver any change, and takes whatever it has finished. It never waits.
    pub fn sync(&mut self) {
        if self.submitted.as_ref() != Some(self.document()) {
            let document = Arc::clone(self.document());
            self.submitted = Some(Arc::clone(&document));
            self.is_settled = false;
            self.worker.submit(Job { document, terrain: Some(Arc::clone(&self.solution.terrain)), wants_draft: true });
        }
        while let Some(report) = self.worker.next_report(Duration::ZERO) {
            self.is_settled = report.is_settled;
            match report.result {
                Ok(solution) => (self.solution, self.failure) = (solution, None),
                Err(error) => self.failure = Some(error.to_string()),
            }
        }
    }

    /// Whether the solver has nothing left to do for the document as it stands.
    pub fn is_settled(&self) -> bool {
        self.is_settled && self.submitted.as_ref() == Some(self.document())
    }

    pub fn progress(&self) -> f32 {
        self.worker.progress()
    }

    /// The project file, once there is one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The project file, or else the heightmap.
    pub fn nearest_file(&self) -> Option<&Path> {
        self.path().or(self.document().terrain.heightmap.path())
    }

    pub fn title(&self) -> String {
        self.nearest_file().and_then(Path::file_stem).map_or("Demo".into(), |stem| stem.to_string_lossy().into_owned())
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.saved != *self.document()
    }

    pub fn mark_saved(&mut self, path: PathBuf, document: Arc<Document>) {
        (self.path, self.saved) = (Some(path), document);
    }
}
