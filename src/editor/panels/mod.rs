//! The panels around the map.

mod classes;
mod fields;
mod network;
mod outline;
mod profile;
mod road;
mod status;
mod terrain;
mod tools;
mod top_bar;
mod zones;

pub use fields::choice_ui;
pub use outline::side_ui;
pub use profile::profile_ui;
pub use status::{status_ui, welcome_ui};
pub use terrain::read_options_ui;
pub use tools::tools_ui;
pub use top_bar::top_bar_ui;
