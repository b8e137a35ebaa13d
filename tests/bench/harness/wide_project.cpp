#include "harness/wide_project.h"

#include "base/text.h"

#include <fmt/format.h>

#include <random>

namespace daybook::bench {

void writeWideProject(test::TestProject& project, std::int64_t models) {
    constexpr std::int64_t layerSize = 100;
    constexpr std::string_view select = R"(select a.id, a.sold_at, a.amount, a.quantity
{%- for kind in ['card', 'cash', 'gift', 'credit'] %},
    {{ money('b.amount', digits=loop.index) }} as {{ kind | upper }}_$n
{%- endfor %})";
    project.source("events", "sold_at");
    project.write(
        "macros/money.sql",
        "{% macro money(column, digits=2) -%}\nround({{ column }} / 100.0, {{ digits }})\n{%- endmacro %}\n");
    std::mt19937 random(1);
    for (std::int64_t n = 0; n < models; ++n) {
        const std::int64_t layer = n / layerSize;
        const auto input = [&] {
            return layer == 0 ? "source('raw', 'events')"
                              : fmt::format("ref('m{}')", random() % (layer * layerSize));
        };
        const std::array inputs{input(), input()};
        const std::string path = fmt::format("models/layer{}/m{}", layer, n);
        project.write(path + ".sql",
                      fmt::format("{{{{ config(materialized='view', tags=['t{}']) }}}}\n{}\n"
                                  "from {{{{ {} }}}} a\njoin {{{{ {} }}}} b on b.id = a.id\n",
                                  n % 7, replaceAll(select, "$n", std::to_string(n)), inputs[0], inputs[1]));
        project.write(path + ".yml",
                      fmt::format("version: 2\nmodels:\n  - name: m{0}\n    description: Model {0}.\n"
                                  "    columns:\n      - name: id\n        data_tests: [not_null]\n",
                                  n));
    }
}

} // namespace daybook::bench
