#include "elements/contact/patch.h"

// The law reads the greatest depth, so only a force at the deepest point would keep energy, and that point jumps. A
// pressure that is a high power of the depth comes near it smoothly. With power 1, a face that is loaded off centre
// flutters.
enum { PRESSURE_POWER = 8 };

static const double least_component = 0.15; // of a normal, squared, for its surface to belong to that axis's patch
static const double pointed = 0.8;          // mean depth over greatest: a cylinder's; tips and edges have less
static const double least_share = 1e-12;
static const double curved_width = 8; // a patch whose variance is below this x size x depth owes its width to curvature

// Four points with the same variance as a disc lie farther out, on average, than the disc does. This corrects the
// torque of friction against spin: exactly for a disc, and to 1% for a square.
static const double spin_correction = 0.9428090415820634;

// ---- Integrating ----

// Strang and Fix's four points, which are exact for cubics.
static void integrate_triangle(const trn_xyz corners[3], const double depths[3], double area, trn_patch *sum) {
    trn_xyz centre = xyz_triangle_centre(corners);
    double mean = (depths[0] + depths[1] + depths[2]) / 3;
    for (int k = 0; k < 4; k++) {
        trn_xyz point = k < 3 ? xyz_between(centre, corners[k], 0.4) : centre;
        double depth = k < 3 ? mean + 0.4 * (depths[k] - mean) : mean;
        double weight = area * depth * (k < 3 ? 25.0 : -27.0) / 48;
        sum->weight += weight;
        sum->facing[1] += weight * depth;
        sum->first = xyz_along(sum->first, weight, point);
        for (int row = 0; row < 3; row++) {
            sum->second[row] = xyz_along(sum->second[row], weight * point.at[row], point);
        }
    }
}

// The integrals of depth^n, and of that times the position, less a common factor. With h the sum of all products of n
// depths, repeats allowed, they are
//     2 A h(d0, d1, d2) n! / (n + 2)!        and the sum of 2 A h(d0, d1, d2, dk) xk n! / (n + 3)!
static void integrate_pressure(const trn_xyz corners[3], const double depths[3], double area, double *load,
                               trn_xyz *moment) {
    double sums[3] = {1, 1, 1}; // h(d0), h(d0, d1), h(d0, d1, d2)
    double repeated[3] = {1, 1, 1};
    for (int power = 1; power <= PRESSURE_POWER; power++) {
        sums[0] *= depths[0];
        sums[1] = sums[0] + sums[1] * depths[1];
        sums[2] = sums[1] + sums[2] * depths[2];
        for (int k = 0; k < 3; k++) {
            repeated[k] = sums[2] + repeated[k] * depths[k];
        }
    }
    *load += area * sums[2];
    for (int k = 0; k < 3; k++) {
        *moment = xyz_along(*moment, area * repeated[k] / (PRESSURE_POWER + 3), corners[k]);
    }
}

static trn_patch integrate_polygon(const trn_sunken_polygon *polygon, trn_xyz origin) {
    trn_patch sum = {.deepest = fmax(polygon->depths[0], polygon->depths[1])};
    double load = 0;
    trn_xyz moment = xyz(0, 0, 0);
    for (int k = 2; k < polygon->count; k++) {
        trn_xyz corners[3] = {xyz_sub(polygon->corners[0], origin), xyz_sub(polygon->corners[k - 1], origin),
                              xyz_sub(polygon->corners[k], origin)};
        double depths[3] = {polygon->depths[0], polygon->depths[k - 1], polygon->depths[k]};
        trn_xyz area = xyz_scale(-0.5, xyz_triangle_normal(corners));
        integrate_triangle(corners, depths, xyz_length(area), &sum);
        integrate_pressure(corners, depths, xyz_length(area), &load, &moment);
        sum.area = xyz_add(sum.area, area);
        sum.deepest = depths[2] > sum.deepest ? depths[2] : sum.deepest;
    }
    trn_xyz inward = xyz_unit(sum.area);
    double facing = fmax(xyz_dot(inward, polygon->outward), 0);
    sum.force = xyz_scale(load, inward);
    sum.torque = xyz_cross(moment, inward);
    sum.outward = xyz_scale(load, polygon->outward);
    sum.facing[0] = facing * sum.weight;
    sum.facing[1] *= facing;
    return sum;
}

static void add_part(trn_patch *patch, const trn_patch *sum, double part, double sign) {
    double factor = sign * part;
    patch->weight += factor * sum->weight;
    patch->membership += factor * part * sum->weight;
    patch->first = xyz_along(patch->first, factor, sum->first);
    for (int row = 0; row < 3; row++) {
        patch->second[row] = xyz_along(patch->second[row], factor, sum->second[row]);
    }
    patch->force = xyz_along(patch->force, factor, sum->force);
    patch->torque = xyz_along(patch->torque, factor, sum->torque);
    patch->area = xyz_along(patch->area, factor, sum->area);
    patch->outward = xyz_along(patch->outward, factor, sum->outward);
    patch->facing[0] += factor * sum->facing[0];
    patch->facing[1] += factor * sum->facing[1];
    patch->deepest = sign > 0 ? fmax(patch->deepest, sum->deepest) : patch->deepest;
}

void trn_add_to_overlap(trn_overlap *overlap, const trn_sunken_polygon *polygon) {
    if (!overlap->has_origin) {
        overlap->origin = polygon->corners[0];
        overlap->has_origin = true;
    }
    trn_patch sum = integrate_polygon(polygon, overlap->origin);
    trn_xyz parts;
    for (int axis = 0; axis < 3; axis++) {
        parts.at[axis] = fmax(polygon->outward.at[axis] * polygon->outward.at[axis] - least_component, 0);
    }
    for (int axis = 0; axis < 3; axis++) {
        if (parts.at[axis] > 0) {
            add_part(&overlap->patches[2 * axis + (polygon->outward.at[axis] < 0)], &sum,
                     parts.at[axis] / (parts.x + parts.y + parts.z), polygon->sign);
        }
    }
}

// ---- From a patch to a touch ----

// The greatest depth has a kink where a face lies level, so as the patch flattens, the mean depth takes over.
static double depth_of(const trn_patch *patch) {
    double mean = patch->facing[0] > 0 ? fmin(patch->facing[1] / patch->facing[0], patch->deepest) : 0;
    double unevenness = fmin((1 - mean / patch->deepest) / (1 - pointed), 1);
    return mean + (patch->deepest - mean) * unevenness * unevenness * (3 - 2 * unevenness);
}

static double covariance(const trn_patch *patch, trn_xyz a, trn_xyz b) {
    trn_xyz moments = xyz(xyz_dot(patch->second[0], b), xyz_dot(patch->second[1], b), xyz_dot(patch->second[2], b));
    return (xyz_dot(a, moments) - xyz_dot(a, patch->first) * xyz_dot(b, patch->first) / patch->weight) / patch->weight;
}

// The spreads are the columns of the square root of twice the pressure's covariance, which is continuous even where
// its principal axes are not. Damping resists rocking only across a patch that is truly flat: a curved one rolls
// freely.
static void spread_touch(const trn_patch *patch, trn_xyz pole, double size, trn_touch *touch) {
    trn_xyz tangents[2];
    trn_tangents(touch->normal, pole, tangents);
    double along = covariance(patch, tangents[0], tangents[0]);
    double across = covariance(patch, tangents[1], tangents[1]);
    double mixed = covariance(patch, tangents[0], tangents[1]);
    double angle = atan2(2 * mixed, along - across) / 2;
    trn_xyz major = xyz_along(xyz_scale(cos(angle), tangents[0]), sin(angle), tangents[1]);
    for (int k = 0; k < 2; k++) {
        trn_xyz axis = k == 0 ? major : xyz_cross(touch->normal, major);
        double variance = fmax(covariance(patch, axis, axis), 0);
        double radius = spin_correction * sqrt(2 * variance);
        double flatness = variance / (variance + curved_width * size * touch->depth);
        for (int tangent = 0; tangent < 2; tangent++) {
            double offset = radius * xyz_dot(axis, tangents[tangent]);
            touch->spreads[tangent] = xyz_along(touch->spreads[tangent], offset, axis);
            touch->rocking[tangent] = xyz_along(touch->rocking[tangent], flatness * offset, axis);
        }
    }
}

// The pressure gives the direction and the line of the force, and the law its size. A patch that is pressed across
// B's surface rather than into it, as along the rim of a face, carries nothing.
void trn_touches_of_overlap(const trn_overlap *overlap, double size, trn_touches *touches) {
    for (int k = 0; k < TRN_PATCH_COUNT && overlap->has_origin; k++) {
        const trn_patch *patch = &overlap->patches[k];
        trn_xyz normal = xyz_unit(patch->force);
        double facing = xyz_dot(normal, xyz_unit(patch->outward));
        double membership = fmin(patch->membership / patch->weight, 1);
        if (!(patch->weight > 0 && patch->deepest > 0 && facing > 0 && membership * facing * facing > least_share)) {
            continue;
        }
        trn_xyz centre = xyz_scale(1 / patch->weight, patch->first);
        trn_xyz torque = xyz_sub(patch->torque, xyz_cross(centre, patch->force));
        centre = xyz_along(centre, 1 / xyz_length(patch->force), xyz_cross(normal, torque));

        trn_touch *touch = &touches->items[touches->count++];
        *touch = (trn_touch){.point = xyz_add(overlap->origin, centre),
                             .normal = normal,
                             .depth = depth_of(patch),
                             .area = fmax(xyz_dot(patch->area, normal), 0) / membership,
                             .share = membership * facing * facing,
                             .is_patch = true};
        spread_touch(patch, xyz_axis(k / 2, k % 2 ? -1 : 1), size, touch);
    }
}
