"""A test that runs an example's workload."""

load("@rules_java//java:java_test.bzl", "java_test")

def workload_test(name, apps, tags = []):
    """Runs `example.Workload` from `:workload_lib` against each of apps in turn.

    Args:
      name: The test's name.
      apps: A native_image, its `NAME.jvm`, or both.
      tags: More tags.
    """
    java_test(
        name = name,
        args = ["$(rootpath %s)" % app for app in apps],
        data = apps,
        main_class = "example.Workload",
        tags = tags + ["block-network"],
        use_testrunner = False,
        runtime_deps = [":workload_lib"],
    )
