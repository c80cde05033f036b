#version 450
// Takes the CRC-32 of eight bytes a nibble at a time: lookups in a constant table.
// check: exact
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) writeonly buffer Out { uint dst[]; };

const uint REMAINDERS[16] = uint[](
    0x00000000u, 0x1db71064u, 0x3b6e20c8u, 0x26d930acu,
    0x76dc4190u, 0x6b6b51f4u, 0x4db26158u, 0x5005713cu,
    0xedb88320u, 0xf00f9344u, 0xd6d6a3e8u, 0xcb61b38cu,
    0x9b64c2b0u, 0x86d3d2d4u, 0xa00ae278u, 0xbdbdf21cu);

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint crc = 0xffffffffu;
    for (uint word = 0u; word < 2u; word++) {
        crc ^= src[4u * i + word];
        for (int nibble = 0; nibble < 8; nibble++)
            crc = (crc >> 4) ^ REMAINDERS[crc & 15u];
    }
    dst[i] = ~crc;
}
