/* What the text of a checking build calls. It comes before the program's own first line, so it
 * includes nothing, and all its names begin with pw_check.
 *
 *   if (pw_check_begin(1)) {              a copy of the process
 *     pw_check_data("b", b, ...);         says what the loop writes,
 *     for (...) b[i] = ...;               runs the original loop,
 *     pw_check_finish(...);               hands over the results, and ends
 *   }
 *   #pragma omp ...
 *   for (...) b[i] = ...;
 *   pw_check_end(1);                      compares
 */
#ifndef PW_CHECK_CALLS
#define PW_CHECK_CALLS
#ifdef __cplusplus
extern "C" {
#endif

enum { pw_check_array, pw_check_record, pw_check_unsigned, pw_check_signed, pw_check_real };

/* A type is a tree of these, parents first. */
struct pw_check_part {
  const char *pw_name;
  unsigned long pw_offset, pw_bytes;
  int pw_kind;
  int pw_parts; /* In its tree, with itself. */
};

#define PW_CHECK_KIND(x)                                                                           \
  (__builtin_classify_type(x) == 8        ? pw_check_real                                          \
   : (__typeof__(x))-1 < (__typeof__(x))0 ? pw_check_signed                                        \
                                          : pw_check_unsigned)

/* Around an update of a sum. With the sum at zero, the update leaves just its term there. */
#define PW_CHECK_BEFORE(sum)                                                                       \
  __typeof__(&(sum)) pw_check_sum = &(sum);                                                        \
  long double pw_check_old = *pw_check_sum;                                                        \
  *pw_check_sum = 0
#define PW_CHECK_AFTER() pw_check_add(pw_check_sum, sizeof *pw_check_sum, pw_check_old)

/* After an update of any other running total, whose size says how much rounding to expect. */
#define PW_CHECK_SCALE(total)                                                                      \
  if (__builtin_fabs(total) > pw_check_scale) pw_check_scale = __builtin_fabs(total)

int pw_check_begin(int);
/* A name, element 0, the first element and their number, a row's number or -1, their type, and the
 * size of the narrowest numbers whose sums may be taken in another order, if any. */
void pw_check_data(const char *, const volatile void *, long, long, long,
                   const struct pw_check_part *, int);
void pw_check_add(void *, unsigned long, long double);
/* The scale, and the size of the narrowest result of a function that a GPU computes otherwise. */
void pw_check_finish(double, int);
void pw_check_end(int);

#ifdef __cplusplus
}
#endif
#endif
