/* Linked in with --wrap=dlopen. An image looks for the JDK's libraries beside itself, but which
 * ones it needs is known only after analysis, so a build system can only declare a directory. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void *__real_dlopen(const char *path, int flags);

void *__wrap_dlopen(const char *path, int flags) {
  const char *name = path ? strrchr(path, '/') : NULL;
  if (name && access(path, F_OK) != 0) {
    char moved[4096];
    int length = snprintf(moved, sizeof moved, "%.*s/%s%s", (int)(name - path), path, LIBRARY_DIRECTORY, name);
    if (length < (int)sizeof moved && access(moved, F_OK) == 0) return __real_dlopen(moved, flags);
  }
  return __real_dlopen(path, flags);
}
