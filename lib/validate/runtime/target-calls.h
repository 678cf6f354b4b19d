/* How Clang calls its offloading runtime. */
#pragma once

#include <stdint.h>

struct Location {
  int32_t reserved[4];
  const char *text; /* ";FILE;FUNCTION;LINE;COLUMN;;" */
};

enum { MapTo = 1, MapFrom = 2, MapAlways = 4, MapLiteral = 0x100 };

/* The arguments of a kernel begin with these. */
struct Maps {
  uint32_t version, count;
  char **bases, **starts;
  int64_t *sizes, *kinds;
  const char **names; /* Each is ";NAME;FILE;LINE;COLUMN;;". Null without -g. */
};
