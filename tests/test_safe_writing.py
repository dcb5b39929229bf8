import errno
import os

import pytest

from hooktypes.safe_writing import write_file


def test_a_new_file_gets_its_folders_and_its_mode(tmp_path):
    path = tmp_path / "a" / "b" / "token"
    write_file(path, b"x", new_mode=0o600)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"x", 0o600)


def test_a_link_stays_a_link_and_its_file_keeps_its_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o750)
    link.symlink_to("real")
    write_file(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o750)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_is_kept(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    os.chown(path, 1234, 5678)
    write_file(path, b"new")
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


def test_a_reader_of_the_old_file_sees_it_whole(tmp_path):
    path = tmp_path / "script.sh"
    path.write_bytes(b"old text")
    with path.open("rb") as reader:
        write_file(path, b"new")
        assert reader.read() == b"old text"


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "file"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space") as raised:
        write_file(path, b"new")
    assert raised.value.filename == str(path)
    assert (os.listdir(tmp_path), path.read_bytes()) == (["file"], b"old")
