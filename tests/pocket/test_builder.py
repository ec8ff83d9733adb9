import json
import re
import sys
from pathlib import Path

import pytest

from cheney.tricks.errors import CheneyError
from pocket.builder import packages
from pocket.builder.output import RECORD, write_site
from pocket.builder.packages import LockedPackage, digest, fetched
from pocket.builder.site import site_files

FIRST = {"app-1/static/a.js": b"a", "app-1/b.js": b"b", "index.html": b"first"}
SECOND = {"app-2/static/a.js": b"c", "index.html": b"second"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_new_build_replaces_the_last_and_leaves_all_else(tmp_path):
    (tmp_path / "CNAME").write_bytes(b"mine")
    write_site(tmp_path, FIRST)
    (tmp_path / "app-1/b.js").write_bytes(b"edited")
    write_site(tmp_path, SECOND)
    assert contents(tmp_path) == SECOND | {"CNAME": b"mine", "app-1/b.js": b"edited"}
    assert not (tmp_path / "app-1/static").exists()


@pytest.mark.parametrize("built", [False, True])
def test_somebody_elses_page_stops_the_build_before_anything_is_written(tmp_path, built):
    if built:
        write_site(tmp_path, FIRST)
    (tmp_path / "index.html").write_bytes(b"my home page")
    before = contents(tmp_path)
    with pytest.raises(CheneyError, match=r"index\.html is not as cheney wrote it"):
        write_site(tmp_path, SECOND)
    assert contents(tmp_path) == before


def test_a_record_cannot_remove_a_file_outside_the_folder(tmp_path):
    (tmp_path / "notes").write_bytes(b"mine")
    (tmp_path / "site").mkdir()
    record = {"version": 1, "files": {"../notes": [digest(b"mine")]}}
    (tmp_path / "site" / RECORD).write_text(json.dumps(record))
    write_site(tmp_path / "site", FIRST)
    assert (tmp_path / "notes").exists()


def test_a_download_is_used_only_if_it_has_the_locked_hash(tmp_path, monkeypatch):
    write = "import pathlib; pathlib.Path('cards.tgz').write_bytes(b'cards')"
    monkeypatch.setattr(packages, "_npm", lambda _: [sys.executable, "-c", write])
    with pytest.raises(CheneyError, match="not the file that cheney was tested with"):
        fetched(LockedPackage("cards@1", "MIT", digest(b"other")), tmp_path)
    assert list(tmp_path.iterdir()) == []
    package = LockedPackage("cards@1", "MIT", digest(b"cards"))
    (tmp_path / package.sha256).write_bytes(b"car")
    assert fetched(package, tmp_path).read_bytes() == b"cards"


@pytest.fixture(scope="module")
def site():
    return site_files({"licences.txt": b"free"})


def test_every_reference_is_relative_and_is_in_the_site(site):
    page = site["index.html"].decode()
    assert set(re.findall(r'(?:href|src)="([^"]+)"', page)) <= site.keys()
    scripts = [name for name in site if name.endswith(".js")]
    assert len(scripts) > 20
    for name in scripts:
        for path in re.findall(r'from "([^"]+)";', site[name].decode()):
            assert Path("/", name, "..", path).resolve().as_posix().split("/", 1)[1] in site


def test_the_offline_copy_lists_every_file_by_its_hash(site):
    listed = json.loads(re.match(r"self\.site = (.*?);\n", site["offline.js"].decode(), re.S)[1])
    assert listed["hashes"] == {n: digest(file) for n, file in site.items() if n != "offline.js"}
    assert site_files({"licences.txt": b"free"}) == site
    assert listed["version"] not in site_files({"licences.txt": b"other"})["offline.js"].decode()
