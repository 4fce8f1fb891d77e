#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace shrom {

/// Any failure that the library reports: a file that cannot be written, a fit that diverged.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The caller's data or options cannot be used. The message names the place and the cause.
struct InputError : Error {
  using Error::Error;
};

/// Training went astray, as it does when the learning rate is too high.
struct Diverged : Error {
  using Error::Error;
};

/// The caller's progress callback asked to stop.
struct Cancelled : Error {
  using Error::Error;
};

/// The parts, written one after another, whatever the host's locale.
template <class... Parts>
[[nodiscard]] std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

/// The items, with the separator between each two.
template <class Items>
[[nodiscard]] std::string joined(const Items& items, std::string_view separator) {
  std::string list;
  for (std::string_view before; const auto& item : items) list.append(std::exchange(before, separator)).append(item);
  return list;
}

/// Throws InputError with the parts as its message.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(const Parts&... parts) {
  throw InputError(text(parts...));
}

/// Throws InputError with the parts as its message, unless the condition holds.
template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) refuse(parts...);
}

/// Calls `work`, and puts `place()` and a colon before the message of any InputError that it throws.
template <class Place, class Work>
decltype(auto) with_place(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    refuse(place(), ": ", error.what());
  }
}

}  // namespace shrom
