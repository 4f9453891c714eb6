"""zlib as a toolchain.

As a plain dependency it would be analysed first, and for a platform that GraalVM cannot serve the
user would see a complaint about zlib's C toolchain in place of our own explanation.
"""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

visibility("//rules/...")

ZLIB_TOOLCHAIN = Label(":zlib_toolchain_type")

def _zlib_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(library = ctx.attr.library)]

zlib_toolchain = rule(implementation = _zlib_toolchain_impl, attrs = {"library": attr.label(providers = [CcInfo])})

def zlib_archive(library):
    """Finds zlib's archive.

    Args:
      library: A target with CcInfo.

    Returns:
      Its one static library.
    """
    archives = [
        linked.pic_static_library or linked.static_library
        for linker_input in library[CcInfo].linking_context.linker_inputs.to_list()
        for linked in linker_input.libraries
    ]
    if len(archives) != 1 or not archives[0]:
        fail("static_zlib: {} must provide exactly one static library".format(library.label))
    return archives[0]
