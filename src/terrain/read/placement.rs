//! Where a file's samples lie on the Earth, and so how far apart they are. Every format says it in GeoTIFF's terms.

use glam::{DAffine2, DVec2};

use super::{CellSize, RawSize};
use crate::terrain::{Georeference, Heightmap};

pub(super) const FOOT_M: f64 = 0.3048;
pub(super) const US_SURVEY_FOOT_M: f64 = 1200.0 / 3937.0;
const WGS84_RADIUS_M: f64 = 6_378_137.0;
const WGS84_ECCENTRICITY_SQ: f64 = 0.006_694_379_990_14;

const DOUBLES_TAG: u16 = 34736;
const PROJECTED_MODEL: u16 = 1;
const WGS84: u16 = 4326;
const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
const WEB_MERCATOR: u16 = 3857;

#[derive(Clone)]
pub(super) struct Placement {
    /// From a column and row to the file's own coordinates.
    pub model_from_pixel: DAffine2,
    pub keys: GeoKeys,
}

impl Placement {
    fn is_south_up(&self) -> bool {
        !self.is_turned() && self.model_from_pixel.matrix2.y_axis.y > 0.0
    }

    fn is_turned(&self) -> bool {
        let steps = self.model_from_pixel.matrix2;
        steps.x_axis.y != 0.0 || steps.y_axis.x != 0.0 || steps.x_axis.x < 0.0
    }

    pub fn cell_size(&self, size: RawSize, notes: &mut Vec<String>) -> Option<CellSize> {
        let Self { model_from_pixel, keys } = self;
        let centre = model_from_pixel.transform_point2(DVec2::new(size.cols as f64, size.rows as f64) / 2.0);
        let unit_m = if keys.code(Key::ModelType) == Some(GEOGRAPHIC_MODEL) {
            let unit_rad = keys.angle_unit_rad();
            metres_per_radian(centre.y * unit_rad) * unit_rad
        } else {
            DVec2::splat(keys.plan_unit_m().unwrap_or(1.0))
        };
        if self.is_turned() {
            notes.push("The file is turned or mirrored from north. Its columns are taken to run east.".into());
        } else if self.is_south_up() {
            notes.push(
                "The file says that its first row is the south edge, so the map is mirrored. Correct it with --flip-rows.".into(),
            );
        }
        if let Some(code) = keys.code(Key::LinearUnit).filter(|_| keys.plan_unit_m().is_none()) {
            notes.push(format!("The file's unit of length, EPSG:{code}, is not known, and is taken as metres."));
        }
        if keys.code(Key::ProjectedSystem) == Some(WEB_MERCATOR) {
            let stretch = libm::cosh(centre.y / WGS84_RADIUS_M);
            notes.push(format!(
                "The file is in Web Mercator, whose distances here are {stretch:.2} times those on the ground. \
                 Reproject it for true grades."
            ));
        }
        let [east_m, north_m] = [DVec2::X, DVec2::Y].map(|step| (model_from_pixel.matrix2 * step * unit_m).length());
        let cell = CellSize { east_m, north_m }.validated();
        if cell.is_err() {
            notes.push("The file's own cell size is out of range and is ignored. Set it with --cell-size M.".into());
        }
        cell.ok()
    }

    pub fn georeference(self, heights: &Heightmap, starts_south: bool) -> Option<Georeference> {
        let Self { model_from_pixel, keys } = self;
        (model_from_pixel.is_finite() && model_from_pixel.matrix2.determinant() != 0.0).then_some(())?;
        let centre = if keys.code(Key::RasterType) == Some(PIXEL_IS_POINT) { 0.0 } else { 0.5 };
        let (first_row, rows_per_north) = if starts_south { (0.0, 1.0) } else { (heights.rows() as f64 - 1.0, -1.0) };
        let pixel_from_map = DAffine2::from_translation(DVec2::new(0.0, first_row) + centre)
            * DAffine2::from_scale(DVec2::new(1.0, rows_per_north) / heights.cell_m());
        let is_geographic = keys.code(Key::ModelType) == Some(GEOGRAPHIC_MODEL);
        let system = if is_geographic { Key::GeographicSystem } else { Key::ProjectedSystem };
        let is_kept = |[id, ..]: &&[u16; 4]| *id != Key::RasterType as u16 && *id < Key::VerticalSystem as u16;
        let entries: Vec<[u16; 4]> = keys.directory.as_chunks().0.iter().skip(1).filter(is_kept).copied().collect();
        Some(Georeference {
            world_from_map: model_from_pixel * pixel_from_map,
            epsg: keys.code(system).filter(|code| (1..USER_DEFINED).contains(code)),
            keys: [1, 1, 0, entries.len() as u16].into_iter().chain(entries.into_flattened()).collect(),
            doubles: keys.doubles,
            citations: keys.citations,
        })
    }
}

/// Along the parallel and along the meridian. Other ellipsoids differ from WGS 84 by about 0.01%.
fn metres_per_radian(latitude_rad: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(latitude_rad);
    let squash = 1.0 - WGS84_ECCENTRICITY_SQ * sin * sin;
    DVec2::new(cos, (1.0 - WGS84_ECCENTRICITY_SQ) / squash) * WGS84_RADIUS_M / squash.sqrt()
}

#[derive(Clone, Copy)]
enum Key {
    ModelType = 1024,
    RasterType = 1025,
    GeographicSystem = 2048,
    AngularUnit = 2054,
    ProjectedSystem = 3072,
    LinearUnit = 3076,
    LinearUnitSize = 3077,
    VerticalSystem = 4096,
    VerticalUnit = 4099,
}

/// The GeoTIFF key directory, whose values are mostly EPSG codes.
#[derive(Clone, Default)]
pub(super) struct GeoKeys {
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    pub citations: String,
}

impl GeoKeys {
    pub fn degrees() -> Self {
        let keys = [
            [1, 1, 0, 2],
            [Key::ModelType as u16, 0, 1, GEOGRAPHIC_MODEL],
            [Key::GeographicSystem as u16, 0, 1, WGS84],
        ];
        Self { directory: keys.concat(), ..Self::default() }
    }

    pub fn projected(unit_m: f64) -> Self {
        let keys = [
            [1, 1, 0, 3],
            [Key::ModelType as u16, 0, 1, PROJECTED_MODEL],
            [Key::LinearUnit as u16, 0, 1, USER_DEFINED],
            [Key::LinearUnitSize as u16, DOUBLES_TAG, 1, 0],
        ];
        Self { directory: keys.concat(), doubles: vec![unit_m], ..Self::default() }
    }

    /// After a header, each entry is a key, the tag that holds its value, a count, and the value or its index.
    fn entry(&self, key: Key, holding_tag: u16) -> Option<u16> {
        let mut entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        entries.find(|[id, tag, ..]| *id == key as u16 && *tag == holding_tag).map(|[.., value]| *value)
    }

    fn code(&self, key: Key) -> Option<u16> {
        self.entry(key, 0)
    }

    fn double(&self, key: Key) -> Option<f64> {
        self.doubles.get(usize::from(self.entry(key, DOUBLES_TAG)?)).copied()
    }

    fn angle_unit_rad(&self) -> f64 {
        match self.code(Key::AngularUnit) {
            Some(9101) => 1.0,
            Some(9103) => (1.0_f64 / 60.0).to_radians(),
            Some(9104) => (1.0_f64 / 3600.0).to_radians(),
            Some(9105 | 9106) => 0.9_f64.to_radians(),
            _ => 1.0_f64.to_radians(),
        }
    }

    pub fn plan_unit_m(&self) -> Option<f64> {
        let stated_m = self.code(Key::LinearUnit).and_then(length_unit_m).or(self.double(Key::LinearUnitSize));
        // GeoTIFF 1.1 leaves the unit to the system's code, but the name shows it: "A (ftUS) + B height".
        stated_m.or_else(|| unit_in_system_name_m(self.citations.split(['+', '|']).next()?))
    }

    pub fn height_unit_m(&self) -> Option<f64> {
        self.code(Key::VerticalUnit).and_then(length_unit_m).or_else(|| match self.code(Key::VerticalSystem)? {
            5702 | 6360 => Some(US_SURVEY_FOOT_M),
            8228 => Some(FOOT_M),
            _ => Some(unit_in_system_name_m(self.citations.split_once('+')?.1).unwrap_or(1.0)),
        })
    }
}

fn length_unit_m(epsg_code: u16) -> Option<f64> {
    match epsg_code {
        9001 => Some(1.0),
        9002 => Some(FOOT_M),
        9003 => Some(US_SURVEY_FOOT_M),
        9005 => Some(0.304_797_265_4),
        9036 => Some(1000.0),
        1033 => Some(0.01),
        1025 => Some(0.001),
        _ => None,
    }
}

fn unit_in_system_name_m(name: &str) -> Option<f64> {
    if name.contains("(ftUS)") { Some(US_SURVEY_FOOT_M) } else { name.contains("(ft)").then_some(FOOT_M) }
}
