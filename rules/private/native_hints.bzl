"""The native_hints rule."""

load("@rules_java//java/common:java_common.bzl", "java_common")
load("@rules_java//java/common:java_info.bzl", "JavaInfo")
load(":declaration.bzl", "write_declaration")
load(":providers.bzl", "NativeHintsInfo")

visibility("//rules/...")

_TYPES = " Each is a binary class name, `a.b.*` for a package, or `a.b.**` to add its subpackages."
_MARKED = "Annotations, by binary name. The classes and packages that bear one count as `%s`."

# These go into the declaration under their own names.
_DECLARED = {
    "bundles": attr.string_list(doc = "Resource bundles."),
    "condition": attr.string(doc = "A type without which the hints do not apply."),
    "data_binding": attr.string_list(doc = "Types that Jackson, Gson or fastjson2 read or write, with all that they carry." + _TYPES),
    "data_binding_annotations": attr.string_list(doc = _MARKED % "data_binding"),
    "initialize_at_build_time": attr.string_list(doc = "Classes and packages to initialize while the image is built."),
    "initialize_at_run_time": attr.string_list(doc = "Classes and packages to initialize when the image runs."),
    "jni": attr.string_list(doc = "Types whose members C code uses." + _TYPES),
    "reflection": attr.string_list(doc = "Types whose members are used by reflection." + _TYPES),
    "reflection_annotations": attr.string_list(doc = _MARKED % "reflection"),
    "resources": attr.string_list(doc = "Globs of class path resources. Those of libraries built from source need no hint."),
    "scan_packages": attr.string_list(doc = "Packages of published jars in which to seek annotations, besides those of your own organization and of the annotation's."),
    "serialization": attr.string_list(doc = "Types for Java serialization, with all that they carry." + _TYPES),
    "serialization_annotations": attr.string_list(doc = _MARKED % "serialization"),
}

_BY_TARGET = ["data_binding", "reflection", "serialization"]

def _native_hints_impl(ctx):
    entries = {name: getattr(ctx.attr, name) for name in _DECLARED}
    entries["proxies"] = [[name.strip() for name in proxy.split(",")] for proxy in ctx.attr.proxies]
    libraries = [dep[JavaInfo] for dep in ctx.attr.deps]
    for kind in _BY_TARGET:
        infos = [target[JavaInfo] for target in getattr(ctx.attr, kind + "_targets")]
        entries[kind + "_jars"] = [jar.path for info in infos for jar in info.runtime_output_jars]
        libraries.extend(infos)
    return [
        NativeHintsInfo(declarations = depset([write_declaration(ctx, entries)]), files = depset(ctx.files.srcs)),
        java_common.merge(libraries),
    ]

native_hints = rule(
    implementation = _native_hints_impl,
    doc = "Hints as a target. List it in the `deps` of a native_image, or in the `runtime_deps` of the library that needs it.",
    attrs = _DECLARED | {
        kind + "_targets": attr.label_list(doc = "Libraries whose own classes all count as `%s`." % kind, providers = [JavaInfo])
        for kind in _BY_TARGET
    } | {
        "deps": attr.label_list(doc = "Libraries and other hints to pass on.", providers = [JavaInfo]),
        "proxies": attr.string_list(doc = "Dynamic proxies, each as its interfaces in order, separated by commas."),
        "srcs": attr.label_list(doc = "GraalVM's JSON files and `native-image.properties`, or directories of them.", allow_files = True),
    },
    provides = [JavaInfo, NativeHintsInfo],
)
