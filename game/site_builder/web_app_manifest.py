"""The web app manifest, which a browser needs to install the site."""

import json

APP_NAME = "One-Night Arcade"
ICON_SIZES = (192, 512)  # PNG renderings of icon.svg, padded for a circular mask
BACKGROUND_COLOR = "#151827"


def format_web_app_manifest(start_url: str, icon_urls: dict[int, str]) -> str:
    """Return the manifest as JSON. `icon_urls` is keyed by size in pixels.

    It has no `id`, so `start_url` identifies the app, and forks on one origin install separately.
    """
    manifest = {
        "name": APP_NAME,
        "short_name": "Arcade",
        "start_url": start_url,
        "scope": "./",
        "display": "standalone",
        "background_color": BACKGROUND_COLOR,
        "theme_color": BACKGROUND_COLOR,
        "icons": [
            {"src": url, "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
            for size, url in icon_urls.items()
        ],
    }
    return json.dumps(manifest, indent=2)
