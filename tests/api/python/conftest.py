import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(os.environ.get("KILN_BUILD", "build")).resolve() / "api/python"))


@pytest.fixture
def engine():
    import kiln

    with kiln.Engine(opt_level=0) as engine:
        yield engine
