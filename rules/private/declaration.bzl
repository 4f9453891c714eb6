"""The JSON through which hints in BUILD files reach `aot merge`."""

visibility("//rules/...")

def write_declaration(ctx, entries):
    """Writes the entries that are not empty.

    Args:
      ctx: The rule's context.
      entries: A dict with the keys that the Go package hints reads.

    Returns:
      The file.
    """

    # Without a repository's canonical name, which differs between Bazel versions and root modules.
    label = "//{}:{}".format(ctx.label.package, ctx.label.name)
    file = ctx.actions.declare_file(ctx.label.name + ".hints.json")
    ctx.actions.write(file, json.encode({key: value for key, value in entries.items() if value} | {"label": label}))
    return file
