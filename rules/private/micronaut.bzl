"""The micronaut_processors macro."""

load("@rules_java//java:java_library.bzl", "java_library")
load("@rules_java//java:java_plugin.bzl", "java_plugin")

visibility("//rules/...")

_PACKAGE = "io.micronaut.annotation.processing."

# In the order of Micronaut 4.10's service file: visitors must run before bean definitions are written.
_PROCESSORS = [
    _PACKAGE + "MixinVisitorProcessor",
    _PACKAGE + "PackageElementVisitorProcessor",
    _PACKAGE + "TypeElementVisitorProcessor",
    _PACKAGE + "AggregatingTypeElementVisitorProcessor",
    _PACKAGE + "BeanDefinitionInjectProcessor",
]

def micronaut_processors(name, deps, processors = None, **kwargs):
    """Declares a library that runs Micronaut's annotation processors on each target that has it in `deps`.

    Args:
      name: The library's name.
      deps: `micronaut-inject-java`, and the processor jars of other modules, such as `micronaut-serde-processor`.
        They do not get into an image.
      processors: The processor classes in order, as the service file of `micronaut-inject-java` lists them.
        The default is Micronaut 4.10's.
      **kwargs: The attributes of all rules.
    """
    plugins = []
    for processor in processors or _PROCESSORS:
        plugins.append(name + "." + processor.rpartition(".")[2])

        # With generates_api, the header compiler would run them, and they need javac's own classes.
        java_plugin(name = plugins[-1], processor_class = processor, deps = deps, **(kwargs | {"visibility": ["//visibility:private"]}))
    java_library(name = name, exported_plugins = plugins, **kwargs)
