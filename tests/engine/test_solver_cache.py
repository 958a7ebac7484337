import os
import subprocess
import sys

import pytest

from engine.solver import warm_up_solver


@pytest.mark.slow
def test_truncated_cache_is_recompiled(tmp_path):
    def is_compiled_on_start():
        command = [
            sys.executable,
            "-c",
            "from services.workers import process; print(process.prepare_solver())",
        ]
        output = subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})
        return output.strip() == b"True"

    assert is_compiled_on_start()
    for pattern, size in (("*.nbi", 0), ("*.nbc", 100)):
        for file in tmp_path.rglob(pattern):
            os.truncate(file, size)
        assert is_compiled_on_start()
        assert not is_compiled_on_start()


def test_loading_the_cached_solver_does_not_initialize_the_compiler():
    warm_up_solver()
    script = "import sys, engine.solver as s; s.warm_up_solver(); print('numba.np.linalg' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
