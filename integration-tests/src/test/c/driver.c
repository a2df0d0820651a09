// A libcuda.so.1 that describes two cards and can do nothing with them, not even allocate pinned
// memory. It pretends to pin the caller's own, one block of up to 1 MiB at a time. The compiler is
// given their VERSION, MAJOR and MEBIBYTES. Each UUID repeats one byte: the cards' aa and ab, and
// those of the first card's two MIG instances 11 and 22. As with drivers before 570, a process sees
// one instance: the first in CUDA_VISIBLE_DEVICES, or else the first of all.

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { kOutOfMemory = 2, kNotInitialized = 3, kComputeCapabilityMajor = 75, kUuidBytes = 16 };

static int instance;
static void *registered;

static int answer(int *place, int value) {
  *place = value;
  return 0;
}

int cuInit(unsigned flags) {
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  if (instance == 0) instance = visible && strncmp(visible, "MIG-22", 6) == 0 ? 0x22 : 0x11;
  return 0;
}

int cuDriverGetVersion(int *version) { return answer(version, VERSION); }

int cuDeviceGetCount(int *count) { return instance == 0 ? kNotInitialized : answer(count, 2); }

int cuDeviceGet(int *device, int ordinal) { return answer(device, ordinal); }

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  return answer(value, attribute == kComputeCapabilityMajor ? MAJOR : 0);
}

int cuDeviceGetName(char *name, int length, int device) {
  strncpy(name, "Mock card", length);
  return 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
  *bytes = (size_t)MEBIBYTES << 20;
  return 0;
}

int cuDeviceGetUuid(char *uuid, int device) {
  memset(uuid, 0xaa + device, kUuidBytes);
  return 0;
}

int cuDeviceGetUuid_v2(char *uuid, int device) {
  memset(uuid, device == 0 ? instance : 0xaa + device, kUuidBytes);
  return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device) { return 0; }

int cuDevicePrimaryCtxRelease_v2(int device) { return 0; }

int cuCtxSetCurrent(void *context) { return 0; }

int cuMemHostAlloc(void **start, size_t bytes, unsigned flags) { return kOutOfMemory; }

int cuMemHostRegister_v2(char *start, size_t bytes, unsigned flags) {
  if (registered || bytes > 1 << 20) return kOutOfMemory;
  registered = start;
  start[bytes - 1] = 1;
  return 0;
}

int cuMemHostUnregister(void *start) {
  if (start == registered) registered = NULL;
  return 0;
}
