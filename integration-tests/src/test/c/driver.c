// A libcuda.so.1 that describes one card and can do nothing with it.
// The compiler is given its VERSION, MAJOR and MEBIBYTES.

#include <stddef.h>
#include <string.h>

enum { kComputeCapabilityMajor = 75 };

static int answer(int *place, int value) {
  *place = value;
  return 0;
}

int cuInit(unsigned flags) { return 0; }

int cuDriverGetVersion(int *version) { return answer(version, VERSION); }

int cuDeviceGetCount(int *count) { return answer(count, 1); }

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
