//! The list of keys and mouse gestures.

use eframe::egui::{Align2, Context, Grid, ScrollArea, Ui, Window};

use crate::editor::commands::{Command, SHORTCUTS};
use crate::editor::settings::Views;

const MOUSE: [(&str, &str); 13] = [
    ("Arrow keys", "Nudge; further with Shift"),
    ("Right button and WASD, QE", "Fly in 3D"),
    ("Right or middle drag", "Pan"),
    ("Scroll or pinch", "Zoom"),
    ("Right-click", "Select, and open its menu"),
    ("Shift-click", "Add to the selection"),
    ("Drag a road", "Add a via point"),
    ("Alt with the pen", "No snapping"),
    ("Drag the profile's line", "Pin a height"),
    ("Drag beside it", "Select a stretch"),
    ("Drag in 3D", "Orbit"),
    ("Double-click in 3D", "Go there"),
    ("Ctrl with + or -", "Resize the interface"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Heading {
    Tools,
    Edit,
    View,
    File,
    Export,
}

fn heading_of(command: Command) -> Heading {
    match command {
        Command::Use(_) | Command::ResizeBrush(_) => Heading::Tools,
        Command::Undo
        | Command::Redo
        | Command::Delete
        | Command::Cancel
        | Command::SelectAll
        | Command::LayAfresh
        | Command::Split
        | Command::Join
        | Command::Reverse
        | Command::ToggleCircuit
        | Command::Rename
        | Command::Copy
        | Command::Paste
        | Command::Duplicate
        | Command::ToggleLock => Heading::Edit,
        Command::Open | Command::Save | Command::SaveAs | Command::Import(_) | Command::Reload | Command::Quit => {
            Heading::File
        }
        Command::ExportTargets | Command::ExportAgain => Heading::Export,
        _ => Heading::View,
    }
}

pub fn shortcuts_ui(ctx: &Context, is_open: &mut bool) {
    let window = Window::new(Command::ListShortcuts.label()).open(is_open).collapsible(false).resizable(false);
    window.pivot(Align2::CENTER_CENTER).default_pos(ctx.content_rect().center()).show(ctx, |ui| {
        ScrollArea::vertical().max_height(ctx.content_rect().height() - 120.0).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| [Heading::Tools, Heading::Edit].into_iter().for_each(|heading| keys_ui(ui, heading)));
                ui.vertical(|ui| [Heading::View, Heading::File].into_iter().for_each(|heading| keys_ui(ui, heading)));
                ui.vertical(|ui| {
                    rows_ui(
                        ui,
                        "Pointer and arrows",
                        MOUSE.into_iter().map(|(gesture, effect)| (gesture.into(), effect)),
                    );
                    keys_ui(ui, Heading::Export);
                });
            });
        });
    });
}

fn keys_ui(ui: &mut Ui, heading: Heading) {
    let mut commands: Vec<Command> = Vec::new();
    for &(.., command) in SHORTCUTS
        .iter()
        .filter(|&&(.., command)| heading_of(command) == heading && !matches!(command, Command::Nudge(_)))
    {
        commands.extend((!commands.contains(&command)).then_some(command));
    }
    let name = |command: Command| match command {
        Command::Show(Views::Scene) => "3D view",
        _ => command.label().trim_end_matches('…'),
    };
    let ctx = ui.ctx().clone();
    rows_ui(
        ui,
        &format!("{heading:?}"),
        commands.into_iter().map(|command| (command.shortcut_text(&ctx), name(command))),
    );
}

fn rows_ui<'a>(ui: &mut Ui, heading: &str, rows: impl Iterator<Item = (String, &'a str)>) {
    ui.strong(heading);
    Grid::new(heading).min_col_width(92.0).spacing([12.0, 3.0]).show(ui, |ui| {
        for (keys, effect) in rows {
            ui.weak(keys);
            ui.label(effect);
            ui.end_row();
        }
    });
    ui.add_space(6.0);
}
