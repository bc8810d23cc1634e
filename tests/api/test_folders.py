import os

import pytest

FOLDERS = "/api/v1/folders/"


def test_a_folder_is_added_with_what_to_leave_out(admin, tmp_path):
    added = admin.post(FOLDERS, {"path": str(tmp_path), "excludes": ["*.gif"]})

    assert added.status_code == 201
    assert admin.get(FOLDERS).json()["results"] == [added.json()]
    assert (added.json()["path"], added.json()["excludes"]) == (str(tmp_path), ["*.gif"])


def test_excluding_and_forgetting_leave_the_files_alone(admin, on_disk):
    paths = [on_disk(name)[1] for name in ("a.jpg", "drafts/b.jpg")]
    url = f"{FOLDERS}{admin.get(FOLDERS).json()['results'][0]['id']}/"

    assert admin.patch(url, {"excludes": ["drafts/"]}).json()["files"] == 1
    assert admin.delete(url).status_code == 204
    assert admin.get("/api/v1/photos/").json()["count"] == 0
    assert all(path.exists() for path in paths)


@pytest.mark.parametrize("path", ["", "relative", "{}/missing", "{}/a\0b", "~nobody-here/x"])
def test_a_bad_path_adds_nothing(admin, tmp_path, path):
    assert admin.post(FOLDERS, {"path": path.format(tmp_path)}).status_code == 400
    assert admin.get(FOLDERS).json()["count"] == 0


def test_the_picker_lists_only_visible_directories(admin, tmp_path):
    for name in "b", "A", ".hidden", os.fsdecode(b"caf\xe9"):
        (tmp_path / name).mkdir()
    (tmp_path / "photo.jpg").touch()
    (tmp_path / "loop").symlink_to("loop")

    listing = admin.get("/api/v1/directories/", {"path": f"{tmp_path}/b/.."}).json()
    assert (listing["path"], listing["parent"]) == (str(tmp_path), str(tmp_path.parent))
    assert [each["name"] for each in listing["directories"]] == ["A", "b", "caf\ufffd"]
    assert admin.get("/api/v1/directories/", {"path": tmp_path / "photo.jpg"}).status_code == 400
