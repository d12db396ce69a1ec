import shutil

import pytest
from hypothesis import settings

from game.site_builder.paths import NODE_MODULES_DIRECTORY, PACKAGE_DIRECTORY, PROJECT_DIRECTORY
from game.site_builder.wheel import PROJECT_FILENAMES

pytest.register_assert_rewrite("tests.tetris.boards", "tools.page_driver")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def checkout(tmp_path):
    """Return the directory of a copy of the project that the test may edit."""
    directory = tmp_path / "my arcadé"
    shutil.copytree(PACKAGE_DIRECTORY, directory / "game")
    for name in PROJECT_FILENAMES:
        shutil.copy(PROJECT_DIRECTORY / name, directory)
    unused_files = shutil.ignore_patterns("*.map", "*.ts", "*.cts", "@mdn", "axe-core", "docs")
    shutil.copytree(NODE_MODULES_DIRECTORY, directory / "node_modules", symlinks=True, ignore=unused_files)
    return directory
