// Separate samplers, comparisons on plain textures, unsigned sizes and coordinates, dotted names.
Texture2D<float4> colour : register(t0);
Texture2DArray<float> depths : register(t1);
Texture3D<uint2> cells : register(t2);
SamplerState smooth : register(s3);
SamplerComparisonState compare : register(s4);

struct Input {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
};

float4 main(Input i) : SV_Target
{
    uint width, height, layers;
    depths.GetDimensions(width, height, layers);
    return colour.Sample(smooth, i.uv, int2(1, 0)) + colour[uint2(width, height) / 2] +
           depths.SampleCmp(compare, float3(i.uv, 1), 0.5) +
           cells.Load(int4(i.position.xy, layers, 0)).y;
}
