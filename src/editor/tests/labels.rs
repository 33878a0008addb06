use eframe::egui::{Rect, Shape};

use super::*;

struct Text {
    words: String,
    rect: Rect,
}

/// All that is written on the map, without its halos.
fn texts_on_map(designer: &Designer) -> Vec<Text> {
    let screen = designer.workspace().camera.screen();
    let on_map =
        designer.harness.output().shapes.iter().filter(|clipped| screen.expand(1.0).contains_rect(clipped.clip_rect));
    let texts = on_map.filter_map(|clipped| match &clipped.shape {
        Shape::Text(text) if text.fallback_color.is_opaque() && text.angle == 0.0 => {
            Some(Text { words: text.galley.text().into(), rect: text.galley.rect.translate(text.pos.to_vec2()) })
        }
        _ => None,
    });
    let mut texts: Vec<Text> = texts.collect();
    texts.dedup_by_key(|text| text.rect);
    texts
}

#[test]
fn the_demo_names_its_ellipse_in_the_clear_and_no_text_on_the_map_covers_another() {
    let mut designer = Designer::opening(OpenRequest::Demo, TempDir::new().unwrap());
    let (texts, Workspace { design: Design { session, .. }, camera, .. }) =
        (texts_on_map(&designer), designer.workspace());
    assert!(texts.iter().all(|text| !text.words.contains("lemma")));
    let name = texts.iter().find(|text| text.words == "detour limit").unwrap();
    let mut stations = session.solution.roads.iter().flat_map(|road| &road.laid().unwrap().summary.stations);
    assert!(stations.all(|at| !name.rect.contains(camera.screen_from_map(at.position.truncate()))));

    designer.workspace_mut().settings.shows_legend = true;
    for metres_per_point in [2.0, 4.0, 8.0, 16.0, 32.0] {
        designer.workspace_mut().camera.show([[1950.0, 1400.0].into(); 2], metres_per_point);
        designer.settle();
        let texts = texts_on_map(&designer);
        assert!(texts.iter().any(|text| text.words == "Harbour"));
        for (index, text) in texts.iter().enumerate() {
            for other in &texts[..index] {
                assert!(!text.rect.shrink(0.5).intersects(other.rect), "{} covers {}", text.words, other.words);
            }
        }
    }
}
