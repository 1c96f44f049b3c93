"""Spells that are written to get the most time or memory out of the runtime for what the guards count."""
