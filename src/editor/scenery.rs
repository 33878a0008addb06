//! What the map and the 3D view both colour the ground with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Context;

use super::background::{Background, Pace, Same};
use super::session::Session;
use super::settings::{Overlay, Settings};
use super::watcher::Watcher;
use crate::solve::LoadedTerrain;
use crate::terrain::{Picture, Shader, Tint};

pub struct Scenery {
    shaders: Background<Same<LoadedTerrain>, Look>,
    plain: Option<Look>,
    pictures: Background<PathBuf, Result<Same<Picture>, String>>,
    picture: Option<Same<Picture>>,
    picture_watcher: Watcher,
    /// The lemma's map-wide G reads every sample. The terrain keeps the answer.
    steepest: Background<Same<LoadedTerrain>, f64>,
}

#[derive(Clone, PartialEq)]
pub struct Look {
    pub terrain: Same<LoadedTerrain>,
    pub shader: Same<Shader>,
    shows_slope: bool,
    /// With its opacity.
    picture: Option<(Same<Picture>, f32)>,
}

impl Look {
    pub fn plain(terrain: Same<LoadedTerrain>, shader: Same<Shader>) -> Self {
        Self { terrain, shader, shows_slope: false, picture: None }
    }

    pub fn tint(&self) -> Tint<'_> {
        match &self.picture {
            Some((picture, opacity)) => Tint::Picture(picture, *opacity),
            None if self.shows_slope => Tint::Slope,
            None => Tint::Height,
        }
    }
}

impl Scenery {
    pub fn new(ctx: &Context) -> Self {
        let mut last: Option<Arc<Shader>> = None;
        let shaders = Background::start(ctx, Pace::Quick, move |terrain: Same<LoadedTerrain>, _, deliver| {
            let heights = terrain.ground.heights();
            last.take_if(|shader| !shader.is_for(heights));
            deliver(Look::plain(terrain.clone(), Same::of(last.get_or_insert_with(|| Arc::new(Shader::new(heights))))));
        });
        let pictures = Background::start(ctx, Pace::Patient, |path: PathBuf, _, deliver| deliver(read_picture(&path)));
        let steepest = Background::start(ctx, Pace::Patient, |terrain: Same<LoadedTerrain>, _, deliver| {
            deliver(terrain.ground.steepest_gradient())
        });
        Self { shaders, plain: None, pictures, picture: None, picture_watcher: Watcher::default(), steepest }
    }

    /// Returns why the picture could not be read, once.
    pub fn update(&mut self, ctx: &Context, session: &Session, settings: &Settings) -> Option<String> {
        self.steepest.want(settings.uses_map_wide_gradient.then(|| Same::of(&session.solution.terrain)));
        self.steepest.take();
        self.shaders.want(Some(Same::of(&session.solution.terrain)));
        self.plain = self.shaders.take().or(self.plain.take());
        let path = session.document().picture.as_ref().map(|file| file.path.clone());
        self.picture.take_if(|_| path.is_none());
        self.picture_watcher.watch(ctx, path.as_deref().into_iter());
        if self.picture_watcher.take_change(ctx) {
            self.read_picture_again();
        }
        self.pictures.want(path);
        let read = self.pictures.take()?;
        self.picture = read.as_ref().ok().cloned();
        read.err()
    }

    pub fn read_picture_again(&mut self) {
        self.pictures.want(None);
    }

    /// `None` until the terrain has been prepared.
    pub fn look(&self, settings: &Settings) -> Option<Look> {
        let picture = self.picture.clone().filter(|_| settings.overlay == Overlay::Picture);
        Some(Look {
            shows_slope: settings.overlay == Overlay::Slope,
            picture: picture.zip(Some(settings.picture_opacity)),
            ..self.plain.clone()?
        })
    }

    #[cfg(any(test, feature = "unstable"))]
    pub fn is_busy(&self) -> bool {
        self.shaders.running().or(self.pictures.running()).or(self.steepest.running()).is_some()
    }
}

fn read_picture(path: &Path) -> Result<Same<Picture>, String> {
    let decode = || -> image::ImageResult<image::RgbaImage> {
        let (mut reader, mut limits) =
            (image::ImageReader::open(path)?.with_guessed_format()?, image::Limits::default());
        // Enough for a colour map of 16385².
        limits.max_alloc = Some(1100 << 20);
        reader.limits(limits);
        Ok(reader.decode()?.into_rgba8())
    };
    let image =
        decode().map_err(|error| format!("cannot show {}: {error}; choose a PNG or JPEG picture", path.display()))?;
    Ok(Same(Arc::new(Picture::new(image.width() as usize, bytemuck::cast_slice(&image).to_vec()))))
}
