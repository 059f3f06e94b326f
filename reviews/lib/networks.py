"""Which network addresses the server may connect to."""

from collections.abc import Iterable
from ipaddress import IPv4Network, IPv6Network, ip_network

from ssrfguard import Policy

Network = IPv4Network | IPv6Network

PRIVATE: tuple[Network, ...] = tuple(
    map(
        ip_network,
        (
            "127.0.0.0/8",
            "10.0.0.0/8",
            "172.16.0.0/12",
            "192.168.0.0/16",
            "100.64.0.0/10",
            "::1/128",
            "fc00::/7",
        ),
    )
)
"""All that can be allowed. Link-local addresses, where clouds keep credentials, are not among them."""
# Two more places where clouds keep credentials, which lie inside those ranges.
_NEVER = (ip_network("100.100.100.200/32"), ip_network("fd00:ec2::254/128"))


def parse_range(typed: str) -> str:
    """A private range, or one address, in CIDR notation."""
    try:
        network = ip_network(typed, strict=False)
    except ValueError:
        raise ValueError("Give a range like 10.1.0.0/16, or one address. A host name will not do.") from None
    if not any(_holds(each, network) for each in PRIVATE) or network in _NEVER:
        raise ValueError(
            f"Public addresses need no range, and reserved ones get none. "
            f"Give one within {', '.join(map(str, PRIVATE))}."
        )
    return str(network)


def policy(allowed: Iterable[Network], port: int = 443) -> Policy:
    """Public addresses, and those in the allowed ranges."""
    networks = list(allowed)
    for never in _NEVER:
        networks = [part for each in networks for part in _without(each, never)]
    return Policy(allowed_networks=tuple(networks), allowed_ports=frozenset({80, 443, port}))


def _holds(outer: Network, inner: Network) -> bool:
    return inner.network_address in outer and inner.broadcast_address in outer


def _without(network: Network, hole: Network) -> Iterable[Network]:
    return network.address_exclude(hole) if _holds(network, hole) else [network]  # type: ignore[arg-type]
