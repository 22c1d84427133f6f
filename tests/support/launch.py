"""Runs a module as `__main__`, with discord.py pointed at the loopback server.

Usage: python -m tests.support.launch URL MODULE [ARGUMENT ...]
"""

import runpy
import sys

import discord.gateway
import discord.http
import yarl

from tests.support.offline import refuse_other_hosts

if __name__ == "__main__":
    sys.addaudithook(refuse_other_hosts)
    url, module = sys.argv[1:3]
    del sys.argv[1:3]
    discord.http.Route.BASE = f"{url}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url).with_scheme("ws") / "gateway"
    runpy.run_module(module, run_name="__main__", alter_sys=True)
