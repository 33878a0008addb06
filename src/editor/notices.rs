//! Messages that appear over the map.

use std::path::PathBuf;

use eframe::egui::{Align2, Area, Context, Frame, Id, Label, Order, Rect, RichText, Stroke, Ui, vec2};

use super::theme;
use crate::advice::{Note, Setting};
use crate::project::RoadId;
use crate::solve::{Cause, Extent, Move};

const MAX_MOVES_SHOWN: usize = 3;
const CONFIRMATION_S: f64 = 5.0;
const WARNING_S: f64 = 20.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Severity {
    Confirmation,
    Warning,
    /// It stays until it is dismissed.
    Error,
}

/// What a notice's own button does.
#[derive(Clone)]
pub enum FollowUp {
    OpenFolder(PathBuf),
    KeepRoads(Vec<RoadId>),
}

struct Notice {
    follow_up: Option<FollowUp>,
    /// Each undo or redo replaces the notice of the last.
    is_about_history: bool,
    severity: Severity,
    text: String,
    /// It may no longer be true once the document has changed.
    is_perishable: bool,
    first_shown_s: Option<f64>,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn post(&mut self, severity: Severity, text: impl ToString) {
        self.push(severity, text.to_string(), severity == Severity::Error);
    }

    pub fn post_with(&mut self, severity: Severity, text: String, follow_up: FollowUp) {
        self.push(severity, text, false).follow_up = Some(follow_up);
    }

    fn push(&mut self, severity: Severity, text: String, is_perishable: bool) -> &mut Notice {
        self.0.retain(|notice| notice.text != text);
        let index = self.0.len();
        self.0.push(Notice {
            severity,
            text,
            is_perishable,
            follow_up: None,
            is_about_history: false,
            first_shown_s: None,
        });
        &mut self.0[index]
    }

    pub fn tell_of_history(&mut self, text: Option<String>) {
        if let Some(text) = text {
            self.0.retain(|notice| !notice.is_about_history);
            self.push(Severity::Confirmation, text, false).is_about_history = true;
        }
    }

    pub fn id() -> Id {
        Id::unique("notices")
    }

    pub fn tell_of(&mut self, moves: &[Move]) {
        if moves.is_empty() {
            return;
        }
        let mut lines: Vec<String> = moves.iter().take(MAX_MOVES_SHOWN).map(|moved| format!("{moved}.")).collect();
        lines.extend(
            (moves.len() > MAX_MOVES_SHOWN)
                .then(|| format!("{} more are in the Review tab.", moves.len() - MAX_MOVES_SHOWN)),
        );
        // What follows from the designer's own edit is no surprise.
        let gone: Vec<RoadId> =
            moves.iter().filter(|moved| moved.extent == Extent::Removed).map(|moved| moved.id).collect();
        let is_surprise = !gone.is_empty() || moves.iter().any(|moved| moved.cause == Cause::Ground);
        let severity = if is_surprise { Severity::Warning } else { Severity::Confirmation };
        self.push(severity, format!("Roads moved.\n{}", lines.join("\n")), true).follow_up =
            (!gone.is_empty()).then_some(FollowUp::KeepRoads(gone));
    }

    /// For when the document or its ground has changed.
    pub fn clear_outdated(&mut self) {
        self.0.retain(|notice| !notice.is_perishable);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn ui(&mut self, ctx: &Context, map_rect: Rect) -> Option<FollowUp> {
        if self.0.is_empty() {
            return None;
        }
        let (now_s, mut chosen) = (ctx.input(|input| input.time), None);
        let area = Area::new(Self::id()).order(Order::Foreground).pivot(Align2::RIGHT_BOTTOM);
        area.fixed_pos(map_rect.right_bottom() - vec2(12.0, 12.0)).show(ctx, |ui| {
            ui.set_width((map_rect.width() / 2.0).clamp(240.0, 380.0));
            self.0.retain_mut(|notice| {
                let age_s = now_s - *notice.first_shown_s.get_or_insert(now_s);
                let colour = match notice.severity {
                    Severity::Confirmation => theme::GROUND,
                    Severity::Warning => ui.visuals().warn_fg_color,
                    Severity::Error => ui.visuals().error_fg_color,
                };
                let frame = Frame::popup(ui.style()).stroke(Stroke::new(1.5, colour)).inner_margin(10);
                let is_dismissed = frame.show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.add(Label::new(RichText::new(sentence(&notice.text))).wrap());
                    (notice.severity != Severity::Confirmation || notice.follow_up.is_some())
                        && notice.buttons_ui(ui, &mut chosen)
                });
                let lifetime_s = match notice.severity {
                    Severity::Confirmation if notice.follow_up.is_none() => CONFIRMATION_S,
                    Severity::Confirmation | Severity::Warning => WARNING_S,
                    Severity::Error => f64::INFINITY,
                };
                if lifetime_s.is_finite() {
                    ctx.request_repaint_after_secs((lifetime_s - age_s).max(0.1) as f32);
                }
                age_s < lifetime_s && !is_dismissed.inner
            });
        });
        chosen
    }
}

impl Notice {
    /// Returns whether it is done with.
    fn buttons_ui(&self, ui: &mut Ui, chosen: &mut Option<FollowUp>) -> bool {
        let buttons = ui.horizontal(|ui| {
            let button = self.follow_up.as_ref().map(|follow_up| match follow_up {
                FollowUp::OpenFolder(_) => ui.button("Open the folder").on_hover_text("Show it in the file manager"),
                FollowUp::KeepRoads(_) => {
                    ui.button("Keep it").on_hover_text("Lay what is gone again, as a road of your own")
                }
            });
            let is_followed = button.is_some_and(|button| button.clicked());
            if is_followed {
                chosen.clone_from(&self.follow_up);
            }
            ui.button("Dismiss").on_hover_text("Close this message").clicked() || is_followed
        });
        buttons.inner
    }
}

/// With the controls that bear on it.
pub fn with_controls(note: &Note) -> String {
    sentence(&note.worded(control_of))
}

pub fn control_of(setting: Setting) -> &'static str {
    match setting {
        Setting::CellSize => "“Cell size”",
        Setting::HeightRange => "“Height range”",
        Setting::RawSize => "“RAW size”",
        Setting::RawFormat => "“RAW format”",
        Setting::Channel => "“Channel”",
        Setting::Encoding => "“Encoding”",
        Setting::Nodata => "“No data”",
        Setting::Smooth => "“Smooth the terraces”",
        Setting::SampleSpacing => "“Sample spacing”",
        Setting::ImportKind => "the two Import commands",
    }
}

pub fn sentence(text: &str) -> String {
    capitalised(text) + if text.ends_with('.') { "" } else { "." }
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
