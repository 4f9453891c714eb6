"""How macros hand their attributes to the targets that they declare."""

visibility("//rules/...")

def only(attributes, names):
    """Returns those of a dict of attributes that have one of the names."""
    return {name: value for name, value in attributes.items() if name in names}

def manual_tags(tags):
    """Returns the tags, which may be None, with `manual` among them."""
    tags = tags or []
    return tags if "manual" in tags else tags + ["manual"]
