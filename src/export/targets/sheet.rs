//! Lines, discs and lettering on a picture of the map.

use std::io::{self, Write};

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::{DVec2, IVec2, UVec2, Vec2};
use tiny_skia::{
    FillRule, IntSize, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, StrokeDash, Transform,
};

use crate::terrain::Shot;

pub(super) const TEXT_PIXELS: f32 = 34.0;

pub(super) type Colour = [u8; 3];
pub(super) const INK: Colour = [38, 32, 28];
pub(super) const PAPER: Colour = [250, 248, 242];

pub(super) struct Sheet {
    pixmap: Pixmap,
    font: FontRef<'static>,
    pub shot: Shot,
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

impl Sheet {
    /// Blank paper, with the shot's picture in its top left corner.
    pub fn new([width, height]: [usize; 2], shot: &Shot, picture: &[[u8; 4]]) -> Option<Self> {
        let mut pixels = vec![[PAPER[0], PAPER[1], PAPER[2], 255]; width * height];
        for (row, picture) in pixels.chunks_mut(width).zip(picture.chunks(shot.size[0])) {
            row[..picture.len()].copy_from_slice(picture);
        }
        Some(Self {
            pixmap: Pixmap::from_vec(pixels.into_flattened(), IntSize::from_wh(width as u32, height as u32)?)?,
            font: FontRef::try_from_slice(dejavu::sans::bold()).ok()?,
            shot: *shot,
        })
    }

    pub fn width(&self) -> f32 {
        self.pixmap.width() as f32
    }

    pub fn pixel(&self, point: DVec2) -> Vec2 {
        self.shot.pixels_from_map(point).as_vec2()
    }

    pub fn line(&mut self, points: &[Vec2], width: f32, colour: Colour, dash: Option<StrokeDash>) {
        let mut path = PathBuilder::new();
        path.move_to(points[0].x, points[0].y);
        points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
        let stroke = Stroke { width, line_cap: LineCap::Butt, line_join: LineJoin::Round, dash, ..Stroke::default() };
        if let Some(path) = path.finish() {
            self.pixmap.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
        }
    }

    pub fn discs(&mut self, point: DVec2, discs: &[(f32, Colour)]) {
        let at = self.pixel(point);
        for &(radius, colour) in discs {
            if let Some(disc) = PathBuilder::from_circle(at.x, at.y, radius) {
                self.pixmap.fill_path(&disc, &paint(colour), FillRule::Winding, Transform::identity(), None);
            }
        }
    }

    pub fn bar(&mut self, corner: Vec2, size: Vec2) {
        if let Some(bar) = Rect::from_xywh(corner.x, corner.y, size.x, size.y) {
            self.pixmap.fill_rect(bar, &paint(INK), Transform::identity(), None);
        }
    }

    pub fn text_width(&self, text: &str) -> f32 {
        let font = self.font.as_scaled(TEXT_PIXELS);
        text.chars().map(|character| font.h_advance(font.glyph_id(character))).sum()
    }

    /// From the middle of its left edge, with a pale outline.
    pub fn text(&mut self, at: Vec2, text: &str) {
        let (font, mut pen) = (self.font.as_scaled(TEXT_PIXELS), at + Vec2::Y * 0.3 * TEXT_PIXELS);
        let mut inked: Vec<(IVec2, f32)> = Vec::new();
        for character in text.chars().take(200).map(|character| if character.is_control() { ' ' } else { character }) {
            let glyph = font.glyph_id(character).with_scale_and_position(TEXT_PIXELS, (pen.x, pen.y));
            pen.x += font.h_advance(glyph.id);
            if let Some(outline) = font.outline_glyph(glyph) {
                let corner = Vec2::new(outline.px_bounds().min.x, outline.px_bounds().min.y).as_ivec2();
                outline.draw(|x, y, coverage| inked.push((corner + UVec2::new(x, y).as_ivec2(), coverage)));
            }
        }
        let halo =
            (0..25).map(|index| IVec2::new(index % 5 - 2, index / 5 - 2)).filter(|offset| offset.length_squared() < 8);
        halo.for_each(|offset| {
            inked.iter().for_each(|&(pixel, coverage)| self.blend(pixel + offset, PAPER, 0.6 * coverage))
        });
        inked.iter().for_each(|&(pixel, coverage)| self.blend(pixel, INK, coverage));
    }

    fn blend(&mut self, pixel: IVec2, colour: Colour, coverage: f32) {
        let ([x, y], width) = (pixel.as_uvec2().to_array(), self.pixmap.width());
        if x < width && y < self.pixmap.height() {
            for (old, new) in self.pixmap.data_mut()[4 * (y * width + x) as usize..].iter_mut().zip(colour) {
                *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * coverage.min(1.0)) as u8;
            }
        }
    }

    pub fn encode(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.pixmap.width(), self.pixmap.height());
        encoder.set_color(png::ColorType::Rgba);

        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixmap.data())?;
        Ok(writer.finish()?)
    }
}
