import os
import stat

import pytest

from travelplanner_metric.core import atomic_file, write_atomically


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666, 0o400])
def test_a_replaced_file_keeps_its_permissions_throughout(mode, tmp_path):
    (file := tmp_path / "private").write_text("old")
    file.chmod(mode)
    with atomic_file(file) as stream:
        assert set(map(mode_of, tmp_path.iterdir())) == {mode}
        stream.write(b"new")
    assert (file.read_text(), mode_of(file)) == ("new", mode)


def test_a_new_file_gets_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    write_atomically(tmp_path / "new", "text")
    assert mode_of(tmp_path / "new") == mode_of(tmp_path / "usual")


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    (file := tmp_path / "result").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_file(file) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_open_descriptor_is_written_to_where_it_stands(tmp_path):
    with open(log := tmp_path / "log", "ab", buffering=0) as stream:
        stream.write(b"before ")
        (tmp_path / "link").symlink_to(f"/dev/fd/{stream.fileno()}")
        write_atomically(os.readlink(tmp_path / "link"), "one ")
        write_atomically(tmp_path / "link", "two ")
        stream.write(b"after")
    assert log.read_text() == "before one two after"


def test_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_atomically("~/result", "text")
    assert (tmp_path / "result").read_text() == "text"
