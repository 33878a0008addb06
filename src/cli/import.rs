//! The command that adds places and roads to a project.

use super::args::ImportArgs;
use super::outcome::CommandResult;
use super::project_files::{LockUse, OpenProject, open};
use super::report::{note, tell};
use crate::project;

pub fn import(args: &ImportArgs) -> CommandResult {
    let _lock = project::WriteLock::acquire(&args.project)?;
    let OpenProject { mut document, terrain, .. } = open(&args.project, LockUse::Keep)?;
    if document.class(&args.class).is_none() {
        let known = document.class_names().collect::<Vec<_>>().join(", ");
        return Err(format!("there is no class named {:?}; the classes are {known}", args.class).into());
    }

    let imported = crate::import::import(&args.file, &document, &terrain, args.wanted, &args.class)?;
    imported.notes.iter().for_each(note);
    imported.edit.apply(&mut document);
    project::save(&document, &args.project)?;
    tell(format!("Added {} to {}", imported.contents, args.project.display()));
    Ok(())
}
