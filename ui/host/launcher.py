"""The `neurarium` command. It takes `--room`, and the options of `streamlit run`."""

import socket
import sys
from ipaddress import ip_address
from pathlib import Path
from unittest.mock import patch

import psutil
from streamlit import config
from streamlit.web import cli

_ROOT = Path(__file__).resolve().parents[2]
_streamlits_files = config.get_config_files


def main() -> None:
    options = [word for word in sys.argv[1:] if word != "--room"]
    if "--room" in sys.argv:
        options = [*room_options(), *options]
    if "--help" in options:
        print("With --room, it serves this computer's network, and prints the address to open.\n")
    with patch.object(config, "get_config_files", _ours_first):
        cli.main(["run", str(_ROOT / "app.py"), *options], prog_name="neurarium")


def room_options() -> list[str]:
    addresses = room_addresses()
    if not addresses:
        sys.exit("This computer is on no network. Join the room's, then start again.")
    if len(addresses) > 1:
        print(f"\n  This computer is on several networks. Also try: {', '.join(addresses[1:])}")
    return ["--server.address=0.0.0.0", f"--browser.serverAddress={addresses[0]}"]


def room_addresses() -> list[str]:
    """This computer's IPv4 addresses. A router's usual range is first, and Docker's is last."""
    is_up = {name: state.isup for name, state in psutil.net_if_stats().items()}
    found = [
        ip_address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and is_up.get(name)
    ]
    usable = [str(each) for each in found if not (each.is_loopback or each.is_link_local)]
    return sorted(usable, key=lambda text: text.startswith("172.") - text.startswith("192.168."))


def _ours_first(name: str) -> list[str]:
    """Later files win. Streamlit would read ours last, and so override the user's own."""
    return sorted(_streamlits_files(name), key=lambda f: Path(f).resolve().parents[1] != _ROOT)


if __name__ == "__main__":
    main()
