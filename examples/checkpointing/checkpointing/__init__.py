"""Running totals over an append-only log, recovered from checkpoints."""

from checkpointing.checkpoint import Checkpoint
from checkpointing.log import Event, Log
from checkpointing.stores import FileStore, MemoryStore, SqliteStore, Store
from checkpointing.worker import Worker

__all__ = ["Checkpoint", "Event", "FileStore", "Log", "MemoryStore", "SqliteStore", "Store", "Worker"]
