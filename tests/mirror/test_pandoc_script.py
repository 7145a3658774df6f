import shutil
import subprocess

import pytest
from support import CHECKOUT


@pytest.fixture
def bare(tmp_path):
    """A checkout's script, run where PATH has only the programs that are put in bin/."""
    (tmp_path / "scripts").mkdir()
    (tmp_path / "bin").mkdir()
    script = shutil.copy(CHECKOUT / "scripts/pandoc.sh", tmp_path / "scripts")
    for name in ("dirname", "mkdir", "ln"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    return lambda: subprocess.run([script], env={"PATH": str(tmp_path / "bin")}, capture_output=True, text=True)


def test_it_names_the_folder_of_the_pandoc_on_path(bare, tmp_path):
    (tmp_path / "bin/pandoc").symlink_to(shutil.which("pandoc"))
    assert bare().stdout == f"{tmp_path}/bin\n"


def test_it_installs_into_the_checkout_once(bare, tmp_path):
    installer = tmp_path / "bin/micromamba"
    installer.write_text(f'#!/bin/sh\necho noise\nmkdir -p "$5/bin"\nln -s {shutil.which("pandoc")} "$5/bin"\n')
    installer.chmod(0o755)
    assert bare().stdout == f"{tmp_path}/.tools/pandoc/bin\n"
    assert bare().stderr == ""


def test_with_no_installer_it_gives_one_command(bare):
    done = bare()
    assert (done.returncode, done.stdout) == (1, "")
    assert "Install it with: " in done.stderr
