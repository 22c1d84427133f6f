import pytest

from tests.support.loopback import Loopback


@pytest.fixture
async def discord(tmp_path):
    async with Loopback(tmp_path) as loopback:
        yield loopback
