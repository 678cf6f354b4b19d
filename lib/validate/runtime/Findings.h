/* What a checking build tells the runner. Each process maps a file of its own, named regions.*, in
 * the folder of findings. It holds one record for the code outside any region, and one for each
 * region. */
#pragma once

#include <stdint.h>

/* Holds "REGIONS EXECUTIONS RTOL ATOL". A tolerance that the user did not give is negative. */
#define PWADVISE_CHECK_VARIABLE "PWADVISE_CHECK"

/* Is set if Clang's device is the processor. */
#define PWADVISE_HOST_DEVICE_VARIABLE "PWADVISE_HOST_DEVICE"

/* Why numbers were allowed to differ. */
enum { PwadviseReordered = 1, PwadviseDeviceMath = 2, PwadviseUsersWish = 4 };

struct PwadviseRegion {
  uint64_t entered;
  uint64_t fellBack; /* It was left without a launch. */
  uint64_t launches, bytesIn, bytesOut;

  uint64_t compared, numbers; /* Executions, and the numbers in them. */
  uint32_t leeway;
  double tolerance, largestDifference;

  /* Of the sums that passed, the one that differed most. Errors are relative to the precise sum. */
  uint64_t terms;
  double sumDifference, originalError, rewrittenError;

  /* The first execution with a difference, from 1, and the first of its differences. */
  uint64_t execution, differences;
  char element[200], original[48], rewritten[48], precise[48];
};
