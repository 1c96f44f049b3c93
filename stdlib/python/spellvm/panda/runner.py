"""Runs a world inside a Panda3D application."""
import logging
import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from panda3d.core import ClockObject, LVector3

from .._signals import held_signals
from ..compiler import compile_files
from ..values import Entity, Handle, SpellError
from ..world import World
from .engine import Body, Engine, Modifier
from .stage import Placement, StageState

TASK_NAME = "spellvm"
WATCH_SECONDS = 0.25

logger = logging.getLogger("spellvm")


@dataclass(frozen=True)
class Mark:
    """The game's half of an undo mark."""

    bodies: dict[Entity, tuple[Body, Placement]]
    modifiers: dict[Handle, Modifier]
    stage: StageState


class SpellRunner:
    """Makes a `world` for the engine, with World's options, and ticks it from one task.

    An exception in an op during that task is logged, so that it costs one cast and not the application.
    """

    def __init__(self, engine: Engine, undo_depth: int = 32, **options: Any) -> None:
        self.engine = engine
        self.world = engine.world = World(engine, undo_depth=undo_depth, **options)
        self._marks: deque[Mark] = deque(maxlen=undo_depth)
        self._watched: dict[Path, object] = {}
        self._since_check = 0.0
        self._task = engine.base.task_mgr.add(self._update, TASK_NAME)

    def close(self) -> None:
        """Cancels every cast and removes all that the spells made. The units' nodes stay."""
        self._task.remove()
        try:
            self.world.close()
        finally:
            self.engine.stage.clear()
            self.engine.stage.root.detach_node()

    def add_unit(self, body: Body) -> Entity:
        return self.engine._add(body)

    def remove_unit(self, entity: Entity) -> None:
        """Detaches its node and cancels its casts."""
        self.engine._remove(entity)

    def watch(self, *paths: str | os.PathLike[str]) -> None:
        """Compiles and loads these files or folders now, and again after each save. Later mistakes are only logged."""
        self._watched = {Path(path): _modified(Path(path)) for path in paths}
        self.world.load_pack(compile_files(*paths))

    def mark(self) -> None:
        """Call this before an action that the player may undo."""
        self._remove_bodies_without_nodes()
        bodies = {entity: (_copy(body), Placement(body.node)) for entity, body in self.engine.bodies.items()}
        mark = Mark(bodies, dict(self.engine.modifiers), self.engine.stage.state())
        with held_signals:  # The two halves of a mark must stay together.
            self.world.mark()
            self._marks.append(mark)

    def undo(self) -> bool:
        """Puts the casts, bodies, effects and looping sounds back as they were at the latest mark, if there is one."""
        with held_signals:
            has_mark = self.world.undo()
            if has_mark:
                self._restore(self._marks.pop())
        return has_mark

    def _restore(self, mark: Mark) -> None:
        for body in self.engine.bodies.values():
            body.node.detach_node()
        for _, placement in mark.bodies.values():
            placement.restore()
        self.engine.bodies = {entity: body for entity, (body, _) in mark.bodies.items()}
        self.engine.modifiers = mark.modifiers
        self.engine.stage.restore(mark.stage)

    def _remove_bodies_without_nodes(self) -> None:
        for entity in [entity for entity, body in self.engine.bodies.items() if body.node.is_empty()]:
            with _logging_exceptions():
                self.engine._remove(entity)

    def _update(self, task: Any) -> Any:
        dt = ClockObject.get_global_clock().get_dt()
        self._reload_if_saved(dt)
        self._remove_bodies_without_nodes()
        for handle in self.engine.stage.update(dt):
            self.world.handle_ended(handle)
        with _logging_exceptions():
            self.world.tick(dt)
        for entity in list(self.engine.bodies):
            self._move(entity, dt)
        return task.cont

    def _move(self, entity: Entity, dt: float) -> None:
        if not self.engine._has_node(entity):  # An earlier hit may have removed it.
            return
        body = self.engine.bodies[entity]
        start, step = LVector3(*self.engine._position(entity)), LVector3(*body.velocity) * dt
        if any(body.velocity):
            body.node.set_pos(self.engine.stage.root, start + step)
        if body.hit_radius is None:
            return
        for unit in self._units_along(start, step, body.hit_radius):
            if unit not in body.spared and entity in self.engine.bodies and unit in self.engine.bodies:
                body.spared.add(unit)
                with _logging_exceptions():
                    self.world.send("hit", entity, other=unit)

    def _units_along(self, start: LVector3, step: LVector3, radius: float) -> list[Entity]:
        """The whole path counts, so that a fast object cannot jump over a unit."""
        touched = []
        for unit in self.engine._units():
            offset = LVector3(*self.engine._position(unit)) - start
            share = min(max(offset.dot(step) / (step.length_squared() or 1), 0), 1)
            if (offset - step * share).length() <= radius:
                touched.append((share, unit))
        return [unit for _, unit in sorted(touched)]

    def _reload_if_saved(self, dt: float) -> None:
        self._since_check += dt
        if self._since_check < WATCH_SECONDS:
            return
        self._since_check = 0
        if any(_modified(path) != modified for path, modified in self._watched.items()):
            try:
                self.watch(*self._watched)
                logger.info("reloaded the spells")
            except SpellError as error:
                logger.error("%s", error)


@contextmanager
def _logging_exceptions() -> Iterator[None]:
    try:
        yield
    except Exception:
        logger.exception("a callback of the engine failed")


def _copy(body: Body) -> Body:
    return replace(body, stats=dict(body.stats), spared=set(body.spared))


def _modified(path: Path) -> object:
    """Changes with the file, or with any in the folder.

    It is None while the file is missing, as it is for a moment when some editors save.
    """
    try:
        if path.is_dir():
            return {file: _modified(file) for file in path.rglob("*") if file.is_file()}
        return path.stat().st_mtime_ns
    except OSError:
        return None
