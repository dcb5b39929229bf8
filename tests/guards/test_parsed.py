"""`parse_commands`, for the body of a hook."""

import pytest

from hooktypes import Command, Redirection, parse_commands


def parsed(text, folder):
    return parse_commands({"tool": "Bash", "command": text, "cwd": str(folder)})


def test_the_words_of_each_command():
    assert parse_commands('ls\nsudo /bin/rm -f "a b" "$x" 2>log') == [
        Command("ls", (), (), False, 1),
        Command("sudo", ("/bin/rm", "-f", "a b", "…"), (Redirection(">", "log", "2"),), True, 2),
        Command("rm", ("-f", "a b", "…"), (), True, 2),
    ]
    with pytest.raises(ValueError, match="not closed"):
        parse_commands("echo 'a")


def test_subcommand_options_and_operands():
    sudo, git, compose, tool = parse_commands(
        'sudo -u a git -C app push -uf -o x --push-option="$y" origin; docker compose up web; t b'
    )
    assert sudo.options == {"-u": ("a",), "--user": ("a",)}
    assert (git.subcommand, git.operands, git.options["-C"]) == ("push", ("origin",), ("app",))
    assert git.options["--force"] == git.options["-f"] == ()
    assert git.options["-o"] == ("x", "…")
    assert (compose.subcommand, compose.operands) == ("compose up", ("web",))
    assert (tool.subcommand, tool.operands) == ("", ("b",))


def test_the_folder_follows_cd_and_options(tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    commands = parsed("cd a && ls; ls; git -C b log; make -C ..; cd $x && ls", tmp_path)
    folders = [each.folder for each in commands if each.program != "cd"]
    assert folders[:3] == [f"{tmp_path}/a", f"{tmp_path}/a/b", str(tmp_path)]
    assert folders[-1] == "…"


def test_effects_are_resolved_paths(tmp_path):
    (tmp_path / "a").mkdir()
    for name in ("x.log", "y.txt"):
        (tmp_path / "a" / name).write_text("")
    text = "cd a && cat *.txt > ../b; rm -r ../a; find . -name '*.log' -delete; ssh h rm c"
    found = {
        (each.path.removeprefix(f"{tmp_path}/"), each.kind, each.recursive)
        for command in parsed(text, tmp_path)
        if command.program != "ssh"
        for each in command.effects
        if each.kind != "open"
    }
    assert found == {
        *(("a/y.txt", "read", False), ("b", "write", False)),
        *(("a", "remove", True), ("a/x.log", "remove", False)),
    }


@pytest.mark.parametrize("name", ["folder", "effects"])
def test_bare_text_does_not_guess_where_it_runs(name):
    with pytest.raises(ValueError, match=r"write parse_commands\(e\)"):
        getattr(parse_commands("rm a")[0], name)


def test_an_extended_glob_that_negates(tmp_path):
    for name in ("a", "b", "c"):
        (tmp_path / name).write_text("")
    assert parsed("shopt -s extglob\nrm !(a|b)", tmp_path)[1:] == [
        Command("rm", ("c",), (), False, 2)
    ]
    assert parsed("!(rm a)", tmp_path)[0].arguments == ("a",)
