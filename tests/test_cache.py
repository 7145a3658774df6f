from threadready.cache import remembered


def test_an_entry_is_kept_until_it_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert remembered("kind", "key", lambda: "first\r\n") == "first\r\n"
    assert remembered("kind", "key", lambda: "second") == "first\r\n"
    assert remembered("kind", "other key", lambda: "other") == "other"
    for entry in (tmp_path / "threadready" / "kind").iterdir():
        entry.write_bytes(entry.read_bytes()[:-2])
    assert remembered("kind", "key", lambda: "second") == "second"
