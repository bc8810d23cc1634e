import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
@pytest.mark.parametrize("added", [0, 19])
def test_the_background_child_never_asks_for_more_priority(added):
    script = f"import os, indexer.child as c; os.nice({added}); c.give_way(); print(os.nice(0))"
    niceness = int(subprocess.check_output([sys.executable, "-c", script]))
    assert niceness == max(10, min(19, os.nice(0) + added))
