package rulesaot.recorder;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * This JVM's file, in the format that recording.go describes. Nothing is buffered, so the file is
 * complete however the JVM ends.
 */
final class Log {
  private static final int EXIT_STATUS = 70;

  private static final Map<StackTraceElement, Integer> FRAMES = new HashMap<>();
  private static final Set<String> WRITTEN = new HashSet<>();
  private static FileOutputStream file;

  private Log() {}

  static void open(String directory) throws IOException {
    file = new FileOutputStream(new File(directory, ProcessHandle.current().pid() + ".accesses"), true);
  }

  static synchronized void begin() {
    write(line(new StringBuilder(), "begin", new String[0]).append('\n'));
  }

  static synchronized void access(String[] fields, StackTraceElement[] stack) {
    StringBuilder text = new StringBuilder();
    StringBuilder access = line(new StringBuilder(), "access", fields).append('\t');
    for (StackTraceElement frame : stack) {
      Integer number = FRAMES.get(frame);
      if (number == null) {
        number = FRAMES.size();
        FRAMES.put(frame, number);
        String[] parts = {frame.getClassName(), frame.getMethodName(), frame.getFileName(), "" + frame.getLineNumber()};
        line(text, "frame", parts).append('\n');
      }
      access.append(number.intValue()).append(' ');
    }
    if (WRITTEN.add(access.toString())) {
      write(text.append(access).append('\t').append(System.nanoTime()).append('\n'));
    }
  }

  private static StringBuilder line(StringBuilder text, String word, String[] fields) {
    text.append(word);
    for (String field : fields) {
      text.append('\t').append(field == null ? "" : field.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n"));
    }
    return text;
  }

  private static void write(StringBuilder text) {
    try {
      file.write(text.toString().getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      abort("cannot write its file: " + e.getMessage());
    }
  }

  /** Ends the JVM, since a recording with a gap would pass for a clean one. */
  static void abort(String reason) {
    System.err.println("the recorder of rules_aot stops: " + reason);
    Runtime.getRuntime().halt(EXIT_STATUS);
  }
}
