"""native_image for several platforms at once: one set of inputs, and a compile for each."""

load(":compile.bzl", "COMPILE_ATTRS", "COMPILE_EXEC_GROUPS", "compile")
load(":inputs.bzl", "CompileInputsInfo", "INPUT_ATTRS", "compile_inputs")
load(":jvm.bzl", "declare_jvm", "native_image_jvm")
load(":macros.bzl", "manual_tags", "only")
load(":native_image.bzl", single_image = "native_image")
load(":outputs.bzl", "image_providers")
load(":providers.bzl", "NativeImageInfo", "NativeImageSetInfo")
load(":settings.bzl", "SETTING_ATTRS", "settings")
load(":tool.bzl", "GRAALVM_ATTRS", "JDK_TOOLCHAINS", "find_graalvm")

visibility("//rules/...")

_PLATFORMS = "//command_line_option:platforms"
_OUTER_PLATFORMS = str(Label(":outer_platforms"))

def _enter_impl(current, attr):
    return {_PLATFORMS: [str(attr.platform)], _OUTER_PLATFORMS: [str(platform) for platform in current[_PLATFORMS]]}

def _leave_impl(current, _attr):
    return {_PLATFORMS: current[_OUTER_PLATFORMS], _OUTER_PLATFORMS: []}

# Leaving undoes entering, so every platform's compile finds its inputs in the same configuration.
_enter = transition(implementation = _enter_impl, inputs = [_PLATFORMS], outputs = [_PLATFORMS, _OUTER_PLATFORMS])
_leave = transition(implementation = _leave_impl, inputs = [_OUTER_PLATFORMS], outputs = [_PLATFORMS, _OUTER_PLATFORMS])

def _native_image_inputs_impl(ctx):
    return [compile_inputs(ctx, ctx.attr.application, find_graalvm(ctx, ctx.toolchains), settings(ctx))]

native_image_inputs = rule(
    implementation = _native_image_inputs_impl,
    attrs = SETTING_ATTRS | INPUT_ATTRS | {"application": attr.string()},
    fragments = ["platform"],
    toolchains = JDK_TOOLCHAINS,
)

def _native_image_compile_impl(ctx):
    inputs = ctx.attr.inputs[0][CompileInputsInfo]
    return image_providers(ctx, inputs, compile(ctx, inputs, settings(ctx)))

native_image_compile = rule(
    implementation = _native_image_compile_impl,
    attrs = SETTING_ATTRS | COMPILE_ATTRS | GRAALVM_ATTRS | {
        "inputs": attr.label(cfg = _leave, providers = [CompileInputsInfo]),
        "platform": attr.label(providers = [platform_common.PlatformInfo]),
    },
    cfg = _enter,
    executable = True,
    exec_groups = COMPILE_EXEC_GROUPS,
    fragments = ["cpp", "platform"],
    provides = [NativeImageInfo],
)

def _native_image_set_impl(ctx):
    images = ctx.attr.images
    groups = [image[OutputGroupInfo] for image in images]
    return [
        DefaultInfo(
            files = depset(transitive = [image[DefaultInfo].files for image in images]),
            runfiles = ctx.runfiles().merge_all([image[DefaultInfo].default_runfiles for image in images]),
        ),
        NativeImageSetInfo(
            images = [image[NativeImageInfo] for image in images],
            repo_mapping = images[0][DefaultInfo].files_to_run.repo_mapping_manifest,
        ),
        OutputGroupInfo(**{name: depset(transitive = [group[name] for group in groups]) for name in groups[0] if not name.startswith("_")}),
    ]

native_image_set = rule(
    implementation = _native_image_set_impl,
    attrs = {"images": attr.label_list(providers = [NativeImageInfo])},
    provides = [NativeImageSetInfo],
)

def native_image(name, platforms = None, **kwargs):
    """Compiles a Java application into a native executable or shared library.

    Args:
      name: The target's name. `NAME.jvm` runs the same program on a JVM.
      platforms: Platforms to build for, in place of the current one. Each gets a target
        `NAME_PLATFORM` with its image in a folder of that name, and `NAME` stands for them all.
      **kwargs: The attributes of all executable rules, such as `args` for `bazel run`.
    """
    declare_jvm(native_image_jvm, name, name + ".inputs" if platforms else name, kwargs | ({"graalvm": None} if platforms else {}))
    if not platforms:
        single_image(name = name, **kwargs)
        return
    if type(platforms) != "list":
        fail("platforms must be a plain list of labels, since each becomes a target")

    everywhere = only(kwargs, ["compatible_with", "tags", "testonly"])
    native_image_inputs(
        name = name + ".inputs",
        application = name,
        visibility = ["//visibility:private"],
        **(only(kwargs, SETTING_ATTRS | INPUT_ATTRS) | everywhere | {"tags": manual_tags(kwargs.get("tags"))})
    )

    # Images keep their name, in folders of their own, since their runfiles may be merged.
    prefix = "lib" if kwargs.get("shared_library") else ""
    file_name = (kwargs.get("executable_name") or prefix + "%target%").replace("%target%", name.rpartition("/")[2])
    images = []
    for platform in platforms:
        image = "{}_{}".format(name, native.package_relative_label(platform).name)
        native_image_compile(
            name = image,
            inputs = name + ".inputs",
            platform = platform,
            **({key: value for key, value in kwargs.items() if key not in INPUT_ATTRS} | {"executable_name": image + "/" + file_name})
        )
        images.append(image)
    native_image_set(name = name, images = images, **(everywhere | only(kwargs, ["deprecation", "target_compatible_with", "visibility"])))
