//! The command that adds places and roads to a project.

use super::args::ImportArgs;
use super::outcome::CommandResult;
use super::report::{note, tell};
use super::roads::{cache_of, open};
use crate::project;
use crate::solve::LoadedTerrain;
use crate::task::Task;

pub fn import(args: &ImportArgs) -> CommandResult {
    let mut document = open(&args.project, &cache_of(&args.project))?;
    if document.class(&args.class).is_none() {
        let known = document.class_names().collect::<Vec<_>>().join(", ");
        return Err(format!("there is no class named {:?}; the classes are {known}", args.class).into());
    }
    let terrain = LoadedTerrain::load(&document.terrain, None, &Task::default())?;
    let imported = crate::import::import(&args.file, &document, &terrain, args.wanted, &args.class)?;
    imported.notes.iter().for_each(note);
    imported.edit.apply(&mut document);
    project::save(&document, &args.project)?;
    tell(format!("Added {} to {}", imported.contents, args.project.display()));
    Ok(())
}
