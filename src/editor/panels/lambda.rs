//! The λ slider.

use eframe::egui::{Label, RichText, Slider, SliderClamping, Ui};

use crate::editor::selection::Selection;
use crate::editor::widgets::number_ui;
use crate::editor::workspace::Workspace;
use crate::road::Lambda;

const SLIDER_MAX: f64 = 10_000.0;
const LAMBDA_TOOLTIP: &str = "λ, the penalty on climbing. At 0 a road takes the shortest way over the ground. \
    The higher it is, the further the road goes round to stay level.";

pub fn lambda_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let lambdas = workspace.tuned_lambdas();
    let mut value = lambdas.first().unwrap_or(&workspace.settings.lambda).get();
    let scope = match workspace.selected_road() {
        Some(road) => format!("for {}", road.title()),
        None if lambdas.is_empty() => "for new roads".into(),
        None => {
            let which = if workspace.selection == Selection::Nothing { "all roads" } else { "the selected roads" };
            let differ = lambdas.iter().any(|lambda| lambda.get() != value);
            format!("for {which}{}", if differ { ", which differ now" } else { "" })
        }
    };
    let label = ui.label(RichText::new("Climb penalty λ").strong()).on_hover_text(LAMBDA_TOOLTIP);
    ui.label(RichText::new("direct").small().weak());
    ui.spacing_mut().slider_width = (ui.available_width() - 330.0).clamp(120.0, 380.0);
    let slider = Slider::new(&mut value, 0.0..=SLIDER_MAX).logarithmic(true).smallest_positive(0.1).show_value(false);
    let mut response =
        ui.add(slider.clamping(SliderClamping::Edits)).labelled_by(label.id).on_hover_text(LAMBDA_TOOLTIP);
    ui.label(RichText::new("level").small().weak());
    response |= number_ui(ui, label.id, &mut value, f64::MIN..=f64::MAX, "").on_hover_text("Click to type a value");
    // Dragging the number just stops at the ends, but a typed one that is refused deserves a reason.
    let refusal_id = label.id.with("refusal");
    if response.changed() {
        match Lambda::new(if response.dragged() { value.clamp(0.0, Lambda::MAX) } else { value }) {
            Ok(lambda) => workspace.set_lambda(lambda),
            Err(error) => drop(ui.data_mut(|data| data.insert_temp(refusal_id, error.to_string()))),
        }
    } else if ui.input(|input| input.pointer.any_pressed()) {
        ui.data_mut(|data| data.remove::<String>(refusal_id));
    }
    let remark = ui.data(|data| data.get_temp::<String>(refusal_id));
    let remark =
        remark.map_or(RichText::new(scope).weak(), |refusal| RichText::new(refusal).color(ui.visuals().error_fg_color));
    ui.add(Label::new(remark).truncate()).on_hover_text("With nothing selected (Esc), λ is set on every road");
}
