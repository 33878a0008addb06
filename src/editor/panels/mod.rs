//! The panels around the map.

mod bound;
mod classes;
mod dock;
mod drive;
mod explorer;
mod forecast;
mod knot;
mod lambda;
mod network;
mod outline;
mod place;
mod plots;
mod profile;
mod review;
mod road;
mod shortcuts;
mod side;
mod status;
mod terrain;
mod tools;
mod top_bar;
mod vehicles;
mod view_bar;
mod zones;

pub use dock::dock_ui;
pub use shortcuts::shortcuts_ui;
pub use side::side_ui;
pub use status::{status_ui, welcome_ui};
pub use tools::tools_ui;
pub use top_bar::top_bar_ui;
pub use view_bar::view_bar_ui;
