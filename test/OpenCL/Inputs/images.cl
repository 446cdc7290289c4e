// For each type of image: `sample` reads at given places, and `copy` and
// `update` carry each texel over, to another image or within one. `kind` is 0
// for floats, 1 for signed integers and 2 for unsigned ones.
#define READ(...)                                                              \
  (kind == 0   ? as_uint4(read_imagef(__VA_ARGS__))                            \
   : kind == 1 ? as_uint4(read_imagei(__VA_ARGS__))                            \
               : read_imageui(__VA_ARGS__))
#define WRITE(image, at, texel)                                                \
  uint4 bits = texel;                                                          \
  if (kind == 0)                                                               \
    write_imagef(image, at, as_float4(bits));                                  \
  else if (kind == 1)                                                          \
    write_imagei(image, at, as_int4(bits));                                    \
  else                                                                         \
    write_imageui(image, at, bits)
#define HERE (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0)

#define UNSAMPLED(type, lanes)                                                 \
  kernel void copy_##type(read_only type##_t from, write_only type##_t to,     \
                          int kind) {                                          \
    WRITE(to, (HERE).lanes, READ(from, (HERE).lanes));                         \
  }                                                                            \
  kernel void update_##type(read_write type##_t both, int kind) {              \
    WRITE(both, (HERE).lanes, READ(both, (HERE).lanes));                       \
  }
#define SAMPLED(type, lanes)                                                   \
  UNSAMPLED(type, lanes)                                                       \
  kernel void sample_##type(read_only type##_t from, sampler_t how, int kind,  \
                            global uint4 *places) {                            \
    global uint4 *own = places + get_global_id(0);                             \
    *own = READ(from, how, as_float4(*own).lanes);                             \
  }

UNSAMPLED(image1d_buffer, x)
SAMPLED(image1d, x)
SAMPLED(image1d_array, xy)
SAMPLED(image2d, xy)
SAMPLED(image2d_array, xyzw)
SAMPLED(image3d, xyzw)

constant sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void describe(read_only image2d_array_t image, global int *out) {
  out[0] = get_image_width(image);
  out[1] = get_image_height(image);
  out[2] = get_image_array_size(image);
  out[3] = get_image_channel_order(image) == CLK_RGBA;
  out[4] = get_image_channel_data_type(image) == CLK_SIGNED_INT8;
  out[5] = read_imagei(image, bordered, (int4)(-1, 0, 0, 0)).x;
  out[6] = read_imagei(image, bordered, (int4)(1, 1, 9, 0)).y;
}

// A value that the channel cannot hold is saturated.
kernel void overflow(write_only image2d_array_t image) {
  write_imagei(image, (int4)(1, 1, 2, 0), (int4)(1000, -1000, 5, -5));
}
