/* The C twins of the kernels beside this file. Each takes its kernel's arguments, and then the
 * length of the first. */
#include <stdint.h>

int64_t valid_sum(const int64_t *values, const uint8_t *validity, int64_t n) {
    int64_t sum = 0;
    for (int64_t i = 0; i < n; i++) {
        int64_t x = values[i];
        sum += (x < 5000) & (validity[i >> 3] >> (i & 7)) ? x : 0;
    }
    return sum;
}

int64_t filter(const int32_t *restrict values, int32_t *restrict selection, int32_t limit,
               int64_t n) {
    int64_t count = 0;
    for (int64_t i = 0; i < n; i++) {
        selection[count] = (int32_t)i;
        count += values[i] < limit;
    }
    return count;
}

int64_t equal_strings(const int32_t *offsets, const char *bytes, const char *word, int64_t length,
                      int64_t size) {
    int64_t count = 0;
    for (int64_t i = 0; i < size - 1; i++) {
        int64_t first = offsets[i], j = 0;
        if (offsets[i + 1] - first != length)
            continue;
        while (j < length && bytes[first + j] == word[j])
            j++;
        count += j == length;
    }
    return count;
}

void group_sums(const int32_t *restrict groups, const int64_t *restrict values,
                int64_t *restrict sums, int64_t *restrict counts, int64_t n) {
    for (int64_t i = 0; i < n; i++) {
        sums[groups[i]] += values[i];
        counts[groups[i]]++;
    }
}

void hash_keys(const uint64_t *restrict keys, uint64_t *restrict hashes, int64_t n) {
    for (int64_t i = 0; i < n; i++) {
        uint64_t x = (keys[i] ^ hashes[i]) * 0x2545F4914F6CDD1D;
        x = (x ^ x >> 32) * 0x2545F4914F6CDD1D;
        hashes[i] = x ^ x >> 32;
    }
}

void mix_to_pcm(const float *restrict from, const float *restrict to, int16_t *restrict pcm,
                float slope, int64_t n) {
    for (int64_t i = 0; i < n; i++) {
        float mix = from[i] + (to[i] - from[i]) * ((float)(int32_t)i * slope);
        mix = mix < -1 ? -1 : mix;
        mix = mix > 1 ? 1 : mix;
        pcm[i] = (int16_t)(mix * 32767);
    }
}

void biquad(const float *restrict in, float *restrict out, float *restrict state, float b0,
            float b1, float b2, float a1, float a2, int64_t n) {
    float s = state[0], t = state[1];
    for (int64_t i = 0; i < n; i++) {
        float x = in[i], y = b0 * x + s;
        s = b1 * x + t - a1 * y;
        t = b2 * x - a2 * y;
        out[i] = y;
    }
    state[0] = s;
    state[1] = t;
}

void wavetable(float *restrict out, const float *restrict table, uint32_t pitch, int64_t n) {
    uint32_t phase = 0;
    for (int64_t i = 0; i < n; i++, phase += pitch) {
        int64_t at = phase >> 21;
        float fraction = (float)(int32_t)(phase & 0x1FFFFF) * 0x1p-21f;
        out[i] = table[at] + (table[at + 1] - table[at]) * fraction;
    }
}

void particles(float *restrict heights, float *restrict speeds, float *restrict lives, float dt,
               int64_t n) {
    for (int64_t i = 0; i < n; i++) {
        float speed = speeds[i] + -9.75f * dt, height = heights[i] + speed * dt;
        if (height < 0) {
            height = 0;
            speed *= -0.5f;
        }
        heights[i] = height;
        speeds[i] = speed;
        lives[i] -= dt;
    }
}

int64_t cull_spheres(const float (*restrict spheres)[4], int32_t *restrict visible, float a,
                     float b, float c, float d, int64_t n) {
    int64_t count = 0;
    for (int64_t i = 0; i < n; i++)
        if (a * spheres[i][0] + b * spheres[i][1] + c * spheres[i][2] + d < spheres[i][3])
            visible[count++] = (int32_t)i;
    return count;
}
