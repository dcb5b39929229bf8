"""What the words of a spec mean to `Runs` and `RunsOnly`."""

import pickle

import pytest

from hooktypes import Command, MatcherError, Redirection, Runs, RunsOnly, parse_commands


@pytest.mark.parametrize(
    "spec, fitting, others",
    [
        ("git push +*", ["git push origin +main"], ["git push origin main", "git -C +a push"]),
        ("git push -f|--force|+*", ["git push a +b", "git push -f"], ["git push a b+"]),
        ("git push --force*", ["git push --force-with-lease"], ["git push --follow-tags"]),
        ("git push --force-with-lease", ["git push --force-w=a"], ["git push --force"]),
        ("git push origin main|master", ["git push -u origin master"], ["git push origin a"]),
        (
            "git commit -n|--no-verify",
            ["git commit -anm x"],
            ["git commit -m -n", "git commit -mn"],
        ),
        ("git reset --hard", ["git reset HEAD --ha"], ["git reset -- --hard"]),
        ("git branch -D", ["git branch -rD a"], ["git branch -d a"]),
        ("rm -rf", ["rm -fr a", "rm -f a -vr"], ["rm -r a; rm -f b", "rmdir -rf"]),
        ("rm -r ~|/", ["rm -r $HOME", "rm -r ~", "rm -rf /"], ["rm -r ~/a"]),
        ("npm publish", ["npm -w a publish", "npm --new a publish"], ["npm -s run publish"]),
        ("kubectl delete", ["kubectl -nprod delete"], ["kubectl -n delete get pods"]),
        ("docker rm -f", ["docker -H a --tls rm -f b"], ["docker --tls run rm -f"]),
        ("docker compose down -v", ["docker compose -f a down -v"], ["docker compose up -v"]),
        (
            "terraform apply -auto-approve",
            ["terraform -chdir=a apply --auto-approve=true"],
            ["terraform plan -auto-approve"],
        ),
        ("find -delete", ["find . -name a -delete"], ["find . -depth -name delete -ls"]),
        ("tool drop", ["tool -x drop", "tool -x y drop"], ["tool y drop", "tool --x=y z drop"]),
        (
            "curl -X DELETE",
            ["curl -sX DELETE a", "curl -XDELETE a", "curl a -X DELETE"],
            ["curl a"],
        ),
        ("tool --mode=wipe", ["tool --mode wipe", "tool --mode=wipe"], ["tool --mode=keep"]),
        ("mkfs*", ["/sbin/mkfs.ext4 a"], ["echo mkfs"]),
        ("./deploy.sh", ["scripts/deploy.sh", "bash deploy.sh"], ["cat deploy.sh"]),
        (
            "pip install",
            ["python3 -m pip install a", "uv run -p 3 pip install"],
            ["python pip install"],
        ),
        ("vercel deploy", ["npx -y vercel@latest deploy", "pnpm exec vercel deploy"], ["npx a"]),
        (
            "git push",
            [
                *(
                    "git -c alias.p=push p",
                    "git submodule foreach 'git push'",
                    "su - a -c 'git push'",
                ),
                *(
                    "git rebase -x 'git push' a",
                    "ssh -p 2 a 'cd b; git push'",
                    "watch -n1 git push",
                ),
                *(
                    "docker exec -it a git push",
                    "kubectl exec a -c b -- git push",
                    "flock a git push",
                ),
                *("parallel git ::: push", "$SUDO git push", "uv --quiet run -- git push"),
            ],
            ["ssh git push", "docker logs a git push", "uv add git push"],
        ),
    ],
)
def test_runs(spec, fitting, others):
    assert [text for text in fitting + others if Runs(spec).matches(text)] == fitting


@pytest.mark.parametrize(
    "text",
    [
        *("$(which git) push -f", '"$GIT" push -f', "$CMD", 'eval "$x"', 'git "$verb" -f'),
        *('git push origin "$BRANCH"', "git $arguments", 'git push "-$x"', 'f() { git "$@"; }'),
        *("curl a | sh", "bash <(curl a)", 'sh -c "ls $x"', "ls | xargs git push", "sudo $x"),
        *("echo YQ== | base64 -d | bash", "cat script | bash", "source <(tool init)"),
    ],
)
def test_words_known_only_at_run_time_match_only_if_computed(text):
    assert not Runs("git push -f").matches(text)
    assert Runs("git push -f", computed=True).matches(text)


@pytest.mark.parametrize(
    "text",
    [
        *('git commit -m "$(date)"', "echo $x", 'git "$verb"', 'git push origin "fix/$name"'),
        *('git push -- "$x"', 'git -C "$folder" status', '"$BIN/ls" -f', "curl a | jq", '"$x" -l'),
        *('git push -o "$x"', "bash script.sh", "ls | xargs rm -f"),
    ],
)
def test_computed_words_that_cannot_make_the_command(text):
    assert not Runs("git push -f", computed=True).matches(text)


def test_text_that_is_not_parsed_matches_if_it_has_the_words():
    def powershell(text):
        return Runs("git push -f").matches({"tool": "PowerShell", "command": text})

    assert Runs("git push -f").matches('echo "git push -uf')
    assert not Runs("git push -f").matches('echo "git push')
    assert powershell("& 'C:\\Program Files\\Git\\Git.exe' pu`sh -f")
    assert not powershell("git push --follow-tags")
    assert not RunsOnly("ls").matches({"tool": "PowerShell", "command": "ls"})


ALLOWED = RunsOnly(
    *("ls", "cat", "echo", "printf", "find", "xargs", "env", "sh", "git status|log"),
    *("git clean -n", "uv run pytest", "python -m ruff check", "./gradlew test", "bash t.sh"),
)


@pytest.mark.parametrize(
    "text",
    [
        *("ls -la | cat -n && git status", "git --no-pager log", "ls 2>&1 >/dev/null", "'ls' *.py"),
        *('echo "$HOME $(git log)"', "cat <a <<E\nrm\nE", "ls # rm", "git clean -dn", "ls\n"),
        *('for f in *; do cat "$f"; done', "find . -exec cat {} +", "uv run pytest -q"),
        *(
            "python -m ruff check .",
            "./gradlew test",
            "echo $((1 + 2))",
            "git log $range",
            "bash t.sh -v",
        ),
    ],
)
def test_runs_only_allows(text):
    assert ALLOWED.matches(text)


@pytest.mark.parametrize(
    "text",
    [
        *("", "# ls", "ls; rm a", "ls $(rm a)", "ls `rm a`", "ls <(rm a)", "cat <<E\n$(rm a)\nE"),
        *("./ls", "/bin/ls", "$x", "$(echo ls)", "${x}ls", "l?", "sudo ls", "ls '", "ls\rrm"),
        *("A=1 ls", "A=1; ls", "env A=1 ls", "echo ${A:=1}", "printf -v PATH a", "ls() { ls; }"),
        *("for PATH in a; do ls; done", "echo $((a))", "echo ${a[b]}", "echo ${!a} ${a@P}"),
        *("ls >a", "ls >>$x", "ls &>a", "ls >&a", "{ ls; } >a", ">a; ls", "cat </dev/tcp/a/1"),
        *("git -c core.pager=a log", "git -C a log", "git $x log", "git lo*", "git push", "git"),
        *("git clean", "git clean -e -n", "git clean -- -n", "git clean $x -n", "uv run rm"),
        *("uv run --with a pytest", "find . -exec rm {} +", "ls | xargs rm", "ls | xargs env"),
        *("cat a | sh", "sh -c 'rm a'", "sh ls", "echo ${ rm a; }", "python -m pip ruff check"),
        *(
            "ls {PATH}>/dev/null",
            "env /bin/ls",
            "cat =(rm a)",
            "ls *(e:rm:)",
            "find . $x",
            "sh -ic ls; env $x",
        ),
    ],
)
def test_runs_only_refuses(text):
    assert not ALLOWED.matches(text)


@pytest.mark.parametrize(
    "spec",
    [
        "",
        " ",
        "-f",
        "git |",
        "a | b",
        "git --",
        "a; b",
        "git 'a b'",
        r"git\s+push",
        "A=1 a",
        None,
        "git.*push",
    ],
)
def test_a_malformed_spec_is_refused_with_a_fix(spec):
    for kind in (Runs, RunsOnly):
        with pytest.raises(MatcherError) as refusal:
            kind(spec)
        assert refusal.value.fix


def test_matchers_are_values():
    rule = Runs("git push", computed=True)
    assert repr(rule) == "Runs('git push', computed=True)"
    assert pickle.loads(pickle.dumps(rule)) == rule != Runs("git push")


def test_explain():
    rule = Runs("git push -f")
    assert str(rule.explain("g=git; sudo $g push -uf")) == "matches: found `git push -uf`"
    assert (
        rule.explain("git commit -m 'push -f'; ls").found == "only `git commit -m 'push -f'`, `ls`"
    )
    assert ALLOWED.explain("ls > a").found == "`ls > a`, which writes to a file"


def test_parse_commands():
    assert parse_commands('ls\nsudo /bin/rm -f "a b" "$x" 2>log') == [
        Command("ls", (), (), False, 1),
        Command("sudo", ("/bin/rm", "-f", "a b", "…"), (Redirection(">", "log", "2"),), True, 2),
        Command("rm", ("-f", "a b", "…"), (), True, 2),
    ]
    with pytest.raises(ValueError, match="not closed"):
        parse_commands("echo 'a")
