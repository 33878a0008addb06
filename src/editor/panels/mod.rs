//! The panels around the map.

mod bound;
mod classes;
mod dock;
mod drive;
mod explorer;
mod forecast;
mod group;
mod knot;
mod lambda;
mod network;
mod outline;
mod place;
mod plots;
mod price;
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
mod waypoints;
mod welcome;
mod zones;

pub use dock::dock_ui;
pub use shortcuts::shortcuts_ui;
pub use side::side_ui;
pub use status::status_ui;
pub use tools::tools_ui;
pub use top_bar::top_bar_ui;
pub use view_bar::view_bar_ui;
pub use welcome::welcome_ui;
