//! How a command ends.

use std::error::Error;

pub type CommandResult = Result<(), Box<dyn Error>>;
