import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Zip OUT PATH... puts files and directories into a zip, executable and with a fixed time. */
final class Zip {
  private static final FileTime TIME = FileTime.from(Instant.parse("2010-01-01T00:00:00Z"));

  public static void main(String[] args) throws IOException {
    var options = Map.of("create", true, "enablePosixFileAttributes", true);
    try (var zip = FileSystems.newFileSystem(Path.of(args[0]), options)) {
      for (Path top : List.of(args).subList(1, args.length).stream().map(Path::of).toList()) {
        try (var files = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
          for (Path file : files.sorted().toList()) {
            Path entry = Files.copy(file, zip.getPath(top.getParent().relativize(file).toString()));
            var attributes = Files.getFileAttributeView(entry, PosixFileAttributeView.class);
            attributes.setPermissions(PosixFilePermissions.fromString("rwxr-xr-x"));
            attributes.setTimes(TIME, TIME, TIME);
          }
        }
      }
    }
  }
}
