import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles one job for each line of its input, so that later jobs find javac warm and the jars open.
 * The line is the name of a file in the directory args[0]. That file has four parts, which are the
 * source directory, the output directory, the class path and the sources. It prints args[1] after each
 * job, and exits with 1 at the first that fails.
 */
class Javac {
  public static void main(String[] args) throws Exception {
    var javac = ToolProvider.getSystemJavaCompiler();
    var files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var options = List.of("-proc:none", "-parameters", "-nowarn", "-Xmaxerrs", "3");
    var jobs = new BufferedReader(new InputStreamReader(System.in));
    for (String job; (job = jobs.readLine()) != null; ) {
      String[] parts = Files.readString(Path.of(args[0], job)).split("\0\0");
      // With no source path, javac would also compile the sources that it finds in jars.
      files.setLocationFromPaths(StandardLocation.SOURCE_PATH, paths(parts[0]));
      files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, paths(parts[1]));
      files.setLocationFromPaths(StandardLocation.CLASS_PATH, paths(parts[2]));
      if (!javac.getTask(null, files, null, options, null, files.getJavaFileObjectsFromPaths(paths(parts[3]))).call()) {
        System.exit(1);
      }
      System.out.println(args[1]);
    }
  }

  /** Leaves out what is absent, which the file manager would take as absent in later jobs too. */
  private static List<Path> paths(String part) {
    return Arrays.stream(part.split("\0")).map(Path::of).filter(Files::exists).toList();
  }
}
