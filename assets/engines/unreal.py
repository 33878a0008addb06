"""Builds or updates a spline actor for each road of a Switchback export. Run it in the Unreal editor."""

import json
from typing import Any

import unreal

FOLDER = "Switchback roads"
ID_TAG = "SwitchbackRoad:"
MADE_AS_TAG = "SwitchbackActor:"
CLASS_TAG = "SwitchbackClass:"

Json = dict[str, Any]


def new_road(actors: unreal.EditorActorSubsystem, origin: unreal.Vector) -> unreal.Actor:
    actor = actors.spawn_actor_from_class(unreal.Actor, origin)
    subobjects = unreal.get_engine_subsystem(unreal.SubobjectDataSubsystem)
    root = subobjects.k2_gather_subobject_data_for_instance(actor)[0]
    _, refusal = subobjects.add_new_subobject(
        unreal.AddNewSubobjectParams(parent_handle=root, new_class=unreal.SplineComponent)
    )
    if actor.get_component_by_class(unreal.SplineComponent) is None:
        actors.destroy_actor(actor)
        raise RuntimeError(f"Unreal would not add a spline component: {refusal}")
    actor.set_folder_path(FOLDER)
    return actor


def shape(spline: unreal.SplineComponent, knots: list[Json], closed: bool) -> None:
    spline.modify()
    spline.set_editor_property("allow_discontinuous_spline", True)
    spline.set_editor_property("spline_has_been_edited", True)
    spline.clear_spline_points(False)
    for key, knot in enumerate(knots):
        point = unreal.SplinePoint(
            input_key=key,
            position=unreal.Vector(*knot["position"]),
            arrive_tangent=unreal.Vector(*knot["arrive"]),
            leave_tangent=unreal.Vector(*knot["leave"]),
            rotation=unreal.MathLibrary.make_rot_from_xz(unreal.Vector(*knot["forward"]), unreal.Vector(*knot["up"])),
            scale=unreal.Vector(1, knot["width"], 1),
            type=unreal.SplinePointType.CURVE_CUSTOM_TANGENT,
        )
        spline.add_point(point, False)
    spline.set_closed_loop(closed, False)
    spline.update_spline()


def main(export: Json) -> None:
    actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
    origin = unreal.Vector(*export["origin"])
    prefix = f"{ID_TAG}{export['project']}:"
    # A duplicate has the same tags, but another name, and is its maker's to keep.
    ours = [actor for actor in actors.get_all_level_actors() if MADE_AS_TAG + actor.get_name() in map(str, actor.tags)]
    earlier = {str(tag): actor for actor in ours for tag in actor.tags if str(tag).startswith(prefix)}
    with unreal.ScopedEditorTransaction("Import Switchback roads"):
        for road in export["roads"]:
            id_tag = prefix + str(road["id"])
            actor = earlier.pop(id_tag, None) or new_road(actors, origin)
            actor.modify()
            theirs = [tag for tag in actor.tags if not str(tag).startswith((ID_TAG, CLASS_TAG, MADE_AS_TAG))]
            actor.tags = [*theirs, id_tag, CLASS_TAG + road["roadClass"], MADE_AS_TAG + actor.get_name()]
            actor.set_actor_label(road["name"])
            actor.set_actor_location(origin, False, False)
            shape(actor.get_component_by_class(unreal.SplineComponent), road["knots"], road["closed"])
        for gone in earlier.values():
            actors.destroy_actor(gone)


main(json.loads("{}"))
