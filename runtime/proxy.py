"""Proxy configuration from environment variables, which discord.py doesn't read itself."""

import logging
from urllib.request import getproxies, proxy_bypass

log = logging.getLogger(__name__)


def get_discord_proxy() -> str | None:
    """Return the proxy URL from HTTPS_PROXY or ALL_PROXY, or None if unset or excluded by NO_PROXY."""
    proxies = getproxies()
    proxy = proxies.get("https") or proxies.get("all")
    if not proxy or proxy_bypass("discord.com"):
        return None
    proxy_url = proxy if "://" in proxy else f"http://{proxy}"
    if not proxy_url.lower().startswith(("http://", "https://")):
        log.warning("Only an HTTP proxy can be used, so the bot connects to Discord directly")
        return None
    return proxy_url
