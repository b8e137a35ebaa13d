#include "check.h"
#include "compile/selection.h"

#include <algorithm>

using namespace daybook;

void fuzz(std::string_view input) {
    static const auto manifest =
        loadManifest({.projectDir = FUZZ_PROJECT, .profilesDir = FUZZ_PROJECT, .now = systemNow()});
    check(manifest && (*manifest)->nodes.size() > 10);
    const std::string selector(input);
    if (const auto selected = selectNodes(**manifest, {.select = {selector}}))
        check(std::ranges::adjacent_find(selected->nodes, std::greater_equal()) == selected->nodes.end());
    static_cast<void>(selectNodes(**manifest, {.exclude = {selector}, .resourceTypes = {"model"}}));
}
