//! The command line: it builds or opens a document, solves it and exports it.

mod args;

use std::error::Error;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::atomic_file::WriteError;
use crate::export::{DEFAULT_SPACING_M, Export, ExportOptions, Format};
use crate::project::{self, Document, HeightSource, LinkedFile, Road, TerrainSource};
use crate::road::Structures;
use crate::solve::{Job, Solution, SolveError, Worker};
use crate::units;
use args::{BuildArgs, Cli, Command, ExportArgs, RouteArgs};

type Outcome = Result<(), Box<dyn Error>>;

/// Exits with 0 on success, 1 on failure and 2 on wrong usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        Some(Command::Route(args)) => route(*args),
        Some(Command::Build(args)) => build(&args),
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
    // A mistyped command would otherwise open a window to say that there is no such file.
    if let Some(word) = cli.file.as_ref().filter(|file| file.extension().is_none() && !file.exists()) {
        Cli::command()
            .error(
                ErrorKind::InvalidSubcommand,
                format!("'{}' is neither a file nor one of the commands route and build", word.display()),
            )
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

    let solution = solve(document)?;
    Export::new(&solution, export_options(&args.export, format))?.write(&args.output)?;
    summarise(&solution, &args.output);
    Ok(())
}

fn build(args: &BuildArgs) -> Outcome {
    let opened = project::open(&args.project)?;
    for warning in &opened.warnings {
        tell(&format!("warning: {warning}\n"));
    }
    let solution = solve(opened.document)?;
    let export = Export::new(&solution, export_options(&args.export, Format::Json))?;
    std::fs::create_dir_all(&args.output).map_err(|cause| WriteError { path: args.output.clone(), cause })?;
    let path = args.output.join("roads.json");
    export.write(&path)?;
    summarise(&solution, &path);
    Ok(())
}

fn export_options(args: &ExportArgs, format: Format) -> ExportOptions {
    ExportOptions { format, spacing_m: args.spacing.map_or(DEFAULT_SPACING_M, f64::from), has_details: args.details }
}

fn solve(document: Document) -> Result<Arc<Solution>, SolveError> {
    let mut worker = Worker::start(|| {});
    worker.submit(Job { document: Arc::new(document), terrain: None, wants_draft: false });
    let solution = loop {
        match worker.next_report(Duration::from_millis(250)) {
            Some(report) => break report.result?,
            // The carriage return lets the next line write over this one.
            None if std::io::stderr().is_terminal() => tell(&format!("{:3.0}%\r", 100.0 * worker.progress())),
            None => {}
        }
    };
    for note in &solution.terrain.notes {
        tell(&format!("note: {note}\n"));
    }
    Ok(solution)
}

fn summarise(solution: &Solution, path: &Path) {
    for road in &solution.roads {
        if let Ok(laid) = &road.outcome {
            let summary = &laid.summary;
            tell(&format!(
                "{}: {}, {:.0} m up, {:.0} m down, steepest grade {:.1}%, {} knots\n",
                road.name,
                units::metres(laid.spline.length()),
                summary.climb_m,
                summary.descent_m,
                100.0 * summary.steepest_grade,
                laid.spline.knots().len(),
            ));
            if laid.request.class.is_engineered {
                tell(&format!(
                    "  tightest turn {}, cut {}, fill {}, spans: {}\n",
                    units::radius(summary.tightest_radius_m),
                    units::volume(summary.volumes_m3.cut),
                    units::volume(summary.volumes_m3.fill),
                    laid.spans_in_words(),
                ));
            }
        }
    }
    tell(&format!("Wrote {}\n", path.display()));
}

/// Unlike `eprint!`, it doesn't panic when standard error is a closed pipe.
fn tell(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}
