#!/usr/bin/env python3
"""Opens Switchback's exports in the programs that they are meant for.

GDAL and the Khronos validator always run. Godot and Blender run when they are named.
"""

import argparse
import array
import json
import math
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
COLS, ROWS, CELL_M = 301, 241, 2
WEST_M, SOUTH_M = 500_000, 5_100_000
NAME = '="a\\b/" \'\'\'\nHöhe 道'
Json = dict[str, Any]


def ground_m(east_m: float, north_m: float) -> float:
    """It has no symmetry, so a mirror or a turn shows, and is steep enough to need hairpins."""
    return 100 + 0.02 * east_m + 0.22 * north_m + 4 * math.sin(east_m / 60)


def run(*command: object, stdin: str = "") -> str:
    done = subprocess.run(
        [str(word) for word in command], input=stdin, capture_output=True, encoding="utf-8", timeout=600
    )
    require(done.returncode == 0, f"{command[0]} failed: {done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {otherwise}")


def within(what: str, worst: float, allowed: float, unit: str) -> None:
    require(worst <= allowed, f"{what}: off by {worst:.4f} {unit}, and {allowed} is allowed")
    print(f"ok  {what}: within {worst:.4f} {unit}")


def make_project(folder: Path) -> Path:
    heights = array.array(
        "f", (ground_m(col * CELL_M, row * CELL_M) for row in reversed(range(ROWS)) for col in range(COLS))
    )
    (folder / "ground.bin").write_bytes(heights.tobytes())
    (folder / "ground.hdr").write_text(f"ENVI\nsamples={COLS}\nlines={ROWS}\nbands=1\ndata type=4\nbyte order=0\n")
    west, south = WEST_M - CELL_M / 2, SOUTH_M - CELL_M / 2
    corners = (west, south + ROWS * CELL_M, west + COLS * CELL_M, south)
    run("gdal_translate", "-a_srs", "EPSG:32632", "-a_ullr", *corners, folder / "ground.bin", folder / "ground.tif")
    climb = {"id": 1, "name": NAME, "from": [150, 30], "to": [260, 450], "class": "mountain", "structures": "none"}
    # A crown would lower the edges that the curves are measured against.
    climb |= {"crown": 0, "material": "res://tarmac.tres"}
    spur = {"id": 2, "from": [40, 200], "to": {"road": 1, "at": [250, 130]}, "class": "track", "structures": "none"}
    corners = [{"at": at, "radius": 22} for at in ([575, 330], [575, 385], [420, 385], [420, 330])]
    lap = {"id": 3, "from": corners[0], "via": corners[1:], "to": corners[0], "class": "mountain", "plan": "drawn"}
    project = {"version": 1, "terrain": {"heightmap": "ground.tif"}, "roads": [climb, spur, lap]}
    (folder / "level.switchback").write_text(json.dumps(project))
    return folder / "level.switchback"


def raster(path: Path, scratch: Path) -> "array.array[float]":
    run("gdal_translate", "-of", "ENVI", "-ot", "Float32", path, scratch / "raster.bin")
    return array.array("f", (scratch / "raster.bin").read_bytes())


def check_gdal(folder: Path, roads: list[Json]) -> None:
    source, terrain = folder / "ground.tif", folder / "out/terrain"
    before, after = (json.loads(run("gdalinfo", "-json", path)) for path in (source, terrain / "height.tif"))
    require(before["wgs84Extent"] == after["wgs84Extent"], "the carved GeoTIFF is somewhere else")
    old, new, alpha = (raster(path, folder) for path in (source, terrain / "height.tif", terrain / "masks/alpha.png"))
    require(all((a != b) == (mask == 255) for a, b, mask in zip(old, new, alpha)), "alpha is not what changed")
    require(0.02 < alpha.count(255) / len(alpha) < 0.5, "too little or too much was carved")

    words = next(line for line in (terrain / "IMPORT.txt").read_text().splitlines() if "65535" in line).split()
    lowest_m, highest_m = (float(words[index + 1]) for index, word in enumerate(words) if word == "is")
    levels = raster(terrain / "height.png", folder)
    errors = (abs(lowest_m + level / 65535 * (highest_m - lowest_m) - exact) for level, exact in zip(levels, new))
    within("GDAL, 16-bit PNG by its note", max(errors), 0.003, "m")

    web = run("ogr2ogr", "-f", "GeoJSON", "-t_srs", "EPSG:4326", "/vsistdout/", folder / "out/geojson/roads.geojson")
    line = json.loads(web)["features"][0]
    require(line["properties"]["name"] == NAME, "GDAL read another name")
    pixels = "".join(f"{x / CELL_M + 0.5} {ROWS - 0.5 - y / CELL_M}\n" for x, y, _ in roads[0]["samples"])
    degrees = [row.split() for row in run("gdaltransform", "-t_srs", "EPSG:4326", source, stdin=pixels).splitlines()]
    gaps = (math.dist(own[:2], [float(row[0]), float(row[1])]) for own, row in zip(line["geometry"]["coordinates"], degrees))
    within("GDAL, GeoJSON on its heightmap", 111_000 * max(gaps), 0.01, "m")


def check_validator(folder: Path, node_modules: Path) -> None:
    files = sorted(folder.glob("out/*/*.glb"))
    for file in files:
        report = json.loads(run("node", HERE / "validate.js", node_modules.resolve() / "gltf-validator", file))
        require(report["issues"]["numErrors"] + report["issues"]["numWarnings"] == 0, f"{file}: {report['issues']}")
        require(report["info"]["totalTriangleCount"] > 1000, f"{file} is nearly empty")
    require(len(files) == 7, "a .glb is missing")
    print(f"ok  Khronos validator: {len(files)} files")


def result_in(log: str) -> Json:
    found: Json = json.loads(next((line[7:] for line in log.splitlines() if line.startswith("RESULT ")), "{}"))
    require(bool(found), f"no result: {log[-2000:]}")
    return found


def check_godot(folder: Path, godot: str) -> None:
    game = folder / "game"
    shutil.copytree(folder / "out/godot", game / "levels/roads")
    shutil.copy(folder / "out/roads.json", game)
    shutil.copy(HERE / "godot.gd", game)
    (game / "tarmac.tres").write_text('[gd_resource type="StandardMaterial3D" format=3]\n[resource]\n')
    (game / "project.godot").write_text("config_version=5\n")
    run(godot, "--headless", "--path", game, "--import")
    seen = result_in(run(godot, "--headless", "--path", game, "--quit-after", 600, "--script", "godot.gd"))
    require(seen["title"] == NAME, "Godot read another name")
    require(seen["own_materials"] > 0 and seen["textured"] > 0, f"materials are missing: {seen}")
    require(seen["missed_rays"] == 0 and seen["rays"] > 1000, f"{seen['missed_rays']} of {seen['rays']} rays missed")
    require(seen["steepest_tilt"] > 10, "the road never climbed a hairpin, so its tilt proves nothing")
    within("Godot, curves", seen["curve_error"], 0.03, "m")
    within("Godot, path's roll against the mesh", seen["roll_error"], 1.0, "degrees")
    within("Godot, mesh under the curves", seen["road_error"], 0.03, "m")
    require(seen["least_gap"] > 0, f"the ground pokes {-seen['least_gap']:.3f} m through the road")
    within("Godot, ground under the mesh", seen["widest_gap"], 0.3, "m")


def check_blender(folder: Path, python: str) -> None:
    seen = result_in(run(python, HERE / "blender.py", folder / "out"))
    require(seen["name"] == NAME and seen["objects"] == 3, f"after two imports Blender has {seen}")
    require(seen["cyclic"] == ["3"], f"the closed curves are {seen['cyclic']}")
    within("Blender, curves", seen["curve_error"], 0.01, "m")
    within("Blender, tilted edges against the mesh", seen["edge_error"], 0.06, "m")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("switchback", help="the binary")
    parser.add_argument("node_modules", type=Path, help="where npm installed gltf-validator")
    parser.add_argument("--godot", help="a Godot 4 binary")
    parser.add_argument("--bpy", help="a Python that can import bpy")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build = (args.switchback, "build", make_project(folder), "-o", folder / "out")
        run(*build, "--for", "terrain", "--terrain-format", "tif")
        run(*build, "--for", "terrain,godot,unreal,blender,gltf,geojson")
        check_gdal(folder, json.loads((folder / "out/roads.json").read_text(encoding="utf-8"))["roads"])
        check_validator(folder, args.node_modules)
        if args.godot:
            check_godot(folder, args.godot)
        if args.bpy:
            check_blender(folder, args.bpy)


main()
