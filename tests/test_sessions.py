"""A session's root, once the model has left it and the disk cannot tell which folder it was."""

import json

import pytest

from hooktypes.sessions import session_root, transcripts_folder_name


@pytest.mark.parametrize(("lines_before", "is_found"), [(0, True), (1000, False)])
def test_only_the_start_of_the_transcript_is_read(tmp_path, monkeypatch, lines_before, is_found):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    root, twin = tmp_path / "a.b", tmp_path / "a-b"
    transcript = tmp_path / "past" / transcripts_folder_name(str(root)) / "t.jsonl"
    for folder in (root, twin, transcript.parent):
        folder.mkdir(parents=True)
    folders = [*["/elsewhere"] * lines_before, str(root)]
    transcript.write_text("".join(json.dumps({"cwd": each}) + "\n" for each in folders))
    assert session_root("/elsewhere", str(transcript)) == (str(root) if is_found else "/elsewhere")
