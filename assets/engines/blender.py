"""Builds or updates a Bezier curve for each road of a Switchback export. Run it in Blender."""

import json
from typing import Any

import bpy
from mathutils import Vector

PROFILE = "Switchback road profile"
ID_PROPERTY = "switchback_id"
MADE_AS = "switchback_made_as"

Json = dict[str, Any]


def flat_profile() -> bpy.types.Object:
    """A line from -1 to 1, which a point's radius stretches to the road's width."""
    if PROFILE not in bpy.data.objects:
        curve = bpy.data.curves.new(PROFILE, "CURVE")
        line = curve.splines.new("POLY")
        line.points.add(1)
        line.points[0].co, line.points[1].co = (-1, 0, 0, 1), (1, 0, 0, 1)
        bpy.data.objects.new(PROFILE, curve)
    return bpy.data.objects[PROFILE]


def shape(curve: bpy.types.Curve, knots: list[Json], closed: bool) -> None:
    curve.splines.clear()
    spline = curve.splines.new("BEZIER")
    spline.use_cyclic_u = closed
    spline.bezier_points.add(len(knots) - 1)
    for point, knot in zip(spline.bezier_points, knots):
        point.handle_left_type = point.handle_right_type = "FREE"
        point.co = Vector(knot["position"])
        point.handle_left = point.co - Vector(knot["arrive"]) / 3
        point.handle_right = point.co + Vector(knot["leave"]) / 3
        point.tilt, point.radius = knot["roll"], knot["width"] / 2


def new_road(collection: bpy.types.Collection) -> bpy.types.Object:
    curve = bpy.data.curves.new("Road", "CURVE")
    # The default twist mode leans over on a climbing turn.
    curve.dimensions, curve.twist_mode, curve.resolution_u = "3D", "Z_UP", 24
    curve.bevel_mode, curve.bevel_object = "OBJECT", flat_profile()
    road = bpy.data.objects.new("Road", curve)
    collection.objects.link(road)
    return road


def main(export: Json) -> None:
    ours = (own for own in bpy.data.collections if own.get("switchback_project") == export["project"])
    collection = next(ours, None) or bpy.data.collections.new(export["project"] + " roads")
    collection["switchback_project"] = export["project"]
    if collection not in bpy.context.scene.collection.children_recursive:
        bpy.context.scene.collection.children.link(collection)
    # A copy that someone made has the id too, but another name, and is theirs to keep.
    marked = sorted((own for own in collection.objects if ID_PROPERTY in own), key=lambda own: own.name == own[MADE_AS])
    earlier = {int(own[ID_PROPERTY]): own for own in marked}
    for road in export["roads"]:
        own = earlier.pop(road["id"], None) or new_road(collection)
        own.name, own.location = road["name"], export["origin"]
        own[ID_PROPERTY], own[MADE_AS] = str(road["id"]), own.name
        own["switchback_name"], own["switchback_class"] = road["name"], road["roadClass"]
        shape(own.data, road["knots"], road["closed"])
    for gone in earlier.values():
        if gone.name == gone[MADE_AS]:
            bpy.data.objects.remove(gone)


main(json.loads("{}"))
