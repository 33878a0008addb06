//! The commands that work on a document.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::Outcome;
use super::args::{BuildArgs, ExportArgs, ForecastArgs, RouteArgs};
use super::report::{note, summarise, summarise_forecast, tell, warn};
use crate::export::{DEFAULT_SPACING_M, Export, ExportOptions, Format, write_forecast};
use crate::project::{self, Document, HeightSource, LinkedFile, TerrainSource};
use crate::road::Structures;
use crate::solve::{Job, Memory, Solution, SolveError, Worker};
use crate::task::Task;

pub fn route(args: RouteArgs) -> Outcome {
    let format = args.format().unwrap_or_else(|error| error.exit());
    let mut terrain = TerrainSource::new(HeightSource::file(&args.heightmap), args.read);
    terrain.water_level = args.water_level;
    terrain.water_mask = args.water_mask.as_deref().map(LinkedFile::new);
    let mut document = Document::new(terrain);
    let mut road = document.new_road(args.from, args.to);
    (road.via, road.lambda, road.tolerance) = (args.via, args.lambda, args.tolerance);
    (road.class, road.overrides) = (args.class, args.overrides);
    if args.no_structures {
        road.overrides.structures = Some(Structures::None);
    }
    document.roads.push(road);

    let solution = solve(document, Memory::default())?;
    Export::new(&solution, export_options(&args.export, format))?.write(&args.output)?;
    summarise(&solution, &args.output);
    Ok(())
}

pub fn build(args: &BuildArgs) -> Outcome {
    let document = open(&args.project)?;
    let solution = solve(document, if args.fresh { Memory::default() } else { memory_of(&args.project) })?;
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
    for warning in export.write_folder(&args.output, &project, &exports, &Task::default())? {
        warn(warning);
    }
    if let Err(error) = solution.memory.write_beside(&args.project) {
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

pub fn forecast(args: &ForecastArgs) -> Outcome {
    let document = open(&args.project)?;
    let (fleet, horizon) = (document.vehicles.clone(), args.horizon.or(document.horizon));
    let solution = solve(document, memory_of(&args.project))?;
    solution.failures().for_each(warn);
    let prediction = solution.predict(&fleet, horizon, &Task::default())?;
    write_forecast(&solution, &prediction, &args.output)?;
    summarise_forecast(&prediction, &args.output);
    Ok(())
}

pub fn open(path: &Path) -> Result<Document, Box<dyn Error>> {
    let opened = project::open(path)?;
    opened.warnings.iter().for_each(|warning| warn(format!("{}: {warning}", path.display())));
    Ok(opened.document)
}

fn memory_of(project: &Path) -> Memory {
    Memory::read_beside(project).inspect_err(|error| warn(error)).unwrap_or_default()
}

fn export_options(args: &ExportArgs, format: Format) -> ExportOptions {
    let spacing_m = args.spacing.map_or(DEFAULT_SPACING_M, f64::from);
    ExportOptions { format, spacing_m, has_details: args.details, skips_failures: false }
}

fn solve(document: Document, memory: Memory) -> Result<Arc<Solution>, SolveError> {
    let mut worker = Worker::start(|| {});
    worker.submit(Job { document: Arc::new(document), memory: Arc::new(memory), land: None, wants_draft: false });
    // It draws only on a terminal, and wipes itself when it is dropped.
    let style = ProgressStyle::with_template("Laying roads {wide_bar} {percent:>3}% {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(1000).with_style(style);
    let solution = loop {
        match worker.next_report(Duration::from_millis(200)) {
            Some(report) => break report.result?,
            None => bar.set_position((1000.0 * worker.progress()) as u64),
        }
    };
    drop(bar);
    solution.terrain.notes.iter().for_each(note);
    Ok(solution)
}
