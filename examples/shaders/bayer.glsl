// A pixel's threshold in the 4x4 Bayer matrix.
float bayer(uvec2 pixel)
{
    uvec2 bits = uvec2(pixel.x ^ pixel.y, pixel.y);
    uvec2 spread = (bits & 1u) | (bits & 2u) << 1;
    return (float(bitfieldReverse(spread.x | spread.y << 1) >> 28) + 0.5) / 16.0;
}
