"""The tests of an example, which all run its one workload."""

load("@rules_aot//rules:defs.bzl", "native_verify_test")
load("@rules_java//java:java_binary.bzl", "java_binary")
load("@rules_java//java:java_test.bzl", "java_test")

# These JVMs live for seconds.
SHORT_RUN = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]

def dubbo_peer(name, runtime_deps):
    """A Dubbo example on an ordinary JVM, with none of the AOT steps' output.

    Args:
      name: The program's name.
      runtime_deps: The application.
    """
    java_binary(
        name = name,
        # On Java 24 and later, Dubbo 3.3.6 fails on the JSON libraries that are absent.
        jvm_flags = SHORT_RUN + ["-Ddubbo.json-framework.prefer=fastjson2"],
        main_class = "example.App",
        runtime_deps = runtime_deps,
    )

def workload_tests(name, image, workload = ":workload_lib", programs = {}, env = {}):
    """Declares NAME_jvm_test, NAME_verify_test and NAME_native_test, each with its kind as a tag.

    Each runs `example.Workload` with the program under test in $APP, in a network with loopback alone.

    Args:
      name: The start of the tests' names.
      image: The native_image.
      workload: The library with the workload.
      programs: The other programs that it starts, from the root package, by their environment variables.
      env: More variables.
    """

    # A java_binary is two files, so $(location) cannot name it.
    env = env | {variable: "./" + program.removeprefix(":") for variable, program in programs.items()}
    driver = dict(jvm_flags = SHORT_RUN, main_class = "example.Workload", runtime_deps = [workload])
    for kind, app in {"jvm": image + ".jvm", "native": image}.items():
        java_test(
            name = "%s_%s_test" % (name, kind),
            size = "large",
            data = programs.values() + [app],
            env = env | {"APP": "$(rootpath %s)" % app},
            tags = ["block-network", kind],
            use_testrunner = False,
            **driver
        )
    java_binary(name = name + "_driver", **driver)
    native_verify_test(
        name = name + "_verify_test",
        size = "large",
        data = programs.values(),
        driver = name + "_driver",
        env = env,
        image = image,
        start_app = False,
        tags = ["block-network", "verify"],
    )
