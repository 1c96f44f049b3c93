#pragma once

// The functions whose results differ between C libraries, written so that they give the same bits everywhere.
//
// They use only integer operations and the double operations that IEEE 754 rounds exactly: see no_fusing.h. Each is
// within 2 ulp over all doubles, and a result that a double can hold is exact. Zeros, infinities and NaN behave as in
// C. Outside its domain a function returns NaN.
namespace spellvm::maths {

double sin(double x);
double cos(double x);
double tan(double x);

double asin(double x);
double acos(double x);
double atan2(double y, double x);

double exp(double x);

// As in C, log(0) is minus infinity.
double log(double x);

// pow(x, 2) is x * x, bit for bit. As in C, zero to a negative power is an infinity.
double pow(double x, double y);

}  // namespace spellvm::maths
