"""Collects what JavaInfo does not tell about a class path."""

load("@rules_java//java/common:java_info.bzl", "JavaInfo")
load(":providers.bzl", "NativeFrameworkInfo", "NativeHintsInfo")

visibility("//rules/...")

ClassPathInfo = provider(
    doc = "Facts about a target and everything on its run-time class path.",
    fields = {
        "coordinates": "depset of (File, string): jars with their Maven coordinates.",
        "declarations": "depset of File: as in NativeHintsInfo.",
        "frameworks": "depset of NativeFrameworkInfo.",
        "hint_files": "depset of File: the files of NativeHintsInfo.",
        "main_class": "string: that of the target itself, if it is a java_binary.",
        "own_jars": "depset of File: jars that are built from source.",
        "runfiles": "runfiles: those of the libraries' data, without the jars.",
    },
)

_EDGES = ["data_binding_targets", "deps", "exports", "reflection_targets", "runtime_deps", "serialization_targets"]
_COORDINATES_TAG = "maven_coordinates="

def _targets(attrs, name):
    value = getattr(attrs, name, None)
    return value if type(value) == "list" else []

def data_runfiles(ctx, data):
    """Returns the runfiles that a `data` attribute stands for."""
    return ctx.runfiles(transitive_files = depset(transitive = [target[DefaultInfo].files for target in data])).merge_all(
        [target[DefaultInfo].default_runfiles for target in data],
    )

def _class_path_aspect_impl(target, ctx):
    attrs = ctx.rule.attr
    if getattr(attrs, "neverlink", False):
        return []
    deps = [dep[ClassPathInfo] for edge in _EDGES for dep in _targets(attrs, edge) if ClassPathInfo in dep]
    jars = [output.class_jar for output in target[JavaInfo].java_outputs] if JavaInfo in target else []
    tagged = [tag.removeprefix(_COORDINATES_TAG) for tag in getattr(attrs, "tags", []) if tag.startswith(_COORDINATES_TAG)]
    hints = [target[NativeHintsInfo]] if NativeHintsInfo in target else []

    # The data of a native_trace is its workload's, and none of the image's.
    data = [] if hints else _targets(attrs, "data")

    # Rules that compile have resources; those that import or pass on another's jars have none.
    is_own = hasattr(attrs, "resources") and not hints
    return [ClassPathInfo(
        coordinates = depset([(jar, text) for jar in jars for text in tagged], transitive = [dep.coordinates for dep in deps]),
        declarations = depset(transitive = [dep.declarations for dep in deps + hints]),
        frameworks = depset([target[NativeFrameworkInfo]] if NativeFrameworkInfo in target else [], transitive = [dep.frameworks for dep in deps]),
        hint_files = depset(transitive = [dep.hint_files for dep in deps] + [info.files for info in hints]),
        main_class = getattr(attrs, "main_class", ""),
        own_jars = depset(jars if is_own else [], transitive = [dep.own_jars for dep in deps]),
        runfiles = data_runfiles(ctx, data).merge_all([dep.runfiles for dep in deps]),
    )]

class_path_aspect = aspect(implementation = _class_path_aspect_impl, attr_aspects = _EDGES)

def class_path(ctx, deps = None, base = None):
    """Returns what the `binary` and `deps` of an image put on its class path.

    Args:
      ctx: The context of a rule that applies class_path_aspect to both attributes.
      deps: Libraries to take in place of both, and to put behind base.
      base: An earlier result.

    Returns:
      A struct with the jars, the main class and the fields of ClassPathInfo.
    """
    binaries = [ctx.attr.binary] if not base and ctx.attr.binary else []
    deps = deps or ctx.attr.deps
    bases = [base] if base else []
    infos = bases + [target[ClassPathInfo] for target in binaries + deps if ClassPathInfo in target]
    return struct(
        # Preorder is the order in which java_binary runs them.
        jars = depset(
            transitive = [path.jars for path in bases] + [_binary_jars(binary) for binary in binaries] + [dep[JavaInfo].transitive_runtime_jars for dep in deps],
            order = "preorder",
        ),
        coordinates = depset(transitive = [info.coordinates for info in infos]),
        declarations = depset(transitive = [info.declarations for info in infos]),
        frameworks = depset(transitive = [info.frameworks for info in infos]),
        hint_files = depset(transitive = [info.hint_files for info in infos]),
        main_class = base.main_class if base else ctx.attr.main_class or (infos[0].main_class if binaries else ""),
        own_jars = depset(transitive = [info.own_jars for info in infos]),
        runfiles = ctx.runfiles().merge_all([info.runfiles for info in infos]),
    )

def _binary_jars(binary):
    compilation = binary[JavaInfo].compilation_info
    if not compilation:
        fail("binary: {} is no java_binary; list libraries in deps".format(binary.label))
    return compilation.runtime_classpath

def _format_coordinates(pair):
    return "--coordinates={}={}".format(pair[0].path, pair[1])

def add_processor_path(args, deps):
    """Adds the libraries that only the AOT steps get.

    Args:
      args: From tool_args.
      deps: Targets with class_path_aspect.

    Returns:
      Their jars.
    """
    jars = depset(transitive = [dep[JavaInfo].transitive_runtime_jars for dep in deps], order = "preorder")
    args.add_all(jars, format_each = "--processor-path=%s")
    args.add_all(depset(transitive = [dep[ClassPathInfo].coordinates for dep in deps if ClassPathInfo in dep]), map_each = _format_coordinates)
    return jars

def add_class_path(args, path, framework_jars = []):
    """Adds the flags with which every subcommand takes a class path.

    Args:
      args: From tool_args.
      path: From class_path.
      framework_jars: From process.
    """
    args.add_all(framework_jars, format_each = "--framework-jar=%s")
    args.add_all(path.jars, format_each = "--classpath=%s")
    args.add_all(path.coordinates, map_each = _format_coordinates)
    args.add_all(path.own_jars, format_each = "--own=%s")
