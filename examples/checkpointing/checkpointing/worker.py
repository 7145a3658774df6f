"""The view over the log."""

from collections.abc import Mapping
from types import MappingProxyType

from checkpointing.checkpoint import Checkpoint
from checkpointing.log import Log
from checkpointing.stores import Store

DEFAULT_INTERVAL = 1000


class Worker:
    """Keeps a total for each key. It starts from the store's checkpoint, and saves one every `interval` events."""

    def __init__(self, log: Log, store: Store, interval: int = DEFAULT_INTERVAL) -> None:
        if interval < 1:
            raise ValueError(f"interval must be 1 or more, not {interval}")
        self._log, self._store, self._interval = log, store, interval
        self._offset, self._totals = Checkpoint.decode(store.load())
        self._unsaved = 0

    @property
    def totals(self) -> Mapping[str, int]:
        """The totals of the events applied so far."""
        return MappingProxyType(self._totals)

    def catch_up(self) -> int:
        """Apply the events that the log has gained, and return how many there were."""
        # A save that failed is still owed, and going on without it would stretch the replay past its bound.
        self._save_after(self._interval)
        applied = 0
        for event, offset in self._log.read(self._offset):
            self._totals[event.key] = self._totals.get(event.key, 0) + event.amount
            self._offset = offset
            self._unsaved += 1
            applied += 1
            self._save_after(self._interval)
        return applied

    def close(self) -> None:
        """Save any progress, which spares the next start its replay. Safe to repeat, and safe to miss."""
        self._save_after(1)

    def _save_after(self, events: int) -> None:
        if self._unsaved >= events:
            self._store.save(Checkpoint(self._offset, self._totals).encode())
            self._unsaved = 0
