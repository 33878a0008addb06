use serde_json::{from_value, json, to_value};

use super::*;

#[test]
fn flags_and_json_say_the_same() {
    let flags = "--cell-size 2,3 --height-range -40,600 --raw-size 5x4 --raw-format u16be --flip-rows --channel g";
    let options = parse_flags(&format!("{flags} --encoding terrain-rgb")).unwrap();
    let json = json!({
        "cell_size": [2.0, 3.0], "height_range": [-40.0, 600.0], "raw_size": [5, 4], "raw_format": "u16be",
        "flip_rows": true, "channel": "g", "encoding": "terrain-rgb",
    });
    assert_eq!(to_value(&options).unwrap(), json);
    assert_eq!(from_value::<ReadOptions>(json).unwrap(), options);
}

#[test]
fn json_takes_short_forms_and_omits_what_is_unset() {
    let options: ReadOptions = from_value(json!({"cell_size": 2, "raw_size": "5x4"})).unwrap();
    assert_eq!(to_value(options).unwrap(), json!({"cell_size": 2.0, "raw_size": [5, 4]}));
}

#[test]
fn bad_values_are_refused_wherever_they_come_from() {
    for flags in ["--cell-size 0", "--cell-size nan", "--cell-size 1,1e9", "--height-range 5,5", "--raw-size 1x9"] {
        assert!(parse_flags(flags).unwrap_err().to_string().contains("must be"), "{flags}");
    }
    for json in [json!({"cell_size": -1}), json!({"height_range": [9, 0]}), json!({"raw_size": [0, 0]})] {
        assert!(from_value::<ReadOptions>(json).unwrap_err().to_string().contains("must be"));
    }
    let literal = ReadOptions { cell_size: Some(CellSize { east_m: f64::NAN, north_m: 1.0 }), ..Default::default() };
    assert!(
        read_with("a.r32", &[0; 16], &literal, &Task::default()).unwrap_err().to_string().contains("cell size is NaN")
    );
}
