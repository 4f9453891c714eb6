"""A repository with one target per resolved artifact, named and tagged as the real one's."""

load(":pom.bzl", "pom")

_HEADER = """load("@rules_java//java:java_library.bzl", "java_library")
load("@rules_jvm_external//:jvm_import.bzl", "jvm_import")

package(default_visibility = ["//visibility:public"])
"""

def _target_name(group, artifact, classifier):
    name = "_".join([part for part in (group, artifact, classifier) if part])
    for character in ".-:/+$".elems():
        name = name.replace(character, "_")
    return name

def _resolved(listing):
    """Parses lines of the form group:artifact:type[:classifier]:version:scope:file."""
    artifacts = {}
    for line in listing.splitlines():
        coordinates, found, file = line.strip().split(" -- ")[0].removesuffix("\033[36m").partition(":/")
        if found:
            parts = coordinates.split(":")
            classifier = parts[3] if len(parts) == 6 else ""
            artifacts[_target_name(parts[0], parts[1], classifier)] = struct(
                coordinates = ":".join([parts[0], parts[1], parts[-2]] + ([classifier] if classifier else [])),
                file = "/" + file,
                path = "/".join(parts[0].split(".") + [parts[1], parts[-2], file.rpartition("/")[2]]),
            )
    return artifacts

def _edges(tree):
    """Returns each target's dependencies. A verbose tree repeats a node without its children."""
    edges = {}
    pending = [tree]
    for _ in range(1 << 20):
        if not pending:
            break
        node = pending.pop()
        children = node.get("children", [])
        names = [_target_name(n["groupId"], n["artifactId"], n["classifier"]) for n in [node] + children]
        edges.setdefault(names[0], {}).update({name: None for name in names[1:]})
        pending.extend(children)
    return edges

def _maven_repository_impl(ctx):
    ctx.file("pom.xml", pom(ctx.attr.boms, ctx.attr.artifacts, ctx.attr.repositories))

    # The JDK that runs Bazel lacks the machine's certificates. The options suit a JVM that lives for seconds.
    environment = {"JAVA_HOME": "", "JDK_JAVA_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
    result = ctx.execute(["mvn", "-q", "-B", "validate"], environment = environment)
    if result.return_code != 0:
        fail("mvn cannot resolve @{}:\n{}{}".format(ctx.name, result.stdout, result.stderr))
    artifacts = _resolved(ctx.read("list.txt"))
    edges = _edges(json.decode(ctx.read("tree.json")))

    targets = [_HEADER]
    for name, artifact in artifacts.items():
        deps = sorted([":" + dep for dep in edges.get(name, []) if dep in artifacts])
        tags = ["maven_coordinates=" + artifact.coordinates]
        if artifact.path.endswith(".pom"):
            targets.append("java_library(name = %r, exports = %r, tags = %r)" % (name, deps, tags))
        else:
            ctx.symlink(artifact.file, artifact.path)
            targets.append("jvm_import(name = %r, jar = %r, deps = %r, tags = %r)" % (name, artifact.path, deps, tags))
    ctx.file("BUILD.bazel", "\n".join(targets))

maven_repository = repository_rule(
    implementation = _maven_repository_impl,
    attrs = {
        "artifacts": attr.string_list_dict(),
        "boms": attr.string_list(),
        "repositories": attr.string_list(),
    },
)
