#include "emit/Support.h"

#include "emit/Layout.h"
#include "model/Unicode.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::emit {
namespace {

/// Code that goes at the top of a file. It includes only the model's header, since other names
/// might clash with the program's, and each function with a loop has the marker that keeps it from
/// being rewritten.
struct Piece {
  std::string_view macro; ///< One that it defines.
  bool (*isUsedBy)(const plan::Kernel &);
  const char *text;
  bool (*isUsedIn)(const plan::DataRegion &) = nullptr;
};

constexpr const char *Disjoint = R"(
/* Whether the n elements at p and the m elements at q are different memory. */
#define PW_DISJOINT(p, n, q, m) \
  ((__UINTPTR_TYPE__)((p) + (n)) <= (__UINTPTR_TYPE__)(q) || \
   (__UINTPTR_TYPE__)((q) + (m)) <= (__UINTPTR_TYPE__)(p))
)";

constexpr const char *Cover = R"(
/* Widens the range from first up to end so that it holds the index k. */
#define PW_COVER(first, end, k) \
  do { \
    long pw_k = (long)(k); \
    if (first == end) first = end = pw_k; \
    if (pw_k < first) first = pw_k; \
    if (pw_k >= end) end = pw_k + 1; \
  } while (0)
)";

constexpr const char *Resident = R"(
/* Whether a data region holds the element at p on a device. */
#ifdef @macro /* pwadvise: support */
#include <@header
#define PW_IS_RESIDENT(p) \
  @resident
#else
#define PW_IS_RESIDENT(p) 0
#endif
)";

constexpr const char *Sections = R"(
/* n elements from p[first] on, and whether they are copied to the GPU and back. Between pw_enter
   and pw_exit they stay there, and only pw_update copies them. */
#define PW_IN(p, first, n) pw_section_of(p, first, n, sizeof *(p), 1)
#define PW_OUT(p, first, n) pw_section_of(p, first, n, sizeof *(p), 2)
#define PW_INOUT(p, first, n) pw_section_of(p, first, n, sizeof *(p), 3)
#define PW_ROOM(p, first, n) pw_section_of(p, first, n, sizeof *(p), 0)
#define PW_ADDRESS(p) pw_section_of(p, 0, 0, 0, 0)
#define PW_IS_RESIDENT(p) (pw_on_device(p) != 0)
#define PW_TEXT(...) #__VA_ARGS__
#define PW_STRING(...) PW_TEXT(__VA_ARGS__)
#define PW_HERE __FILE__ ":" PW_STRING(__LINE__)
#define PW_CALLER(...) pw_caller_of(PW_HERE, PW_TEXT(__VA_ARGS__))
typedef struct { const volatile void *pw_p; long pw_first, pw_n, pw_size; int pw_copies; } pw_section;
typedef struct { const char *pw_where, *pw_macros; } pw_caller;
static inline pw_section pw_section_of(const volatile void *pw_p, long pw_first, long pw_n,
                                       long pw_size, int pw_copies) {
  pw_section pw_made = {pw_p, pw_first, pw_n, pw_size, pw_copies};
  return pw_made;
}
static inline pw_caller pw_caller_of(const char *pw_where, const char *pw_macros) {
  pw_caller pw_made = {pw_where, pw_macros};
  return pw_made;
}
@externvoid pw_enter(const char *, pw_section);
@externvoid pw_exit(const char *, pw_section);
@externvoid pw_update(const char *, pw_section);
@externvoid *pw_on_device(const volatile void *);
)";

constexpr const char *AtExit = R"(
/* Calls f when its now() is called, or else when the scope is left. */
#define PW_AT_EXIT(name, f) pw_at_exit<decltype(f)> name = {f, false}
template <class pw_function> struct pw_at_exit {
  pw_function &call;
  bool is_done;
  void now() { if (!is_done) is_done = true, call(); }
  ~pw_at_exit() { now(); }
};
)";

constexpr const char *Range = R"(
/* The n elements at p, for a range-based loop. */
#define PW_RANGE(p, n) pw_range<decltype(p)>{p, p + n}
template <class pw_pointer> struct pw_range {
  pw_pointer first, last;
  __attribute__((always_inline)) pw_pointer begin() const { return first; }
  __attribute__((always_inline)) pw_pointer end() const { return last; }
};
)";

constexpr const char *Resize = R"(
/* realloc, which ends the program if there is no memory. */
#define PW_RESIZE(p, bytes) pw_or_abort(__builtin_realloc(p, (bytes) + 1))
static inline void *pw_or_abort(void *pw_p) {
  if (!pw_p) __builtin_abort();
  return pw_p;
}
)";

constexpr const char *Claims = R"(
/* Notes that this turn of a loop touches element k, and whether another turn has too. */
#define PW_CLAIM(claims, k) pw_claim(&claims, (long)(k))
struct pw_claims { long turn, size, *owner; int clash; };
static inline void pw_claim(struct pw_claims *pw, long pw_k) {
  if (pw_k >= pw->size) {
    long pw_size = pw_k + pw_k / 2 + 1;
    pw->owner = (long *)PW_RESIZE(pw->owner, pw_size * sizeof(long));
    __builtin_memset(pw->owner + pw->size, 0, (pw_size - pw->size) * sizeof(long));
    pw->size = pw_size;
  }
  if (pw_k < 0 || (pw->owner[pw_k] && pw->owner[pw_k] != pw->turn)) pw->clash = 1;
  else pw->owner[pw_k] = pw->turn;
}
)";

constexpr const char *Rows = R"(
/* Adds n elements, from p[first] on, to a list of rows, as row r. */
#define PW_ROW(rows, r, p, first, n) \
  pw_add_row(&rows, r, (char *)(p), (long)((first) * sizeof *(p)), (long)((n) * sizeof *(p)))
struct pw_row { long index, offset, bytes; char *start; };
struct pw_rows { struct pw_row *row; long count, bytes; char *packed, **table; };
static inline void pw_add_row(struct pw_rows *pw, long pw_r, char *pw_p, long pw_offset, long pw_bytes) {
  struct pw_row pw_new = {pw_r, pw_offset, pw_bytes, pw_p + pw_offset};
  if (pw_bytes <= 0) return;
  if ((pw->count & (pw->count + 1)) == 0)
    pw->row = (struct pw_row *)PW_RESIZE(pw->row, 2 * (pw->count + 1) * sizeof pw_new);
  pw->row[pw->count++] = pw_new;
  pw->bytes += pw_bytes;
}

/* pwadvise: support */
static inline void pw_sort_rows(struct pw_rows *pw) {
  long pw_gap, pw_i, pw_j;
  for (pw_gap = pw->count; pw_gap > 1;)
    for (pw_i = pw_gap = pw_gap / 3 + 1; pw_i < pw->count; pw_i++) {
      struct pw_row pw_next = pw->row[pw_i];
      for (pw_j = pw_i; pw_j >= pw_gap && pw->row[pw_j - pw_gap].start > pw_next.start; pw_j -= pw_gap)
        pw->row[pw_j] = pw->row[pw_j - pw_gap];
      pw->row[pw_j] = pw_next;
    }
}

/* Whether no row of one list overlaps another row of the other, which may be the same list. */
/* pwadvise: support */
static inline int pw_rows_apart(struct pw_rows *pw_a, struct pw_rows *pw_b) {
  long pw_i = 0, pw_j = pw_a == pw_b;
  pw_sort_rows(pw_a);
  pw_sort_rows(pw_b);
  while (pw_i < pw_a->count && pw_j < pw_b->count) {
    struct pw_row *pw_x = pw_a->row + pw_i, *pw_y = pw_b->row + pw_j;
    if (pw_x->start + pw_x->bytes <= pw_y->start) pw_i++, pw_j += pw_a == pw_b;
    else if (pw_y->start + pw_y->bytes <= pw_x->start) pw_j++;
    else return 0;
  }
  return 1;
}
)";

/// Each model's lines go in the place of @enter, @address, @copy and @exit.
constexpr const char *RowCopies = R"(
/* Sends the rows to the device in one block. Entries first to first + n - 1 of the result are their
   addresses there. */
#define PW_ROWS_TO_DEVICE(rows, first, n) (pw_send_rows(&rows, first, n) - (first))
/* pwadvise: support */
static inline char **pw_send_rows(struct pw_rows *pw, long pw_first, long pw_n) {
  long pw_i, pw_at = 0, pw_bytes = pw->bytes + 1;
  char *pw_packed = pw->packed = (char *)PW_RESIZE(0, pw_bytes), *pw_device;
  pw->table = (char **)PW_RESIZE(0, pw_n * sizeof(char *));
  for (pw_i = 0; pw_i < pw->count; pw_at += pw->row[pw_i++].bytes)
    __builtin_memcpy(pw_packed + pw_at, pw->row[pw_i].start, pw->row[pw_i].bytes);
  @enter
  @address
  for (pw_i = 0; pw_i < pw->count; pw_device += pw->row[pw_i++].bytes)
    pw->table[pw->row[pw_i].index - pw_first] = pw_device - pw->row[pw_i].offset;
  return pw->table;
}

/* Takes them off the device, and brings back their values if they were written. */
/* pwadvise: support */
static inline void pw_rows_from_device(struct pw_rows *pw, int pw_are_written) {
  long pw_i, pw_at = 0, pw_bytes = pw->bytes + 1;
  char *pw_packed = pw->packed;
  @copy
  @exit
  for (pw_i = 0; pw_are_written && pw_i < pw->count; pw_at += pw->row[pw_i++].bytes)
    __builtin_memcpy(pw->row[pw_i].start, pw_packed + pw_at, pw->row[pw_i].bytes);
  __builtin_free(pw_packed);
  __builtin_free(pw->table);
}
)";

/// Clang's runtime has started the devices by the time that an ordinary constructor runs. Naming
/// `dlsym` by a weak label needs no header and no library.
constexpr const char *Spinning = R"(
/* Clang's runtime sleeps while a GPU works, and takes 20 us to wake. This has it spin, like CUDA. */
#if defined __clang__ && defined __linux__ && !defined PW_SPIN
#define PW_SPIN 1
extern void *pw_find(void *, const char *) __asm__("dlsym") __attribute__((weak));
/* pwadvise: support */
__attribute__((constructor)) static void pw_spin(void) {
  int (*pw_set_flags)(int, unsigned) = 0, pw_gpu = 0;
  if (pw_find) *(void **)&pw_set_flags = pw_find(0, "cuDevicePrimaryCtxSetFlags_v2");
  while (pw_set_flags && pw_set_flags(pw_gpu, PW_SPIN) == 0) pw_gpu++;
}
#endif
)";

std::string inModel(std::string text, Target target, const SourceFile &file) {
  struct Spelling {
    std::string_view mark, openMp, openAcc, cuda;
  };
  for (auto [mark, openMp, openAcc, cuda] :
       {Spelling{"@macro", "_OPENMP", "_OPENACC"},
        Spelling{"@header", "omp.h>\n#pragma weak omp_target_is_present", "openacc.h>"},
        Spelling{"@resident",
                 "(omp_get_default_device() < omp_get_num_devices() && \\\n   "
                 "omp_target_is_present(p, omp_get_default_device()))",
                 "(acc_deviceptr((void *)(p)) != 0 && acc_deviceptr((void *)(p)) != (void *)(p))"},
        Spelling{"@extern", "", "", file.isCxx ? "extern \"C\" " : ""},
        Spelling{"@enter", "#pragma omp target enter data map(to: pw_packed[0:pw_bytes])",
                 "#pragma acc enter data copyin(pw_packed[0:pw_bytes])",
                 "pw_enter(PW_HERE, PW_IN(pw_packed, 0, pw_bytes));"},
        Spelling{"@address",
                 "#pragma omp target data use_device_ptr(pw_packed)\n  pw_device = pw_packed;",
                 "#pragma acc host_data use_device(pw_packed)\n  pw_device = pw_packed;",
                 "pw_device = (char *)pw_on_device(pw_packed);"},
        Spelling{"@copy",
                 "#pragma omp target update from(pw_packed[0:pw_bytes]) if(pw_are_written)",
                 "#pragma acc update self(pw_packed[0:pw_bytes]) if(pw_are_written)",
                 "if (pw_are_written) pw_update(PW_HERE, PW_OUT(pw_packed, 0, pw_bytes));"},
        Spelling{"@exit", "#pragma omp target exit data map(delete: pw_packed[0:pw_bytes])",
                 "#pragma acc exit data delete(pw_packed[0:pw_bytes])",
                 "pw_exit(PW_HERE, PW_ROOM(pw_packed, 0, pw_bytes));"}})
    for (size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at))
      text.replace(at, mark.size(),
                   target == Target::Cuda ? cuda
                   : isOpenAcc(target)    ? openAcc
                                          : openMp);
  return text;
}

bool allocates(const plan::Kernel &kernel) {
  return !kernel.survey.claims.empty() || !kernel.survey.rowLists.empty() || kernel.shape.rows ||
         (kernel.mapping && !storedBinsOf(*kernel.mapping).empty()) ||
         llvm::any_of(kernel.shape.partials,
                      [](const plan::Partial &each) { return each.section.has_value(); });
}

constexpr std::array Pieces = {
    Piece{"PW_DISJOINT",
          [](const plan::Kernel &kernel) {
            return !kernel.guard.disjoint.empty() || !kernel.offloadIf.disjoint.empty();
          },
          Disjoint, [](const plan::DataRegion &region) { return !region.guard.disjoint.empty(); }},
    Piece{"PW_INOUT", [](const plan::Kernel &kernel) { return kernel.target == Target::Cuda; },
          Sections},
    Piece{"PW_IS_RESIDENT",
          [](const plan::Kernel &kernel) {
            return kernel.testsResidence && kernel.target != Target::Cuda;
          },
          Resident},
    Piece{"PW_AT_EXIT", [](const plan::Kernel &) { return false; }, AtExit,
          [](const plan::DataRegion &region) { return !region.cleanUp.empty(); }},
    Piece{"PW_COVER", [](const plan::Kernel &kernel) { return !kernel.survey.ranges.empty(); },
          Cover, [](const plan::DataRegion &region) { return !region.survey.ranges.empty(); }},
    Piece{"PW_RANGE", [](const plan::Kernel &kernel) { return kernel.hasRanges; }, Range},
    Piece{"PW_RESIZE", allocates, Resize},
    Piece{"PW_CLAIM", [](const plan::Kernel &kernel) { return !kernel.survey.claims.empty(); },
          Claims},
    Piece{"PW_ROW", [](const plan::Kernel &kernel) { return !kernel.survey.rowLists.empty(); },
          Rows},
    Piece{"PW_ROWS_TO_DEVICE", [](const plan::Kernel &kernel) { return !kernel.rowCopies.empty(); },
          RowCopies},
    Piece{"PW_SPIN",
          [](const plan::Kernel &kernel) {
            return kernel.isTuned && kernel.target == Target::OmpTarget;
          },
          Spinning}};

/// Where a line can go that all of the file's functions see: after the last `#include` before
/// `limit` that is outside any conditional and any declaration, or else at the start.
unsigned startOfDefinitions(const SourceFile &file, unsigned limit) {
  unsigned offset = file.text.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0;
  int nesting = 0;
  bool followsInclude = false;
  for (const PreprocessorLine &line : file.preprocessorLines) {
    if (line.span.end > limit) continue;
    llvm::StringRef name = llvm::StringRef(line.span.text()).drop_front().ltrim();
    if (line.kind == PreprocessorLine::Kind::Conditional)
      nesting += name.starts_with("if") - name.starts_with("endif");
    followsInclude |= line.kind == PreprocessorLine::Kind::Include;
    unsigned next = file.text.find('\n', line.span.end) + 1;
    auto isOpen = [&](const Span &comment) { return comment.begin < next && next < comment.end; };
    if (followsInclude && nesting == 0 && llvm::none_of(file.comments, isOpen))
      offset = next, followsInclude = false;
  }
  return offset;
}

Edit definitionsBefore(const SourceFile &file, unsigned firstUse, std::string text) {
  unsigned offset = startOfDefinitions(file, firstUse);
  if (file.positionOf(offset).line == 1) text = text.substr(1) + "\n";
  Span at = pointAt(file, offset);
  return {at, llvm::join(llvm::split(text, '\n'), Layout(at, at).newline)};
}

bool isDefined(const SourceFile &file, std::string_view name, unsigned before) {
  return llvm::any_of(file.preprocessorLines, [&](const PreprocessorLine &line) {
    return line.kind == PreprocessorLine::Kind::Definition && !line.words.empty() &&
           line.words[0] == name && line.span.end < before;
  });
}

/// `text` under `#ifndef`, if a header and a file that includes it may both come to have it.
std::string once(const std::string &text, const Piece &piece, const plan::Plan &plan,
                 const SourceFile &file) {
  auto hasIt = [&](const SourceFile *other) {
    return other != &file && (isDefined(*other, piece.macro, other->text.size()) ||
                              llvm::any_of(plan.kernels, [&](const plan::Kernel &kernel) {
                                return kernel.loop().span.file == other && piece.isUsedBy(kernel);
                              }));
  };
  if (!file.isIncluded && llvm::none_of(file.neighbours, hasIt)) return text;
  return "\n#ifndef " + std::string(piece.macro) + text + "#endif\n";
}

} // namespace

std::optional<Edit> defineSupport(const plan::Plan &plan, const SourceFile &file,
                                  const std::string &prototypes) {
  std::string text;
  unsigned firstUse = file.text.size();
  for (const Piece &piece : Pieces) {
    bool isMissing = false;
    auto use = [&](const Stmt &stmt) {
      if (stmt.span.file != &file || isDefined(file, piece.macro, stmt.span.begin)) return;
      isMissing = true;
      firstUse = std::min(firstUse, stmt.function->span.begin);
    };
    for (const plan::Kernel &kernel : plan.kernels)
      if (piece.isUsedBy(kernel)) use(kernel.loop());
    for (const plan::DataRegion &region : plan.regions) {
      const bool makesCalls = piece.text == Sections && piece.isUsedBy(plan.kernels.front());
      if (makesCalls || (piece.isUsedIn && piece.isUsedIn(region))) use(*region.stretch.first);
      for (const analysis::Stretch &updated : llvm::make_first_range(region.updates))
        if (makesCalls) use(*updated.first);
    }
    if (isMissing)
      text += once(inModel(piece.text, plan.kernels.front().target, file), piece, plan, file);
  }
  if (text.empty() && prototypes.empty()) return std::nullopt;
  Edit edit = definitionsBefore(file, firstUse, text + prototypes);
  // The launchers follow the types that an earlier rewrite has declared.
  for (const PreprocessorLine &line : file.preprocessorLines)
    if (!prototypes.empty() && llvm::is_contained(line.words, "PW_CALLER") &&
        line.words.front() != "PW_CALLER")
      edit.span = pointAt(file, file.text.find('\n', line.span.end) + 1);
  return edit;
}

std::optional<Edit> defineDisjoint(const Stmt &user) {
  const SourceFile &file = *user.span.file;
  if (isDefined(file, Pieces.front().macro, user.span.begin)) return std::nullopt;
  return definitionsBefore(file, user.function->span.begin, Disjoint);
}

} // namespace pwadvise::emit
