"""Queries on MDN's browser compatibility data for the oldest supported browsers."""

import json
import re
from functools import cache
from pathlib import Path

import tinycss2

OLDEST_BROWSER_VERSIONS = {
    "safari": "16.4",
    "safari_ios": "16.4",
    "chrome": "111",
    "chrome_android": "111",
    "samsunginternet_android": "22",
    "firefox": "115",
}


@cache
def load_compatibility_data():
    return json.loads(
        (Path(__file__).parents[2] / "node_modules/@mdn/browser-compat-data/data.json").read_bytes()
    )


def parse_version(version):
    return [float(part) for part in version.lstrip("≤").replace("preview", "999").split(".")] + [0]


def is_supported_in_version(statement, version):
    """Return whether the support `statement` covers `version`, without a flag or prefix."""
    version_added = statement.get("version_added")
    version_removed = statement.get("version_removed")
    if {"flags", "prefix", "alternative_name"} & set(statement) or not version_added:
        return False
    is_removed = isinstance(version_removed, str) and parse_version(version_removed) <= parse_version(version)
    return not is_removed and (
        version_added is True or parse_version(version_added)[:2] <= parse_version(version)[:2]
    )


def is_supported(feature):
    """Return whether every browser in OLDEST_BROWSER_VERSIONS supports the data entry `feature`."""
    while "__compat" not in feature:
        feature = next(iter(feature.values()))
    for browser, version in OLDEST_BROWSER_VERSIONS.items():
        statements = feature["__compat"]["support"][browser]
        if not any(
            is_supported_in_version(statement, version)
            for statement in (statements if type(statements) is list else [statements])
        ):
            return False
    return True


def list_unsupported_apis():
    """Return [interface, name] for each global, method and property that a supported browser lacks."""
    matches = []
    for interface, members in (
        load_compatibility_data()["api"] | load_compatibility_data()["javascript"]["builtins"]
    ).items():
        matches += [] if is_supported(members) else [["Window", interface]]
        for name, member in members.items():
            if name not in ("__compat", interface) and not is_supported(member):
                matches.append([interface, name.removesuffix("_static")])
    return matches


def find_entries(tree, name):
    """Yield every entry of `tree` with the key `name`, at any depth."""
    for key, branch in tree.items():
        if key == name:
            yield branch
        elif key != "__compat":
            yield from find_entries(branch, name)


def find_css_features(nodes, is_prelude=False):
    """Yield (name, data entries) for each property, keyword, function, selector and at-rule."""
    css = load_compatibility_data()["css"]
    for previous_node, node in zip([None, *nodes], nodes):
        if node.type in ("at-rule", "qualified-rule"):
            if node.type == "at-rule":
                yield "@" + node.at_keyword, [css["at-rules"][node.at_keyword]]
                if node.at_keyword == "supports":  # its rules apply only where they are supported
                    continue
            if node.type == "qualified-rule":
                yield from find_css_features(node.prelude, is_prelude=True)
            if getattr(node, "at_keyword", "") != "property":
                yield from find_css_features(tinycss2.parse_blocks_contents(node.content))
        elif node.type == "declaration":
            if not node.name.startswith("--"):
                property_entry = css["properties"].get(node.name, {})
                yield node.name, [property_entry] if property_entry else []
                keywords = [part.value for part in node.value if part.type == "ident"]
                yield from (
                    (f"{node.name}: {keyword}", [property_entry[keyword]])
                    for keyword in keywords
                    if keyword in property_entry
                )
            yield from find_css_features(node.value)
        elif is_prelude and previous_node == ":" and node.type in ("ident", "function"):
            name = node.name if node.type == "function" else node.value
            yield ":" + name, list(find_entries(css["selectors"], name))
        elif node.type == "function" and node.name not in ("var", "env", "minmax", "repeat"):
            yield node.name + "()", list(find_entries(css["types"], node.name))
        elif node.type == "dimension" and re.fullmatch(r"r?(lh|cap|ic)|r(ex|ch)", node.unit):
            yield node.unit, [css["types"]["length"][node.unit]]
        if node.type == "function" or node.type.endswith(" block"):
            yield from find_css_features(
                node.arguments if node.type == "function" else node.content, is_prelude
            )


def find_unsupported_css(text):
    features = find_css_features(tinycss2.parse_stylesheet(text))
    return {name for name, matches in features if not any(map(is_supported, matches))}
