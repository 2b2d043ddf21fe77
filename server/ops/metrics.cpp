#include "server/ops/metrics.hpp"

#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

namespace borough {
namespace {

using prometheus::MetricType;

prometheus::ClientMetric exported(const PrometheusHistogram& times) {
    prometheus::ClientMetric metric;
    metric.histogram.sample_sum = times.sum;
    for (size_t i = 0; i < times.counts.size(); ++i) {
        const bool bounded = i < PrometheusHistogram::bounds.size();
        metric.histogram.bucket.push_back(
            {metric.histogram.sample_count += times.counts[i],
             bounded ? PrometheusHistogram::bounds[i] : std::numeric_limits<double>::infinity()});
    }
    return metric;
}

}  // namespace

void PrometheusHistogram::add(double seconds) {
    ++counts[std::ranges::lower_bound(bounds, seconds) - bounds.begin()];
    sum += seconds;
}

Metrics::Family& Metrics::counter(const std::string& name, std::string help, std::string label) {
    return families_.emplace_back(Family{{"borough_" + name, std::move(help), MetricType::Counter}, std::move(label)});
}

Metrics::Family& Metrics::gauge(const std::string& name, std::string help, std::string label) {
    return families_.emplace_back(Family{{"borough_" + name, std::move(help), MetricType::Gauge}, std::move(label)});
}

void Metrics::histogram(const std::string& name, std::string help, const PrometheusHistogram& times) {
    families_.push_back({{"borough_" + name, std::move(help), MetricType::Histogram, {exported(times)}}});
}

std::string Metrics::text() const {
    return prometheus::TextSerializer().Serialize({families_.begin(), families_.end()});
}

uint64_t resident_bytes(const std::string& process) {
    uint64_t size = 0;
    uint64_t resident = 0;
    std::ifstream("/proc/" + process + "/statm") >> size >> resident;
    return resident * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace borough
