"""A TCP relay between a browser and a test's server, which can be as bad as a ward's Wi-Fi."""

import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

_DRIP_BYTES, _DRIP_SECONDS = 600, 0.02


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server_url):
        super().__init__(("127.0.0.1", 0), None)
        self.url, self.server_url = f"http://127.0.0.1:{self.server_address[1]}", server_url
        self._flowing, self._sockets = threading.Event(), []
        self._is_cut = self._drips = False
        self._flowing.set()

    def stall(self):
        """Nothing passes and nothing is lost, and neither end is told."""
        self._flowing.clear()

    def cut(self):
        """Closes every connection, loses what was held up, and takes no new one."""
        self._is_cut = True
        while self._sockets:
            _shut(self._sockets.pop())
        self._flowing.set()

    def mend(self, drips=False):
        """With `drips`, a page arrives bit by bit, so that its form is ahead of its result."""
        self._is_cut, self._drips = False, drips
        self._flowing.set()

    def finish_request(self, browser, _):
        if self._is_cut:
            return
        port = urlsplit(self.server_url).port
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as server:
            self._sockets += [browser, server]
            threading.Thread(target=self._pass_on, args=(browser, server), daemon=True).start()
            self._pass_on(server, browser)

    def _pass_on(self, source, target):
        with suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while data := source.recv(_DRIP_BYTES if self._drips else 1 << 16):
                self._flowing.wait()
                target.sendall(data)
                if self._drips:
                    time.sleep(_DRIP_SECONDS)
        _shut(target)


def _shut(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


@contextmanager
def relay_to(server_url):
    with Relay(server_url) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield relay
        finally:
            relay.cut()
            relay.shutdown()
