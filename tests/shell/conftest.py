import pytest

FILES = (
    *(".env", ".env.local", ".env.example", ".profile", "README.md", "notes.env.md"),
    *("my secrets.txt", "app/.env", "app/environment.py", "secrets/key.pem"),
)


def make_project(root):
    """The folder in which the rows of `paths.jsonl` were recorded."""
    for name in FILES:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("KEY=a\n")
    (root / "link").symlink_to(".env")
    (root / "vault").symlink_to("secrets")
    return root


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    return make_project(tmp_path / "project")
