"""Makes lit run each case of the GoogleTest programs that `add_unit_test` builds."""

import os

import lit.formats

config = globals()["config"]

config.name = "pwadvise-unit"
config.test_format = lit.formats.GoogleTest(".", "-test")
config.test_source_root = config.test_exec_root = os.path.join(config.build_dir, "test", "unit")
