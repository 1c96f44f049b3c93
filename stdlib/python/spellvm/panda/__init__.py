"""An engine for Panda3D: the whole standard host, on nodes, the loader, the messenger and one task."""
from .engine import DAMAGE_EVENT, Body, Engine
from .runner import SpellRunner
from .stage import AssetFolder

__all__ = ["DAMAGE_EVENT", "AssetFolder", "Body", "Engine", "SpellRunner"]
