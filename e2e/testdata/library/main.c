#include <libadder.h>
#include <stdio.h>

int main(void) {
  graal_isolatethread_t *thread;
  if (graal_create_isolate(NULL, NULL, &thread) != 0) return 1;
  printf("sum %d\n", add(thread, 40, 2));
  return 0;
}
