//! A folder for each engine or tool, with a note that says how to import it.

mod blender;
mod finished;
mod geojson;
mod gltf;
mod godot;
mod ground;
mod map;
mod opendrive;
mod paths;
mod script_data;
mod sheet;
mod terrain;
#[cfg(test)]
mod tests;
mod unity;
mod unreal;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use glam::DVec3;
use rayon::prelude::*;

use super::file_set::FileSet;
use super::manifest::{MANIFEST_FILE, Manifest, digest_of};
use super::staging::Staging;
use super::{Export, ExportError};
use crate::network::Junction;
use crate::project::{Exports, Target, keyword};
use crate::quantity::units;
use crate::storage::atomic::WriteError;
use crate::surface::{Pavement, Roadside, Surface, SurfaceInput, Use, water_chunk};
use crate::task::Task;
use crate::task::interrupt::uninterrupted;
use crate::terrain::Heightmap;
use crate::traffic::Lane;
use finished::Finished;
use ground::{Carved, Grid};

const NOTE: &str = "IMPORT.txt";
/// Beyond this, an f32 steps by more than the gap between road and ground can take.
const MAX_PRECISE_M: f64 = 50_000.0;

/// What the targets share.
struct SharedAssets<'a> {
    export: &'a Export<'a>,
    project: &'a str,
    /// The junctions number the roads as the export does.
    junctions: Vec<Junction>,
    pavements: Vec<Pavement<'a>>,
    surface: Surface<'a>,
    roadsides: Vec<Roadside>,
    lanes: Vec<Lane>,
    finished: OnceLock<Finished>,
    /// On the map's own grid.
    carved: OnceLock<Carved>,
    ground_meshes: OnceLock<Finished>,
    task: &'a Task,
}

/// One target's folder.
struct Folder<'a> {
    staging: &'a Staging<'a>,
    name: PathBuf,
    warnings: &'a Mutex<Vec<String>>,
    /// Only for an engine whose files depend on the map's size.
    manifest: Option<Mutex<Manifest>>,
}

type Written = Result<(), ExportError>;

impl Export<'_> {
    /// Writes `roads.json` and each target's folder, all or nothing, and returns any warnings. The engines' scripts
    /// tell one project's roads from another's by `project`.
    pub fn write_folder(
        &self,
        folder: &Path,
        project: &str,
        exports: &Exports,
        task: &Task,
    ) -> Result<Vec<String>, ExportError> {
        let warnings: Mutex<Vec<String>> = Mutex::default();
        let inputs = FileSet::new(self.solution.inputs());
        let staging = Staging::new(folder, &inputs)?;
        let scene = SharedAssets::new(self, project, task, &warnings);
        staging.write(Path::new("roads.json"), |out| super::json::write(out, self, &scene.roadsides, &scene.lanes))?;
        task.expect_steps(exports.targets.len());
        let mut manifests = Vec::new();
        // One at a time, since each may hold a whole heightmap.
        for target in &exports.targets {
            task.check()?;
            let path = folder.join(keyword(target));
            let manifest = matches!(target, Target::Godot | Target::Unreal | Target::Unity).then(Mutex::default);
            let folder = Folder { staging: &staging, name: keyword(target).into(), warnings: &warnings, manifest };
            if matches!(target, Target::Godot | Target::Unity | Target::Blender | Target::Gltf)
                && self.origin.length() > MAX_PRECISE_M
            {
                folder.warn("the project's origin is so far out that 32-bit positions will shake there. Put the roots and the terrain near zero".into());
            }
            match target {
                Target::Terrain => terrain::write(&scene, &folder, exports.terrain_format),
                Target::Godot => godot::write(&scene, &folder),
                Target::Unreal => unreal::write(&scene, &folder),
                Target::Unity => unity::write(&scene, &folder),
                Target::Blender => blender::write(&scene, &folder),
                Target::Gltf => gltf::write(&scene, &folder),
                Target::Geojson => geojson::write(&scene, &folder),
                Target::Opendrive => opendrive::write(&scene, &folder),
                Target::Map => map::write(&scene, &folder),
            }?;
            if let Some(newer) = folder.finish()? {
                manifests.push((Manifest::read(&path), newer, path));
            }
            task.finish_steps(1);
        }
        task.check()?;
        staging.commit()?;
        let mut warnings = warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
        for (older, newer, path) in manifests {
            for left in uninterrupted(|| older.remove_stale(&path, &newer, &inputs)) {
                warnings.push(format!(
                    "{} is from an earlier export and is out of date, but has been changed or can't be removed",
                    left.display()
                ));
            }
        }
        Ok(warnings)
    }
}

impl<'a> SharedAssets<'a> {
    fn new(export: &'a Export, project: &'a str, task: &'a Task, warnings: &Mutex<Vec<String>>) -> Self {
        let input = SurfaceInput::new(export.solution);
        let surface = input.surface();
        let with_lanes = || {
            let carriageways = surface.carriageways(&export.solution.bans, Use::Driving);
            (carriageways.lanes(), carriageways)
        };
        let (roadsides, (lanes, carriageways)) = rayon::join(|| surface.roadsides(), with_lanes);
        let idle = export.solution.bans.iter().zip(&carriageways.banned).filter(|(_, movement)| movement.is_none());
        warnings.lock().unwrap_or_else(PoisonError::into_inner).extend(idle.map(|(ban, _)| {
            let [from, to] = [ban.from, ban.to].map(units::point);
            format!(
                "no junction has a turn from {from} to {to}, so that ban does nothing; move its points or remove it"
            )
        }));
        let SurfaceInput { junctions, pavements, .. } = input;
        let (finished, carved, ground_meshes) = Default::default();
        Self { export, project, junctions, pavements, surface, roadsides, lanes, finished, carved, ground_meshes, task }
    }

    fn ground(&self) -> &Heightmap {
        self.export.solution.terrain.ground.heights()
    }

    fn finished(&self) -> Result<&Finished, ExportError> {
        once(&self.finished, || Finished::of(&self.surface, &self.pavements))
    }

    fn ground_meshes(&self, folder: &Folder) -> Result<&Finished, ExportError> {
        once(&self.ground_meshes, || {
            Finished::of_ground(&self.surface, &self.carved(folder, Grid::of(self.ground()))?.map)
        })
    }

    fn water(&self) -> Finished {
        let level_m = self.export.solution.terrain.ground.water_level_m();
        Finished::of_water(level_m.and_then(|level_m| water_chunk(self.ground(), level_m)))
    }

    /// The roads with just enough extra knots that `roll`, blended between them, is right everywhere.
    fn paths<R: paths::Roll>(&self) -> Vec<paths::Path<'_>> {
        let path = |(index, corridor)| {
            let junctions_m = self
                .junctions
                .iter()
                .flat_map(|junction| &junction.linear_refs)
                .filter(|spot| spot.road == index)
                .map(|spot| spot.distance_m);
            paths::Path::new::<R>(&self.export.roads[index], corridor, junctions_m)
        };
        self.surface.corridors.par_iter().enumerate().map(path).collect()
    }
}

impl Folder<'_> {
    fn write(&self, name: &str, content: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Written {
        let staged = self.write_lasting(name, content)?;
        if let Some(manifest) = &self.manifest {
            let digest = digest_of(&staged).map_err(WriteError::at(&staged))?;
            manifest.lock().unwrap_or_else(PoisonError::into_inner).add(name, digest);
        }
        Ok(())
    }

    /// For a file that no later export may remove. Returns where it is staged.
    fn write_lasting(
        &self,
        name: &str,
        content: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<PathBuf, ExportError> {
        // The note marks a folder as ours.
        if self.staging.has(&self.name.join(name)) && !self.staging.has(&self.name.join(NOTE)) {
            return Err(ExportError::OntoForeignFile(self.name.join(name)));
        }
        self.staging.write(&self.name.join(name), content)
    }

    fn warn(&self, warning: String) {
        self.warnings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(format!("{}: {warning}", self.name.display()));
    }

    fn write_text(&self, name: &str, text: &str) -> Written {
        self.write(name, |out| out.write_all(text.as_bytes()))
    }

    fn write_json(&self, name: &str, value: &impl serde::Serialize) -> Written {
        self.write(name, |out| Ok(serde_json::to_writer(out, value)?))
    }

    /// For a file that the engine goes on to keep its own settings in.
    fn write_once(&self, name: &str, text: &str) -> Written {
        if !self.staging.has(&self.name.join(name)) {
            self.write_lasting(name, |out| out.write_all(text.as_bytes()))?;
        }
        Ok(())
    }

    /// Writes its manifest, if it keeps one.
    fn finish(self) -> Result<Option<Manifest>, ExportError> {
        let Some(manifest) = self.manifest else { return Ok(None) };
        let manifest = manifest.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.staging.write(&self.name.join(MANIFEST_FILE), |out| crate::storage::json::write(out, &manifest))?;
        Ok(Some(manifest))
    }
}

fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, ExportError>) -> Result<&T, ExportError> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|fresh| cell.get_or_init(|| fresh)),
    }
}

/// With no more digits than anyone needs to type.
fn number(value: f64) -> f64 {
    units::rounded(value, 6)
}

fn numbers(vector: DVec3) -> [f64; 3] {
    vector.to_array().map(number)
}

fn triple(vector: DVec3) -> String {
    numbers(vector).map(|value| value.to_string()).join(", ")
}
