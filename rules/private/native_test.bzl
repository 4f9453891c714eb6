"""The native_test macro."""

load("@rules_java//java:java_library.bzl", "java_library")
load(":jvm.bzl", "declare_jvm", "native_jvm_test")
load(":macros.bzl", "only")
load(":native_image.bzl", "native_image_test")

visibility("//rules/...")

# JUnit's AOT step generates it.
_MAIN_CLASS = "rulesaot.junit.Launcher"

_LIBRARY_ONLY = ["javacopts", "plugins", "resource_strip_prefix", "resources"]

def native_test(name, srcs = None, deps = [], runtime_deps = [], test_libraries = [], **kwargs):
    """Compiles JUnit 5 tests into a native executable and runs it.

    Args:
      name: The test's name. `NAME.jvm` runs the same tests and AOT output on a JVM.
      srcs: Java sources. All their tests run.
      deps: What srcs need to compile, and native_hints.
      runtime_deps: What the tests need only to run, such as JUnit's engine and launcher.
      test_libraries: Libraries whose own tests run too.
      **kwargs: `resources`, `resource_strip_prefix`, `javacopts` and `plugins` as for a java_library, and the
        attributes of all tests.
    """
    for attribute in ["binary", "main_class", "platforms", "shared_library"]:
        if attribute in kwargs:
            fail("native_test has no attribute " + attribute)
    if not srcs and not test_libraries:
        fail("set srcs to the tests' sources, or test_libraries to the libraries that hold them")

    library = name + ".lib"
    java_library(
        name = library,
        srcs = srcs,
        deps = deps if srcs else [],
        runtime_deps = runtime_deps if srcs else deps + runtime_deps,
        tags = ["manual"],
        testonly = True,
        visibility = ["//visibility:private"],
        **only(kwargs, _LIBRARY_ONLY + ["compatible_with", "target_compatible_with"])
    )
    attributes = {key: value for key, value in kwargs.items() if key not in _LIBRARY_ONLY}
    native_image_test(
        name = name,
        main_class = _MAIN_CLASS,
        deps = [library] + test_libraries,
        test_libraries = ([library] if srcs else []) + test_libraries,
        **attributes
    )
    declare_jvm(native_jvm_test, name, name, attributes)
