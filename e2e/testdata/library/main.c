#include <libadder.h>
#include <stddef.h>

int main(void) {
  graal_isolatethread_t *thread;
  if (graal_create_isolate(NULL, NULL, &thread) != 0) return 1;
  return add(thread, 40, 2) == 42 ? 0 : 2;
}
