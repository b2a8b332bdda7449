import gc
import os

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=25, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_collection_finish():
    gc.freeze()  # or every full collection searches all the imported modules again


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    os.environ["ECB_OFFLINE"] = "1"
    os.environ["ECB_CACHE"] = str(tmp_path_factory.mktemp("cache"))
