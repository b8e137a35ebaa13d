#include "design/aids/completion.h"
#include "design/aids/references.h"
#include "design/lineage_layout.h"
#include "design/preview.h"
#include "design_shop.h"

namespace daybook::design {
namespace {

class Writing : public DesignShop {
protected:
    Writing() {
        project.write("macros/money.sql", "\n{% macro cents(column) %}{{ column }} * 100{% endmacro %}");
        project.vars = "region: north";
        project.model(
            "sales",
            microbatchConfig +
                "select s.*, p.name from {{ ref('stg_sales') }} as s join {{ ref('products') }} as p "
                "on p.id = s.product_id");
        project.run({.selection = {{"stg_sales", "products"}}});
        workspace = project.open();
        must(learnColumns(workspace, modelIn(workspace, "sales")));
    }

    std::vector<std::string> offered(const std::string& before,
                                     const std::string& file = "models/sales.sql") const {
        std::vector<std::string> inserts;
        for (const Completion& item : complete(workspace, file, before, before.size()).items)
            inserts.push_back(item.insert);
        return inserts;
    }

    PreviewChoice day(const char* id) const { return {must(Timeline().parseId(id)).first}; }

    Workspace workspace;
};

TEST_F(Writing, CompletesNames) {
    EXPECT_THAT(offered("from {{ ref('pro"), ElementsAre("products"));
    EXPECT_THAT(offered("from {{ ref(stg"), ElementsAre("'stg_sales'"));
    EXPECT_THAT(offered("{{ source('"), ElementsAre("raw"));
    EXPECT_THAT(offered("{{ source('raw', \"raw_p"), ElementsAre("raw_products"));
    EXPECT_THAT(offered("{{ var('re"), ElementsAre("region"));
    EXPECT_THAT(offered("{{ cen"), testing::Contains("cents("));
    EXPECT_THAT(offered("select s.sol"), ElementsAre("sold_at"));
    EXPECT_THAT(offered("select 1 -- sol"), IsEmpty());
}

TEST_F(Writing, CompletesConfigs) {
    EXPECT_THAT(offered("{{ config(materialized='view', lookb"), ElementsAre("lookback="));
    EXPECT_THAT(offered("{{ config(batch_size='"), ElementsAre("hour", "day", "month", "year"));
    EXPECT_THAT(offered("{{ config(meta={'daybook_ti"), ElementsAre("daybook_time_zone"));
    EXPECT_THAT(offered("{{ config(partition_by={'field': 'a', 'granularity': 'mo"), ElementsAre("month"));
    EXPECT_THAT(offered("models:\n  +incremental_strategy: mic", "dbt_project.yml"),
                ElementsAre("microbatch"));
    EXPECT_THAT(offered("    config:\n      event_t", "models/a.yml"), ElementsAre("event_time: "));
}

TEST_F(Writing, CompletionSurvivesEveryHalfTypedPrefix) {
    const std::string text =
        "{{ config(meta={'a': ['売', (1)]}) }}{% if x.y | z %}{{ ref('p', \"products\") }}{# c #} a.b";
    for (std::size_t cursor = 0; cursor <= text.size(); ++cursor) {
        EXPECT_LE(complete(workspace, "models/sales.sql", text, cursor).from, cursor);
        EXPECT_NO_THROW(findDefinition(*workspace.manifest, "models/sales.sql", text, cursor));
    }
}

TEST_F(Writing, FindsDefinitions) {
    const std::string text =
        "with mine as (select {{ cents('a') }} from {{ ref('products') }})\nselect * from mine";
    const auto at = [&](std::size_t offset) {
        return findDefinition(*workspace.manifest, "f.sql", text, offset).value();
    };
    EXPECT_EQ(at(text.find("products")).file, "models/products.sql");
    EXPECT_EQ(at(text.find("ents")).file, "macros/money.sql");
    EXPECT_EQ(at(text.find("ents")).span.line, 2);
    EXPECT_EQ(at(text.size()).span, (Span{1, 6, 4}));
}

TEST_F(Writing, RowsAreThoseOfTheChosenBatch) {
    const NodeIndex sales = modelIn(workspace, "sales");
    EXPECT_EQ(must(previewRows(workspace, sales, day("2024-10-05"), 10)).rows.size(), 1);
    const QueryResult limited = must(previewRows(workspace, sales, day("2024-10-06"), 1));
    EXPECT_EQ(limited.rows.size(), 1);
    EXPECT_TRUE(limited.truncated);
}

TEST_F(Writing, RowsAreCutToTheBatchWhereNoInputIs) {
    project.model("sales", microbatchConfig + "select * from {{ ref('stg_sales').render() }} -- all\n;");
    workspace = project.open();
    EXPECT_EQ(must(previewRows(workspace, modelIn(workspace, "sales"), day("2024-10-06"), 10)).rows.size(),
              2);
}

TEST_F(DesignShopOnPostgres, RowsNeverWrite) {
    for (const char* sql : {"delete from raw_sales returning *",
                            "with d as (delete from raw_sales returning *) select * from d",
                            "select 1) as a; commit; delete from raw_sales; select * from (select 1",
                            "{% do run_query('delete from raw_sales') %} select 1"}) {
        project.model("sales", sql);
        const Workspace workspace = project.open();
        EXPECT_FALSE(previewRows(workspace, modelIn(workspace, "sales"), {}, 10)) << sql;
        EXPECT_EQ(warehouse.count("raw_sales"), 3);
    }
}

TEST_F(Writing, LineageRunsLeftToRightAndMarksFilters) {
    const NodeIndex sales = modelIn(workspace, "sales");
    const auto width = [](const Node&) { return 100.0; };
    const LineageGraph graph = must(layOutLineage(*workspace.manifest, sales, 1, width));
    ASSERT_EQ(graph.boxes.size(), 3);
    for (const LineageEdge& edge : graph.edges) {
        EXPECT_EQ(edge.kind, edge.from == modelIn(workspace, "stg_sales") ? LineageEdge::Kind::Filtered
                                                                          : LineageEdge::Kind::Whole);
        EXPECT_LT(edge.curve.front().x, edge.curve.back().x);
        EXPECT_EQ(std::ranges::find(graph.boxes, edge.from, &LineageBox::node)->hidden, 1);
    }
    EXPECT_EQ(must(layOutLineage(*workspace.manifest, sales, 2, width)).edges.size(), 4);
}

} // namespace
} // namespace daybook::design
