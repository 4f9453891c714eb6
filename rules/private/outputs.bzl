"""The files of a compiled image, and the providers that present them."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":class_path.bzl", "data_runfiles")
load(":providers.bzl", "NativeImageInfo")
load(":report.bzl", "report_page")
load(":tool.bzl", "expand")

visibility("//rules/...")

_LIBRARY_EXTENSIONS = {"linux": ".so", "macos": ".dylib", "windows": ".dll"}

def declare_outputs(ctx, os):
    """Declares the compile's outputs.

    Args:
      ctx: The image's context.
      os: The target's operating system.

    Returns:
      A dict of them, each under the name of its flag.
    """
    name = ctx.attr.executable_name.replace("%target%", ctx.label.name)
    if ctx.attr.shared_library:
        directory, slash, base = ctx.label.name.rpartition("/")
        name = name or directory + slash + ("" if os == "windows" else "lib") + base
        extension = _LIBRARY_EXTENSIONS[os]
    else:
        name = name or ctx.label.name
        extension = ".exe" if os == "windows" else ""
    return {
        "debug-info": ctx.actions.declare_directory(name + ".debug_info"),
        "headers": ctx.actions.declare_directory(name + ".include"),
        "libraries": ctx.actions.declare_directory(name + ".libs"),
        "log": ctx.actions.declare_file(name + ".log"),
        "out": ctx.actions.declare_file(name + extension),
        "report": ctx.actions.declare_directory(name + ".report"),
    }

def _cc_info(ctx, c, outputs):
    library = cc_common.create_library_to_link(
        actions = ctx.actions,
        cc_toolchain = c.toolchain,
        feature_configuration = c.features,
        dynamic_library = outputs["out"],
    )
    return CcInfo(
        compilation_context = cc_common.create_compilation_context(
            headers = depset([outputs["headers"]]),
            system_includes = depset([outputs["headers"].path]),
        ),
        linking_context = cc_common.create_linking_context(
            linker_inputs = depset([cc_common.create_linker_input(owner = ctx.label, libraries = depset([library]))]),
        ),
    )

def image_providers(ctx, inputs, compiled):
    """Presents a compiled image.

    Args:
      ctx: The image's context.
      inputs: Its CompileInputsInfo.
      compiled: From compile.

    Returns:
      All its providers.
    """
    outputs = compiled.outputs
    c = compiled.c
    runfiles = inputs.path.runfiles.merge(data_runfiles(ctx, ctx.attr.data))

    # On Windows a C program links with an import library, whose name only the builder knows.
    linkable = ctx.attr.shared_library and compiled.os != "windows"
    return ([_cc_info(ctx, c, outputs)] if linkable else []) + [
        DefaultInfo(
            executable = outputs["out"],
            files = depset([outputs["out"]]),
            runfiles = ctx.runfiles([outputs["libraries"]]).merge(runfiles),
        ),
        NativeImageInfo(
            class_path = inputs.path.jars,
            cpu = compiled.cpu,
            framework_jars = inputs.framework_jars,
            host_facts = c.host_facts,
            image = outputs["out"],
            inputs = inputs,
            libraries = outputs["libraries"],
            link = compiled.link,
            main_class = inputs.path.main_class,
            manifest = inputs.manifest,
            os = compiled.os,
            runfiles = runfiles,
            runtime_files = depset() if c.host_facts else c.toolchain.all_files,
            sbom = inputs.sbom,
            sysroot = c.toolchain.sysroot or "",
        ),
        OutputGroupInfo(
            _validation = [inputs.findings],
            check = [inputs.findings],
            debug_info = [outputs["debug-info"]],
            framework_jars = inputs.framework_jars,
            headers = [outputs["headers"]],
            libraries = [outputs["libraries"]],
            manifest = [inputs.manifest],
            report = [report_page(ctx, outputs["report"]), outputs["report"], outputs["log"]],
            sbom = [inputs.sbom],
        ),
        RunEnvironmentInfo({name: expand(ctx, "env", value) for name, value in ctx.attr.env.items()}),
    ]
