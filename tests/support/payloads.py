"""The JSON that Discord sends, with only the fields that discord.py needs."""

APPLICATION = 900 << 22
WHEN = "2026-01-01T00:00:00+00:00"
MANAGE_CHANNELS = 1 << 4


def user(user_id):
    bot = user_id == APPLICATION
    return {
        "id": str(user_id),
        "username": f"user{user_id}",
        "discriminator": "0",
        "avatar": None,
        "bot": bot,
    }


def member(permissions=0):
    return {"roles": [], "joined_at": WHEN, "flags": 0, "permissions": str(permissions)}


def application():
    names = {"id": str(APPLICATION), "name": "Cubilete", "description": "", "icon": None}
    return names | {
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
    }


def guild(guild_id):
    return {"id": str(guild_id), "name": "server", "unavailable": False, "member_count": 1}


def channel(channel_id, guild_id, parent_id, archived):
    if guild_id is None:
        return {"id": str(channel_id), "type": 1, "recipients": []}
    found = {
        "id": str(channel_id),
        "guild_id": str(guild_id),
        "name": "mesa",
        "type": 0,
        "position": 0,
    }
    if parent_id is None:
        return found
    metadata = {"archived": archived, "auto_archive_duration": 60, "archive_timestamp": WHEN}
    counts = {"message_count": 0, "member_count": 1, "owner_id": "1"}
    return found | counts | {"type": 11, "parent_id": str(parent_id), "thread_metadata": metadata}


def blank_message(message_id, channel_id):
    empty = {
        name: [] for name in ("embeds", "components", "attachments", "mentions", "mention_roles")
    }
    ids = {"id": str(message_id), "channel_id": str(channel_id), "author": user(APPLICATION)}
    times = {"timestamp": WHEN, "edited_timestamp": None}
    return (
        empty
        | ids
        | times
        | {
            "type": 20,
            "content": "",
            "flags": 0,
            "pinned": False,
            "tts": False,
            "mention_everyone": False,
        }
    )


def interaction(
    interaction_id,
    kind,
    data,
    *,
    user_id,
    guild_id,
    channel_id=200,
    parent_id=None,
    archived=False,
    locale="en-US",
    permissions=0,
    upload_limit=10 << 20,
    user_installed=False,
):
    payload = {
        "id": str(interaction_id),
        "application_id": str(APPLICATION),
        "token": f"interaction-token-{interaction_id}",
        "version": 1,
        "type": kind,
        "data": data,
        "locale": locale,
        "channel_id": str(channel_id),
        "channel": channel(channel_id, guild_id, parent_id, archived),
        "attachment_size_limit": upload_limit,
        "authorizing_integration_owners": {"1": str(user_id)}
        if user_installed
        else {"0": str(guild_id or 0)},
    }
    if guild_id is None:
        return payload | {"user": user(user_id), "context": 1}
    return payload | {
        "guild_id": str(guild_id),
        "context": 0,
        "member": member(permissions) | {"user": user(user_id)},
    }


def command(name, options):
    """Options are text, numbers and booleans; `("user", id)` is a user."""
    given, resolved = [], {"users": {}, "members": {}}
    for key, value in options.items():
        if isinstance(value, tuple):
            resolved["users"][str(value[1])] = user(value[1])
            resolved["members"][str(value[1])] = member()
            given.append({"name": key, "type": 6, "value": str(value[1])})
        else:
            given.append(
                {"name": key, "type": {str: 3, int: 4, bool: 5}[type(value)], "value": value}
            )
    root, *subcommand = name.split()
    if subcommand:
        given = [{"name": subcommand[0], "type": 1, "options": given}]
    return {"id": "1", "name": root, "type": 1, "options": given, "resolved": resolved}
