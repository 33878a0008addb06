use glam::DVec2;

use super::*;

const ESRI_BRITAIN: &str = r#"PROJCS["British_National_Grid",GEOGCS["GCS_OSGB_1936",DATUM["D_OSGB_1936",
    SPHEROID["Airy_1830",6377563.396,299.3249646]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],
    PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",400000.0],PARAMETER["False_Northing",-100000.0],
    PARAMETER["Central_Meridian",-2.0],PARAMETER["Scale_Factor",0.9996012717],PARAMETER["Latitude_Of_Origin",49.0],
    UNIT["Meter",1.0]],VERTCS["Newlyn",VDATUM["Newlyn"],UNIT["Foot",0.3048]]"#;

#[test]
fn points_land_where_proj_puts_them_and_come_back() {
    let answers = [
        (32631, [1.52, 42.50], [378392.92, 4706354.29]),
        (3857, [1.52, 42.50], [169205.63, 5236173.78]),
        (2263, [-73.90, 40.70], [1011978.08, 194321.17]),
        (27700, [-3.20, 55.90], [325063.73, 668082.05]),
        (2056, [8.50, 47.40], [2680120.18, 1250450.28]),
        (26711, [-118.00, 34.30], [408055.95, 3795676.24]),
        (27572, [2.30, 48.80], [597316.74, 2422398.90]),
    ];
    for (code, degrees, expected) in answers {
        let crs = Crs::from_epsg(code).unwrap();
        let point = Crs::wgs84().transform(degrees.into(), &crs).unwrap();
        // PROJ picks among regional shifts for NAD27, or uses grid files.
        let tolerance = if code == 26711 { 15.0 } else { 3.0 };
        assert!(point.distance(expected.into()) < tolerance, "{crs}: {point}");
        assert!(crs.transform(point, &Crs::wgs84()).unwrap().distance(degrees.into()) < 1e-6, "{crs}");
    }
}

#[test]
fn esri_text_gets_the_datum_shift_that_it_leaves_out() {
    let (crs, coded) = (Crs::from_wkt(ESRI_BRITAIN).unwrap(), Crs::from_epsg(27700).unwrap());
    let place = |crs: &Crs| Crs::wgs84().transform(DVec2::new(-3.2, 55.9), crs).unwrap();
    assert!(place(&crs).distance(place(&coded)) < 0.01 && !crs.is_geographic());
    assert_eq!(Wkt::parse(ESRI_BRITAIN).unwrap().height_unit_m(), Some(0.3048));
}

#[test]
fn what_is_no_system_or_no_place_is_refused() {
    assert!(Crs::from_epsg(99).unwrap_err().to_string().contains("EPSG:99"));
    for text in ["", "UTM", "PROJCS[\"A\"]", &"A[".repeat(100_000)] {
        assert!(Crs::from_wkt(text).is_err());
    }
    let utm = Crs::from_epsg(32631).unwrap();
    for point in [DVec2::new(377_000.0, 4_708_000.0), DVec2::NAN] {
        assert_eq!(Crs::wgs84().transform(point, &utm), None);
    }
}
