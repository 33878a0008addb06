//! The questions that opening and closing can raise.

use eframe::egui::{Context, Id, Modal, Ui};

use crate::editor::notices::sentence;
use crate::editor::panels::read_options_ui;
use crate::terrain::ReadOptions;

#[derive(Clone, Copy)]
pub enum Answer {
    Yes,
    No,
    Cancel,
}

pub fn save_changes_ui(ctx: &Context, title: &str) -> Option<Answer> {
    ask(ctx, &[("Save changes", Answer::Yes), ("Discard changes", Answer::No)], |ui| {
        ui.heading(format!("Save the changes to {title}?"));
        ui.label("They will be lost otherwise.");
    })
}

pub fn retry_ui(ctx: &Context, reason: &str, read: &mut ReadOptions) -> Option<Answer> {
    ask(ctx, &[("Try again", Answer::Yes)], |ui| {
        ui.heading("How should this heightmap be read?");
        ui.colored_label(ui.visuals().warn_fg_color, sentence(reason));
        read_options_ui(ui, read, None);
    })
}

fn ask(ctx: &Context, answers: &[(&str, Answer)], content: impl FnOnce(&mut Ui)) -> Option<Answer> {
    let modal = Modal::new(Id::unique("question")).show(ctx, |ui| {
        ui.set_width(420.0);
        content(ui);
        ui.add_space(6.0);
        let mut given = None;
        ui.horizontal(|ui| {
            for &(label, answer) in answers.iter().chain(&[("Cancel", Answer::Cancel)]) {
                if ui.button(label).clicked() {
                    given = Some(answer);
                }
            }
        });
        given
    });
    modal.inner.or(modal.should_close().then_some(Answer::Cancel))
}
