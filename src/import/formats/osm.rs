//! OpenStreetMap's own XML: ways that are roads or railways, and nodes that are places.

use roxmltree::{Document, Node};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::import::error::ImportProblem;
use crate::import::feature::{FeatureSet, LinePoint};
use crate::quantity::units;

/// Values of `highway` and `railway` for lines that nothing drives on.
const NOT_DRIVEN: [&str; 9] =
    ["proposed", "platform", "elevator", "corridor", "steps", "abandoned", "razed", "rest_area", "services"];

pub fn read(text: &str) -> Result<FeatureSet, ImportProblem> {
    let (document, mut layer) =
        (Document::parse(text).map_err(ImportProblem::damaged("OpenStreetMap"))?, FeatureSet::in_wgs84());
    let all = |name| {
        document
            .root_element()
            .children()
            .filter(move |own| own.has_tag_name(name) && own.attribute("action") != Some("delete"))
    };
    let nodes: FxHashMap<&str, LinePoint> =
        all("node").filter_map(|node| node.attribute("id").zip(position(node))).collect();
    let mut names = FxHashSet::default();
    for node in all("node")
        .filter(|&node| tag(node, "place").is_some() && tag(node, "name").is_some_and(|name| names.insert(name)))
    {
        let attributes = layer.attributes(tags(node));
        layer.add_points(&attributes, position(node).as_slice());
    }
    let mut others = 0;
    for way in all("way") {
        let kind = tag(way, "highway").or(tag(way, "railway"));
        if kind.is_none_or(|kind| NOT_DRIVEN.contains(&kind)) || tag(way, "area") == Some("yes") {
            others += 1;
            continue;
        }
        let mut attributes = layer.attributes(tags(way));
        attributes.class = tag(way, "highway").is_none().then(|| "rail".into());
        // An extract leaves out the nodes beyond its edge.
        let points: Vec<Option<LinePoint>> = way
            .children()
            .filter(|own| own.has_tag_name("nd"))
            .map(|own| position(own).or_else(|| nodes.get(own.attribute("ref")?).copied()))
            .collect();
        for run in points.split(Option::is_none).filter(|run| run.len() > 1) {
            layer.add_line(&attributes, run.iter().flatten().copied().collect());
        }
    }
    layer.notes.extend(
        (others > 0).then(|| format!("{} left out, for being no road or railway", units::count(others, "way"))),
    );
    Ok(layer)
}

fn position(node: Node) -> Option<LinePoint> {
    Some(LinePoint::new(node.attribute("lon")?.parse().ok()?, node.attribute("lat")?.parse().ok()?, None))
}

fn tag<'a>(element: Node<'a, '_>, key: &str) -> Option<&'a str> {
    element.children().find(|own| own.attribute("k") == Some(key))?.attribute("v")
}

fn tags(element: Node) -> impl Iterator<Item = [String; 2]> {
    element.children().filter_map(|own| Some([own.attribute("k")?.into(), own.attribute("v")?.into()]))
}
