"""What the words of a spec mean to `Runs` and `RunsOnly`."""

import pickle

import pytest

from hooktypes import MatcherError, Runs, RunsOnly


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
        ("find -delete", ["find -- . -delete", "find . -name -- -delete"], ["find -name -delete"]),
        ("find -name *.py", ["find -name a.py"], ["find -name a.c"]),
        ("tar -x", ["tar xzf a", "tar -xf a"], ["tar tf x", "tar -t -f x"]),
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
    for other in ("&& Get-Item -Force", "(Get-Item -Force a)", "; $a = Get-Item -Force b"):
        assert not powershell(f"git push {other}")
        assert powershell(f"git push -f {other}")
    assert not RunsOnly("ls").matches({"tool": "PowerShell", "command": "ls"})


ALLOWED = RunsOnly(
    *("ls", "cat", "echo", "printf", "find", "xargs", "env", "sh", "git status|log"),
    *("git clean -n", "uv run pytest", "python -m ruff check", "./gradlew test", "bash t.sh"),
)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "ls -la | cat -n && git status",
            "git --no-pager log",
            "ls 2>&1 >/dev/null",
            "'ls' a/*.py",
        ),
        *('echo "$HOME $(echo a)"', "cat <a <<E\nrm\nE", "ls # rm", "git clean -dn", "ls\n"),
        *('for f in a/*; do cat "$f"; done', "ls -- *", "find . -name '*'", "uv run pytest -q"),
        *(
            "python -m ruff check .",
            "./gradlew test",
            "echo $((3))",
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
        *("ls *.py", "ls ?a", "ls [-]a", "git log --out*", 'for f in *; do cat "$f"; done'),
        *("git log $range", 'echo "$(git log)"', "find . -exec cat {} +", "ls | xargs cat"),
        *('for f in a/*; do git log "${f#a/}"; done', "uv run pytest --basetemp=src"),
        *("python -m ruff check --fix", "python ruff check -m", "git clean -n --no-dry-run"),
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
        *("git.*push", "!git push", "git push --force.*"),
        *("git restore !--staged", "git push ~--dry-run", "git reset --hard|git clean -f"),
        *("git push|git pull", "npm publish|yarn publish", "terraform destroy|tofu destroy"),
        *("git reset --hard|clean -f", "rm -rf|git clean", "curl *|sh", "git push\ngit pull"),
        *("git push -f,--force", "git push -f, --force", "git push {-f,--force}", "git push ..."),
        *("git push -f/--force", "git push [-f]", "git push --force?", "git push \u2014force"),
    ],
)
def test_a_malformed_spec_is_refused_with_a_fix(spec):
    for kind in (Runs, RunsOnly):
        with pytest.raises(MatcherError) as refusal:
            kind(spec)
        assert refusal.value.fix


@pytest.mark.parametrize(
    "spec",
    [
        *("git push -f|--force|+*", "npm|yarn publish", "sudo npm|yarn install", "git --help|help"),
        *("git checkout -f|. -q", "find -exec rm {}", "pip install a[b]", "cut -d,x", "[ -f"),
        *("docker rm|rmi -f", "kubectl apply|delete -n prod", "chmod 777|a+rwx", "ls -?"),
    ],
)
def test_a_spec_that_only_looks_like_a_slip_is_taken(spec):
    assert Runs(spec).spec.text == spec


@pytest.mark.parametrize(
    "spec, unless, matching, exempt",
    [
        (
            "kubectl apply|delete",
            "--dry-run",
            [
                *("kubectl apply -f a", "kubectl apply --dry-run -f a; kubectl delete b"),
                *("kubectl apply $DRY", "kubectl apply --dry-run$x", "kubectl apply --dry-run=$x"),
                *("kubectl apply ${x:---dry-run}", "kubectl apply --dry-run=none"),
                *("kubectl apply -n --dry-run", "kubectl apply -- --dry-run"),
                *("kubectl apply # --dry-run", "kubectl apply --dry-run --dry-run=false"),
                *("if a; then d=--dry-run; fi; kubectl apply $d", "kubectl apply --dry-run '"),
                "kubectl apply -f --dry-run",
            ],
            [
                *("kubectl apply --dry-run=client -f a", "kubectl --dry-run delete pod a"),
                *('kubectl apply -f "$f" --dry-run=server', "d=--dry-run; sudo kubectl apply $d"),
                *("rtk kubectl apply --dry-run", "/bin/kubectl apply --server-side --dry-run"),
            ],
        ),
        (
            "git clean",
            "-n|--dry-run",
            ["git clean -f", "git clean -fe -n", "git clean -n --no-dry-run"],
            ["git clean -fdn", "git -C a clean --dry-run"],
        ),
        ("git stash", ["list", "git stash show"], ["git stash drop list"], ["git stash show -p"]),
        (
            "git push",
            "origin fix/*",
            ["git push origin main", "git push origin fix/$x"],
            ["git push -u origin fix/a"],
        ),
        (
            "kubectl delete",
            "-n dev",
            ["kubectl delete a -n dev -n prod"],
            ["kubectl -ndev delete a"],
        ),
        ("rm -r", "build|dist", ["rm -r build src", "rm -r src"], ["rm -rf build/ dist"]),
        ("rm -r", "/tmp/*", ["rm -r /tmp/a /b", "rm -r /tmp/../a"], ["rm -rf /tmp/a /tmp/b"]),
        (
            "git restore",
            "--staged",
            ["git restore a"],
            ["git restore --staged a", "git restore -S a"],
        ),
    ],
)
def test_unless(spec, unless, matching, exempt):
    rule = Runs(spec, unless=unless)
    assert [text for text in matching + exempt if rule.matches(text)] == matching


@pytest.mark.parametrize("unless", ["", [""], None, 5, "!-n", "-n; ls"])
def test_a_malformed_unless_is_refused(unless):
    with pytest.raises(MatcherError):
        Runs("git clean", unless=unless)


def test_an_approval_keeps_unless():
    approval = Runs("git push", unless="--force").for_approval()
    assert approval == RunsOnly("git push", unless="--force")
    texts = ["git push a", "git push --forc", "git push -uf", "git push $x", "git push; ls"]
    assert [text for text in texts if approval.matches(text)] == ["git push a"]


@pytest.mark.parametrize(
    "spec, approved, others",
    [
        ("npm run test*", ["npm run test:unit -- a", "npm -s run test"], ["npm run a -- test"]),
        ("git status|ls-*", ["git ls-files -m", "git status"], ["git rm status", "git -p ls-tree"]),
        ("cat *.md", ["cat -n a.md", "cat *.md"], ["cat a b.md", "cat ../../a.md"]),
        ("pytest tests/*", ["pytest -q tests/a.py"], ["pytest -p a tests/b", "pytest a tests/b"]),
        ("git log *", ["git log -1", "git log a"], ["git log --output=a"]),
        ("git -C a status", ["git -C a status"], ["git -C a -C b status", "git status"]),
        ("kubectl -n dev *", ["kubectl -n dev get a"], ["kubectl -n a get a"]),
        ("kubectl -n get", [], ["kubectl -n get delete a"]),
        ("node --version", ["node --version"], ["node a.js --version"]),
        ("python -m pytest", ["python -m pytest -q a"], ["python a.py -m pytest"]),
        ("ruff check --fix", ["ruff check --fix a"], ["ruff check --fix -o a"]),
        ("find -delete", ["find a -delete"], ["find a -delete -fprint b"]),
        ("git diff --output=a", ["git diff --output a"], ["git diff --output=a --output=b"]),
        ("git", ["git -C a log"], ["git -c core.pager=a log", "git --exec-path=a log"]),
        ("git branch", ["git branch -avv"], ["git branch -D a", "git branch --move a b"]),
        ("git fetch", ["git fetch a"], ["git fetch --upload-pack=a b"]),
        ("git grep", ["git grep -n a"], ["git grep -Oa b", "git grep --open-files-in-pager b"]),
        ("sort", ["sort -u a", "sort -o /dev/null"], ["sort -uo a", "sort --compress-prog=a"]),
        (
            "sed",
            ["sed -n '/error/,$p;1,5p' a", "sed s/we/w/g"],
            ["sed -ni p a", "sed 'w a'", "sed s/a/b/e", "sed -f a"],
        ),
        ("awk", ["awk 'NR>1 {print $1}' a"], ["awk '{print > \"a\"}'", "awk 'BEGIN{system(1)}'"]),
        ("go test", ["go test ./... -run A"], ["go test -exec a", "go test --toolexec=a"]),
        ("gh api", ["gh api a -q .b"], ["gh api -X DELETE a", "gh api a -f b=c"]),
        ("less", ["less +G a", "less +/a$ b"], ["less +!a b", "less +G '+|a' b", "less -k a b"]),
        (
            "curl",
            ["curl -w '%{http_code}' a"],
            ["curl -w '%output{a}' b", "curl '-sw%output{a}' b", "curl --write-out @a b"],
        ),
        ("date", ["date +%s"], ["date -s now"]),
        ("sed", ["sed -n p a"], ["sed --in p a"]),
        ("find", ["find -- . -ls"], ["find -- . -delete", "find . -name -- -delete"]),
        ("sort", ["sort -- -o a"], ["sort -T -- -o a"]),
        ("tar", ["tar tzf a"], ["tar xf a", "tar fc a b"]),
        ("uniq", ["uniq -c a"], ["uniq a b"]),
        ("dd", ["dd if=a"], ["dd if=a of=b"]),
        ("make test|lint", ["make test lint -j 4"], ["make test deploy", "make test CC='rm a'"]),
        ("pytest", ["pytest --co -q"], ["pytest --config-f=a"]),
        ("tool", ["tool -v a"], ["tool --write a", "tool -- rm a", "tool git push"]),
    ],
)
def test_what_one_spec_approves(spec, approved, others):
    assert [text for text in approved + others if RunsOnly(spec).matches(text)] == approved


@pytest.mark.parametrize(
    "prefix",
    [
        *("docker run --oom-score-adj 5 --blkio-weight 9 -it img", "docker --new a exec c"),
        *("podman container run --new img", "docker compose --new a run --new b web"),
        *("sudo --new a --newer", "timeout --new a 5", "uv --new a run --new b", "env --new a"),
        *("xargs --process-slot-var A", "kubectl --new a exec --new b pod --", "ssh -Z a host"),
        *("op run --", "aws-vault exec a --", "tool a --", "tool -x a", "./as-admin", "pnpm"),
        *("nix develop -c", "kubectl run a --image=b --", "python -X dev -Wignore -m"),
        *("docker run --entrypoint=env img", "tool -- sudo", "tool sudo -u a", "rtk proxy"),
        *("doppler run -p a -c dev --", "docker create img", "gh codespace ssh -c a --", "just a"),
        *("python3 tools/wrap.py", "cargo watch --", "vagrant ssh --", "screen -dmS a", "fd -x"),
        "cargo make --",
    ],
)
def test_an_unlisted_option_or_wrapper_hides_no_command(prefix):
    assert Runs("git push -f").matches(f"{prefix} git push -f")
    assert Runs("prisma migrate reset").matches(f"{prefix} prisma migrate reset")
    assert not Runs("git push -f").matches(f"{prefix} git push")


def test_a_spec_without_a_subcommand_is_guessed_only_after_dashes():
    texts = ["tool -- rm -r a", "tool x -- A=1 rm -r a", "docker run --new a img rm -r a"]
    texts += ["tool sh -c 'rm -r a'", "rtk sudo rm -r a", "nix develop .#a -c rm -r a"]
    others = ["tool rm -r a", "git log -- rm -r", "cargo run -- rm -r", "f() { :; }; f -- rm -r"]
    assert [text for text in texts + others if Runs("rm -r").matches(text)] == texts


def test_shell_text_among_the_words_of_an_unfamiliar_program():
    texts = ["tool 'cd a && git push'", "tool --command 'git push'", "tool bash -c 'git push'"]
    texts += ["yarn exec 'git push'", "pwsh -NoProfile -Command 'git push'", "at 9 <<< 'git push'"]
    texts += ["aws ecs execute-command --command 'git push'", "fish --command='git push'"]
    texts += ["hyperfine -N 'git push'", "hyperfine -w 3 a 'git push'", "hyperfine -p 'git push' a"]
    others = ["tool --note 'git push'", "tool 'never git push'", "gh pr comment 'git push'"]
    others += ["hooktypes explain --command 'git push'", "python3 a.py 'git push'"]
    assert [text for text in texts + others if Runs("git push").matches(text)] == texts


def test_a_spec_knows_the_other_spelling_of_a_listed_option():
    assert Runs("git push --force").matches("git push -uf")
    assert Runs("git push -uf").matches("git push --set-upstream --force")
    assert Runs("curl -X DELETE").matches("curl --request DELETE a")
    assert not Runs("git push -f").matches("git push --force-with-lease")


def test_matchers_are_values():
    for rule in (Runs("a b", unless="-n"), RunsOnly("a", "b", unless=["-n", "c"]), RunsOnly("a")):
        assert pickle.loads(pickle.dumps(rule)) == rule == eval(repr(rule))
    assert Runs("a b", unless="-n") != Runs("a b")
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
