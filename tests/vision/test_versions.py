import dataclasses
import shutil
import subprocess
import sys

import pytest

from indexer.vision import heads
from indexer.vision.analysers import GLANCE, STUDY, BuiltIn
from indexer.vision.view import View


def test_a_version_changes_with_a_heads_file(tmp_path, monkeypatch):
    before = GLANCE.version
    monkeypatch.setattr(heads, "WEIGHTS", shutil.copytree(heads.WEIGHTS, tmp_path / "weights"))
    monkeypatch.setattr(heads, "version", heads.version.__wrapped__)
    assert dataclasses.replace(GLANCE).version == before
    shutil.copyfile(heads.path("settings"), heads.path("scenes"))
    assert dataclasses.replace(GLANCE).version != before


@pytest.mark.parametrize(
    "analyser",
    [each for each in (GLANCE, *STUDY) if isinstance(each, BuiltIn)],
    ids=lambda analyser: analyser.name,
)
def test_a_version_covers_every_head_that_is_read(analyser, photo):
    read = set()

    class Watched(View):
        def head(self, name):
            read.add(name)
            return super().head(name)

    analyser.find(Watched(photo("astronaut.png").reduce(4), studying=analyser is not GLANCE))
    assert read == {"surfaces", "embedding", *analyser.heads}


def test_reading_versions_loads_no_vision_library():
    script = (
        "import sys; from indexer.vision.analysers import GLANCE; GLANCE.version;"
        "print(*{'cv2', 'onnxruntime', 'torch', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
