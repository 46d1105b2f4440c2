// Times voro++ on the default wall: each cell, its volume, its neighbours and their faces' areas.
// Reads the sites from a file, and prints the seconds and the total volume.

#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <vector>
#include <voro++/voro++.hh>

int main(int, char **arguments) {
    std::vector<double> sites;
    std::ifstream file(arguments[1]);
    for (double number; file >> number;) sites.push_back(number);
    const int count = sites.size() / 3;

    const auto start = std::chrono::steady_clock::now();
    // Its manual advises five sites to a block.
    const double blocks_per_metre = std::cbrt(count / 25.0 / 5.0);
    const auto blocks = [&](double side) { return int(side * blocks_per_metre + 1); };
    voro::container box(-5, 5, 0, 5, -0.25, 0.25, blocks(10), blocks(5), blocks(0.5), false, false, false, 8);
    for (int site = 0; site < count; site++) box.put(site, sites[3 * site], sites[3 * site + 1], sites[3 * site + 2]);

    voro::c_loop_all loop(box);
    voro::voronoicell_neighbor cell;
    std::vector<int> neighbours;
    std::vector<double> areas;
    double volume = 0;
    for (bool more = loop.start(); more; more = loop.inc()) {
        if (!box.compute_cell(cell, loop)) continue;
        cell.neighbors(neighbours);
        cell.face_areas(areas);
        volume += cell.volume();
    }
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::printf("%.6f %.12f\n", time.count(), volume);
}
