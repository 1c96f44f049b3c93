"""The pieces that the bars are drawn with. Nothing here knows of spells."""
import math
from collections.abc import Callable
from pathlib import Path

from assets import Colour
from panda3d.core import (CardMaker, Filename, Geom, GeomNode, GeomTrifans, GeomVertexData, GeomVertexFormat,
                          GeomVertexWriter, NodePath, SamplerState, TextNode, Texture, TexturePool, TransparencyAttrib)

INK = (0.9, 0.92, 1, 1)


class Icons(dict[str, Texture]):
    """Loads each asset on first use."""

    def __init__(self, find_asset: Callable[[str], Path]) -> None:
        self.find_asset = find_asset

    def __missing__(self, asset: str) -> Texture:
        self[asset] = TexturePool.load_texture(Filename.from_os_specific(str(self.find_asset(asset))))
        self[asset].set_minfilter(SamplerState.FT_linear)
        return self[asset]


class Tile:
    """A square icon with a frame, a sweep over it, and texts: in its middle, in two corners and below it."""

    def __init__(self, parent: NodePath, size: float, key: str = "") -> None:
        self.half = half = size / 2
        self.root = parent.attach_new_node("tile")
        self.frame = add_card(self.root, half + 0.008)
        self.icon = add_card(self.root, half)
        self.sweep = self.root.attach_new_node(GeomNode("sweep"))
        self.sweep.set_scale(half)
        self.sweep.set_color(0, 0, 0, 0.5)
        self.sweep.set_transparency(TransparencyAttrib.M_alpha)
        add_text(self.root, -half + 0.01, half - 0.045, 0.055, TextNode.A_left).text = key
        self.middle = add_text(self.root, 0, -0.022, 0.085, TextNode.A_center)
        self.corner = add_text(self.root, half - 0.008, -half + 0.012, 0.07, TextNode.A_right)
        self.caption = add_text(self.root, 0, -half - 0.055, 0.047, TextNode.A_center)
        self.caption.set_wordwrap(6)

    def show(self, icon: Texture, frame: Colour, is_grey: bool = False, sweep: float = 0, middle: str = "",
             corner: str = "", caption: str = "") -> None:
        self.root.show()
        self.frame.set_color(*frame)
        self.icon.set_texture(icon)
        self.icon.set_color((0.5, 0.5, 0.5, 1) if is_grey else (1, 1, 1, 1))
        self.sweep.node().remove_all_geoms()
        if sweep > 0:
            self.sweep.node().add_geom(sector(sweep))
        self.middle.text, self.corner.text, self.caption.text = middle, corner, caption

    def contains(self, screen: NodePath, x: float, y: float) -> bool:
        point = self.root.get_relative_point(screen, (x, 0, y))
        return bool(max(abs(point.x), abs(point.z)) <= self.half)


class Tooltip:
    """It stays within a width of `room`, about its parent."""

    WIDTH, MARGIN, TEXT_SIZE = 1.1, 0.03, 0.052

    def __init__(self, parent: NodePath, room: float) -> None:
        self.room = room
        self.root = parent.attach_new_node("tooltip")
        self.back = add_card(self.root, 0.5)
        self.back.set_color(0.03, 0.04, 0.08, 0.9)
        self.back.set_transparency(TransparencyAttrib.M_alpha)
        self.title = add_text(self.root, self.MARGIN, -0.075, 0.062, TextNode.A_left)
        self.title.set_text_color(1, 0.85, 0.45, 1)
        self.body = add_text(self.root, self.MARGIN, -0.14, self.TEXT_SIZE, TextNode.A_left)
        self.body.set_wordwrap((self.WIDTH - 2 * self.MARGIN) / self.TEXT_SIZE)

    def show(self, below: Tile, title: str, lines: list[str]) -> None:
        self.title.text, self.body.text = title, "\n".join(filter(None, lines))
        height = 0.11 + self.body.get_num_rows() * self.body.get_line_height() * self.TEXT_SIZE + self.MARGIN / 2
        self.back.set_scale(self.WIDTH, 1, height)
        self.back.set_pos(self.WIDTH / 2, 0, -height / 2)
        left = min(max(below.root.get_x() - self.WIDTH / 2, -self.room / 2), self.room / 2 - self.WIDTH)
        self.root.set_pos(left, 0, below.root.get_z() + below.half + 0.03 + height)
        self.root.show()


def add_card(parent: NodePath, half: float) -> NodePath:
    card = CardMaker("card")
    card.set_frame(-half, half, -half, half)
    return parent.attach_new_node(card.generate())


def add_text(parent: NodePath, x: float, y: float, size: float, align: int) -> TextNode:
    text = TextNode("text")
    text.set_align(align)
    text.set_text_color(*INK)
    text.set_shadow(0.05, 0.05)
    text.set_shadow_color(0, 0, 0, 1)
    node = parent.attach_new_node(text)
    node.set_pos(x, 0, y)
    node.set_scale(size)
    return text


def sector(share: float) -> Geom:
    """The part of the square from -1 to 1 that a clock's hand has still to pass, with this share of a turn to go."""
    corners = [turn for turn in (1 / 8, 3 / 8, 5 / 8, 7 / 8) if turn < share]
    data = GeomVertexData("sector", GeomVertexFormat.get_v3(), Geom.UH_static)
    positions = GeomVertexWriter(data, "vertex")
    positions.add_data3(0, 0, 0)
    for turn in (0, *corners, share):
        x, y = -math.sin(turn * math.tau), math.cos(turn * math.tau)
        reach = max(abs(x), abs(y))
        positions.add_data3(x / reach, 0, y / reach)
    fan = GeomTrifans(Geom.UH_static)
    fan.add_next_vertices(len(corners) + 3)
    fan.close_primitive()
    geom = Geom(data)
    geom.add_primitive(fan)
    return geom
