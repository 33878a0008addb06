//! The class and λ: of the selected roads, and of those that a tool will make.

use eframe::egui::{Id, Label, RichText, Slider, SliderClamping, Ui};

use super::classes::class_choice_ui;
use crate::editor::design::Design;
use crate::editor::settings::Settings;
use crate::editor::theme;
use crate::editor::widgets::number_ui;
use crate::project::{Document, HeightSource};
use crate::quantity::units;
use crate::road::Lambda;

const SLIDER_MAX: f64 = 10_000.0;
const LAMBDA_TOOLTIP: &str = "λ, the penalty on climbing. At 0 a road takes the shortest way over the ground. \
    The higher it is, the further the road goes round to stay level.";

pub fn tuning_ui(ui: &mut Ui, design: &mut Design) {
    let (roads, obstacle) = (design.selected_intents(), design.lambda_obstacle());
    let title = match &roads[..] {
        [] => "No road".into(),
        [only] => only.title(),
        several => units::count(several.len(), "road"),
    };
    let title = RichText::new(title).strong().color(if roads.is_empty() {
        ui.visuals().weak_text_color()
    } else {
        theme::on_panel(ui, theme::ACCENT)
    });
    // Its width is fixed, so that the slider doesn't move with the selection.
    ui.add_sized([110.0, 20.0], Label::new(title).truncate()).on_hover_text("What the class and λ beside it act on");
    ui.add_enabled_ui(!roads.is_empty(), |ui| {
        let (label, first) = (ui.label("Class"), roads.first().map_or("", |road| road.class_name()));
        let shown = if roads.iter().all(|road| road.class_name() == first) { first } else { "mixed" };
        if let Some(name) = class_choice_ui(ui, label.id, design.session.document(), shown) {
            design.set_class(&name);
        }
    });
    let lambda = roads.first().map_or(Lambda::DEFAULT, |road| road.lambda);
    let slider = ui.add_enabled_ui(obstacle.is_none(), |ui| {
        let label = ui.label(RichText::new("Climb penalty λ").strong()).on_hover_text(LAMBDA_TOOLTIP);
        ui.spacing_mut().slider_width = (ui.available_width() - 330.0).clamp(110.0, 380.0);
        lambda_ui(ui, label.id, lambda)
    });
    if let Some(lambda) = slider.inner {
        design.set_lambda(lambda);
    }
    let differ = roads.iter().any(|road| road.lambda != lambda).then_some("They differ now");
    let is_untouched_demo =
        design.session.document().terrain.heightmap == HeightSource::Demo && !design.session.can_undo();
    if let Some(remark) = obstacle.or(differ).or(is_untouched_demo.then_some("Drag it, and watch the road")) {
        slider.response.on_disabled_hover_text(remark);
        ui.add(Label::new(RichText::new(remark).weak()).truncate());
    }
}

pub fn new_class_ui(ui: &mut Ui, document: &Document, settings: &mut Settings) {
    let label = ui.weak("New roads").on_hover_text("For the roads that this tool makes next");
    if let Some(name) = class_choice_ui(ui, label.id, document, settings.new_road_class(document)) {
        settings.class = name;
    }
}

pub fn new_roads_ui(ui: &mut Ui, document: &Document, settings: &mut Settings) {
    new_class_ui(ui, document, settings);
    let label = ui.weak("λ").on_hover_text(LAMBDA_TOOLTIP);
    let mut value = settings.lambda.get();
    number_ui(ui, label.id, &mut value, 0.0..=Lambda::MAX, "").on_hover_text(LAMBDA_TOOLTIP);
    settings.lambda = Lambda::new(value).unwrap_or(settings.lambda);
}

/// Returns the new value, if it was changed.
fn lambda_ui(ui: &mut Ui, label: Id, lambda: Lambda) -> Option<Lambda> {
    let mut value = lambda.get();
    ui.label(RichText::new("direct").small().weak());
    let slider = Slider::new(&mut value, 0.0..=SLIDER_MAX).logarithmic(true).smallest_positive(0.1).show_value(false);
    let mut response = ui.add(slider.clamping(SliderClamping::Edits)).labelled_by(label).on_hover_text(LAMBDA_TOOLTIP);
    ui.label(RichText::new("level").small().weak());
    response |= number_ui(ui, label, &mut value, f64::MIN..=f64::MAX, "").on_hover_text("Click to type a value");
    // Dragging the number just stops at the ends, but a typed one that is refused deserves a reason.
    let refusal_id = label.with("refusal");
    let changed =
        response.changed().then(|| Lambda::new(if response.dragged() { value.clamp(0.0, Lambda::MAX) } else { value }));
    if let Some(Err(error)) = &changed {
        ui.data_mut(|data| data.insert_temp(refusal_id, error.to_string()));
    } else if changed.is_some() || ui.input(|input| input.pointer.any_pressed()) {
        ui.data_mut(|data| data.remove::<String>(refusal_id));
    }
    if let Some(refusal) = ui.data(|data| data.get_temp::<String>(refusal_id)) {
        ui.add(Label::new(RichText::new(refusal).color(ui.visuals().error_fg_color)).truncate());
    }
    changed?.ok()
}
