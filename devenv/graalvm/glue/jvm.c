/* The functions of the JDK's jvm.h that its static libraries call in a native image.
 * The builder replaces the callers of the others with Java code; target-libraries.sh generates their stubs. */
#include <arpa/inet.h>
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include "processors.h"

/* The image calls this so that the linker keeps the library. */
void initialize(void) {}

JNIEXPORT jint JVM_ActiveProcessorCount(void) { return allowed_processors(); }
JNIEXPORT void JVM_Halt(jint status) { exit(status); }
JNIEXPORT char *JVM_NativePath(char *path) { return path; }
JNIEXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env) { return (*env)->NewStringUTF(env, "/tmp"); }

/* Defined in libsvm_container, which -H:-UseContainerSupport leaves out. */
extern int svm_container_detected __attribute__((weak));
JNIEXPORT jboolean JVM_IsContainerized(void) { return &svm_container_detected && svm_container_detected; }

static jlong nanoseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}
JNIEXPORT jlong JVM_NanoTime(JNIEnv *env, jclass ignored) { return nanoseconds(CLOCK_MONOTONIC); }
JNIEXPORT jlong JVM_CurrentTimeMillis(JNIEnv *env, jclass ignored) { return nanoseconds(CLOCK_REALTIME) / 1000000; }

/* libnet turns IPv6 off unless it finds inet_pton, and dlsym finds nothing in a static executable. */
JNIEXPORT void *JVM_FindLibraryEntry(void *library, const char *name) {
  return library == RTLD_DEFAULT && !strcmp(name, "inet_pton") ? (void *)inet_pton : dlsym(library, name);
}

/* An image has no VM arguments, no HotSpot management interface and no class data archive. */
JNIEXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env) { return NULL; }
JNIEXPORT void *JVM_GetManagement(jint version) { return NULL; }
JNIEXPORT void JVM_InitializeFromArchive(JNIEnv *env, jclass type) {}
JNIEXPORT jint JVM_GetCDSConfigStatus(void) { return 0; }
JNIEXPORT jlong JVM_GetRandomSeedForDumping(void) { return 0; }
/* Only AWT asks, and its libraries are shared ones. */
JNIEXPORT jboolean JVM_IsStaticallyLinked(void) { return JNI_FALSE; }

JNIEXPORT void *JVM_RawMonitorCreate(void) {
  pthread_mutex_t *mutex = malloc(sizeof *mutex);
  if (mutex) pthread_mutex_init(mutex, NULL);
  return mutex;
}
JNIEXPORT void JVM_RawMonitorDestroy(void *mutex) {
  pthread_mutex_destroy(mutex);
  free(mutex);
}
JNIEXPORT jint JVM_RawMonitorEnter(void *mutex) { return pthread_mutex_lock(mutex); }
JNIEXPORT void JVM_RawMonitorExit(void *mutex) { pthread_mutex_unlock(mutex); }

/* Unlike snprintf, returns -1 if the text was truncated. */
JNIEXPORT int jio_snprintf(char *buffer, size_t size, const char *format, ...) {
  va_list args;
  va_start(args, format);
  int length = vsnprintf(buffer, size, format, args);
  va_end(args);
  return length >= 0 && (size_t)length < size ? length : -1;
}

JNIEXPORT int jio_fprintf(FILE *file, const char *format, ...) {
  va_list args;
  va_start(args, format);
  int length = vfprintf(file, format, args);
  va_end(args);
  return length;
}
