use super::*;

const CLEAN: &str =
    "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 2.5\nNODATA_value -9999\n1.5 2.25 3\n4 -9999 -6.5\n";

#[test]
fn a_grid_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts = [
        CLEAN.into(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('.', ","),
        CLEAN.replace(' ', "\t"),
        CLEAN.to_uppercase(),
        CLEAN.replace("corner", "center"),
        CLEAN.replace("cellsize 2.5", "dx 2.5\ndy 2.5"),
        CLEAN.replace("2.25 3\n4", "2.25e0\n3 +4"),
        format!("\u{feff}{}", CLEAN.trim_end()),
    ];
    for content in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let read = reading("grid.txt", &content, "");
        assert_eq!(format!("{:?}", read.north_first()), "[1.5, 2.25, 3.0, 4.0, NaN, -6.5]");
        assert_eq!(read.heightmap.cell_m(), glam::DVec2::splat(2.5));
    }
}

#[test]
fn a_grid_that_does_not_add_up_says_where() {
    let refused = |old, new, cause| assert_refused("a.asc", CLEAN.replace(old, new).as_bytes(), "", cause);
    refused(" -6.5", "", "has 5 heights");
    refused("-6.5", "-6.5 7", "correct ncols and nrows");
    refused("2.25", "high", "row 1, column 2");
    refused("ncols 3", "ncols 30000", "more than its");
    refused("ncols 3", "ncols 3000000", "the limit");
    refused("nrows 2\n", "", "nrows");
}

#[test]
fn a_header_keeps_its_own_decimal_mark_and_a_prj_file_gives_the_units() {
    let folder = tempfile::tempdir().unwrap();
    let (header, body) = CLEAN.split_once("1.5").unwrap();
    std::fs::write(folder.path().join("a.asc"), header.replace("2.5", "5.000") + "100" + &body.replace('.', ","))
        .unwrap();
    let systems = [
        ("", 1.0),
        ("Projection UTM\nUnits FEET\nZunits FEET\n", 0.3048),
        (r#"PROJCS["A",UNIT["Foot",0.3048]],VERTCS["B",UNIT["Foot",0.3048]]"#, 0.3048),
    ];
    for (system, unit_m) in systems {
        std::fs::write(folder.path().join("a.prj"), system).unwrap();
        let read = read_heightmap(&folder.path().join("a.asc"), &ReadOptions::default(), &Task::default()).unwrap();
        assert_eq!((read.heightmap.cell_m().x, read.north_first()[0]), (5.0 * unit_m, (100.0 * unit_m) as f32));
    }
}
