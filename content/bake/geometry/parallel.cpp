#include "content/bake/geometry/parallel.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "protocol/io/executors/executors.hpp"

namespace borough::bake {

void in_parallel(size_t count, FunctionRef<void(size_t)> job) {
    // By itself oneTBB counts cores, and not a CPU quota.
    static tbb::task_arena arena(static_cast<int>(available_cores()));
    arena.execute([&] { tbb::parallel_for(size_t{0}, count, job); });
}

}  // namespace borough::bake
