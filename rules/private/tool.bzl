"""Calls of the aot command."""

visibility("//rules/...")

GRAALVM_TOOLCHAIN = Label("//rules:toolchain_type")

def tool_args(ctx):
    """Returns the Args that follow the subcommand's name. A class path outgrows any command line."""
    args = ctx.actions.args()
    args.use_param_file("@%s", use_always = True)
    args.set_param_file_format("multiline")
    args.add("--bazel")
    return args

def add_text(args, flag, value):
    """Adds `flag=text` for each text in a user's value.

    Args:
      args: From tool_args.
      flag: The flag with its dashes, or None for positional arguments.
      value: A string, which may be empty for none; a list of strings; or a dict, for `key=value`.
    """
    if type(value) == "dict":
        texts = ["{}={}".format(*item) for item in value.items()]
    else:
        texts = value if type(value) == "list" else [value] if value else []
    for text in texts:
        # The param file would make two arguments of it.
        if "\n" in text or "\r" in text:
            fail("the attribute value %r holds a line break" % text)
        args.add(flag + "=" + text if flag else text)
