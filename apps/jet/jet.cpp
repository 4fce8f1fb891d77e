#include "jet.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace shrom::jet {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double longest_arc = 0.2;      // Of a cell, along the surface.
constexpr double shortest_cell = 0.003;  // Along the axis.
constexpr double pinch_radius = 0.03;
constexpr double bridge_speed = 0.5;  // In units of sigma / mu.
constexpr double least_body = 0.004;  // A thread's end with less volume is drawn back rather than cut off.

/// Halves a cell, sharing its volume by the slope of the cross-section. Keeps volume and momentum.
void split_cell(Chain& chain, int j) {
  const auto section = [&](int i) { return chain.volume[i] / (chain.x[i + 1] - chain.x[i]); };
  const auto middle = [&](int i) { return (chain.x[i] + chain.x[i + 1]) / 2; };
  const double length = chain.x[j + 1] - chain.x[j];
  const bool first = j == 0;
  const bool last = j + 1 == chain.cells();
  // A free tip has no cross-section.
  const double before = first ? 0.0 : section(j - 1);
  const double after = last ? 0.0 : section(j + 1);
  const double slope =
      (after - before) / ((last ? chain.x[j + 1] : middle(j + 1)) - (first ? chain.x[j] : middle(j - 1)));
  const double front = 0.5 + std::clamp(slope * length / (8 * section(j)), -0.25, 0.25);

  chain.x.insert(chain.x.begin() + j + 1, middle(j));
  chain.u.insert(chain.u.begin() + j + 1, front * chain.u[j] + (1 - front) * chain.u[j + 1]);
  chain.volume.insert(chain.volume.begin() + j + 1, front * chain.volume[j]);
  chain.volume[j] *= 1 - front;
}

/// A node carries half of each cell beside it.
double node_mass(const Chain& chain, int i) {
  return ((i > 0 ? chain.volume[i - 1] : 0.0) + (i < chain.cells() ? chain.volume[i] : 0.0)) / 2;
}

double momentum_of(const Chain& chain) {
  double total = 0.0;
  for (int i = 0; i <= chain.cells(); ++i) total += node_mass(chain, i) * chain.u[i];
  return total;
}

/// Joins cells j and j + 1. The two nodes that remain take over the momentum of the one between.
void merge_cells(Chain& chain, int j) {
  double momentum = 0.0;
  for (int i = j; i <= j + 2; ++i) momentum += node_mass(chain, i) * chain.u[i];
  chain.volume[j] += chain.volume[j + 1];
  chain.volume.erase(chain.volume.begin() + j + 1);
  chain.x.erase(chain.x.begin() + j + 1);
  chain.u.erase(chain.u.begin() + j + 1);
  for (int i = j; i <= j + 1; ++i) momentum -= node_mass(chain, i) * chain.u[i];
  for (int i = j; i <= j + 1; ++i) chain.u[i] += momentum / (node_mass(chain, j) + node_mass(chain, j + 1));
}

}  // namespace

double Chain::radius(int cell) const { return std::sqrt(volume[cell] / (pi * (x[cell + 1] - x[cell]))); }

double Jet::volume() const {
  double total = 0.0;
  for (const Chain& chain : chains_) total = std::accumulate(chain.volume.begin(), chain.volume.end(), total);
  return total;
}

double Jet::momentum() const {
  double total = 0.0;
  for (const Chain& chain : chains_) total += momentum_of(chain);
  return total;
}

void Jet::feed(double radius, double speed, int steps) {
  Chain& chain = chains_.front();
  const double length = speed * steps * time_step;
  chain.x.insert(chain.x.begin(), chain.x.front() - length);
  chain.u.insert(chain.u.begin(), speed);
  chain.volume.insert(chain.volume.begin(), pi * radius * radius * length);
  feeding_ = true;
  for (int i = 0; i < steps; ++i) step();
  feeding_ = false;
}

void Jet::step() {
  for (std::size_t b = 0; b < chains_.size(); ++b) advance(chains_[b], b == 0 && feeding_);
  coalesce();
  if (++steps_ % 2 != 0) return;  // Cells change little in one step.
  for (std::size_t b = chains_.size(); b-- > 0;) {
    remesh(chains_[b], b == 0 && feeding_);
    pinch_off(b);
  }
}

void Jet::measure(const Chain& chain) {
  const int n = chain.cells();
  length_.resize(n);
  radius_.resize(n);
  for (int j = 0; j < n; ++j) {
    length_[j] = chain.x[j + 1] - chain.x[j];
    radius_[j] = std::sqrt(chain.volume[j] / (pi * length_[j]));
  }
}

void Jet::advance(Chain& chain, bool held) {
  const int n = chain.cells();
  measure(chain);
  const std::vector<double>& l = length_;
  const std::vector<double>& r = radius_;

  // The surface is a frustum between the middles of each two cells, and a spherical cap on each free end. A cell's
  // tension is the derivative of that area by the cell's length, at constant volume: dr/dl = -r / 2l.
  // `damping_` first collects the second derivative, which says how stiff the cell is.
  tension_.assign(n, 0.0);
  damping_.assign(n, 0.0);
  std::vector<double>& thinning = scratch_;
  thinning.resize(n);
  for (int j = 0; j < n; ++j) thinning[j] = r[j] / (2 * l[j]);
  for (int j = 0; j + 1 < n; ++j) {
    const double run = (l[j] + l[j + 1]) / 2;
    const double rise = r[j + 1] - r[j];
    const double slant = std::sqrt(run * run + rise * rise);
    const double per_slant = 1 / slant;
    const double girth = (r[j] + r[j + 1]) * per_slant;
    tension_[j] += pi * (girth * run / 2 - (slant - girth * rise) * thinning[j]);
    tension_[j + 1] += pi * (girth * run / 2 - (slant + girth * rise) * thinning[j + 1]);
    const double bending = 2 * pi * girth * run * run * per_slant * per_slant;
    damping_[j] += bending * thinning[j] * thinning[j];
    damping_[j + 1] += bending * thinning[j + 1] * thinning[j + 1];
  }
  const auto add_cap = [&](int j) { tension_[j] += pi * (l[j] / 2 - 2 * r[j] * thinning[j]); };
  add_cap(n - 1);
  if (!held) {
    add_cap(0);
  } else {
    tension_[0] += pi * r[0] / 2;  // The half cell at the nozzle is a cylinder.
  }

  // Trouton's viscous stress, 3 mu du/dx, is implicit. It is raised where a cell is too stiff for the step. It is also
  // raised where the radius would grow faster than about sigma / mu, as in a new bridge between two drops: there the
  // surface is steep, and the slender model misses the radial shear that holds it back.
  for (int j = 0; j < n; ++j) {
    const double viscous = 3 * ohnesorge_ * pi * r[j] * r[j] / l[j];
    const double held_back = tension_[j] * std::max(ohnesorge_ * thinning[j] / bridge_speed, 4 * time_step / l[j]);
    const double stabilising = 0.6 * time_step * damping_[j] - 0.3 * chain.volume[j] / time_step;
    damping_[j] = time_step * std::max({viscous, stabilising, held_back});
  }
  // (m_i + c_{i-1} + c_i) u_i - c_{i-1} u_{i-1} - c_i u_{i+1} = m_i u_i(old) + dt (T_i - T_{i-1}), by Thomas's method.
  std::vector<double>& ratio = scratch_;
  std::vector<double>& u = chain.u;
  for (int i = 0; i <= n; ++i) {
    if (i == 0 && held) {
      ratio[0] = 0.0;
      continue;
    }
    const double mass = node_mass(chain, i);
    double diagonal = mass + (i < n ? damping_[i] : 0.0);
    double right = mass * u[i] + (i < n ? time_step * tension_[i] : 0.0);
    if (i > 0) {
      diagonal += damping_[i - 1] * (1 - ratio[i - 1]);
      right += damping_[i - 1] * u[i - 1] - time_step * tension_[i - 1];
    }
    const double inverse = 1 / diagonal;
    u[i] = right * inverse;
    if (i < n) ratio[i] = damping_[i] * inverse;
  }
  for (int i = n - 1; i >= 0; --i) u[i] += ratio[i] * u[i + 1];
  for (int i = 0; i <= n; ++i) {
    chain.x[i] += time_step * u[i];
    if (i > 0) chain.x[i] = std::max(chain.x[i], chain.x[i - 1] + l[i - 1] / 4);
  }
}

/// Keeps the cells about equally long along the surface, so that they crowd where it is steep.
void Jet::remesh(Chain& chain, bool held) {
  measure(chain);
  const int n = chain.cells();
  std::vector<double>& arc = scratch_;
  arc.resize(n);
  for (int j = 0; j < n; ++j) {
    const double before = j > 0 ? radius_[j - 1] : -radius_[0];
    const double after = j + 1 < n ? radius_[j + 1] : -radius_[j];
    const double rise = (std::abs(after - radius_[j]) + std::abs(radius_[j] - before)) / 2;
    arc[j] = std::sqrt(length_[j] * length_[j] + rise * rise);
  }
  const double longest = std::min(longest_arc, std::accumulate(arc.begin(), arc.end(), 0.0) / 8);
  // A bridge that is still much thinner than the cells beside it has to grow by itself.
  const auto is_bridge = [&](int j) {
    return j > 0 && j + 1 < n && radius_[j] < 0.85 * std::min(radius_[j - 1], radius_[j + 1]);
  };
  for (int j = n - 1; j >= 0; --j) {
    if (held && j < 8) break;  // Cells beside the nozzle keep the even pace at which they came.
    if (arc[j] > longest && length_[j] > 4 * shortest_cell) {
      split_cell(chain, j);
    } else if (j > 0 && chain.cells() > 4 && !is_bridge(j) && !is_bridge(j - 1) &&
               (arc[j] + arc[j - 1] < 0.7 * longest || std::min(length_[j], length_[j - 1]) < shortest_cell)) {
      merge_cells(chain, --j);
    }
  }
}

/// Cuts the body at its thinnest node, if that is thin enough. Both halves keep the node, so nothing is lost.
void Jet::pinch_off(std::size_t body) {
  Chain& chain = chains_[body];
  const double total = std::accumulate(chain.volume.begin(), chain.volume.end(), 0.0);
  double thinnest = pi * pinch_radius * pinch_radius;
  double behind = chain.volume[0];
  int cut = 0;
  for (int i = 2; i + 2 <= chain.cells(); ++i) {
    behind += chain.volume[i - 1];
    const double volume = chain.volume[i - 1] + chain.volume[i];
    const double length = chain.x[i + 1] - chain.x[i - 1];
    if (volume >= thinnest * length || std::min(behind, total - behind) < least_body) continue;
    thinnest = volume / length;
    cut = i;
  }
  if (cut == 0) return;
  Chain front{{chain.x.begin() + cut, chain.x.end()},
              {chain.u.begin() + cut, chain.u.end()},
              {chain.volume.begin() + cut, chain.volume.end()}};
  chain.x.resize(cut + 1);
  chain.u.resize(cut + 1);
  chain.volume.resize(cut);
  chains_.insert(chains_.begin() + static_cast<std::ptrdiff_t>(body) + 1, std::move(front));
}

/// Joins bodies whose tips have met.
void Jet::coalesce() {
  for (std::size_t b = chains_.size() - 1; b > 0; --b) {
    Chain& back = chains_[b - 1];
    Chain& front = chains_[b];
    const double overlap = back.x.back() - front.x.front();
    if (overlap <= 0.0 || back.u.back() <= front.u.front()) continue;
    // A thin bridge is made of a little of each tip, and the bodies make room for it about their centre of mass.
    const double back_volume = std::accumulate(back.volume.begin(), back.volume.end(), 0.0);
    const double front_share = back_volume / std::accumulate(front.volume.begin(), front.volume.end(), back_volume);
    for (double& x : back.x) x -= (overlap + shortest_cell) * (1 - front_share);
    for (double& x : front.x) x += (overlap + shortest_cell) * front_share;
    const double half =
        std::min({pi * pinch_radius * pinch_radius * shortest_cell, back.volume.back(), front.volume[0]}) / 2;
    const double meeting = (back.u.back() + front.u[0]) / 2;
    const double momentum = momentum_of(back) + momentum_of(front);
    back.volume.back() -= half;
    front.volume[0] -= half;
    back.volume.push_back(2 * half);
    back.u.back() = front.u[0] = meeting;
    back.x.insert(back.x.end(), front.x.begin(), front.x.end());
    back.u.insert(back.u.end(), front.u.begin(), front.u.end());
    back.volume.insert(back.volume.end(), front.volume.begin(), front.volume.end());
    const double lost = (momentum - momentum_of(back)) * front_share / back_volume;
    for (double& u : back.u) u += lost;
    chains_.erase(chains_.begin() + static_cast<std::ptrdiff_t>(b));
  }
}

}  // namespace shrom::jet
