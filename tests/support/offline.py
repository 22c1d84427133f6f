"""An audit hook that keeps tests, and the processes that they start, away from the real Discord."""

LOOPBACK = (None, "", "127.0.0.1", "::1", "localhost")


def refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if (host.decode() if isinstance(host, bytes) else host) not in LOOPBACK:
        raise PermissionError(f"tests may only reach loopback, not {host}")
