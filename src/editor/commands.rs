//! Everything that a menu item or a key can ask for.

use eframe::egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::gesture::Tool;
use super::linked::Linked;
use super::settings::Views;
use crate::export::Format;
use crate::import::Wanted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Open,
    OpenRecent(usize),
    OpenDemo,
    Save,
    SaveAs,
    Import(Wanted),
    Reload,
    Choose(Linked),
    Quit,
    Undo,
    Redo,
    SelectAll,
    ToggleLock,
    LayAfresh,
    Split,
    Join,
    Reverse,
    ToggleCircuit,
    TakeOffer,
    Rename,
    Copy,
    Paste,
    Duplicate,
    /// By this many steps east and north. A step is a round length about one point long.
    Nudge([f32; 2]),
    Delete,
    Cancel,
    SetScale,
    Show(Views),
    FitMap,
    FitSelection,
    Explore,
    Play,
    ExportTargets,
    ExportAgain,
    Export(Format),
    ExportForecast,
    ListShortcuts,
    OpenManual,
    Use(Tool),
    ResizeBrush(f32),
}

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// egui ignores an extra Shift, so shifted shortcuts come first. A command's first key is the one shown.
pub const SHORTCUTS: &[(Modifiers, Key, Command)] = &[
    (Modifiers::SHIFT, Key::F, Command::FitSelection),
    (Modifiers::SHIFT, Key::R, Command::Reverse),
    (Modifiers::SHIFT, Key::ArrowLeft, Command::Nudge([-10.0, 0.0])),
    (Modifiers::SHIFT, Key::ArrowRight, Command::Nudge([10.0, 0.0])),
    (Modifiers::SHIFT, Key::ArrowUp, Command::Nudge([0.0, 10.0])),
    (Modifiers::SHIFT, Key::ArrowDown, Command::Nudge([0.0, -10.0])),
    (SHIFTED, Key::S, Command::SaveAs),
    (SHIFTED, Key::E, Command::ExportTargets),
    (SHIFTED, Key::Z, Command::Redo),
    (Modifiers::COMMAND, Key::O, Command::Open),
    (Modifiers::COMMAND, Key::S, Command::Save),
    (Modifiers::COMMAND, Key::E, Command::ExportAgain),
    (Modifiers::COMMAND, Key::Q, Command::Quit),
    (Modifiers::COMMAND, Key::Z, Command::Undo),
    (Modifiers::COMMAND, Key::Y, Command::Redo),
    (Modifiers::COMMAND, Key::A, Command::SelectAll),
    (Modifiers::NONE, Key::ArrowLeft, Command::Nudge([-1.0, 0.0])),
    (Modifiers::NONE, Key::ArrowRight, Command::Nudge([1.0, 0.0])),
    (Modifiers::NONE, Key::ArrowUp, Command::Nudge([0.0, 1.0])),
    (Modifiers::NONE, Key::ArrowDown, Command::Nudge([0.0, -1.0])),
    (Modifiers::COMMAND, Key::C, Command::Copy),
    (Modifiers::COMMAND, Key::V, Command::Paste),
    (Modifiers::COMMAND, Key::D, Command::Duplicate),
    (Modifiers::COMMAND, Key::R, Command::LayAfresh),
    (Modifiers::COMMAND, Key::J, Command::Join),
    (Modifiers::NONE, Key::Y, Command::Split),
    (Modifiers::NONE, Key::O, Command::ToggleCircuit),
    (Modifiers::NONE, Key::N, Command::Use(Tool::Pen)),
    (Modifiers::NONE, Key::F2, Command::Rename),
    (Modifiers::NONE, Key::Delete, Command::Delete),
    (Modifiers::NONE, Key::Backspace, Command::Delete),
    (Modifiers::NONE, Key::Escape, Command::Cancel),
    (Modifiers::NONE, Key::F, Command::FitMap),
    (Modifiers::NONE, Key::Space, Command::Play),
    (Modifiers::NONE, Key::V, Command::Use(Tool::Select)),
    (Modifiers::NONE, Key::R, Command::Use(Tool::Road)),
    (Modifiers::NONE, Key::S, Command::Use(Tool::Sketch)),
    (Modifiers::NONE, Key::P, Command::Use(Tool::Place)),
    (Modifiers::NONE, Key::B, Command::Use(Tool::Zone)),
    (Modifiers::NONE, Key::K, Command::Use(Tool::Knots)),
    (Modifiers::NONE, Key::D, Command::Use(Tool::Drive)),
    (Modifiers::COMMAND, Key::L, Command::ToggleLock),
    (Modifiers::NONE, Key::L, Command::Use(Tool::Lock)),
    (Modifiers::COMMAND, Key::I, Command::Import(Wanted::Roads)),
    (Modifiers::NONE, Key::Num1, Command::Show(Views::Map)),
    (Modifiers::NONE, Key::Num2, Command::Show(Views::Both)),
    (Modifiers::NONE, Key::Num3, Command::Show(Views::Scene)),
    (Modifiers::NONE, Key::X, Command::Explore),
    (Modifiers::NONE, Key::F1, Command::ListShortcuts),
    (Modifiers::NONE, Key::F5, Command::Reload),
    (Modifiers::NONE, Key::OpenBracket, Command::ResizeBrush(0.8)),
    (Modifiers::NONE, Key::CloseBracket, Command::ResizeBrush(1.25)),
];

impl Command {
    /// While text is being typed, only the file commands answer.
    pub fn from_keys(ctx: &Context, is_typing: bool) -> Option<Self> {
        let is_file_command = |command| {
            matches!(
                command,
                Self::Open | Self::Save | Self::SaveAs | Self::ExportTargets | Self::ExportAgain | Self::Quit
            )
        };
        // The arrow keys belong to a control that has the focus.
        let has_focus = ctx.memory(|memory| memory.focused().is_some());
        let is_free =
            |command| (!is_typing || is_file_command(command)) && !(has_focus && matches!(command, Self::Nudge(_)));
        if !is_typing && ctx.input(|input| input.events.contains(&Event::Copy)) {
            return Some(Self::Copy);
        }
        let mut available = SHORTCUTS.iter().copied().filter(|&(.., command)| is_free(command));
        available
            .find(|&(modifiers, key, _)| ctx.input_mut(|input| input.consume_key(modifiers, key)))
            .map(|(.., command)| command)
    }

    pub fn shortcut_text(self, ctx: &Context) -> String {
        let shortcut = SHORTCUTS.iter().copied().find(|&(.., command)| command == self);
        shortcut
            .map(|(modifiers, key, _)| match key {
                Key::OpenBracket | Key::CloseBracket => key.symbol_or_name().into(),
                _ => ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key)),
            })
            .unwrap_or_default()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Open => "Open…",
            Self::OpenRecent(_) => "Open recent",
            Self::OpenDemo => "Open the demo",
            Self::Save => "Save",
            Self::SaveAs => "Save as…",
            Self::Import(Wanted::Roads) => "Import roads…",
            Self::Import(Wanted::Places) => "Import places…",
            Self::Reload => "Reload the heightmap",
            Self::Choose(Linked::Heightmap) => "Replace the heightmap…",
            Self::Choose(Linked::Picture) => "Choose a picture…",
            Self::Choose(Linked::Texture(_)) => "Choose a texture…",
            Self::Choose(_) => "Choose…",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::SelectAll => "Select all",
            Self::ToggleLock => "Lock or unlock",
            Self::LayAfresh => "Lay afresh",
            Self::TakeOffer => "Take the better road",
            Self::Split => "Split here",
            Self::Join => "Join",
            Self::Reverse => "Reverse",
            Self::ToggleCircuit => "Close or open the circuit",
            Self::Rename => "Rename",
            Self::Copy => "Copy",
            Self::Paste => "Paste",
            Self::Duplicate => "Duplicate",
            Self::Nudge(_) => "Nudge",
            Self::OpenManual => "Manual",
            Self::Delete => "Delete",
            Self::Cancel => "Cancel or deselect",
            Self::SetScale => "Size and heights…",
            Self::Show(Views::Map) => "Map",
            Self::Show(Views::Both) => "Map + 3D",
            Self::Show(Views::Scene) => "3D",
            Self::FitMap => "Fit the map",
            Self::FitSelection => "Fit the selection",
            Self::Explore => "λ explorer",
            Self::Play => "Play or pause",
            Self::ExportTargets => "To engines…",
            Self::ExportAgain => "To engines again",
            Self::Export(Format::Json) => "Splines as JSON…",
            Self::Export(Format::KnotsCsv) => "Knots as CSV…",
            Self::Export(Format::SamplesCsv) => "Samples as CSV…",
            Self::ExportForecast => "Traffic forecast…",
            Self::ListShortcuts => "Keys and mouse",
            Self::Use(Tool::Select) => "Select",
            Self::Use(Tool::Road) => "Road",
            Self::Use(Tool::Pen) => "Pen",
            Self::Use(Tool::Sketch) => "Sketch",
            Self::Use(Tool::Place) => "Place",
            Self::Use(Tool::Zone) => "Zone",
            Self::Use(Tool::Knots) => "Knots",
            Self::Use(Tool::Lock) => "Lock",
            Self::Use(Tool::Drive) => "Drive",
            Self::ResizeBrush(..1.0) => "Smaller brush",
            Self::ResizeBrush(_) => "Larger brush",
        }
    }

    pub fn tooltip(self) -> &'static str {
        match self {
            Self::Open => "Open a project, or a heightmap. Dropping the file on the window works too",
            Self::OpenRecent(_) => "Open this file again",
            Self::OpenDemo => "Open the built-in landscape",
            Self::Save => "Save the terrain settings, places, roads, zones and vehicles as a project",
            Self::SaveAs => "Save the project under another name",
            Self::Import(Wanted::Places) => {
                "Add the points of a CSV, GeoJSON, GPX, KML or shapefile. A known name moves its place"
            }
            Self::Import(Wanted::Roads) => {
                "Add the roads of a roads.json, CSV, GeoJSON, GPX, KML, OpenStreetMap or shapefile"
            }
            Self::Reload => {
                "Read the heightmap and the masks again. Roads that still fit stay put, and the rest are repaired"
            }
            Self::Choose(Linked::Heightmap) => {
                "Put the same places and roads on another heightmap. Roads that still fit stay put"
            }
            Self::Choose(Linked::ZoneMask(_)) => "An image, stretched over the map, whose light pixels are in the zone",
            Self::Choose(Linked::Texture(_)) => "A PNG or JPEG that tiles, to pave it with",
            Self::Choose(Linked::Picture) => "A colour map or a drawing, as PNG or JPEG, to stretch over the map",
            Self::Choose(Linked::WaterMask) => {
                "An image, stretched over the map, whose light pixels are rivers and lakes"
            }
            Self::Quit => "Close Switchback",
            Self::Undo => "Take back the last change",
            Self::Redo => "Make the undone change again",
            Self::SelectAll => "Select every place and road",
            Self::ToggleLock => "A locked road never moves",
            Self::LayAfresh => "Forget the selected roads' shapes, and search for them again",
            Self::TakeOffer => "A fresh search found it. It is the green line on the map",
            Self::Split => "Make two roads of the selected one, at the pointer or at its selected via point",
            Self::Join => "Make one road of the two selected ones, at their nearest ends",
            Self::Reverse => "Swap the selected road's start and end",
            Self::ToggleCircuit => "Lead the selected road back to its start, or take that last leg away",
            Self::Use(Tool::Pen) => "Draw a road corner by corner. Switchback gives it its heights",
            Self::Rename => "Type a new name in the list",
            Self::Copy => "Copy the selected places and roads, for this project or another",
            Self::Paste => "Add the copied places and roads at the pointer",
            Self::Duplicate => "Add a copy of the selected places and roads beside them",
            Self::Nudge(_) => "Move the selection a little",
            Self::OpenManual => "Open the manual in your browser",
            Self::Delete => "Delete what is selected",
            Self::Cancel => "Abandon the drag, the road being drawn or the test drive; otherwise select nothing",
            Self::SetScale => "Say how large the map is, and how high",
            Self::Show(Views::Map) => "Show the map alone",
            Self::Show(Views::Both) => "Show the 3D view beside the map",
            Self::Show(Views::Scene) => "Show the 3D view in place of the map",
            Self::FitMap => "Show the whole map",
            Self::FitSelection => "Bring what is selected into view",
            Self::Explore => "Compare the routes that other values of λ give the selected road",
            Self::Play => "Drive the selected road, or run the forecast while its panel is open",
            Self::ExportTargets => {
                "Carved terrain, masks, meshes and splines for Godot, Unreal, Unity, Blender and more"
            }
            Self::ExportAgain => "The same targets into the same folder",
            Self::Export(Format::Json) => "Every road's Hermite knots, with evenly spaced samples",
            Self::Export(Format::KnotsCsv) => "A row for each Hermite knot, with both of its tangents",
            Self::Export(Format::SamplesCsv) => "A row for each evenly spaced point, with its direction",
            Self::ExportForecast => "Every vehicle's trajectory and end, and the collisions, as JSON",
            Self::ListShortcuts => "List every shortcut",
            Self::Use(Tool::Select) => "Select roads and places, and move them together",
            Self::Use(Tool::Road) => "Lay a road with two clicks",
            Self::Use(Tool::Sketch) => "Draw a rough line, and get a road that follows it",
            Self::Use(Tool::Place) => "Mark or paint named places, which join the network as they land",
            Self::Use(Tool::Zone) => "Paint ground that roads must keep out of, should avoid or should prefer",
            Self::Use(Tool::Knots) => "Reshape a road by its knots and tangents, which locks it",
            Self::Use(Tool::Lock) => "Lock a road, or a stretch of it, so that it never moves",
            Self::Use(Tool::Drive) => "Test drive a road or a trip, and send the car somewhere else while it moves",
            Self::ResizeBrush(_) => "Resize the current tool's brush",
        }
    }

    pub fn tooltip_with_key(self, ctx: &Context) -> String {
        match self.shortcut_text(ctx) {
            key if key.is_empty() => self.tooltip().into(),
            key => format!("{} ({key})", self.tooltip()),
        }
    }

    /// A button that sets `chosen` when it is clicked.
    pub fn button_ui(self, ui: &mut Ui, chosen: &mut Option<Self>) {
        if ui.button(self.label()).on_hover_text(self.tooltip_with_key(ui.ctx())).clicked() {
            *chosen = Some(self);
        }
    }

    /// A menu item that sets `chosen` when it is clicked.
    pub fn item_ui(self, ui: &mut Ui, is_enabled: bool, chosen: &mut Option<Self>) {
        let button = Button::new(self.label()).shortcut_text(self.shortcut_text(ui.ctx()));
        if ui.add_enabled(is_enabled, button).on_hover_text(self.tooltip()).clicked() {
            *chosen = Some(self);
            ui.close();
        }
    }
}
