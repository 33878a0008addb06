//! A coordinate system as GeoTIFF describes it, which is how every format's is held.

use super::length_units::{FOOT_M, US_SURVEY_FOOT_M, coded_unit_m, unit_in_system_name_m};

const DOUBLES_TAG: u16 = 34736;
const PROJECTED_MODEL: u16 = 1;
const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
const WGS84: u16 = 4326;
const WEB_MERCATOR: u16 = 3857;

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

    pub fn is_geographic(&self) -> bool {
        self.code(Key::ModelType) == Some(GEOGRAPHIC_MODEL)
    }

    pub fn is_web_mercator(&self) -> bool {
        self.code(Key::ProjectedSystem) == Some(WEB_MERCATOR)
    }

    /// Whether coordinates are those of a pixel's centre rather than its corner.
    pub fn is_pixel_a_point(&self) -> bool {
        self.code(Key::RasterType) == Some(PIXEL_IS_POINT)
    }

    pub fn epsg(&self) -> Option<u16> {
        let system = if self.is_geographic() { Key::GeographicSystem } else { Key::ProjectedSystem };
        self.code(system).filter(|code| (1..USER_DEFINED).contains(code))
    }

    /// For a file whose heights are in metres, and whose coordinates are those of corners.
    pub fn plan_directory(&self) -> Vec<u16> {
        let is_kept = |[id, ..]: &&[u16; 4]| *id != Key::RasterType as u16 && *id < Key::VerticalSystem as u16;
        let entries: Vec<[u16; 4]> = self.directory.as_chunks().0.iter().skip(1).filter(is_kept).copied().collect();
        [1, 1, 0, entries.len() as u16].into_iter().chain(entries.into_flattened()).collect()
    }

    /// The EPSG code of a unit of length that is named, but not known.
    pub fn unknown_plan_unit(&self) -> Option<u16> {
        self.code(Key::LinearUnit).filter(|_| self.plan_unit_m().is_none())
    }

    pub fn is_plan_in_another_unit(&self) -> bool {
        self.plan_unit_m().is_some_and(|unit_m| unit_m != 1.0)
    }

    pub fn angle_unit_rad(&self) -> f64 {
        match self.code(Key::AngularUnit) {
            Some(9101) => 1.0,
            Some(9103) => (1.0_f64 / 60.0).to_radians(),
            Some(9104) => (1.0_f64 / 3600.0).to_radians(),
            Some(9105 | 9106) => 0.9_f64.to_radians(),
            _ => 1.0_f64.to_radians(),
        }
    }

    pub fn plan_unit_m(&self) -> Option<f64> {
        let stated_m = self.code(Key::LinearUnit).and_then(coded_unit_m).or(self.double(Key::LinearUnitSize));
        // GeoTIFF 1.1 leaves the unit to the system's code, but the name shows it: "A (ftUS) + B height".
        stated_m.or_else(|| unit_in_system_name_m(self.citations.split(['+', '|']).next()?))
    }

    pub fn height_unit_m(&self) -> Option<f64> {
        self.code(Key::VerticalUnit).and_then(coded_unit_m).or_else(|| match self.code(Key::VerticalSystem)? {
            5702 | 6360 => Some(US_SURVEY_FOOT_M),
            8228 => Some(FOOT_M),
            _ => Some(unit_in_system_name_m(self.citations.split_once('+')?.1).unwrap_or(1.0)),
        })
    }
}
