import zipfile

from hooktypes.stubgen.__main__ import generated_files
from tests.wheel import ROOT, build_wheel


def test_generated_files_are_fresh():
    stale = [
        path for path, text in generated_files().items() if (ROOT / path).read_text("utf-8") != text
    ]
    assert stale == [], "run `make generate`"


def test_the_wheel_holds_the_package_its_data_and_the_stubs(tmp_path):
    wanted = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "hooktypes").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(build_wheel(tmp_path)) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("hooktypes/")} == wanted
