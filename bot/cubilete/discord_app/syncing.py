"""Telling Discord about the commands, only when they have changed."""

import hashlib
import json
import logging
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from cubilete.model.errors import SetupError
from cubilete.store import Store, upkeep

log = logging.getLogger(__name__)


def invite_link(client: discord.Client) -> str:
    """Asks for no permissions: replies to interactions need none."""
    assert client.application_id
    return discord.utils.oauth_url(client.application_id, permissions=discord.Permissions.none())


async def sync_commands(
    tree: app_commands.CommandTree[Any], store: Store, guild_id: int | None
) -> None:
    application, translator = tree.client.application_id, tree.translator
    assert application
    assert translator
    commands = tree.get_commands()
    payload = [await command.get_translated_payload(tree, translator) for command in commands]
    digest = hashlib.sha256(json.dumps(payload, sort_keys=True).encode()).hexdigest()
    known = await store.read(lambda db: upkeep.synced_digests(db, application))
    guild, scope = discord.Object(guild_id) if guild_id else None, guild_id or 0
    if guild:
        tree.copy_global_to(guild=guild)
    try:
        # Discord is asked too, since someone may have cleared the commands there.
        if known.get(scope) == digest and len(await tree.fetch_commands(guild=guild)) == len(
            commands
        ):
            log.info("Commands are up to date")
            return
        await tree.sync(guild=guild)
    except discord.Forbidden:
        raise SetupError(
            f"The bot is not in the server {guild_id} (DISCORD_GUILD_ID). "
            f"Invite it with {invite_link(tree.client)} and start again."
        ) from None
    log.info(
        "Synced %d commands %s", len(commands), f"to server {guild_id}" if guild else "globally"
    )
    for former in known.keys() - {scope, 0}:  # or that server would list every command twice
        with suppress(discord.Forbidden, discord.NotFound):
            await tree.sync(guild=discord.Object(former))
    await store.write(lambda db: upkeep.note_synced(db, application, {scope: digest}))
