"""Makes the demo's models, icons and sounds, so that it needs no files."""
import array
import math
import wave
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from panda3d.core import (Filename, Geom, GeomNode, GeomTriangles, GeomVertexData, GeomVertexFormat, GeomVertexWriter,
                          LVector3, NodePath, PNMImage, TransparencyAttrib)

Colour = tuple[float, float, float, float]
Outline = Sequence[tuple[float, float]]

SUN = LVector3(-0.5, -0.6, 0.65).normalized()


def lathe(outline: Outline, colour: Colour, sides: int = 12, glow: float = 0.45) -> NodePath:
    """Turns an outline of (radius, height) about the Z axis. Sunlight is painted on, above the level `glow`."""
    def corner(row: int, side: int) -> LVector3:
        radius, height = outline[row]
        return LVector3(radius * math.cos(side * math.tau / sides), radius * math.sin(side * math.tau / sides), height)

    data = GeomVertexData("lathe", GeomVertexFormat.get_v3c4(), Geom.UH_static)
    positions, colours = GeomVertexWriter(data, "vertex"), GeomVertexWriter(data, "color")
    triangles = GeomTriangles(Geom.UH_static)
    for row in range(len(outline) - 1):
        for side in range(sides):
            a, b, c, d = corner(row, side), corner(row, side + 1), corner(row + 1, side + 1), corner(row + 1, side)
            light = glow + (1 - glow) * max((c - a).cross(d - b).normalized().dot(SUN), 0)
            for point in (a, b, c, a, c, d):
                positions.add_data3(point)
                colours.add_data4(*(channel * light for channel in colour[:3]), colour[3])
            triangles.add_next_vertices(6)
    geom = Geom(data)
    geom.add_primitive(triangles)
    node = NodePath(GeomNode("lathe"))
    node.node().add_geom(geom)
    if colour[3] < 1:
        node.set_transparency(TransparencyAttrib.M_alpha)
        node.set_depth_write(False)
    return node


def ball(radius: float, height: float) -> Outline:
    angles = (step * math.pi / 8 for step in range(9))
    return [(radius * math.sin(angle), height - radius * math.cos(angle)) for angle in angles]


def ring(outer: float, inner: float, height: float = 0.02) -> Outline:
    return [(outer, height), (inner, height)]


def group(*parts: NodePath) -> NodePath:
    node = NodePath("group")
    for part in parts:
        part.reparent_to(node)
    return node


def wizard() -> NodePath:
    return group(lathe([(0.6, 0), (0.35, 1), (0.2, 1.35)], (0.25, 0.45, 1, 1)),
                 lathe(ball(0.27, 1.55), (1, 0.82, 0.68, 1)),
                 lathe([(0, 1.68), (0.55, 1.68), (0.26, 1.8), (0, 2.5)], (0.3, 0.3, 0.9, 1)))


def dummy() -> NodePath:
    return group(lathe([(0.45, 0), (0.45, 0.1), (0.08, 0.15), (0.08, 0.6)], (0.55, 0.4, 0.28, 1)),
                 lathe([(0, 0.55), (0.36, 0.6), (0.48, 1), (0.38, 1.4), (0, 1.45)], (0.9, 0.35, 0.3, 1)),
                 lathe(ball(0.26, 1.68), (0.95, 0.8, 0.5, 1)))


def arena() -> NodePath:
    bands = (lathe(ring(radius, radius - 1.5, 0), (shade, shade + 0.02, shade + 0.08, 1), 48, 1)
             for radius, shade in zip((7.5, 6, 4.5, 3, 1.5), (0.22, 0.26) * 3))
    return group(*bands, lathe([(7.9, -0.7), (7.9, 0.05), (7.5, 0.05), (7.5, 0)], (0.42, 0.44, 0.56, 1), 48))


def orb(radius: float, height: float, colour: Colour) -> NodePath:
    return group(lathe(ball(radius * 0.55, height), (1, 0.97, 0.85, 1), glow=0.9),
                 lathe(ball(radius, height), colour, glow=0.8))


def bolt() -> NodePath:
    node = lathe([(0, 0), (0.12, 2), (0.05, 6)], (1, 1, 0.55, 0.9), 4, 0.9)
    return group(node, lathe(ring(0.9, 0.6), (1, 1, 0.5, 0.8), 24, 1))


def effect(name: str) -> NodePath:
    match name:
        case "fireball":
            return orb(0.5, 3, (1, 0.45, 0.1, 0.65))
        case "frostbolt":
            return orb(0.35, 1.1, (0.4, 0.8, 1, 0.65))
        case "shard":
            return lathe([(0, 0.92), (0.14, 1.1), (0, 1.28)], (0.6, 0.92, 1, 1), 4, 0.65)
        case "frost":
            return lathe([(0.85, 0), (0.7, 1.5), (0, 2.2)], (0.55, 0.88, 1, 0.5), 6)
        case "lightning":
            return bolt()
        case "meteor_warning":
            return group(lathe(ring(2, 1.85), (1, 0.3, 0.2, 1), 32, 1), lathe(ring(1.85, 0), (1, 0.3, 0.2, 0.2), 32, 1))
        case "meteor":
            return orb(2, 0.3, (1, 0.4, 0.1, 0.6))
        case "shield":
            return lathe(ball(1.45, 1.2), (1, 0.95, 0.7, 0.25), 16, 0.7)
    return lathe(ring(0.9, 0.75), (0.8, 0.6, 1, 1), 24, 1)


def glyph(name: str) -> tuple[tuple[float, float, float], Callable[[float, float], float]]:
    """An icon's colour, and its shape as a function that is negative inside it. x and y go from -1 to 1."""
    def spoke(x: float, y: float, count: int) -> float:
        return math.hypot(x, y) * abs(math.sin(count / 2 * math.atan2(x, y))) * 2 / count

    match name:
        case "fireball":
            return (0.95, 0.4, 0.1), lambda x, y: math.hypot(x, y) - 0.5 - 0.1 * math.cos(9 * math.atan2(x, y))
        case "freeze_ray":
            return (0.2, 0.65, 0.85), lambda x, y: max(spoke(x, y, 6) - 0.07, math.hypot(x, y) - 0.7)
        case "frostbolt":
            return (0.25, 0.45, 0.95), lambda x, y: abs(x - y) * 0.9 + abs(x + y) * 0.35 - 0.42
        case "chain_lightning":
            return (0.8, 0.68, 0.1), lambda x, y: abs(x - 0.6 * y + math.copysign(0.17, y)) + 0.3 * abs(y) - 0.26
        case "meteor":
            return (0.8, 0.18, 0.15), lambda x, y: min(math.hypot(x + 0.2, y + 0.2) - 0.38,
                                                       max(abs(x - y) + 0.3 * (x + y) - 0.38, -x - y))
        case "bursting_shield":
            return (0.7, 0.58, 0.35), lambda x, y: max(abs(x) - 0.5 + min(y, 0) ** 2, y - 0.55)
        case "dash":
            return (0.15, 0.65, 0.55), lambda x, y: max(abs(abs(x + abs(y) - 0.25) - 0.25) - 0.13, abs(y) - 0.5)
        case "poison":
            return (0.35, 0.65, 0.15), lambda x, y: min(math.hypot(x, y + 0.2) - 0.42,
                                                        max(abs(x) + 0.55 * y - 0.37, -y))
        case "slow":
            return (0.35, 0.4, 0.7), lambda x, y: max(abs(x) - 0.7 * abs(y) - 0.05, abs(y) - 0.6)
    return (0.6, 0.35, 0.9), lambda x, y: math.sqrt(abs(x)) + math.sqrt(abs(y)) - 0.92


def write_icon(path: Path, name: str, size: int = 64) -> None:
    colour, shape = glyph(name)
    image = PNMImage(size, size)
    for row in range(size):
        for column in range(size):
            x, y = (2 * column + 1) / size - 1, 1 - (2 * row + 1) / size
            ink = min(max(0.5 - shape(x, y) * size / 3, 0), 0.92)
            image.set_xel(column, row, *(ink + (1 - ink) * channel * (0.75 + 0.25 * y) for channel in colour))
    image.write(Filename.from_os_specific(str(path)))


def write_tone(path: Path, pitch: float) -> None:
    rate, count = 22050, 11025
    samples = array.array("h", (int(5000 * math.sin(math.pi * i / count) * math.sin(math.tau * pitch * i / rate))
                                for i in range(count)))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, count, "NONE", ""))
        file.writeframes(samples.tobytes())


def make_asset(folder: Path, asset: str) -> Path:
    """Gives a file for any asset path of a spell, making it on first use."""
    name, suffix = Path(asset).stem, Path(asset).suffix
    number = zlib.crc32(asset.encode())
    path = folder / f"{number}{suffix if suffix in ('.bam', '.png') else '.wav'}"
    if path.exists():
        return path
    if suffix == ".bam":
        effect(name).write_bam_file(Filename.from_os_specific(str(path)))
    elif suffix == ".png":
        write_icon(path, name)
    else:
        write_tone(path, pitch=220 + number % 440)
    return path
