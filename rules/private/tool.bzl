"""Calls of the aot command, and the toolchains that they need."""

visibility("//rules/...")

GRAALVM_TOOLCHAIN = Label("//rules:toolchain_type")

CC_TOOLCHAIN = Label("@bazel_tools//tools/cpp:toolchain_type")

# Optional, so that we can say what is missing. Bazel still prefers a platform that has them.
JDK_TOOLCHAINS = [config_common.toolchain_type(GRAALVM_TOOLCHAIN, mandatory = False)]
BUILDER_TOOLCHAINS = JDK_TOOLCHAINS + [config_common.toolchain_type(CC_TOOLCHAIN, mandatory = False)]

COMPILE_GROUP = "native_image"

GRAALVM_ATTRS = {
    "graalvm": attr.label(doc = "A `graalvm_toolchain` to use in place of the registered one.", providers = [platform_common.ToolchainInfo], cfg = config.exec(COMPILE_GROUP)),
}

_NO_GRAALVM = """no GraalVM can build for {platform} on any execution platform. GraalVM builds only for the \
operating system that it runs on, and for another CPU only on Linux, unless --@rules_aot//rules:cross=false. \
Add a worker of the target's kind with --extra_execution_platforms, or build on such a machine."""

# Bazel adds the first two to the actions of Apple's toolchain, and Windows programs need the third.
_SYSTEM_ENVIRONMENT = {"linux": [], "macos": ["DEVELOPER_DIR", "SDKROOT"], "windows": ["SYSTEMROOT"]}

def tool_attr(command = "aot", cfg = "exec"):
    """Declares a dependency on one of our commands: a release's binary, or else its source."""
    return attr.label(default = "//rules/private/tools:" + command, allow_files = True, executable = True, cfg = cfg)

def find_graalvm(ctx, toolchains):
    """Takes the attribute `graalvm`, or else the resolved toolchain.

    Args:
      ctx: The rule's context.
      toolchains: Those of the rule or of one of its exec groups.

    Returns:
      A GraalVMInfo.
    """
    own = getattr(ctx.attr, "graalvm", None)
    toolchain = own[platform_common.ToolchainInfo] if own else toolchains[GRAALVM_TOOLCHAIN]
    if not toolchain:
        fail(_NO_GRAALVM.format(platform = ctx.fragments.platform.platform))
    return toolchain.graalvm

def expand(ctx, attribute, text):
    """Expands Make variables and the locations of the rule's data."""
    return ctx.expand_make_variables(attribute, ctx.expand_location(text, ctx.attr.data), {})

def tool_args(ctx):
    """Starts a param file, since a class path outgrows any command line.

    Args:
      ctx: The rule's context.

    Returns:
      The Args that follow the subcommand's name.
    """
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

def add_builder(args, graalvm, c):
    """Adds the flags with which every subcommand that runs the builder takes its toolchains.

    Args:
      args: From tool_args.
      graalvm: A GraalVMInfo.
      c: From c_toolchain.
    """
    args.add(graalvm.native_image, format = "--native-image=%s")
    args.add(graalvm.version, format = "--graalvm=%s")
    args.add(graalvm.distribution, format = "--distribution=%s")
    if graalvm.target:
        args.add(graalvm.target.cpu, format = "--target=linux-%s")
        args.add(graalvm.target.release.dirname, format = "--target-graalvm=%s")
    args.add(c.compiler, format = "--cc=%s")
    add_text(args, "--objcopy", c.toolchain.objcopy_executable if graalvm.os == "linux" else "")
    add_text(args, "--cc-flag", c.flags)
    add_text(args, "--link-flag", c.link_flags)
    add_text(args, "--cc-env", [name for name in c.env if name != "PWD"] + _SYSTEM_ENVIRONMENT[graalvm.os])
