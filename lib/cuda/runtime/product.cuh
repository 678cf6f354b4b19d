// Provides: pw::Panel

namespace pw {

/* A block of Side x Side threads takes Width x Width points, and Depth turns of their loop at once.
 */
enum { Side = 16, Points = 4, Width = Side * Points, Depth = 16 };

struct Point {
  int number, y, x; /* Among the thread's own, and in the square. */
  long row, column;
};

struct Square {
  long first_row, rows, first_column, columns;

  __device__ Square(long y, long rows, long x, long columns)
      : first_row(y * Width), rows(rows), first_column(x * Width), columns(columns) {}

  /* Visits the thread's points. Those beyond the edge repeat the last row or column. */
  template <class Visit> __device__ void all(Visit visit) const {
#pragma unroll
    for (int number = 0; number < Points * Points; number++) {
      const int y = number / Points * Side + threadIdx.y, x = number % Points * Side + threadIdx.x;
      visit(
          {number, y, x, at_most(rows - 1, first_row + y), at_most(columns - 1, first_column + x)});
    }
  }
  /* The same without those. */
  template <class Visit> __device__ void each(Visit visit) const {
    all([&](Point point) {
      if (first_row + point.y < rows && first_column + point.x < columns) visit(point);
    });
  }
};

__device__ inline bool is_among(long value, long first, long count) {
  return first <= value && value < first + count;
}

/* Visits the next Depth turns, or as many as are left. */
template <class Visit> __device__ void through(long left, Visit visit) {
  if (left >= Depth) {
#pragma unroll
    for (int turn = 0; turn < Depth; turn++) visit(turn);
  } else {
#pragma unroll 1
    for (int turn = 0; turn < left; turn++) visit(turn);
  }
}

/* What the points of each row, or of each column, read in those turns. */
template <class T> struct Panel {
  T at[Depth][Width + 1];

  /* `read` takes the turns along the panel and through it, neither beyond its count. Neighbouring
     threads read the neighbours in memory. */
  template <bool IsDeep, class Read>
  __device__ void load(long tile, long count, long depth_start, long depth_count, Read read) {
#pragma unroll
    for (int turn = 0; turn < Depth * Width / (Side * Side); turn++) {
      const int number = (turn * Side + threadIdx.y) * Side + threadIdx.x;
      const int along = IsDeep ? number / Depth : number % Width;
      const int deep = IsDeep ? number % Depth : number / Width;
      at[deep][along] = read(at_most(count - 1, tile * Width + along),
                             at_most(depth_count - 1, depth_start + deep));
    }
  }
};

} // namespace pw
