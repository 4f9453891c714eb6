"""The POM that makes mvn write a resolution's files to list.txt and its edges to tree.json."""

_POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>devenv</groupId><artifactId>resolution</artifactId><version>0</version><packaging>pom</packaging>
<dependencyManagement><dependencies>{boms}</dependencies></dependencyManagement>
<dependencies>{dependencies}</dependencies>
<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version><executions>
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
    if len(parts) not in (2, 3):
        fail("devenv's rules_jvm_external takes only group:artifact[:version], not " + text)
    return "".join(["<{0}>{1}</{0}>".format(*pair) for pair in zip(["groupId", "artifactId", "version"], parts)])

def _dependency(coordinates, exclusions):
    return "<dependency>{}<exclusions>{}</exclusions></dependency>".format(
        _coordinates(coordinates),
        "".join(["<exclusion>{}</exclusion>".format(_coordinates(exclusion)) for exclusion in exclusions]),
    )

def pom(boms, artifacts):
    """Returns the POM's text.

    Args:
      boms: Coordinates of the BOMs to import.
      artifacts: A dict from each artifact's coordinates to its exclusions.
    """
    return _POM.format(
        boms = "".join(["<dependency>{}<type>pom</type><scope>import</scope></dependency>".format(_coordinates(bom)) for bom in boms]),
        dependencies = "".join([_dependency(*artifact) for artifact in artifacts.items()]),
    )
