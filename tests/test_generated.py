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
        path.relative_to(folder.parent).as_posix()
        for folder in (ROOT / "hooktypes", ROOT / "stubs" / "hooktypes-stubs")
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(build_wheel(tmp_path)) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted


def test_every_stub_is_in_the_stubs_folder():
    assert list((ROOT / "hooktypes").rglob("*.pyi")) == []
