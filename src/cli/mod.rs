//! The command line: it builds or opens a document, solves it and exports it.

mod args;
mod heightmaps;
mod report;

use std::error::Error;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::{CommandFactory, Parser};
use indicatif::{ProgressBar, ProgressStyle};

use crate::export::{DEFAULT_SPACING_M, Export, ExportOptions, Format};
use crate::project::{self, Document, HeightSource, LinkedFile, Road, TerrainSource};
use crate::road::Structures;
use crate::solve::{Job, LoadedTerrain, Memory, Solution, SolveError, Worker};
use crate::task::Task;
use args::{BuildArgs, Cli, Command, ExportArgs, ForecastArgs, ImportArgs, RouteArgs};
use report::{summarise, tell};

type Outcome = Result<(), Box<dyn Error>>;

/// Exits with 0 on success, 1 on failure and 2 on wrong usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        Some(Command::Route(args)) => route(*args),
        Some(Command::Build(args)) => build(&args),
        Some(Command::Forecast(args)) => forecast(&args),
        Some(Command::Import(args)) => import(&args),
        Some(Command::Info(args)) => heightmaps::info(&args),
        Some(Command::Convert(args)) => heightmaps::convert(&args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "switchback", &mut script);
            std::io::Write::write_all(&mut std::io::stdout(), &script).map_err(Into::into)
        }
        Some(Command::Schema) => crate::json::write(&mut std::io::stdout(), &project::schema()).map_err(Into::into),
        None => edit(cli),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("error: {error}\n"));
            ExitCode::FAILURE
        }
    }
}

#[cfg(feature = "editor")]
fn edit(cli: Cli) -> Outcome {
    use clap::error::ErrorKind;

    // A mistyped command would otherwise open a window to say that there is no such file.
    if let Some(word) = cli.file.as_ref().filter(|file| file.extension().is_none() && !file.exists()) {
        Cli::command()
            .error(ErrorKind::InvalidSubcommand, format!("'{}' is neither a file nor a command", word.display()))
            .exit();
    }
    Ok(crate::editor::run(cli.file, cli.read)?)
}

#[cfg(not(feature = "editor"))]
fn edit(_: Cli) -> Outcome {
    Err("this build has no editor; use a command from --help, or build with the `editor` feature".into())
}

fn route(args: RouteArgs) -> Outcome {
    let format = args.format().unwrap_or_else(|error| error.exit());
    let mut terrain = TerrainSource::new(HeightSource::file(&args.heightmap), args.read);
    terrain.water_level = args.water_level;
    terrain.water_mask = args.water_mask.as_deref().map(LinkedFile::new);
    let mut document = Document::new(terrain);
    let mut road: Road = document.new_road(args.from, args.to);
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

fn open(path: &std::path::Path) -> Result<Document, Box<dyn Error>> {
    let opened = project::open(path)?;
    opened.warnings.iter().for_each(|warning| tell(&format!("warning: {}: {warning}\n", path.display())));
    Ok(opened.document)
}

fn build(args: &BuildArgs) -> Outcome {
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
        tell(&format!("warning: {warning}\n"));
    }
    if let Err(error) = solution.memory.write_beside(&args.project) {
        tell(&format!("warning: {error}. The next build may lay the roads differently\n"));
    }
    summarise(&solution, &args.output.join("roads.json"));
    for target in &exports.targets {
        tell(&format!(
            "Wrote {}; its IMPORT.txt says how to use it\n",
            args.output.join(project::keyword(target)).display()
        ));
    }
    failures.iter().for_each(|failure| tell(&format!("warning: {failure}\n")));
    Ok(())
}

fn memory_of(project: &std::path::Path) -> Memory {
    Memory::read_beside(project).inspect_err(|error| tell(&format!("warning: {error}\n"))).unwrap_or_default()
}

fn forecast(args: &ForecastArgs) -> Outcome {
    let document = open(&args.project)?;
    let (fleet, horizon) = (document.vehicles.clone(), args.horizon.or(document.horizon));
    let solution = solve(document, memory_of(&args.project))?;
    solution.failures().for_each(|failure| tell(&format!("warning: {failure}\n")));
    let prediction = solution.predict(&fleet, horizon, &Task::default())?;
    crate::export::write_forecast(&solution, &prediction, &args.output)?;
    report::summarise_forecast(&prediction, &args.output);
    Ok(())
}

fn import(args: &ImportArgs) -> Outcome {
    let mut document = open(&args.project)?;
    if document.class(&args.class).is_none() {
        let known = document.class_names().collect::<Vec<_>>().join(", ");
        return Err(format!("there is no class named {:?}; the classes are {known}", args.class).into());
    }
    let terrain = LoadedTerrain::load(&document.terrain, None, &Task::default())?;
    let imported = crate::import::import(&args.file, &document, &terrain, args.wanted, &args.class)?;
    imported.notes.iter().for_each(|note| tell(&format!("note: {note}\n")));
    imported.edit.apply(&mut document);
    project::save(&document, &args.project)?;
    tell(&format!("Added {} to {}\n", imported.contents, args.project.display()));
    Ok(())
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
    solution.terrain.notes.iter().for_each(|note| tell(&format!("note: {note}\n")));
    Ok(solution)
}
