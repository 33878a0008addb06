//! An Unreal landscape at a size that it accepts, and a script that builds spline actors.

use glam::{DVec2, DVec3};

use super::gltf::write_roads_and_collision;
use super::script::write_script;
use super::terrain::{Carved, MASKS_NOTE, carve_to_size};
use super::{Folder, NOTE, SharedAssets, Written, triple};
use crate::terrain::{Levels, write_png16};

const MAX_COMPONENTS: usize = 32;
const MAX_QUADS: usize = 8191;

/// Centimetres, with x east and y south.
fn axes(map: DVec3) -> DVec3 {
    100.0 * DVec3::new(map.x, -map.y, map.z)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LandscapeLayout {
    quads_per_section: usize,
    sections: usize,
    components: [usize; 2],
}

impl LandscapeLayout {
    /// The valid layout that is nearest to a map's samples. Losing detail counts double.
    pub fn nearest(samples: [usize; 2]) -> Self {
        // In order of preference, since the first wins a tie.
        let kinds = [(63, 2), (63, 1), (127, 2), (127, 1), (255, 2), (255, 1), (31, 2), (31, 1), (15, 1), (7, 1)];
        let layouts = kinds.map(|(quads_per_section, sections)| {
            let quads = quads_per_section * sections;
            Self {
                quads_per_section,
                sections,
                components: samples
                    .map(|side| ((side - 1 + quads / 2) / quads).clamp(1, MAX_COMPONENTS.min(MAX_QUADS / quads))),
            }
        });
        let misfit = |layout: &Self| {
            let misfits = layout
                .samples()
                .into_iter()
                .zip(samples)
                .map(|(own, wanted)| if own < wanted { 2 * (wanted - own) } else { own - wanted });
            // Small sections cost draw calls, so they have to fit a good deal better.
            misfits.sum::<usize>()
                + if layout.quads_per_section < 63 && layout.samples() != samples { samples[0] / 16 } else { 0 }
        };
        layouts.into_iter().min_by_key(misfit).unwrap_or(layouts[0])
    }

    pub fn samples(&self) -> [usize; 2] {
        self.components.map(|count| count * self.sections * self.quads_per_section + 1)
    }
}

/// Where the landscape actor goes, which is its north-west sample at the level 32,768.
struct LandscapeTransform {
    location: DVec3,
    scale: DVec3,
}

impl LandscapeTransform {
    fn new(levels: Levels, cell_m: DVec2, extent_m: DVec2, origin: DVec3) -> Self {
        let level_m = levels.span_m() / 65_535.0;
        let location = axes(origin + DVec3::new(0.0, extent_m.y, levels.lowest_m + 32_768.0 * level_m));
        Self { location, scale: 100.0 * cell_m.extend(128.0 * level_m) }
    }
}

pub(super) fn write(scene: &SharedAssets, folder: &Folder) -> Written {
    let (ground, origin) = (scene.ground(), scene.export.origin);
    let layout = LandscapeLayout::nearest([ground.cols(), ground.rows()]);
    let [cols, rows] = layout.samples();
    let Carved { heights, levels, .. } = carve_to_size(scene, folder, [cols, rows])?;
    folder.write("height.png", |out| write_png16(&heights, levels, out))?;
    write_roads_and_collision(scene, folder)?;
    write_script(scene, folder, include_str!("../../../assets/engines/unreal.py"), axes)?;
    let LandscapeTransform { location, scale } =
        LandscapeTransform::new(levels, heights.cell_m(), ground.extent_m(), origin);
    let LandscapeLayout { quads_per_section: quads, sections, components: [across, down] } = layout;
    folder.write_text(
        NOTE,
        &format!(
            "1. In Landscape mode, choose New, Import from File, and height.png. Set:

     Section size             {quads} x {quads} quads
     Sections per component   {sections} x {sections}
     Number of components     {across} x {down}
     Overall resolution       {cols} x {rows}
     Flip Y axis              off

2. Select the Landscape actor, and set its transform in the Details panel:

     Location   {}
     Scale      {}

3. For the meshes, choose File, Import Into Level, and roads.glb. Leave it at the world's origin.
   collision.glb has only what a vehicle can hit, and lands in the same place.

4. For splines, turn on the Python Editor Script Plugin, choose Tools, Execute Python Script, and import_roads.py.
   Running it again updates the same actors. Each point's Y scale is the road's width in metres.

These steps follow Epic's documentation, and have not been tried in the engine.

{MASKS_NOTE}",
            triple(location),
            triple(scale),
        ),
    )
}
