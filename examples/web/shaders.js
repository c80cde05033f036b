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
    uint _280 = bits & 2147483647u;
    uint _295 = max(uint(min((158 - (floatBitsToInt(float(_280 & (~(_280 >> 1u)))) >> 23)), 32)), 8u) - 8u;
    uint _296 = _280 << _295;
    return uvec2(_296 << 29u, ((_296 >> 3u) + (((_280 == 0u) ? _280 : ((_280 < 2139095040u) ? (896u - _295) : 1792u)) << 20u)) | (bits & 2147483648u));
}

uvec4 gll_FConvert_vec2(vec2 a)
{
    uvec2 _171[2];
    _171[0] = gll_fp64_from_float(floatBitsToUint(a.x));
    _171[1] = gll_fp64_from_float(floatBitsToUint(a.y));
    return uvec4(uvec2(_171[0]), uvec2(_171[1]));
}

uvec3 gll_fp64_unpack_rare(uvec2 x)
{
    uint _823 = x.y & 2147483647u;
    bool _824 = _823 == 0u;
    uint _826 = _824 ? 0u : x.x;
    uint _828 = _824 ? x.x : _823;
    uint _829 = _828 | 1u;
    uint _838 = uint(min((158 - (floatBitsToInt(float(_829 & (~(_829 >> 1u)))) >> 23)), 32));
    uint _843 = (_828 << _838) | ((_826 >> 1u) >> (_838 ^ 31u));
    int _849 = int((x.y & 2147483647u) | min(x.x, 1u));
    return uvec3(((_826 << _838) >> 11u) | (_843 << 21u), _843 >> 11u, uint((_849 < 2146435072) ? ((_849 == 0) ? (-8192) : (12 - int((_824 ? 32u : 0u) | _838))) : ((2146435072 < _849) ? 8193 : 8192)));
}

uvec2 gll_fp64_round(uvec3 words, int exponent)
{
    uvec3 _876 = words;
    int _878 = exponent;
    if ((uint(_878) - 1u) >= 2046u)
    {
        uint _888 = min(uint(1 - _878), 63u);
        bool _890 = (_888 & 32u) != 0u;
        uint _895 = _890 ? _876.y : _876.x;
        uint _896 = _888 & 31u;
        uint _901 = _890 ? _876.z : _876.y;
        uint _911 = _890 ? 0u : _876.z;
        _876 = uvec3(((_895 >> _896) | ((_901 << 1u) << (_896 ^ 31u))) | min(((_890 ? _876.x : 0u) | ((_895 << 1u) << (_896 ^ 31u))), 1u), (_901 >> _896) | ((_911 << 1u) << (_896 ^ 31u)), _911 >> _896);
        _878 = (0 < _878) ? 2048 : 1;
    }
    uint _938 = uint(int(2147483648u < (_876.x | (_876.y & 1u))));
    return uvec2(_876.y + _938, (_876.z + uint(int((~_938) < _876.y))) + ((uint(_878) - 1u) << 20u));
}

uvec2 gll_fp64_mul(uvec2 x, uvec2 y)
{
    uvec3 _321 = uvec3(x.x, (x.y & 1048575u) | 1048576u, (x.y >> 20u) & 2047u);
    if ((_321.z - 1u) >= 2046u)
    {
        uvec3 _322 = gll_fp64_unpack_rare(x);
        _321 = _322;
    }
    uvec3 _323 = uvec3(y.x, (y.y & 1048575u) | 1048576u, (y.y >> 20u) & 2047u);
    if ((_323.z - 1u) >= 2046u)
    {
        uvec3 _324 = gll_fp64_unpack_rare(y);
        _323 = _324;
    }
    uint _366 = _321.y * _323.x;
    uint _371 = _321.x * _323.y;
    uint _375 = _321.x >> 16u;
    uint _378 = _323.x >> 16u;
    uint _382 = _323.x & 65535u;
    uint _385 = _321.x & 65535u;
    uint _389 = (_375 * _382) + ((_385 * _382) >> 16u);
    uint _397 = ((_375 * _378) + (_389 >> 16u)) + (((_385 * _378) + (_389 & 65535u)) >> 16u);
    uint _398 = _371 + _397;
    uint _399 = _366 + _398;
    uint _404 = _321.y * _323.y;
    uint _407 = _321.x >> 16u;
    uint _410 = _323.y >> 16u;
    uint _413 = _323.y & 65535u;
    uint _416 = _321.x & 65535u;
    uint _420 = (_407 * _413) + ((_416 * _413) >> 16u);
    uint _433 = (((_407 * _410) + (_420 >> 16u)) + (((_416 * _410) + (_420 & 65535u)) >> 16u)) + uint(int((~_397) < _371));
    uint _434 = _404 + _433;
    uint _437 = _321.y >> 16u;
    uint _440 = _323.x >> 16u;
    uint _443 = _323.x & 65535u;
    uint _446 = _321.y & 65535u;
    uint _450 = (_437 * _443) + ((_446 * _443) >> 16u);
    uint _463 = (((_437 * _440) + (_450 >> 16u)) + (((_446 * _440) + (_450 & 65535u)) >> 16u)) + uint(int((~_398) < _366));
    uint _466 = _321.y >> 16u;
    uint _469 = _323.y >> 16u;
    uint _472 = _323.y & 65535u;
    uint _475 = _321.y & 65535u;
    uint _479 = (_466 * _472) + ((_475 * _472) >> 16u);
    uint _497 = ((((_466 * _469) + (_479 >> 16u)) + (((_475 * _469) + (_479 & 65535u)) >> 16u)) + uint(int((~_433) < _404))) + uint(int((~_463) < _434));
    uint _499 = _497 >> 9u;
    uint _501 = 12u - _499;
    uint _502 = _434 + _463;
    uint _503 = _499 + 20u;
    int _506 = int(_321.z);
    int _509 = int(_323.z);
    uvec2 _531 = gll_fp64_round(uvec3((_399 << _501) | min((_321.x * _323.x), 1u), (_502 << _501) | (_399 >> _503), (_497 << _501) | (_502 >> _503)), ((_506 + _509) - 1023) + int(_499));
    return uvec2(_531.x, (_531.y | ((x.y ^ y.y) & 2147483648u)) | (((max(_506, _509) == 8193) || (abs(_506 - _509) == 16384)) ? 2146959360u : 0u));
}

uvec4 gll_VectorTimesScalar_dvec2(uvec4 a, uvec2 b)
{
    uvec2 _202[2];
    _202[0] = a.xy;
    _202[1] = a.zw;
    uvec2 _203[2];
    _203[0] = gll_fp64_mul(_202[0], b);
    _203[1] = gll_fp64_mul(_202[1], b);
    return uvec4(uvec2(_203[0]), uvec2(_203[1]));
}

uvec2 gll_fp64_add(uvec2 x, uvec2 y)
{
    uint _562 = x.y & 2147483647u;
    uint _564 = y.y & 2147483647u;
    bool _573 = int(_562 - uint(int(x.x < y.x))) < int(_564);
    uvec2 _578 = uvec2(_573 ? y.x : x.x, max(_562, _564));
    uvec2 _583 = uvec2(_573 ? x.x : y.x, min(_562, _564));
    uint _590 = uint(int(x.y ^ y.y) >> int(31u));
    uint _554 = (_573 ? y.y : x.y) & 2147483648u;
    uint _555 = max((_578.y >> 20u), 1u);
    uint _600 = (_578.x << 9u) ^ _590;
    uint _607 = min((_555 - max((_583.y >> 20u), 1u)), 63u);
    bool _610 = (_607 & 32u) != 0u;
    uint _620 = (min(_583.y, ((_583.y & 1048575u) | 1048576u)) << 9u) | (_583.x >> 23u);
    uint _622 = _583.x << 9u;
    uint _623 = _610 ? _620 : _622;
    uint _624 = _607 & 31u;
    uint _625 = _610 ? 0u : _620;
    uint _637 = ((_623 >> _624) | ((_625 << 1u) << (_624 ^ 31u))) | min(((_610 ? _622 : 0u) | ((_623 << 1u) << (_624 ^ 31u))), 1u);
    uvec2 _556 = uvec2((_600 + _637) ^ _590, (((((min(_578.y, ((_578.y & 1048575u) | 1048576u)) << 9u) | (_578.x >> 23u)) ^ _590) + (_625 >> _624)) + uint(int((~_637) < _600))) ^ _590);
    if (_556.y == 0u)
    {
        bool _558 = _556.x == 0u;
        uint _559 = min(_555, 31u);
        _556 = uvec2(_556.x << _559, (_556.x >> 1u) >> (_559 ^ 31u));
        _555 = _558 ? 0u : (_555 - _559);
        _554 = _558 ? (_554 & (~_590)) : _554;
    }
    uint _706 = min((uint(min((158 - (floatBitsToInt(float(_556.y & (~(_556.y >> 1u)))) >> 23)), 32)) - 1u), _555);
    uint _709 = _556.x << _706;
    uint _714 = ((_709 >> 10u) & 1u) + 511u;
    uint _728 = ((_556.y << _706) | ((_556.x >> 1u) >> (_706 ^ 31u))) + uint(int((~_714) < _709));
    uvec2 _560 = uvec2(((_709 + _714) >> 10u) | (_728 << 22u), (_728 >> 10u) + ((_555 - _706) << 20u));
    if (max(_578.y, _560.y) >= 2146435072u)
    {
        _560 = uvec2(0u, 2146435072u | (((2146435072 < int((_578.y & 2147483647u) | min(_578.x, 1u))) || ((_583.y & _590) >= 2146435072u)) ? 2146959360u : 0u));
    }
    return uvec2(_560.x, _560.y | _554);
}

uvec4 gll_FAdd_dvec2(uvec4 a, uvec4 b)
{
    uvec2 _234[2];
    _234[0] = a.xy;
    _234[1] = a.zw;
    uvec2 _235[2];
    _235[0] = b.xy;
    _235[1] = b.zw;
    uvec2 _236[2];
    _236[0] = gll_fp64_add(_234[0], _235[0]);
    _236[1] = gll_fp64_add(_234[1], _235[1]);
    return uvec4(uvec2(_236[0]), uvec2(_236[1]));
}

uint gll_fp64_to_float(uvec2 x)
{
    uint _783 = ((((x.y & 1048575u) | 1048576u) << 9u) | (x.x >> 23u)) | min((x.x << 9u), 1u);
    uint _786 = (x.y >> 20u) & 2047u;
    uint _788 = max(_786, 897u);
    uint _792 = min(((_788 - _786) + 6u), 31u);
    return (min(((((_783 + (2147483647u >> (32u - _792))) + ((_783 >> _792) & 1u)) >> _792) + (min((_788 - 897u), 255u) << 23u)), 2139095040u) | (x.y & 2147483648u)) | ((2146435072 < int((x.y & 2147483647u) | min(x.x, 1u))) ? 2143289344u : 0u);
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
    uint _350 = max(uint(min((158 - (floatBitsToInt(float(_335 & (~(_335 >> 1u)))) >> 23)), 32)), 8u) - 8u;
    uint _351 = _335 << _350;
    return uvec2(_351 << 29u, ((_351 >> 3u) + (((_335 == 0u) ? _335 : ((_335 < 2139095040u) ? (896u - _350) : 1792u)) << 20u)) | (bits & 2147483648u));
}

uvec4 gll_FConvert_vec2(vec2 a)
{
    uvec2 _200[2];
    _200[0] = gll_fp64_from_float(floatBitsToUint(a.x));
    _200[1] = gll_fp64_from_float(floatBitsToUint(a.y));
    return uvec4(uvec2(_200[0]), uvec2(_200[1]));
}

uvec3 gll_fp64_unpack_rare(uvec2 x)
{
    uint _876 = x.y & 2147483647u;
    bool _877 = _876 == 0u;
    uint _879 = _877 ? 0u : x.x;
    uint _881 = _877 ? x.x : _876;
    uint _882 = _881 | 1u;
    uint _891 = uint(min((158 - (floatBitsToInt(float(_882 & (~(_882 >> 1u)))) >> 23)), 32));
    uint _896 = (_881 << _891) | ((_879 >> 1u) >> (_891 ^ 31u));
    int _902 = int((x.y & 2147483647u) | min(x.x, 1u));
    return uvec3(((_879 << _891) >> 11u) | (_896 << 21u), _896 >> 11u, uint((_902 < 2146435072) ? ((_902 == 0) ? (-8192) : (12 - int((_877 ? 32u : 0u) | _891))) : ((2146435072 < _902) ? 8193 : 8192)));
}

uvec2 gll_fp64_round(uvec3 words, int exponent)
{
    uvec3 _929 = words;
    int _931 = exponent;
    if ((uint(_931) - 1u) >= 2046u)
    {
        uint _941 = min(uint(1 - _931), 63u);
        bool _943 = (_941 & 32u) != 0u;
        uint _948 = _943 ? _929.y : _929.x;
        uint _949 = _941 & 31u;
        uint _954 = _943 ? _929.z : _929.y;
        uint _964 = _943 ? 0u : _929.z;
        _929 = uvec3(((_948 >> _949) | ((_954 << 1u) << (_949 ^ 31u))) | min(((_943 ? _929.x : 0u) | ((_948 << 1u) << (_949 ^ 31u))), 1u), (_954 >> _949) | ((_964 << 1u) << (_949 ^ 31u)), _964 >> _949);
        _931 = (0 < _931) ? 2048 : 1;
    }
    uint _991 = uint(int(2147483648u < (_929.x | (_929.y & 1u))));
    return uvec2(_929.y + _991, (_929.z + uint(int((~_991) < _929.y))) + ((uint(_931) - 1u) << 20u));
}

uvec2 gll_fp64_mul(uvec2 x, uvec2 y)
{
    uvec3 _374 = uvec3(x.x, (x.y & 1048575u) | 1048576u, (x.y >> 20u) & 2047u);
    if ((_374.z - 1u) >= 2046u)
    {
        uvec3 _375 = gll_fp64_unpack_rare(x);
        _374 = _375;
    }
    uvec3 _376 = uvec3(y.x, (y.y & 1048575u) | 1048576u, (y.y >> 20u) & 2047u);
    if ((_376.z - 1u) >= 2046u)
    {
        uvec3 _377 = gll_fp64_unpack_rare(y);
        _376 = _377;
    }
    uint _419 = _374.y * _376.x;
    uint _424 = _374.x * _376.y;
    uint _428 = _374.x >> 16u;
    uint _431 = _376.x >> 16u;
    uint _435 = _376.x & 65535u;
    uint _438 = _374.x & 65535u;
    uint _442 = (_428 * _435) + ((_438 * _435) >> 16u);
    uint _450 = ((_428 * _431) + (_442 >> 16u)) + (((_438 * _431) + (_442 & 65535u)) >> 16u);
    uint _451 = _424 + _450;
    uint _452 = _419 + _451;
    uint _457 = _374.y * _376.y;
    uint _460 = _374.x >> 16u;
    uint _463 = _376.y >> 16u;
    uint _466 = _376.y & 65535u;
    uint _469 = _374.x & 65535u;
    uint _473 = (_460 * _466) + ((_469 * _466) >> 16u);
    uint _486 = (((_460 * _463) + (_473 >> 16u)) + (((_469 * _463) + (_473 & 65535u)) >> 16u)) + uint(int((~_450) < _424));
    uint _487 = _457 + _486;
    uint _490 = _374.y >> 16u;
    uint _493 = _376.x >> 16u;
    uint _496 = _376.x & 65535u;
    uint _499 = _374.y & 65535u;
    uint _503 = (_490 * _496) + ((_499 * _496) >> 16u);
    uint _516 = (((_490 * _493) + (_503 >> 16u)) + (((_499 * _493) + (_503 & 65535u)) >> 16u)) + uint(int((~_451) < _419));
    uint _519 = _374.y >> 16u;
    uint _522 = _376.y >> 16u;
    uint _525 = _376.y & 65535u;
    uint _528 = _374.y & 65535u;
    uint _532 = (_519 * _525) + ((_528 * _525) >> 16u);
    uint _550 = ((((_519 * _522) + (_532 >> 16u)) + (((_528 * _522) + (_532 & 65535u)) >> 16u)) + uint(int((~_486) < _457))) + uint(int((~_516) < _487));
    uint _552 = _550 >> 9u;
    uint _554 = 12u - _552;
    uint _555 = _487 + _516;
    uint _556 = _552 + 20u;
    int _559 = int(_374.z);
    int _562 = int(_376.z);
    uvec2 _584 = gll_fp64_round(uvec3((_452 << _554) | min((_374.x * _376.x), 1u), (_555 << _554) | (_452 >> _556), (_550 << _554) | (_555 >> _556)), ((_559 + _562) - 1023) + int(_552));
    return uvec2(_584.x, (_584.y | ((x.y ^ y.y) & 2147483648u)) | (((max(_559, _562) == 8193) || (abs(_559 - _562) == 16384)) ? 2146959360u : 0u));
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
    uint _615 = x.y & 2147483647u;
    uint _617 = y.y & 2147483647u;
    bool _626 = int(_615 - uint(int(x.x < y.x))) < int(_617);
    uvec2 _631 = uvec2(_626 ? y.x : x.x, max(_615, _617));
    uvec2 _636 = uvec2(_626 ? x.x : y.x, min(_615, _617));
    uint _643 = uint(int(x.y ^ y.y) >> int(31u));
    uint _607 = (_626 ? y.y : x.y) & 2147483648u;
    uint _608 = max((_631.y >> 20u), 1u);
    uint _653 = (_631.x << 9u) ^ _643;
    uint _660 = min((_608 - max((_636.y >> 20u), 1u)), 63u);
    bool _663 = (_660 & 32u) != 0u;
    uint _673 = (min(_636.y, ((_636.y & 1048575u) | 1048576u)) << 9u) | (_636.x >> 23u);
    uint _675 = _636.x << 9u;
    uint _676 = _663 ? _673 : _675;
    uint _677 = _660 & 31u;
    uint _678 = _663 ? 0u : _673;
    uint _690 = ((_676 >> _677) | ((_678 << 1u) << (_677 ^ 31u))) | min(((_663 ? _675 : 0u) | ((_676 << 1u) << (_677 ^ 31u))), 1u);
    uvec2 _609 = uvec2((_653 + _690) ^ _643, (((((min(_631.y, ((_631.y & 1048575u) | 1048576u)) << 9u) | (_631.x >> 23u)) ^ _643) + (_678 >> _677)) + uint(int((~_690) < _653))) ^ _643);
    if (_609.y == 0u)
    {
        bool _611 = _609.x == 0u;
        uint _612 = min(_608, 31u);
        _609 = uvec2(_609.x << _612, (_609.x >> 1u) >> (_612 ^ 31u));
        _608 = _611 ? 0u : (_608 - _612);
        _607 = _611 ? (_607 & (~_643)) : _607;
    }
    uint _759 = min((uint(min((158 - (floatBitsToInt(float(_609.y & (~(_609.y >> 1u)))) >> 23)), 32)) - 1u), _608);
    uint _762 = _609.x << _759;
    uint _767 = ((_762 >> 10u) & 1u) + 511u;
    uint _781 = ((_609.y << _759) | ((_609.x >> 1u) >> (_759 ^ 31u))) + uint(int((~_767) < _762));
    uvec2 _613 = uvec2(((_762 + _767) >> 10u) | (_781 << 22u), (_781 >> 10u) + ((_608 - _759) << 20u));
    if (max(_631.y, _613.y) >= 2146435072u)
    {
        _613 = uvec2(0u, 2146435072u | (((2146435072 < int((_631.y & 2147483647u) | min(_631.x, 1u))) || ((_636.y & _643) >= 2146435072u)) ? 2146959360u : 0u));
    }
    return uvec2(_613.x, _613.y | _607);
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
    uint _836 = ((((x.y & 1048575u) | 1048576u) << 9u) | (x.x >> 23u)) | min((x.x << 9u), 1u);
    uint _839 = (x.y >> 20u) & 2047u;
    uint _841 = max(_839, 897u);
    uint _845 = min(((_841 - _839) + 6u), 31u);
    return (min(((((_836 + (2147483647u >> (32u - _845))) + ((_836 >> _845) & 1u)) >> _845) + (min((_841 - 897u), 255u) << 23u)), 2139095040u) | (x.y & 2147483648u)) | ((2146435072 < int((x.y & 2147483647u) | min(x.x, 1u))) ? 2143289344u : 0u);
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
