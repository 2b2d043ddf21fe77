#pragma once

#include <type_traits>
#include <utility>

namespace borough {

template <class Signature>
class FunctionRef;

// A callable that is borrowed for one call. Unlike std::function it never allocates.
template <class R, class... Args>
class FunctionRef<R(Args...)> {
public:
    FunctionRef() = default;

    template <class F>
        requires(!std::is_same_v<F, FunctionRef> && std::is_invocable_r_v<R, const F&, Args...>)
    FunctionRef(const F& callable)
        : object_(&callable), call_([](const void* object, Args... args) -> R {
              return (*static_cast<const F*>(object))(std::forward<Args>(args)...);
          }) {}

    explicit operator bool() const { return call_ != nullptr; }
    R operator()(Args... args) const { return call_(object_, std::forward<Args>(args)...); }

private:
    const void* object_ = nullptr;
    R (*call_)(const void*, Args...) = nullptr;
};

}  // namespace borough
