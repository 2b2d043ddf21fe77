#include "server/ops/metrics.hpp"

#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

namespace borough {
namespace {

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

prometheus::MetricFamily exported(const Metrics::Family& family) {
    using prometheus::MetricType;
    constexpr std::array types{MetricType::Counter, MetricType::Gauge, MetricType::Histogram};
    prometheus::MetricFamily made{"borough_" + family.name, family.help, types[static_cast<size_t>(family.type)]};
    if (family.type == Metrics::Type::histogram) made.metric.push_back(exported(family.histogram));
    for (const auto& [label_value, value] : family.values) {
        prometheus::ClientMetric& metric = made.metric.emplace_back();
        if (!family.label.empty()) metric.label.push_back({family.label, label_value});
        metric.counter.value = metric.gauge.value = value;
    }
    return made;
}

}  // namespace

void PrometheusHistogram::add(double seconds) {
    ++counts[std::ranges::lower_bound(bounds, seconds) - bounds.begin()];
    sum += seconds;
}

Metrics::Family& Metrics::counter(std::string name, std::string help, std::string label) {
    return families_.emplace_back(Family{std::move(name), Type::counter, std::move(help), std::move(label)});
}

Metrics::Family& Metrics::gauge(std::string name, std::string help, std::string label) {
    return families_.emplace_back(Family{std::move(name), Type::gauge, std::move(help), std::move(label)});
}

void Metrics::histogram(std::string name, std::string help, const PrometheusHistogram& times) {
    families_.push_back({std::move(name), Type::histogram, std::move(help), {}, {}, times});
}

std::string Metrics::text() const {
    std::vector<prometheus::MetricFamily> all;
    all.reserve(families_.size());
    for (const Family& family : families_) all.push_back(exported(family));
    return prometheus::TextSerializer().Serialize(all);
}

uint64_t resident_bytes(const std::string& process) {
    uint64_t size = 0;
    uint64_t resident = 0;
    std::ifstream("/proc/" + process + "/statm") >> size >> resident;
    return resident * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace borough
