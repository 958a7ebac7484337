"""Launcher that runs a module like `python -m`, with discord.py restricted to the loopback Discord.

Usage: child.py API_URL GATEWAY_URL MODULE [ARGUMENT...]
"""

import os
import runpy
import socket
import sys
import time

import discord
import yarl


def check_host(host):
    if host != "127.0.0.1":
        raise PermissionError(f"a bot under test may only reach 127.0.0.1, not {host}")


def restrict_to_loopback():
    connect, getaddrinfo = socket.socket.connect, socket.getaddrinfo

    def connect_loopback_socket(self, address):
        if self.family != socket.AF_UNIX:
            check_host(address[0])
        return connect(self, address)

    def resolve_loopback_host(host, *arguments, **options):
        check_host(host)
        return getaddrinfo(host, *arguments, **options)

    socket.socket.connect, socket.getaddrinfo = connect_loopback_socket, resolve_loopback_host


def advance_clock(seconds):
    import time_machine  # a module-level import would count toward the bot's memory

    time_machine.travel(time.time() + seconds).start()


def main():
    if seconds := float(os.environ["LOOPBACK_CLOCK_AHEAD"]):
        advance_clock(seconds)
    _, api_url, gateway_url, module, *arguments = sys.argv
    discord.http.Route.BASE = api_url
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway_url)
    restrict_to_loopback()
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__", alter_sys=True)  # or workers would import this file


if __name__ == "__main__":
    main()
