import re

from tests.demo import show_verdicts


def test_the_same_reset_passes_in_a_clean_tree_and_is_stopped_in_a_dirty_one(tmp_path, capsys):
    show_verdicts(str(tmp_path))
    shown = capsys.readouterr().out
    assert re.findall(r"^  git reset --hard +-> (.*)", shown, re.M) == [
        "passes",
        "ask: `git reset --hard` would discard changes to app.py",
    ]
    assert re.findall(r"^  grep .* -> (\w+)", shown, re.M) == ["passes", "deny"]
