"""The websocket half of the loopback Discord: identify, heartbeat, dispatch and resume."""

import json
from collections import deque

from aiohttp import web

from tests.support import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11


class Shard:
    """One session. Events sent while it is disconnected are replayed when it resumes."""

    def __init__(self, socket):
        self.socket, self.sequence, self.sent = socket, 0, deque(maxlen=1000)

    async def dispatch(self, name, data):
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": name, "s": self.sequence, "d": data})
        self.sent.append((self.sequence, frame))
        if self.socket is not None and not self.socket.closed:
            await self.socket.send_str(frame)

    async def drop(self):
        socket, self.socket = self.socket, None
        await socket.close(code=4000)

    async def resume(self, socket, after):
        while missed := [(n, frame) for n, frame in self.sent if n > after]:
            after, frame = missed[0]
            await socket.send_str(frame)
        self.socket = socket
        await self.dispatch("RESUMED", {})


class Gateway:
    def __init__(self, guilds, shard_count):
        self.guilds, self.shard_count = guilds, shard_count
        self.shards, self.identified, self.resumes = {}, [], 0

    def shard_of(self, guild_id):
        return (int(guild_id or 0) >> 22) % self.shard_count

    async def serve(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            message = frame.json()
            if message["op"] == HEARTBEAT:
                await socket.send_json({"op": HEARTBEAT_ACK, "d": None})
            elif message["op"] == IDENTIFY:
                await self._identify(socket, message["d"], f"ws://{request.host}/gateway")
            elif message["op"] == RESUME:
                self.resumes += 1
                await self.shards[int(message["d"]["session_id"])].resume(
                    socket, message["d"]["seq"]
                )
        return socket

    def ready(self, number, guilds):
        """Each server is unavailable until its GUILD_CREATE, which in an outage does not come."""
        return {
            "user": payloads.user(payloads.APPLICATION),
            "application": {"id": str(payloads.APPLICATION), "flags": 0},
            "session_id": str(number),
            "resume_gateway_url": self._url,
            "shard": [number, self.shard_count],
            "guilds": [{"id": str(guild), "unavailable": True} for guild in guilds],
        }

    async def _identify(self, socket, identity, url):
        number, shard, self._url = identity.get("shard", [0])[0], Shard(socket), url
        guilds = [guild for guild in self.guilds if self.shard_of(guild) == number]
        await shard.dispatch("READY", self.ready(number, guilds))
        for guild in guilds:
            await shard.dispatch("GUILD_CREATE", payloads.guild(guild))
        self.shards[number] = shard
        self.identified.append(identity)
