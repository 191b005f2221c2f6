"""The texts under which a query looks for each category."""

from ..columns import Input


def spellings(source: Input) -> dict[str, list[str]]:
    """Each category's name, and what else the reading of its column may give for it."""
    found, shortened = {name: [name] for name in source.categories}, set(needless_fractions(source))
    for alias, name in source.aliases.items():
        if alias not in shortened:
            found[name].append(alias)
    return found


def needless_fractions(source: Input) -> list[str]:
    """Aliases such as 2.0. The reading drops their .0, which spares every test a second spelling."""
    owners = {name: name for name in source.categories} | source.aliases
    return [alias for alias, name in source.text_aliases.items() if alias[-2:] == ".0" and owners[alias[:-2]] == name]
