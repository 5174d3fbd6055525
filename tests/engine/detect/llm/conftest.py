import pytest

from tests.engine.detect.llm.fixture import gguf_file
from tests.engine.detect.llm.servers import chat_server


@pytest.fixture(scope="session")
def model_file():
    return gguf_file()


@pytest.fixture
def server(engine):
    """A stand-in that the settings name."""
    with chat_server() as server:
        engine.settings_file.update({"llm.base_url": server.url})
        yield server
