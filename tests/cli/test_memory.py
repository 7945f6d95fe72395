import os
import subprocess
import sys

import pytest
import torch

SCRIPT = """
import contextlib, torch
from spacy_xling.cli import main

with contextlib.suppress(SystemExit):
    main()
for rows in [*range(2, 102), 2]:
    x, weight = torch.ones(rows, 8), torch.ones(8, 8)
    torch.ops.mkldnn._linear_pointwise(x, weight, torch.ones(8), "none", [], "")
"""


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="No oneDNN.")
def test_the_command_forgets_old_kernels():
    environment = {k: v for k, v in os.environ.items() if "CACHE_CAPACITY" not in k}
    environment["ONEDNN_VERBOSE"] = "profile_create"
    log = subprocess.check_output(
        [sys.executable, "-c", SCRIPT, "--help"], env=environment, text=True
    )
    compiled = [line for line in log.splitlines() if "create:cache_miss" in line]
    assert sum("mb2ic8" in line or ",2x8:" in line for line in compiled) == 2
