import json
import os
import stat

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from hooktypes.settings.editing import plan_edit
from hooktypes.settings.findings import SettingsError
from tests.settings.samples import command, hooks, write

OURS, THEIRS = command("ours", args=["é"]), command("theirs")
WANTED = hooks(OURS, matcher="Bash")["hooks"]

HAND_WRITTEN = """\
{
\t"note":   "café \\u00e9", "big": 1.50e3,
\t"hooks": {
\t\t"PreToolUse": [
\t\t\t{ "matcher": "Edit", "hooks": [{"type": "command", "command": "theirs"}] }
\t\t],
\t\t"Stop": []
\t},
\t"permissions": {"allow": ["Read"]}
}"""


def is_ours(handler):
    return handler.get("command") == "ours"


def apply(path, wanted):
    edit = plan_edit(path, is_ours, wanted)
    edit.write()
    return edit


def test_creates_the_file_and_its_folder(settings):
    edit = apply(settings, WANTED)
    expected = json.dumps({"hooks": WANTED}, indent=2, ensure_ascii=False) + "\n"
    assert settings.read_bytes() == expected.encode()
    assert edit.diff.startswith(f"--- {os.devnull}\n+++ {settings}\n")


def test_removing_from_nothing_creates_nothing(settings):
    assert not apply(settings, {}).changed
    assert not settings.parent.exists()


@pytest.mark.parametrize(
    "original",
    [
        HAND_WRITTEN,
        "\ufeff" + HAND_WRITTEN.replace("\n", "\r\n") + "\r\n",
        '{"model":"x"}',
        '{\n    "model": "x"\n}\n',
        "{}\n",
    ],
)
def test_installing_is_idempotent_and_removal_restores_every_byte(settings, original):
    write(settings, original)
    assert apply(settings, WANTED).changed
    assert json.loads(settings.read_bytes())["hooks"]["PreToolUse"][-1] == WANTED["PreToolUse"][0]
    assert apply(settings, WANTED).diff == ""
    apply(settings, {})
    assert settings.read_bytes() == original.encode()


def test_new_lines_follow_the_style_of_the_file(settings):
    edit = apply(write(settings, HAND_WRITTEN.replace("\n", "\r\n")), WANTED)
    assert '\r\n\t\t\t{\r\n\t\t\t\t"matcher": "Bash",\r\n' in edit.new
    assert edit.new.count("\n") == edit.new.count("\r\n")
    assert '+\t\t\t\t"matcher": "Bash",' in edit.diff


def test_a_shared_group_keeps_its_other_handlers(settings):
    apply(write(settings, hooks(OURS, THEIRS, matcher="Edit", note=1)), WANTED)
    groups = json.loads(settings.read_bytes())["hooks"]["PreToolUse"]
    assert groups == [{"matcher": "Edit", "note": 1, "hooks": [THEIRS]}, *WANTED["PreToolUse"]]


def events_of(handlers):
    group = st.fixed_dictionaries(
        {"hooks": st.lists(st.sampled_from(handlers), min_size=1, max_size=3)},
        optional={"matcher": st.sampled_from(["Bash", "Edit"])},
    )
    names = st.sampled_from(["PreToolUse", "Stop", "Setup"])
    return st.dictionaries(names, st.lists(group, min_size=1, max_size=3))


def only(events, handler):
    kept = {
        event: [
            {**group, "hooks": [h for h in group["hooks"] if h == handler]}
            for group in groups
            if handler in group["hooks"]
        ]
        for event, groups in events.items()
    }
    return {event: groups for event, groups in kept.items() if groups}


@hypothesis_settings(deadline=None, database=None)
@given(events_of([OURS, THEIRS]), events_of([OURS]), st.sampled_from([None, 0, 2, "\t"]))
def test_ours_become_the_wanted_and_theirs_stay(tmp_path_factory, before, wanted, indent):
    file = tmp_path_factory.getbasetemp() / "edited.json"
    apply(write(file, json.dumps({"hooks": before, "z": 1}, indent=indent)), wanted)
    after = json.loads(file.read_bytes()).get("hooks", {})
    assert (only(after, OURS), only(after, THEIRS)) == (wanted, only(before, THEIRS))


def test_a_link_stays_a_link_and_the_mode_is_kept(tmp_path):
    real = write(tmp_path / "dotfiles/settings.json", "{}")
    real.chmod(0o600)
    (tmp_path / "link.json").symlink_to(real)
    apply(tmp_path / "link.json", WANTED)
    assert (tmp_path / "link.json").is_symlink()
    assert json.loads(real.read_bytes()) == {"hooks": WANTED}
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "text", ['{"a": 1,}', "[]", '{"a": 1, "a": 2}', '{"hooks": []}', '{"hooks": {"PreToolUse": 1}}']
)
def test_a_doubtful_file_is_left_alone(settings, text):
    with pytest.raises(SettingsError, match=r"settings\.json:1"):
        apply(write(settings, text), WANTED)
    assert settings.read_text() == text


def test_a_change_made_meanwhile_is_not_overwritten(settings):
    edit = plan_edit(write(settings, "{}"), is_ours, WANTED)
    write(settings, '{"a": 1}')
    with pytest.raises(SettingsError, match="changed after it was read"):
        edit.write()
    assert [file.read_text() for file in settings.parent.iterdir()] == ['{"a": 1}']


def test_wanted_handlers_must_be_recognised_as_ours(settings):
    with pytest.raises(ValueError, match="is_ours"):
        plan_edit(settings, is_ours, hooks(THEIRS)["hooks"])
