use glam::DVec2;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::project::Edit;

fn opened(mut project: Value, ledger: &IdLedger) -> Document {
    project["version"] = 1.into();
    project["terrain"] = json!({"heightmap": "unused"});
    let mut document: Document = serde_json::from_value(project).unwrap();
    document.assign_ids(ledger);
    document
}

fn place_ids(document: &Document) -> Vec<u32> {
    document.places.iter().map(|place| place.id.0).collect()
}

#[test]
fn a_place_with_no_id_keeps_its_own_when_it_is_moved_renamed_or_reordered() {
    let place = |name: &str, x: u32| json!({"name": name, "at": [x, 0]});
    let first = opened(json!({"places": [place("A", 1), place("B", 2), place("C", 3)]}), &IdLedger::default());
    let second = opened(json!({"places": [place("New", 9), place("Bee", 2), place("A", 7)]}), &IdLedger::of(&first));
    assert_eq!(place_ids(&second), [4, 2, 1]);
    let third = opened(json!({"places": [place("A", 7)]}), &IdLedger::of(&second));
    let fourth = opened(json!({"places": [place("A", 7), place("Late", 5)]}), &IdLedger::of(&third));
    assert_eq!(place_ids(&fourth), [1, 5]);
}

#[test]
fn a_new_place_has_nothing_of_a_deleted_one() {
    let places = json!([{"id": 1, "name": "A", "at": [0, 0]}, {"id": 2, "name": "B", "at": [9, 0]}]);
    let mut document = opened(json!({"places": places, "connect": {"exclude": [1_000_030_002]}}), &IdLedger::default());
    let mut edited_by_hand = document.clone();
    edited_by_hand.places.pop();
    assert_eq!(edited_by_hand.new_place(DVec2::ONE).id, PlaceId(3));
    Edit::remove_place(&document, PlaceId(2)).apply(&mut document);
    assert_eq!(document.new_place(DVec2::ONE).id, PlaceId(3));
    assert!(document.connect.unwrap().exclude.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_two_pairs_of_places_share_a_link_id(ids in prop::collection::btree_set((0..4_u32, 1..6_u32), 2..12)) {
        let place = |&(row, number): &(u32, u32)| {
            json!({"id": 30_000 * row + number, "name": format!("{row} {number}"), "at": [0, 0]})
        };
        let document = opened(json!({"places": ids.iter().map(place).collect::<Value>()}), &IdLedger::default());
        let mut taken = FxHashSet::default();
        for (index, b) in document.places.iter().enumerate() {
            for a in &document.places[..index] {
                // The second is what the pair gets once the designer has taken the first over.
                let first = RoadId::of_link([a.link_number(), b.link_number()], |_| false);
                for id in [first, RoadId::of_link([b.link_number(), a.link_number()], |id| id == first)] {
                    prop_assert!(taken.insert(id) && i32::try_from(id.0).is_ok());
                    prop_assert_eq!(document.linked_places(id), [a, b]);
                }
            }
        }
    }
}
