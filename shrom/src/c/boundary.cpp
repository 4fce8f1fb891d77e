#include "c/boundary.hpp"

namespace shrom {
namespace {

// Of fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 2048> last_message;
thread_local std::vector<Notice> last_notices;

}  // namespace

shrom_status fail_with(shrom_status status, std::string_view message) {
  last_message[message.copy(last_message.data(), last_message.size() - 1)] = '\0';
  return status;
}

ShapeView from_c(const shrom_shape* given) {
  const shrom_shape& shape = *needed(given, "shape");
  require(shape.bodies >= 0 && shape.bodies <= geometry::max_bodies, "a shape must have from 0 to ",
          geometry::max_bodies, " bodies, not ", shape.bodies);
  const std::span offsets = needed(shape.offsets, shape.bodies + 1, "shape.offsets");
  require(offsets.front() >= 0 && std::ranges::is_sorted(offsets), "a shape's offsets must ascend from 0 or more");
  return {reinterpret_cast<const geometry::Point*>(needed(shape.points, offsets.back(), "shape.points").data()),
          offsets};
}

shrom_shape to_c(ShapeView shape) {
  return {reinterpret_cast<const double*>(shape.points), shape.offsets.data(), shape.bodies()};
}

Pose from_c(const shrom_pose& pose) { return {{pose.x, pose.y}, pose.size, pose.angle}; }
shrom_pose to_c(const Pose& pose) { return {pose.position.x(), pose.position.y(), pose.size, pose.angle}; }

Execution from_c(const shrom_execution* given) {
  last_notices.clear();
  Execution execution{.notice = [](const Notice& notice) { last_notices.push_back(notice); }};
  if (given == nullptr) return execution;
  require(given->threads >= 0 && given->threads <= 1024, "threads must be from 0 to 1024, not ", given->threads);
  execution.threads = given->threads;
  if (given->progress == nullptr) return execution;
  execution.progress = [given](const Progress& now) {
    return given->progress(given->user, std::string(now.stage).c_str(), now.done, now.total) != 0;
  };
  return execution;
}

extern "C" {

const char* shrom_version() { return version(); }
const char* shrom_message() { return last_message.data(); }

ptrdiff_t shrom_notice_count() { return std::ssize(last_notices); }

shrom_status shrom_notice_get(ptrdiff_t index, shrom_notice* notice) {
  return guarded([&] {
    require(index >= 0 && index < shrom_notice_count(), "there is no notice ", index, " among ", shrom_notice_count());
    const Notice& found = last_notices[index];
    *needed(notice, "notice") = {found.kind.c_str(), found.message.c_str(), found.count,
                                 found.shapes.empty() ? nullptr : found.shapes.data()};
  });
}

}  // extern "C"
}  // namespace shrom
