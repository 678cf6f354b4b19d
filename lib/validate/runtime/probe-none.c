/* For a build that another tool watches. The race detector needs OpenMP's tool interface itself. */
typedef int Nothing;
