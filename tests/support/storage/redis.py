"""A Redis server of the tests' own, which they may stop and start."""

import subprocess
import time

import redis

from tests.support.storage.postgresql import free_port


class Redis:
    def __init__(self, *options):
        self._options = options
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        command = ["redis-server", "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self._process = subprocess.Popen([*command, *self._options], stdout=subprocess.DEVNULL)
        while self._process.poll() is None:
            try:
                return self.execute("PING")
            except (redis.AuthenticationError, redis.ResponseError):
                return None  # It is up, and a test has made it refuse.
            except redis.ConnectionError:
                time.sleep(0.02)
        raise RuntimeError("redis-server did not start")

    def execute(self, *command):
        with redis.Redis.from_url(self.url, retry=None) as client:
            return client.execute_command(*command)

    def stop(self):
        self._process.kill()
        self._process.wait()
