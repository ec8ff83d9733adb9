"""Where the pages listen, and the addresses at which a phone can find them."""

import argparse
import errno
import ipaddress
import os
import re
import socket
import threading
import webbrowser

import ifaddr

from cheney.tricks.errors import CheneyError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 5252
# Virtual machines, containers and VPNs. Windows gives a description, others a short name.
_VIRTUAL_ADAPTER = re.compile(
    r"^(br-|bridge1\d\d|cni|feth|ipsec|lx[cd]|podman|ppp|u?tun|tap|veth|virbr|vnic|wg|zt)"
    r"|anyconnect|docker|fortinet|hamachi|hyper-v|nordlynx|pangp|parallels|tailscale|tunnel"
    r"|vbox|virtual|vmnet|vmware|vpn|wintun|wireguard|zerotier",
    re.IGNORECASE,
)
_IPHONE_HOTSPOT = ipaddress.IPv4Network("172.20.10.0/28")
_HOME_NETWORKS = ipaddress.IPv4Network("192.168.0.0/16")
_SHARED_SPACE = ipaddress.IPv4Network("100.64.0.0/10")  # Tailscale's addresses


class PortError(CheneyError):
    """The port that was asked for cannot be had."""


def add_server_options(parser: argparse.ArgumentParser) -> None:
    """Add `--port`, `--lan` and `--no-browser` to a command that serves pages."""
    group = parser.add_argument_group("pages")
    group.add_argument(
        "--port",
        type=int,
        metavar="P",
        help=f"serve the pages on this port (default: {USUAL_PORT}, or any free one)",
    )
    group.add_argument(
        "--lan",
        action="store_true",
        help="let a phone on the same network open the pages (default: this computer only)",
    )
    group.add_argument("--no-browser", action="store_true", help="do not open a browser")


def listen(port: int | None, lan: bool, usual: int | None = None) -> socket.socket:
    """Listen on `port`. With none given, take the usual one, or any if that is busy."""
    if port is None:
        try:
            return listen(usual or USUAL_PORT, lan)
        except PortError:
            port = 0
    if not 0 <= port <= 65535:
        raise PortError(f"There is no port {port}. Give --port a number up to 65535.")
    host, other = ("", LOOPBACK) if lan else (LOOPBACK, "")
    try:
        if port:
            _try_binding(other, port)
        return socket.create_server((host, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        raise PortError(f"Port {port} {cause}. Choose another, or leave out --port.") from error


def _try_binding(host: str, port: int) -> None:
    """Raise OSError if another program has this address.

    macOS and Windows let one program listen on loopback and another on every address, on one port.
    Only the same address twice is refused. Nothing listens here, so no firewall asks.
    """
    with socket.socket() as trial:
        if os.name != "nt":  # as `create_server` does, so that a port just closed counts as free
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        trial.bind((host, port))


def is_loopback(address: str) -> bool:
    """Whether an IP address can be reached from this computer only."""
    return ipaddress.ip_address(address).is_loopback


def lan_addresses() -> list[str]:
    """This computer's addresses on its networks, the likeliest for a phone first."""
    found = [
        (adapter.nice_name, ipaddress.IPv4Interface((entry.ip, entry.network_prefix)))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str)
    ]
    found.sort(key=lambda pair: _unlikeliness(*pair))
    return [str(own.ip) for _, own in found if not (own.ip.is_loopback or own.ip.is_link_local)]


def _unlikeliness(adapter: str, own: ipaddress.IPv4Interface) -> tuple[bool, ...]:
    """A sort key: the signs that no phone is on a network, the strongest first."""
    return (
        own.ip not in _IPHONE_HOTSPOT,
        bool(_VIRTUAL_ADAPTER.search(adapter)) or own.network.prefixlen > 30,
        own.ip in _SHARED_SPACE,
        int(own.ip) == int(own.network.network_address) + 1,  # this computer is the router
        own.ip not in _HOME_NETWORKS,
    )


def open_in_browser(url: str) -> threading.Thread:
    """Open a page on this computer. Some browsers do not return until they are closed."""
    opening = threading.Thread(target=webbrowser.open, args=(url,), daemon=True)
    opening.start()
    return opening
