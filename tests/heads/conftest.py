from contextlib import ExitStack

import pytest

from tests.heads.rigs import Rig


@pytest.fixture
def plug_in(tmp_path):
    with ExitStack() as stack:

        def plug(make):
            rig = Rig.plug_in(make, tmp_path)
            stack.callback(rig.wire.unplug)
            stack.callback(lambda: hasattr(rig, "mounted") and rig.mounted.close())
            return rig

        yield plug
