#include "server/ops/fleet/rest_client.hpp"

#include <curl/curl.h>

#include "protocol/io/log.hpp"
#include "sim/core/text.hpp"

namespace borough {
namespace {

size_t collect_answer(const char* bytes, size_t /*one*/, size_t size, void* target) {
    auto& answer = *static_cast<std::string*>(target);
    if (answer.size() + size > max_rest_answer_bytes) return 0;
    answer.append(bytes, size);
    return size;
}

}  // namespace

Result<WebAddress> parse_web_address(const std::string& typed) {
    const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
    const auto part = [&url](CURLUPart which, unsigned int flags) {
        char* text = nullptr;
        std::string copy = curl_url_get(url.get(), which, &text, flags) == CURLUE_OK ? text : "";
        curl_free(text);
        return copy;
    };
    const CURLUcode parsed = curl_url_set(url.get(), CURLUPART_URL, typed.c_str(), 0);
    if (parsed != CURLUE_OK) return Error{joined("an address cannot be read: ", curl_url_strerror(parsed))};
    const std::string scheme = part(CURLUPART_SCHEME, 0);
    if (scheme != "http" && scheme != "https") return Error{in_quotes(scheme) + " is not http:// or https://"};

    WebAddress address{{}, part(CURLUPART_USER, CURLU_URLDECODE), part(CURLUPART_PASSWORD, CURLU_URLDECODE)};
    for (const CURLUPart secret : {CURLUPART_USER, CURLUPART_PASSWORD}) curl_url_set(url.get(), secret, nullptr, 0);
    address.url = part(CURLUPART_URL, 0);
    while (address.url.ends_with('/')) address.url.pop_back();
    return address;
}

RestClient::RestClient(std::chrono::milliseconds timeout, const TlsFiles& tls) {
    static const bool started = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    CURL* curl = started ? curl_easy_init() : nullptr;
    if (curl == nullptr) throw BadInput("libcurl did not start");
    curl_ = {curl, curl_easy_cleanup};
    set_authorization("");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect_answer);
    if (!tls.authority.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, tls.authority.c_str());
    if (!tls.certificate.empty()) curl_easy_setopt(curl, CURLOPT_SSLCERT, tls.certificate.c_str());
    if (!tls.key.empty()) curl_easy_setopt(curl, CURLOPT_SSLKEY, tls.key.c_str());
}

void RestClient::set_authorization(const std::string& value) {
    curl_slist* headers = curl_slist_append(curl_slist_append(nullptr, "Content-Type: application/json"), "Expect:");
    if (!value.empty()) curl_slist_append(headers, ("Authorization: " + value).c_str());
    headers_ = std::shared_ptr<curl_slist>(headers, curl_slist_free_all);
    curl_easy_setopt(curl_.get(), CURLOPT_HTTPHEADER, headers);
}

Result<std::string> RestClient::call(const char* method, const std::string& url, const std::string& json) {
    CURL* curl = curl_.get();
    std::string answer;
    last_status_ = 0;
    curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, json.c_str());
    if (std::string_view(method) == "GET") curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &answer);
    if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
        return Error{joined(url, ": ", curl_easy_strerror(code))};
    }
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &last_status_);
    if (last_status_ / 100 != 2)
        return Error{joined(url, ": status ", last_status_, ", ", in_quotes(answer.substr(0, 200)))};
    return answer;
}

}  // namespace borough
