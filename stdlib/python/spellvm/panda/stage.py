"""What players see and hear: the sounds and effects of the casts."""
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from panda3d.core import AudioSound, Filename, NodePath, TransparencyAttrib, VirtualFileSystem, get_model_path

from ..values import Handle

FADE_SECONDS = 0.3


@dataclass(frozen=True)
class AssetFolder:
    """Finds the file for a spell's asset path. Spells may come from mods, so the path cannot leave the folder."""

    folder: Path

    def __call__(self, asset: str) -> Path:
        path = (self.folder / asset).resolve()
        if not path.is_relative_to(self.folder.resolve()):
            raise ValueError(f"{asset!r} is outside the assets folder")
        return path


class Placement:
    """Where a node is now, so that it can be put back after it has been moved, detached or removed."""

    def __init__(self, node: NodePath) -> None:
        self.node = node
        self.spare = NodePath(node)  # remove_node() empties only the path that it is called on.
        self.parent = node.get_parent()
        self.transform = node.get_transform()

    def restore(self) -> NodePath:
        self.node.assign(self.spare)
        if self.parent.is_empty():
            self.node.detach_node()
        else:
            self.node.reparent_to(self.parent)
        self.node.set_transform(self.transform)
        return self.node


@dataclass(frozen=True)
class StageState:
    effects: dict[Handle, Placement]
    loops: dict[Handle, AudioSound]


class Stage:
    def __init__(self, base: Any, find_asset: Callable[[str], Path]) -> None:
        self.loader = base.loader
        self.find_asset = find_asset
        self.root = base.render.attach_new_node("spells")
        self.sounds: dict[Handle, AudioSound] = {}
        self.effects: dict[Handle, NodePath] = {}
        # Released as finished, and playing out.
        self.last_notes: list[AudioSound] = []
        self.fading: list[NodePath] = []

    def load_model(self, asset: str) -> NodePath:
        return self.loader.load_model(Filename.from_os_specific(str(self.find_asset(asset))))

    def load_sound(self, asset: str) -> AudioSound:
        """Raises OSError as load_model() does. The loader alone would give a silent sound for a missing file."""
        file = Filename.from_os_specific(str(self.find_asset(asset)))
        files = VirtualFileSystem.get_global_ptr()
        if not files.resolve_filename(file, get_model_path().get_value()) or not files.is_regular_file(file):
            raise OSError(f"Could not load sound file: {file}")
        return self.loader.load_sfx(file)

    def play(self, handle: Handle, asset: str, loop: bool) -> None:
        sound = self.load_sound(asset)
        sound.set_loop(loop)
        sound.play()
        self.sounds[handle] = sound

    def show(self, handle: Handle, asset: str, at: tuple[float, float, float]) -> None:
        node = self.load_model(asset)
        node.reparent_to(self.root)
        node.set_pos(*at)
        self.effects[handle] = node

    def release(self, handle: Handle, play_out: bool) -> None:
        if (sound := self.sounds.pop(handle, None)) is not None:
            if play_out and not sound.get_loop():
                self.last_notes.append(sound)
            else:
                sound.stop()
        if (node := self.effects.pop(handle, None)) is not None:
            if play_out:
                node.set_transparency(TransparencyAttrib.M_alpha)
                self.fading.append(node)
            else:
                node.detach_node()

    def update(self, dt: float) -> list[Handle]:
        """Gives the sounds that have ended by themselves."""
        for node in self.fading:
            node.set_alpha_scale(node.get_sa() - dt / FADE_SECONDS)
            if node.get_sa() <= 0:
                node.detach_node()
        self.fading = [node for node in self.fading if node.has_parent()]
        self.last_notes = [sound for sound in self.last_notes if sound.status() == AudioSound.PLAYING]
        ended = [handle for handle, sound in self.sounds.items()
                 if sound.status() != AudioSound.PLAYING and not sound.get_loop()]
        for handle in ended:
            del self.sounds[handle]
        return ended

    def state(self) -> StageState:
        return StageState({handle: Placement(node) for handle, node in self.effects.items()},
                          {handle: sound for handle, sound in self.sounds.items() if sound.get_loop()})

    def restore(self, state: StageState) -> None:
        """One-shot sounds are not played again."""
        self.clear()
        self.effects = {handle: placement.restore() for handle, placement in state.effects.items()}
        for node in self.effects.values():
            node.set_alpha_scale(1)
        self.sounds = dict(state.loops)
        for sound in self.sounds.values():
            sound.play()

    def clear(self) -> None:
        for sound in [*self.sounds.values(), *self.last_notes]:
            sound.stop()
        for node in [*self.effects.values(), *self.fading]:
            node.detach_node()
        self.sounds, self.effects, self.last_notes, self.fading = {}, {}, [], []
