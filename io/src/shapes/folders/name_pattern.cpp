#include "shapes/folders/name_pattern.hpp"

#include <shrom/core/error.hpp>
#include <shrom/core/matrix.hpp>
#include <shrom/io/file.hpp>
#include <shrom/io/text.hpp>

#include <algorithm>

namespace shrom::io {

NamePattern::NamePattern(std::string_view pattern) : pattern_(pattern) {
  require(pattern.size() <= 1024, "the pattern has ", pattern.size(), " characters, and the limit is 1024");
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    steps_ += pattern[i];
    if (pattern[i] != '{' && pattern[i] != '}') continue;
    const std::size_t close = pattern.find_first_of("{}", i + 1);
    require(pattern[i] == '{' && close != std::string_view::npos && pattern[close] == '}' && close > i + 1,
            "in the pattern ", excerpt(pattern), ", braces must come in pairs, with a name between them");
    names_.emplace_back(pattern.substr(i + 1, close - i - 1));
    require(std::ranges::count(names_, names_.back()) == 1, "the pattern has {", names_.back(), "} twice");
    i = close;
  }
  require(!names_.empty(), "the pattern ", excerpt(pattern), " has no {name} to take a value");
}

bool NamePattern::match_text(std::string_view subject, std::vector<std::string>& values) const {
  // numbers(s, i) is the most numbers with which the steps from s on match the subject from i on, or -1; and
  // next(s, i) is where step s then ends.
  const Index length = std::ssize(subject);
  MatrixOf<Index> numbers = MatrixOf<Index>::Constant(std::ssize(steps_) + 1, length + 1, -1);
  MatrixOf<Index> next = numbers;
  numbers(std::ssize(steps_), length) = 0;
  for (Index s = std::ssize(steps_) - 1; s >= 0; --s) {
    const char step = steps_[s];
    for (Index i = 0; i <= length; ++i) {
      const Index last = step == '{' || step == '*' ? std::min<std::size_t>(subject.find('/', i), length)
                                                    : i + (i < length && subject[i] == step ? 1 : 0);
      for (Index end = step == '*' ? i : i + 1; end <= last; ++end) {
        if (numbers(s + 1, end) < 0) continue;
        const Index count = numbers(s + 1, end) + (step == '{' && is_number(subject.substr(i, end - i)) ? 1 : 0);
        if (count <= numbers(s, i)) continue;
        numbers(s, i) = count;
        next(s, i) = end;
      }
    }
  }
  if (numbers(0, 0) < 0) return false;
  for (Index s = 0, i = 0; s < std::ssize(steps_); i = next(s++, i)) {
    if (steps_[s] == '{') values.emplace_back(subject.substr(i, next(s, i) - i));
  }
  return true;
}

std::vector<std::string> NamePattern::match(const std::filesystem::path& path) const {
  std::filesystem::path folders;
  std::filesystem::path above = absolute(path).lexically_normal().parent_path();
  for (Index depth = std::ranges::count(steps_, '/'); depth > 0; --depth, above = above.parent_path()) {
    folders = above.filename() / folders;
  }
  std::vector<std::string> values;
  const std::string whole = (folders / path.filename()).string();
  if (match_text((folders / stem_of(path)).string(), values) || match_text(whole, values)) return values;
  refuse("the name ", whole, " does not match the pattern ", pattern_);
}

}  // namespace shrom::io
