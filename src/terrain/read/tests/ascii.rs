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
