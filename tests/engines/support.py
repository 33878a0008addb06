"""What the checks share: running programs, and the two levels that they export."""

import array
import json
import math
import subprocess
from collections.abc import Callable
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


def result_in(log: str) -> Json:
    found: Json = json.loads(next((line[7:] for line in log.splitlines() if line.startswith("RESULT ")), "{}"))
    require(bool(found), f"no result: {log[-2000:]}")
    return found


def write_ground(folder: Path, height_m: Callable[[float, float], float]) -> None:
    folder.mkdir()
    heights = array.array(
        "f", (height_m(col * CELL_M, row * CELL_M) for row in reversed(range(ROWS)) for col in range(COLS))
    )
    (folder / "ground.bin").write_bytes(heights.tobytes())
    (folder / "ground.hdr").write_text(f"ENVI\nsamples={COLS}\nlines={ROWS}\nbands=1\ndata type=4\nbyte order=0\n")
    west, south = WEST_M - CELL_M / 2, SOUTH_M - CELL_M / 2
    corners = (west, south + ROWS * CELL_M, west + COLS * CELL_M, south)
    run("gdal_translate", "-a_srs", "EPSG:32632", "-a_ullr", *corners, folder / "ground.bin", folder / "ground.tif")


def make_hillside(folder: Path) -> Path:
    """Hairpins, a junction and a circuit."""
    write_ground(folder, ground_m)
    climb = {"id": 1, "name": NAME, "from": [150, 30], "to": [260, 450], "class": "mountain", "structures": "none"}
    # A crown would lower the edges that the curves are measured against.
    climb |= {"crown": 0, "material": "res://tarmac.tres"}
    spur = {"id": 2, "from": [40, 200], "to": {"road": 1, "at": [250, 130]}, "class": "track", "structures": "none"}
    corners = [{"at": at, "radius": 22} for at in ([575, 330], [575, 385], [420, 385], [420, 330])]
    lap = {"id": 3, "from": corners[0], "via": corners[1:], "to": corners[0], "class": "mountain", "plan": "drawn"}
    project = {"version": 2, "terrain": {"heightmap": "ground.tif"}, "roads": [climb, spur, lap]}
    (folder / "level.switchback").write_text(json.dumps(project))
    return folder / "level.switchback"


def ridge_m(east_m: float, north_m: float) -> float:
    return 50 + 0.01 * north_m + 40 * math.exp(-(((east_m - 180) / 45) ** 2)) - 20 * math.exp(-(((east_m - 400) / 30) ** 2))


def make_ridge(folder: Path) -> Path:
    """A road goes through the ridge and over the river beyond it, and another joins it in between."""
    write_ground(folder, ridge_m)
    legs = [[100, 200], {"at": [260, 210], "span": "tunnel"}, [340, 215], {"at": [460, 220], "span": "bridge"}]
    main = {"id": 1, "name": "Ridge road", "from": "Mill", "via": legs, "to": "Keep", "class": "rural", "plan": "drawn"}
    spur = {"id": 2, "from": [290, 420], "to": {"road": 1, "at": [300, 212]}, "class": "mountain"}
    places = [{"name": "Mill", "at": [20, 195]}, {"name": "Keep", "at": [580, 225]}]
    project = {"version": 1, "terrain": {"heightmap": "ground.tif", "water_level": 40}, "places": places, "roads": [main, spur]}
    (folder / "level.switchback").write_text(json.dumps(project))
    return folder / "level.switchback"
