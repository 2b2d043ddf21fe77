#include "content/bake/geometry/parallel.hpp"

#include <oneapi/tbb/parallel_for.h>

namespace borough::bake {

void in_parallel(size_t count, FunctionRef<void(size_t)> job) { tbb::parallel_for(size_t{0}, count, job); }

}  // namespace borough::bake
