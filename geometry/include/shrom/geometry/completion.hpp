#pragma once

#include <shrom/geometry/shapes.hpp>

namespace shrom::geometry {

/// Takes over what `given` says, and makes whole the shapes that a solver or camera saw only a part of.
///
/// A line of points that ends on the domain's lines is closed along them. Shapes are cut off at walls, and unfolded
/// about the axis and each mirror that they all lie to one side of. Throws InputError for two parallel mirrors.
void complete(Shapes& shapes, const Domain& given);

/// Only the first of that. The walls get the shapes to their left, and their images in the mirrors are added.
void adopt_domain(Shapes& shapes, const Domain& given);

}  // namespace shrom::geometry
