//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use glam::DVec2;

use crate::project::Metres;
use crate::route::Lambda;
use crate::terrain::ReadOptions;

const EXAMPLES: &str = "Examples:
  switchback                     open the editor on the built-in demo
  switchback valley.png --cell-size 2 --height-range 0,600
  switchback route valley.tif --from 120,340 --to 1800,1500 --lambda 50 -o roads.json
  switchback build valley.switchback -o out";

/// Lays roads on terrain and exports them as Hermite splines.
#[derive(Parser)]
#[command(name = "switchback", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// A project or heightmap to open in the editor [default: the built-in demo]
    #[arg(value_name = "PROJECT | HEIGHTMAP")]
    pub file: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Heightmap")]
    pub read: ReadOptions,
}

#[derive(Subcommand)]
pub enum Command {
    /// Lay one road on a heightmap, with no display
    Route(Box<RouteArgs>),
    /// Lay every road of a project, with no display
    Build(BuildArgs),
}

#[derive(Args)]
pub struct RouteArgs {
    /// A PNG, TIFF, GeoTIFF or RAW heightmap
    pub heightmap: PathBuf,

    /// The start, in metres east and north of the south-west corner
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    pub from: DVec2,

    /// The end
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    pub to: DVec2,

    /// A point to pass through; repeat it for several, in order
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    pub via: Vec<DVec2>,

    /// The penalty on climbing: 0 gives the shortest road, 1000 one that hugs the contours
    #[arg(long, value_name = "L", default_value = "20", value_parser = parse_lambda, allow_hyphen_values = true)]
    pub lambda: Lambda,

    /// The class of road [default: geodesic]
    #[arg(long, value_name = "NAME")]
    pub class: Option<String>,

    /// The road's width [default: the class's]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    pub width: Option<Metres>,

    /// How far the spline may stray from the path in plan; in height, 0.4 of it [default: half a cell]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    pub tolerance: Option<Metres>,

    /// The file to write: CSV if its name ends in .csv, else JSON
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,

    /// What the rows of a CSV file are
    #[arg(long, value_name = "ROWS", default_value = "knots")]
    pub csv_rows: CsvRows,

    #[command(flatten)]
    pub export: ExportArgs,

    #[command(flatten, next_help_heading = "Heightmap")]
    pub read: ReadOptions,

    /// Ground below this height is under water
    #[arg(long, value_name = "M", value_parser = parse_number, allow_hyphen_values = true)]
    pub water_level: Option<f64>,
}

#[derive(Args)]
pub struct BuildArgs {
    /// A .switchback project
    pub project: PathBuf,

    /// The folder to write roads.json into; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,

    #[command(flatten)]
    pub export: ExportArgs,
}

#[derive(Args)]
pub struct ExportArgs {
    /// The longest step between exported samples [default: 2]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    pub spacing: Option<Metres>,

    /// Add each leg's path, cost and ellipses to the JSON
    #[arg(long)]
    pub details: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CsvRows {
    Knots,
    Samples,
}

fn parse_number(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number, such as 12.5")
}

fn parse_point(text: &str) -> Result<DVec2, &'static str> {
    let point = text.split_once(',').and_then(|(x, y)| Some(DVec2::new(parse_number(x).ok()?, parse_number(y).ok()?)));
    point.ok_or("expected two numbers of metres with a comma between them, such as 120.5,340")
}

fn parse_lambda(text: &str) -> Result<Lambda, String> {
    Lambda::new(parse_number(text)?).map_err(|error| error.to_string())
}
