/* embed.c in C++, built by CMake against an installed kiln. From the samples folder:
 *
 *     cmake -S cpp -B build && cmake --build build && build/blur */
#include <kiln/kiln.hpp>

#include <cstdio>
#include <vector>

int main(int argc, char **argv) try {
    constexpr int64_t height = 2, width = 9;
    std::vector<float> pixels(height * width);
    pixels[4] = pixels[width] = 420;

    kiln::Engine engine;
    kiln::Function blur = engine.load_file(argc > 1 ? argv[1] : "blur.mlir")["blur"];
    kiln::Value image = blur(kiln::array(pixels, {height, width}), 3);

    for (int64_t y = 0; y < height; y++) {
        for (int64_t x = 0; x < width; x++)
            std::printf("%4g", image.at<float>(y, x));
        std::putchar('\n');
    }
} catch (const kiln::Error &error) {
    std::fputs(error.what(), stderr);
    return 1;
}
