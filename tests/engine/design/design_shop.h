#pragma once

#include "design/editing/project_files.h"
#include "support/project.h"

#include <gmock/gmock.h>

namespace daybook::design {

using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline const std::string microbatchConfig =
    "{{ config(materialized='incremental', incremental_strategy='microbatch', "
    "event_time='sold_at', begin='2024-10-01', batch_size='day') }}\n";

/// Sales on 5 and 6 October and one product, with a view of each.
class DesignShop : public testing::Test {
protected:
    explicit DesignShop(test::Engine engine = test::Engine::Sqlite) : warehouse(engine) {
        warehouse.execute(
            "create table raw_sales (id integer, product_id integer, sold_at timestamp);"
            "insert into raw_sales values (1, 1, '2024-10-05 10:00:00'), (2, 1, '2024-10-06 10:00:00'), "
            "(3, 1, '2024-10-06 11:00:00');"
            "create table raw_products (id integer, name text, created_at timestamp);"
            "insert into raw_products values (1, 'tea', '2020-01-01 00:00:00')");
        project.source("raw_sales");
        project.source("raw_products");
        project.model("stg_sales",
                      "{{ config(event_time='sold_at') }}\nselect * from {{ source('raw', 'raw_sales') }}");
        project.model("products", "select * from {{ source('raw', 'raw_products') }}");
    }

    static NodeIndex modelIn(const Workspace& workspace, const std::string& name) {
        return workspace.manifest->find("model.shop." + name).value();
    }

    void apply(const Edit& edit) const {
        must(writeChanges(project.folder().path(), {must(edit(project.open().manifest->options))}));
    }

    test::TestWarehouse warehouse;
    test::TestProject project{warehouse};
};

class DesignShopOnPostgres : public DesignShop {
protected:
    DesignShopOnPostgres() : DesignShop(test::Engine::Postgres) {}
};

} // namespace daybook::design
