"""The POM that makes mvn write a resolution's files to list.txt and its edges to tree.json."""

_POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>devenv</groupId><artifactId>resolution</artifactId><version>0</version><packaging>pom</packaging>
<dependencyManagement><dependencies>{boms}</dependencies></dependencyManagement>
<dependencies>{dependencies}</dependencies>
<repositories>{repositories}</repositories>
<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><version>3.11.0</version><executions>
<execution><id>files</id><phase>validate</phase><goals><goal>list</goal></goals><configuration>
<outputFile>list.txt</outputFile><outputAbsoluteArtifactFilename>true</outputAbsoluteArtifactFilename>
</configuration></execution>
<execution><id>edges</id><phase>validate</phase><goals><goal>tree</goal></goals><configuration>
<outputFile>tree.json</outputFile><outputType>json</outputType><verbose>true</verbose>
</configuration></execution>
</executions></plugin></plugins></build></project>
"""

def _coordinates(text):
    parts = text.split(":")
    if len(parts) not in (2, 3, 5):  # maven.artifact gives all five.
        fail("devenv's rules_jvm_external takes only group:artifact[:version], not " + text)
    names = ["groupId", "artifactId", "version", "classifier", "type"]
    return "".join(["<{0}>{1}</{0}>".format(name, part) for name, part in zip(names, parts) if part])

def _dependency(coordinates, exclusions):
    return "<dependency>{}<exclusions>{}</exclusions></dependency>".format(
        _coordinates(coordinates),
        "".join(["<exclusion>{}</exclusion>".format(_coordinates(exclusion)) for exclusion in exclusions]),
    )

def pom(boms, artifacts, repositories):
    """Returns the POM's text.

    Args:
      boms: Coordinates of the BOMs to import.
      artifacts: A dict from each artifact's coordinates to its exclusions.
      repositories: URLs to resolve from.
    """
    return _POM.format(
        boms = "".join(["<dependency>{}<type>pom</type><scope>import</scope></dependency>".format(_coordinates(bom)) for bom in boms]),
        dependencies = "".join([_dependency(*artifact) for artifact in artifacts.items()]),
        repositories = "".join(["<repository><id>r{}</id><url>{}</url></repository>".format(*pair) for pair in enumerate(repositories)]),
    )
