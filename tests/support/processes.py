"""The real program, as a child process that can reach only loopback."""

import asyncio
import os
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOKEN = "loopback.test.token"
SETTINGS = (
    "DISCORD_",
    "DATABASE_URL",
    "SHARD_",
    "METRICS_",
    "LOG_LEVEL",
    "MAX_PENDING",
    "BACKUPS",
    "CUBILETE_",
    "RAILWAY_",
)


async def eventually(condition, seconds=60):
    """The bound only stops a hang; nothing is being timed."""
    async with asyncio.timeout(seconds):
        while not (result := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return result


class Program:
    @classmethod
    async def start(cls, url, folder, *arguments, module="cubilete", stdin=b"", **settings):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(SETTINGS)}
        home = {
            "PYTHONPATH": os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)])),
            "XDG_DATA_HOME": str(folder),
            "HOME": str(folder),
            "LANG": "C",
        }
        self = cls()
        self.process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tests.support.launch", url, module, *map(str, arguments)),
            cwd=folder,
            env=inherited | home | {"LC_ALL": "", **{k: str(v) for k, v in settings.items()}},
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self.process.stdin.write(stdin)
        self.process.stdin.close()
        self.output, self._reading = "", asyncio.create_task(self._read())
        return self

    async def _read(self):
        async for line in self.process.stdout:
            self.output += line.decode()

    async def wait(self):
        async with asyncio.timeout(120):
            await self._reading
            return await self.process.wait()

    async def stop(self, signal):
        if self.process.returncode is None:
            self.process.send_signal(signal)
        return await self.wait()
