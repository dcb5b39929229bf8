"""Generated from the tables of `programs/` by `make generate`. Do not edit."""

BUILD_WORDS = (
    "parallel", "printf", "xargs",
)  # fmt: skip
WITH_SUBCOMMANDS = (
    "apk", "apt", "apt-get", "aws", "az", "brew", "bun", "cargo", "composer", "deno", "dnf",
    "docker", "docker compose", "docker-compose", "dotnet", "fly", "flyctl", "gcloud", "gem", "gh",
    "git", "glab", "go", "helm", "kubectl", "nerdctl", "npm", "oc", "pip", "pipx", "pnpm", "podman",
    "podman compose", "podman-compose", "poetry", "ruff", "supabase", "systemctl", "terraform",
    "tofu", "uv", "yarn", "yum",
)  # fmt: skip
FIND_FILES = (
    "7z", "7za", "ack", "ag", "bsdtar", "bunzip2", "bzip2", "chattr", "chgrp", "chmod", "chown",
    "claude plugin disable", "claude plugin remove", "claude plugin uninstall", "cp", "diff",
    "egrep", "fd", "fdfind", "fgrep", "find", "gfind", "ggrep", "git am", "git apply",
    "git archive", "git cat-file", "git checkout", "git checkout-index", "git clean", "git diff",
    "git diff-tree", "git format-patch", "git grep", "git log", "git mv", "git read-tree",
    "git reset", "git restore", "git rm", "git show", "git stash", "git switch", "git whatchanged",
    "grep", "gtar", "gunzip", "gzip", "hooktypes init", "hooktypes install", "hooktypes uninstall",
    "mv", "patch", "pip uninstall", "pipx uninstall", "poetry remove", "rg", "rgrep", "rimraf",
    "rm", "rsync", "scp", "setfacl", "tar", "trash", "trash-put", "ugrep", "unxz", "unzip",
    "uv pip uninstall", "uv remove", "uv tool uninstall", "xz", "zgrep", "zip",
)  # fmt: skip
MAY_REMOVE = (
    "7z", "7za", "bsdtar", "bunzip2", "bzip2", "cp", "ed", "emacs", "ex", "find", "gfind", "git am",
    "git apply", "git checkout", "git checkout-index", "git clean", "git mv", "git restore",
    "git rm", "gtar", "gunzip", "gzip", "install", "link", "ln", "mv", "nano", "nvim", "patch",
    "rimraf", "rm", "rmdir", "rsync", "scp", "shred", "sponge", "sudoedit", "tar", "tee", "trash",
    "trash-put", "truncate", "unlink", "unxz", "unzip", "vi", "vim", "xz", "zip",
)  # fmt: skip
