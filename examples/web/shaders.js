// Made by lower-shaders from mandelbrot.frag.
const shaders = {};
shaders.float = `#version 300 es
precision highp float;
precision highp int;

uniform uvec4 center;
uniform vec2 middle;
uniform uvec2 pixel_size;
uniform int most_steps;

layout(location = 0) out vec4 color;

uvec2 gll_fp64_from_float(uint bits)
{
    uint _279 = bits & 2147483647u;
    uint _295 = max(uint(min((158 - (floatBitsToInt(float(_279 & (~(_279 >> 1u)))) >> 23)), 32)), 8u) - 8u;
    uint _296 = _279 << _295;
    return uvec2(_296 << 29u, ((_296 >> 3u) + (((_279 == 0u) ? _279 : ((_279 < 2139095040u) ? (896u - _295) : 1792u)) << 20u)) | (bits & 2147483648u));
}

uvec4 gll_FConvert_vec2(vec2 a)
{
    uvec2 _172[2];
    _172[0] = gll_fp64_from_float(floatBitsToUint(a.x));
    _172[1] = gll_fp64_from_float(floatBitsToUint(a.y));
    return uvec4(uvec2(_172[0]), uvec2(_172[1]));
}

uvec3 gll_fp64_unpack_rare(uvec2 x)
{
    uint _822 = x.y & 2147483647u;
    bool _823 = _822 == 0u;
    uint _825 = _823 ? 0u : x.x;
    uint _827 = _823 ? x.x : _822;
    uint _828 = _827 | 1u;
    uint _837 = uint(min((158 - (floatBitsToInt(float(_828 & (~(_828 >> 1u)))) >> 23)), 32));
    uint _842 = (_827 << _837) | ((_825 >> 1u) >> (_837 ^ 31u));
    int _848 = int((x.y & 2147483647u) | min(x.x, 1u));
    return uvec3(((_825 << _837) >> 11u) | (_842 << 21u), _842 >> 11u, uint((_848 < 2146435072) ? ((_848 == 0) ? (-8192) : (12 - int((_823 ? 32u : 0u) | _837))) : ((2146435072 < _848) ? 8193 : 8192)));
}

uvec2 gll_fp64_round(uvec3 words, int exponent)
{
    uvec3 _875 = words;
    int _877 = exponent;
    if ((uint(_877) - 1u) >= 2046u)
    {
        uint _887 = min(uint(1 - _877), 63u);
        bool _889 = (_887 & 32u) != 0u;
        uint _894 = _889 ? _875.y : _875.x;
        uint _895 = _887 & 31u;
        uint _900 = _889 ? _875.z : _875.y;
        uint _910 = _889 ? 0u : _875.z;
        _875 = uvec3(((_894 >> _895) | ((_900 << 1u) << (_895 ^ 31u))) | min(((_889 ? _875.x : 0u) | ((_894 << 1u) << (_895 ^ 31u))), 1u), (_900 >> _895) | ((_910 << 1u) << (_895 ^ 31u)), _910 >> _895);
        _877 = (0 < _877) ? 2048 : 1;
    }
    uint _937 = uint(int(2147483648u < (_875.x | (_875.y & 1u))));
    return uvec2(_875.y + _937, (_875.z + uint(int((~_937) < _875.y))) + ((uint(_877) - 1u) << 20u));
}

uvec2 gll_fp64_mul(uvec2 x, uvec2 y)
{
    uvec3 _323 = uvec3(x.x, (x.y & 1048575u) | 1048576u, (x.y >> 20u) & 2047u);
    if ((_323.z - 1u) >= 2046u)
    {
        uvec3 _324 = gll_fp64_unpack_rare(x);
        _323 = _324;
    }
    uvec3 _325 = uvec3(y.x, (y.y & 1048575u) | 1048576u, (y.y >> 20u) & 2047u);
    if ((_325.z - 1u) >= 2046u)
    {
        uvec3 _326 = gll_fp64_unpack_rare(y);
        _325 = _326;
    }
    uint _368 = _323.y * _325.x;
    uint _373 = _323.x * _325.y;
    uint _377 = _323.x >> 16u;
    uint _380 = _325.x >> 16u;
    uint _384 = _325.x & 65535u;
    uint _387 = _323.x & 65535u;
    uint _391 = (_377 * _384) + ((_387 * _384) >> 16u);
    uint _399 = ((_377 * _380) + (_391 >> 16u)) + (((_387 * _380) + (_391 & 65535u)) >> 16u);
    uint _400 = _373 + _399;
    uint _401 = _368 + _400;
    uint _406 = _323.y * _325.y;
    uint _409 = _323.x >> 16u;
    uint _412 = _325.y >> 16u;
    uint _415 = _325.y & 65535u;
    uint _418 = _323.x & 65535u;
    uint _422 = (_409 * _415) + ((_418 * _415) >> 16u);
    uint _435 = (((_409 * _412) + (_422 >> 16u)) + (((_418 * _412) + (_422 & 65535u)) >> 16u)) + uint(int((~_399) < _373));
    uint _436 = _406 + _435;
    uint _439 = _323.y >> 16u;
    uint _442 = _325.x >> 16u;
    uint _445 = _325.x & 65535u;
    uint _448 = _323.y & 65535u;
    uint _452 = (_439 * _445) + ((_448 * _445) >> 16u);
    uint _465 = (((_439 * _442) + (_452 >> 16u)) + (((_448 * _442) + (_452 & 65535u)) >> 16u)) + uint(int((~_400) < _368));
    uint _468 = _323.y >> 16u;
    uint _471 = _325.y >> 16u;
    uint _474 = _325.y & 65535u;
    uint _477 = _323.y & 65535u;
    uint _481 = (_468 * _474) + ((_477 * _474) >> 16u);
    uint _499 = ((((_468 * _471) + (_481 >> 16u)) + (((_477 * _471) + (_481 & 65535u)) >> 16u)) + uint(int((~_435) < _406))) + uint(int((~_465) < _436));
    uint _501 = _499 >> 9u;
    uint _503 = 12u - _501;
    uint _504 = _436 + _465;
    uint _505 = _501 + 20u;
    int _508 = int(_323.z);
    int _511 = int(_325.z);
    uvec2 _533 = gll_fp64_round(uvec3((_401 << _503) | min((_323.x * _325.x), 1u), (_504 << _503) | (_401 >> _505), (_499 << _503) | (_504 >> _505)), ((_508 + _511) - 1023) + int(_501));
    return uvec2(_533.x, (_533.y | ((x.y ^ y.y) & 2147483648u)) | (((max(_508, _511) == 8193) || (abs(_508 - _511) == 16384)) ? 2146959360u : 0u));
}

uvec4 gll_VectorTimesScalar_dvec2(uvec4 a, uvec2 b)
{
    uvec2 _201[2];
    _201[0] = a.xy;
    _201[1] = a.zw;
    uvec2 _202[2];
    _202[0] = gll_fp64_mul(_201[0], b);
    _202[1] = gll_fp64_mul(_201[1], b);
    return uvec4(uvec2(_202[0]), uvec2(_202[1]));
}

uvec2 gll_fp64_add(uvec2 x, uvec2 y)
{
    uint _558 = x.y & 2147483647u;
    uint _560 = y.y & 2147483647u;
    bool _569 = int(_558 - uint(int(x.x < y.x))) < int(_560);
    uvec2 _574 = uvec2(_569 ? y.x : x.x, max(_558, _560));
    uvec2 _579 = uvec2(_569 ? x.x : y.x, min(_558, _560));
    uint _586 = uint(int(x.y ^ y.y) >> int(31u));
    uint _590 = (_569 ? y.y : x.y) & 2147483648u;
    uint _593 = max((_574.y >> 20u), 1u);
    uint _596 = (_574.x << 9u) ^ _586;
    uint _602 = min((_593 - max((_579.y >> 20u), 1u)), 63u);
    bool _605 = (_602 & 32u) != 0u;
    uint _615 = (min(_579.y, ((_579.y & 1048575u) | 1048576u)) << 9u) | (_579.x >> 23u);
    uint _617 = _579.x << 9u;
    uint _618 = _605 ? _615 : _617;
    uint _619 = _602 & 31u;
    uint _620 = _605 ? 0u : _615;
    uint _632 = ((_618 >> _619) | ((_620 << 1u) << (_619 ^ 31u))) | min(((_605 ? _617 : 0u) | ((_618 << 1u) << (_619 ^ 31u))), 1u);
    uvec2 _653 = uvec2((_596 + _632) ^ _586, (((((min(_574.y, ((_574.y & 1048575u) | 1048576u)) << 9u) | (_574.x >> 23u)) ^ _586) + (_620 >> _619)) + uint(int((~_632) < _596))) ^ _586);
    int _655 = int(_653.y);
    int _658 = _655 ^ (_655 >> 31);
    uint _672 = min(uint(30 - max(((floatBitsToInt(float(_658 & (~(_658 >> 1)))) >> 23) - 127), (-1))), _593);
    uint _674 = _653.x << _672;
    uint _679 = ((_674 >> 10u) & 1u) + 511u;
    uint _691 = ((_653.y << _672) | ((_653.x >> 1u) >> (_672 ^ 31u))) + uint(int((~_679) < _674));
    uint _695 = (_691 >> 10u) + ((_593 - _672) << 20u);
    uvec2 _556 = uvec2(((_674 + _679) >> 10u) | (_691 << 22u), _695 | _590);
    bool _706 = max(_574.y, _695) >= 2146435072u;
    if (_706 || (_653.y == 0u))
    {
        uint _725 = min(uint(62 - max(((floatBitsToInt(float(_653.x & (~(_653.x >> 1u)))) >> 23) - 127), (-1))), _593);
        bool _727 = (_725 & 32u) != 0u;
        uint _728 = _725 & 31u;
        uint _730 = _653.x << _728;
        uint _735 = _727 ? _730 : ((_653.x >> 1u) >> (_728 ^ 31u));
        _556 = uvec2(_706 ? 0u : (((_727 ? 0u : _730) >> 10u) | (_735 << 22u)), _706 ? ((_590 | 2146435072u) | (((2146435072 < int((_574.y & 2147483647u) | min(_574.x, 1u))) || ((_579.y & _586) >= 2146435072u)) ? 2146959360u : 0u)) : ((_653.x == 0u) ? (_590 & (~_586)) : (((_735 >> 10u) + ((_593 - _725) << 20u)) | _590)));
    }
    return _556;
}

uvec4 gll_FAdd_dvec2(uvec4 a, uvec4 b)
{
    uvec2 _233[2];
    _233[0] = a.xy;
    _233[1] = a.zw;
    uvec2 _234[2];
    _234[0] = b.xy;
    _234[1] = b.zw;
    uvec2 _235[2];
    _235[0] = gll_fp64_add(_233[0], _234[0]);
    _235[1] = gll_fp64_add(_233[1], _234[1]);
    return uvec4(uvec2(_235[0]), uvec2(_235[1]));
}

uint gll_fp64_to_float(uvec2 x)
{
    uint _782 = ((((x.y & 1048575u) | 1048576u) << 9u) | (x.x >> 23u)) | min((x.x << 9u), 1u);
    uint _785 = (x.y >> 20u) & 2047u;
    uint _787 = max(_785, 897u);
    uint _791 = min(((_787 - _785) + 6u), 31u);
    return (min(((((_782 + (2147483647u >> (32u - _791))) + ((_782 >> _791) & 1u)) >> _791) + (min((_787 - 897u), 255u) << 23u)), 2139095040u) | (x.y & 2147483648u)) | ((2146435072 < int((x.y & 2147483647u) | min(x.x, 1u))) ? 2143289344u : 0u);
}

float gll_FConvert_double(uvec2 a)
{
    return uintBitsToFloat(gll_fp64_to_float(a));
}

void main()
{
    uvec4 point = gll_FAdd_dvec2(center, gll_VectorTimesScalar_dvec2(gll_FConvert_vec2(gl_FragCoord.xy - middle), pixel_size));
    float cx = gll_FConvert_double(uvec2(point.x, point.y));
    float cy = gll_FConvert_double(uvec2(point.z, point.w));
    float x = 0.0;
    float y = 0.0;
    color = vec4(0.0199999995529651641845703125, 0.0199999995529651641845703125, 0.0599999986588954925537109375, 1.0);
    for (int steps = 0; steps < most_steps; steps++)
    {
        float next_x = ((x + y) * (x - y)) + cx;
        y = ((x + x) * y) + cy;
        x = next_x;
        float square = dot(vec2(x, y), vec2(x, y));
        if (square > 256.0)
        {
            float smooth_steps = float(steps) - log2(log2(square));
            vec3 _122 = vec3(0.5) + (cos(vec3(sqrt(smooth_steps) * 0.89999997615814208984375) + vec3(3.0, 3.599999904632568359375, 4.19999980926513671875)) * 0.5);
            color.x = _122.x;
            color.y = _122.y;
            color.z = _122.z;
            break;
        }
    }
}
`;
shaders.double = `#version 300 es
precision highp float;
precision highp int;

uniform uvec4 center;
uniform vec2 middle;
uniform uvec2 pixel_size;
uniform int most_steps;

layout(location = 0) out vec4 color;

uvec2 gll_fp64_from_float(uint bits)
{
    uint _335 = bits & 2147483647u;
    uint _351 = max(uint(min((158 - (floatBitsToInt(float(_335 & (~(_335 >> 1u)))) >> 23)), 32)), 8u) - 8u;
    uint _352 = _335 << _351;
    return uvec2(_352 << 29u, ((_352 >> 3u) + (((_335 == 0u) ? _335 : ((_335 < 2139095040u) ? (896u - _351) : 1792u)) << 20u)) | (bits & 2147483648u));
}

uvec4 gll_FConvert_vec2(vec2 a)
{
    uvec2 _202[2];
    _202[0] = gll_fp64_from_float(floatBitsToUint(a.x));
    _202[1] = gll_fp64_from_float(floatBitsToUint(a.y));
    return uvec4(uvec2(_202[0]), uvec2(_202[1]));
}

uvec3 gll_fp64_unpack_rare(uvec2 x)
{
    uint _875 = x.y & 2147483647u;
    bool _876 = _875 == 0u;
    uint _878 = _876 ? 0u : x.x;
    uint _880 = _876 ? x.x : _875;
    uint _881 = _880 | 1u;
    uint _890 = uint(min((158 - (floatBitsToInt(float(_881 & (~(_881 >> 1u)))) >> 23)), 32));
    uint _895 = (_880 << _890) | ((_878 >> 1u) >> (_890 ^ 31u));
    int _901 = int((x.y & 2147483647u) | min(x.x, 1u));
    return uvec3(((_878 << _890) >> 11u) | (_895 << 21u), _895 >> 11u, uint((_901 < 2146435072) ? ((_901 == 0) ? (-8192) : (12 - int((_876 ? 32u : 0u) | _890))) : ((2146435072 < _901) ? 8193 : 8192)));
}

uvec2 gll_fp64_round(uvec3 words, int exponent)
{
    uvec3 _928 = words;
    int _930 = exponent;
    if ((uint(_930) - 1u) >= 2046u)
    {
        uint _940 = min(uint(1 - _930), 63u);
        bool _942 = (_940 & 32u) != 0u;
        uint _947 = _942 ? _928.y : _928.x;
        uint _948 = _940 & 31u;
        uint _953 = _942 ? _928.z : _928.y;
        uint _963 = _942 ? 0u : _928.z;
        _928 = uvec3(((_947 >> _948) | ((_953 << 1u) << (_948 ^ 31u))) | min(((_942 ? _928.x : 0u) | ((_947 << 1u) << (_948 ^ 31u))), 1u), (_953 >> _948) | ((_963 << 1u) << (_948 ^ 31u)), _963 >> _948);
        _930 = (0 < _930) ? 2048 : 1;
    }
    uint _990 = uint(int(2147483648u < (_928.x | (_928.y & 1u))));
    return uvec2(_928.y + _990, (_928.z + uint(int((~_990) < _928.y))) + ((uint(_930) - 1u) << 20u));
}

uvec2 gll_fp64_mul(uvec2 x, uvec2 y)
{
    uvec3 _376 = uvec3(x.x, (x.y & 1048575u) | 1048576u, (x.y >> 20u) & 2047u);
    if ((_376.z - 1u) >= 2046u)
    {
        uvec3 _377 = gll_fp64_unpack_rare(x);
        _376 = _377;
    }
    uvec3 _378 = uvec3(y.x, (y.y & 1048575u) | 1048576u, (y.y >> 20u) & 2047u);
    if ((_378.z - 1u) >= 2046u)
    {
        uvec3 _379 = gll_fp64_unpack_rare(y);
        _378 = _379;
    }
    uint _421 = _376.y * _378.x;
    uint _426 = _376.x * _378.y;
    uint _430 = _376.x >> 16u;
    uint _433 = _378.x >> 16u;
    uint _437 = _378.x & 65535u;
    uint _440 = _376.x & 65535u;
    uint _444 = (_430 * _437) + ((_440 * _437) >> 16u);
    uint _452 = ((_430 * _433) + (_444 >> 16u)) + (((_440 * _433) + (_444 & 65535u)) >> 16u);
    uint _453 = _426 + _452;
    uint _454 = _421 + _453;
    uint _459 = _376.y * _378.y;
    uint _462 = _376.x >> 16u;
    uint _465 = _378.y >> 16u;
    uint _468 = _378.y & 65535u;
    uint _471 = _376.x & 65535u;
    uint _475 = (_462 * _468) + ((_471 * _468) >> 16u);
    uint _488 = (((_462 * _465) + (_475 >> 16u)) + (((_471 * _465) + (_475 & 65535u)) >> 16u)) + uint(int((~_452) < _426));
    uint _489 = _459 + _488;
    uint _492 = _376.y >> 16u;
    uint _495 = _378.x >> 16u;
    uint _498 = _378.x & 65535u;
    uint _501 = _376.y & 65535u;
    uint _505 = (_492 * _498) + ((_501 * _498) >> 16u);
    uint _518 = (((_492 * _495) + (_505 >> 16u)) + (((_501 * _495) + (_505 & 65535u)) >> 16u)) + uint(int((~_453) < _421));
    uint _521 = _376.y >> 16u;
    uint _524 = _378.y >> 16u;
    uint _527 = _378.y & 65535u;
    uint _530 = _376.y & 65535u;
    uint _534 = (_521 * _527) + ((_530 * _527) >> 16u);
    uint _552 = ((((_521 * _524) + (_534 >> 16u)) + (((_530 * _524) + (_534 & 65535u)) >> 16u)) + uint(int((~_488) < _459))) + uint(int((~_518) < _489));
    uint _554 = _552 >> 9u;
    uint _556 = 12u - _554;
    uint _557 = _489 + _518;
    uint _558 = _554 + 20u;
    int _561 = int(_376.z);
    int _564 = int(_378.z);
    uvec2 _586 = gll_fp64_round(uvec3((_454 << _556) | min((_376.x * _378.x), 1u), (_557 << _556) | (_454 >> _558), (_552 << _556) | (_557 >> _558)), ((_561 + _564) - 1023) + int(_554));
    return uvec2(_586.x, (_586.y | ((x.y ^ y.y) & 2147483648u)) | (((max(_561, _564) == 8193) || (abs(_561 - _564) == 16384)) ? 2146959360u : 0u));
}

uvec4 gll_VectorTimesScalar_dvec2(uvec4 a, uvec2 b)
{
    uvec2 _230[2];
    _230[0] = a.xy;
    _230[1] = a.zw;
    uvec2 _231[2];
    _231[0] = gll_fp64_mul(_230[0], b);
    _231[1] = gll_fp64_mul(_230[1], b);
    return uvec4(uvec2(_231[0]), uvec2(_231[1]));
}

uvec2 gll_fp64_add(uvec2 x, uvec2 y)
{
    uint _611 = x.y & 2147483647u;
    uint _613 = y.y & 2147483647u;
    bool _622 = int(_611 - uint(int(x.x < y.x))) < int(_613);
    uvec2 _627 = uvec2(_622 ? y.x : x.x, max(_611, _613));
    uvec2 _632 = uvec2(_622 ? x.x : y.x, min(_611, _613));
    uint _639 = uint(int(x.y ^ y.y) >> int(31u));
    uint _643 = (_622 ? y.y : x.y) & 2147483648u;
    uint _646 = max((_627.y >> 20u), 1u);
    uint _649 = (_627.x << 9u) ^ _639;
    uint _655 = min((_646 - max((_632.y >> 20u), 1u)), 63u);
    bool _658 = (_655 & 32u) != 0u;
    uint _668 = (min(_632.y, ((_632.y & 1048575u) | 1048576u)) << 9u) | (_632.x >> 23u);
    uint _670 = _632.x << 9u;
    uint _671 = _658 ? _668 : _670;
    uint _672 = _655 & 31u;
    uint _673 = _658 ? 0u : _668;
    uint _685 = ((_671 >> _672) | ((_673 << 1u) << (_672 ^ 31u))) | min(((_658 ? _670 : 0u) | ((_671 << 1u) << (_672 ^ 31u))), 1u);
    uvec2 _706 = uvec2((_649 + _685) ^ _639, (((((min(_627.y, ((_627.y & 1048575u) | 1048576u)) << 9u) | (_627.x >> 23u)) ^ _639) + (_673 >> _672)) + uint(int((~_685) < _649))) ^ _639);
    int _708 = int(_706.y);
    int _711 = _708 ^ (_708 >> 31);
    uint _725 = min(uint(30 - max(((floatBitsToInt(float(_711 & (~(_711 >> 1)))) >> 23) - 127), (-1))), _646);
    uint _727 = _706.x << _725;
    uint _732 = ((_727 >> 10u) & 1u) + 511u;
    uint _744 = ((_706.y << _725) | ((_706.x >> 1u) >> (_725 ^ 31u))) + uint(int((~_732) < _727));
    uint _748 = (_744 >> 10u) + ((_646 - _725) << 20u);
    uvec2 _609 = uvec2(((_727 + _732) >> 10u) | (_744 << 22u), _748 | _643);
    bool _759 = max(_627.y, _748) >= 2146435072u;
    if (_759 || (_706.y == 0u))
    {
        uint _778 = min(uint(62 - max(((floatBitsToInt(float(_706.x & (~(_706.x >> 1u)))) >> 23) - 127), (-1))), _646);
        bool _780 = (_778 & 32u) != 0u;
        uint _781 = _778 & 31u;
        uint _783 = _706.x << _781;
        uint _788 = _780 ? _783 : ((_706.x >> 1u) >> (_781 ^ 31u));
        _609 = uvec2(_759 ? 0u : (((_780 ? 0u : _783) >> 10u) | (_788 << 22u)), _759 ? ((_643 | 2146435072u) | (((2146435072 < int((_627.y & 2147483647u) | min(_627.x, 1u))) || ((_632.y & _639) >= 2146435072u)) ? 2146959360u : 0u)) : ((_706.x == 0u) ? (_643 & (~_639)) : (((_788 >> 10u) + ((_646 - _778) << 20u)) | _643)));
    }
    return _609;
}

uvec4 gll_FAdd_dvec2(uvec4 a, uvec4 b)
{
    uvec2 _262[2];
    _262[0] = a.xy;
    _262[1] = a.zw;
    uvec2 _263[2];
    _263[0] = b.xy;
    _263[1] = b.zw;
    uvec2 _264[2];
    _264[0] = gll_fp64_add(_262[0], _263[0]);
    _264[1] = gll_fp64_add(_262[1], _263[1]);
    return uvec4(uvec2(_264[0]), uvec2(_264[1]));
}

uvec2 gll_FAdd_double(uvec2 a, uvec2 b)
{
    return uvec2(gll_fp64_add(a, b));
}

uvec2 gll_FSub_double(uvec2 a, uvec2 b)
{
    return uvec2(gll_fp64_add(a, uvec2(b.x, b.y ^ 2147483648u)));
}

uvec2 gll_FMul_double(uvec2 a, uvec2 b)
{
    return uvec2(gll_fp64_mul(a, b));
}

uint gll_fp64_to_float(uvec2 x)
{
    uint _835 = ((((x.y & 1048575u) | 1048576u) << 9u) | (x.x >> 23u)) | min((x.x << 9u), 1u);
    uint _838 = (x.y >> 20u) & 2047u;
    uint _840 = max(_838, 897u);
    uint _844 = min(((_840 - _838) + 6u), 31u);
    return (min(((((_835 + (2147483647u >> (32u - _844))) + ((_835 >> _844) & 1u)) >> _844) + (min((_840 - 897u), 255u) << 23u)), 2139095040u) | (x.y & 2147483648u)) | ((2146435072 < int((x.y & 2147483647u) | min(x.x, 1u))) ? 2143289344u : 0u);
}

float gll_FConvert_double(uvec2 a)
{
    return uintBitsToFloat(gll_fp64_to_float(a));
}

void main()
{
    uvec4 point = gll_FAdd_dvec2(center, gll_VectorTimesScalar_dvec2(gll_FConvert_vec2(gl_FragCoord.xy - middle), pixel_size));
    uvec2 cx = uvec2(point.x, point.y);
    uvec2 cy = uvec2(point.z, point.w);
    uvec2 x = uvec2(0u);
    uvec2 y = uvec2(0u);
    color = vec4(0.0199999995529651641845703125, 0.0199999995529651641845703125, 0.0599999986588954925537109375, 1.0);
    for (int steps = 0; steps < most_steps; steps++)
    {
        uvec2 next_x = gll_FAdd_double(gll_FMul_double(gll_FAdd_double(x, y), gll_FSub_double(x, y)), cx);
        y = gll_FAdd_double(gll_FMul_double(gll_FAdd_double(x, x), y), cy);
        x = next_x;
        float square = dot(vec2(gll_FConvert_double(x), gll_FConvert_double(y)), vec2(gll_FConvert_double(x), gll_FConvert_double(y)));
        if (square > 256.0)
        {
            float smooth_steps = float(steps) - log2(log2(square));
            vec3 _124 = vec3(0.5) + (cos(vec3(sqrt(smooth_steps) * 0.89999997615814208984375) + vec3(3.0, 3.599999904632568359375, 4.19999980926513671875)) * 0.5);
            color.x = _124.x;
            color.y = _124.y;
            color.z = _124.z;
            break;
        }
    }
}
`;
