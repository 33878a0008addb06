//! The file work itself, which runs off the UI thread.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::recovery::{Orphan, Slot};
use crate::advice::Note;
use crate::editor::notices::control_of;
use crate::export::{Export, ExportOptions, Format, write_forecast};
use crate::import::Imported;
use crate::project::{self, Document, Exports, HeightSource, IdLedger, TerrainSource, is_project};
use crate::quantity::units;
use crate::simulation::Simulation;
use crate::solve::{LoadedTerrain, Solution, SolveCache, migrate};
use crate::storage::atomic::{WriteError, is_same_file, write_atomically};
use crate::task::Task;
use crate::terrain::{CellSize, Heightmap, RawSize, ReadError, ReadOptions, write_r32};

#[derive(Clone)]
pub enum OpenRequest {
    /// The designer is to choose.
    Nothing,
    Demo,
    /// The autosaved copy that an editor made as it lost its window.
    HandedOver(PathBuf),
    /// A project or a heightmap; `read` applies only to a heightmap.
    File {
        path: PathBuf,
        read: ReadOptions,
    },
}

/// A document on its way to being opened.
pub struct Opening {
    pub document: Document,
    pub path: Option<PathBuf>,
    pub cache: SolveCache,
    pub file_time: Option<SystemTime>,
    pub warnings: Vec<String>,
    /// It differs from its file already.
    pub is_unsaved: bool,
    /// The autosaved copy that it comes from.
    pub recovered: Option<Slot>,
}

/// A project that refers to a file that is missing or can't be read.
pub struct Stranded {
    pub opening: Box<Opening>,
    pub error: ReadError,
}

/// A heightmap that might open with other options.
pub struct Unread {
    pub path: PathBuf,
    pub read: ReadOptions,
    pub reason: String,
}

pub struct Saved {
    pub path: PathBuf,
    pub document: Arc<Document>,
    pub file_time: Option<SystemTime>,
    pub is_lock_current: bool,
    /// Why the lock file was not written, though the project was.
    pub warning: Option<String>,
}

pub enum Done {
    Nothing,
    /// With what was to be opened.
    FoundOrphan(Orphan, OpenRequest),
    Opened(Box<Opening>, Arc<LoadedTerrain>),
    Stranded(Stranded),
    Unread(Unread),
    Reloaded(Arc<LoadedTerrain>),
    Imported(Imported),
    Saved(Saved),
    Exported {
        path: PathBuf,
        /// Such as "3 roads".
        contents: String,
        warnings: Vec<String>,
    },
}

pub type JobResult = Result<Done, Box<dyn Error + Send + Sync>>;

impl OpenRequest {
    pub fn file(path: PathBuf) -> Self {
        Self::File { path, read: ReadOptions::default() }
    }
}

pub fn open(request: OpenRequest, task: &Task) -> JobResult {
    let (mut cache, mut warnings) = (SolveCache::default(), Vec::new());
    let (document, path) = match request {
        OpenRequest::Nothing => return Ok(Done::Nothing),
        OpenRequest::Demo => (project::demo(), None),
        OpenRequest::HandedOver(copy) => {
            return recover(Orphan::claim(&copy).ok_or_else(|| format!("cannot read {}", copy.display()))?, task);
        }
        OpenRequest::File { path, .. } if is_project(&path) => {
            cache = cache_beside(&path, &mut warnings);
            let opened = project::open(&path, &cache.ids)?;
            warnings.extend(opened.warnings);
            (opened.document, Some(path))
        }
        OpenRequest::File { path, read } => (Document::new(TerrainSource::new(HeightSource::file(&path), read)), None),
    };
    let file_time = path.as_deref().and_then(time_of);
    load(Box::new(Opening { document, path, cache, file_time, warnings, is_unsaved: false, recovered: None }), task)
}

pub fn recover(orphan: Orphan, task: &Task) -> JobResult {
    let project::Opened { mut document, mut warnings } = project::open(orphan.copy(), &IdLedger::default())?;
    let (cache, Orphan { slot, origin }) = (cache_beside(orphan.copy(), &mut warnings), orphan);
    origin.restore(&mut document);
    let (path, file_time, is_unsaved) = (origin.project, origin.file_time, !origin.is_saved);
    load(Box::new(Opening { document, path, cache, file_time, warnings, is_unsaved, recovered: Some(slot) }), task)
}

fn cache_beside(project: &Path, warnings: &mut Vec<String>) -> SolveCache {
    SolveCache::read_beside(project).map_err(|error| warnings.push(error.to_string())).unwrap_or_default()
}

/// Tries again, with this file in place of the one that could not be read.
pub fn relink(Stranded { mut opening, error }: Stranded, path: &Path, task: &Task) -> JobResult {
    opening.document.relink(error.path(), path);
    opening.is_unsaved = true;
    load(opening, task)
}

fn load(mut opening: Box<Opening>, task: &Task) -> JobResult {
    let (terrain, is_heightmap_alone) = (&opening.document.terrain, opening.path.is_none() && !opening.is_unsaved);
    let error = match LoadedTerrain::load(terrain, None, task) {
        Ok(loaded) => {
            let note = migrate(&mut opening.document, &mut opening.cache, &loaded);
            opening.is_unsaved |= note.is_some();
            opening.warnings.splice(..0, note);
            return Ok(Done::Opened(opening, loaded));
        }
        Err(error) => error,
    };
    match terrain.heightmap.path() {
        _ if !is_heightmap_alone && !error.is_cancelled() => Ok(Done::Stranded(Stranded { opening, error })),
        Some(heightmap) if error.depends_on_options() => Ok(Done::Unread(Unread {
            path: heightmap.to_owned(),
            read: terrain.read.clone(),
            reason: Note::of_error(&error).worded(control_of),
        })),
        _ => Err(error.into()),
    }
}

fn time_of(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

pub struct Saving {
    pub document: Arc<Document>,
    pub heights: Arc<Heightmap>,
    pub cache: Arc<SolveCache>,
    pub is_lock_current: bool,
    /// The file is left alone if it was written at any other time.
    pub expected_time: Option<SystemTime>,
}

pub fn save(
    Saving { mut document, heights, cache, is_lock_current, expected_time }: Saving,
    path: PathBuf,
) -> JobResult {
    if expected_time.zip(time_of(&path)).is_some_and(|(expected, actual)| expected != actual) {
        let advice = "use Save as to replace it or to keep both, or open it again to take that version";
        return Err(format!("nothing was saved: something else has changed {}; {advice}", path.display()).into());
    }
    match document.terrain.heightmap.path() {
        Some(heightmap) if is_same_file(heightmap, &path) => {
            return Err(format!("{} is the heightmap; save under another name", path.display()).into());
        }
        Some(_) => {}
        None => write_heights_beside(&path, &heights, &mut Arc::make_mut(&mut document).terrain)?,
    }
    project::save(&document, &path)?;
    let warning = match document.has_typos {
        true => Some(
            "The lock file is left as it was until the mistyped field is mended, so that the roads come back".into(),
        ),
        false => cache.write_beside(&path).err().map(|error| format!("{error}. Until then, roads may move on opening")),
    };
    let (file_time, is_lock_current) = (time_of(&path), is_lock_current && warning.is_none());
    Ok(Done::Saved(Saved { path, document, file_time, is_lock_current, warning }))
}

/// Gives the demo landscape a file of its own, under a name that is not taken.
fn write_heights_beside(project: &Path, heights: &Heightmap, terrain: &mut TerrainSource) -> Result<(), WriteError> {
    let mut path = project.with_extension("r32");
    for number in 2.. {
        if !path.exists() {
            break;
        }
        path = project.with_extension(format!("{number}.r32"));
    }
    write_atomically(&path, |out| write_r32(heights, out))?;
    terrain.heightmap = HeightSource::file(&path);
    terrain.read = ReadOptions {
        cell_size: Some(CellSize { east_m: heights.cell_m().x, north_m: heights.cell_m().y }),
        raw_size: Some(RawSize { cols: heights.cols(), rows: heights.rows() }),
        ..ReadOptions::default()
    };
    Ok(())
}

/// What an export writes.
pub enum Product {
    Roads(Format),
    /// Into a folder.
    Targets(Exports),
    Forecast,
}

pub struct Exporting {
    pub product: Product,
    pub document: Arc<Document>,
    pub solution: Arc<Solution>,
    pub title: String,
    pub spacing_m: f64,
    pub has_details: bool,
}

pub fn export(exporting: Exporting, path: PathBuf, task: &Task) -> JobResult {
    let Exporting { product, document, solution, title, spacing_m, has_details } = exporting;
    let export =
        |format| Export::new(&solution, ExportOptions { format, spacing_m, has_details, skips_failures: false });
    let (mut contents, mut warnings) = (units::count(solution.network_ids.len(), "road"), Vec::new());
    match product {
        Product::Roads(format) => export(format)?.write(&path)?,
        Product::Targets(exports) => warnings = export(Format::Json)?.write_folder(&path, &title, &exports, task)?,
        Product::Forecast => {
            write_forecast(
                &solution,
                &Simulation::new(&solution).predict(&document.vehicles, document.horizon, task)?,
                &path,
            )?;
            contents = format!("the forecast of {}", units::count(document.vehicles.all().len(), "vehicle"));
        }
    }
    let broken: Vec<&str> =
        solution.roads.iter().filter(|road| !road.violations.is_empty()).map(|road| &*road.name).collect();
    if let [first, rest @ ..] = &broken[..] {
        let who = if rest.is_empty() {
            format!("{first} breaks its")
        } else {
            format!("{first} and {} more break their", rest.len())
        };
        warnings.insert(0, format!("{who} limits in this export; the Review tab says where"));
    }
    Ok(Done::Exported { path, contents, warnings })
}
