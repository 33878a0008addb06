//! Datum shifts that a description leaves out. Without its shift, an older national grid is off by 100 m or more.

use super::registry::definition_of;
use super::wkt::Wkt;

/// The codes of the geographic systems on older datums.
const GEOGRAPHIC_CODES: std::ops::Range<u32> = 4120..4905;

/// NAD27 is defined by grid files, which are not at hand. This mean shift is within about 10 m in the United States.
pub(super) fn without_grids(definition: &str) -> String {
    definition.replace("+datum=NAD27", "+ellps=clrk66 +towgs84=-8,160,176")
}

/// The PROJ parameter of the EPSG datum with the same name.
pub(super) fn shift_of(wkt: &Wkt) -> Option<&'static str> {
    let wanted = plain(wkt.datum_name()?);
    let has_name =
        |known: Wkt| [known.datum_name(), Some(known.name())].into_iter().flatten().any(|own| plain(own) == wanted);
    let known = GEOGRAPHIC_CODES.filter_map(definition_of).find(|known| Wkt::parse(known.wkt).is_ok_and(has_name))?;
    known.proj4.split_whitespace().find(|word| word.starts_with("+towgs84=") || word.starts_with("+datum="))
}

/// Esri writes "D_European_1950" for "European Datum 1950".
fn plain(name: &str) -> String {
    name.strip_prefix("D_").unwrap_or(name).to_lowercase().replace("datum", "").replace([' ', '_', '-'], "")
}
