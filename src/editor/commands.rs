//! Everything that a menu item or a key can ask for.

use eframe::egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Ui};

use super::files::Linked;
use super::map::Tool;
use crate::export::Format;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Open,
    OpenDemo,
    Save,
    SaveAs,
    Export(Format),
    ExportTargets,
    ExportAgain,
    Choose(Linked),
    Import,
    Reload,
    ToggleLock,
    ResizeBrush(f32),
    Quit,
    Undo,
    Redo,
    Delete,
    Cancel,
    FitMap,
    ToggleMarker,
    Use(Tool),
}

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// egui ignores an extra Shift, so shifted shortcuts come first. A command's first key is the one shown.
const SHORTCUTS: [(Modifiers, Key, Command); 25] = [
    (SHIFTED, Key::S, Command::SaveAs),
    (SHIFTED, Key::E, Command::ExportTargets),
    (SHIFTED, Key::Z, Command::Redo),
    (Modifiers::COMMAND, Key::O, Command::Open),
    (Modifiers::COMMAND, Key::S, Command::Save),
    (Modifiers::COMMAND, Key::E, Command::ExportAgain),
    (Modifiers::COMMAND, Key::Q, Command::Quit),
    (Modifiers::COMMAND, Key::Z, Command::Undo),
    (Modifiers::COMMAND, Key::Y, Command::Redo),
    (Modifiers::NONE, Key::Delete, Command::Delete),
    (Modifiers::NONE, Key::Backspace, Command::Delete),
    (Modifiers::NONE, Key::Escape, Command::Cancel),
    (Modifiers::NONE, Key::F, Command::FitMap),
    (Modifiers::NONE, Key::Space, Command::ToggleMarker),
    (Modifiers::NONE, Key::V, Command::Use(Tool::Select)),
    (Modifiers::NONE, Key::R, Command::Use(Tool::Road)),
    (Modifiers::NONE, Key::P, Command::Use(Tool::Place)),
    (Modifiers::NONE, Key::B, Command::Use(Tool::Zone)),
    (Modifiers::NONE, Key::K, Command::Use(Tool::Knots)),
    (Modifiers::COMMAND, Key::L, Command::ToggleLock),
    (Modifiers::NONE, Key::L, Command::Use(Tool::Lock)),
    (Modifiers::COMMAND, Key::I, Command::Import),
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
        let mut available = SHORTCUTS.into_iter().filter(|&(.., command)| !is_typing || is_file_command(command));
        available
            .find(|&(modifiers, key, _)| ctx.input_mut(|input| input.consume_key(modifiers, key)))
            .map(|(.., command)| command)
    }

    pub fn shortcut_text(self, ctx: &Context) -> String {
        let shortcut = SHORTCUTS.into_iter().find(|&(.., command)| command == self);
        shortcut
            .map(|(modifiers, key, _)| ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
            .unwrap_or_default()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Open => "Open…",
            Self::OpenDemo => "Open the demo",
            Self::Save => "Save",
            Self::SaveAs => "Save as…",
            Self::ExportTargets => "To engines…",
            Self::ExportAgain => "To engines again",
            Self::Export(Format::Json) => "Splines as JSON…",
            Self::Export(Format::KnotsCsv) => "Knots as CSV…",
            Self::Export(Format::SamplesCsv) => "Samples as CSV…",
            Self::Choose(Linked::Heightmap) => "Replace the heightmap…",
            Self::Choose(_) => "Choose…",
            Self::Import => "Import roads…",
            Self::Reload => "Reload the heightmap",
            Self::ToggleLock => "Lock or unlock the road",
            Self::ResizeBrush(_) => "Resize the brush",
            Self::Use(Tool::Zone) => "Zone",
            Self::Use(Tool::Knots) => "Knots",
            Self::Use(Tool::Lock) => "Lock",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Delete => "Delete",
            Self::Cancel => "Cancel or deselect",
            Self::FitMap => "Fit the map",
            Self::ToggleMarker => "Start or stop the marker",
            Self::Use(Tool::Select) => "Select",
            Self::Use(Tool::Road) => "Road",
            Self::Use(Tool::Place) => "Place",
        }
    }

    pub fn tooltip(self) -> &'static str {
        match self {
            Self::Open => "Open a project, or a PNG, TIFF or RAW heightmap. Dropping the file on the window works too",
            Self::OpenDemo => "Open the built-in landscape",
            Self::Save => "Save the terrain settings, places, roads and zones as a project",
            Self::SaveAs => "Save the project under another name",
            Self::ExportTargets => {
                "Carved terrain, masks, meshes and splines for Godot, Unreal, Unity, Blender and more"
            }
            Self::ExportAgain => "The same targets into the same folder",
            Self::Export(Format::Json) => "Every road's Hermite knots, with evenly spaced samples",
            Self::Export(Format::KnotsCsv) => "A row for each Hermite knot, with both of its tangents",
            Self::Export(Format::SamplesCsv) => "A row for each evenly spaced point, with its direction",
            Self::Choose(Linked::Heightmap) => {
                "Put the same places and roads on another heightmap. Roads that still fit stay put"
            }
            Self::Choose(Linked::ZoneMask(_)) => "An image, stretched over the map, whose light pixels are in the zone",
            Self::Import => "Add the roads of a roads.json, CSV or GeoJSON file, locked",
            Self::Reload => {
                "Read the heightmap and the masks again. Roads that still fit stay put, and the rest are repaired"
            }
            Self::ToggleLock => "A locked road never moves",
            Self::ResizeBrush(_) => "Make the zone brush smaller or larger",
            Self::Use(Tool::Zone) => "Paint ground that roads must keep out of, should avoid or should prefer",
            Self::Use(Tool::Knots) => "Reshape a road by its knots and tangents, which locks it",
            Self::Use(Tool::Lock) => "Lock a road, or a stretch of it, so that it never moves",
            Self::Choose(Linked::WaterMask) => {
                "An image, stretched over the map, whose light pixels are rivers and lakes"
            }
            Self::Quit => "Close Switchback",
            Self::Undo => "Take back the last change",
            Self::Redo => "Make the undone change again",
            Self::Delete => "Delete the selected road, via point, knot, place or zone",
            Self::Cancel => "Abandon the drag or the road being drawn; otherwise select nothing",
            Self::FitMap => "Show the whole map",
            Self::ToggleMarker => "The marker travels the selected road at constant speed",
            Self::Use(Tool::Select) => "Select roads and places",
            Self::Use(Tool::Road) => "Lay a road with two clicks",
            Self::Use(Tool::Place) => "Mark a named place that roads can share",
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
