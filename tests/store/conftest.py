import pytest

from tests.support.campaign import play_campaign


@pytest.fixture
async def campaign(game):
    return await play_campaign(game)
