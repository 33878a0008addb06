"""Checks that what GDAL writes is read as GDAL reads it. Usage: geodata.py SWITCHBACK"""

import json
import math
import os
import re
import struct
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

SWITCHBACK = str(Path(sys.argv[1]).resolve())
COLS, ROWS, CELL_M, WEST, SOUTH = 70, 50, 20, 377_000, 4_706_000


def run(command: str) -> str:
    words = [SWITCHBACK if word == "switchback" else word for word in command.split()]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}: {done.stderr}"
    return done.stdout


def heights(name: str) -> tuple[float, ...]:
    run(f"switchback convert {name} -o out.r32")
    stored = Path("out.r32").read_bytes()
    return struct.unpack(f"<{len(stored) // 4}f", stored)


def cell_m(name: str) -> list[float]:
    return [float(side) for side in re.findall(r"Cells +(\S+) x (\S+)", run(f"switchback info {name}"))[0]]


def write_ground() -> list[int]:
    values = [round(900 + 80 * math.sin(col / 9) + 3 * row) for row in range(ROWS) for col in range(COLS)]
    header = f"ncols {COLS}\nnrows {ROWS}\nxllcorner {WEST}\nyllcorner {SOUTH}\ncellsize {CELL_M}\n"
    Path("ground.asc").write_text(header + " ".join(map(str, values)) + "\n")
    run("gdal_translate -q -ot Float32 -a_srs EPSG:32631 ground.asc ground.tif")
    return values


def check_formats(values: list[int]) -> None:
    made = {
        "lerc.tif": "-co COMPRESS=LERC", "lerc-zstd.tif": "-co COMPRESS=LERC_ZSTD -co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=32",
        "lerc-deflate.tif": "-ot Int16 -co COMPRESS=LERC_DEFLATE", "a.bil": "-of EHdr -ot Int16", "b.flt": "-of EHdr",
        "c.xyz": "-of XYZ", "d.png": "-ot UInt16 -co WORLDFILE=YES", "e.vrt": "-of VRT",
        "scaled.tif": "-ot Int16 -a_srs EPSG:32631+5773 -scale 100 101 0 10 -a_scale 0.1 -a_offset 100",
    }
    for name, options in made.items():
        run(f"gdal_translate -q {options} ground.tif {name}")
    os.mkdir("tiles")
    for name, window in {"a": "0 0 41 20", "b": "40 0 30 20", "c": "0 20 70 30"}.items():
        run(f"gdal_translate -q -srcwin {window} ground.tif tiles/{name}.tif")
    run("gdalbuildvrt -q mosaic.vrt tiles/a.tif tiles/b.tif tiles/c.tif")
    with tarfile.open("tiles.tar.gz", "w:gz") as archive:
        archive.add("tiles")
    for name in [*made, "tiles", "mosaic.vrt", "tiles.tar.gz"]:
        read = heights(name)
        assert len(read) == len(values) and all(abs(a - b) < 1e-3 for a, b in zip(read, values)), name
        assert cell_m(name) == [CELL_M, CELL_M], name


def check_scales() -> None:
    """GDAL keeps about the same number of samples when it reprojects, so they stay 20 m apart on the ground."""
    for system in ("EPSG:3857", "EPSG:3395", "ESRI:54004", "EPSG:3832", "EPSG:3994"):
        run(f"gdalwarp -q -overwrite -t_srs {system} ground.tif warped.tif")
        run("gdal_translate -q -of AAIGrid warped.tif warped.asc")
        for name in ("warped.tif", "warped.asc"):
            assert all(abs(side / CELL_M - 1) < 0.005 for side in cell_m(name)), f"{system} in {name}: {cell_m(name)}"
    run("gdal_translate -q -a_srs EPSG:2263 -co GEOTIFF_VERSION=1.1 -a_ullr 1e6 2e5 1000700 199500 ground.tif feet.tif")
    assert cell_m("feet.tif") == [3.048, 3.048]


def check_imports() -> None:
    def feature(name: str, kind: str, coordinates: object) -> dict[str, object]:
        return {"type": "Feature", "properties": {"name": name}, "geometry": {"type": kind, "coordinates": coordinates}}

    line = feature("Улица", "LineString", [[WEST + 210, SOUTH + 310], [WEST + 910, SOUTH + 610]])
    Path("line.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [line]}))
    made = {"a.gpx": "EPSG:4326 -f GPX", "a.kml": "EPSG:4326 -f KML", "a.geojson": "EPSG:25830",
            "b.geojson": "EPSG:4326 -lco RFC7946=YES", "s.shp": "EPSG:2154 -lco ENCODING=UTF-8"}
    for name, options in made.items():
        run(f"ogr2ogr -s_srs EPSG:32631 -t_srs {options} {name} line.geojson")
    with zipfile.ZipFile("shapes.zip", "w") as archive:
        for part in Path().glob("s.*"):
            archive.write(part)
    for name in [*made, "shapes.zip"]:
        Path("p.switchback").write_text(json.dumps({"version": 2, "terrain": {"heightmap": "ground.tif"}}))
        run(f"switchback import p.switchback {name}")
        [road] = json.loads(Path("p.switchback").read_text(encoding="utf-8"))["roads"]
        assert road["name"] == "Улица" and math.dist(road["from"], [200, 300]) + math.dist(road["to"], [900, 600]) < 0.05, name


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    check_formats(write_ground())
    check_scales()
    check_imports()
    os.chdir(Path(folder).parent)
print("GDAL's heightmaps and lines are read as GDAL reads them")
