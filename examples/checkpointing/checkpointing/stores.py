"""Places to keep the latest checkpoint."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Protocol


class Store(Protocol):
    """Holds one record."""

    def load(self) -> bytes:
        """The record last saved, or no bytes if there is none."""

    def save(self, record: bytes) -> None:
        """Replace the record, wholly or not at all."""


class MemoryStore:
    """For tests: the record is lost with the process."""

    def __init__(self) -> None:
        self._record = b""

    def load(self) -> bytes:
        return self._record

    def save(self, record: bytes) -> None:
        self._record = record


class FileStore:
    """One file, replaced by renaming a complete draft over it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def load(self) -> bytes:
        return self._path.read_bytes() if self._path.exists() else b""

    def save(self, record: bytes) -> None:
        draft = self._path.with_name(f"{self._path.name}.draft")
        with draft.open("wb") as file:
            file.write(record)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path)


class SqliteStore:
    """One row of an SQLite database, replaced in a transaction."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._execute("CREATE TABLE IF NOT EXISTS checkpoint (id INTEGER PRIMARY KEY, record BLOB NOT NULL)")

    def load(self) -> bytes:
        rows = self._execute("SELECT record FROM checkpoint")
        return rows[0][0] if rows else b""

    def save(self, record: bytes) -> None:
        self._execute("INSERT OR REPLACE INTO checkpoint VALUES (1, ?)", record)

    def _execute(self, statement: str, *values: bytes) -> list[tuple[bytes]]:
        with closing(sqlite3.connect(self._path)) as database, database:
            return database.execute(statement, values).fetchall()
