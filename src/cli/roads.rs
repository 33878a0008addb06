//! The commands that work on a document.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{BuildArgs, ExportArgs, ForecastArgs, RouteArgs};
use super::outcome::CommandResult;
use super::project_files::{LockUse, OpenProject, open};
use super::report::{note, summarise, summarise_forecast, tell, warn, with_flags};
use crate::export::{DEFAULT_SPACING_M, Export, ExportOptions, Format, write_forecast};
use crate::project::{self, Document, HeightSource, LinkedFile, TerrainSource};
use crate::road::Structures;
use crate::simulation::Simulation;
use crate::solve::{Job, LoadedTerrain, Solution, SolveCache, SolveError, Worker, ZonedTerrain};
use crate::task::interrupt::{InterruptGuard, on_interrupt};
use crate::task::{Task, in_pool};

pub fn route(args: RouteArgs) -> CommandResult {
    let format = args.format().unwrap_or_else(|error| error.exit());
    let mut terrain = TerrainSource::new(HeightSource::file(&args.heightmap), args.read);
    terrain.water_level = args.water_level;
    terrain.water_mask = args.water_mask.as_deref().map(LinkedFile::new);
    let mut document = Document::new(terrain);
    let mut road = document.new_road(args.from, args.to);
    (road.via, road.lambda, road.tolerance) = (args.via, args.lambda, args.tolerance);
    (road.class, road.overrides, road.plan) = (args.class, args.overrides, args.plan);
    if args.no_structures {
        road.overrides.structures = Some(Structures::None);
    }
    document.roads.push(road);

    let solution = solve(document, SolveCache::default(), None, |_| ())?;
    in_pool(|| Export::new(&solution, export_options(&args.export, format))?.write(&args.output))?;
    summarise(&solution, &args.output);
    Ok(())
}

pub fn build(args: &BuildArgs) -> CommandResult {
    let lock = if args.fresh { LockUse::Ignore } else { LockUse::Keep };
    let OpenProject { document, cache, terrain } = open(&args.project, lock)?;
    let has_typos = document.has_typos;
    // Stopping `--fresh` must not cost the roads that it would have replaced.
    let may_keep = !(has_typos || (args.fresh && SolveCache::path_beside(&args.project).exists()));
    let so_far = Arc::<Mutex<Option<Arc<SolveCache>>>>::default();
    let _guard = keep_on_interrupt(Arc::clone(&so_far), args.project.clone());
    let keep = |laid: &Solution| {
        *so_far.lock().unwrap_or_else(PoisonError::into_inner) = may_keep.then(|| Arc::clone(&laid.cache));
    };
    let solution = solve(document, cache, Some(terrain), keep)?;
    keep(&solution);
    let failures: Vec<String> = solution.failures().map(|failed| failed.to_string()).collect();
    if !failures.is_empty() && !args.keep_going {
        return Err(format!(
            "{}\nNothing was written. --keep-going exports the other roads",
            failures.join("\nerror: ")
        )
        .into());
    }
    let export =
        Export::new(&solution, ExportOptions { skips_failures: true, ..export_options(&args.export, Format::Json) })?;
    let mut exports = project::Exports::default();
    (exports.targets, exports.terrain_format) = (args.targets.iter().copied().collect(), args.terrain_format);
    let project = args.project.file_stem().unwrap_or_default().to_string_lossy();
    for warning in in_pool(|| export.write_folder(&args.output, &project, &exports, &Task::default()))? {
        warn(warning);
    }
    if has_typos {
        warn("the lock file is left as it was until the mistyped field is mended, so that the roads come back");
    } else if let Err(error) = solution.cache.write_beside(&args.project) {
        warn(format!("{error}. The next build may lay the roads differently"));
    }
    summarise(&solution, &args.output.join("roads.json"));
    for target in &exports.targets {
        tell(format!(
            "Wrote {}; its IMPORT.txt says how to use it",
            args.output.join(project::keyword(target)).display()
        ));
    }
    failures.iter().for_each(warn);
    Ok(())
}

fn keep_on_interrupt(so_far: Arc<Mutex<Option<Arc<SolveCache>>>>, project: PathBuf) -> InterruptGuard {
    on_interrupt(move || {
        let laid = so_far.lock().unwrap_or_else(PoisonError::into_inner).take();
        match laid.map(|cache| cache.write_beside(&project)) {
            Some(Ok(())) => note("the roads so far are in the lock file, and the next build goes on from them"),
            Some(Err(error)) => warn(error),
            None => {}
        }
    })
}

pub fn forecast(args: &ForecastArgs) -> CommandResult {
    let OpenProject { document, cache, terrain } = open(&args.project, LockUse::Keep)?;
    let (fleet, horizon) = (document.vehicles.clone(), args.horizon.or(document.horizon));
    let solution = solve(document, cache, Some(terrain), |_| ())?;
    solution.failures().for_each(warn);
    let prediction = Simulation::new(&solution).predict(&fleet, horizon, &Task::default())?;
    write_forecast(&solution, &prediction, &args.output)?;
    summarise_forecast(&prediction, &args.output);
    Ok(())
}

fn export_options(args: &ExportArgs, format: Format) -> ExportOptions {
    let spacing_m = args.spacing.map_or(DEFAULT_SPACING_M, f64::from);
    ExportOptions { format, spacing_m, has_details: args.details, skips_failures: false }
}

fn solve(
    document: Document,
    cache: SolveCache,
    terrain: Option<Arc<LoadedTerrain>>,
    on_progress: impl Fn(&Solution),
) -> Result<Arc<Solution>, SolveError> {
    let (mut worker, zoned) = (Worker::start(|| {}), terrain.map(|terrain| Arc::new(ZonedTerrain::bare(terrain))));
    worker.submit(Job {
        document: Arc::new(document),
        cache: Arc::new(cache),
        zoned,
        wants_draft: false,
        is_new_document: false,
    });
    // It draws only on a terminal, and wipes itself when it is dropped.
    let style = ProgressStyle::with_template("Laying roads {wide_bar} {percent:>3}% {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(1000).with_style(style);
    let mut told = HashSet::new();
    let solution = loop {
        if let Some(report) = worker.next_report(Duration::from_millis(100)) {
            let solution = report.result?;
            if report.is_settled {
                break solution;
            }
            on_progress(&solution);
        }
        bar.set_position((1000.0 * worker.progress()) as u64);
        if let Some(cause) = worker.setback().filter(|cause| told.insert(cause.clone())) {
            bar.suspend(|| note(format!("so far, {cause}. Searching harder, and for what would help")));
        }
    };
    drop(bar);
    solution.terrain.notes.iter().map(with_flags).for_each(note);
    Ok(solution)
}
