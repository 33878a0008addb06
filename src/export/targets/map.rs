//! A picture of the network on its terrain, for a design review.

use std::io::{self, Write};

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::{DVec2, Vec2, Vec3Swizzles};
use tiny_skia::{
    FillRule, IntSize, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, StrokeDash, Transform,
};

use super::{Folder, NOTE, Scene, Written};
use crate::export::NamedRoad;
use crate::route::SpanKind;
use crate::terrain::{Shader, Shot};
use crate::units;

const LONGER_SIDE_PIXELS: f64 = 2400.0;
const LEAST_WIDTH_PIXELS: usize = 1200;
const MARGIN_PIXELS: f32 = 30.0;
const KEY_COLUMN_PIXELS: usize = 580;
const KEY_ROW_PIXELS: f32 = 54.0;
const TEXT_PIXELS: f32 = 34.0;

type Colour = [u8; 3];
const INK: Colour = [38, 32, 28];
const PAPER: Colour = [250, 248, 242];
const PAD: Colour = [228, 222, 204];
/// For classes from the narrowest up.
const SURFACES: [Colour; 6] =
    [[255, 252, 242], [255, 226, 120], [255, 168, 64], [228, 84, 64], [170, 110, 220], [90, 170, 230]];

struct Sheet {
    pixmap: Pixmap,
    font: FontRef<'static>,
    metres_per_pixel: f64,
    north_m: f64,
}

/// How one class is drawn.
struct Symbol<'a> {
    class: &'a str,
    width_pixels: f32,
    colour: Colour,
    length_m: f64,
}

pub(super) fn write(scene: &Scene, folder: &Folder) -> Written {
    folder
        .write("map.png", |out| draw(scene).ok_or_else(|| io::Error::other("the map can't be drawn"))?.encode(out))?;
    folder.write_text(NOTE, "map.png has north at the top. Bridges have heavy edges, and tunnels are dashed.\n")
}

fn draw(scene: &Scene) -> Option<Sheet> {
    let (terrain, extent_m) = (&scene.export.solution.terrain.ground, scene.ground().extent_m());
    let metres_per_pixel = extent_m.max_element() / LONGER_SIDE_PIXELS;
    let size = (extent_m / metres_per_pixel).round().as_usizevec2().max([1, 1].into());
    let shot = Shot {
        north_west: DVec2::new(0.0, extent_m.y),
        metres_per_pixel,
        size: size.into(),
        pixels_per_point: 1.6,
        has_contours: true,
    };
    let (shader, symbols) = (Shader::new(terrain.heights()), symbols(scene, metres_per_pixel));
    let width = size.x.max(LEAST_WIDTH_PIXELS);
    let per_row = width / KEY_COLUMN_PIXELS;
    let height = size.y + (KEY_ROW_PIXELS * (symbols.len().div_ceil(per_row) as f32 + 1.6)) as usize;
    let mut pixels = vec![[PAPER[0], PAPER[1], PAPER[2], 255]; width * height];
    for (row, relief) in
        pixels.chunks_mut(width).zip(shader.render(terrain, &shot, crate::terrain::Tint::Height).chunks(size.x))
    {
        row[..size.x].copy_from_slice(relief);
    }
    let pixmap = Pixmap::from_vec(pixels.into_flattened(), IntSize::from_wh(width as u32, height as u32)?)?;
    let mut sheet = Sheet {
        pixmap,
        font: FontRef::try_from_slice(dejavu::sans::bold()).ok()?,
        metres_per_pixel,
        north_m: extent_m.y,
    };
    for (place, pad) in scene.export.places().filter_map(|(place, _)| Some((place, place.pad?))) {
        let radius = (f64::from(pad) / metres_per_pixel) as f32;
        sheet.discs(place.at, &[(radius + 1.5, INK), (radius, PAD)]);
    }
    sheet.roads(&scene.export.roads, &symbols);
    scene.export.places().for_each(|(place, _)| sheet.place(place.at, &place.name));
    for (index, symbol) in symbols.iter().enumerate() {
        let at = Vec2::new(
            MARGIN_PIXELS + (KEY_COLUMN_PIXELS * (index % per_row)) as f32,
            size.y as f32 + KEY_ROW_PIXELS * (0.8 + (index / per_row) as f32),
        );
        let sample = [at, at + Vec2::X * 60.0];
        sheet.line(&sample, symbol.width_pixels.min(14.0) + 3.5, INK, None);
        sheet.line(&sample, symbol.width_pixels.min(14.0), symbol.colour, None);
        sheet.text(at + Vec2::X * 80.0, &format!("{}, {}", symbol.class, units::metres(symbol.length_m)));
    }
    sheet.scale_bar(Vec2::new(MARGIN_PIXELS, height as f32 - 0.8 * KEY_ROW_PIXELS), shader.contour_interval_m(&shot));
    Some(sheet)
}

fn symbols<'a>(scene: &Scene<'a>, metres_per_pixel: f64) -> Vec<Symbol<'a>> {
    let symbol = |&class: &&'a str| {
        let roads = || scene.export.roads.iter().filter(|road| road.class == class).map(|road| road.laid);
        let width_m = roads().map(|road| f64::from(road.request.class.width)).fold(f64::INFINITY, f64::min);
        let width_pixels = (width_m / metres_per_pixel).max(2.2 * width_m.sqrt()).min(200.0) as f32;
        Symbol { class, width_pixels, colour: PAPER, length_m: roads().map(|road| road.shape.spline.length()).sum() }
    };
    let mut symbols: Vec<Symbol> = scene.classes.iter().map(symbol).collect();
    symbols.sort_by(|a, b| a.width_pixels.total_cmp(&b.width_pixels));
    symbols.iter_mut().zip(SURFACES.iter().cycle()).for_each(|(symbol, &colour)| symbol.colour = colour);
    symbols
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

impl Sheet {
    fn pixel(&self, point: DVec2) -> Vec2 {
        (DVec2::new(point.x, self.north_m - point.y) / self.metres_per_pixel).as_vec2()
    }

    fn line(&mut self, points: &[Vec2], width: f32, colour: Colour, dash: Option<StrokeDash>) {
        let mut path = PathBuilder::new();
        path.move_to(points[0].x, points[0].y);
        points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
        let stroke = Stroke { width, line_cap: LineCap::Butt, line_join: LineJoin::Round, dash, ..Stroke::default() };
        if let Some(path) = path.finish() {
            self.pixmap.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
        }
    }

    /// Tunnels, then every casing, then every surface, then bridges, so that junctions are open and overpasses are not.
    fn roads(&mut self, roads: &[NamedRoad], symbols: &[Symbol]) {
        for (span, is_casing) in [
            (Some(SpanKind::Tunnel), true),
            (None, true),
            (None, false),
            (Some(SpanKind::Bridge), true),
            (Some(SpanKind::Bridge), false),
        ] {
            for symbol in symbols {
                for shape in roads.iter().filter(|road| road.class == symbol.class).map(|road| &road.laid.shape) {
                    let stations: Vec<f64> = shape.spline.stations(2.0 * self.metres_per_pixel).collect();
                    let mut next = 0;
                    for run in stations.chunk_by(|&a, &b| shape.span_at(a) == shape.span_at(b)) {
                        let joined =
                            &stations[usize::saturating_sub(next, 1)..(next + run.len() + 1).min(stations.len())];
                        next += run.len();
                        if shape.span_at(run[0]) != span {
                            continue;
                        }
                        let points: Vec<Vec2> =
                            joined.iter().map(|&at_m| self.pixel(shape.spline.point_at(at_m).xy())).collect();
                        match (span, is_casing) {
                            (Some(SpanKind::Tunnel), _) => {
                                self.line(&points, 0.7 * symbol.width_pixels, INK, StrokeDash::new(vec![9.0, 7.0], 0.0))
                            }
                            (Some(SpanKind::Bridge), true) => self.line(&points, symbol.width_pixels + 9.0, INK, None),
                            (None, true) => self.line(&points, symbol.width_pixels + 3.5, INK, None),
                            (_, false) => self.line(&points, symbol.width_pixels, symbol.colour, None),
                        }
                    }
                }
            }
        }
    }

    fn discs(&mut self, point: DVec2, discs: &[(f32, Colour)]) {
        let at = self.pixel(point);
        for &(radius, colour) in discs {
            if let Some(disc) = PathBuilder::from_circle(at.x, at.y, radius) {
                self.pixmap.fill_path(&disc, &paint(colour), FillRule::Winding, Transform::identity(), None);
            }
        }
    }

    fn place(&mut self, point: DVec2, name: &str) {
        self.discs(point, &[(10.0, INK), (7.5, PAPER), (3.5, INK)]);
        let at = self.pixel(point);
        let font = self.font.as_scaled(TEXT_PIXELS);
        let width: f32 = name.chars().map(|character| font.h_advance(font.glyph_id(character))).sum();
        let x = if at.x + 16.0 + width < self.pixmap.width() as f32 { at.x + 16.0 } else { at.x - 16.0 - width };
        self.text(Vec2::new(x, (at.y - 20.0).max(TEXT_PIXELS)), name);
    }

    fn scale_bar(&mut self, at: Vec2, contours_m: Option<f64>) {
        let length_m = units::round_up_to_1_2_5(150.0 * self.metres_per_pixel);
        let length = (length_m / self.metres_per_pixel) as f32;
        if let Some(bar) = Rect::from_xywh(at.x, at.y - 3.0, length, 6.0) {
            self.pixmap.fill_rect(bar, &paint(INK), Transform::identity(), None);
        }
        let contours =
            contours_m.map_or(String::new(), |interval_m| format!("     Contours every {}", units::metres(interval_m)));
        self.text(at + Vec2::X * (length + 20.0), &format!("{}{contours}", units::metres(length_m)));
    }

    /// From the middle of its left edge, with a pale outline.
    fn text(&mut self, at: Vec2, text: &str) {
        let (font, mut pen) = (self.font.as_scaled(TEXT_PIXELS), at + Vec2::Y * 0.3 * TEXT_PIXELS);
        let mut inked: Vec<(glam::IVec2, f32)> = Vec::new();
        for character in text.chars().take(200).map(|character| if character.is_control() { ' ' } else { character }) {
            let glyph = font.glyph_id(character).with_scale_and_position(TEXT_PIXELS, (pen.x, pen.y));
            pen.x += font.h_advance(glyph.id);
            if let Some(outline) = font.outline_glyph(glyph) {
                let corner = Vec2::new(outline.px_bounds().min.x, outline.px_bounds().min.y).as_ivec2();
                outline.draw(|x, y, coverage| inked.push((corner + glam::UVec2::new(x, y).as_ivec2(), coverage)));
            }
        }
        let halo = (0..25)
            .map(|index| glam::IVec2::new(index % 5 - 2, index / 5 - 2))
            .filter(|offset| offset.length_squared() < 8);
        halo.for_each(|offset| {
            inked.iter().for_each(|&(pixel, coverage)| self.blend(pixel + offset, PAPER, 0.6 * coverage))
        });
        inked.iter().for_each(|&(pixel, coverage)| self.blend(pixel, INK, coverage));
    }

    fn blend(&mut self, pixel: glam::IVec2, colour: Colour, coverage: f32) {
        let ([x, y], width) = (pixel.as_uvec2().to_array(), self.pixmap.width());
        if x < width && y < self.pixmap.height() {
            for (old, new) in self.pixmap.data_mut()[4 * (y * width + x) as usize..].iter_mut().zip(colour) {
                *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * coverage.min(1.0)) as u8;
            }
        }
    }

    fn encode(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.pixmap.width(), self.pixmap.height());
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixmap.data())?;
        Ok(writer.finish()?)
    }
}
