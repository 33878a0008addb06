//! Version 1 kept unknown fields, so in its projects any name that was added since may hold the designer's own data.

use serde::Deserialize;
use serde_json::{Value, json};

use super::field::{Field, Step};
use super::{Lanes, Paving};
use crate::road::values::{Metres, RoundaboutRadius};
use crate::road::{ClassValues, Hand, Plan, SpanChoice};

const CLASS_VALUES: &str = "max_grade min_radius max_earthwork width max_bank structures max_bridge max_tunnel \
                            bridge_cost tunnel_cost cut_slope fill_slope slope_reach crossings";

/// Whether version 1 knew this field of the object at `owner`. These lists never grow.
pub(super) fn has_field(owner: &Field, name: &str) -> bool {
    let lists: &[&str] = match keys_of(owner)[..] {
        [] => &[
            "$schema version terrain classes places roads connect zones vehicles horizon picture exports",
            "last_deleted_road_id",
        ],
        ["terrain"] => &[
            "heightmap cell_size height_range raw_size raw_format flip_rows channel encoding nodata fill_voids smooth",
            "water_level water_mask origin",
        ],
        ["classes", _] => &["base", CLASS_VALUES],
        ["places"] => &["id name at pad class"],
        ["roads"] => &["id name from to via sketch lambda class tolerance reuse", CLASS_VALUES],
        ["roads", "from" | "via" | "to"] => &["place road at knots spans heading height tangent_length"],
        ["roads", _, "knots"] => &["position arrive leave"],
        ["roads", _, "spans"] => &["kind from to"],
        ["roads", "sketch"] => &["radius points"],
        ["connect"] => &["class lambda loops exclude", CLASS_VALUES],
        ["zones"] => &["id name kind classes strength mask strokes"],
        ["zones", "strokes"] => &["radius erase points"],
        ["vehicles"] => &["id name from to via speed diameter depart patrol side slows"],
        ["exports"] => &["folder targets terrain_format"],
        _ => &[],
    };
    lists.iter().flat_map(|list| list.split(' ')).any(|own| own == name)
}

/// Why a field that version 1 lacked is the designer's own. A few are promised to work there too, if their values fit.
pub(super) fn misfit(owner: &Field, name: &str, value: &Value) -> Option<String> {
    let error = match (&keys_of(owner)[..], name) {
        ([], "drive_on") => Hand::deserialize(value).err(),
        (["places"], "roundabout") => RoundaboutRadius::deserialize(value).err(),
        (["roads"] | ["classes", _] | ["connect"], "max_offset") => {
            ClassValues::deserialize(json!({name: value})).err()
        }
        (["roads"] | ["classes", _], "lanes") => Lanes::deserialize(value).err(),
        (["roads"] | ["classes", _], "surface") => Paving::deserialize(value).err(),
        (["roads"] | ["roads", _], "plan") => Plan::deserialize(value).err(),
        (["roads", _], "radius") => Metres::deserialize(value).err(),
        (["roads", _], "span") => SpanChoice::deserialize(value).err(),
        _ => return Some("this name has a meaning only from version 2 on".into()),
    };
    let may_be_null = matches!(name, "roundabout" | "lanes" | "surface" | "radius");
    error.filter(|_| !(may_be_null && value.is_null())).map(|error| error.to_string())
}

fn keys_of(field: &Field) -> Vec<&str> {
    field.0.iter().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None }).collect()
}
