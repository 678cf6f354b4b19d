/* The compiler tells the fence of no atomic access. So in its build, this macro takes the place of
 * each `atomic` directive, and the statement that follows runs under a lock. */
#ifndef PW_FENCE_LOCKED
#ifdef __cplusplus
extern "C" {
#endif

int pw_fence_lock(void), pw_fence_unlock(void);

#ifdef __cplusplus
}
#endif

#define PW_FENCE_LOCKED                                                                            \
  for (int pw_fence_held = pw_fence_lock(); pw_fence_held; pw_fence_held = pw_fence_unlock())
#endif
#line 1
